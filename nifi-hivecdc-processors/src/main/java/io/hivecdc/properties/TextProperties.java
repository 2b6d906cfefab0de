package io.hivecdc.properties;

import static io.hivecdc.properties.Property.expression;
import static io.hivecdc.properties.Property.text;

import com.google.common.base.Strings;
import io.hivecdc.model.Column;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.value.DateParser;
import io.hivecdc.model.value.NumberParser;
import io.hivecdc.model.value.ValueFormat;
import io.hivecdc.storage.read.ChangeFormat;
import io.hivecdc.storage.read.TextFormat;
import io.hivecdc.storage.write.FileFormat;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How delimited text is laid out, and the format of its values. */
public final class TextProperties {
    private static final Property CHARACTER_SET =
            expression("Character Set", """
            The encoding of delimited text, such as windows-1252 or UTF-16. By default UTF-8, or what a byte order mark says.""").parsedBy(TextProperties::charset);

    static final Property FIELD_SEPARATOR =
            expression("Field Separator", """
                    One character, \\t, or an octal code such as \\001. By default the one among comma, semicolon, tab, bar \
                    and \\001 that the first line has.""").parsedBy(FileFormat.Text::parseSeparator);

    private static final Property QUOTE_CHARACTER = expression(
                    "Quote Character", "What encloses a value: by default the double quote, or none.")
            .parsedBy(TextProperties::character);

    private static final Property ESCAPE_CHARACTER =
            expression("Escape Character", """
            What makes the next character plain text, such as a backslash. By default none.""").parsedBy(TextProperties::character);

    static final Property NULL_TEXT = expression("Null Text", """
            What stands for NULL unless it is quoted: by default \\N, or '' for an empty field. In a column that is no \
            text, an empty field and the word null are NULL too.""");

    private static final Property HEADER = text("Header", """
            Whether a line names the columns. Without one they are those of Column Names, or else of the table.""").oneOf("Present", "Absent");

    private static final Property COLUMN_NAMES = expression(
            "Column Names", "The columns by position, separated by commas. They take the place of a header's names.");

    private static final Property SKIP_LINES = expression("Skip Lines", """
            How many lines at the top are not read. A title above a header needs none unless it looks like a row.""").parsedBy(TextProperties::count);

    private static final Property QUOTED_LINE_BREAKS =
            text("Quoted Line Breaks", """
                    Check takes a quoted value that holds what looks like whole rows for a broken quote. Trust takes it \
                    for a value.""").oneOf("Check", "Trust");

    private static final Property DATE_FORMAT = expression("Date Format", """
            The pattern of dates that could be misread, such as dd/MM/yyyy. A time may follow, and ISO dates are \
            read as well.""").parsedBy(DateParser::of);

    private static final Property DECIMAL_SEPARATOR =
            expression("Decimal Separator", """
            A point or a comma. By default the one that the file's numbers show.""").parsedBy(TextProperties::decimalSeparator);

    private static final Property SQOOP_TIME_ZONE =
            expression("Sqoop Time Zone", """
 The time zone of the machines on which Sqoop wrote Avro or Parquet files, or Hive 2 wrote Parquet, such as UTC or Europe/Berlin. Their dates and times depend on it.""").parsedBy(ZoneId::of);

    static final List<Property> ALL = List.of(
            CHARACTER_SET,
            FIELD_SEPARATOR,
            QUOTE_CHARACTER,
            ESCAPE_CHARACTER,
            NULL_TEXT,
            HEADER,
            COLUMN_NAMES,
            SKIP_LINES,
            QUOTED_LINE_BREAKS,
            DATE_FORMAT,
            DECIMAL_SEPARATOR,
            SQOOP_TIME_ZONE);

    private TextProperties() {}

    static TextFormat format(Ticket ticket, ChangeFormat changes) {
        // A tab or a space is a separator too, so this one is not stripped.
        String separator =
                Strings.nullToEmpty(ticket.evaluate(FIELD_SEPARATOR, Map.of()).getValue());
        List<String> names =
                ticket.list(COLUMN_NAMES).stream().map(Column::unquoted).toList();
        String nullText = ticket.orElse(NULL_TEXT, changes == ChangeFormat.AWS_DMS ? "NULL" : "\\N");
        return new TextFormat(
                charset(ticket.orElse(CHARACTER_SET, "UTF-8")),
                separator.isEmpty() ? null : FileFormat.Text.parseSeparator(separator),
                character(ticket.orElse(QUOTE_CHARACTER, "\"")),
                character(ticket.orElse(ESCAPE_CHARACTER, "none")),
                nullText.equals("''") ? "" : nullText,
                ticket.is(HEADER, "Present"),
                names,
                count(ticket.orElse(SKIP_LINES, "0")),
                ticket.is(QUOTED_LINE_BREAKS, "Check"));
    }

    public static ValueFormat valueFormat(Ticket ticket) {
        String decimal = ticket.optional(DECIMAL_SEPARATOR);
        String dates = ticket.optional(DATE_FORMAT);
        return new ValueFormat(
                decimal == null ? NumberParser.EITHER : decimalSeparator(decimal),
                dates == null ? DateParser.UNAMBIGUOUS : DateParser.of(dates));
    }

    static @Nullable ZoneId sqoopZone(Ticket ticket) {
        String zone = ticket.optional(SQOOP_TIME_ZONE);
        return zone == null ? null : ZoneId.of(zone);
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "'%s' is no Character Set. Give one such as UTF-8, UTF-16 or windows-1252.", name);
        }
    }

    private static @Nullable Character character(String typed) {
        if (typed.length() != 1 && !typed.equalsIgnoreCase("none")) {
            throw ErrorCode.INVALID_SETTING.refused("'%s' cannot quote or escape. Give one character, or none.", typed);
        }
        return typed.length() == 1 ? typed.charAt(0) : null;
    }

    private static int count(String typed) {
        if (!typed.matches("\\d{1,9}")) {
            throw ErrorCode.INVALID_SETTING.refused("Skip Lines is '%s'. Give a whole number.", typed);
        }
        return Integer.parseInt(typed);
    }

    private static NumberParser decimalSeparator(String typed) {
        return switch (typed.toLowerCase(Locale.ROOT)) {
            case ".", "point", "dot" -> NumberParser.POINT;
            case ",", "comma" -> NumberParser.COMMA;
            default ->
                throw ErrorCode.INVALID_SETTING.refused(
                        "'%s' is no Decimal Separator. Give a point or a comma.", typed);
        };
    }
}
