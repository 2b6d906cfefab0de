package io.hivecdc.database;

import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.mask.Masker;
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
 * @param masker absent if its values are stored as they are
 */
public record SourceColumn(
        String name,
        String hiveName,
        String sql,
        boolean nullable,
        boolean large,
        Mapping mapping,
        @Nullable CheckKind checkKind,
        @Nullable ColumnType chosenType,
        @Nullable Masker masker) {

    /** Returns it as it is stored. */
    public Column column() {
        Column clear = new Column(hiveName, name, clearType(), false, false);
        return masker == null ? clear : masker.stored(clear);
    }

    /** Returns the type of its values before any mask. */
    public ColumnType clearType() {
        return chosenType == null ? mapping.type() : chosenType;
    }

    /** Returns the expression that its mapping reads. */
    public String selected() {
        return clearType().equals(mapping.type()) ? mapping.selection().apply(sql) : printed();
    }

    /** Returns an expression whose text is the same however the driver transfers it. */
    public String printed() {
        return mapping.textSelection().apply(sql);
    }

    public ValueReader reader() {
        ValueReader clear = clearType().equals(mapping.type()) ? mapping.reader() : mapping.readerAs(clearType());
        Masker mask = masker;
        return mask == null
                ? clear
                : (row, index, cell) -> mask.read(clearType(), cell, masking -> clear.read(row, index, masking));
    }

    /** A decimal without a precision is hashed as a number, also once its column is text. */
    public SourceColumn maskedBy(Masker mask) {
        boolean asNumber = mask.key() != null && mapping.type().equals(Mapping.OPEN_DECIMAL);
        return new SourceColumn(
                name, hiveName, sql, nullable, large, mapping, checkKind, asNumber ? null : chosenType, mask);
    }

    public SourceColumn with(Mapping other) {
        return new SourceColumn(name, hiveName, sql, nullable, large, other, checkKind, chosenType, masker);
    }

    public SourceColumn as(ColumnType type, @Nullable CheckKind kind) {
        return new SourceColumn(name, hiveName, sql, nullable, large, mapping, kind, type, masker);
    }

    public SourceColumn named(String otherHiveName) {
        return new SourceColumn(name, otherHiveName, sql, nullable, large, mapping, checkKind, chosenType, masker);
    }

    /** Tells whether it is a decimal that may have more digits than Hive's, and for which the user has chosen no type. */
    public boolean isOpenDecimal() {
        return chosenType == null && masker == null && mapping.type().equals(Mapping.OPEN_DECIMAL);
    }
}
