package io.hivecdc.source.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import io.hivecdc.database.Dialect;
import io.hivecdc.database.SourceColumn;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.row.Row;
import io.hivecdc.model.value.TimeText;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns a row's key into a number, in the same way in SQL and in Java. The sum of these numbers over a range changes
 * with any key that is added, lost or rewritten. Text goes by its bytes, so no collation matters.
 *
 * @param positions those of the key among the table's columns
 */
public record KeyChecksum(List<Integer> positions) {
    /** A prime. The square of a number below it, plus the offset, fits 63 bits. */
    private static final long MODULUS = Integer.MAX_VALUE;

    private static final long OFFSET = 387_420_489;
    private static final long MULTIPLIER = 1_000_003;
    /** Databases write the fraction of a second in different ways, so it is left out. */
    private static final int TIME_LENGTH = "2024-01-31 08:30:00".length();

    /** Returns a number from 0 to 2^31. For a key of one small integer it is that integer. */
    public long of(Row row) {
        long number = 0;
        for (int position : positions) {
            number = (number * MULTIPLIER + part(row.value(position))) % MODULUS;
        }
        return number;
    }

    /** Scrambles a number, so that ids which rise and fall by the same amount do not leave a sum as it was. */
    public static long scrambled(long number) {
        return (number + OFFSET) * (number + OFFSET) % MODULUS;
    }

    static String scrambled(String number) {
        return "(%1$s + %2$s) * (%1$s + %2$s) %% %3$s".formatted(number, OFFSET, MODULUS);
    }

    /** Returns SQL for {@link #of}; empty if the database cannot compute it. */
    Optional<String> sql(Dialect dialect, List<SourceColumn> columns) {
        Optional<String> number = part(dialect, columns.getFirst());
        for (SourceColumn column : columns.subList(1, columns.size())) {
            number = number.flatMap(before -> part(dialect, column)
                    .map(next -> "((%s * %s + %s) %% %s)".formatted(before, MULTIPLIER, next, MODULUS)));
        }
        return number;
    }

    private static long part(@Nullable Object value) {
        return switch (value) {
            case null -> 0;
            case Long whole -> Math.abs(whole % MODULUS);
            case BigDecimal number ->
                number.remainder(BigDecimal.valueOf(MODULUS)).abs().longValue();
            case byte[] bytes ->
                Ints.fromByteArray(Hashing.sha256().hashBytes(bytes).asBytes()) >>> 4;
            case LocalDateTime time -> part(TimeText.format(time).substring(0, TIME_LENGTH));
            default -> part(value.toString().getBytes(UTF_8));
        };
    }

    private static Optional<String> part(Dialect dialect, SourceColumn column) {
        ColumnType type = column.column().type();
        if (column.masker() != null || !type.equals(column.mapping().type()) || type.scale() > 0) {
            return Optional.empty();
        }
        Optional<String> number =
                switch (type.kind()) {
                    case SMALLINT, INT, BIGINT, DECIMAL ->
                        dialect.wholeNumber("ABS((%s) %% %s)"
                                .formatted(
                                        type.kind() == ColumnType.Kind.DECIMAL ? column.sql() : column.selected(),
                                        MODULUS));
                    case STRING, BINARY, DATE -> dialect.digest(column.selected(), type);
                    case TIMESTAMP -> dialect.digest("SUBSTR(" + column.printed() + ", 1, " + TIME_LENGTH + ")", type);
                    case BOOLEAN, FLOAT, DOUBLE -> Optional.empty();
                };
        return number.map(
                sql -> column.nullable() ? "CASE WHEN " + column.sql() + " IS NULL THEN 0 ELSE " + sql + " END" : sql);
    }
}
