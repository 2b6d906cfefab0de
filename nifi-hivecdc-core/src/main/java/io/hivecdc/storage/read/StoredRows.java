package io.hivecdc.storage.read;

import static java.util.Objects.requireNonNull;

import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.Contents;
import io.hivecdc.ledger.DataFiles;
import io.hivecdc.ledger.Generation;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.SystemColumns;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.row.Row;
import io.hivecdc.storage.HashSlots;
import io.hivecdc.storage.TableFiles;
import io.hivecdc.storage.partition.Manifest;
import io.hivecdc.storage.partition.Partition;
import io.hivecdc.storage.partition.PartitionKey;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that Hive will show once all sealed batches are reconciled, read from the files without Hive. It merges as
 * the reconciled view does. Use it under the table's lease, or a purge may take the files away.
 */
public final class StoredRows {
    private static final int SYSTEM_FIELDS =
            SystemColumns.batchColumns(List.of()).size();
    private static final int RANK_FIELD = SystemColumns.batchColumns(List.of()).indexOf(SystemColumns.RANK);
    private static final int DELETED_FIELD =
            SystemColumns.batchColumns(List.of()).indexOf(SystemColumns.DELETED);

    private final TableFiles files;
    private final MergedTable state;
    private final Contents contents;
    private final List<Integer> key;
    /** The batches whose keys replace those of the rows before them. */
    private final List<Batch> changes;

    /** For each changed key: the batch, the rank and the place in that batch of its newest change. */
    private @Nullable HashSlots newest;

    /** Takes a row, which is valid only during the call. */
    public interface Visitor {
        void visit(Row row) throws IOException;
    }

    private interface CursorVisitor {
        void visit(Cursor row) throws IOException;
    }

    public StoredRows(TableFiles files, MergedTable state) {
        this.files = files;
        this.state = state;
        contents = state.history().imported();
        key = state.keyColumns().stream().map(state.columns()::indexOf).toList();
        List<Batch> batches = contents.batches();
        boolean firstIsBase = contents.generation().isEmpty()
                && !batches.isEmpty()
                && batches.getFirst().hasOneRowPer(state.key());
        changes = key.isEmpty() ? List.of() : batches.subList(firstIsBase ? 1 : 0, batches.size());
    }

    /** Returns about how many rows there are. */
    public long estimate() {
        return key.isEmpty()
                ? contents.generation().map(base -> base.files().rows()).orElse(0L) + contents.batchRows()
                : contents.baseRows();
    }

    /** Refuses files whose sizes are not those that were written. It reads none. */
    public void requireIntact() {
        contents.files().forEach(files::requireIntact);
        partitions().forEach(partition -> files.requireIntact(partition.files()));
    }

    /** Shows each row once. It refuses a file that cannot be decoded. */
    public void scan(Visitor visitor) throws IOException {
        HashSlots changed = changes.isEmpty() ? null : newest();
        CursorVisitor unchanged = row -> {
            if (!row.isDelete() && (changed == null || find(changed, row) == null)) {
                visitor.visit(row);
            }
        };
        Generation base = contents.generation().orElse(null);
        if (base != null && base.partitions() == null) {
            read(base.files(), generationFields(), null, unchanged);
        }
        for (Partition partition : partitions()) {
            read(partition.files(), generationFields(), partition.key(), unchanged);
        }
        for (Batch batch : contents.batches()) {
            read(
                    batch,
                    changed == null || !changes.contains(batch)
                            ? unchanged
                            : row -> {
                                ByteBuffer change = requireNonNull(find(changed, row));
                                if (change.getLong(0) == batch.number()
                                        && change.getLong(2 * Long.BYTES) == row.place
                                        && !row.isDelete()) {
                                    visitor.visit(row);
                                }
                            });
        }
    }

    private HashSlots newest() throws IOException {
        if (newest == null) {
            HashSlots found = new HashSlots(
                    changes.stream().mapToLong(batch -> batch.files().rows()).sum(), 3 * Long.BYTES);
            for (Batch batch : changes) {
                read(batch, row -> {
                    ByteBuffer hash = row.hash(key);
                    ByteBuffer change = found.add(hash.getLong(), hash.getLong());
                    if (change.getLong(0) < batch.number() || change.getLong(Long.BYTES) <= row.rank()) {
                        change.putLong(batch.number()).putLong(row.rank()).putLong(row.place);
                    }
                });
            }
            newest = found;
        }
        return newest;
    }

    private @Nullable ByteBuffer find(HashSlots changed, Row row) {
        ByteBuffer hash = row.hash(key);
        return changed.find(hash.getLong(), hash.getLong());
    }

    private List<Partition> partitions() {
        return contents.generation()
                .filter(base -> base.partitions() != null)
                .map(base -> Manifest.read(files, base).stream().toList())
                .orElse(List.of());
    }

    /** Returns each column's field in a generation's files, or -1 for a partition column. */
    private int[] generationFields() {
        return state.columns().stream()
                .mapToInt(state.layout().stored()::indexOf)
                .toArray();
    }

    private void read(Batch batch, CursorVisitor visitor) throws IOException {
        read(
                batch.files(),
                IntStream.range(SYSTEM_FIELDS, SYSTEM_FIELDS + state.columns().size())
                        .toArray(),
                null,
                visitor);
    }

    private void read(DataFiles directory, int[] fields, @Nullable PartitionKey partition, CursorVisitor visitor)
            throws IOException {
        boolean isBatch = fields[0] == SYSTEM_FIELDS;
        BitSet leading = new BitSet();
        leading.set(0, isBatch ? SYSTEM_FIELDS : 0);
        IntStream.range(0, fields.length)
                .filter(column -> fields[column] >= 0
                        && (key.contains(column) || state.columns().get(column).equals(SystemColumns.DELETED_AT)))
                .forEach(column -> leading.set(fields[column]));
        long place = 0;
        for (Map.Entry<String, Long> found :
                files.dataFilesIn(directory.directory()).entrySet()) {
            // Hive leaves an empty file where a task had no rows.
            if (found.getValue() > 0) {
                try (StoredFile file = new StoredFile(files, found.getKey(), found.getValue(), leading)) {
                    Cursor row = new Cursor(file, fields, partition, isBatch);
                    for (; row.number < file.rows(); row.number++) {
                        row.place = place++;
                        visitor.visit(row);
                    }
                }
            }
        }
        if (place != directory.rows()) {
            throw ErrorCode.DAMAGED_FILES.refused(
                    "%s holds %s rows, and the ledger lists %s. %s",
                    files.location(directory.directory()), place, directory.rows(), RefusedException.RESTORE_OR_RELOAD);
        }
    }

    private final class Cursor implements Row {
        private final StoredFile file;
        private final int[] fields;
        private final boolean isBatch;
        private final @Nullable Object[] partitionValues;
        private long number;
        /** Its number among the rows of all files in its directory. */
        private long place;

        Cursor(StoredFile file, int[] fields, @Nullable PartitionKey partition, boolean isBatch) {
            this.file = file;
            this.fields = fields;
            this.isBatch = isBatch;
            partitionValues = new Object[fields.length];
            for (int column = 0; column < fields.length; column++) {
                Column by = state.columns().get(column);
                String text = fields[column] < 0 && partition != null
                        ? partition.value(state.layout().by().indexOf(by))
                        : null;
                partitionValues[column] = text == null ? null : parse(text, by.type());
            }
        }

        @Override
        public @Nullable Object value(int column) {
            return fields[column] < 0
                    ? partitionValues[column]
                    : widen(
                            file.value(number, fields[column]),
                            state.columns().get(column).type());
        }

        boolean isDelete() {
            return isBatch && Boolean.TRUE.equals(file.value(number, DELETED_FIELD));
        }

        long rank() {
            return (Long) requireNonNull(file.value(number, RANK_FIELD));
        }
    }

    /** A file keeps the type that its column had when it was written. */
    private static @Nullable Object widen(@Nullable Object value, ColumnType type) {
        return switch (type.kind()) {
            case DECIMAL -> value instanceof Long whole ? BigDecimal.valueOf(whole) : value;
            case DOUBLE -> value instanceof Number number ? Double.valueOf(number.doubleValue()) : value;
            case STRING -> value instanceof Long ? value.toString() : value;
            default -> value;
        };
    }

    private static Object parse(String text, ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(text);
            case SMALLINT, INT, BIGINT -> Long.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case DATE -> LocalDate.parse(text);
            default -> text;
        };
    }
}
