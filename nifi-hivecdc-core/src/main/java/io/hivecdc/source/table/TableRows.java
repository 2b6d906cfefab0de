package io.hivecdc.source.table;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.hivecdc.database.Dialect;
import io.hivecdc.database.OpenQuery;
import io.hivecdc.database.SourceColumn;
import io.hivecdc.database.ValueReader;
import io.hivecdc.model.Column;
import io.hivecdc.model.Memory;
import io.hivecdc.model.SystemColumns;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.mask.Masker;
import io.hivecdc.model.row.ChangeReader;
import io.hivecdc.model.row.ColumnCell;
import io.hivecdc.model.watermark.CheckValue;
import java.io.IOException;
import java.lang.reflect.Field;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rows of one part of a read. Its fields are the plan's columns, with NULL in those that the source has lost. */
public final class TableRows implements ChangeReader, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TableRows.class);

    private static final int FIRST_COLUMN = 2;
    private static final int LONGEST_SHOWN = 200;
    private static final int SHOWN_COLUMNS = 3;
    private static final int NOT_IN_SOURCE = -1;

    private final SourceSession session;
    private final SourceQuery query;
    private final List<ValueReader> readers;
    private final Statement statement;
    private final ResultSet result;
    private final @Nullable FetchSize fetchSize;
    private final List<Column> columns;
    private final int[] sourcePositions;
    private final int checkPosition;
    private final LocalDateTime loadTime;
    private final WindowFilter filter;
    private final BooleanSupplier stopped;
    private long number;
    private long checkedRow;
    private @Nullable CheckValue check;
    private boolean exhausted;
    private int kind;

    /** @param stopped ends the rows early, as when another part has failed */
    public TableRows(
            SourceSession session,
            SourceQuery query,
            List<Column> columns,
            WindowFilter filter,
            Instant loadTime,
            BooleanSupplier stopped) {
        List<String> names =
                query.columns().stream().map(column -> column.column().name()).toList();
        this.columns = columns;
        this.sourcePositions = columns.stream()
                .mapToInt(column -> names.indexOf(column.name()))
                .toArray();
        this.loadTime = LocalDateTime.ofInstant(loadTime, ZoneOffset.UTC);
        this.filter = filter;
        this.stopped = stopped;
        this.session = session;
        this.query = query;
        this.checkPosition = query.checkPosition();
        this.readers = query.columns().stream().map(SourceColumn::reader).toList();
        try {
            Dialect dialect = session.dialect();
            int most = dialect.fetchSize(readers.size());
            fetchSize = dialect.resizesFetches() && query.columns().stream().anyMatch(SourceColumn::large)
                    ? new FetchSize(most)
                    : null;
            OpenQuery open = dialect.stream(query.sql(dialect), fetchSize == null ? most : FetchSize.FIRST);
            statement = open.statement();
            result = open.rows();
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    @Override
    public List<Field> fields() {
        return Field.of(columns);
    }

    @Override
    public boolean next() {
        if (stopped.getAsBoolean()) {
            return false;
        }
        number++;
        try {
            if (fetchSize != null) {
                fetchSize.beforeRow(result);
            }
            do {
                exhausted = !result.next();
                kind = exhausted ? SourceQuery.KEPT : result.getInt(1);
            } while (kind == SourceQuery.PADDING);
            if (exhausted && session.dialect().connection().isClosed()) {
                // A connection that was cut off from another thread must not pass for the end of the rows.
                throw new SQLException("The connection was closed during the read", "08003");
            }
            if (kind == SourceQuery.TOO_WIDE) {
                throw Memory.tooWide(place());
            }
            return !exhausted;
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    @Override
    public Operation operation() {
        return kind == SourceQuery.DELETED ? Operation.DELETE : Operation.UPSERT;
    }

    @Override
    public void read(int field, ColumnCell cell) {
        int position = sourcePositions[field];
        try {
            if (position != NOT_IN_SOURCE) {
                readers.get(position).read(result, position + FIRST_COLUMN, cell);
            } else if (columns.get(field).dropped() || columns.get(field).equals(SystemColumns.DELETED_AT)) {
                cell.setNull();
            } else {
                cell.setTimestamp(loadTime);
            }
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    @Override
    public void noteWidth(long bytes) {
        if (fetchSize != null) {
            fetchSize.noteWidth(bytes);
        }
    }

    /** Returns a value as the source prints it, cut short if it is long. */
    @Override
    public String text(int field) {
        int position = sourcePositions[field];
        if (position != NOT_IN_SOURCE && query.columns().get(position).masker() != null) {
            return Masker.HIDDEN;
        }
        try {
            String text = position == NOT_IN_SOURCE
                    ? null
                    : session.dialect().print(query.columns().get(position), result, position + FIRST_COLUMN);
            return text == null ? "NULL" : Ascii.truncate(text, LONGEST_SHOWN, "...");
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    @Override
    public long rank() {
        try {
            return query.check() == null ? 0 : query.check().rank(checkValue());
        } catch (UnfitValueException noValidTime) {
            return 0;
        }
    }

    @Override
    public boolean isNew(ToLongFunction<BitSet> hash) throws IOException {
        CheckValue value;
        try {
            value = checkValue();
        } catch (UnfitValueException noValidTime) {
            return filter.admitsUnplaced(hash);
        }
        return filter.admits(value, hash);
    }

    @Override
    public long rowNumber() {
        return number;
    }

    @Override
    public String place() {
        return IntStream.range(0, Math.min(SHOWN_COLUMNS, readers.size()))
                .mapToObj(i -> columns.get(i).sourceName() + " = " + text(i))
                .collect(joining(", ", "The row of " + query.table().name() + " with ", ""));
    }

    /** Returns null if the row has none. Throws {@link UnfitValueException} for one that is no valid time or number. */
    public @Nullable CheckValue checkValue() {
        // Parsing a time is costly, and both the filter and the rank need it.
        if (checkedRow != number) {
            try {
                check = query.check() == null ? null : query.check().read(result, checkPosition + FIRST_COLUMN);
            } catch (SQLException failure) {
                throw failed(failure);
            }
            checkedRow = number;
        }
        return check;
    }

    @Override
    public void close() {
        try (statement) {
            if (!exhausted) {
                // MySQL's drivers would otherwise fetch all the remaining rows in order to close.
                statement.cancel();
            }
        } catch (SQLException broken) {
            LOG.debug("Could not close a source statement", broken);
        }
    }

    private RuntimeException failed(SQLException failure) {
        return session.reading(query).failed(failure);
    }
}
