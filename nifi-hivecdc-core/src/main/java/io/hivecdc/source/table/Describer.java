package io.hivecdc.source.table;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Strings;
import io.hivecdc.database.Dialect;
import io.hivecdc.database.SourceColumn;
import io.hivecdc.database.TableAddress;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnNames;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Selection;
import io.hivecdc.model.TypeList;
import io.hivecdc.model.failure.ErrorCode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks a source what a user's selection holds. */
final class Describer {
    private Describer() {}

    /** @param known the table's columns, whose names stay */
    static SourceTable describe(Dialect dialect, Selection selection, List<Column> known) throws SQLException {
        String query = selection.query();
        if (query != null) {
            String from = Selection.enclose(query) + " " + Dialect.ALIAS;
            return select(
                    dialect,
                    selection,
                    Selection.QUERY_NAME,
                    from,
                    asChosen(dialect, columnsOf(dialect, from), selection, known),
                    List.of());
        }
        TableAddress address = TableAddress.find(dialect, selection.name());
        List<String> key = dialect.primaryKey(address);
        return select(
                dialect,
                selection,
                address.toString(),
                dialect.quote(address),
                asChosen(dialect, columnsOf(dialect, address, key, selection), selection, known),
                key);
    }

    private static List<SourceColumn> columnsOf(Dialect dialect, String query) throws SQLException {
        try {
            return dialect.queryColumns(query);
        } catch (SQLException failure) {
            dialect.requireTables();
            throw failure;
        }
    }

    /** Without Columns the user wants them all, so SELECT * must fail if some are not granted. It leaves out the invisible ones. */
    private static List<SourceColumn> columnsOf(
            Dialect dialect, TableAddress table, List<String> key, Selection selection) throws SQLException {
        List<String> others = new ArrayList<>(dialect.columnNames(table));
        List<SourceColumn> columns = new ArrayList<>(
                selection.columns().isEmpty() || others.isEmpty() ? dialect.columns(table, key, List.of()) : List.of());
        others.removeAll(columns.stream().map(SourceColumn::name).collect(toSet()));
        if (!others.isEmpty()) {
            columns.addAll(dialect.columns(table, key, others));
        }
        return columns;
    }

    /** Gives the columns their Hive names and types. A decimal that once had too many digits stays text. */
    private static List<SourceColumn> asChosen(
            Dialect dialect, List<SourceColumn> declared, Selection selection, List<Column> known) {
        TypeList chosen = TypeList.withNames(Objects.requireNonNullElse(selection.columnTypes(), ""));
        List<SourceColumn> all = new ArrayList<>(declared);
        chosen.names().keySet().forEach(typed -> SourceTable.find(declared, typed, "Column Types"));
        List<String> names =
                ColumnNames.of(declared.stream().map(SourceColumn::name).toList(), known, chosen);
        IntStream.range(0, all.size()).forEach(i -> all.set(i, declared.get(i).named(names.get(i))));
        chosen.types().forEach((typed, type) -> {
            SourceColumn column = SourceTable.find(all, typed, "Column Types");
            all.set(all.indexOf(column), dialect.retyped(column, type));
        });
        Set<String> text = known.stream()
                .filter(old -> old.type().equals(ColumnType.STRING))
                .map(Column::name)
                .collect(toSet());
        all.replaceAll(column -> column.isOpenDecimal() && text.contains(column.hiveName())
                ? column.as(ColumnType.STRING, column.checkKind())
                : column);
        return all;
    }

    private static SourceTable select(
            Dialect dialect, Selection selection, String name, String from, List<SourceColumn> all, List<String> key)
            throws SQLException {
        List<SourceColumn> readableKey = key.stream()
                .flatMap(part -> all.stream()
                        .filter(column -> column.name().equalsIgnoreCase(part))
                        .min(Comparator.comparing(column -> !column.name().equals(part)))
                        .stream())
                .toList();
        List<SourceColumn> imported = selection.columns().isEmpty()
                ? all
                : selection.columns().stream()
                        .map(typed -> SourceTable.find(all, typed, "Columns"))
                        .distinct()
                        .toList();
        String database = dialect.connection().getCatalog();
        return new SourceTable(
                name,
                Strings.isNullOrEmpty(database) || (name.contains(".") && !dialect.hasSchemas())
                        ? name
                        : name + " in " + database,
                from,
                selection.filter() == null ? null : Selection.enclose(selection.filter()),
                all,
                imported,
                readableKey.size() == key.size() ? readableKey : List.of(),
                loadTime(selection, imported));
    }

    private static @Nullable Column loadTime(Selection selection, List<SourceColumn> imported) {
        if (selection.loadTimeColumn() == null) {
            return null;
        }
        Column added = Column.of(selection.loadTimeColumn(), ColumnType.TIMESTAMP);
        if (imported.stream().anyMatch(column -> column.column().name().equals(added.name()))) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "The source has a column %s of its own. Give Load Time Column another name.", added.name());
        }
        return added;
    }
}
