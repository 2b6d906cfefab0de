package io.hivecdc.source.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.hivecdc.database.CheckColumn;
import io.hivecdc.database.Sql;
import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.BatchState;
import io.hivecdc.ledger.ImportState;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.ledger.WarehouseLoad;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnChange;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Columns;
import io.hivecdc.model.SourceDeletes;
import io.hivecdc.model.Versions;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.mask.MaskSettings;
import io.hivecdc.model.mask.Masks;
import io.hivecdc.model.watermark.CheckValue;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.model.watermark.Watermark;
import io.hivecdc.model.watermark.Window;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what a poll reads, from what the ledger holds and what the source looks like now. */
public final class Planner {
    private final ImportState state;
    private final SourceSession session;
    private final Poll poll;
    private final @Nullable String deleteCondition;
    private final SourceTable table;
    private final Masks masks;
    private final @Nullable CheckColumn check;

    public Planner(ImportState state, SourceSession session, Poll poll, @Nullable String deleteCondition) {
        this(state, session, poll, deleteCondition, List.of(), MaskSettings.NONE);
    }

    /** @param asText decimals that have turned out to need the type string, with that type */
    public Planner(
            ImportState state,
            SourceSession session,
            Poll poll,
            @Nullable String deleteCondition,
            List<Column> asText,
            MaskSettings masking) {
        this.state = state;
        this.session = session;
        this.poll = poll;
        this.deleteCondition = deleteCondition;
        boolean takenOver = state instanceof MergedTable merged && merged.takeOver() != null;
        List<Column> known = state instanceof BatchState
                ? Stream.concat(state.columns().stream(), asText.stream()).toList()
                : List.of();
        SourceTable clear = session.describe(poll.selection(), known);
        masks = state instanceof BatchState stored ? TableMasks.of(stored, clear, masking) : Masks.NONE;
        table = clear.masked(masks, masking.key()).keepingTypes(takenOver ? state.columns() : List.of());
        check = poll.window() == null
                ? null
                : session.checkColumn(table, poll.window().column());
        if (check != null && masks.of(check.name()).isPresent()) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "The check column %s cannot be masked, since its greatest value is stored as the watermark. Choose another Check Column, or set Import Mode to Merge.",
                    check.name());
        }
    }

    /** Returns the masks with which it reads. */
    public Masks masks() {
        return masks;
    }

    /** Plans the read of the window. A Hive table is loaded again where the window alone would leave it wrong.
     *
     * @param hasEarlierRows tells whether that table may have rows before its initial watermark
     */
    public ReadPlan ofWindow(SourceDeletes sourceDeletes, Predicate<MergedTable> hasEarlierRows) {
        // A watermark that no import committed has no rows behind it. Without a window, a warehouse takes all rows
        // anew.
        Continuity continuity = state.source() == null || (poll.window() == null && state instanceof WarehouseLoad)
                ? Continuity.START_OVER
                : continuity();
        boolean keepsColumns = state instanceof BatchState && (state.hasReachedReaders() || !continuity.startsOver());
        List<Column> known = keepsColumns ? state.columns() : List.of();
        if (!(state instanceof MergedTable merged)) {
            return plan(
                    poll,
                    continuity,
                    ColumnChange.inPlace(
                            poll.mode() == ImportMode.FULL
                                    ? known.stream().map(this::orText).toList()
                                    : known,
                            table.columns()),
                    List.of());
        }
        // The tables of a take-over may have columns that their source never had.
        ColumnChange change = merged.source() instanceof Source.Classic
                ? ColumnChange.inPlace(known, table.columns())
                : ColumnChange.between(known, table.columns());
        ColumnChange marked = sourceDeletes == SourceDeletes.MARK ? change.markingDeletes() : change;
        if (merged.target() == null) {
            // While the key is open, stored rows can be carried over only where they are merely appended.
            boolean reloads = merged.checks().reload() != null
                    && !continuity.startsOver()
                    && poll.mode() == ImportMode.APPEND
                    && table.primaryKey().isEmpty();
            return plan(poll, reloads ? Continuity.RELOAD : continuity, marked, table.primaryKey());
        }
        List<String> key = merged.key().stream()
                .flatMap(name -> change.newName(name).stream())
                .toList();
        if (continuity.startsOver() && !continuity.reloads()) {
            return plan(poll, continuity, marked, key);
        }
        Continuity.requireKey(merged, change, poll.mode(), sourceDeletes, deleteCondition);
        Continuity.requireSameKeyText(merged, table);
        Watermark before = continuity.watermark();
        boolean fallen =
                before != null && poll.window() != null && poll.window().hasFallenBehind(before);
        if (continuity.reloads()
                || merged.checks().reload() != null
                || change.reshapes()
                || (poll.mode() == ImportMode.LOG && isFilled(change.added(), ""))
                || (fallen && key.isEmpty())
                || (before != null && (isFloorLowered(merged, poll) || isFilledBehind(change.added(), before)))) {
            return plan(
                    poll.withFloor(before == null ? null : floorOfReload(merged, before, hasEarlierRows)),
                    Continuity.RELOAD,
                    marked,
                    key);
        }
        if (before != null && fallen) {
            Watermark lowered = before.withValue(
                            CheckValue.textOf(requireNonNull(poll.window()).to()))
                    .withHashes(null)
                    .withHolds(List.of());
            return plan(poll, new Continuity(lowered, false, false), marked, key);
        }
        return plan(poll, continuity, marked, key);
    }

    /**
     * Plans a comparison's read of all rows, with the watermark that the next poll will have.
     *
     * @param withEarlierRows whether to read those before the initial watermark too
     */
    public ReadPlan ofAllRows(boolean withEarlierRows) {
        Source known = requireNonNull(state.source());
        if (!known.isContinuedBy(table.origin())) {
            throw ErrorCode.SETTING_CHANGED.refused(
                    "%s is loaded from %s, not from %s. Audit it against the database table that it is loaded from.",
                    state.table(), known.name(), table.origin());
        }
        MergedTable merged = TableKind.MERGED.of(state);
        Continuity continuity = continuity();
        // The tables that were taken over held the earlier rows.
        Watermark.Floor floor = poll.window() == null || merged.takeOver() != null
                ? null
                : poll.window().floor(continuity.watermark());
        Sql condition = withEarlierRows || floor == null || check == null ? null : session.from(check, null, floor);
        return new ReadPlan(
                poll,
                new SourceQuery(table, check, condition, deleteCondition, false),
                ColumnChange.inPlace(state.columns(), table.columns()),
                merged.key(),
                continuity,
                null,
                List.of(),
                floor,
                false);
    }

    /** Where all files are replaced, any column may become text. */
    private Column orText(Column old) {
        return table.columns().stream()
                .filter(now -> now.name().equals(old.name()) && now.type().equals(ColumnType.STRING))
                .findAny()
                .orElse(old);
    }

    private Continuity continuity() {
        return Continuity.of(
                state,
                table,
                poll.mode(),
                check,
                poll.window() == null ? null : poll.window().floor());
    }

    private ReadPlan plan(Poll read, Continuity continuity, ColumnChange change, List<String> key) {
        Window window = read.window();
        Watermark before = continuity.watermark();
        if (window == null || check == null) {
            return new ReadPlan(
                    read,
                    new SourceQuery(table, null, null, deleteCondition, false),
                    change,
                    key,
                    continuity,
                    null,
                    List.of(),
                    null,
                    false);
        }
        List<String> open = before == null ? List.of() : session.openTransactions();
        // Without a key only the hashes keep a row from arriving twice, so a longer lookback cannot reach behind them.
        CheckValue hashed = key.isEmpty() && before != null ? before.startOfHashes() : null;
        CheckValue start = CheckValue.greatest(window.start(before), hashed);
        CheckValue nextStart = CheckValue.greatest(
                window.start(window.afterChanges(before).heldBy(open, before, read.openedAt())), hashed);
        Watermark.Floor floor = window.floor(before);
        // Before the first reconcile, Key Columns may yet turn out to be others than the primary key.
        boolean keyIsOpen = state instanceof MergedTable && !state.hasReachedReaders();
        // In Append, a table without any key would get a resent row twice.
        boolean mayGetKey = keyIsOpen && (!key.isEmpty() || read.mode() == ImportMode.LAST_MODIFIED);
        boolean keysRepeat = mayGetKey || (!key.isEmpty() && !Batch.isUnique(key, table.uniqueBy(change.columns())));
        boolean resendsNewer = keysRepeat && before != null;
        boolean mayMerge = keysRepeat || keyIsOpen || state instanceof WarehouseLoad;
        // Of two rows with one rank the later wins, so the source must sort what the ranks cannot.
        boolean ordered = resendsNewer || (mayMerge && Versions.outgrowsRank(window.to()));
        Sql condition = before == null && floor == null ? null : session.from(check, start, floor);
        return new ReadPlan(
                read,
                new SourceQuery(table, check, condition, deleteCondition, ordered),
                change,
                key,
                continuity,
                nextStart,
                open,
                floor,
                resendsNewer);
    }

    /** Tells whether Initial Watermark was cleared or set back, which asks for the rows before it. */
    public static boolean isFloorLowered(MergedTable merged, Poll poll) {
        Window window = poll.window();
        Watermark before = merged.watermark();
        Watermark.Floor old =
                before == null || window == null || before.kind() != window.kind() ? null : before.floor();
        if (window == null || old == null || merged.takeOver() != null) {
            return false;
        }
        return window.floor() == null
                || window.kind()
                        .parse(window.floor().value())
                        .isBefore(window.kind().parse(old.value()));
    }

    /** A reload reads all that the table has held. */
    private Watermark.@Nullable Floor floorOfReload(
            MergedTable merged, Watermark before, Predicate<MergedTable> hasEarlierRows) {
        if (before.floor() == null || hasEarlierRows.test(merged)) {
            return null;
        }
        return isFloorLowered(merged, poll) ? requireNonNull(poll.window()).floor() : before.floor();
    }

    /** Tells whether a new column has a value, such as its default, in a row that the window does not hold. */
    private boolean isFilledBehind(List<Column> added, Watermark before) {
        if (added.isEmpty() || check == null || poll.window() == null) {
            return false;
        }
        // Without a key, a row that is read again is not loaded again, so the window's rows count too.
        String behind = state instanceof MergedTable merged && merged.key().isEmpty()
                ? ""
                : " AND CASE WHEN " + session.from(check, poll.window().start(before), null) + " THEN 1 ELSE 0 END = 0";
        return isFilled(added, behind);
    }

    /** @param behind SQL that narrows the rows, beginning with AND */
    private boolean isFilled(List<Column> added, String behind) {
        String filled = table.sourceColumns().stream()
                .filter(column -> Columns.indexOf(added, column.column().name()) >= 0)
                .map(column -> column.sql() + " IS NOT NULL")
                .collect(joining(" OR "));
        return !filled.isEmpty()
                && session.reading(table.name(), table.remedy() + ".")
                        .first("SELECT 1 FROM " + table.sql() + table.where(Sql.of("(" + filled + ")" + behind)))
                        .isPresent();
    }
}
