package io.hivecdc.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.hivecdc.model.Cell;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.value.Captured;
import io.hivecdc.model.value.Conversion;
import io.hivecdc.model.value.TimeText;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one source type reach Hive.
 *
 * @param selection turns an expression of the source type into the one to select
 * @param textSelection the same where the value is wanted as the source prints it
 */
public record Mapping(
        ColumnType type, ValueReader reader, UnaryOperator<String> selection, UnaryOperator<String> textSelection) {
    /** For a decimal that declares no precision. */
    public static final ColumnType OPEN_DECIMAL = ColumnType.decimal(ColumnType.MAX_PRECISION, 18);

    public static final Mapping BOOLEAN =
            of(ColumnType.BOOLEAN, ResultSet::getBoolean, (cell, v) -> cell.setLong(v ? 1 : 0));
    public static final Mapping SMALLINT = integer(ColumnType.SMALLINT);
    public static final Mapping INT = integer(ColumnType.INT);
    public static final Mapping BIGINT = integer(ColumnType.BIGINT);
    public static final Mapping FLOAT = of(ColumnType.FLOAT, ResultSet::getFloat, (cell, v) -> cell.setDouble(v));
    public static final Mapping DOUBLE = of(ColumnType.DOUBLE, ResultSet::getDouble, Cell::setDouble);
    public static final Mapping TEXT = fromText(ColumnType.STRING, (cell, text) -> cell.setBytes(text.getBytes(UTF_8)));
    public static final Mapping BINARY = of(ColumnType.BINARY, ResultSet::getBytes, Cell::setBytes);
    public static final Mapping BLOB = of(ColumnType.BINARY, Mapping::blob, Cell::setBytes);
    public static final Mapping CLOB =
            of(ColumnType.STRING, Mapping::clob, (cell, text) -> cell.setBytes(text.getBytes(UTF_8)));
    public static final Mapping DATE =
            of(ColumnType.DATE, (row, i) -> row.getObject(i, LocalDate.class), Cell::setDate);
    public static final Mapping TIMESTAMP =
            of(ColumnType.TIMESTAMP, (row, i) -> row.getObject(i, LocalDateTime.class), Cell::setTimestamp);
    public static final Mapping INSTANT = of(
            ColumnType.TIMESTAMP,
            (row, i) -> row.getObject(i, OffsetDateTime.class),
            (cell, time) ->
                    cell.setTimestamp(time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()));

    /** These two read text, which keeps the JVM's zone and calendar out of the values. */
    public static final Mapping DATE_TEXT =
            fromText(ColumnType.DATE, (cell, text) -> cell.setDate(TimeText.parseDate(text)));

    public static final Mapping TIMESTAMP_TEXT =
            fromText(ColumnType.TIMESTAMP, (cell, text) -> cell.setTimestamp(TimeText.parse(text)));

    /** One of {@link ResultSet}'s getters. */
    @FunctionalInterface
    public interface Getter<T> {
        @Nullable
        T get(ResultSet row, int index) throws SQLException;
    }

    public static <T> Mapping of(ColumnType type, Getter<T> getter, BiConsumer<Cell, T> setter) {
        ValueReader reader = (row, index, cell) -> {
            T value = getter.get(row, index);
            if (row.wasNull()) {
                cell.setNull();
            } else if (value == null) {
                throw new UnfitValueException("a value", "the driver does not hand over. Convert it in a Source Query");
            } else {
                setter.accept(cell, value);
            }
        };
        return plain(type, reader);
    }

    public static Mapping plain(ColumnType type, ValueReader reader) {
        return new Mapping(type, reader, UnaryOperator.identity(), UnaryOperator.identity());
    }

    public static Mapping fromText(ColumnType type, BiConsumer<Cell, String> setter) {
        return of(type, ResultSet::getString, setter);
    }

    /** Maps a declared decimal. One with more digits than Hive allows arrives as its text. */
    public static Mapping decimal(int precision, int scale) {
        ColumnType type = decimalType(precision, scale);
        return type.precision() > ColumnType.MAX_PRECISION
                ? TEXT
                : of(type, ResultSet::getBigDecimal, Cell::setDecimal);
    }

    public static ColumnType decimalType(int precision, int scale) {
        if (precision <= 0) {
            return OPEN_DECIMAL;
        }
        return scale < 0
                ? ColumnType.decimal(precision - scale, 0)
                : ColumnType.decimal(Math.max(precision, scale), scale);
    }

    /** Returns a reader that converts each value, through its text, to the type that the user chose. */
    ValueReader readerAs(ColumnType chosen) {
        if (type.equals(ColumnType.BINARY) || type.equals(ColumnType.STRING)) {
            // Use this mapping's reader, which knows how the driver returns long values and invalid text.
            return (row, index, cell) -> {
                Captured captured = new Captured();
                reader.read(row, index, captured);
                if (captured.value() instanceof byte[] bytes) {
                    Conversion.set(cell, chosen, utf8(bytes));
                } else {
                    cell.setNull();
                }
            };
        }
        return fromText(chosen, (cell, text) -> {
                    boolean isBoolean = type.equals(ColumnType.BOOLEAN);
                    Conversion.set(cell, chosen, isBoolean ? Boolean.toString(Conversion.parseBoolean(text)) : text);
                })
                .reader();
    }

    private static String utf8(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (bytes.length <= Cell.LONGEST_VALUE && !Utf8.isWellFormed(bytes)) {
            throw new UnfitValueException(text, "is not UTF-8 text");
        }
        return text;
    }

    public Mapping selectedAs(UnaryOperator<String> expression) {
        return new Mapping(type, reader, expression, expression);
    }

    public Mapping printedAs(UnaryOperator<String> expression) {
        return new Mapping(type, reader, selection, expression);
    }

    /** Selects a time as text, in a format of SQL's TO_CHAR. */
    public Mapping formattedAs(String format) {
        return selectedAs(sql -> "TO_CHAR(" + sql + ", '" + format + "')");
    }

    private static Mapping integer(ColumnType type) {
        ValueReader unboxed = (row, index, cell) -> {
            long value = row.getLong(index);
            if (row.wasNull()) {
                cell.setNull();
            } else {
                cell.setLong(value);
            }
        };
        return plain(type, unboxed);
    }

    /** Large objects are fetched only as far as it takes to know that they are past the limit. */
    private static byte @Nullable [] blob(ResultSet row, int index) throws SQLException {
        Blob blob = row.getBlob(index);
        if (blob == null) {
            return null;
        }
        int length = (int) Math.min(blob.length(), Cell.LONGEST_VALUE + 1);
        byte[] bytes = length == 0 ? new byte[0] : blob.getBytes(1, length);
        blob.free();
        return bytes;
    }

    private static @Nullable String clob(ResultSet row, int index) throws SQLException {
        Clob clob = row.getClob(index);
        if (clob == null) {
            return null;
        }
        int length = (int) Math.min(clob.length(), Cell.LONGEST_VALUE + 1);
        String text = length == 0 ? "" : clob.getSubString(1, length);
        clob.free();
        return text;
    }
}
