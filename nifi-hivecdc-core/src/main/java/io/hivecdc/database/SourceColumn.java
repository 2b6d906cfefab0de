package io.hivecdc.database;

import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.watermark.CheckKind;
import org.jspecify.annotations.Nullable;

/**
 * A column of a source table.
 *
 * @param hiveName its name in Hive
 * @param sql its quoted name
 * @param large whether its type allows values of more than a few kilobytes
 * @param mapping the default for its type
 * @param checkKind what it would be as a check column; null if it cannot be one
 * @param chosenType the user's choice of a Hive type
 */
public record SourceColumn(
        String name,
        String hiveName,
        String sql,
        boolean nullable,
        boolean large,
        Mapping mapping,
        @Nullable CheckKind checkKind,
        @Nullable ColumnType chosenType) {

    public Column column() {
        return new Column(hiveName, name, chosenType == null ? mapping.type() : chosenType, false, false);
    }

    /** Returns the expression that its mapping reads. */
    public String selected() {
        return mapping.selection().apply(sql);
    }

    public ValueReader reader() {
        return chosenType == null || chosenType.equals(mapping.type())
                ? mapping.reader()
                : mapping.readerAs(chosenType);
    }

    public SourceColumn with(Mapping other) {
        return new SourceColumn(name, hiveName, sql, nullable, large, other, checkKind, chosenType);
    }

    public SourceColumn as(ColumnType type, @Nullable CheckKind kind) {
        return new SourceColumn(name, hiveName, sql, nullable, large, mapping, kind, type);
    }

    public SourceColumn named(String otherHiveName) {
        return new SourceColumn(name, otherHiveName, sql, nullable, large, mapping, checkKind, chosenType);
    }

    /** Tells whether it is a decimal that may have more digits than Hive's, and for which the user has chosen no type. */
    public boolean isOpenDecimal() {
        return chosenType == null && mapping.type().equals(Mapping.OPEN_DECIMAL);
    }
}
