package io.hivecdc.source.table;

import io.hivecdc.ledger.BatchState;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.Source;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.watermark.CheckValue;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.model.watermark.Watermark;
import io.hivecdc.source.Position;
import io.hivecdc.storage.TableFiles;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The window memory of a Hive table or a directory: one file of hashes, which is committed with a batch. */
public record WindowFile(ReadPlan plan, BatchState state, TableFiles files) implements WindowMemory {
    /** Other columns give other hashes. With a key that only loads a row again; without one the row would be doubled. */
    @Override
    public @Nullable Loaded read() throws IOException {
        Watermark before = plan.before();
        if (before == null) {
            return null;
        }
        boolean keyless = plan.key().isEmpty();
        Source known = state.source();
        return new Loaded(
                read(
                        before.hashes(),
                        keyless
                                ? LoadedRows.Match.between(state.columns(), plan.columns())
                                : LoadedRows.Match.ALL_VALUES),
                column -> !keyless
                        || state.columns().stream()
                                .anyMatch(old -> !old.dropped() && old.name().equals(column.name())),
                keyless && known != null ? known.primaryKey() : List.of(),
                ("%s has no key and a column of it was dropped or changed, so its new rows cannot be told from loaded ones with the same check value."
                                + " Run once with Import Mode Full.")
                        .formatted(plan.table().name()));
    }

    @Override
    public @Nullable LoadedRows readCheckValues() throws IOException {
        Watermark before = plan.before();
        boolean replaceable = state instanceof MergedTable
                && (state.hasReachedReaders() || plan.poll().mode() == ImportMode.APPEND)
                && plan.key().isEmpty()
                && key().isEmpty();
        return before != null && replaceable ? read(before.hashes(), LoadedRows.Match.CHECK_VALUE) : null;
    }

    /** Where rows are only appended, an update must not add its row again. Where they are merged, it is a change like any other. */
    @Override
    public List<String> key() {
        return plan.key().isEmpty() && plan.poll().mode() == ImportMode.APPEND
                ? plan.table().primaryKey()
                : List.of();
    }

    @Override
    public boolean keeps(@Nullable CheckValue check) {
        CheckValue nextStart = plan.nextStart();
        return plan.poll().mode() == ImportMode.MERGE
                || (check != null && (nextStart == null || !check.isBefore(nextStart)));
    }

    @Override
    public Position end(WindowSpool next) {
        return batch -> {
            Watermark watermark = batch == Position.NO_BATCH ? plan.afterNoChange() : withHashes(next, batch);
            return stored -> stored.movedTo(watermark);
        };
    }

    private @Nullable Watermark withHashes(WindowSpool next, long batch) throws IOException {
        Watermark moved = plan.afterChanges();
        return moved == null ? null : moved.withHashes(next.store(files, batch, CheckValue.textOf(plan.nextStart())));
    }

    private LoadedRows read(Watermark.@Nullable Hashes hashes, LoadedRows.Match match) throws IOException {
        if (hashes == null || hashes.rows() == 0) {
            return new LoadedRows(0, match);
        }
        String path = TableFiles.windowFile(hashes.batch());
        try (InputStream file = files.open(path)) {
            return LoadedRows.read(file, hashes.rows(), match);
        } catch (FileNotFoundException | EOFException lost) {
            throw ErrorCode.DAMAGED_FILES.refused(
                    lost,
                    "%s is missing or cut short. Check that the storage service is the one that loaded this table,"
                            + " and restore the file; or run once with Import Mode Full.",
                    files.location(path));
        }
    }
}
