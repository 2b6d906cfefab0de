package io.hivecdc.pipeline.ingest;

import static java.util.Objects.requireNonNull;

import io.hivecdc.api.Storage;
import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.LoadedFiles;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.ledger.TableLedger;
import io.hivecdc.ledger.TableState;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.model.Column;
import io.hivecdc.model.Columns;
import io.hivecdc.model.Memory;
import io.hivecdc.model.MissingColumns;
import io.hivecdc.model.Versions;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.mask.MaskSettings;
import io.hivecdc.model.mask.Masks;
import io.hivecdc.pipeline.privacy.Masking;
import io.hivecdc.source.Position;
import io.hivecdc.source.file.ChangeFile;
import io.hivecdc.source.file.DmsOrder;
import io.hivecdc.source.file.FileList;
import io.hivecdc.source.file.FileOrigin;
import io.hivecdc.source.file.FileSource;
import io.hivecdc.storage.read.FileRows;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes sealed batches of files, under one lease. One ledger write seals a batch and remembers its files. */
public final class FileImport implements AutoCloseable {
    private final TableWriter<MergedTable> writer;
    private final HiveBatchTarget target;
    private final FileSettings settings;
    private final LongConsumer rowsRead;

    /**
     * What became of files.
     *
     * @param batch absent if they change nothing
     * @param loaded how many of the files were read
     * @param repeated how many were loaded before
     * @param rows what became of their rows
     * @param missing the columns of the table that their inserts and updates leave NULL
     */
    public record Result(
            ImportResult.@Nullable Sealed batch, int loaded, int repeated, Rows rows, List<String> missing) {}

    /** The rows that were read are those in the batch, those rejected, and those skipped as empty or as a header. */
    public record Rows(long read, long rejected, long skipped) {}

    public FileImport(TableLedger ledger, Storage storage, FileSettings settings, LongConsumer rowsRead) {
        this.writer = ledger.acquire("an import", TableKind.MERGED);
        this.target = new HiveBatchTarget(writer, storage);
        this.settings = settings;
        this.rowsRead = rowsRead.andThen(ledger::addRowsRead);
        try {
            adoptMasks();
        } catch (RuntimeException | Error failure) {
            writer.close();
            throw failure;
        }
    }

    /**
     * Loads files of changes in their order, or all the parts of a full extract. No two may have the same name. */
    public Result load(List<ChangeFile> group, FileOrigin origin, Rejects rejects) {
        target.settleBatches();
        boolean full = settings.isFullExtract(group.getFirst());
        BatchImport batch = new BatchImport(target, full ? Batch.Kind.REPLACE : Batch.Kind.CHANGES, rowsRead);
        if (settings.missingColumns() == MissingColumns.FAIL) {
            batch.requireOldRows();
        }
        return batch.run(() -> {
            MergedTable state = writer.state();
            // Until rows have reached Hive, a full extract can still mend the columns.
            List<Column> known = full && !state.hasReachedReaders() ? List.of() : state.columns();
            try (Memory.Reservation unused = Memory.reserve(known.isEmpty() ? FileRows.MOST_COLUMNS : known.size());
                    rejects;
                    FileBatch files = new FileBatch(
                            batch,
                            known,
                            state.source() == null ? Masks.NONE : state.masks(),
                            settings,
                            full,
                            rejects,
                            new CapturedTable(target.files(), full || state.source() == null))) {
                return load(group, origin, rejects, batch, files);
            }
        });
    }

    /** Checks the key and the version against the columns that are loaded, and changes nothing. */
    public static String check(TableState stored, FileSettings settings) {
        MergedTable state = TableKind.MERGED.of(stored);
        if (state.source() == null) {
            return "Nothing is loaded yet, so the first file will give the columns.";
        }
        List<String> key = settings.key().stream()
                .map(typed ->
                        Columns.find(state.columns(), typed, "Key Columns").name())
                .toList();
        String version = settings.version();
        requireSameOrder(
                state,
                new Source.Files(
                        key,
                        version == null
                                ? null
                                : Versions.find(state.columns(), version).name()));
        settings.masking()
                .addTo(state.masks(), state.columns())
                .requireUsable(key, state.source().version());
        return "The settings fit the columns of %s.".formatted(state.table());
    }

    /** Tells whether an import has to be opened though no file waits, to mask loaded columns or to refuse the settings. */
    public static boolean lacksMasks(MergedTable state, FileSettings settings) {
        return state.source() != null && !settings.masking().areKept(state.masks(), state.storedColumns());
    }

    /** Refuses a file that was listed before a restore, if it must not pass the older ones that are listed again. */
    public void requireCurrent(ChangeFile file, long listedInEpoch) {
        if (listedInEpoch != writer.state().epoch() && settings.orderMatters(file)) {
            throw ErrorCode.INVALID_TICKET.refused(
                    "%s was listed before %s was restored or removed, and would pass older files. Leave it in Input Directory: it is listed again in its turn.",
                    file.name(), writer.state().table());
        }
    }

    /** Refuses a file that has failed, if it would undo one that was loaded after that time. */
    public void requireNotOvertaken(ChangeFile file, Instant since) {
        settings.order()
                .requireNotOvertaken(
                        file,
                        since,
                        new FileList(target.files(), writer.state().files()),
                        other -> other.full() || settings.orderMatters(file));
    }

    /** Tells whether a file must wait for an earlier one that was refused. */
    public boolean isHeldUp(ChangeFile file) {
        LoadedFiles.Refused refused = writer.state().files().refused();
        return refused != null && !refused.name().equals(file.name());
    }

    /** Keeps a refused file's place in its directory's order. */
    public void waitFor(ChangeFile refused) {
        writer.update(state ->
                state.withFiles(state.files().waitingFor(refused.name(), requireNonNull(refused.modifiedAt()))));
    }

    /** Lets later files go on after the one that they waited for has left its directory. */
    public static void stopWaiting(TableLedger ledger) {
        try (TableWriter<MergedTable> table = ledger.acquire("a listing", TableKind.MERGED)) {
            table.update(state -> state.withFiles(state.files().withRefused(null)));
        }
    }

    @Override
    public void close() {
        writer.close();
    }

    /** Masks the columns that are loaded. Those that a file adds are masked with that file. */
    private void adoptMasks() {
        MergedTable state = writer.state();
        if (state.source() == null) {
            return;
        }
        MaskSettings masking = settings.masking();
        Masks masks =
                masking.optionalWhere(any -> !state.hasReachedReaders()).addTo(state.masks(), state.storedColumns());
        masks.requireUsable(state.source().primaryKey(), state.source().version());
        if (!Masking.adopt(writer, target.files(), masks, masking.key())) {
            throw ErrorCode.CONCURRENT_CHANGE.unavailable(
                    "The columns of %s have just changed. Its new masks wait until that is published.", state.table());
        }
    }

    private Result load(List<ChangeFile> group, FileOrigin origin, Rejects rejects, BatchImport batch, FileBatch files)
            throws IOException {
        MergedTable state = writer.state();
        FileList memory = new FileList(target.files(), state.files(), origin);
        boolean full = settings.isFullExtract(group.getFirst());
        FileSource changes = full
                ? FileSource.ofExtract(group, hasOtherOrder(state), memory, files.reading(), writer.now())
                : settings.key().isEmpty()
                        ? FileSource.ofAddedRows(group, memory, files.reading(), writer.now())
                        : FileSource.ofNew(
                                group, settings.orderMatters(group.getFirst()), memory, files.reading(), writer.now());
        if (changes.isRepeated()) {
            // The memory still has to learn of a new time, or of a file that a purge is to remove.
            if (origin.dropDirectory() != null || !group.stream().allMatch(memory::has)) {
                batch.sealNothing(changes.readFiles(files));
            }
            return new Result(null, 0, group.size(), new Rows(0, 0, 0), List.of());
        }

        requireSameSource(state, group.getFirst(), full);
        if (settings.isFromDms()) {
            changes.newFiles().forEach(new DmsOrder(memory)::admit);
        } else {
            changes.newFiles().stream()
                    .filter(settings::orderMatters)
                    .forEach(file -> settings.order().requireNotPassed(file, memory));
            (full ? group.subList(0, 1) : changes.newFiles())
                    .forEach(file -> settings.order().requireInTimeWithExtracts(file, full, memory));
        }
        Position end = changes.readFiles(files);
        files.finish();
        Source source = files.source();
        if (source != null && !full) {
            requireSameOrder(state, source);
        }
        if (full
                && new RemovalGuard(writer, settings.maximumShrink())
                        .isExceeded(batch.removedRows(), target.knownRows())) {
            throw ErrorCode.SHRINK_EXCEEDED.refused(
                    "The full load of %s found %s rows where there were %s, so it was not published. If that is right, raise Maximum Shrink from %s%%.",
                    group.getFirst().name(),
                    target.knownRows() - batch.removedRows(),
                    target.knownRows(),
                    settings.maximumShrink());
        }
        rejects.commit();
        int loaded = changes.newFiles().size();
        Rows rows = new Rows(batch.rowsRead() + files.skipped(), files.rejected(), files.skipped());
        if (source == null || (!full && batch.written().rows() == 0 && state.source() != null)) {
            batch.sealNothing(end);
            return new Result(null, loaded, group.size() - loaded, rows, List.of());
        }
        files.captured().store();
        return new Result(
                batch.seal(
                        source,
                        files.columns(),
                        false,
                        List.of(),
                        end.andThen(next -> TableKind.MERGED
                                .of(next)
                                .withMasks(files.masks())
                                .movedTo(null))),
                loaded,
                group.size() - loaded,
                rows,
                files.missing());
    }

    /** The same full extract under another key or version is how a user mends those. */
    private boolean hasOtherOrder(MergedTable state) {
        Source known = state.source();
        UnaryOperator<String> name = typed ->
                Columns.lookUp(state.columns(), typed).map(Column::name).orElse(typed);
        return known != null
                && !(known.primaryKey().equals(settings.key().stream().map(name).toList())
                        && Objects.equals(
                                known.version(), settings.version() == null ? null : name.apply(settings.version())));
    }

    private static void requireSameSource(TableState state, ChangeFile first, boolean full) {
        Source known = state.source();
        if (!full && known instanceof Source.Database) {
            throw ErrorCode.SETTING_CHANGED.refused(
                    "%s is loaded from %s, not from files. Choose another Target Table, or begin with a file that matches Full Extract Pattern.",
                    state.table(), known.name());
        }
        if (full && first.isLaterPart()) {
            throw first.onlyAPart("put them into a drop directory with _SUCCESS");
        }
    }

    private static void requireSameOrder(MergedTable state, Source source) {
        Source known = state.source();
        if (known == null) {
            return;
        }
        if (!known.primaryKey().isEmpty() && !Set.copyOf(known.primaryKey()).equals(Set.copyOf(source.primaryKey()))) {
            throw changed(state, "Key Columns", String.join(", ", known.primaryKey()));
        }
        if (known.primaryKey().isEmpty()
                && !source.primaryKey().isEmpty()
                && state.target() != null
                && !Set.copyOf(state.key()).equals(Set.copyOf(source.primaryKey()))) {
            throw changed(state, "Key Columns", String.join(", ", state.key()));
        }
        if (known.version() != null && !known.version().equals(source.version())) {
            throw changed(state, "Version Column", known.version());
        }
    }

    private static RefusedException changed(TableState state, String property, String before) {
        return ErrorCode.SETTING_CHANGED.refused(
                "%s was loaded with the %s '%s'. Set that back, or load a file that matches Full Extract Pattern.",
                state.table(), property, before);
    }
}
