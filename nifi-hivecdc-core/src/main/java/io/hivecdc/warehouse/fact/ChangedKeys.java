package io.hivecdc.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.warehouse.Upsert;
import io.hivecdc.warehouse.Warehouse;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Gives a fact the new surrogate keys of its dimension rows when it is read again. Where those are part of its key, it would
 * otherwise be taken for another fact, and be doubled.
 */
final class ChangedKeys {
    private final Warehouse warehouse;
    private final FactModel model;
    private final Task task;
    private final Map<Lookup, MemberTable> members = new LinkedHashMap<>();

    /** Holds the new key of each such fact, and its old surrogate keys. Empty if no lookup fills a part of the key. */
    private final String moves;

    /** Creates tables, which must not happen in a transaction. */
    ChangedKeys(Warehouse warehouse, FactModel model, Task task) {
        this.warehouse = warehouse;
        this.model = model;
        this.task = task;
        model.lookups.stream()
                .filter(lookup -> model.key.contains(lookup.factColumn()))
                .forEach(lookup -> members.put(lookup, new MemberTable(warehouse, model.fact, lookup)));
        moves = members.isEmpty()
                ? ""
                : warehouse.scratch(
                        task,
                        "moves",
                        columnsOfMoves().map(warehouse::definition).collect(joining(", ", "(", ")")));
    }

    /** Changes the facts that the rows of a work table stand for, unless a fact has such a row's key already. */
    void follow(String work, Upsert upsert) {
        if (members.isEmpty()) {
            return;
        }
        members.values().forEach(table -> table.update(task));
        if (task.update(findMoves(work, upsert)) > 0) {
            Map<String, String> values = new LinkedHashMap<>();
            members.keySet()
                    .forEach(lookup -> values.put(
                            warehouse.sql().quote(lookup.factColumn().name()), upsert.inScratch(lookup.factColumn())));
            task.update(warehouse
                    .dialect()
                    .updateMatching(
                            model.fact.sql(),
                            moves,
                            hasOldKey(upsert, lookup -> "w." + warehouse.own(old(lookup))),
                            values));
        }
    }

    /** Returns the table that remembers a lookup's members, if the lookup fills a part of the key. */
    Optional<MemberTable> membersOf(Lookup lookup) {
        return Optional.ofNullable(members.get(lookup));
    }

    private String findMoves(String work, Upsert upsert) {
        String key = model.key.stream().map(upsert::inScratch).collect(joining(", "));
        String oldKeys = members.keySet().stream()
                .map(lookup -> found(lookup) + " AS " + warehouse.own(old(lookup)))
                .collect(joining(", "));
        StringBuilder from = new StringBuilder(work + " w");
        StringBuilder conditions = new StringBuilder();
        members.forEach((lookup, table) -> {
            from.append(table.joinKeysOf(upsert.inScratch(lookup.factColumn()), old(lookup)));
            lookup.eventTime()
                    .ifPresent(time -> conditions.append(" AND ").append(isSameEvent(upsert, lookup, table, time)));
        });
        return ("INSERT INTO %s SELECT %s FROM (SELECT %s, %s, ROW_NUMBER() OVER (PARTITION BY %3$s ORDER BY %s) AS hivecdc_place FROM %s JOIN %s t ON %s"
                        + " WHERE w.%s IS NULL%s AND NOT EXISTS (SELECT 1 FROM %7$s x WHERE %s)) s WHERE hivecdc_place = 1")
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
                        model.fact.sql(),
                        hasOldKey(upsert, this::found),
                        warehouse.own(HoldTable.REASON),
                        conditions,
                        upsert.sameKey("x", "w"));
    }

    /** With an Event Time, two versions of one member may belong to two facts. */
    private String isSameEvent(Upsert upsert, Lookup lookup, MemberTable table, String time) {
        return model.factColumn(time)
                .map(column -> warehouse.dialect().comparable(upsert.inTarget(column)) + " = "
                        + warehouse.dialect().comparable(upsert.inScratch(column)))
                .orElseGet(() -> "(%s = %s OR %s)"
                        .formatted(found(lookup), upsert.inScratch(lookup.factColumn()), table.hasLeft(found(lookup))));
    }

    private String hasOldKey(Upsert upsert, Function<Lookup, String> oldSurrogate) {
        return model.key.stream()
                .map(column -> model.lookupFor(column)
                        .map(lookup -> upsert.inTarget(column) + " = " + oldSurrogate.apply(lookup))
                        .orElseGet(() -> warehouse.dialect().asStaged(upsert.inTarget(column), column) + " = "
                                + upsert.inScratch(column)))
                .collect(joining(" AND "));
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
