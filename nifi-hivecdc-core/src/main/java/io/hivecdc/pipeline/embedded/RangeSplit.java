package io.hivecdc.pipeline.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.model.row.Row;
import io.hivecdc.pipeline.RangePlan;
import io.hivecdc.storage.partition.KeyRanges;
import io.hivecdc.storage.partition.PartitionKey;
import io.hivecdc.storage.read.StoredDirectory;
import io.hivecdc.storage.read.StoredRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Finds the key ranges that the changes touch, and new bounds for those that grow too large. It reads only keys. */
final class RangeSplit {
    private final MergedTable state;
    private final StoredRows rows;
    private final RangePlan plan;
    private final int column;

    /** How many rows each touched range gains. */
    private final Map<PartitionKey, Long> gained = new HashMap<>();

    RangeSplit(MergedTable state, StoredRows rows, RangePlan plan) throws IOException {
        this.state = state;
        this.rows = rows;
        this.plan = plan;
        column = state.columns().indexOf(plan.ranges().column());
        rows.scanChanges(row -> gained.merge(rangeOf(row), row.isDelete() ? 0L : 1L, Long::sum));
    }

    List<StoredDirectory> touched() {
        return plan.cutsAnew()
                ? rows.base()
                : plan.before().stream()
                        .filter(range -> gained.containsKey(range.key()))
                        .map(range -> StoredDirectory.of(range, state.layout()))
                        .toList();
    }

    /** @param keptRows how many rows stay in each touched directory */
    KeyRanges finer(Map<StoredDirectory, Long> keptRows) throws IOException {
        Map<PartitionKey, Long> sizes = new HashMap<>(gained);
        keptRows.forEach((directory, kept) -> sizes.merge(rangeOf(directory), kept, Long::sum));
        Set<PartitionKey> grown =
                Set.copyOf(Maps.filterValues(sizes, plan::isOvergrown).keySet());
        if (grown.isEmpty()) {
            return plan.ranges();
        }
        List<String> sample = new ArrayList<>();
        StoredDirectory.Visitor sampling = row -> {
            Object key = ThreadLocalRandom.current().nextLong(plan.sampleOneIn()) == 0 ? row.value(column) : null;
            if (key != null && !row.isDelete() && grown.contains(rangeOf(row))) {
                sample.add(Ascii.truncate(plan.ranges().positionOf(key), KeyRanges.LONGEST_BOUND, ""));
            }
        };
        for (StoredDirectory directory : keptRows.keySet()) {
            if (grown.contains(rangeOf(directory))) {
                rows.scanUnchanged(directory, sampling);
            }
        }
        rows.scanChanges(sampling);
        return plan.split(sample);
    }

    private PartitionKey rangeOf(Row row) {
        return plan.ranges().partitionOfValue(row.value(column));
    }

    private PartitionKey rangeOf(StoredDirectory directory) {
        return plan.cutsAnew() ? KeyRanges.FIRST : requireNonNull(directory.partition());
    }
}
