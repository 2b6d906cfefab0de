package io.hivecdc.storage.read;

import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.failure.ErrorCode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import org.threeten.extra.chrono.JulianDate;

/** Gives dates and times as the writer of a Parquet file meant them. Hive and Spark have used other calendars and zones than the format says. */
final class ParquetTimes {

    /** Before this, Java's old time zones have other offsets than its new ones. */
    private static final Instant ZONES_AGREE = Instant.parse("1900-01-01T00:00:00Z");

    private static final String SPARK = "org.apache.spark.";

    private final boolean isHive;
    private final @Nullable String hiveProleptic;
    private final @Nullable ZoneId hiveZone;
    private final boolean hiveHasOldZones;
    private final boolean sparkJulian;
    private final boolean sparkJulianInt96;
    private final @Nullable ZoneId sparkZone;

    /**
     * @param notes the key-value pairs of the footer
     * @param givenZone stands for Hive's if the file names none
     */
    ParquetTimes(String schemaName, Map<String, String> notes, @Nullable ZoneId givenZone) {
        isHive = schemaName.equals("hive_schema");
        hiveProleptic = notes.get("writer.date.proleptic");
        String writerZone = notes.get("writer.time.zone");
        ZoneId assumed = isHive ? givenZone : ZoneOffset.UTC;
        hiveZone = writerZone == null ? assumed : ZoneId.of(writerZone, ZoneId.SHORT_IDS);
        hiveHasOldZones = writerZone == null || "true".equals(notes.get("writer.zone.conversion.legacy"));
        // Spark has named its version since 2.4.6.
        String version = notes.getOrDefault(
                SPARK + "version", notes.containsKey(SPARK + "sql.parquet.row.metadata") ? "2.0" : "");
        boolean isOld = version.matches("[12]\\..*");
        sparkJulian = isOld || notes.containsKey(SPARK + "legacyDateTime");
        sparkJulianInt96 = isOld || version.startsWith("3.0.") || notes.containsKey(SPARK + "legacyINT96");
        String zone = notes.get(SPARK + "timeZone");
        sparkZone = zone == null ? null : ZoneId.of(zone, ZoneId.SHORT_IDS);
    }

    LocalDate date(long epochDay) {
        LocalDate day = LocalDate.ofEpochDay(epochDay);
        if (isHive && hiveProleptic == null) {
            FileRows.requireGregorian(day);
        }
        return sparkJulian || "false".equals(hiveProleptic) ? fromJulian(day) : day;
    }

    /** Returns a timestamp that is adjusted to UTC. */
    LocalDateTime instant(Instant stored) {
        return inUtc(sparkJulian ? fromOldSpark(stored) : stored);
    }

    /** Hive stores the instant that its timestamp would be in its own zone, with a Julian day before 1582. */
    LocalDateTime int96(Instant stored) {
        if (hiveZone == null) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "An old Hive wrote its timestamps in a time zone that the file does not name. Set Sqoop Time Zone to that of Hive's machines, such as UTC.");
        }
        if (!isHive) {
            return LocalDateTime.ofInstant(sparkJulianInt96 ? fromOldSpark(stored) : stored, hiveZone);
        }
        return hiveHasOldZones
                ? onOldClock(stored, hiveZone)
                : LocalDateTime.ofInstant(fromJulian(inUtc(stored)).toInstant(ZoneOffset.UTC), hiveZone);
    }

    private Instant fromOldSpark(Instant stored) {
        if (!stored.isBefore(ZONES_AGREE)) {
            return stored;
        }
        if (sparkZone == null) {
            throw new UnfitValueException(
                    stored,
                    "lies before 1900, where it depends on a time zone that the file does not name. Write the file again with Spark 3.2 or newer");
        }
        return onOldClock(stored, sparkZone).atZone(sparkZone).toInstant();
    }

    /** Returns what {@link java.util.GregorianCalendar} shows at an instant. */
    private static LocalDateTime onOldClock(Instant stored, ZoneId zone) {
        return fromJulian(inUtc(stored.plusMillis(TimeZone.getTimeZone(zone).getOffset(stored.toEpochMilli()))));
    }

    private static LocalDateTime inUtc(Instant instant) {
        return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }

    private static LocalDateTime fromJulian(LocalDateTime time) {
        return time.with(fromJulian(time.toLocalDate()));
    }

    /** Throws for a leap day that only the Julian calendar has. */
    private static LocalDate fromJulian(LocalDate day) {
        if (!day.isBefore(FileRows.FIRST_GREGORIAN_DAY)) {
            return day;
        }
        JulianDate julian = JulianDate.from(day);
        return LocalDate.of(
                julian.get(ChronoField.YEAR),
                julian.get(ChronoField.MONTH_OF_YEAR),
                julian.get(ChronoField.DAY_OF_MONTH));
    }
}
