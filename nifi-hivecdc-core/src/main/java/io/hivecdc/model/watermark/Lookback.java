package io.hivecdc.model.watermark;

import com.google.common.collect.Comparators;
import io.hivecdc.model.failure.ErrorCode;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How far behind the watermark each read begins, so that a transaction that commits late is still seen. */
public sealed interface Lookback {

    /** Returns where a read begins for this watermark. */
    CheckValue behind(CheckValue watermark, CheckKind kind);

    /**
     * Returns how long after the last change a late commit can still appear. After that, a poll only counts the
     * window's rows. Empty if the rows must always be read.
     */
    Optional<Duration> settlingTime(CheckKind kind);

    Lookback times(int factor);

    /** Returns the lookback as tickets hold it. */
    String text();

    /** Reads what {@link #text} wrote. */
    static Lookback parse(String text) {
        return text.startsWith("P") ? new Period(Duration.parse(text)) : new Distance(new BigDecimal(text));
    }

    /** Returns the user's choice, or refuses one that does not fit the check column. */
    static Lookback choose(Lookback chosen, String column, CheckKind kind) {
        boolean number = kind == CheckKind.NUMBER;

        if (number != chosen instanceof Distance) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "The check column %s holds %s. Set Lookback to %s, or leave it empty.",
                    column,
                    number ? "numbers" : "times",
                    number ? "a plain number such as 1000" : "a period such as 5 min");
        }
        return chosen;
    }

    /** Returns the default for a column with that value. One that counts time looks back as long as a timestamp does. */
    static Lookback byDefault(CheckKind kind, @Nullable CheckValue greatest, Instant now) {
        Duration period = Duration.ofMinutes(5);
        if (kind != CheckKind.NUMBER) {
            return new Period(period);
        }
        BigDecimal ids = BigDecimal.valueOf(1000);
        return new Distance(
                greatest instanceof CheckValue.Numeric(BigDecimal number)
                        ? EpochUnit.of(number, now)
                                .map(unit -> unit.count(period).max(ids))
                                .orElse(ids)
                        : ids);
    }

    /** The lookback of a timestamp or date. It is at least a second, or a day for a date. */
    record Period(Duration length) implements Lookback {

        @Override
        public CheckValue behind(CheckValue watermark, CheckKind kind) {
            LocalDateTime from = ((CheckValue.Time) watermark).value().minus(Comparators.max(length, resolution(kind)));
            LocalDateTime start = kind == CheckKind.DATE ? from.truncatedTo(ChronoUnit.DAYS) : from;
            return new CheckValue.Time(Comparators.max(start, CheckValue.Time.EARLIEST));
        }

        /** Adds one second or day to the lookback, because new rows can get the newest value for that long. */
        @Override
        public Optional<Duration> settlingTime(CheckKind kind) {
            return Optional.of(length.plus(resolution(kind)));
        }

        @Override
        public Lookback times(int factor) {
            return new Period(length.multipliedBy(factor));
        }

        @Override
        public String text() {
            return length.toString();
        }

        private static Duration resolution(CheckKind kind) {
            return kind == CheckKind.DATE ? Duration.ofDays(1) : Duration.ofSeconds(1);
        }
    }

    /** The lookback of a number. No length of time rules out a late commit, so its window never settles. */
    record Distance(BigDecimal length) implements Lookback {

        @Override
        public CheckValue behind(CheckValue watermark, CheckKind kind) {
            return new CheckValue.Numeric(
                    ((CheckValue.Numeric) watermark).value().subtract(length));
        }

        @Override
        public Optional<Duration> settlingTime(CheckKind kind) {
            return Optional.empty();
        }

        @Override
        public Lookback times(int factor) {
            return new Distance(length.multiply(BigDecimal.valueOf(factor)));
        }

        @Override
        public String text() {
            return length.toPlainString();
        }
    }
}
