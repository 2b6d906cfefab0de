package io.hivecdc.model.watermark;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** A value of a check column. Only values of the same kind can be compared. */
public sealed interface CheckValue extends Comparable<CheckValue> {

    /** Returns the value as the ledger and tickets hold it. */
    String text();

    default boolean isBefore(CheckValue other) {
        return compareTo(other) < 0;
    }

    /** Returns a positive sort key. A greater value never has a smaller rank. */
    long rank();

    static @Nullable CheckValue greatest(@Nullable CheckValue one, @Nullable CheckValue other) {
        return one == null || (other != null && one.isBefore(other)) ? other : one;
    }

    /** Returns the value's rank, or 0 for null, which sorts first. */
    static long rankOf(@Nullable CheckValue value) {
        return value == null ? 0 : value.rank();
    }

    static @Nullable String textOf(@Nullable CheckValue value) {
        return value == null ? null : value.text();
    }

    /** A timestamp, or a date as its midnight. */
    record Time(LocalDateTime value) implements CheckValue {
        /** The finest unit for which the years 1 to 9999 leave room. */
        public static final int NANOS_PER_RANK = 100;

        static final LocalDateTime EARLIEST = LocalDateTime.of(1, 1, 1, 0, 0);
        private static final long EARLIEST_SECOND = EARLIEST.toEpochSecond(ZoneOffset.UTC);

        @Override
        public String text() {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(value);
        }

        @Override
        public int compareTo(CheckValue other) {
            return value.compareTo(((Time) other).value);
        }

        @Override
        public long rank() {
            long seconds = value.toEpochSecond(ZoneOffset.UTC) - EARLIEST_SECOND;
            return 1
                    + Math.clamp(seconds, 0, 900_000_000_000L) * 10_000_000
                    + value.toLocalTime().toNanoOfDay() % 1_000_000_000 / NANOS_PER_RANK;
        }
    }

    /** An id, a version or another number that grows with each change. */
    record Numeric(BigDecimal value) implements CheckValue {
        private static final long MIDDLE = 1L << 62;

        @Override
        public String text() {
            return value.toPlainString();
        }

        @Override
        public int compareTo(CheckValue other) {
            return value.compareTo(((Numeric) other).value);
        }

        /** Tells apart values that differ in their first 15 digits. */
        @Override
        public long rank() {
            long magnitude = Double.doubleToLongBits(Math.abs(value.doubleValue())) >>> 1;
            return MIDDLE + value.signum() * magnitude;
        }
    }
}
