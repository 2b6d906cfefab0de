package io.hivecdc.hive.objects;

import static java.util.Objects.requireNonNullElse;

import io.hivecdc.ledger.Contents;
import io.hivecdc.ledger.HiveState;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.Target;
import io.hivecdc.model.Column;
import io.hivecdc.model.Columns;
import io.hivecdc.model.MergeEngine;
import io.hivecdc.model.Versions;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.storage.partition.KeyRanges;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The user's settings for how a table is kept.
 *
 * @param keyColumns as typed; empty for the source's primary key
 * @param versionColumn as typed; null for the one that the source declares
 * @param workDatabase null for the default
 * @param rangeRows the size of a key range; 0 to leave the table as it is, and null to give ranges only to a large first load
 */
public record TargetSettings(
        List<String> keyColumns,
        @Nullable String versionColumn,
        @Nullable String workDatabase,
        PartitionSettings partitions,
        @Nullable Long rangeRows,
        MergeEngine engine,
        HistoryRequest history) {

    /** A first load of this size gets key ranges by itself. */
    private static final long RANGED_BYTES = 512 << 20;

    private static final long BYTES_PER_RANGE = 64 << 20;

    /** Returns the target with the key ranges that are asked for, or refuses them. A table that has them keeps them. */
    public Target withRanges(MergedTable state, Target target) {
        Target ranged = rangeRows == null
                ? withOwnRanges(state, target)
                : rangeRows == 0 ? target : target.withRangeRows(rangeRows);
        if (ranged.rangeRows() > 0
                && (target.partitioning() != null || !partitions.items().isEmpty())) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "%s cannot have both partitions and key ranges. Empty Partition Columns or Key Range Rows, whichever is new.",
                    state.table());
        }
        if (ranged.rangeRows() > 0
                && target.rangeRows() == 0
                && state.keptAs(target).firstKeyColumn().filter(KeyRanges::suit).isEmpty()) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "Key ranges need a key whose first column is text, a date, a timestamp or an exact number, and that of %s is %s. Empty Key Range Rows.",
                    state.table(), target.key());
        }
        return ranged;
    }

    /** Returns the target for a table that has a source, with its partitions as they are. Refuses settings that the rows in Hive contradict. */
    public Target resolve(MergedTable state, Source source) {
        Target stored = inUse(state);
        boolean replacing = state.history().awaitsReplacement();
        List<String> key = key(state, source, replacing);
        if (key.isEmpty() && source.mode() == ImportMode.MERGE) {
            throw ErrorCode.MISSING_KEY.refused(
                    "%s has no primary key. Set Key Columns to the columns that identify a row, or"
                            + " set Import Mode to Full.",
                    source.name());
        }
        if ((stored == null || replacing) && !Collections.disjoint(key, source.nulledColumns())) {
            throw ErrorCode.UNFIT_VALUE.refused(
                    "Unfit values in the key %s of %s were stored as NULL, which would merge their rows into one."
                            + " Correct them in the source, or give the column another type in Column Types.",
                    key, source.name());
        }
        String version = version(state, source, replacing ? null : stored);
        state.masks().requireUsable(key, version);
        if (version != null && key.isEmpty()) {
            throw ErrorCode.MISSING_KEY.refused(
                    "Version Column orders the rows of a key, and %s has none. Set Key Columns.", state.table());
        }
        if (stored == null) {
            return new Target(
                    requireNonNullElse(workDatabase, HiveState.defaultWorkDatabase(state.name())),
                    key,
                    version,
                    state.layout().partitioning(),
                    0,
                    history.resolve(state));
        }
        requireWorkDatabase(state, workDatabase);
        stored = stored.withHistory(history.resolve(state));
        if (Set.copyOf(key).equals(Set.copyOf(stored.key()))) {
            // The order matters only to key ranges, which follow the first column.
            boolean reorders =
                    !keyColumns.isEmpty() && ((rangeRows != null && rangeRows > 0) || stored.rangeRows() > 0);
            return stored.withKey(reorders ? key : stored.key()).withVersion(version);
        }
        if (!replacing) {
            throw ErrorCode.SETTING_CHANGED.refused(
                    "%s is merged by the key %s, and now the key would be %s. Set Key Columns as"
                            + " before, or run once with Import Mode Full to load the table under the new key.",
                    state.table(), stored.key(), key);
        }
        return stored.withKey(key).withVersion(version);
    }

    /** A version column may be added at any time. Once rows are ordered by one, it stays until they are replaced. */
    private @Nullable String version(MergedTable state, Source source, @Nullable Target stored) {
        String wanted = versionColumn == null
                ? source.version()
                : Versions.find(state.columns(), versionColumn).name();
        String kept = stored == null ? null : stored.version();
        if (kept != null && wanted != null && !kept.equals(wanted)) {
            throw ErrorCode.SETTING_CHANGED.refused(
                    "%s is ordered by the version %s. Set Version Column back to that, or load the whole table again under the new one.",
                    state.table(), kept);
        }
        return kept != null ? kept : wanted;
    }

    private List<String> key(MergedTable state, Source source, boolean replacing) {
        if (!keyColumns.isEmpty()) {
            return keyColumns.stream()
                    .map(typed -> Columns.find(state.columns(), typed, "Key Columns"))
                    .map(Column::name)
                    .distinct()
                    .toList();
        }
        Target stored = inUse(state);
        boolean keepsStored = stored != null
                && !replacing
                && (stored.key().isEmpty() || source.primaryKey().isEmpty());
        return stored != null && keepsStored ? stored.key() : source.primaryKey();
    }

    /** The generations of a large table then share the files that no change touches. */
    private Target withOwnRanges(MergedTable state, Target target) {
        Contents first = state.history().imported();
        boolean isDue = !state.isInUse()
                && first.batchBytes() > RANGED_BYTES
                && target.partitioning() == null
                && partitions.items().isEmpty()
                && state.keptAs(target).firstKeyColumn().filter(KeyRanges::suit).isPresent();
        return isDue
                ? target.withRangeRows(Math.ceilDiv(first.batchRows(), first.batchBytes() / BYTES_PER_RANGE))
                : target;
    }

    private static @Nullable Target inUse(MergedTable state) {
        return state.isInUse() ? state.target() : null;
    }

    public static void requireWorkDatabase(HiveState state, @Nullable String wanted) {
        if (wanted != null && !wanted.equals(state.workDatabase())) {
            throw ErrorCode.SETTING_CHANGED.refused(
                    "The helper tables of %s are in %s. Set Work Database back to that.",
                    state.table(), state.workDatabase());
        }
    }
}
