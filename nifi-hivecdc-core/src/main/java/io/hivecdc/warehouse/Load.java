package io.hivecdc.warehouse;

import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.ledger.TableState;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.ledger.WarehouseLoad;
import io.hivecdc.model.Column;
import io.hivecdc.model.SourceDeletes;
import io.hivecdc.model.failure.Causes;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.UnavailableException;
import io.hivecdc.source.Position;
import io.hivecdc.source.table.LateRows;
import io.hivecdc.source.table.Planner;
import io.hivecdc.source.table.Poll;
import io.hivecdc.source.table.ReadPlan;
import io.hivecdc.source.table.SourceSession;
import io.hivecdc.source.table.SplitRead;
import io.hivecdc.source.table.TableSource;
import io.hivecdc.source.table.WindowMemory;
import java.io.IOException;
import java.sql.Connection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run into a warehouse table, under the lease of its name. The ledger is written after the warehouse has committed. */
public final class Load implements AutoCloseable {
    private final LoadRequest request;
    private final TableWriter<WarehouseLoad> writer;
    private final Warehouse warehouse;
    private final WarehouseTable target;
    private final Journal journal;
    private @Nullable Staging staging;
    private long lateBelow;

    /** Commits the rows of a window. */
    public interface WindowWork {
        /** Returns the target's columns from which it has hashed the rows, if it has. */
        List<Column> write(ReadPlan plan, WindowSource source) throws IOException;
    }

    /** Opens a window with the memory that the load needs. */
    public interface WindowSource {
        TableSource open(WindowMemory memory) throws IOException;
    }

    private Load(LoadRequest request, TableWriter<TableState> lease, Warehouse warehouse) {
        this.request = request;
        this.warehouse = warehouse;
        this.target = warehouse.table(request.table(), request.property());
        warehouse.requireTransactional(target);
        this.writer = lease.as(TableKind.loadOf(target.toString()));
        this.journal = new Journal(warehouse, target.address(), writer.state().table());
    }

    /** The step names the work, for whoever has to wait for the lease. */
    public static Load begin(LoadRequest request, String step) {
        TableWriter<TableState> writer = request.ledger().acquire(step, TableKind.ANY);
        Warehouse warehouse = null;
        try {
            warehouse = Warehouse.open(request.pool());
            return new Load(request, writer, warehouse);
        } catch (RuntimeException failure) {
            if (warehouse != null) {
                warehouse.close();
            }
            writer.close();
            throw failure;
        }
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    public WarehouseTable target() {
        return target;
    }

    public Journal journal() {
        return journal;
    }

    /**
     * Returns the memory of its files.
     *
     * @param inDirectory false if the next files come by themselves, as FlowFiles do
     * @param isFullExtract tells that by a file's name
     */
    public FileTable files(boolean inDirectory, Predicate<String> isFullExtract) {
        return new FileTable(warehouse, journal, inDirectory, isFullExtract);
    }

    /** Returns the columns that the last window's work returned. */
    public List<Column> hashedColumns() {
        return writer.state().columns();
    }

    /** Returns the rank below which the staged rows are read again only to find the late ones among them; 0 if none are. */
    public long lateBelow() {
        return lateBelow;
    }

    public Instant now() {
        return writer.now();
    }

    public void warn(String message) {
        request.listener().warn(message);
    }

    /** Tells whether this very run has committed before, and only its reply or its ticket was lost. */
    public boolean isRepeated() {
        return journal.hasCommitted(request.ticket());
    }

    public Staging stage(List<WarehouseColumn> columns) {
        staging = new Staging(warehouse, columns, request.chunkRows(), rows -> {
            request.listener().read(rows);
            request.ledger().addRowsRead(rows);
        });
        return staging;
    }

    /** Stores the position and runs the work in one transaction, and drops the scratch tables after it. */
    public void commit(Position end, Supplier<Counts> work) {
        commit(() -> {
            store(end);
            return work.get();
        });
    }

    /** The same for work that reads no source. */
    public void commit(Supplier<Counts> work) {
        writer.renew();
        Counts counts = journal.commit(request.ticket(), now(), work);
        request.listener().committed(counts, target.toString(), staging == null ? "" : staging.method());
        staging = null;
        warehouse.dropScratch();
    }

    /** Runs a correction of loaded rows in one transaction, after any other load of the target. It does not count as a run. */
    public void correct(Runnable work) {
        writer.renew();
        warehouse.inTransaction(() -> {
            journal.lockTarget();
            work.run();
            return true;
        });
        warehouse.dropScratch();
    }

    /** Stores the position after a read that had no rows. It does not count as a run. */
    public void commit(Position end) {
        warehouse.inTransaction(() -> {
            store(end);
            return true;
        });
    }

    /**
     * Has the work commit a poll's rows, and then moves the watermark. It is not called if there is nothing to read.
     *
     * @param mayReadAgain whether rows that were loaded long ago do no harm when they come again
     */
    public void readWindow(Poll poll, Callable<Connection> sourcePool, boolean mayReadAgain, WindowWork work) {
        WarehouseLoad state = writer.state();
        boolean behind = journal.total() < state.rows();
        if (behind) {
            warn(
                    "The warehouse knows of fewer rows for %s than the ledger does, as after a restore. All rows are read again."
                            .formatted(target));
        } else if (state.epoch() != poll.epoch()) {
            return;
        }
        try (SourceSession session = SourceSession.open(sourcePool)) {
            ReadPlan window = new Planner(behind ? state.withWatermark(null) : state, session, poll, null)
                    .ofWindow(SourceDeletes.KEEP, table -> true);
            LateRows late = LateRows.find(session, window, state.behind());
            boolean isSettled = !behind
                    && poll.window() != null
                    && poll.window().settled()
                    && poll.mode().isIncremental();
            if (isSettled && late.rows() == 0) {
                if (!late.next().equals(state.behind())) {
                    writer.update(now -> now.withBehind(late.next()));
                }
                return;
            }

            boolean isRepeated = isRepeated();
            ReadPlan plan = isRepeated || late.rows() == 0 ? window : catchUp(window, late, session, mayReadAgain);
            List<Column> hashed = isRepeated
                    ? state.columns()
                    : work.write(
                            plan,
                            memory -> new TableSource(
                                    session,
                                    sourcePool,
                                    plan,
                                    SplitRead.whole(plan.query()),
                                    memory,
                                    now().truncatedTo(ChronoUnit.SECONDS)));
            Source source = new Source.Database(
                    plan.table().origin(), poll.mode(), plan.table().primaryKey(), List.of(), null);
            writer.update(now -> now.withRead(source, hashed)
                    .withWatermark(plan.afterNoChange())
                    .withRows(journal.total())
                    // The first attempt may have read before some of the counted rows came.
                    .withBehind(isRepeated && mayReadAgain ? late.unread(state.behind()) : late.next()));
        } catch (IOException failure) {
            throw unreadable(poll.selection().name(), failure);
        }
    }

    public static UnavailableException unreadable(String input, IOException failure) {
        return ErrorCode.STORAGE_UNAVAILABLE.unavailable(
                failure,
                "Could not read %s: %s. Check that it is there, and that NiFi may read it.",
                input,
                Causes.describe(failure));
    }

    @Override
    public void close() {
        try (writer) {
            warehouse.close();
        }
    }

    private ReadPlan catchUp(ReadPlan window, LateRows late, SourceSession session, boolean mayReadAgain) {
        String found = "%s rows have appeared in %s behind the lookback"
                .formatted(late.rows(), window.poll().selection().name());
        if (!mayReadAgain) {
            warn(
                    "%s, and cannot be told from those that %s has. Load them by other means, and raise Lookback to cover such delays."
                            .formatted(found, target));
            return window;
        }
        warn(
                "%s, so earlier rows are read again. If this recurs, raise Lookback, or choose a Check Column that says when a row was written."
                        .formatted(found));
        lateBelow = window.rankOfStart();
        return late.addTo(window, session);
    }

    /** The ledger is left to {@link #readWindow}, which must also move it when a repeated run reads nothing. */
    private void store(Position end) {
        try {
            var unused = end.store(Position.NO_BATCH);
        } catch (IOException failure) {
            throw unreadable("NiFi's temporary directory", failure);
        }
    }
}
