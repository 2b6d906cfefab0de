package io.hivecdc.warehouse;

import static java.util.stream.Collectors.joining;

import io.hivecdc.database.TableAddress;
import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.failure.ErrorCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A load's row in the table {@code hivecdc_loads}, beside its target. It changes in the transaction that writes the
 * target, so it knows whether a run was committed even when the ledger does not. The table's columns are a stored format.
 */
public final class Journal {
    public static final String NAME = "hivecdc_loads";

    static final String TARGET = "target_table";
    static final String LOAD = "load_name";

    private static final String RUNS = "runs";
    private static final String TICKET = "last_ticket";
    private static final String TIME = "last_run_at";
    private static final String READ = "rows_read";
    private static final String LOADED = "rows_loaded";
    private static final String HELD = "rows_held";
    private static final String TOTAL = "rows_loaded_ever";
    private static final String RANK = "window_rank";

    private final Warehouse warehouse;
    private final TableAddress target;
    private final String load;
    private final Task task;
    private final String table;
    private long runs;
    private long total;
    private long windowRank;
    private String ticket = "";

    Journal(Warehouse warehouse, TableAddress target, String load) {
        this.warehouse = warehouse;
        this.target = target;
        this.load = load;
        this.task = warehouse.to(
                "record the load of " + target,
                "Check that the user may read and write the tables whose names begin with hivecdc_.");
        this.table = ensure(
                NAME,
                List.of(),
                Stream.concat(
                                Stream.of(
                                        warehouse.column(TIME, ColumnType.TIMESTAMP),
                                        warehouse.column(TICKET, ColumnType.STRING)),
                                Stream.of(RUNS, READ, LOADED, HELD, TOTAL, RANK)
                                        .map(name -> warehouse.column(name, ColumnType.BIGINT)))
                        .toList());
        List<List<String>> stored = select(table, List.of(RUNS, TOTAL, RANK, TICKET));
        if (stored.isEmpty()) {
            task.update(
                    "INSERT INTO %s (%s) VALUES (?, ?, 0, 0, 0)"
                            .formatted(table, warehouse.own(List.of(TARGET, LOAD, RUNS, TOTAL, RANK))),
                    target.name(),
                    load);
        } else {
            runs = Long.parseLong(stored.getFirst().get(0));
            total = Long.parseLong(stored.getFirst().get(1));
            windowRank = Long.parseLong(stored.getFirst().get(2));
            ticket = stored.getFirst().get(3);
        }
    }

    /** Returns how many rows the load has ever written. */
    long total() {
        return total;
    }

    boolean hasCommitted(String otherTicket) {
        return ticket.equals(otherTicket);
    }

    /** Returns the rank from which on the rows of an incremental insert are remembered. */
    public long windowRank() {
        return windowRank;
    }

    /** Takes effect with the next commit. */
    public void moveWindow(long rank) {
        windowRank = rank;
    }

    /** Runs the work in one transaction with the journal's own change, after any other load of the same target. */
    Counts commit(String nextTicket, Instant now, Supplier<Counts> work) {
        Counts counts = warehouse.inTransaction(() -> {
            lockTarget();
            if (task.update(
                            "UPDATE %1$s SET %2$s = %2$s + 1 WHERE %3$s AND %2$s = ?"
                                    .formatted(table, warehouse.own(RUNS), ownRows()),
                            target.name(),
                            load,
                            runs)
                    != 1) {
                throw ErrorCode.CONCURRENT_CHANGE.unavailable(
                        "Another writer has run the load of %s meanwhile, so this run changed nothing. If this recurs, raise Lease Duration.",
                        target);
            }
            Counts done = work.get();
            if (!done.addUp()) {
                throw ErrorCode.ROW_COUNT_MISMATCH.refused(
                        "The rows for %s do not add up: %s. Nothing was changed. Check whether a trigger or a rule of the table drops or adds rows.",
                        target, done);
            }
            task.update(
                    "UPDATE %s SET %s = %s, %s WHERE %s"
                            .formatted(
                                    table,
                                    warehouse.own(TIME),
                                    warehouse.sql().time(now),
                                    Stream.of(TICKET, READ, LOADED, HELD, TOTAL, RANK)
                                            .map(name -> warehouse.own(name) + " = ?")
                                            .collect(joining(", ")),
                                    ownRows()),
                    nextTicket,
                    done.read(),
                    done.loaded(),
                    done.held(),
                    total + done.changes(),
                    windowRank,
                    target.name(),
                    load);
            return done;
        });
        runs++;
        total += counts.changes();
        ticket = nextTicket;
        return counts;
    }

    /** Makes the other loads of the target wait until this transaction ends. */
    void lockTarget() {
        task.update(
                "UPDATE %1$s SET %2$s = %2$s WHERE %3$s = ?"
                        .formatted(table, warehouse.own(RUNS), warehouse.own(TARGET)),
                target.name());
    }

    /** Returns the quoted name of a table beside the target whose rows belong to loads, and creates it if need be. */
    public String ensure(String name, List<WarehouseColumn> key, List<WarehouseColumn> others) {
        List<String> elements =
                new ArrayList<>(List.of(warehouse.keyDefinition(TARGET), warehouse.keyDefinition(LOAD)));
        key.forEach(column -> elements.add(warehouse.own(column.name()) + " " + column.declaration() + " NOT NULL"));
        others.forEach(column -> elements.add(warehouse.definition(column)));
        elements.add("PRIMARY KEY ("
                + warehouse.own(
                        Stream.concat(Stream.of(TARGET, LOAD), key.stream().map(WarehouseColumn::name))
                                .toList())
                + ")");
        return warehouse
                .ensure(target.sibling(warehouse.folded(name)), LOAD, elements)
                .sql();
    }

    /** Returns the condition for this load's rows in such a table. Its parameters are {@link #owner}. */
    public String ownRows() {
        return warehouse.own(TARGET) + " = ? AND " + warehouse.own(LOAD) + " = ?";
    }

    public String ownerColumns() {
        return warehouse.own(List.of(TARGET, LOAD));
    }

    /** Returns the values of {@link #ownerColumns}, followed by others. */
    public @Nullable Object[] owner(@Nullable Object... more) {
        return Stream.concat(Stream.of(target.name(), load), Arrays.stream(more))
                .toArray();
    }

    public Task task() {
        return task;
    }

    List<List<String>> select(String from, List<String> columns) {
        return task.rows(
                "SELECT %s FROM %s WHERE %s".formatted(warehouse.own(columns), from, ownRows()), target.name(), load);
    }
}
