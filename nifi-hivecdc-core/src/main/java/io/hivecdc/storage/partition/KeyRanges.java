package io.hivecdc.storage.partition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Range;
import io.hivecdc.model.Column;
import io.hivecdc.model.row.ColumnCell;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a table into hidden partitions by ranges of its first key column. Keys are compared by position: a number's
 * position is the number, and any other value's is its text in hexadecimal, so collations do not matter. Each partition
 * is named after its lower bound. NULL belongs to the last range.
 *
 * @param bounds the least position of each range but the first
 */
public record KeyRanges(Column column, ImmutableSortedSet<String> bounds) {
    /** The range below all bounds. */
    public static final PartitionKey FIRST = new PartitionKey("first");
    /** The most characters of a bound, which must fit a directory's name. */
    public static final int LONGEST_BOUND = 200;

    /** Tells whether a column can be split into ranges. A float cannot, because its text depends on Hive's JDK. */
    public static boolean suit(Column column) {
        return switch (column.type().kind()) {
            case SMALLINT, INT, BIGINT, DECIMAL, STRING, DATE, TIMESTAMP -> true;
            case BOOLEAN, FLOAT, DOUBLE, BINARY -> false;
        };
    }

    /** Returns the column's name and type. A generation's ranges stay valid only while this text is unchanged. */
    public static String basis(Column column) {
        return column.name() + " " + column.type();
    }

    /** A range that has lost all its rows has no partition, and so becomes part of the one before it. */
    public static KeyRanges of(Column column, Collection<PartitionKey> partitions) {
        Comparator<String> order = isNumber(column) ? Comparator.comparing(BigDecimal::new) : Comparator.naturalOrder();
        return new KeyRanges(
                column,
                partitions.stream()
                        .filter(key -> !key.equals(FIRST))
                        .map(PartitionKey::text)
                        .collect(ImmutableSortedSet.toImmutableSortedSet(order)));
    }

    public boolean areOfNumbers() {
        return isNumber(column);
    }

    /** Returns the partitions of all ranges, in their order. */
    public List<PartitionKey> partitions() {
        return Stream.concat(Stream.of(FIRST), bounds.stream().map(PartitionKey::new))
                .toList();
    }

    /** Returns the position of a key's value, as a row holds it. */
    public String positionOf(Object value) {
        if (value instanceof byte[] notUtf8) {
            return HexFormat.of().formatHex(notUtf8);
        }
        String text = ColumnCell.text(value);
        return areOfNumbers() ? text : HexFormat.of().formatHex(text.getBytes(UTF_8));
    }

    public PartitionKey partitionOfValue(@Nullable Object value) {
        return value != null ? partitionOf(positionOf(value)) : partitions().getLast();
    }

    /** Returns the range in which all these keys lie, if there is one. */
    public Optional<PartitionKey> partitionHolding(Range<Long> keys) {
        return Optional.of(partitionOfValue(keys.lowerEndpoint()))
                .filter(partitionOfValue(keys.upperEndpoint())::equals);
    }

    public PartitionKey partitionOf(String position) {
        return new PartitionKey(Objects.requireNonNullElse(bounds.floor(position), FIRST.text()));
    }

    /** Cuts the ranges of the sampled positions into even pieces of about that many samples. Equal positions stay together. */
    public KeyRanges split(Collection<String> sample, int samplesPerPiece) {
        Map<PartitionKey, List<String>> byRange =
                sample.stream().map(this::asBound).sorted(bounds.comparator()).collect(groupingBy(this::partitionOf));
        List<PartitionKey> all = new ArrayList<>(partitions());
        for (List<String> positions : byRange.values()) {
            long pieces = Math.round((double) positions.size() / samplesPerPiece);
            for (int piece = 1; piece < pieces; piece++) {
                String bound = positions.get((int) ((long) piece * positions.size() / pieces));
                if (!bound.equals(positions.getFirst())) {
                    all.add(new PartitionKey(bound));
                }
            }
        }
        return of(column, all);
    }

    private String asBound(String position) {
        return areOfNumbers()
                ? new BigDecimal(position).stripTrailingZeros().toPlainString()
                : Ascii.truncate(position, LONGEST_BOUND, "");
    }

    private static boolean isNumber(Column column) {
        return column.type().precision() > 0;
    }
}
