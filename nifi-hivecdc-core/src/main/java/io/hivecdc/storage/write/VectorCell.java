package io.hivecdc.storage.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.row.ColumnCell;
import io.hivecdc.model.value.Conversion;
import io.hivecdc.model.value.TimeText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Base64;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.storage.serde2.io.HiveDecimalWritable;
import org.jspecify.annotations.Nullable;

/** One column's place in the row after the last of an ORC row batch. It refuses what its type cannot hold. */
final class VectorCell implements ColumnCell {
    private static final int LONG_DIGITS = 18;

    private final VectorizedRowBatch rows;
    private final ColumnVector vector;
    private final ColumnType type;
    private boolean heldNull;

    VectorCell(VectorizedRowBatch rows, int column, ColumnType type) {
        this.rows = rows;
        this.vector = rows.cols[column];
        this.type = type;
    }

    @Override
    public void setNull() {
        vector.noNulls = false;
        vector.isNull[rows.size] = true;
        heldNull = true;
    }

    @Override
    public void setLong(long value) {
        boolean fits =
                switch (type.kind()) {
                    case BOOLEAN -> value == 0 || value == 1;
                    case SMALLINT -> value == (short) value;
                    case INT -> value == (int) value;
                    default -> true;
                };
        if (!fits) {
            throw doesNotFit(value);
        }
        ((LongColumnVector) vector).vector[present()] = value;
    }

    @Override
    public void setDouble(double value) {
        ((DoubleColumnVector) vector).vector[present()] = value;
    }

    @Override
    public void setDecimal(BigDecimal value) {
        BigDecimal digits = value.stripTrailingZeros();
        if (digits.signum() != 0
                && (digits.scale() > type.scale()
                        || digits.precision() - digits.scale() > type.precision() - type.scale())) {
            throw doesNotFit(value);
        }
        HiveDecimalWritable decimal = ((DecimalColumnVector) vector).vector[present()];
        if (digits.scale() >= 0 && digits.precision() <= LONG_DIGITS) {
            // The general way goes through text.
            decimal.setFromLongAndScale(digits.scaleByPowerOfTen(digits.scale()).longValue(), digits.scale());
        } else {
            decimal.set(HiveDecimal.create(digits));
        }
    }

    @Override
    public void setBytes(byte[] value) {
        if (value.length > LONGEST_VALUE) {
            throw UnfitValueException.pastTheLimit();
        }
        ((BytesColumnVector) vector).setRef(present(), value, 0, value.length);
    }

    @Override
    public void setDate(LocalDate value) {
        requireHiveDay(value, value);
        ((LongColumnVector) vector).vector[present()] = value.toEpochDay();
    }

    @Override
    public void setTimestamp(LocalDateTime value) {
        requireHiveDay(value.toLocalDate(), value);
        long seconds = value.toEpochSecond(ZoneOffset.UTC);
        int nanos = value.get(ChronoField.NANO_OF_SECOND);

        TimestampColumnVector times = (TimestampColumnVector) vector;
        int row = present();
        times.time[row] = seconds * 1000 + nanos / 1_000_000;
        times.nanos[row] = nanos;
    }

    int nextRow() {
        return rows.size;
    }

    boolean heldNull() {
        return heldNull;
    }

    @Override
    public ColumnType type() {
        return type;
    }

    /** A value of another type goes by way of its text, which loses nothing. */
    @Override
    public void setValue(@Nullable Object value) {
        if (value == null || hasOwnType(value)) {
            ColumnCell.super.setValue(value);
        } else if (value instanceof byte[]) {
            throw new UnfitValueException("bytes", "only a binary column can hold");
        } else {
            Conversion.set(this, type, ColumnCell.text(value));
        }
    }

    boolean isNull() {
        return isNull(rows.size);
    }

    boolean isNull(int row) {
        return vector.isNull[row];
    }

    /** Returns an integer, a boolean as 0 or 1, or a date as its day of the epoch. */
    long whole(int row) {
        return ((LongColumnVector) vector).vector[row];
    }

    double real(int row) {
        return ((DoubleColumnVector) vector).vector[row];
    }

    /** Returns the value at its column's scale. */
    BigDecimal decimal(int row) {
        return ((DecimalColumnVector) vector)
                .vector[row]
                .getHiveDecimal()
                .bigDecimalValue()
                .setScale(type.scale());
    }

    byte[] bytes(int row) {
        return ((BytesColumnVector) vector).vector[row];
    }

    long millis(int row) {
        return ((TimestampColumnVector) vector).time[row];
    }

    int nanos(int row) {
        return ((TimestampColumnVector) vector).nanos[row];
    }

    /** Returns a value that is not NULL as Hive's text files spell it. */
    String text(int row) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.toString(whole(row) != 0);
            case SMALLINT, INT, BIGINT -> Long.toString(whole(row));
            case FLOAT -> Float.toString((float) real(row));
            case DOUBLE -> Double.toString(real(row));
            // The widest type stands in for decimals of any scale, which its zeros would only bury.
            case DECIMAL ->
                (type.precision() == ColumnType.MAX_PRECISION ? decimal(row).stripTrailingZeros() : decimal(row))
                        .toPlainString();
            case STRING -> new String(bytes(row), UTF_8);
            case BINARY -> Base64.getEncoder().encodeToString(bytes(row));
            case DATE -> LocalDate.ofEpochDay(whole(row)).toString();
            case TIMESTAMP ->
                TimeText.format(
                        LocalDateTime.ofEpochSecond(Math.floorDiv(millis(row), 1000), nanos(row), ZoneOffset.UTC));
        };
    }

    /** Returns the next row's value, in the form that {@link io.hivecdc.model.row.Row} describes. */
    @Nullable
    Object value() {
        int row = rows.size;
        return isNull()
                ? null
                : switch (type.kind()) {
                    case BOOLEAN -> Boolean.valueOf(whole(row) != 0);
                    case SMALLINT, INT, BIGINT -> Long.valueOf(whole(row));
                    case FLOAT -> Float.valueOf((float) real(row));
                    case DOUBLE -> Double.valueOf(real(row));
                    case DECIMAL -> decimal(row);
                    case STRING -> text(row);
                    case BINARY -> bytes(row);
                    case DATE -> LocalDate.ofEpochDay(whole(row));
                    case TIMESTAMP ->
                        LocalDateTime.ofEpochSecond(Math.floorDiv(millis(row), 1000), nanos(row), ZoneOffset.UTC);
                };
    }

    /** Returns the length of a text or binary value, and 0 for any other. */
    int byteLength() {
        return vector instanceof BytesColumnVector bytes && !isNull() ? bytes.length[rows.size] : 0;
    }

    /** Feeds a value that is not NULL. Equal numbers feed the same bytes whatever their type, which may widen. */
    void hash(Hasher hasher) {
        int row = rows.size;
        switch (vector) {
            case LongColumnVector longs -> hasher.putByte((byte) 0).putLong(longs.vector[row]);
            case DoubleColumnVector doubles -> hasher.putDouble(doubles.vector[row]);
            case TimestampColumnVector times -> hasher.putLong(times.time[row]).putInt(times.nanos[row]);
            case BytesColumnVector bytes -> hasher.putInt(bytes.length[row]).putBytes(bytes.vector[row]);
            case DecimalColumnVector decimals
            when decimals.vector[row].scale() == 0 && decimals.vector[row].isLong() ->
                hasher.putByte((byte) 0).putLong(decimals.vector[row].longValue());
            case DecimalColumnVector decimals -> hasher.putByte((byte) 1).putUnencodedChars(decimals.vector[row] + ";");
            default -> throw new IllegalStateException("No column type uses " + vector.getClass());
        }
    }

    /** Lets go of the values of a written row batch, which the vector would keep until it overwrites them. */
    void forgetValues() {
        if (vector instanceof BytesColumnVector bytes) {
            Arrays.fill(bytes.vector, null);
        }
    }

    private boolean hasOwnType(Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> value instanceof Boolean;
            case SMALLINT, INT, BIGINT -> value instanceof Long;
            case FLOAT -> value instanceof Float;
            case DOUBLE -> value instanceof Float || value instanceof Double;
            case DECIMAL -> value instanceof BigDecimal;
            case STRING -> value instanceof String;
            case BINARY -> value instanceof byte[];
            case DATE -> value instanceof LocalDate;
            case TIMESTAMP -> value instanceof LocalDateTime;
        };
    }

    private int present() {
        vector.isNull[rows.size] = false;
        return rows.size;
    }

    private static void requireHiveDay(LocalDate day, Object value) {
        if (day.getYear() < 1 || day.getYear() > 9999) {
            throw new UnfitValueException(value, "lies outside Hive's years 1 to 9999");
        }
    }

    private UnfitValueException doesNotFit(Object value) {
        return new UnfitValueException.TooManyDigits(value, type);
    }
}
