package io.hivecdc.model;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.value.Conversion;
import io.hivecdc.model.value.DateParser;
import io.hivecdc.model.watermark.CheckValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rules for the Version Column. A text version is compared as a number or a time, never alphabetically. */
public final class Versions {
    public static final String NUMBER = "^ *-?[0-9]{1,29}([.][0-9]{1,9})? *$";

    /** Groups 1 to 7 are the year, month, day, hour, minute, second and fraction. */
    public static final String TIME = "^ *([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})"
            + "(?:[ T]([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.]([0-9]{1,9}))?)?)?Z? *$";

    /** Enough for 38 digits and a sign. */
    public static final int SORT_KEY_BYTES = 17;

    private static final int TEXT_SCALE = 9;
    private static final int DOUBLE_DIGITS = 15;
    private static final Pattern TIME_PARTS = Pattern.compile(TIME);
    private static final long LONGS_BELOW_ZERO = 1L << 60;
    private static final BigDecimal WHOLE_LIMIT = BigDecimal.valueOf(4_000_000_000_000_000_000L);
    private static final double LEAST_DECIMAL = 1e-38;
    private static final Pattern EITHER = Pattern.compile(NUMBER + "|" + TIME);

    private Versions() {}

    /** Finds the user's Version Column. */
    public static Column find(List<Column> columns, String typed) {
        Column column = Columns.find(columns, typed, "Version Column");
        if (column.type().equals(ColumnType.BOOLEAN) || column.type().equals(ColumnType.BINARY)) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "The column %s is of type %s. Set Version Column to a number, a date or a timestamp.",
                    column.sourceName(), column.type());
        }
        return column;
    }

    /** Returns a number that orders check values, or versions as a row holds them. It is 0 for NULL, and for text that has no order. */
    public static long rank(@Nullable Object version) {
        return switch (version) {
            // Nanoseconds since 1970 have more digits than a double tells apart.
            case Long whole ->
                Math.clamp(whole, -LONGS_BELOW_ZERO + 1, Long.MAX_VALUE - LONGS_BELOW_ZERO) + LONGS_BELOW_ZERO;
            case BigDecimal decimal -> rankOf(decimal);
            case Number number -> rankOf(Conversion.parseDecimal(number.toString()));
            case CheckValue.Numeric(BigDecimal decimal) -> rankOf(decimal);
            case CheckValue.Time time -> time.rank();
            case LocalDate date -> rank(date.atStartOfDay());
            case LocalDateTime time -> new CheckValue.Time(time).rank();
            case String text when text.matches(NUMBER) -> rank(new BigDecimal(text.strip()));
            case String text when text.matches(TIME) -> rank(DateParser.UNAMBIGUOUS.parse(text.strip()));
            case null, default -> 0;
        };
    }

    /** Tells whether check values like this one may differ and yet have the same {@link #rank}. */
    public static boolean outgrowsRank(@Nullable CheckValue value) {
        return switch (value) {
            case null -> false;
            case CheckValue.Time(LocalDateTime time) ->
                time.get(ChronoField.NANO_OF_SECOND) % CheckValue.Time.NANOS_PER_RANK != 0;
            case CheckValue.Numeric(BigDecimal number) ->
                number.stripTrailingZeros().scale() > 0
                        ? number.precision() > DOUBLE_DIGITS
                        : number.abs().compareTo(WHOLE_LIMIT) > 0;
        };
    }

    /** Returns bytes that sort exactly as Hive orders the versions. They are all 0 for NULL, and for text that has no order. */
    public static byte[] sortKey(@Nullable Object version, ColumnType type) {
        BigInteger number =
                switch (version) {
                    case Long whole -> BigInteger.valueOf(whole);
                    case BigDecimal decimal -> decimal.setScale(type.scale()).unscaledValue();
                    case Number real -> {
                        long bits = Double.doubleToLongBits(real.doubleValue() + 0.0);
                        yield BigInteger.valueOf(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
                    }
                    case LocalDate date -> BigInteger.valueOf(date.toEpochDay());
                    case LocalDateTime time ->
                        BigInteger.valueOf(time.toEpochSecond(ZoneOffset.UTC))
                                .shiftLeft(Integer.SIZE)
                                .add(BigInteger.valueOf(time.get(ChronoField.NANO_OF_SECOND)));
                    case String text
                    when canOrder(text) ->
                        new BigDecimal(asNumber(text)).setScale(TEXT_SCALE).unscaledValue();
                    case null, default -> null;
                };
        // The offset makes every number positive, and gives all the same length.
        return number == null
                ? new byte[SORT_KEY_BYTES]
                : number.add(BigInteger.TWO.shiftLeft(Byte.SIZE * (SORT_KEY_BYTES - 1)))
                        .toByteArray();
    }

    /** Returns the time that a version or a check value stands for; null if it is none. */
    public static @Nullable LocalDateTime timeOf(@Nullable Object version) {
        return switch (version) {
            case LocalDateTime time -> time;
            case LocalDate date -> date.atStartOfDay();
            case String text when TIME_PARTS.matcher(text).matches() -> DateParser.UNAMBIGUOUS.parse(text.strip());
            case null, default -> null;
        };
    }

    /** Adds two terms that never fall. The whole part tells apart 18 digits, and the nearest double any first 15. */
    private static long rankOf(BigDecimal decimal) {
        long whole = decimal.max(WHOLE_LIMIT.negate()).min(WHOLE_LIMIT).longValue();
        double size = Math.clamp(Math.abs(decimal.doubleValue()), LEAST_DECIMAL, 1 / LEAST_DECIMAL);
        long steps = (Double.doubleToLongBits(size) - Double.doubleToLongBits(LEAST_DECIMAL)) / 2 + 1;
        return Long.MAX_VALUE / 2 + whole + decimal.signum() * steps;
    }

    /** A time counts as the number that its digits make, such as 20240105083000.5. */
    private static String asNumber(String text) {
        Matcher time = TIME_PARTS.matcher(text);
        if (!time.matches()) {
            return text.strip();
        }
        return IntStream.rangeClosed(2, 6)
                .mapToObj(group -> Strings.padStart(Strings.nullToEmpty(time.group(group)), 2, '0'))
                .collect(joining("", time.group(1), "." + Strings.nullToEmpty(time.group(7))));
    }

    public static boolean canOrder(String text) {
        return EITHER.matcher(text).matches();
    }
}
