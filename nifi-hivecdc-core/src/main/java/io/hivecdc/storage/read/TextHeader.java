package io.hivecdc.storage.read;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Columns;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.value.ValueFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVParser;

/**
 * The separator and the column names of delimited text.
 *
 * @param names empty for an empty file; a column without a name has the empty text
 * @param spaced whether a space follows each separator, as when people type a list
 */
record TextHeader(char separator, List<String> names, boolean spaced) {
    private static final int MOST_TITLE_LINES = 20;
    private static final int LONGEST_TITLE = 100_000;
    private static final int LONGEST_SHOWN = 120;

    /** A number, date or time. A year is left out, since reports name their columns so. */
    private static final Pattern VALUE = Pattern.compile("(?!(19|20)\\d\\d$)-?\\d[-\\d.,:/ T]*");

    /** Leaves the lines at the first row. */
    static TextHeader find(Lines lines, TextFormat format, ExpectedColumns expected, ValueFormat values)
            throws IOException {
        TextHeader header = format.takesNamesFromHeader()
                ? search(lines, format, expected)
                : byPosition(lines, format, expected, values);
        lines.rewind();
        return header;
    }

    long named() {
        return names.stream().filter(name -> !name.isEmpty()).count();
    }

    private static TextHeader byPosition(Lines lines, TextFormat format, ExpectedColumns expected, ValueFormat values)
            throws IOException {
        List<String> names = format.names().isEmpty() ? expected.known() : format.names();
        if (names.isEmpty()) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "It has no header, and the table has no columns yet. Set Column Names.");
        }
        List<TextHeader> readings = nextReadings(lines, format);
        if (readings.isEmpty()) {
            return new TextHeader(',', List.of(), false);
        }
        List<TextHeader> fitting = readings.stream()
                .filter(reading -> reading.names.size() == names.size())
                .toList();
        if (fitting.size() > 1 && names.size() > 1) {
            throw ErrorCode.UNREADABLE_FILE.refused(
                    "Its first row has %s fields by both '%s' and '%s'. Set Field Separator.",
                    names.size(), fitting.get(0).separator, fitting.get(1).separator);
        }
        TextHeader first = (fitting.isEmpty() ? readings : fitting).getFirst();
        if (format.hasHeader() && !fitting.isEmpty() && first.isHeaderFor(names, expected, values)) {
            lines.take(1);
        }
        return new TextHeader(first.separator, names, false);
    }

    /** Header is Present by default, so it is also that where a user has named the columns of files without one. */
    private boolean isHeaderFor(List<String> columns, ExpectedColumns expected, ValueFormat values) {
        int first = Iterables.indexOf(names, name -> !name.isEmpty());
        if (names.get(first).equalsIgnoreCase(columns.get(first))) {
            return true;
        }
        List<ColumnType> types = columns.stream().map(expected.types()).toList();
        List<Integer> typed = IntStream.range(0, types.size())
                .filter(i -> !types.get(i).equals(ColumnType.STRING))
                .boxed()
                .toList();
        if (!areWords() || typed.stream().anyMatch(i -> values.fits(types.get(i), names.get(i)))) {
            return false;
        }
        if (typed.isEmpty() && columns.stream().noneMatch(this::has)) {
            throw ErrorCode.UNREADABLE_FILE.refused(
                    "Its first line may be a header or a row: %s. Set Header to Absent; and if that line is a header, set Skip Lines to 1.",
                    shown());
        }
        return true;
    }

    /** A number or an empty field is a sign of a row. */
    private boolean areWords() {
        return names.stream().allMatch(name -> name.codePoints().anyMatch(Character::isLetter));
    }

    private boolean isComment() {
        return names.getFirst().startsWith("#");
    }

    private String shown() {
        return Ascii.truncate(String.join(", ", names), LONGEST_SHOWN, "...");
    }

    /** A line near the top that may be the header, with how many lines end with it. */
    private record Candidate(TextHeader widest, int lines) {}

    /** The header is the first line with the names that are expected. With none to go by, one title may stand above it. */
    private static TextHeader search(Lines lines, TextFormat format, ExpectedColumns expected) throws IOException {
        List<String> familiar = Stream.concat(expected.known().stream(), expected.typed().stream())
                .toList();
        Predicate<TextHeader> isHeader = expected.required().isEmpty()
                ? header -> familiar.stream().anyMatch(header::has)
                : header -> expected.required().stream().allMatch(header::has);
        if (nextReadings(lines, format).isEmpty()) {
            return new TextHeader(',', List.of(), false);
        }
        lines.rewind();
        List<Candidate> above = new ArrayList<>();
        for (int read = 0; read <= MOST_TITLE_LINES; ) {
            List<String> text = logicalLine(lines, format);
            if (text.isEmpty()) {
                break;
            }
            read += text.size();
            List<TextHeader> readings = readings(String.join("", text), format);
            Optional<TextHeader> found = readings.stream().filter(isHeader).findFirst();
            if (found.isPresent()) {
                long title = lines.number() - 1 + read - text.size();
                if (above.stream()
                        .anyMatch(line -> !line.widest().isComment()
                                && line.widest().named()
                                        >= Math.max(2, found.get().named()))) {
                    throw ErrorCode.UNREADABLE_FILE.refused(
                            "Its header seems to be line %s, below what looks like rows. If that is a title, set Skip Lines to %s.",
                            title + 1, title);
                }
                lines.take(read);
                return found.get();
            }
            if (!readings.isEmpty()) {
                above.add(new Candidate(readings.getFirst(), read));
            }
            if (text.stream().mapToInt(String::length).sum() > LONGEST_TITLE) {
                break;
            }
        }
        if (!expected.required().isEmpty()) {
            throw notFound(above.getFirst().widest(), expected);
        }
        Candidate header = guess(withoutComments(above));
        if (header.widest().names.stream().anyMatch(VALUE.asMatchPredicate())) {
            throw ErrorCode.UNREADABLE_FILE.refused(
                    "Its header seems to be a row: %s. If it has no header, set Column Names. If that is the header, name one of its columns in Column Types.",
                    header.widest().shown());
        }
        lines.take(header.lines());
        return header.widest();
    }

    private static Candidate guess(List<Candidate> top) {
        boolean titled = top.size() > 1
                && top.get(0).widest().named() == 1
                && top.get(1).widest().named() > 1;
        return top.get(titled ? 1 : 0);
    }

    /** The last line that begins with # may be the header itself, as in #id,name. */
    private static List<Candidate> withoutComments(List<Candidate> top) {
        int comments =
                (int) top.stream().takeWhile(line -> line.widest().isComment()).count();
        if (comments == 0 || comments == top.size()) {
            return top;
        }
        TextHeader last = top.get(comments - 1).widest();
        TextHeader next = top.get(comments).widest();
        boolean isAsWide = last.names.size() == next.names.size() && last.separator == next.separator;
        boolean mayBeProse = last.names.getFirst().startsWith("# ") && next.areWords();
        if (isAsWide && mayBeProse && next.names.size() > 1) {
            throw ErrorCode.UNREADABLE_FILE.refused(
                    "Its header may be '%s' or the line below that. Set Key Columns or Column Types, which name its columns; or set Skip Lines to the number of comments.",
                    last.shown());
        }
        return top.subList(isAsWide && !mayBeProse ? comments - 1 : comments, top.size());
    }

    /** Passes the blank lines at the top, and reads the next. */
    private static List<TextHeader> nextReadings(Lines lines, TextFormat format) throws IOException {
        for (String line = lines.hold(); line != null; line = lines.hold()) {
            List<TextHeader> readings = readings(line, format);
            if (!readings.isEmpty()) {
                return readings;
            }
            lines.take(1);
        }
        return List.of();
    }

    /** Holds the next line, and the one after it where a spreadsheet has wrapped a name inside quotes. */
    private static List<String> logicalLine(Lines lines, TextFormat format) throws IOException {
        List<String> text = new ArrayList<>();
        for (String line = lines.hold(); line != null; line = lines.hold()) {
            text.add(line);
            if (format.quote() == null
                    || text.size() > MOST_TITLE_LINES
                    || line.length() > LONGEST_TITLE
                    || !endsInQuotes(String.join("", text), format.quote())) {
                break;
            }
        }
        return text;
    }

    /** An inch sign in a title opens nothing: a quote does that only at the start of a field. */
    private static boolean endsInQuotes(String text, char quote) {
        int first = text.indexOf(quote);
        return first >= 0
                && (first == 0 || !Character.isLetterOrDigit(text.charAt(first - 1)))
                && CharMatcher.is(quote).countIn(text) % 2 == 1;
    }

    /** Returns what each separator makes of a line, the most fields first; nothing if the line is blank. */
    private static List<TextHeader> readings(String line, TextFormat format) {
        List<TextHeader> readings = (format.separator() == null
                        ? TextFormat.USUAL_SEPARATORS
                        : format.separator().toString())
                .chars()
                .mapToObj(separator -> new TextHeader(
                        (char) separator,
                        split(line, format, (char) separator),
                        Splitter.on((char) separator)
                                .splitToStream(line)
                                .skip(1)
                                .allMatch(name -> name.startsWith(" "))))
                .sorted(Comparator.comparingInt((TextHeader reading) -> -reading.names.size()))
                .toList();
        return readings.getFirst().named() == 0 ? List.of() : readings;
    }

    private static List<String> split(String line, TextFormat format, char separator) {
        try (CSVParser parser = CSVParser.parse(
                line,
                format.with(separator)
                        .builder()
                        .setIgnoreSurroundingSpaces(separator != '\t')
                        .get())) {
            return parser.stream().findFirst().orElseThrow().stream()
                    .map(name -> name == null ? "" : ValueFormat.trim(name).replace("\r\n", "\n"))
                    .toList();
        } catch (IOException | UncheckedIOException | NoSuchElementException noRow) {
            return List.of(ValueFormat.trim(line));
        }
    }

    private boolean has(String wanted) {
        return Columns.lookUp(
                        names.stream()
                                .map(name -> Column.of(name, ColumnType.STRING))
                                .toList(),
                        wanted)
                .isPresent();
    }

    private static RefusedException notFound(TextHeader first, ExpectedColumns expected) {
        return first.shown().indexOf('\0') >= 0
                ? ErrorCode.UNREADABLE_FILE.refused(
                        "It holds NUL characters. Set Character Set, such as to UTF-16LE, or check that it is text.")
                : ErrorCode.UNREADABLE_FILE.refused(
                        "None of its first lines is a header with %s; the first has: %s. Check Field Separator, and the properties that name these columns, such as Key Columns. If there is no header, set Column Names.",
                        String.join(" and ", expected.required()), first.shown());
    }
}
