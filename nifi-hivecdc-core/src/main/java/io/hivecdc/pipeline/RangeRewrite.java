package io.hivecdc.pipeline;

import io.hivecdc.hive.MergeQuery;
import io.hivecdc.hive.PartitionQuery;
import io.hivecdc.hive.objects.HiveTable;
import io.hivecdc.hive.objects.HiveWork;
import io.hivecdc.hive.objects.RowBounds;
import io.hivecdc.ledger.Contents;
import io.hivecdc.ledger.Generation;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.storage.partition.KeyRanges;
import io.hivecdc.storage.partition.Manifest;
import io.hivecdc.storage.partition.Partition;
import io.hivecdc.storage.partition.PartitionKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Plans Hive's rewrite of the key ranges that a change touches, and splits those that have grown to twice their size. */
final class RangeRewrite {

    /** Up to this many changed rows, fetching the range of each is quicker than a job that names each range once. */
    private static final long MOST_FETCHED_ROWS = 100_000;

    private final HiveWork<MergedTable> work;
    private final MergedTable state;
    private final Contents contents;
    private final MergeQuery merge;
    private final RangePlan plan;
    private final Manifest before;
    private final KeyRanges ranges;

    RangeRewrite(HiveWork<MergedTable> work, RangePlan plan) {
        this.work = work;
        this.plan = plan;
        state = work.state();
        contents = state.history().contents();
        merge = HiveTable.merge(state);
        before = plan.before();
        ranges = plan.ranges();
    }

    PartitionRewrite plan(long changedBytes, long fileSize) {
        work.helpers().alignRanges();
        return plan.cutsAnew() ? planWhole(changedBytes, fileSize) : planChanges(changedBytes, fileSize);
    }

    private PartitionRewrite planWhole(long changedBytes, long fileSize) {
        contents.generation()
                .ifPresent(base -> work.helpers().directoriesOf(base).values().forEach(work.files()::requireIntact));
        PartitionQuery query = merge.intoRanges(contents, ranges);
        if (plan.isOvergrown(RowBounds.of(contents, state.key()).most())) {
            query = merge.intoRanges(contents, split(query, List.of()));
        }
        long baseBytes = contents.generation()
                .map(Generation::files)
                .map(files -> files.bytes())
                .orElse(0L);
        return new PartitionRewrite(work, before, query, survey(query), changedBytes + baseBytes, fileSize);
    }

    private PartitionRewrite planChanges(long changedBytes, long fileSize) {
        Set<PartitionKey> touched = touched();
        PartitionQuery query = merge.byRange(contents, ranges, touched);
        Survey survey = survey(query);
        List<PartitionKey> grown = survey.changes().entrySet().stream()
                .filter(range -> plan.isOvergrown(before.rowsIn(range.getKey())
                        + range.getValue().gained()
                        - range.getValue().lost()))
                .map(range -> range.getKey())
                .toList();
        KeyRanges finer = grown.isEmpty() ? ranges : split(query.moving(grown, ranges), grown);
        if (finer.equals(ranges)) {
            return new PartitionRewrite(work, before, query, survey, changedBytes, fileSize);
        }
        List<PartitionKey> cut = plan.cutBy(finer);
        List<Partition> moved =
                cut.stream().flatMap(key -> before.find(key).stream()).toList();
        // These rows are counted from their files, so no count would show a lost one.
        moved.forEach(partition -> work.files().requireIntact(partition.files()));
        PartitionQuery moving = query.moving(cut, finer);
        long movedBytes =
                moved.stream().mapToLong(partition -> partition.files().bytes()).sum();
        return new PartitionRewrite(
                work, before, moving, survey(moving).emptying(moved), changedBytes + movedBytes, fileSize);
    }

    /** Reads only the batches, so that no later query need read a range that they leave alone. */
    private Set<PartitionKey> touched() {
        Set<PartitionKey> touched = new HashSet<>();
        work.session()
                .forEachRow(
                        merge.rangesOfChanges(contents.batches(), ranges, contents.batchRows() > MOST_FETCHED_ROWS),
                        row -> touched.add(new PartitionKey(row.getFirst())));
        return touched;
    }

    private KeyRanges split(PartitionQuery query, Collection<PartitionKey> grown) {
        List<String> sample = new ArrayList<>();
        work.session().forEachRow(query.sample(grown, plan.sampleOneIn()), row -> sample.add(row.getFirst()));
        return plan.split(sample);
    }

    private Survey survey(PartitionQuery query) {
        return Survey.take(work.session(), query, Survey.MOST_PARTITIONS, () -> Survey.tooManyFor(state));
    }
}
