package io.hivecdc.warehouse;

import io.hivecdc.database.TableAddress;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Columns;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.storage.read.ExpectedColumns;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A table of a warehouse.
 *
 * @param sql its quoted name
 * @param primaryKey the names of its key's columns; empty if it declares none
 */
public record WarehouseTable(TableAddress address, String sql, List<WarehouseColumn> columns, List<String> primaryKey) {

    /** Finds a column in any letter case. The exact spelling wins. */
    public Optional<WarehouseColumn> lookUp(String typed) {
        List<Column> names = columns.stream()
                .map(column -> Column.of(column.name(), column.type()))
                .toList();
        return Columns.lookUp(names, typed).map(found -> columns.get(names.indexOf(found)));
    }

    public WarehouseColumn find(String typed, String property) {
        return lookUp(typed)
                .orElseThrow(() -> ErrorCode.COLUMN_MISMATCH.refused(
                        "%s has no column '%s'. In %s, choose among: %s.",
                        address, typed, property, String.join(", ", names())));
    }

    /** Returns the columns that take a value. */
    public List<WarehouseColumn> writable() {
        return columns.stream().filter(column -> !column.generated()).toList();
    }

    /** Describes this table's files to their reader. The required names are those that a header must have. */
    public ExpectedColumns expecting(List<String> required, Collection<String> typed) {
        return new ExpectedColumns(
                required,
                writable().stream().map(WarehouseColumn::name).toList(),
                typed,
                name -> lookUp(name).map(WarehouseColumn::type).orElse(ColumnType.STRING));
    }

    public List<String> names() {
        return columns.stream().map(WarehouseColumn::name).toList();
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
