package io.hivecdc.warehouse.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.hivecdc.database.BulkLoader;
import io.hivecdc.database.OpenQuery;
import io.hivecdc.database.Sql;
import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseCell;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.watermark.CheckValue;
import io.hivecdc.source.Position;
import io.hivecdc.source.table.LoadedRows;
import io.hivecdc.source.table.ReadPlan;
import io.hivecdc.source.table.RowHash;
import io.hivecdc.source.table.WindowMemory;
import io.hivecdc.source.table.WindowSpool;
import io.hivecdc.warehouse.Journal;
import io.hivecdc.warehouse.Load;
import io.hivecdc.warehouse.Staging;
import io.hivecdc.warehouse.Warehouse;
import java.io.DataInputStream;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The window memory of an export: the table {@code hivecdc_rows}, whose columns are a stored format. A row is known by its
 * rank, its hash, and which of several equal rows it is. Rank 0 stands for no check value. Any read may return such a row,
 * so it is kept.
 */
final class ExportedRows implements WindowMemory {
    private static final String HASH = "hivecdc_hash";
    private static final String COPY = "hivecdc_copy";
    private static final List<String> ROW_HASH = List.of(Staging.RANK, HASH);
    private static final List<String> IDENTITY = List.of(Staging.RANK, HASH, COPY);

    /** The rank of the one entry whose hash is that of the columns from which the others were made. */
    private static final long COLUMNS_RANK = -1;

    private static final int CHUNK_ROWS = 200_000;

    private final Load load;
    private final Warehouse warehouse;
    private final Journal journal;
    private final Task task;
    private final ReadPlan plan;
    private final List<Column> columns;
    private final Span span;
    private final boolean skipsKnown;
    private final long keptFrom;
    private final String table;
    private final String rank;
    private final long storedColumns;
    private long forgotten;

    /** Which rows are remembered. */
    enum Span {
        /** Those that the next window will meet again. */
        WINDOW,
        /** All, since each run reads them all. */
        ALL,
        /** The same, but the rows of earlier runs do not count. */
        ALL_ANEW
    }

    /** @param columns the target's columns that the rows fill */
    ExportedRows(Load load, ReadPlan plan, List<Column> columns, ExportSettings.Mode mode, Span span) {
        this.span = span;
        this.load = load;
        this.warehouse = load.warehouse();
        this.journal = load.journal();
        this.task = journal.task();
        this.plan = plan;
        this.columns = columns;
        this.skipsKnown = continues() && mode == ExportSettings.Mode.INSERT;
        // A longer lookback cannot bring back what is forgotten.
        this.keptFrom = Math.max(
                span == Span.WINDOW ? CheckValue.rankOf(plan.nextStart()) : 0, continues() ? journal.windowRank() : 0);
        this.rank = warehouse.own(Staging.RANK);
        this.table = journal.ensure("hivecdc_rows", numbers(IDENTITY), List.of());
        this.storedColumns = task
                .rows(
                        "SELECT %s FROM %s WHERE %s AND %s = ?"
                                .formatted(warehouse.own(HASH), table, journal.ownRows(), rank),
                        journal.owner(COLUMNS_RANK))
                .stream()
                .mapToLong(row -> Long.parseLong(row.getFirst()))
                .findAny()
                .orElse(hash(columns));
    }

    /** The ledger names the columns of the hashes, unless its last write was lost. */
    @Override
    public @Nullable Loaded read() throws IOException {
        if (!skipsKnown) {
            return null;
        }
        if (plan.poll().window() != null && plan.startsOver() && plan.floor() == null && hasNoCheckValues()) {
            throw ErrorCode.SETTING_CHANGED.refused(
                    "%s was exported to without a Check Column, so its rows would be added again. Set Initial Watermark to where the new rows begin; or empty the table, and run once with Import Mode Full.",
                    load.target());
        }
        List<Column> hashed = storedColumns == hash(columns) ? columns : load.hashedColumns();
        LoadedRows.Match match = storedColumns == hash(hashed)
                ? LoadedRows.Match.between(hashed, columns)
                : LoadedRows.Match.CHECK_VALUE;
        if (match == LoadedRows.Match.CHECK_VALUE && plan.poll().window() == null) {
            throw ErrorCode.SETTING_CHANGED.refused(
                    "The columns exported to %s have changed, so new rows cannot be told from exported ones. Use Export Mode Upsert; or, if all rows are new, run once with Repeat Rows true.",
                    load.target());
        }
        return new Loaded(
                read(match),
                column -> hashed.stream().anyMatch(old -> old.name().equals(column.name())),
                List.of(),
                "The columns exported to %s have changed, so new rows cannot be told from exported ones with the same check value. Run once with the earlier Columns, or use Export Mode Upsert."
                        .formatted(load.target()));
    }

    @Override
    public boolean keeps(@Nullable CheckValue check) {
        return span != Span.WINDOW || (plan.poll().window() != null && (check == null || check.rank() >= keptFrom));
    }

    @Override
    public boolean hasForgotten(long rowRank) {
        boolean isForgotten = skipsKnown && rowRank > 0 && rowRank < journal.windowRank();
        forgotten += isForgotten ? 1 : 0;
        return isForgotten;
    }

    /** Stages the hashes now, since a bulk load cannot be part of the transaction. */
    @Override
    public Position end(WindowSpool next) throws IOException {
        if (forgotten > 0) {
            load.warn(
                    "%s rows lie before the lookback of the last export to %s, and were skipped as exported. To insert all rows again, run once with Import Mode Full and Repeat Rows true."
                            .formatted(forgotten, load.target()));
        }
        String staged = stage(next);
        return batch -> {
            remember(staged);
            return state -> state.movedTo(plan.afterNoChange());
        };
    }

    private boolean hasNoCheckValues() {
        return task.rows(
                        "SELECT COALESCE(MAX(%s), -1) FROM %s WHERE %s".formatted(rank, table, journal.ownRows()),
                        journal.owner())
                .getFirst()
                .getFirst()
                .equals("0");
    }

    private boolean continues() {
        return span == Span.ALL || plan.poll().mode().isIncremental();
    }

    /** A driver streams only a plain statement, and PostgreSQL's only within a transaction. */
    private LoadedRows read(LoadedRows.Match match) throws IOException {
        String copy = scratch("known");
        LoadedRows rows = new LoadedRows(
                task.update(
                        "INSERT INTO %s SELECT %s FROM %s WHERE %s AND %s >= 0"
                                .formatted(copy, warehouse.own(ROW_HASH), table, journal.ownRows(), rank),
                        journal.owner()),
                match);
        return warehouse.inTransaction(() -> task.run(() -> {
            try (OpenQuery query = warehouse.sql().stream(
                    Sql.of("SELECT * FROM " + copy), warehouse.sql().fetchSize(ROW_HASH.size()))) {
                ResultSet row = query.rows();
                while (row.next()) {
                    rows.add(new RowHash(row.getLong(1), row.getLong(2)));
                }
                return rows;
            }
        }));
    }

    private String stage(WindowSpool next) throws IOException {
        String staged = scratch("hashes");
        List<WarehouseCell> cells =
                numbers(ROW_HASH).stream().map(warehouse::cell).toList();
        DataInputStream in = next.in();
        try (BulkLoader loader = warehouse.loader(staged, numbers(ROW_HASH))) {
            long stored = 0;
            for (long row = 1; row <= next.rows(); row++) {
                RowHash hash = RowHash.readFrom(in);
                cells.getFirst().setLong(hash.rank());
                cells.getLast().setLong(hash.values());
                loader.add(cells);
                stored += row % CHUNK_ROWS == 0 || row == next.rows() ? loader.send() : 0;
            }
            if (stored != next.rows()) {
                throw new SQLException("%s stored %s of %s hashes".formatted(loader.method(), stored, next.rows()));
            }
        } catch (SQLException failure) {
            throw task.failed(failure);
        }
        warehouse.analyze(task, staged);
        return staged;
    }

    /** A row that the source lacks for the moment stays known, so that it is not inserted again when it returns. */
    private void remember(String staged) {
        String delete = "DELETE FROM " + table + " WHERE " + journal.ownRows();
        task.update(
                continues() ? delete + " AND %1$s < %2$s AND %1$s <> 0".formatted(rank, keptFrom) : delete,
                journal.owner());
        if (storedColumns != hash(columns)) {
            task.update(delete + " AND %1$s IN (SELECT %1$s FROM %2$s)".formatted(rank, staged), journal.owner());
        }
        String insert = "INSERT INTO %s (%s, %s) ".formatted(table, journal.ownerColumns(), warehouse.own(IDENTITY));
        String numbered = "(SELECT %1$s, ROW_NUMBER() OVER (PARTITION BY %1$s ORDER BY %2$s) AS %3$s FROM %4$s)"
                .formatted(warehouse.own(ROW_HASH), rank, warehouse.own(COPY), staged);
        String sameRow = IDENTITY.stream()
                .map(name -> " AND m.%1$s = n.%1$s".formatted(warehouse.own(name)))
                .collect(joining());
        task.update(
                insert
                        + "SELECT %1$s, %1$s, %2$s FROM %3$s n WHERE NOT EXISTS (SELECT 1 FROM %4$s m WHERE %5$s%6$s)"
                                .formatted(
                                        warehouse.dialect().textParameter(),
                                        warehouse.own(IDENTITY),
                                        numbered,
                                        table,
                                        journal.ownRows(),
                                        sameRow),
                journal.owner(journal.owner()));
        task.update(insert + "VALUES (?, ?, ?, ?, 1)", journal.owner(COLUMNS_RANK, hash(columns)));
        journal.moveWindow(keptFrom);
    }

    private static long hash(List<Column> columns) {
        return Hashing.sha256()
                .hashString(
                        columns.stream()
                                .map(column -> column.name() + " " + column.type())
                                .sorted()
                                .collect(joining(",")),
                        UTF_8)
                .asLong();
    }

    private String scratch(String purpose) {
        return warehouse.scratch(task, purpose, numbers(ROW_HASH).stream());
    }

    private List<WarehouseColumn> numbers(List<String> names) {
        return names.stream()
                .map(name -> warehouse.column(name, ColumnType.BIGINT))
                .toList();
    }
}
