package io.hivecdc.pipeline;

import static java.util.Objects.requireNonNull;

import io.hivecdc.hive.objects.HiveObject;
import io.hivecdc.hive.objects.HiveWork;
import io.hivecdc.ledger.DataFiles;
import io.hivecdc.ledger.Generation;
import io.hivecdc.ledger.HiveState;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.storage.partition.KeyRanges;
import io.hivecdc.storage.partition.Manifest;
import io.hivecdc.storage.partition.Partition;
import io.hivecdc.storage.partition.PartitionKey;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a generation changes in the partitions of the one before it, whoever writes the files.
 *
 * @param ranges absent if the table is partitioned by columns
 */
public record PartitionChange(
        HiveWork<?> work, Manifest before, @Nullable KeyRanges ranges, Survey survey) {

    /**
     * Returns the claimed generation with all that it holds. The caller publishes it, or discards the attempt.
     *
     * @param fill writes the touched partitions that have rows
     */
    public Generation write(Generation claimed, Consumer<List<PartitionKey>> fill) {
        HiveState state = work.state();
        List<PartitionKey> filled = survey.changes().keySet().stream()
                .filter(key -> rowsAfter(key) > 0)
                .toList();
        List<Partition> untouched = before.stream()
                .filter(partition -> !survey.changes().containsKey(partition.key()))
                .toList();
        if (filled.size() + untouched.size() > Survey.MOST_PARTITIONS) {
            throw Survey.tooManyFor(state);
        }
        keeping(filled).forEach(partition -> work.files().requireIntact(partition.files()));

        String rangedBy = ranges == null ? null : KeyRanges.basis(ranges.column());
        if (!filled.isEmpty()) {
            fill.accept(filled);
        }
        Manifest manifest =
                Manifest.of(Stream.concat(untouched.stream(), filled.stream().map(key -> written(claimed, key))));
        Set<List<String>> registered =
                work.catalog().partitions(ranges == null ? HiveObject.base(state) : HiveObject.ranges(state));
        if (!manifest.among(registered, claimed.number(), rangedBy).fitsAView()) {
            manifest = manifest.under(claimed.number());
        }
        manifest.write(work.files(), claimed);
        return claimed.holding(manifest.total(claimed), manifest.among(registered, claimed.number(), rangedBy));
    }

    /** Returns those of the partitions that keep some of their rows. */
    List<Partition> keeping(List<PartitionKey> keys) {
        return keys.stream()
                .filter(key -> before.rowsIn(key) > of(key).lost())
                .flatMap(key -> before.find(key).stream())
                .toList();
    }

    private Partition written(Generation claimed, PartitionKey key) {
        String directory = claimed.files().directory() + "/" + key.directory();
        long bytes = work.files().bytesIn(directory);
        if (bytes == 0) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "NiFi finds no file at %s. Nothing was published. Check that Hive and NiFi see the same files.",
                    work.files().location(directory));
        }
        return new Partition(key, claimed.number(), new DataFiles(directory, rowsAfter(key), bytes));
    }

    long rowsAfter(PartitionKey key) {
        return before.rowsIn(key) - of(key).lost() + of(key).gained();
    }

    Survey.Change of(PartitionKey key) {
        return requireNonNull(survey.changes().get(key));
    }
}
