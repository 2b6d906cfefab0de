package io.hivecdc.model.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.hivecdc.model.Cell;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.UnfitValueException;
import java.math.BigDecimal;
import java.util.Locale;

/** Turns text as SQL writes it into a value of a Hive type. */
public final class Conversion {
    /** A limit in characters. No Hive type needs more, and parsing megabytes of digits takes minutes. */
    private static final int LONGEST_NUMBER = 2000;

    private Conversion() {}

    /** Parses text in SQL's format into a cell. Throws {@link UnfitValueException} unless the type holds it exactly. */
    public static void set(Cell cell, ColumnType type, String text) {
        switch (type.kind()) {
            case STRING, BINARY -> cell.setBytes(text.getBytes(UTF_8));
            case BOOLEAN -> cell.setLong(parseBoolean(text.strip()) ? 1 : 0);
            case SMALLINT, INT, BIGINT -> cell.setLong(parseWhole(text.strip()));
            case DECIMAL -> cell.setDecimal(parseNumber(text.strip()));
            case FLOAT, DOUBLE -> cell.setDouble(parseReal(text.strip(), type));
            case DATE -> cell.setDate(TimeText.parseDate(text.strip()));
            case TIMESTAMP -> cell.setTimestamp(TimeText.parse(text.strip()));
        }
    }

    public static BigDecimal parseDecimal(String text) {
        try {
            return new BigDecimal(text);
        } catch (NumberFormatException notANumber) {
            throw new UnfitValueException(text, "is not a finite number");
        }
    }

    public static boolean parseBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "1", "t", "true", "y", "yes" -> true;
            case "0", "f", "false", "n", "no" -> false;
            default -> throw new UnfitValueException(text, "is not a boolean");
        };
    }

    private static long parseWhole(String text) {
        Long plain = Longs.tryParse(text);
        try {
            return plain != null ? plain : parseNumber(text).longValueExact();
        } catch (ArithmeticException inexact) {
            throw new UnfitValueException(text, "is not a whole number of up to 64 bits");
        }
    }

    public static BigDecimal parseNumber(String text) {
        if (text.length() > LONGEST_NUMBER) {
            throw new UnfitValueException(text, "is too long for a number");
        }
        return switch (text) {
            case "true" -> BigDecimal.ONE;
            case "false" -> BigDecimal.ZERO;
            case "NaN", "Infinity", "-Infinity" ->
                throw new UnfitValueException(
                        text, "is not a finite number. Only a float, a double or a text column can hold it");
            default -> parseDecimal(text);
        };
    }

    /** Rounds to the nearest float or double, but refuses a number that overflows or underflows to zero. */
    private static double parseReal(String text, ColumnType type) {
        if (text.matches("NaN|-?Infinity")) {
            return Double.parseDouble(text);
        }
        BigDecimal number = parseNumber(text);
        double nearest = type.equals(ColumnType.FLOAT) ? number.floatValue() : number.doubleValue();
        if (Double.isInfinite(nearest) || (nearest == 0 && number.signum() != 0)) {
            throw new UnfitValueException(text, "does not fit " + type);
        }
        return nearest;
    }
}
