package io.hivecdc.pipeline.log;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Comparators;
import io.hivecdc.api.Storage;
import io.hivecdc.ledger.Checks;
import io.hivecdc.ledger.Control;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.ledger.TableLedger;
import io.hivecdc.ledger.TableState;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnChange;
import io.hivecdc.model.Columns;
import io.hivecdc.model.Selection;
import io.hivecdc.model.SystemColumns;
import io.hivecdc.model.mask.Masks;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.pipeline.compare.CheckedImport;
import io.hivecdc.pipeline.ingest.ImportResult;
import io.hivecdc.pipeline.ingest.ImportSettings;
import io.hivecdc.pipeline.ingest.TableImport;
import io.hivecdc.pipeline.privacy.Erasing;
import io.hivecdc.source.log.LoggedChange;
import io.hivecdc.source.log.Snapshot;
import io.hivecdc.source.log.SortedChanges;
import io.hivecdc.source.table.KeyedRows;
import io.hivecdc.source.table.Poll;
import io.hivecdc.source.table.SchemaListing;
import io.hivecdc.source.table.SourceSession;
import io.hivecdc.source.table.SourceTable;
import io.hivecdc.source.table.TableMasks;
import io.hivecdc.source.table.TableSetting;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings one table to the state of a snapshot.
 *
 * @param sourceIdentity see {@link io.hivecdc.database.LogDialect#loggable}. A table without one is read in full, after each start and once per Publish Interval.
 */
record LoggedTable(
        SchemaListing.Listed listed,
        @Nullable String sourceIdentity,
        TableLedger ledger,
        Storage storage,
        LogSettings settings,
        Instant startedAt) {

    String sourceName() {
        return listed.address().name();
    }

    /**
     * @param changes it takes those at the head that are this table's
     * @param lacksChanges whether earlier changes have passed it by, so that it has to be compared
     */
    CheckedImport.Result update(Snapshot snapshot, SortedChanges changes, boolean lacksChanges) {
        TableState stored = ledger.read();
        stored.requireActive();
        MergedTable state = TableKind.MERGED.of(stored);
        ImportSettings imports = settings.imports().apply(listed);
        snapshot.beginTable(listed.address());
        Poll logged = poll(state, ImportMode.LOG, snapshot);
        boolean hasOtherColumns;
        boolean isKeyed;
        try (SourceSession source = SourceSession.open(snapshot)) {
            SourceTable clear = source.describe(logged.selection(), state.columns());
            Masks masks = TableMasks.of(state, clear, imports.masking());
            SourceTable table = clear.masked(masks, imports.masking().key());
            hasOtherColumns = state.source() == null
                    || !masks.equals(state.masks())
                    || !Columns.haveSameShape(
                            state.columns(), withMark(ColumnChange.between(state.columns(), table.columns()), state));
            isKeyed = sourceIdentity != null && hasPrimaryKey(state, table);
        }
        boolean readsAll = !isKeyed || state.control().reloadDue();
        if (readsAll && !hasOtherColumns && !isFullLoadDue(state)) {
            return new CheckedImport.Result(ImportResult.NOTHING_READ, null, 0);
        }
        noteWholeChanges(state, changes, lacksChanges && !readsAll);
        Iterator<KeyedRows.Key> keys = keys(changes, snapshot);
        return CheckedImport.run(
                new TableImport(
                        ledger,
                        storage,
                        snapshot,
                        readsAll ? poll(state, ImportMode.FULL, snapshot) : logged,
                        imports,
                        rows -> {},
                        keys.hasNext() || hasOtherColumns ? keys : null),
                settings.verifyIntervals().apply(listed));
    }

    private static List<Column> withMark(ColumnChange change, MergedTable state) {
        return (state.columns().contains(SystemColumns.DELETED_AT) ? change.markingDeletes() : change).columns();
    }

    /** The log names rows by their primary key alone. */
    private boolean hasPrimaryKey(MergedTable state, SourceTable table) {
        ColumnChange change = ColumnChange.between(state.columns(), table.columns());
        // Until the first reconcile, only the table's own settings can name another key.
        Stream<String> names = state.hasReachedReaders()
                ? state.key().stream().map(name -> change.newName(name).orElse(name))
                : Selection.splitList(listed.settings().getOrDefault(TableSetting.KEY_COLUMNS, "")).stream()
                        .map(typed -> Columns.lookUp(table.columns(), typed)
                                .map(Column::name)
                                .orElse(typed));
        Set<String> key = names.collect(toSet());
        boolean isKeyKnown = state.hasReachedReaders() || !key.isEmpty();
        return !table.primaryKey().isEmpty() && (!isKeyKnown || key.equals(Set.copyOf(table.primaryKey())));
    }

    private boolean isFullLoadDue(MergedTable state) {
        Control.Held held = state.control().held();
        return state.control().reloadDue()
                || Erasing.awaitsSource(state)
                || (held != null && held.allowed())
                || state.checks().reload() != null
                || state.checks()
                        .isOlderThan(
                                Comparators.min(state.checks().interval(), Duration.between(startedAt, ledger.now())),
                                ledger.now());
    }

    /** Orders the reload after a TRUNCATE, or a comparison. Either then stays due in the table's ledger until it is done. */
    private void noteWholeChanges(MergedTable seen, SortedChanges changes, boolean lacksChanges) {
        Set<LoggedChange.Kind> kinds = EnumSet.noneOf(LoggedChange.Kind.class);
        changes.takeWhile(change -> isOwn(change) && !change.kind().hasKey(), change -> kinds.add(change.kind()));
        if (seen.source() == null || (kinds.isEmpty() && !lacksChanges)) {
            return;
        }
        try (TableWriter<MergedTable> writer = ledger.acquire("an import", TableKind.MERGED)) {
            writer.update(state -> kinds.contains(LoggedChange.Kind.TRUNCATE)
                    ? state.reloading(Checks.Reload.OUTDATED)
                            .withControl(control -> control.withHeld(
                                    new Control.Held(state.history().contents().baseRows(), true)))
                    : state.withChecks(Checks::wholeAtOnce));
        }
    }

    /** Returns each key once. */
    private Iterator<KeyedRows.Key> keys(SortedChanges changes, Snapshot snapshot) {
        return new AbstractIterator<>() {
            private boolean isShown;
            private boolean isDeleted;
            private long committedAt;

            @Override
            protected KeyedRows.@Nullable Key computeNext() {
                LoggedChange first = changes.first();
                if (first == null || !isOwn(first)) {
                    return endOfData();
                }
                isShown = false;
                isDeleted = false;
                committedAt = 0;
                changes.takeWhile(change -> isOwn(change) && change.key().equals(first.key()), change -> {
                    isShown |= snapshot.shows(change);
                    committedAt = Math.max(committedAt, snapshot.shows(change) ? change.committedAt() : 0);
                    isDeleted |= change.kind() == LoggedChange.Kind.DELETE;
                });
                return new KeyedRows.Key(first.key(), isShown && !isDeleted, committedAt);
            }
        };
    }

    private boolean isOwn(LoggedChange change) {
        return change.table().equals(sourceName());
    }

    private Poll poll(MergedTable state, ImportMode mode, Snapshot snapshot) {
        Map<TableSetting, String> own = listed.settings();
        Selection selection = new Selection(
                listed.source(),
                null,
                Selection.splitList(own.getOrDefault(TableSetting.COLUMNS, "")),
                own.get(TableSetting.FILTER),
                own.get(TableSetting.COLUMN_TYPES),
                own.get(TableSetting.LOAD_TIME_COLUMN));
        return new Poll(state.epoch(), selection, mode, snapshot.takenAt(), null);
    }
}
