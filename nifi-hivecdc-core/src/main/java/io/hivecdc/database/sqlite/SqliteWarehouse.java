package io.hivecdc.database.sqlite;

import io.hivecdc.database.Dialect;
import io.hivecdc.database.TableAddress;
import io.hivecdc.database.WarehouseCell;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.database.WarehouseDialect;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.failure.Causes;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Writes to SQLite, which keeps times as text and fractions as binary floats. */
final class SqliteWarehouse extends WarehouseDialect {
    SqliteWarehouse(Dialect sql) {
        super(sql);
    }

    @Override
    protected Map<String, Declared> declarations(TableAddress table) throws SQLException {
        Map<String, Declared> declared =
                new HashMap<>(declarationsBy("SELECT name, type, hidden > 1 FROM pragma_table_xinfo(?)", table.name()));
        for (Map.Entry<String, Declared> column : declared.entrySet()) {
            Declared plain = column.getValue();
            if (plain.type().matches("(?is).*(char|text|clob).*")) {
                column.setValue(new Declared(plain.type() + collationOf(table, column.getKey()), plain.generated()));
            }
        }
        return declared;
    }

    /** No catalog shows a column's collation. A union compares as its first query's column does. */
    private String collationOf(TableAddress table, String column) throws SQLException {
        try {
            return jdbc.queryText(
                    "SELECT CASE v WHEN 'A' THEN ' COLLATE NOCASE' WHEN 'a ' THEN ' COLLATE RTRIM' ELSE '' END FROM (SELECT %s AS v FROM %s WHERE 0 UNION SELECT 'a')"
                            .formatted(sql.quote(column), sql.quote(table.name())));
        } catch (SQLException failure) {
            // Only the application that has defined such a collation can compare by it.
            if (Causes.describe(failure).contains("no such collation")) {
                return "";
            }
            throw failure;
        }
    }

    @Override
    public String collated(String value, WarehouseColumn column) {
        int collation = column.declaration().indexOf(" COLLATE ");
        return collation < 0 ? value : value + column.declaration().substring(collation);
    }

    @Override
    protected int size(String declaration, ColumnType type) {
        return type.kind() == ColumnType.Kind.DECIMAL ? super.size(declaration, type) : WarehouseColumn.UNLIMITED;
    }

    @Override
    protected String declare(ColumnType type) {
        return type.equals(ColumnType.STRING) ? documentType() : super.declare(type);
    }

    /** Schemas that come from MySQL keep its name for a boolean. */
    @Override
    protected boolean isNumericBoolean(String declaration) {
        return declaration.equals("tinyint(1)");
    }

    @Override
    public String documentType() {
        return "TEXT";
    }

    @Override
    public String updateMatching(String target, String scratch, String condition, Map<String, String> values) {
        return "UPDATE %s AS t SET %s FROM %s w WHERE %s"
                .formatted(target, assignments("", values), scratch, condition);
    }

    /** For a join, SQLite makes an index where the target has none. */
    @Override
    public String deleteMatched(String scratch, String target, String condition) {
        return "DELETE FROM %1$s WHERE _rowid_ IN (SELECT w._rowid_ FROM %1$s w JOIN %2$s t ON %3$s)"
                .formatted(scratch, target, condition);
    }

    /** A user's table may have no row ids. */
    @Override
    public String deleteByKey(String target, String scratch, Map<String, String> key, String condition) {
        return "DELETE FROM %s AS w WHERE (%s) IN (SELECT %s FROM %s t WHERE %s)"
                .formatted(
                        target, String.join(", ", key.keySet()), String.join(", ", key.values()), scratch, condition);
    }

    /** One time has several spellings. */
    @Override
    public String differs(String one, String other, WarehouseColumn column) {
        return column.isTime()
                ? "(%s IS NOT %s)".formatted(comparable(one), comparable(other))
                : "(%s COLLATE BINARY IS NOT %s)".formatted(one, other);
    }

    @Override
    public boolean holdsTimes(WarehouseColumn column) {
        return column.isTime() || column.isText();
    }

    @Override
    public String asTime(String value, WarehouseColumn column) {
        return (column.type().equals(ColumnType.DATE) ? "date(" : "strftime('%Y-%m-%d %H:%M:%f', ") + value + ")";
    }

    /** As text, a date lies before its own midnight. */
    @Override
    public String comparable(String value) {
        return "CASE WHEN %1$s LIKE '____-__-__%%' THEN strftime('%%Y-%%m-%%d %%H:%%M:%%f', %1$s) ELSE %1$s END"
                .formatted(value);
    }

    /** The comparison reads the text as a number only if all of it is one. */
    @Override
    public String asNumber(String text) {
        return "CASE WHEN %1$s = CAST(%1$s AS NUMERIC) THEN CAST(%1$s AS NUMERIC) END".formatted(text);
    }

    /** A column without a type is staged as text, which never equals a number in it. */
    @Override
    public String asStaged(String value, WarehouseColumn column) {
        return column.declaration().isEmpty() ? "CAST(" + value + " AS TEXT)" : value;
    }

    /** An offset keeps the subquery apart, so that SQLite can index what {@link #asStaged} computes. */
    @Override
    public String endOfLookup(Collection<WarehouseColumn> key) {
        return key.stream().anyMatch(column -> column.declaration().isEmpty()) ? " LIMIT -1 OFFSET 0" : "";
    }

    @Override
    protected void requireExact(Object value, WarehouseColumn column) {
        boolean exact =
                switch (value) {
                    case BigDecimal decimal ->
                        decimal.compareTo(new BigDecimal(number(decimal).toString())) == 0;
                    case Double number -> !number.isNaN();
                    default -> true;
                };
        if (!exact) {
            throw new UnfitValueException(value, "SQLite can keep only in a column of text");
        }
    }

    @Override
    protected Object parameter(Object value, WarehouseColumn column) {
        if (value instanceof BigDecimal decimal) {
            return number(decimal);
        }
        return column.isTime() ? WarehouseCell.text(value) : super.parameter(value, column);
    }

    private static Number number(BigDecimal decimal) {
        if (BigDecimal.valueOf(decimal.longValue()).compareTo(decimal) == 0) {
            return decimal.longValue();
        }
        return Math.clamp(decimal.doubleValue(), -Double.MAX_VALUE, Double.MAX_VALUE);
    }
}
