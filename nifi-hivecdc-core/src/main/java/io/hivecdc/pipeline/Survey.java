package io.hivecdc.pipeline;

import io.hivecdc.hive.HiveSession;
import io.hivecdc.hive.PartitionQuery;
import io.hivecdc.ledger.HiveState;
import io.hivecdc.model.Column;
import io.hivecdc.model.Layout;
import io.hivecdc.model.Partitioning;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.storage.partition.Partition;
import io.hivecdc.storage.partition.PartitionKey;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The partitions that a change touches, with how many rows each gains and loses. */
public record Survey(SortedMap<PartitionKey, Change> changes) {
    public static final int MOST_PARTITIONS = 20_000;

    /** A directory's name has at most 255 bytes, and a partition's in the metastore 767. */
    private static final int LONGEST_KEY = 240;

    private static final String MEND =
            "Correct the row; if no update of it can arrive, load the whole table again without it.";

    public record Change(long gained, long lost) {}

    /** Asks Hive, and refuses more partitions than the limit. */
    public static Survey take(HiveSession hive, PartitionQuery query, int limit, Supplier<RefusedException> tooMany) {
        SortedMap<PartitionKey, Change> changes = new TreeMap<>();
        hive.rows(query.survey(limit + 1))
                .forEach(row -> changes.put(
                        new PartitionKey(row.get(0)),
                        new Change(Long.parseLong(row.get(1)), Long.parseLong(row.get(2)))));
        if (changes.size() > limit) {
            throw tooMany.get();
        }
        return new Survey(changes);
    }

    public static RefusedException tooManyFor(HiveState state) {
        return ErrorCode.LIMIT_EXCEEDED.refused(
                "%s would have more than %s partitions. Nothing was published. Before the first publish, choose coarser Partition Columns. After it, load the whole table again with fewer, or delete old partitions that were overwritten.",
                state.table(), MOST_PARTITIONS);
    }

    public static String describe(PartitionKey key, Layout layout) {
        return key.describe(layout.by().stream().map(Column::name).toList());
    }

    public long gained() {
        return changes.values().stream().mapToLong(Change::gained).sum();
    }

    /** Returns the same, where those partitions lose all their rows. */
    public Survey emptying(Collection<Partition> partitions) {
        SortedMap<PartitionKey, Change> all = new TreeMap<>(changes);
        partitions.forEach(partition -> all.put(
                partition.key(),
                new Change(
                        changes.getOrDefault(partition.key(), new Change(0, 0)).gained(),
                        partition.files().rows())));
        return new Survey(all);
    }

    /** Refuses values that a table of this layout would not give back as they are. */
    public void requireStorable(Layout layout) {
        for (PartitionKey key : changes.keySet()) {
            if (key.text().length() > LONGEST_KEY) {
                throw ErrorCode.LIMIT_EXCEEDED.refused(
                        "%s",
                        ("The partition %s has too long a name: its values may have %s characters, and half as many"
                                        + " unless they are plain lower-case text. Nothing was published. " + MEND)
                                .formatted(describe(key, layout), LONGEST_KEY));
            }
            if (layout.isPublishedAs(Partitioning.PublishAs.TABLE) && (key.hasNull() || !key.survivesHive())) {
                throw ErrorCode.UNFIT_VALUE.refused(
                        "%s",
                        ("A table cannot have the partition %s, since Hive mistakes NULL, empty text and trailing spaces"
                                        + " there. Nothing was published. " + MEND
                                        + " A target with Publish As View takes such a value.")
                                .formatted(describe(key, layout)));
            }
        }
    }
}
