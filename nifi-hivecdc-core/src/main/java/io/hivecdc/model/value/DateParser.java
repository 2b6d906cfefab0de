package io.hivecdc.model.value;

import static java.util.Objects.requireNonNullElse;

import com.ethlo.time.ITU;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.failure.ErrorCode;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times. A time with an offset is converted to UTC; any other stays as it is written. */
public final class DateParser {
    public static final DateParser UNAMBIGUOUS = new DateParser(null);

    private static final int LONGEST = 100;
    private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
    private static final Pattern WITH_TIME = Pattern.compile(
            "(?i)(.+?)(?:,? +|T)(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?\\h*([AP]M)?\\h*(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4})");
    private static final List<DateTimeFormatter> WITH_MONTH_NAME = Stream.of(
                    "d MMM uuuu", "d-MMM-uuuu", "MMM d, uuuu", "MMM d uuuu")
            .map(DateParser::formatter)
            .toList();

    private final @Nullable DateTimeFormatter format;

    private DateParser(@Nullable DateTimeFormatter format) {
        this.format = format;
    }

    /** The pattern is Java's, such as dd/MM/yyyy. A value may have a time after it, and ISO dates are read too. */
    public static DateParser of(String pattern) {
        // People write mm for the month, and capitals for the rest, as spreadsheets do.
        String java = pattern.matches("(?i)[dmy\\W]+")
                ? pattern.toLowerCase(Locale.ROOT).replace('m', 'M')
                : pattern;
        try {
            DateTimeFormatter format = formatter(java);
            var unused = LocalDate.from(
                    format.parse(format.format(LocalDate.of(2024, 1, 31).atStartOfDay(ZoneOffset.UTC))));
            return new DateParser(format);
        } catch (IllegalArgumentException | DateTimeException invalid) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "'%s' is no Date Format. Give a pattern with a year, a month and a day, such as dd/MM/yyyy.",
                    pattern);
        }
    }

    LocalDate parseDate(String text, FileStyle.Choice order) {
        LocalDateTime time = parse(text, order);
        if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new UnfitValueException(
                    text, "has a time of day that a date cannot keep. Make the column a timestamp in Column Types");
        }
        return time.toLocalDate();
    }

    public LocalDateTime parse(String text) {
        return parse(text, FileStyle.unknown().dayFirst);
    }

    LocalDateTime parse(String text, FileStyle.Choice order) {
        if (text.length() > LONGEST) {
            throw noDate(text);
        }
        try {
            if (format == null && DIGITS.replaceFrom(text, '0').equals("0000-00-00 00:00:00")) {
                // ITU reads the most common form several times faster than the patterns below.
                return ITU.parseLenient(text).toLocalDatetime();
            }
            TemporalAccessor whole = format == null ? null : tryParse(format, text);
            if (whole != null) {
                LocalDateTime time = LocalDate.from(whole)
                        .atTime(requireNonNullElse(whole.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
                if (whole.query(TemporalQueries.localTime()) == null
                        && Stream.of(ChronoField.values())
                                .anyMatch(field -> field.isTimeBased() && whole.isSupported(field))) {
                    throw new UnfitValueException(
                            text, "has a time that Date Format does not read whole. Write it as HH:mm:ss there");
                }
                return inUtc(time, requireNonNullElse(whole.query(TemporalQueries.zone()), ZoneOffset.UTC));
            }
            Matcher parts = WITH_TIME.matcher(text);
            return parts.matches()
                    ? inUtc(
                            date(parts.group(1), text, order).atTime(time(parts)),
                            parts.group(7) == null
                                    ? ZoneOffset.UTC
                                    : ZoneId.of(parts.group(7).toUpperCase(Locale.ROOT)))
                    : date(text, text, order).atStartOfDay();
        } catch (DateTimeException impossible) {
            throw new UnfitValueException(
                    text, "is not in the calendar" + (format == null ? "" : " when read by Date Format"));
        }
    }

    private LocalDate date(String day, String text, FileStyle.Choice order) {
        TemporalAccessor formatted = format == null ? null : tryParse(format, day);
        if (formatted != null) {
            return LocalDate.from(formatted);
        }
        Matcher parts = YEAR_FIRST.matcher(day);
        if (parts.matches()) {
            return LocalDate.of(number(parts, 1), number(parts, 3), number(parts, 4));
        }
        if (format != null) {
            throw noDate(text);
        }
        parts = YEAR_LAST.matcher(day);
        if (parts.matches()) {
            return yearLast(parts, text, order);
        }
        if (day.matches("(19|20)\\d{6}")) {
            return LocalDate.parse(day, DateTimeFormatter.BASIC_ISO_DATE);
        }
        return WITH_MONTH_NAME.stream()
                .flatMap(candidate -> Stream.ofNullable(tryParse(candidate, day)))
                .map(LocalDate::from)
                .filter(date -> date.getYear() > 999)
                .findFirst()
                .orElseThrow(() -> noDate(text));
    }

    private static LocalDate yearLast(Matcher parts, String text, FileStyle.Choice order) {
        int first = number(parts, 1);
        int second = number(parts, 3);
        // Countries that write dates with dots put the day first.
        if (first == second || parts.group(2).equals(".")) {
            return LocalDate.of(number(parts, 4), second, first);
        }
        boolean isAmbiguous = first <= 12 && second <= 12;
        boolean dayFirst = !isAmbiguous
                ? first > 12
                : order.answer()
                        .orElseThrow(() -> new UnfitValueException(
                                text,
                                "could have the day or the month first. Set Date Format, such as to dd/MM/yyyy or MM/dd/yyyy"
                                        .replace("/", parts.group(2))));
        LocalDate date = LocalDate.of(number(parts, 4), dayFirst ? second : first, dayFirst ? first : second);
        order.show(dayFirst, text);
        return date;
    }

    private static LocalTime time(Matcher parts) {
        int hour = number(parts, 2);
        if (parts.group(6) != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + (parts.group(6).equalsIgnoreCase("PM") ? 12 : 0);
        }
        return LocalTime.of(
                hour,
                number(parts, 3),
                number(parts, 4),
                parts.group(5) == null ? 0 : Integer.parseInt(Strings.padEnd(parts.group(5), 9, '0')));
    }

    private static @Nullable TemporalAccessor tryParse(DateTimeFormatter format, String text) {
        ParsePosition end = new ParsePosition(0);
        TemporalAccessor fields = format.parseUnresolved(text, end);
        if (fields == null || end.getIndex() < text.length()) {
            return null;
        }
        // The formatter is lenient so that dd/MM/yyyy accepts 3/4/2024. It would also read 3/4/24 as the year 24.
        boolean oddYear = Stream.of(ChronoField.YEAR, ChronoField.YEAR_OF_ERA)
                .anyMatch(year ->
                        fields.isSupported(year) && (fields.getLong(year) < 1000 || fields.getLong(year) > 9999));
        return oddYear ? null : format.parse(text);
    }

    private static DateTimeFormatter formatter(String pattern) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .parseLenient()
                .appendPattern(pattern)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    private static LocalDateTime inUtc(LocalDateTime time, ZoneId zone) {
        return LocalDateTime.ofInstant(time.atZone(zone).toInstant(), ZoneOffset.UTC);
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    private UnfitValueException noDate(String text) {
        return new UnfitValueException(
                text,
                format == null
                        ? "is not a date or time such as 2024-01-31 08:30:00. Set Date Format to its pattern"
                        : "does not match Date Format");
    }
}
