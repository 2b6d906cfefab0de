package io.hivecdc.source.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import io.hivecdc.database.CheckColumn;
import io.hivecdc.ledger.BatchState;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.ledger.TableLedger;
import io.hivecdc.ledger.TableState;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.model.Selection;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.watermark.CheckKind;
import io.hivecdc.model.watermark.CheckValue;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.model.watermark.Lookback;
import io.hivecdc.model.watermark.Watermark;
import io.hivecdc.model.watermark.Window;
import java.sql.Connection;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Opens a source's next window, and commits one that something other than an import has read. */
public final class Polling {
    private static final String ALL_ROWS = "1 = 1";
    private static final String NO_ROWS = "1 = 0";

    private Polling() {}

    /** The user's settings. The zone is that of a check column which has none of its own. */
    public record Request(
            Selection selection,
            ImportMode mode,
            @Nullable String checkColumn,
            @Nullable String initialWatermark,
            @Nullable Lookback lookback,
            @Nullable ZoneId zone) {

        /** Where no check column is named, it takes a usual one. Without one each poll compares the whole table. */
        Request completedFor(SourceTable table, TableState state) {
            if (mode != ImportMode.LAST_MODIFIED || checkColumn != null) {
                return this;
            }
            String found = UsualCheckColumn.of(table, state).orElse(null);
            boolean hasKey = (state instanceof MergedTable loaded && loaded.target() != null)
                    ? !loaded.key().isEmpty()
                    : !table.primaryKey().isEmpty();
            ImportMode whole = hasKey ? ImportMode.MERGE : ImportMode.FULL;
            return new Request(
                    selection,
                    found != null || initialWatermark != null ? mode : whole,
                    found,
                    initialWatermark,
                    lookback,
                    zone);
        }

        /** Returns the one full load that an operator's reload stands for. */
        Request inFull() {
            return new Request(
                    selection, ImportMode.FULL, mode == ImportMode.MERGE ? null : checkColumn, null, lookback, zone);
        }
    }

    /**
     * An opened window.
     *
     * @param from the least check value to read; absent for no bound
     * @param condition SQL that selects the window's rows in the source
     * @param uncheckedRows rows with no check value that this window leaves out
     * @param sourceEnd the source's greatest check value, if that lies before the window, so that changes go unseen
     * @param isCompared whether the target is compared with the source, which finds what the windows miss
     */
    public record Opened(
            Poll poll,
            @Nullable CheckValue from,
            String condition,
            long uncheckedRows,
            @Nullable CheckValue sourceEnd,
            boolean isCompared) {
        static Opened allRows(Poll poll) {
            return new Opened(poll, null, ALL_ROWS, 0, null, false);
        }
    }

    /** Looks at the source and the ledger, and changes neither. The source of a paused table may be down. */
    public static Opened open(TableLedger ledger, Callable<Connection> sourcePool, Request request) {
        TableState state = ledger.read();
        state.requireActive();
        try (SourceSession source = SourceSession.open(sourcePool)) {
            return open(state, source, request, state.control().reloadDue() ? Request::inFull : asked -> asked, ledger);
        }
    }

    /** The same on an open session, as asked: it heeds neither a pause nor a reload. */
    public static Opened open(TableLedger ledger, SourceSession source, Request request) {
        return open(ledger.read(), source, request, asked -> asked, ledger);
    }

    private static Opened open(
            TableState state, SourceSession source, Request given, UnaryOperator<Request> order, TableLedger ledger) {
        SourceTable table =
                source.describe(given.selection(), state instanceof BatchState loaded ? loaded.columns() : List.of());
        Request request = order.apply(given.completedFor(table, state));
        Instant now = ledger.now();
        ImportMode mode = request.mode();
        // A full load notes a watermark if it can, so that an incremental mode may go on from it.
        if (mode == ImportMode.MERGE || (mode == ImportMode.FULL && request.checkColumn() == null)) {
            return Opened.allRows(new Poll(state.epoch(), request.selection(), mode, now, null));
        }
        if (request.checkColumn() == null) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "Check Column is empty. Name a column of %s that grows with each change, or set Import Mode to Full or Merge.",
                    table.name());
        }
        CheckColumn check = source.checkColumn(table, request.checkColumn());
        Optional<Lookback> chosen = Optional.ofNullable(request.lookback())
                .map(typed -> Lookback.choose(typed, check.column().name(), check.kind()));
        String firstValue = request.initialWatermark() == null ? lastValueOfSqoop(state) : request.initialWatermark();
        Watermark.Floor initial = firstValue == null || mode == ImportMode.FULL
                ? null
                : Watermark.Floor.at(check.parse(firstValue, requireNonNullElse(request.zone(), ZoneOffset.UTC)), mode);
        Watermark watermark = Continuity.of(state, table, mode, check, initial).watermark();

        WindowProbe probe = source.probe(table, check);
        CheckValue greatest = probe.greatest(now, request.zone());
        Lookback lookback = chosen.orElseGet(() -> Lookback.byDefault(check.kind(), greatest, now));
        CheckValue position = watermark == null ? null : watermark.position();
        boolean fallen =
                greatest != null && position != null && greatest.isBefore(lookback.behind(position, check.kind()));
        // A Hive table follows its source down. Other targets would get rows twice.
        boolean isCompared = state instanceof MergedTable;
        CheckValue to = fallen && isCompared ? greatest : CheckValue.greatest(position, greatest);
        CheckValue nextStart = to == null ? null : lookback.behind(to, check.kind());
        String signature = digest(
                probe.figures(nextStart, now),
                CheckValue.textOf(nextStart),
                lookback.text(),
                mode,
                request.selection(),
                table.columns(),
                table.primaryKey());
        boolean settled = watermark != null
                && watermark.observation().settled()
                && watermark.observation().signature().equals(signature);
        ZoneId zone = check.kind() == CheckKind.TIMESTAMP || check.kind() == CheckKind.DATE ? request.zone() : null;
        Window window = new Window(check.name(), check.kind(), zone, lookback, to, initial, signature, now, settled);
        Poll poll = new Poll(state.epoch(), request.selection(), mode, now, window);
        if (watermark == null && initial == null) {
            return Opened.allRows(poll);
        }
        CheckValue from = window.start(watermark);
        return new Opened(
                poll,
                from,
                settled
                        ? NO_ROWS
                        : source.from(check, from, window.floor(watermark)).text(),
                probe.uncheckedRows(),
                fallen && !isCompared ? greatest : null,
                isCompared);
    }

    /**
     * Moves the watermark to the end of a window whose rows the caller has delivered. A table that an import feeds is
     * left alone: its watermark moves only with a batch.
     */
    public static void commit(TableLedger ledger, Poll poll) {
        Window window = poll.window();
        if (window != null && window.settled()) {
            return;
        }
        try (TableWriter<TableState> writer = ledger.acquire("a watermark", TableKind.ANY)) {
            writer.update(state -> state.epoch() != poll.epoch() || state.source() != null
                    ? state
                    : state.movedTo(
                            window == null
                                    ? null
                                    : window.afterNoChange(poll.mode() == ImportMode.FULL ? null : state.watermark())));
        }
    }

    private static @Nullable String lastValueOfSqoop(TableState state) {
        return state instanceof MergedTable table
                        && table.source() instanceof Source.Classic
                        && table.takeOver() != null
                ? table.takeOver().lastValue()
                : null;
    }

    public static String digest(@Nullable Object... parts) {
        return Hashing.murmur3_128().hashString(Arrays.toString(parts), UTF_8).toString();
    }
}
