package io.hivecdc.warehouse.export;

import static java.util.stream.Collectors.joining;

import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.warehouse.WarehouseTable;
import java.util.List;

/**
 * How rows are written into the target.
 *
 * @param key the names as the user typed them; empty for the target's primary key
 * @param repeatsRows whether an insert that reads all rows adds again those that it has added before
 */
public record ExportSettings(Mode mode, List<String> key, UnmatchedColumns unmatchedColumns, boolean repeatsRows) {
    /** What a row does in the target. */
    public enum Mode {
        UPSERT,
        UPDATE,
        INSERT
    }

    /** What becomes of a column of the input that the target lacks. */
    public enum UnmatchedColumns {
        FAIL,
        IGNORE
    }

    /** Checks the key against a table, and says what the input may and must have. */
    public String check(WarehouseTable target) {
        List<WarehouseColumn> found = ColumnMatch.keyOf(target, this);
        return "The input may have the columns %s.".formatted(namesOf(target.writable()))
                + (found.isEmpty() ? "" : " It must have the key %s.".formatted(namesOf(found)));
    }

    private static String namesOf(List<WarehouseColumn> columns) {
        return columns.stream().map(WarehouseColumn::name).collect(joining(", "));
    }
}
