package io.hivecdc.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.warehouse.Warehouse;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a fact the new surrogate keys of its dimension rows when it is read again. Where those are part of its key, it would
 * otherwise be taken for another fact, and be doubled. A tombstone follows in the same way, or it would be missed.
 */
final class ChangedKeys {
    private final Warehouse warehouse;
    private final FactModel model;
    private final Task task;
    private final Map<Lookup, MemberTable> members = new LinkedHashMap<>();

    /** Holds the new key of each such fact, and its old surrogate keys. Empty if no lookup fills a part of the key. */
    private final String moves;

    /** A table with the key of the facts, and the quoted name that it has for a column of theirs. */
    private record Target(String table, Function<WarehouseColumn, String> name) {
        String in(String alias, WarehouseColumn column) {
            return alias + "." + name.apply(column);
        }
    }

    /** Creates tables, which must not happen in a transaction. */
    ChangedKeys(Warehouse warehouse, FactModel model, Task task) {
        this.warehouse = warehouse;
        this.model = model;
        this.task = task;
        model.lookups.stream()
                .filter(lookup -> model.key.contains(lookup.factColumn()))
                .forEach(lookup -> members.put(lookup, new MemberTable(warehouse, model.fact, lookup)));
        moves = members.isEmpty() ? "" : warehouse.scratch(task, "moves", columnsOfMoves());
    }

    /**
     * Changes the facts and tombstones that the rows of a work table stand for, unless one has such a row's key already.
     *
     * @param applies the condition for the rows of {@code w} that count
     */
    void follow(String work, String applies, @Nullable DeletedFacts tombstones) {
        if (members.isEmpty()) {
            return;
        }
        members.values().forEach(table -> table.update(task));
        move(
                work,
                applies,
                new Target(model.fact.sql(), column -> warehouse.sql().quote(column.name())));
        if (tombstones != null) {
            task.update("DELETE FROM " + moves);
            move(work, applies, new Target(tombstones.table(), column -> warehouse.own(column.plainName())));
        }
    }

    /** Returns the table that remembers a lookup's members, if the lookup fills a part of the key. */
    Optional<MemberTable> membersOf(Lookup lookup) {
        return Optional.ofNullable(members.get(lookup));
    }

    private void move(String work, String applies, Target target) {
        if (task.update(findMoves(work, applies, target)) > 0) {
            Map<String, String> values = new LinkedHashMap<>();
            members.keySet()
                    .forEach(lookup ->
                            values.put(target.name().apply(lookup.factColumn()), inWork(lookup.factColumn())));
            task.update(warehouse
                    .dialect()
                    .updateMatching(
                            target.table(),
                            moves,
                            hasOldKey(target, lookup -> "w." + warehouse.own(old(lookup))),
                            values));
        }
    }

    private String findMoves(String work, String applies, Target target) {
        String key = model.key.stream().map(this::inWork).collect(joining(", "));
        String oldKeys = members.keySet().stream()
                .map(lookup -> found(lookup) + " AS " + warehouse.own(old(lookup)))
                .collect(joining(", "));
        StringBuilder from = new StringBuilder(work + " w");
        StringBuilder conditions = new StringBuilder();
        members.forEach((lookup, table) -> {
            from.append(table.joinKeysOf(inWork(lookup.factColumn()), old(lookup)));
            lookup.eventTime()
                    .ifPresent(time -> conditions.append(" AND ").append(isSameEvent(target, lookup, table, time)));
        });
        return ("INSERT INTO %s SELECT %s FROM (SELECT %s, %s, ROW_NUMBER() OVER (PARTITION BY %3$s ORDER BY %s) AS hivecdc_place FROM %s JOIN %s t ON %s"
                        + " WHERE (%s)%s AND NOT EXISTS (SELECT 1 FROM %7$s x WHERE %s)) s WHERE hivecdc_place = 1")
                .formatted(
                        moves,
                        warehouse.own(
                                columnsOfMoves().map(WarehouseColumn::name).toList()),
                        key,
                        oldKeys,
                        members.keySet().stream()
                                .map(lookup -> found(lookup) + " DESC")
                                .collect(joining(", ")),
                        from,
                        target.table(),
                        hasOldKey(target, this::found),
                        applies,
                        conditions,
                        model.key.stream()
                                .map(column -> isSame(target.in("x", column), column))
                                .collect(joining(" AND ")));
    }

    /** With an Event Time, two versions of one member may belong to two facts. */
    private String isSameEvent(Target target, Lookup lookup, MemberTable table, String time) {
        return model.factColumn(time)
                .map(column -> warehouse.dialect().comparable(target.in("t", column)) + " = "
                        + warehouse.dialect().comparable(inWork(column)))
                .orElseGet(() -> "(%s = %s OR %s)"
                        .formatted(found(lookup), inWork(lookup.factColumn()), table.hasLeft(found(lookup))));
    }

    private String hasOldKey(Target target, Function<Lookup, String> oldSurrogate) {
        return model.key.stream()
                .map(column -> model.lookupFor(column)
                        .map(lookup -> target.in("t", column) + " = " + oldSurrogate.apply(lookup))
                        .orElseGet(() -> isSame(target.in("t", column), column)))
                .collect(joining(" AND "));
    }

    private String isSame(String stored, WarehouseColumn column) {
        return warehouse.dialect().asStaged(stored, column) + " = " + inWork(column);
    }

    private String inWork(WarehouseColumn column) {
        return "w." + warehouse.own(column.plainName());
    }

    private Stream<WarehouseColumn> columnsOfMoves() {
        return Stream.concat(
                model.key.stream().map(column -> column.named(column.plainName())),
                members.keySet().stream().map(lookup -> lookup.factColumn().named(old(lookup))));
    }

    private String found(Lookup lookup) {
        return old(lookup) + "." + warehouse.own(MemberTable.SURROGATE);
    }

    private String old(Lookup lookup) {
        return "hivecdc_old_" + model.lookups.indexOf(lookup);
    }
}
