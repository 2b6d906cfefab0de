package io.hivecdc.source.table;

import io.hivecdc.database.CheckColumn;
import io.hivecdc.database.Dialect;
import io.hivecdc.database.SourceColumn;
import io.hivecdc.database.Sql;
import io.hivecdc.model.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows to read from a table.
 *
 * @param condition SQL that chooses the rows; null for all
 * @param deleteCondition the user's SQL for a row that counts as deleted
 * @param ordered whether the rows must come in the order of the check column
 */
public record SourceQuery(
        SourceTable table,
        @Nullable CheckColumn check,
        @Nullable Sql condition,
        @Nullable String deleteCondition,
        boolean ordered) {
    static final int KEPT = 0;
    static final int DELETED = 1;
    static final int PADDING = 2;
    static final int TOO_WIDE = 3;

    public SourceQuery and(String part) {
        return and(Sql.of(part));
    }

    SourceQuery and(Sql part) {
        return withCondition(condition == null ? part : Sql.of(condition, " AND ", part));
    }

    SourceQuery withCondition(Sql other) {
        return new SourceQuery(table, check, other, deleteCondition, ordered);
    }

    /** Returns the imported columns, each with the mapping by which this query reads it. */
    List<SourceColumn> columns() {
        return table.sourceColumns().stream()
                .map(column -> check != null && check.column().name().equals(column.name()) ? check.column() : column)
                .toList();
    }

    /** Returns the position of the check value among the selected columns. It follows them unless one of them is that value. */
    int checkPosition() {
        List<SourceColumn> columns = columns();
        return IntStream.range(0, columns.size())
                .filter(i -> check != null
                        && !columns.get(i).large()
                        && columns.get(i).selected().equals(selectedCheck(check)))
                .findFirst()
                .orElse(columns.size());
    }

    private static String selectedCheck(CheckColumn check) {
        return check.mapping().selection().apply(check.sql());
    }

    /** Selects what kind of row it is, then the columns, then the check value if that is needed. */
    Sql sql(Dialect dialect) {
        List<SourceColumn> columns = columns();
        Optional<Dialect.Padding> padding = dialect.padding(columns);
        String kinds = padding.map(rows -> " WHEN " + rows.condition() + " THEN " + PADDING)
                        .orElse("")
                + dialect.isTooWide(columns)
                        .map(wide -> " WHEN " + wide + " THEN " + TOO_WIDE)
                        .orElse("")
                + (deleteCondition == null ? "" : " WHEN " + Selection.enclose(deleteCondition) + " THEN " + DELETED);
        List<String> selected = new ArrayList<>();
        selected.add(kinds.isEmpty() ? Integer.toString(KEPT) : "CASE" + kinds + " ELSE " + KEPT + " END");
        columns.forEach(column -> selected.add(column.large() ? dialect.capped(column, columns) : column.selected()));
        if (check != null && checkPosition() == columns.size()) {
            selected.add(selectedCheck(check));
        }
        // Without names of their own, the expressions would compete with the columns in ORDER BY.
        for (int i = 0; i < selected.size(); i++) {
            selected.set(i, selected.get(i) + " AS hivecdc_" + i);
        }
        return Sql.of(
                "SELECT " + String.join(", ", selected) + " FROM " + table.sql(),
                padding.map(Dialect.Padding::join).orElse(""),
                table.where(condition),
                ordered && check != null ? " ORDER BY " + check.sql() : "");
    }
}
