package io.hivecdc.hive;

import static io.hivecdc.hive.Clauses.list;
import static io.hivecdc.hive.Quote.name;
import static java.util.stream.Collectors.joining;

import io.hivecdc.ledger.Batch;
import io.hivecdc.model.Column;
import io.hivecdc.model.SystemColumns;
import io.hivecdc.model.TableName;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills in the cells that incoming rows leave unchanged. Each takes its value from the newest row of its key that has one: another
 * incoming row, or the row in Hive. After a delete, that value is NULL.
 */
public record UnchangedQuery(VersionQuery versions, TableName incoming, List<Batch> batches) {
    private static final String ROW = name(SystemColumns.ROW);
    private static final String RANK = name(SystemColumns.RANK);
    private static final String BATCH = name(SystemColumns.BATCH);
    private static final String DELETED = name(SystemColumns.DELETED);

    /**
     * Returns what stands for the incoming rows after FROM.
     *
     * @param current the query for the rows in Hive; null if there are none
     */
    public String filled(@Nullable String current) {
        List<Column> open = versions.columns().stream()
                .filter(column -> !isUnchanged(column).isEmpty())
                .toList();
        if (open.isEmpty()) {
            return name(incoming);
        }
        String ofKey = " OVER (PARTITION BY " + list("i", versions.key());
        String placed = "SELECT i.*, ROW_NUMBER()" + ofKey + " ORDER BY " + versions.newestVersionFirst() + "i." + BATCH
                + " DESC, i." + ROW + " DESC) AS hivecdc_age FROM (" + withCurrent(current) + ") i";
        String sourced = adding(
                placed,
                open,
                column -> "MIN(IF(" + isUnchanged(column) + ", NULL, i.hivecdc_age))" + ofKey + ") AS hivecdc_from_"
                        + open.indexOf(column));
        String valued = adding(
                sourced,
                open,
                column -> "MAX(IF(i.hivecdc_age = i.hivecdc_from_" + open.indexOf(column)
                        + (column.equals(versions.version()) ? "" : " AND NOT i." + DELETED) + ", i." + name(column)
                        + ", NULL))" + ofKey + ") AS hivecdc_old_" + open.indexOf(column));
        String values = versions.columns().stream()
                .map(column -> open.contains(column)
                        ? "IF(" + isUnchanged(column) + ", i.hivecdc_old_" + open.indexOf(column) + ", i."
                                + name(column) + ") AS " + name(column)
                        : "i." + name(column))
                .collect(joining(", "));
        return "(SELECT i." + ROW + ", CAST(0 AS BIGINT) AS " + RANK + ", i." + DELETED + ", " + values + ", i." + BATCH
                + " FROM (" + valued + ") i WHERE i." + BATCH + " > 0)";
    }

    /** Hive's rows count as batch 0. Only the incoming keys are joined, so they can fit a map join. */
    private String withCurrent(@Nullable String current) {
        String rows = "SELECT " + list("i", SystemColumns.batchColumns(versions.columns())) + ", i." + BATCH + " FROM "
                + name(incoming) + " i";
        return current == null
                ? rows
                : rows + " UNION ALL SELECT CAST(0 AS BIGINT) AS " + ROW + ", CAST(0 AS BIGINT) AS " + RANK
                        + ", FALSE AS " + DELETED + ", " + list("b", versions.columns()) + ", CAST(0 AS BIGINT) AS "
                        + BATCH + " FROM (" + current + ") b" + versions.joinedWithKeysOf(incoming);
    }

    private static String adding(String rows, List<Column> columns, Function<Column, String> expression) {
        return "SELECT i.*, " + columns.stream().map(expression).collect(joining(", ")) + " FROM (" + rows + ") i";
    }

    /** Returns the condition for the rows that leave a column unchanged. It is empty if none does. */
    private String isUnchanged(Column column) {
        return batches.stream()
                .flatMap(batch -> {
                    String ranks = IntStream.range(0, batch.unchanged().size())
                            .filter(set -> batch.unchanged().get(set).contains(column.name()))
                            .mapToObj(set -> Integer.toString(set + 1))
                            .collect(joining(", "));
                    return ranks.isEmpty()
                            ? Stream.empty()
                            : Stream.of(
                                    "(i." + BATCH + " = " + batch.number() + " AND i." + RANK + " IN (" + ranks + "))");
                })
                .collect(joining(" OR "));
    }
}
