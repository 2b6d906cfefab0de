package io.hivecdc.source.table;

import io.hivecdc.database.CheckColumn;
import io.hivecdc.database.SourceColumn;
import io.hivecdc.ledger.ImportState;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.TableState;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnChange;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Columns;
import io.hivecdc.model.SourceDeletes;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.model.watermark.Watermark;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a read goes on from what the ledger holds, starts over, or must be refused. Until a table has
 * reached its readers, any change of its source starts over: that is how a user mends a first attempt.
 *
 * @param watermark the one to go on from; absent if no row is known to be loaded
 * @param startsOver whether the rows that are loaded count for nothing
 * @param reloads whether it starts over only because the source has changed, and not at the user's wish
 */
public record Continuity(@Nullable Watermark watermark, boolean startsOver, boolean reloads) {
    private static final Set<ColumnType> WRITTEN_VARIOUSLY =
            Set.of(ColumnType.TIMESTAMP, ColumnType.FLOAT, ColumnType.DOUBLE, ColumnType.BOOLEAN, ColumnType.BINARY);

    static final Continuity START_OVER = new Continuity(null, true, false);
    static final Continuity RELOAD = new Continuity(null, true, true);

    private Continuity(@Nullable Watermark watermark, boolean startsOver) {
        this(watermark, startsOver, false);
    }

    /** The check column is absent in a merge, and the floor is the one that the user asks for now. */
    static Continuity of(
            TableState state,
            SourceTable table,
            ImportMode mode,
            @Nullable CheckColumn check,
            Watermark.@Nullable Floor floor) {
        Source known = state.source();
        Watermark watermark = state.watermark();
        if (mode == ImportMode.FULL) {
            return START_OVER;
        }
        if (known != null && state instanceof ImportState imported && !imported.hasReachedReaders()) {
            boolean unchanged = isSame(known, table, mode)
                    && known.primaryKey().equals(table.primaryKey())
                    && known.nulledColumns().isEmpty()
                    && Columns.haveSameShape(Columns.live(imported.columns()), table.columns())
                    && (mode == ImportMode.LOG
                            || (watermark != null
                                    && Objects.equals(watermark.column(), check == null ? null : check.name())
                                    && Objects.equals(watermark.floor(), floor)));
            return unchanged ? new Continuity(watermark, false) : START_OVER;
        }
        if (known != null && !known.isContinuedBy(table.origin())) {
            throw ErrorCode.SETTING_CHANGED.refused(
                    "%s is loaded from %s, not from %s. Choose another Target Table, or run once"
                            + " with Import Mode Full to replace its rows.",
                    state.table(), known.name(), table.origin());
        }
        if (check == null) {
            return known == null ? START_OVER : new Continuity(watermark, false);
        }
        if (watermark != null && watermark.column() != null) {
            boolean replaced = watermark.column().equals(check.name())
                    ? watermark.kind() != check.kind()
                    : !table.hasColumn(watermark.column());
            if (replaced && state instanceof MergedTable) {
                return RELOAD;
            }
            watermark.requireColumn(check.name(), check.kind());
            return new Continuity(watermark, false);
        }
        // A merge may have kept rows that the source has lost, and a floor says that the earlier rows are there.
        return new Continuity(null, known == null || (known.mode() == ImportMode.FULL && floor == null));
    }

    static boolean isSame(Source known, SourceTable table, ImportMode mode) {
        return known.name().equals(table.origin()) && known.mode() == mode;
    }

    /** Refuses changes that could not be merged with the rows in Hive. */
    static void requireKey(
            MergedTable state,
            ColumnChange change,
            ImportMode mode,
            SourceDeletes deletes,
            @Nullable String deleteCondition) {
        List<String> key = state.key();
        if (key.isEmpty()
                && (mode == ImportMode.MERGE || (mode == ImportMode.LAST_MODIFIED && deletes != SourceDeletes.APPLY))) {
            throw ErrorCode.MISSING_KEY.refused(
                    "%s has no key, so an updated row would be there twice. Set Key Columns and run once with Import Mode Full; or set Import Mode to Last Modified and Source Deletes to Apply.",
                    state.table());
        }
        if (key.isEmpty() && deleteCondition != null) {
            throw ErrorCode.MISSING_KEY.refused(
                    "%s has no key by which Delete Condition could remove a row. Use Filter to leave"
                            + " rows out, or set Key Columns and run once with Import Mode Full.",
                    state.table());
        }
        for (Column column : state.keyColumns()) {
            if (change.newName(column.name())
                    .filter(name -> Columns.indexOf(Columns.live(change.columns()), name) >= 0)
                    .isEmpty()) {
                throw ErrorCode.COLUMN_MISMATCH.refused(
                        "The source has lost the key column %s. Put it back, or set other Key"
                                + " Columns and run once with Import Mode Full.",
                        column.sourceName());
            }
        }
    }

    /** Refuses to go on from a take-over whose keys are text that the source may write in another way. */
    static void requireSameKeyText(MergedTable state, SourceTable table) {
        for (SourceColumn column :
                state.source() instanceof Source.Classic ? table.sourceColumns() : List.<SourceColumn>of()) {
            ColumnType inSource = column.mapping().type();
            if (state.key().contains(column.hiveName())
                    && column.clearType().equals(ColumnType.STRING)
                    && WRITTEN_VARIOUSLY.contains(inSource)) {
                throw ErrorCode.TYPE_CHANGED.refused(
                        "The key column %s is a %s in the source, and text in the tables that were taken over. Sqoop writes such values in its own way, so a changed row could be there twice. Run once with Import Mode Full, which replaces all rows.",
                        column.name(), inSource);
            }
        }
    }
}
