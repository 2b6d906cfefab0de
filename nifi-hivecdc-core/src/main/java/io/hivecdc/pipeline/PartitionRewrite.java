package io.hivecdc.pipeline;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.hivecdc.hive.PartitionQuery;
import io.hivecdc.hive.WriteSettings;
import io.hivecdc.hive.objects.HiveObject;
import io.hivecdc.hive.objects.HiveWork;
import io.hivecdc.hive.objects.RowBounds;
import io.hivecdc.ledger.Generation;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.storage.partition.Manifest;
import io.hivecdc.storage.partition.Partition;
import io.hivecdc.storage.partition.PartitionKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Has Hive write the partitions that a change touches.
 *
 * @param addedBytes about the size of the rows that come in
 */
public record PartitionRewrite(
        HiveWork<?> work, Manifest before, PartitionQuery query, Survey survey, long addedBytes, long fileSize) {
    /** Refuses what can be known to fail, before a generation is claimed. */
    public PartitionRewrite {
        survey.requireStorable(query.layout());
    }

    /** Returns the claimed generation with all that it holds. The caller publishes it, or discards the attempt. */
    public Generation write(Generation claimed) {
        HiveObject scratch = HiveObject.scratch(work.state(), claimed);
        return change().write(
                        claimed,
                        filled -> fill(
                                query.ranges() == null ? scratch : scratch.inRanges(),
                                claimed.files().directory(),
                                filled));
    }

    private PartitionChange change() {
        return new PartitionChange(work, before, query.ranges(), survey);
    }

    private void fill(HiveObject scratch, String directory, List<PartitionKey> filled) {
        work.catalog().createTable(scratch, work.files().location(directory));
        // Base rows are not gathered by partition, so a task may have a file open for each partition of its insert.
        List<List<PartitionKey>> inserts = change().keeping(filled).isEmpty()
                ? work.catalog().inserts(filled)
                : Lists.partition(filled, WriteSettings.PARTITIONS_PER_TASK);
        for (List<PartitionKey> keys : inserts) {
            insert(scratch, keys, inserts.size() == 1 ? List.of() : keys);
        }
        long expected = filled.stream().mapToLong(change()::rowsAfter).sum();
        var unused = work.scratch().check(directory, new RowBounds(expected, expected));
        if (!work.catalog()
                .partitions(scratch)
                .equals(filled.stream().map(PartitionKey::codes).collect(toSet()))) {
            throw ErrorCode.ROW_COUNT_MISMATCH.refused(
                    "Rows of %s changed their partitions while Hive wrote them. Nothing was published. In Partition Columns, use only expressions that depend on nothing but the row.",
                    work.state().table());
        }
        work.scratch().drop(scratch);
    }

    private void insert(HiveObject scratch, List<PartitionKey> keys, List<PartitionKey> filter) {
        List<Partition> keeping = change().keeping(keys);
        long bytes = addedBytes
                + keeping.stream()
                        .mapToLong(partition -> partition.files().bytes())
                        .sum();
        long files = WriteSettings.filesFor(bytes, fileSize);
        WriteSettings settings = WriteSettings.forFiles(bytes, fileSize)
                .intoPartitions(keys.size())
                .unsorted()
                .withoutStatistics();
        List<String> sides = new ArrayList<>();
        if (!keeping.isEmpty()) {
            sides.add(query.keptIn(keeping.stream().map(Partition::key).toList()));
        }
        if (files == 1 && keys.size() <= WriteSettings.PARTITIONS_PER_TASK) {
            sides.add(query.addedTo(filter));
        } else {
            sides.add(query.gathered(query.addedTo(filter), large(keys)));
            // Twice as many as are needed, since a hash does not spread the rows evenly.
            settings = settings.withReducers(
                    2 * Math.max(files, Math.ceilDiv(keys.size(), WriteSettings.PARTITIONS_PER_TASK)));
        }
        work.catalog().insert(scratch, PartitionQuery.union(sides), settings);
    }

    /** Returns the partitions whose new rows fill several files, by that number. */
    private Map<Long, List<PartitionKey>> large(List<PartitionKey> keys) {
        double bytesPerRow = (double) addedBytes / Math.max(1, survey.gained());
        Map<Long, List<PartitionKey>> byFiles = keys.stream()
                .collect(groupingBy(
                        key -> WriteSettings.filesFor((long) (change().of(key).gained() * bytesPerRow), fileSize)));
        return Maps.filterKeys(byFiles, files -> files > 1);
    }
}
