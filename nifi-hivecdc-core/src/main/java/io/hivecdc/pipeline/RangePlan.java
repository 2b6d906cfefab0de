package io.hivecdc.pipeline;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.hivecdc.hive.objects.HiveWork;
import io.hivecdc.hive.objects.RowBounds;
import io.hivecdc.ledger.Contents;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.storage.partition.KeyRanges;
import io.hivecdc.storage.partition.Manifest;
import io.hivecdc.storage.partition.PartitionKey;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The key ranges from which a compaction starts.
 *
 * @param before empty if the whole table is to be cut anew
 * @param rangeRows how many rows a range should have
 */
public record RangePlan(Manifest before, KeyRanges ranges, long rangeRows) {
    /** A table that would need more gets larger ones. Each is a branch in a query. */
    private static final int USUAL_RANGES = 200;

    /** Splits and deletes can leave more. Past this number the table is cut anew. */
    private static final int MOST_RANGES = 500;

    private static final int SAMPLES_PER_RANGE = 100;

    /** Returns nothing unless the next generation is to be split by its key, and can be. */
    public static Optional<RangePlan> of(HiveWork<MergedTable> work) {
        MergedTable state = work.state();
        Contents contents = state.history().contents();
        return state.firstKeyColumn()
                .filter(column -> state.hasKeyRanges() && KeyRanges.suit(column))
                .map(column -> {
                    Manifest before = contents.generation()
                            .filter(base -> KeyRanges.basis(column).equals(base.rangedBy()))
                            .map(base -> Manifest.read(work.files(), base))
                            .filter(manifest -> manifest.partitions().size() <= MOST_RANGES)
                            .orElse(Manifest.EMPTY);
                    return new RangePlan(
                            before,
                            KeyRanges.of(column, before.partitions().keySet()),
                            Math.max(
                                    requireNonNull(state.target()).rangeRows(),
                                    RowBounds.of(contents, state.key()).most() / USUAL_RANGES));
                });
    }

    public boolean cutsAnew() {
        return before.partitions().isEmpty();
    }

    public boolean isOvergrown(long rows) {
        return rows > 2 * rangeRows;
    }

    /** Returns of how many rows one belongs in the sample for a split. */
    public long sampleOneIn() {
        return Math.max(1, rangeRows / SAMPLES_PER_RANGE);
    }

    public KeyRanges split(Collection<String> sample) {
        return ranges.split(sample, (int) (rangeRows / sampleOneIn()));
    }

    /** Returns the present ranges that have new bounds inside them. */
    public List<PartitionKey> cutBy(KeyRanges finer) {
        return Sets.difference(finer.bounds(), ranges.bounds()).stream()
                .map(ranges::partitionOf)
                .distinct()
                .toList();
    }
}
