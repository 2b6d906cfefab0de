package io.hivecdc.pipeline.ingest;

import static java.util.Objects.requireNonNullElse;

import io.hivecdc.ledger.BatchState;
import io.hivecdc.ledger.Checks;
import io.hivecdc.ledger.DirectoryImport;
import io.hivecdc.ledger.Header;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.ledger.TableState;
import io.hivecdc.model.Column;
import io.hivecdc.model.Columns;
import io.hivecdc.model.Memory;
import io.hivecdc.model.SourceDeletes;
import io.hivecdc.model.mask.Masks;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.model.watermark.Watermark;
import io.hivecdc.model.watermark.Window;
import io.hivecdc.source.Position;
import io.hivecdc.source.table.Polling;
import io.hivecdc.source.table.ReadPlan;
import io.hivecdc.source.table.SourceSession;
import io.hivecdc.source.table.SplitRead;
import io.hivecdc.source.table.TableSource;
import io.hivecdc.source.table.WindowFile;
import io.hivecdc.storage.TableFiles;
import io.hivecdc.storage.read.StoredRows;
import io.hivecdc.storage.write.BatchLayout;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a plan asks for into one batch, and seals the batch if it changes the table. */
final class WindowImport {
    /** A small change is not worth several files. */
    private static final long FEWEST_CHANGES_PER_PART = 10_000;

    private final TableImport job;
    private final ImportSettings settings;
    private final BatchTarget target;
    private final ReadPlan plan;
    private final SourceDeletes deletes;
    private final Masks masks;
    private final BatchState before;
    private final TableFiles files;
    private final BatchImport batch;
    private final LongAdder sumOfHashes = new LongAdder();

    WindowImport(TableImport job, BatchTarget target, ReadPlan plan, SourceDeletes deletes, Masks masks) {
        this.masks = masks;
        this.job = job;
        this.target = target;
        this.plan = plan;
        this.deletes = deletes;
        settings = job.settings();
        before = target.writer().state();
        files = new TableFiles(job.storage(), before);
        batch = new BatchImport(target, target.accept(plan), job.rowsRead());
    }

    ImportResult run(SourceSession session, Source.Read thisRead) {
        return batch.run(() -> {
            SplitRead split = session.split(
                    plan.query(),
                    settings.splitColumn(),
                    settings.fixedSplitValues(),
                    settings.parallelReads(),
                    plan.before() == null ? 1 : FEWEST_CHANGES_PER_PART);
            Instant loadTime = job.ledger().now().truncatedTo(ChronoUnit.MILLIS);
            try (TableSource changes = new TableSource(
                            session, job.sourcePool(), plan, split, new WindowFile(plan, before, files), loadTime);
                    KeptRows kept = keptRows(loadTime);
                    DeletedKeys deleted = deletedKeys();
                    RepeatedKeys repeated =
                            new RepeatedKeys(positionsOf(plan.table().primaryKey()))) {
                ImportResult.Sealed sealed = read(session, changes, split, kept, deleted, repeated, thisRead);
                return new ImportResult(
                        batch.rowsRead(),
                        sealed,
                        sealed == null ? 0 : batch.nulledValues(),
                        split.parts().size());
            }
        });
    }

    private ImportResult.@Nullable Sealed read(
            SourceSession session,
            TableSource changes,
            SplitRead split,
            @Nullable KeptRows kept,
            @Nullable DeletedKeys deleted,
            RepeatedKeys repeated,
            Source.Read thisRead)
            throws IOException {
        int parts = split.parts().size();
        BatchLayout layout = target.layout(plan.columns(), parts);
        UnfitTableValues unfit = new UnfitTableValues(plan, settings, canRetype());
        RowCopier copier = new RowCopier(settings.delimiterReplacement(), unfit);
        Stream.of(kept, deleted, repeated).filter(Objects::nonNull).forEach(batch::addObserver);
        sumHashes();
        Position end = changes.read((part, rows) -> batch.write(part, rows, layout, copier, bad -> {
            throw bad;
        }));
        Source.Read done = new Source.Read(thisRead.startedAt(), thisRead.request(), checksum());
        Source source = new Source.Database(
                plan.table().origin(),
                plan.poll().mode(),
                plan.table().primaryKey(),
                unfit.nulledColumns(),
                plan.poll().mode().isIncremental() ? null : done);
        if (mayStayKeyless() && (changes.wouldDoubleRows() || leavesOldRows(session))) {
            batch.discard();
            // Until the first reconcile, Key Columns may yet give the table a key. So these changes wait for it,
            // unless they are to be kept: the source may lose them meanwhile.
            if (before.hasReachedReaders() || deletes != SourceDeletes.APPLY) {
                update(state -> TableKind.MERGED.of(state).reloading(Checks.Reload.OUTDATED));
            }
            return null;
        }
        if (repeatsLastLoad(done)) {
            batch.discard();
            update(state -> RemovalGuard.release(state.withRead(source, state.columns())));
            return null;
        }
        if (kept != null) {
            try (Memory.Reservation unused = Memory.reserve(plan.columns().size())) {
                batch.write(parts, layout, kept::copyInto);
            }
        }
        List<Column> columns = batch.written().mark(plan.columns());
        if (plan.before() != null && batch.written().rows() == 0 && Columns.haveSameShape(before.columns(), columns)) {
            Function<TableState, TableState> move =
                    end.andThen(state -> afterRead(state, 0, null)).store(Position.NO_BATCH);
            update(state -> move.apply(state.withRead(source, columns)));
            return null;
        }
        RemovalGuard guard = new RemovalGuard(target.writer(), settings.maximumShrink());
        long removed = batch.removedRows() + (kept == null ? 0 : kept.marked());
        if (deleted != null && guard.isExceeded(removed, target.knownRows())) {
            removed = deleted.countIn(
                    new StoredRows(files, TableKind.MERGED.of(before).withColumns(plan.columns())));
        }
        guard.holdBack(removed, target.knownRows()).ifPresent(held -> {
            throw held;
        });
        boolean releases = plan.startsOver() || guard.isExceeded(removed, target.knownRows());
        Position position = number -> end.store(number)
                .andThen(state -> afterRead(releases ? RemovalGuard.release(state) : state, number, kept))
                // A ticket from before a change of source would bring back the settings that the user has just
                // replaced.
                .andThen(state -> plan.replaces(before.source()) ? state.withHeader(Header::inNextEpoch) : state);
        return batch.seal(
                source,
                columns,
                plan.change().reshapes(),
                repeated.exist() ? List.of() : uniqueBy(columns, kept),
                position);
    }

    /** A table that keeps lost rows is sure to get a key, or to be refused, unless it only appends. */
    private boolean mayStayKeyless() {
        return deletes == SourceDeletes.APPLY
                || (plan.poll().mode() == ImportMode.APPEND && settings.deleteCondition() == null);
    }

    /** Without a key, an update that moves the check value looks like a new row. Hive would then have more rows than the source. */
    private boolean leavesOldRows(SourceSession session) {
        return (plan.poll().mode() == ImportMode.LAST_MODIFIED || plan.updatesMoveCheckValue())
                && plan.key().isEmpty()
                && plan.before() != null
                && batch.written().rows() > 0
                && before instanceof MergedTable table
                && new StoredRows(files, table).estimate()
                                - keptRowsOf(table)
                                + batch.written().rows()
                        > batch.rowsRead() + session.countBehind(plan);
    }

    private long keptRowsOf(MergedTable table) {
        return deletes == SourceDeletes.APPLY
                ? 0
                : requireNonNullElse(table.checks().keptRows(), 0L);
    }

    private void update(Function<BatchState, TableState> change) {
        target.writer().update(change::apply);
    }

    /** Returns null unless the table is replaced, and its rows that the source has lost are to stay. */
    private @Nullable KeptRows keptRows(Instant now) throws IOException {
        if (before instanceof MergedTable table
                && (table.hasReachedReaders() || plan.reloads())
                && table.source() != null
                && table.source().isContinuedBy(plan.table().origin())
                && plan.startsOver()
                && deletes != SourceDeletes.APPLY
                && (plan.reloads() || settings.sourceDeletes() != null)
                && table.checks().reload() != Checks.Reload.DAMAGED) {
            return new KeptRows(
                    new StoredRows(files, table),
                    table,
                    plan,
                    deletes == SourceDeletes.MARK ? LocalDateTime.ofInstant(now, ZoneOffset.UTC) : null);
        }
        return null;
    }

    /** Returns null unless the window may delete rows that Hive has. */
    private @Nullable DeletedKeys deletedKeys() throws IOException {
        return settings.deleteCondition() == null
                        || plan.startsOver()
                        || plan.key().isEmpty()
                        || !(before instanceof MergedTable)
                ? null
                : new DeletedKeys(positionsOf(plan.key()));
    }

    private List<Integer> positionsOf(List<String> names) {
        return names.stream().map(name -> Columns.indexOf(plan.columns(), name)).toList();
    }

    private void sumHashes() {
        if (isFullLoadOfHive()) {
            BitSet fromSource = new BitSet();
            IntStream.range(0, plan.columns().size())
                    .filter(i -> plan.isFromSource(plan.columns().get(i)))
                    .forEach(fromSource::set);
            batch.addObserver((row, deleted) -> sumOfHashes.add(row.hash(fromSource, deleted)));
        }
    }

    private boolean isFullLoadOfHive() {
        return plan.poll().mode() == ImportMode.FULL && before instanceof MergedTable;
    }

    /** It has the epoch in it, since a restore changes Hive's rows, and a reload must not be left out. */
    private @Nullable String checksum() {
        Window window = plan.poll().window();
        return !isFullLoadOfHive()
                ? null
                : Polling.digest(
                        before.epoch() + (plan.replaces(before.source()) ? 1 : 0),
                        plan.table().origin(),
                        plan.table().columns(),
                        plan.table().primaryKey(),
                        window == null ? null : window.column(),
                        deletes,
                        batch.written().rows(),
                        sumOfHashes.sum());
    }

    /** A step that fails may wait for a new load, as after a change of Key Columns. */
    private boolean repeatsLastLoad(Source.Read done) {
        return done.checksum() != null
                && before instanceof MergedTable table
                && table.checks().reload() == null
                && table.source() instanceof Source.Database known
                && known.lastRead() != null
                && done.checksum().equals(known.lastRead().checksum())
                && !job.ledger().hasFailed();
    }

    /** Notes what this read means for the comparison with the source, or for the masks of a directory. */
    private TableState afterRead(TableState state, long number, @Nullable KeptRows kept) {
        if (!(state instanceof MergedTable table)) {
            return state instanceof DirectoryImport directory ? directory.withMasks(masks) : state;
        }
        if (plan.startsOver()) {
            boolean mends =
                    plan.reloads() || plan.change().reshapes() || table.checks().reload() != null;
            return table.withChecks(checks -> checks.afterFullLoad(
                            kept == null ? 0 : kept.kept(), plan.poll().openedAt())
                    .withMendedIn(mends ? number : checks.mendedIn()));
        }
        Window window = plan.poll().window();
        Watermark watermark = before.watermark();
        boolean hasFallen = window != null && watermark != null && window.hasFallenBehind(watermark);
        // Such a read resends nothing, so a late version would win if Key Columns gives the table a key.
        boolean mayHideNewer = !before.hasReachedReaders() && plan.key().isEmpty() && !plan.resendsNewer();
        return hasFallen || mayHideNewer ? table.withChecks(Checks::dueAtOnce) : table;
    }

    private List<String> uniqueBy(List<Column> columns, @Nullable KeptRows kept) {
        List<String> key = plan.table().uniqueBy(columns);

        boolean keptByOtherKey =
                kept != null && kept.kept() > 0 && !Set.copyOf(key).equals(Set.copyOf(plan.key()));
        return keptByOtherKey ? List.of() : key;
    }

    private boolean canRetype() {
        BatchState state = target.writer().state();
        return state instanceof MergedTable
                || !state.hasReachedReaders()
                || plan.poll().mode() == ImportMode.FULL;
    }
}
