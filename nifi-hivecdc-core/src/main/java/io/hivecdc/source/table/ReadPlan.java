package io.hivecdc.source.table;

import static java.util.Objects.requireNonNull;

import io.hivecdc.ledger.Source;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnChange;
import io.hivecdc.model.Columns;
import io.hivecdc.model.watermark.CheckValue;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.model.watermark.Watermark;
import io.hivecdc.model.watermark.Window;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What to read for a poll, decided from the ledger as it stands under the lease. {@link Planner} makes it.
 *
 * @param key the columns by which rows are merged, as far as they are known yet
 * @param nextStart where the read after this one will begin; absent for no bound
 * @param openTransactions those of the source that may yet commit rows which this read does not see
 * @param floor the check value before which a comparison expects no rows in Hive
 * @param resendsNewer true if a late row takes the newer loaded rows with it, since it may be an old version of one of them
 */
public record ReadPlan(
        Poll poll,
        SourceQuery query,
        ColumnChange change,
        List<String> key,
        Continuity continuity,
        @Nullable CheckValue nextStart,
        List<String> openTransactions,
        Watermark.@Nullable Floor floor,
        boolean resendsNewer) {
    private static final Pattern MOVED_BY_UPDATES = Pattern.compile("(^|_|last)(update|modif|changed?(_|$))");

    public SourceTable table() {
        return query.table();
    }

    ReadPlan reading(SourceQuery other) {
        return new ReadPlan(poll, other, change, key, continuity, nextStart, openTransactions, floor, resendsNewer);
    }

    /** Returns the {@link TableRows#rank} at which the lookback begins. Call it only for a read that goes on from a watermark. */
    public long rankOfStart() {
        return requireNonNull(query.check()).rank(requireNonNull(poll.window()).start(before()));
    }

    /** Returns the table's columns after this read. */
    public List<Column> columns() {
        return change.columns();
    }

    /** Returns the watermark to go on from; null if every row is new. */
    public @Nullable Watermark before() {
        return continuity.watermark();
    }

    /** Tells whether the rows replace those that are loaded. */
    public boolean startsOver() {
        return continuity.startsOver();
    }

    /** Tells whether it starts over by itself, because the source or its columns have changed. */
    public boolean reloads() {
        return continuity.reloads();
    }

    /** Tells whether the source fills a column. It does not fill the load time, which differs with each read. */
    public boolean isFromSource(Column column) {
        return table().sourceColumns().stream()
                .anyMatch(own -> own.column().name().equals(column.name()));
    }

    /**
     * Without a key, returns the positions of the columns that may show a new row to be a lost one, updated. They count only
     * if no two rows agree on them, in the source or in Hive. It is empty where the check value alone shows that.
     */
    public List<Integer> standInKey() {
        Window window = poll.window();
        int check = window == null || !key.isEmpty() ? -1 : Columns.indexOf(columns(), window.column());
        int first = IntStream.range(0, columns().size())
                .filter(column -> column != check && isFromSource(columns().get(column)))
                .findFirst()
                .orElse(-1);
        if (window == null || check < 0 || first < 0) {
            return List.of();
        }
        if (updatesMoveCheckValue()) {
            return List.of(first);
        }
        return window.kind().tellsUpdates() ? List.of() : List.of(first, check);
    }

    /** Tells whether the check column's name says that an update moves it. */
    public boolean updatesMoveCheckValue() {
        return poll.window() != null
                && MOVED_BY_UPDATES.matcher(poll.window().column()).find();
    }

    /** Tells whether this read replaces rows of another source or mode. */
    public boolean replaces(@Nullable Source known) {
        return startsOver() && known != null && !Continuity.isSame(known, table(), poll.mode());
    }

    /** Returns the watermark for a read that found new rows, without its hashes. */
    @Nullable
    Watermark afterChanges() {
        if (poll.window() != null) {
            return held(poll.window().afterChanges(before()));
        }
        return poll.mode() == ImportMode.MERGE ? Watermark.withoutColumn(poll.openedAt()) : null;
    }

    /** Returns the watermark for a read that makes no batch. */
    public @Nullable Watermark afterNoChange() {
        return poll.window() == null ? before() : held(poll.window().afterNoChange(before()));
    }

    private Watermark held(Watermark next) {
        return next.heldBy(openTransactions, before(), poll.openedAt());
    }
}
