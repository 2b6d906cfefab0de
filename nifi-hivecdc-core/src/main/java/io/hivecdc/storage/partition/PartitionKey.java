package io.hivecdc.storage.partition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import io.hivecdc.model.SystemColumns;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A partition's encoded values, joined by slashes. Plain lower-case text stays as it is. Any other value becomes an
 * underscore and its UTF-8 in hexadecimal: {@code East} is {@code _45617374}. This is needed because Hive confuses
 * NULL, empty and space-padded values in partition names, and some metastores and disks ignore letter case.
 */
public record PartitionKey(@JsonValue String text) implements Comparable<PartitionKey> {
    public static final String NULL = "_null";
    public static final String ESCAPE = "_";
    public static final String PLAIN = "[a-z0-9.-][a-z0-9_.-]*";

    /** What Hive calls a partition whose value is NULL or empty. */
    public static final String HIVE_DEFAULT = "__HIVE_DEFAULT_PARTITION__";

    private static final Pattern PLAIN_PATTERN = Pattern.compile(PLAIN);
    private static final int LONGEST_SHOWN = 60;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public PartitionKey {}

    static PartitionKey ofCodes(List<String> codes) {
        return new PartitionKey(String.join("/", codes));
    }

    /** Returns the key for values as a row holds them. None may be a decimal, whose text depends on Hive's version. */
    public static PartitionKey ofValues(List<? extends @Nullable Object> values) {
        return ofCodes(values.stream()
                .map(value -> switch (value) {
                    case null -> NULL;
                    case byte[] notUtf8 -> ESCAPE + HexFormat.of().formatHex(notUtf8);
                    default -> encode(value.toString());
                })
                .toList());
    }

    /** Returns the key of a partition of an ordinary table, from the values in its name. */
    public static PartitionKey ofHiveValues(List<String> values) {
        return ofCodes(values.stream().map(PartitionKey::code).toList());
    }

    public List<String> codes() {
        return Splitter.on('/').splitToList(text);
    }

    /** Returns the values as an ordinary table would name them. */
    public List<String> hiveValues() {
        return codes().stream()
                .map(code -> code.equals(NULL) ? HIVE_DEFAULT : value(code))
                .toList();
    }

    /** Returns the value of one partition column as text, or null. */
    public @Nullable String value(int place) {
        String code = codes().get(place);
        return code.equals(NULL) ? null : value(code);
    }

    public boolean hasNull() {
        return codes().contains(NULL);
    }

    /** Tells whether an ordinary Hive table can store these values unchanged in a partition's name. */
    public boolean survivesHive() {
        return codes().stream()
                .filter(code -> !code.equals(NULL))
                .map(code -> value(code))
                .noneMatch(value -> value.isEmpty() || value.endsWith(" ") || value.equals(HIVE_DEFAULT));
    }

    /** Returns its path below a generation's directory. */
    public String directory() {
        List<String> codes = codes();
        return IntStream.range(0, codes.size())
                .mapToObj(place -> SystemColumns.code(place).name() + "=" + codes.get(place))
                .collect(joining("/"));
    }

    /** Returns it as a message shows it, such as {@code (region 'East', day NULL)}. */
    public String describe(List<String> columns) {
        List<String> codes = codes();
        return IntStream.range(0, codes.size())
                .mapToObj(place -> columns.get(place) + " "
                        + (codes.get(place).equals(NULL)
                                ? "NULL"
                                : "'" + Ascii.truncate(value(codes.get(place)), LONGEST_SHOWN, "...") + "'"))
                .collect(joining(", ", "(", ")"));
    }

    @Override
    public int compareTo(PartitionKey other) {
        return text.compareTo(other.text);
    }

    private static String code(String value) {
        return value.equals(HIVE_DEFAULT) ? NULL : encode(value);
    }

    private static String encode(String value) {
        return PLAIN_PATTERN.matcher(value).matches()
                ? value
                : ESCAPE + HexFormat.of().formatHex(value.getBytes(UTF_8));
    }

    private static String value(String code) {
        return code.startsWith(ESCAPE) ? new String(HexFormat.of().parseHex(code.substring(1)), UTF_8) : code;
    }
}
