package io.hivecdc.database;

import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.Versions;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.value.Captured;
import io.hivecdc.model.value.Conversion;
import io.hivecdc.model.value.TimeText;
import io.hivecdc.model.watermark.CheckKind;
import io.hivecdc.model.watermark.CheckValue;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The column whose values tell which rows have changed.
 *
 * @param column the column, with the mapping by which its values are stored
 * @param sql an expression of it that the source compares in the order of its values
 * @param mapping how that expression is read
 */
public record CheckColumn(SourceColumn column, CheckKind kind, String sql, Mapping mapping) {

    /** Returns the column's Hive name. */
    public String name() {
        return column.column().name();
    }

    /** Reads the user's Initial Watermark. The zone is that of an instant which is typed without an offset. */
    public CheckValue parse(String typed, ZoneId zone) {
        String text = typed.strip().replaceAll("^'(.*)'$", "$1");
        try {
            return switch (kind) {
                case NUMBER -> new CheckValue.Numeric(Conversion.parseNumber(text));
                case DATE ->
                    new CheckValue.Time(TimeText.parse(text).toLocalDate().atStartOfDay());
                case TIMESTAMP -> new CheckValue.Time(TimeText.parse(text));
                case INSTANT -> new CheckValue.Time(TimeText.parse(text, zone));
            };
        } catch (UnfitValueException unfit) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "Initial Watermark is %s. Give a value of the column %s, or leave it empty.",
                    unfit.getMessage(), column.name());
        }
    }

    /** Reads a check value; null for NULL. Throws {@link UnfitValueException} for the likes of a zero date. */
    public @Nullable CheckValue read(ResultSet row, int index) throws SQLException {
        Captured captured = new Captured();
        mapping.reader().read(row, index, captured);
        return switch (captured.value()) {
            case BigDecimal number -> new CheckValue.Numeric(number);
            case LocalDateTime time -> new CheckValue.Time(time);
            case null, default -> null;
        };
    }

    /** Returns a number that orders the rows as their values do, or 0 for a row without one. */
    public long rank(@Nullable CheckValue value) {
        // An integer may have 19 digits, one more than the rank of a decimal tells apart.
        return column.mapping().type().isInteger() && value instanceof CheckValue.Numeric number
                ? Versions.rank(number.value().longValue())
                : Versions.rank(value);
    }
}
