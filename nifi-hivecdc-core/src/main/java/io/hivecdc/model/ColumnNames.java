package io.hivecdc.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import io.hivecdc.model.failure.ErrorCode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Gives each column of a source a Hive name of its own. A name that a table has given stays with its column. */
public final class ColumnNames {
    private static final int HASH_DIGITS = 6;

    private ColumnNames() {}

    /**
     * Returns the Hive names, in the order of the source's. A column whose {@link Column#hiveName} is taken gets its {@link #distinct} name.
     *
     * @param known the table's columns
     */
    public static List<String> of(List<String> sourceNames, List<Column> known, TypeList chosen) {
        List<Column> plain = sourceNames.stream()
                .map(name -> Column.of(name, ColumnType.STRING))
                .toList();
        Map<String, String> given = new HashMap<>();
        for (Column old : known) {
            if (sourceNames.contains(old.sourceName())
                    && (old.name().equals(Column.hiveName(old.sourceName()))
                            || old.name()
                                    .matches(Pattern.quote(stem(old.sourceName())) + "\\p{XDigit}{" + HASH_DIGITS
                                            + "}"))) {
                given.put(old.sourceName(), old.name());
            }
        }
        chosen.names()
                .forEach((typed, name) ->
                        Columns.lookUp(plain, typed).ifPresent(column -> given.put(column.sourceName(), name)));
        Set<String> taken = new HashSet<>(given.values());
        return plain.stream()
                .map(column -> given.computeIfAbsent(
                        column.sourceName(), name -> taken.add(column.name()) ? column.name() : distinct(name)))
                .toList();
    }

    /** The same for a file, as columns of text. A file's names are matched in any letter case, so they must differ in more. */
    public static List<Column> ofHeader(List<String> header, List<Column> known, TypeList chosen) {
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : header) {
            String twin = spellings.put(name, name);
            if (twin != null) {
                throw ErrorCode.UNREADABLE_FILE.refused(
                        "The columns '%s' and '%s' have the same name. Rename one in the header.", twin, name);
            }
        }
        List<Column> respelled = known.stream()
                .map(old -> new Column(
                        old.name(),
                        spellings.getOrDefault(old.sourceName(), old.sourceName()),
                        old.type(),
                        false,
                        false))
                .toList();
        List<String> names = of(header, respelled, chosen);
        return IntStream.range(0, header.size())
                .mapToObj(i -> new Column(names.get(i), header.get(i), ColumnType.STRING, false, false))
                .toList();
    }

    /** Returns a name that differs for each source name. */
    private static String distinct(String sourceName) {
        return stem(sourceName) + hash(sourceName);
    }

    private static String stem(String sourceName) {
        return CharMatcher.is('_').trimTrailingFrom(Column.hiveName(sourceName)) + "_";
    }

    /** Returns the first digits of a name's SHA-256. */
    public static String hash(String sourceName) {
        return Hashing.sha256().hashString(sourceName, UTF_8).toString().substring(0, HASH_DIGITS);
    }
}
