package io.hivecdc.pipeline.privacy;

import static java.util.Objects.requireNonNull;

import io.hivecdc.ledger.Attempts;
import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.Checks;
import io.hivecdc.ledger.DataFiles;
import io.hivecdc.ledger.Generation;
import io.hivecdc.ledger.History;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.model.SystemColumns;
import io.hivecdc.model.watermark.Watermark;
import io.hivecdc.pipeline.history.HistoryRewrite;
import io.hivecdc.storage.TableFiles;
import io.hivecdc.storage.merge.OrcRewrite;
import io.hivecdc.storage.read.StoredDirectory;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's retained generations, their histories and its pending batches again under new numbers, for an erasure or a new mask. One
 * ledger write puts the copies in their place. The originals cannot be restored from then on, and a purge deletes them
 * after the grace period. It needs no Hive: whoever comes next finds that Hive differs from the ledger.
 */
final class TableRewrite {
    private final TableWriter<MergedTable> writer;
    private final MergedTable state;
    private final TableFiles files;
    private final OrcRewrite rewrite;
    private final PartitionRewriter partitions;

    /** Without a key, only the hashes of the open window keep its rows from arriving twice. They are those of clear rows. */
    private final boolean needsReload;

    /** The number of each generation's copy. */
    private final Map<Long, Long> numbers = new TreeMap<>();

    /**
     * What was rewritten.
     *
     * @param generations the new number of each generation that was copied
     * @param givenUp the older generations that have no copy, such as those with other columns
     */
    record Result(Map<Long, Long> generations, List<Long> givenUp, int batches) {
        static final Result NOTHING = new Result(Map.of(), List.of(), 0);
    }

    TableRewrite(TableWriter<MergedTable> writer, OrcRewrite rewrite) {
        this.writer = writer;
        this.rewrite = rewrite;
        state = writer.state();
        files = rewrite.files();
        partitions = new PartitionRewriter(rewrite, state);
        Watermark watermark = state.watermark();
        needsReload = state.key().isEmpty() && watermark != null && watermark.hashes() != null;
    }

    /** Until a change of columns is published, the files in use do not have the columns of the ledger. */
    static boolean isPossible(MergedTable state) {
        return !state.awaitsReshape() && !state.showsEarlierShape();
    }

    /** The further change is stored in the write that commits. If no file would differ, it is all that happens. */
    Result run(UnaryOperator<MergedTable> further) {
        History history = state.history();
        List<Generation> kept =
                history.retained().stream().filter(this::canCopy).toList();
        List<Long> givenUp = history.retained().stream()
                .filter(old -> !kept.contains(old))
                .map(Generation::number)
                .toList();
        List<Batch> inUse = Stream.concat(state.awaitingHistory().stream(), history.pending().stream())
                .distinct()
                .sorted(Comparator.comparingLong(Batch::number))
                .toList();
        if (givenUp.isEmpty()
                && kept.stream().noneMatch(this::changes)
                && inUse.stream().map(this::directoryOf).noneMatch(rewrite::changes)) {
            // A history that is turned on later must not read the batches that were not looked at.
            writer.update(now -> further.apply(
                    withRewrittenColumns(now).withHistory(old -> old.markApplied(Batch.Kind.WITHDRAWN, inUse))));
            return Result.NOTHING;
        }
        Attempts attempts = new Attempts(writer, attempt -> {
            files.deleteAllOf(attempt);
            return true;
        });
        var unused = attempts.run(() -> {
            List<Generation> generations = kept.stream().map(this::copy).toList();
            List<Batch> batches = inUse.stream().map(this::copy).toList();
            Instant time = writer.now();
            // Whoever takes over after this finds all the files.
            writer.renew();
            return writer.update(now ->
                    further.apply(withoutTraces(now).withHistory(old -> old.rewrite(batches, generations, time))));
        });
        // A later window has a greater number, should the lease be lost meanwhile.
        files.deleteNumbered("windows", batch -> batch < history.nextBatch());
        writer.forgetPast();
        return new Result(numbers, givenUp, history.pending().size());
    }

    /** An older generation that is damaged must not hold up the rest. */
    private boolean canCopy(Generation generation) {
        return generation.state() == Generation.State.PUBLISHED
                || (!needsReload
                        && !state.hasEarlierShape(generation)
                        && Stream.concat(generation.historyFiles().stream(), Stream.ofNullable(generation.tombstones()))
                                .allMatch(files::isIntact)
                        && StoredDirectory.of(files, generation, state.layout()).stream()
                                .allMatch(directory -> files.isIntact(directory.data())));
    }

    private boolean changes(Generation generation) {
        return (generation.partitions() == null ? rewrite.changes(rowsOf(generation)) : partitions.changes(generation))
                || (generation.tombstones() != null && rewrite.changes(tombstonesIn(generation.tombstones())))
                || (generation.rowHistory() != null
                        && new HistoryRewrite(state, rewrite).changes(generation.rowHistory()));
    }

    private Generation copy(Generation old) {
        Generation claimed = writer.update(now -> now.withHistory(history -> history.claimGeneration(null)))
                .history()
                .generations()
                .getLast();
        numbers.put(old.number(), claimed.number());
        Generation copy = old.with()
                .number(claimed.number())
                .files(claimed.files())
                .watermark(withoutHashes(old.watermark()))
                .restoredFrom(
                        old.restoredFrom() == null
                                ? null
                                : numbers.getOrDefault(old.restoredFrom(), old.restoredFrom()))
                .build();
        return files.writing(
                claimed,
                () -> (old.partitions() == null
                                ? copy.withFiles(
                                        copy(rowsOf(old), claimed.files().directory()))
                                : partitions.copy(old, copy))
                        .withRowHistory(
                                old.rowHistory() == null
                                        ? null
                                        : new HistoryRewrite(state, rewrite).copy(old.rowHistory(), claimed))
                        .withTombstones(
                                old.tombstones() == null
                                        ? null
                                        : copy(tombstonesIn(old.tombstones()), claimed.tombstoneDirectory())));
    }

    private Batch copy(Batch old) {
        Batch claimed = writer.update(now -> now.withHistory(history -> history.claimBatch(old.kind())))
                .history()
                .batches()
                .getLast();
        OrcRewrite.Copy copy =
                rewrite.copy(List.of(directoryOf(old)), claimed.files().directory());
        return old.with()
                .number(claimed.number())
                .files(copy.files())
                .deletes(copy.deletes())
                .computed(null)
                .watermark(withoutHashes(old.watermark()))
                .build();
    }

    private DataFiles copy(StoredDirectory from, String to) {
        return rewrite.copy(List.of(from), to).files();
    }

    private StoredDirectory rowsOf(Generation generation) {
        return StoredDirectory.plain(generation.files(), state.columns());
    }

    private StoredDirectory tombstonesIn(DataFiles tombstones) {
        return StoredDirectory.plain(tombstones, SystemColumns.tombstoneColumns(state.columns()));
    }

    private StoredDirectory directoryOf(Batch batch) {
        return StoredDirectory.plain(batch.files(), SystemColumns.batchColumns(state.columns()));
    }

    private MergedTable withRewrittenColumns(MergedTable now) {
        MergedTable next = now.withColumns(rewrite.rewritten(now.columns()));
        return now.historySettings() == null
                ? next
                : next.withTarget(
                        requireNonNull(now.target()).withHistory(new HistoryRewrite(state, rewrite).rewritten()));
    }

    /** Forgets all that was worked out from the old rows. */
    private MergedTable withoutTraces(MergedTable now) {
        MergedTable next = withRewrittenColumns(now)
                .with()
                .source(now.source() instanceof Source.Database database ? database.withLastRead(null) : now.source())
                .watermark(withoutHashes(now.watermark()))
                .checks(now.checks().withNextSlice(null).withKeptKeys(null).withProblem(null))
                .build();
        return !needsReload
                ? next
                : now.hasReachedReaders() ? next.reloading(Checks.Reload.OUTDATED) : next.withWatermark(null);
    }

    /** With a key, the window's rows are merged once more. Without one, the missing file keeps anyone from going on from there. */
    private @Nullable Watermark withoutHashes(@Nullable Watermark watermark) {
        return watermark == null || needsReload ? watermark : watermark.withHashes(null);
    }
}
