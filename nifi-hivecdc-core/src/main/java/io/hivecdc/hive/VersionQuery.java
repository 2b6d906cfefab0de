package io.hivecdc.hive;

import static io.hivecdc.hive.Clauses.in;
import static io.hivecdc.hive.Clauses.list;
import static io.hivecdc.hive.Clauses.sameKey;
import static io.hivecdc.hive.Quote.literal;
import static io.hivecdc.hive.Quote.name;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.Contents;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.SystemColumns;
import io.hivecdc.model.TableName;
import io.hivecdc.model.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The queries that pick the newest row of each key by its version, as the rows of a batch. A row without a version is
 * the oldest, and of equal versions the later one wins.
 *
 * @param version absent if only the order of arrival counts
 */
public record VersionQuery(
        List<Column> columns, List<Column> key, @Nullable Column version) {
    private static final String ROW = name(SystemColumns.ROW);
    private static final String RANK = name(SystemColumns.RANK);
    private static final String BATCH = name(SystemColumns.BATCH);
    private static final String DELETED = name(SystemColumns.DELETED);

    /** The tables that hold a state's rows. */
    public record Helpers(BaseQuery base, TableName incremental, TableName tombstones) {}

    /**
     * Returns the incoming changes that are no older than what is known of their key.
     *
     * @param rows those of the table {@code incoming}, as {@link UnchangedQuery} gives them
     */
    public String effective(TableName incoming, String rows, Contents known, Helpers helpers) {
        if (known.isEmpty() || version == null) {
            return newest(rows, "", "");
        }
        List<String> parts = new ArrayList<>();
        known.generation().ifPresent(generation -> {
            parts.add(versionsIn("(" + helpers.base().rows(generation) + ")", "", "0", incoming));
            if (generation.tombstones() != null) {
                parts.add(versionsIn(name(helpers.tombstones()), " WHERE " + in("b", generation), "0", incoming));
            }
        });
        String repairs = known.batches().stream()
                .filter(batch -> batch.kind() == Batch.Kind.REPAIR)
                .map(repair -> " + IF(b." + BATCH + " >= " + repair.number() + ", 1, 0)")
                .collect(joining());
        if (!known.batches().isEmpty()) {
            parts.add(versionsIn(
                    name(helpers.incremental()), " WHERE " + in("b", known.batches()), "0" + repairs, incoming));
        }
        String versions = "(" + String.join(" UNION ALL ", parts) + ") v";
        if (!repairs.isEmpty()) {
            // A repair may lower a version, so those from before it no longer count.
            versions = "(SELECT v.*, RANK() OVER (PARTITION BY " + list("v", key)
                    + " ORDER BY v.hivecdc_repairs DESC) AS hivecdc_place FROM " + versions
                    + ") v WHERE v.hivecdc_place = 1";
        }
        String greatest = "SELECT " + list("v", key) + ", MAX(v.hivecdc_version) AS hivecdc_version FROM " + versions
                + " GROUP BY " + list("v", key);
        return newest(
                rows,
                " LEFT JOIN (" + greatest + ") k ON " + sameKey(key, "n", "k"),
                " AND (k.hivecdc_version IS NULL OR n.hivecdc_version >= k.hivecdc_version)");
    }

    /** Returns the rows of the classic recipe's view, from its tables, oldest first. Ties go by file and offset. */
    public String classic(List<TableName> tables) {
        String values = columns.stream()
                .map(column -> "CAST(t." + name(column) + " AS " + column.type() + ") AS " + name(column))
                .collect(joining(", "));
        return newest(
                IntStream.range(0, tables.size())
                        .mapToObj(place -> "SELECT BLOCK__OFFSET__INSIDE__FILE AS " + ROW + ", INPUT__FILE__NAME AS "
                                + RANK + ", FALSE AS " + DELETED + ", " + values + ", CAST(" + place + " AS BIGINT) AS "
                                + BATCH + " FROM " + name(tables.get(place)) + " t")
                        .collect(joining(" UNION ALL ", "(", ")")),
                "",
                "");
    }

    /** Returns the rows of a table whose version is text that cannot be ordered. */
    public String unordered(TableName table, Column text) {
        return "SELECT t." + name(text) + " FROM " + name(table) + " t WHERE LOWER(TRIM(t." + name(text)
                + ")) NOT IN ('', 'null') AND " + sortKey("t") + " IS NULL";
    }

    /** Selects the newest row of each key. Its batch number becomes its rank, so rank and row number stay unique. */
    private String newest(String rows, String join, String condition) {
        String order = newestVersionFirst() + "i." + BATCH + " DESC, i." + RANK + " DESC, i." + ROW + " DESC";
        return "SELECT n." + ROW + ", n." + BATCH + " AS " + RANK + ", n." + DELETED + ", " + list("n", columns)
                + " FROM (SELECT i.*, " + (join.isEmpty() ? "" : sortKey("i") + " AS hivecdc_version, ")
                + "ROW_NUMBER() OVER (PARTITION BY " + list("i", key) + " ORDER BY " + order
                + ") AS hivecdc_place FROM " + rows + " i) n" + join + " WHERE n.hivecdc_place = 1" + condition;
    }

    /** Selects the stored versions of the incoming keys. Only those keys are joined, so they can fit a map join. */
    private String versionsIn(String rows, String where, String repairsSoFar, TableName incoming) {
        return "SELECT " + list("b", key) + ", " + sortKey("b") + " AS hivecdc_version, " + repairsSoFar
                + " AS hivecdc_repairs FROM " + rows
                + " b" + joinedWithKeysOf(incoming) + where;
    }

    /** Returns the join that leaves only those rows of {@code b} whose key is incoming. */
    String joinedWithKeysOf(TableName incoming) {
        return " JOIN (SELECT DISTINCT " + list("i", key) + " FROM " + name(incoming) + " i) w ON "
                + sameKey(key, "b", "w");
    }

    /** Returns the start of an ORDER BY over {@code i}, which further columns must follow. */
    String newestVersionFirst() {
        return version == null ? "" : sortKey("i") + " DESC NULLS LAST, ";
    }

    /**
     * A time in text sorts as the number that its digits make, such as 20240105083000.5. Like {@link Codes#encode} it
     * has no CASE: a pattern that does not match gives empty text, which is NULL as a number.
     */
    private String sortKey(String alias) {
        Column column = requireNonNull(version);
        String value = alias + "." + name(column);
        if (!column.type().equals(ColumnType.STRING)) {
            return value;
        }
        IntFunction<String> part =
                group -> "NVL(REGEXP_EXTRACT(" + value + ", " + literal(Versions.TIME) + ", " + group + "), '')";
        String year = "CAST(CAST(" + part.apply(1) + " AS INT) AS STRING)";
        String digits = IntStream.rangeClosed(2, 6)
                .mapToObj(group -> "LPAD(" + part.apply(group) + ", 2, '0')")
                .collect(joining(", ", "CONCAT(" + year + ", ", ", '.', " + part.apply(7) + ", '0')"));
        String number = "TRIM(REGEXP_EXTRACT(" + value + ", " + literal(Versions.NUMBER) + ", 0))";
        return "COALESCE(CAST(" + number + " AS DECIMAL(38,9)), CAST(" + digits + " AS DECIMAL(38,9)))";
    }
}
