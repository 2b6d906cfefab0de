package io.hivecdc.database.postgres;

import com.google.common.primitives.Longs;
import io.hivecdc.database.DeclaredType;
import io.hivecdc.database.Mapping;
import io.hivecdc.model.Cell;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.value.Conversion;
import io.hivecdc.model.value.TimeText;
import java.sql.ResultSet;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;

/** How PostgreSQL's values are read. Each mapping gives the same value whether the driver receives text or binary. */
final class PostgresTypes {
    /** Stands for infinity. PostgreSQL stores only microseconds, so no real timestamp has this value. */
    private static final LocalDateTime INFINITY = LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_999);

    /** The driver always receives text in UTF-8, and hands over those bytes. */
    private static final Mapping UTF_8_TEXT = Mapping.of(ColumnType.STRING, ResultSet::getBytes, Cell::setBytes);

    /** A binary timestamp counts the microseconds since this one. */
    private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);

    private static final long FIRST_MICRO = ChronoUnit.MICROS.between(EPOCH, LocalDateTime.of(1, 1, 1, 0, 0));
    private static final long LAST_MICRO = ChronoUnit.MICROS.between(EPOCH, INFINITY);
    private static final Mapping TIMESTAMP = timestamp(TimeText::parse);

    /** Refusing infinity in the check column would block all later changes. */
    static final Mapping CHECK_TIMESTAMP = timestamp(text -> text.equals("infinity") ? INFINITY : TimeText.parse(text));

    private PostgresTypes() {}

    static Mapping mapping(DeclaredType type, Mapping standard) {
        return switch (type.name()) {
            case "DATE" -> asText(Mapping.DATE_TEXT);
            case "TIMESTAMP", "TIMESTAMPTZ" -> TIMESTAMP;
            case "NUMERIC" -> numeric(type);
            case "MONEY" -> decimal(ColumnType.decimal(22, 3)).selectedAs(sql -> text("CAST(" + sql + " AS numeric)"));
            case "BIT" -> asText(Mapping.TEXT);
            // A cast would take the trailing spaces off.
            case "BPCHAR" -> standard;
            default ->
                switch (standard.type().kind()) {
                    // The driver's own text for arrays, floats and the like differs between its two transfer formats.
                    case STRING -> asText(UTF_8_TEXT);
                    case FLOAT, DOUBLE -> standard.printedAs(PostgresTypes::text);
                    default -> standard;
                };
        };
    }

    /**
     * Decodes what the server sent, since older drivers put a timestamp through the JVM's zone and calendar.
     *
     * @param parser for a value that was sent as text, or lies outside the years 1 to 9999
     */
    private static Mapping timestamp(Function<String, LocalDateTime> parser) {
        return Mapping.plain(ColumnType.TIMESTAMP, (row, index, cell) -> {
                    byte[] sent = row.getBytes(index);
                    // As text, only "infinity" has eight bytes, and as a number those lie past the year 9999.
                    long micros =
                            sent != null && sent.length == Long.BYTES ? Longs.fromByteArray(sent) : Long.MAX_VALUE;
                    if (sent == null) {
                        cell.setNull();
                    } else if (FIRST_MICRO <= micros && micros <= LAST_MICRO) {
                        cell.setTimestamp(EPOCH.plus(micros, ChronoUnit.MICROS));
                    } else {
                        cell.setTimestamp(parser.apply(row.getString(index)));
                    }
                })
                .printedAs(PostgresTypes::text);
    }

    /** Decimals stay text, because some versions of the driver decode their binary form wrongly. */
    private static Mapping numeric(DeclaredType declared) {
        // The driver reports a negative scale as its eleven bits.
        int scale = declared.scale() > 1000 ? (declared.scale() & 0x7ff) - 0x800 : declared.scale();
        ColumnType type = Mapping.decimalType(declared.precision(), scale);
        return asText(type.precision() > ColumnType.MAX_PRECISION ? Mapping.TEXT : decimal(type));
    }

    private static Mapping decimal(ColumnType type) {
        return Mapping.fromText(type, (cell, text) -> cell.setDecimal(Conversion.parseDecimal(text)));
    }

    private static Mapping asText(Mapping mapping) {
        return mapping.selectedAs(PostgresTypes::text);
    }

    private static String text(String sql) {
        return "CAST(" + sql + " AS text)";
    }
}
