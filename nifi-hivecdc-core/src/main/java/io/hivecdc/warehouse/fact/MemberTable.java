package io.hivecdc.warehouse.fact;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.ColumnNames;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.warehouse.Warehouse;
import io.hivecdc.warehouse.WarehouseTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Remembers which business key each surrogate key of a dimension stands for, also after that row has left the dimension. Its
 * name and columns are a stored format.
 */
final class MemberTable {
    static final String SURROGATE = "hivecdc_surrogate";

    private final Warehouse warehouse;
    private final Lookup lookup;
    private final WarehouseTable fact;
    private final List<String> parts;
    private final String table;

    /** Creates the table if need be, which must not happen in a transaction. */
    MemberTable(Warehouse warehouse, WarehouseTable fact, Lookup lookup) {
        this.warehouse = warehouse;
        this.lookup = lookup;
        this.fact = fact;
        List<WarehouseColumn> business = lookup.businessColumns();
        parts = IntStream.range(0, business.size())
                .mapToObj(part -> "hivecdc_part_" + part)
                .toList();
        List<String> elements = new ArrayList<>(List.of(keyDefinition(warehouse, lookup)));
        Streams.forEachPair(
                business.stream(),
                parts.stream(),
                (column, part) -> elements.add(warehouse.definition(column.named(part))));
        warehouse
                .unique(Stream.concat(
                                Streams.zip(business.stream(), parts.stream(), WarehouseColumn::named),
                                Stream.of(warehouse.column(SURROGATE, ColumnType.BIGINT)))
                        .toList())
                .ifPresent(elements::add);
        // Another filter, or other columns or types, make another table.
        String name = "hivecdc_members_"
                + ColumnNames.hash(
                        fact.address().name() + " " + lookup.factColumn().name() + " "
                                + lookup.table().address().name() + " "
                                + lookup.filter().orElse("")
                                + Stream.concat(Stream.of(lookup.surrogate()), business.stream())
                                        .map(column -> " " + column.name() + " " + column.declaration())
                                        .collect(joining()));
        table = warehouse
                .ensure(fact.address().sibling(warehouse.folded(name)), SURROGATE, elements)
                .sql();
    }

    static String keyDefinition(Warehouse warehouse, Lookup lookup) {
        return warehouse.own(SURROGATE) + " " + lookup.surrogate().declaration() + " NOT NULL PRIMARY KEY";
    }

    /** Takes in the dimension's rows. A business key that was corrected stays the same member. */
    void update(Task task) {
        String dimension = lookup.table().sql();
        String key = warehouse.sql().quote(lookup.surrogate().name());
        String known = warehouse.own(SURROGATE);
        List<String> business = lookup.businessColumns().stream()
                .map(column -> warehouse.sql().quote(column.name()))
                .toList();
        String differs = Streams.zip(
                        business.stream(),
                        parts.stream(),
                        (own, part) -> "d.%s <> %s.%s".formatted(own, table, warehouse.own(part)))
                .collect(joining(" OR "));
        requireNoRenumbering(task, key, business, differs);
        task.update("DELETE FROM %1$s WHERE EXISTS (SELECT 1 FROM %2$s d WHERE d.%3$s = %1$s.%4$s AND (%5$s))"
                .formatted(table, dimension, key, known, differs));
        String named = Streams.zip(business.stream(), parts.stream(), (own, part) -> own + " AS " + warehouse.own(part))
                .collect(joining(", "));
        task.update(
                ("INSERT INTO %1$s (%2$s, %3$s) SELECT %2$s, %3$s FROM (SELECT %4$s AS %2$s, %5$s, ROW_NUMBER() OVER (PARTITION BY %4$s ORDER BY %4$s) AS hivecdc_place"
                                + " FROM (SELECT * FROM %6$s WHERE %7$s) d WHERE NOT EXISTS (SELECT 1 FROM %1$s m WHERE m.%2$s = d.%4$s)) s WHERE hivecdc_place = 1")
                        .formatted(table, known, warehouse.own(parts), key, named, dimension, lookup.isMember()));
    }

    /** Returns the joins that find, under an alias, all surrogate keys of the member that has the given one. */
    String joinKeysOf(String surrogate, String alias) {
        return " JOIN %1$s %2$s_own ON %3$s = %4$s JOIN %1$s %2$s ON %5$s"
                .formatted(
                        table,
                        alias,
                        warehouse.dialect().asStaged(alias + "_own." + warehouse.own(SURROGATE), lookup.factColumn()),
                        surrogate,
                        parts.stream()
                                .map(part -> "%1$s.%2$s = %1$s_own.%2$s".formatted(alias, warehouse.own(part)))
                                .collect(joining(" AND ")));
    }

    /** Returns the join that keeps the cleansed rows whose member had a surrogate key which no lookup gives any more. */
    String joinFormer(Map<String, WarehouseColumn> unchanged) {
        return " JOIN %s m ON %s".formatted(table, isFormer("m", unchanged, lookup::cannotFind));
    }

    /** Returns a query for the last such key of the cleansed row {@code c}, or of a version that ended before it. Not every type of key has a MAX. */
    String formerKey(Map<String, WarehouseColumn> unchanged) {
        return "(SELECT m.%1$s FROM %2$s m WHERE %3$s AND NOT EXISTS (SELECT 1 FROM %2$s n WHERE %4$s AND n.%1$s > m.%1$s))"
                .formatted(
                        warehouse.own(SURROGATE),
                        table,
                        isFormer("m", unchanged, lookup::hasEnded),
                        isFormer("n", unchanged, lookup::hasEnded));
    }

    private String isFormer(String alias, Map<String, WarehouseColumn> unchanged, UnaryOperator<String> isGone) {
        return lookup.hasBusinessKey(
                        parts.stream()
                                .map(part -> alias + "." + warehouse.own(part))
                                .toList(),
                        unchanged) + " AND " + isGone.apply(alias + "." + warehouse.own(SURROGATE));
    }

    /** Returns the condition that a surrogate key has left the dimension. */
    String hasLeft(String surrogate) {
        return "NOT EXISTS (SELECT 1 FROM %s d WHERE d.%s = %s)"
                .formatted(
                        lookup.table().sql(),
                        warehouse.sql().quote(lookup.surrogate().name()),
                        surrogate);
    }

    /** Refuses a key of facts that now stands for another member, while its own member has a new one. */
    private void requireNoRenumbering(Task task, String key, List<String> business, String differs) {
        String known = table + "." + warehouse.own(SURROGATE);
        String isSame = Streams.zip(
                        business.stream(),
                        parts.stream(),
                        (own, part) -> "e.%s = %s.%s".formatted(own, table, warehouse.own(part)))
                .collect(joining(" AND "));
        task.first(
                        "SELECT %1$s FROM %2$s JOIN %3$s d ON d.%4$s = %1$s JOIN (SELECT * FROM %3$s WHERE %5$s) e ON %6$s WHERE (%7$s) AND EXISTS (SELECT 1 FROM %8$s f WHERE f.%9$s = %10$s)"
                                .formatted(
                                        known,
                                        table,
                                        lookup.table().sql(),
                                        key,
                                        lookup.isMember(),
                                        isSame,
                                        differs,
                                        fact.sql(),
                                        warehouse
                                                .sql()
                                                .quote(lookup.factColumn().name()),
                                        warehouse.dialect().asStaged(known, lookup.factColumn())))
                .ifPresent(row -> {
                    throw ErrorCode.AMBIGUOUS_KEY.refused(
                            "%s was renumbered: its key %s now stands for another row, and facts in %s have that key. Nothing was changed. Restore the old keys; or give the facts the new ones, and then empty %s.",
                            lookup.table(), row.getFirst(), fact, table);
                });
    }
}
