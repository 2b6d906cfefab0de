package io.hivecdc.warehouse.export;

import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.warehouse.Counts;
import io.hivecdc.warehouse.Load;
import io.hivecdc.warehouse.Staging;
import io.hivecdc.warehouse.Upsert;
import io.hivecdc.warehouse.Warehouse;
import java.util.List;

/** Rows with the same columns, on their way from a staging table into the target. */
final class StagedRows {
    private final Load load;
    private final Warehouse warehouse;
    private final ColumnMatch match;
    private final ExportSettings.Mode mode;
    private final boolean deletes;
    private final Staging staging;
    private final Upsert upsert;
    private final Task task;
    private long discarded;

    StagedRows(Load load, ColumnMatch match, ExportSettings settings) {
        this.warehouse = load.warehouse();
        this.load = load;
        this.match = match;
        this.mode = settings.mode();
        this.deletes = settings.operations() != null;
        this.task = warehouse.to(
                "choose among the staged rows",
                "Check that the database can sort by the key's columns, and has room for temporary tables.");
        this.upsert = warehouse.upsert(load.target(), match.columns(), match.key());
        this.staging = load.stage(match.columns().stream()
                .map(column -> column.named(column.plainName()))
                .toList());
        List<String> key = match.key().stream().map(WarehouseColumn::plainName).toList();
        staging.watchKey(key);
        if (settings.operations() != null) {
            staging.markDeletes(settings.operations(), key, List.of());
        }
        for (WarehouseColumn column : match.key()) {
            staging.addCheck(column.plainName(), cell -> {
                if (cell.value() == null) {
                    throw new UnfitValueException("NULL", "cannot be part of a key");
                }
            });
        }
    }

    ColumnMatch match() {
        return match;
    }

    Staging staging() {
        return staging;
    }

    /** Leaves one row for each key: that of the greatest rank, and then the last. Not for a transaction. */
    void keepNewest() {
        if (match.key().isEmpty()) {
            return;
        }
        warehouse.analyze(task, staging.table());
        if (staging.hasUniqueKeys()) {
            return;
        }
        // MySQL cannot name a temporary table twice in one statement.
        String row = warehouse.own(Staging.ROW);
        String older = warehouse.scratch(
                task,
                "discard",
                "(%s %s NOT NULL PRIMARY KEY)"
                        .formatted(
                                row,
                                warehouse.column(Staging.ROW, ColumnType.BIGINT).declaration()));
        long found = task.update(
                "INSERT INTO %5$s SELECT %1$s FROM (SELECT %1$s, ROW_NUMBER() OVER (PARTITION BY %2$s ORDER BY %3$s DESC, %1$s DESC) AS age FROM %4$s) s WHERE age > 1"
                        .formatted(
                                row,
                                warehouse.own(match.key().stream()
                                        .map(WarehouseColumn::plainName)
                                        .toList()),
                                warehouse.own(Staging.RANK),
                                staging.table(),
                                older));
        if (found > 0) {
            warehouse.analyze(task, older);
            discarded = task.update(
                    "DELETE FROM %1$s WHERE %2$s IN (SELECT %2$s FROM %3$s)".formatted(staging.table(), row, older));
        }
    }

    /** Belongs in the run's transaction. */
    Counts write() {
        long read = staging.rows() + staging.knownRows();
        Upsert.Deleted deleted = deletes ? upsert.delete(staging.table()) : Upsert.Deleted.NONE;
        long updated = mode == ExportSettings.Mode.INSERT ? 0 : upsert.update(staging.table());
        if (mode == ExportSettings.Mode.UPDATE) {
            return new Counts(read, 0, 0, updated, deleted.matched(), 0, read - updated - deleted.matched(), 0);
        }
        return new Counts(
                read,
                0,
                upsert.insert(staging.table() + " w", load::warn),
                updated,
                deleted.matched(),
                0,
                discarded + deleted.skipped() + staging.knownRows(),
                0);
    }
}
