package io.hivecdc.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.hivecdc.database.BulkLoader;
import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseCell;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Memory;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.row.ChangeReader;
import io.hivecdc.model.row.OperationColumn;
import io.hivecdc.source.Progress;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scratch table that takes a run's rows in bulk. Its columns have plain names, and come after those below. */
public final class Staging {
    /** The row's {@link ChangeReader#rowNumber}, which goes on counting through further readers. */
    public static final String ROW = "hivecdc_row";

    public static final String RANK = "hivecdc_rank";

    /** 1 in a delete, and else NULL. */
    public static final String DELETED = "hivecdc_deleted";

    /** Looks at a cell that has taken its value, and may refuse or change that. */
    public interface Check {
        void of(WarehouseCell cell);
    }

    private final Warehouse warehouse;
    private final Task task;
    private final List<WarehouseColumn> columns;
    private final int chunkRows;
    private final LongConsumer rowsRead;
    private final String table;
    private final Map<String, Check> checks = new HashMap<>();

    private @Nullable OperationColumn operations;
    private Collection<String> key = List.of();
    private Collection<String> lookedUp = List.of();
    private KeyOrder order = new KeyOrder(List.of());
    private long lastPosition;
    private long rows;
    private long knownRows;
    private String method = "";

    Staging(Warehouse warehouse, List<WarehouseColumn> columns, int chunkRows, LongConsumer rowsRead) {
        this.warehouse = warehouse;
        this.task = warehouse.to("stage the rows", "Check the values, and that the user may create temporary tables.");
        this.columns = columns;
        this.chunkRows = chunkRows;
        this.rowsRead = rowsRead;
        this.table = warehouse.scratch(
                task, "stage", Stream.concat(Stream.of(ROW, RANK, DELETED).map(this::number), columns.stream()));
    }

    /** Returns the plain names of the fields, and refuses those that clash. */
    public static List<String> namesOf(List<ChangeReader.Field> fields) {
        Map<String, String> given = new LinkedHashMap<>();
        for (ChangeReader.Field field : fields) {
            String name = Column.hiveName(field.name());
            if (name.isEmpty() || name.startsWith(Column.RESERVED_PREFIX)) {
                throw ErrorCode.UNSUPPORTED_TABLE.refused(
                        "The column name '%s' is empty or begins with %s, which is reserved. Rename it in the input, or leave it out.",
                        field.name(), Column.RESERVED_PREFIX);
            }
            String rival = given.put(name, field.name());
            if (rival != null) {
                throw ErrorCode.UNSUPPORTED_TABLE.refused(
                        "The columns '%s' and '%s' both go by the name %s. Rename one in the input, or leave it out.",
                        rival, field.name(), name);
            }
        }
        return List.copyOf(given.keySet());
    }

    public String table() {
        return table;
    }

    public long rows() {
        return rows;
    }

    /** Names the bulk path that was taken; empty if none was. */
    String method() {
        return method;
    }

    /** Returns how many rows were left out because they are loaded already, are empty or repeat the header. */
    public long knownRows() {
        return knownRows;
    }

    /** Has the order of these columns watched, for {@link #hasUniqueKeys}. */
    public void watchKey(List<String> names) {
        order = new KeyOrder(names);
    }

    /** Tells whether the copied rows are known to differ in the watched key. */
    public boolean hasUniqueKeys() {
        return order.ascends();
    }

    public void addCheck(String column, Check check) {
        checks.put(column, check);
    }

    /**
     * Has deletes marked. Outside its key, an empty text in a delete is NULL.
     *
     * @param keyNames the columns of the key, which must not be NULL
     * @param lookupNames further columns in which a delete must have a value
     */
    public void markDeletes(OperationColumn column, Collection<String> keyNames, Collection<String> lookupNames) {
        operations = column;
        key = keyNames;
        lookedUp = lookupNames;
    }

    /** Copies the new rows of a reader. A field that is no column is left out. */
    public void copy(ChangeReader reader) throws IOException {
        List<String> names = namesOf(reader.fields());
        List<WarehouseColumn> filled =
                columns.stream().filter(column -> names.contains(column.name())).toList();
        int[] fields =
                filled.stream().mapToInt(column -> names.indexOf(column.name())).toArray();
        List<WarehouseColumn> sent = Stream.concat(
                        (operations == null ? Stream.of(ROW, RANK) : Stream.of(ROW, RANK, DELETED)).map(this::number),
                        filled.stream())
                .toList();
        List<WarehouseCell> row = sent.stream().map(warehouse::cell).toList();
        List<WarehouseCell> values = row.subList(sent.size() - filled.size(), sent.size());
        Deletes deletes = new Deletes(reader, operations);
        Runnable noteOrder = order.watching(values);
        long firstPosition = lastPosition;
        try (Memory.Reservation unused = Memory.reserve(sent.size());
                BulkLoader loader = warehouse.loader(table, sent);
                Progress progress = new Progress(rowsRead)) {
            method = loader.method();
            long waiting = 0;
            while (reader.next()) {
                progress.addRow();
                boolean deleted = deletes.isDelete();
                readRow(reader, fields, values, deleted ? this::checkInDelete : this::check);
                if (!reader.isNew(chosen -> hash(chosen, fields, values))) {
                    knownRows++;
                    continue;
                }
                lastPosition = firstPosition + reader.rowNumber();
                row.get(0).setLong(lastPosition);
                row.get(1).setLong(reader.rank());
                if (operations != null) {
                    row.get(2).setValue(deleted ? 1 : null);
                }
                noteOrder.run();
                loader.add(row);
                if (++waiting == chunkRows) {
                    send(loader, waiting);
                    waiting = 0;
                }
            }
            send(loader, waiting);
            knownRows += reader.skippedRows();
        } catch (SQLException failure) {
            throw task.failed(failure);
        }
    }

    private void readRow(ChangeReader reader, int[] fields, List<WarehouseCell> values, Check check) {
        long bytes = 0;
        for (int i = 0; i < fields.length; i++) {
            WarehouseCell cell = values.get(i);
            try {
                reader.read(fields[i], cell);
                check.of(cell);
            } catch (UnfitValueException unfit) {
                throw ErrorCode.UNFIT_VALUE.refused(
                        "%s: the column %s holds %s. Correct the value, or the column's type.",
                        reader.place(), reader.fields().get(fields[i]).name(), unfit.getMessage());
            }
            bytes += cell.value() instanceof byte[] value ? value.length : 0;
            if (bytes > Memory.WIDEST_ROW) {
                throw Memory.tooWide(reader.place());
            }
        }
        reader.noteWidth(bytes);
    }

    private void check(WarehouseCell cell) {
        Check check = checks.get(cell.column().name());
        if (check != null) {
            check.of(cell);
        }
    }

    private void checkInDelete(WarehouseCell cell) {
        String name = cell.column().name();
        if (!key.contains(name) && cell.isEmptyText()) {
            cell.setNull();
        }
        if (cell.value() == null && (key.contains(name) || lookedUp.contains(name))) {
            throw UnfitValueException.noKey();
        }
        check(cell);
    }

    private void send(BulkLoader loader, long waiting) throws SQLException {
        long stored = waiting == 0 ? 0 : loader.send();
        if (stored != waiting) {
            throw new SQLException("%s stored %s of %s rows".formatted(method, stored, waiting));
        }
        rows += stored;
    }

    /** Neither the order of the columns nor a new one that is NULL changes it. */
    private static long hash(BitSet chosen, int[] fields, List<WarehouseCell> values) {
        long sum = 0;
        for (int i = 0; i < fields.length; i++) {
            Object value = values.get(i).value();
            if (value != null && chosen.get(fields[i])) {
                Hasher hasher = Hashing.murmur3_128()
                        .newHasher()
                        .putString(values.get(i).column().name() + "=", UTF_8);
                sum += hasher.putBytes(
                                switch (value) {
                                    case byte[] bytes -> bytes;
                                    case BigDecimal number ->
                                        number.stripTrailingZeros()
                                                .toPlainString()
                                                .getBytes(UTF_8);
                                    default -> WarehouseCell.text(value).getBytes(UTF_8);
                                })
                        .hash()
                        .asLong();
            }
        }
        return sum;
    }

    private WarehouseColumn number(String name) {
        return warehouse.column(name, ColumnType.BIGINT);
    }
}
