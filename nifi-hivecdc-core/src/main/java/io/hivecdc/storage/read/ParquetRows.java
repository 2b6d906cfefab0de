package io.hivecdc.storage.read;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Memory;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.row.ColumnCell;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file. It holds one page of each column at a time. */
final class ParquetRows extends FileRows {
    private static final String FORMAT = "Parquet";
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A file ends with the footer's length and four letters. */
    private static final int TAIL_BYTES = 8;

    /** A decoded footer is about this many times as large as a stored one. */
    private static final long FOOTER_GROWTH = 8;

    private final FSDataInputStream file;
    private final long footerBytes;
    private final Iterator<RowGroup> groups;
    private final List<ParquetColumn> columns;
    private final List<ParquetType> types = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private final List<ColumnReader> readers = new ArrayList<>();
    private final @Nullable Object[] stored;
    private Memory.Reservation memory = () -> {};
    private long rowsLeftInGroup;
    private long position;

    private ParquetRows(FSDataInputStream file, FileMetaData footer, long footerBytes, @Nullable ZoneId sqoopZone)
            throws IOException {
        checkState(!footer.isSetEncryption_algorithm(), "it has encrypted columns");
        this.file = file;
        this.footerBytes = footerBytes;
        groups = footer.getRow_groups().stream()
                .filter(group -> group.getNum_rows() > 0)
                .toList()
                .iterator();
        columns = ParquetColumn.of(footer.getSchema());
        stored = new Object[columns.size()];
        Map<String, String> notes = new HashMap<>();
        for (KeyValue note : requireNonNullElse(footer.getKey_value_metadata(), List.<KeyValue>of())) {
            notes.put(note.getKey(), requireNonNullElse(note.getValue(), ""));
        }
        ParquetTimes times = new ParquetTimes(footer.getSchema().getFirst().getName(), notes, sqoopZone);
        // Sqoop notes each column's real name and JDBC type in an Avro schema.
        JsonNode avro =
                JSON.readTree(notes.getOrDefault("parquet.avro.schema", notes.getOrDefault("avro.schema", "{}")));
        for (ParquetColumn column : columns) {
            String name = column.element().getName();
            JsonNode sqoop = avro.path("fields")
                    .valueStream()
                    .filter(field -> field.path("name").asText().equals(name))
                    .findFirst()
                    .orElseGet(JSON::missingNode);
            ParquetType type = column.isNested()
                    ? ParquetType.NESTED
                    : ParquetType.of(column.element(), times)
                            .asSqoopWroteIt(sqoop.path("sqlType").asText(), sqoopZone);
            types.add(type);
            fields.add(new Field(sqoop.path("columnName").asText(name), type.type()));
        }
    }

    static void read(FileContent content, @Nullable ZoneId sqoopZone, FileFormats.Reading reading) throws IOException {
        try (LocalCopy copy = LocalCopy.of(content);
                FSDataInputStream file = copy.seekable().open(new Path("copy"))) {
            long footerBytes = FOOTER_GROWTH * LocalCopy.decode(FORMAT, () -> seekFooter(file, copy.size()));
            requireRoom(footerBytes);
            ParquetRows rows = LocalCopy.decode(
                    FORMAT,
                    () -> new ParquetRows(
                            file, Util.readFileMetaData(new BufferedInputStream(file)), footerBytes, sqoopZone));
            try {
                if (rows.groups.hasNext()) {
                    reading.take(rows);
                }
            } finally {
                rows.leaveGroup();
            }
        }
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public boolean next() {
        position++;
        if (rowsLeftInGroup == 0) {
            leaveGroup();
            if (!groups.hasNext()) {
                return false;
            }
            enter(groups.next());
        }
        rowsLeftInGroup--;
        return LocalCopy.decode(FORMAT, () -> {
            for (int column = 0; column < stored.length; column++) {
                stored[column] = columns.get(column).take(readers.get(column));
            }
            return true;
        });
    }

    @Override
    protected @Nullable Object value(int field) {
        Object value = stored[field];
        if (value == null) {
            return null;
        }
        try {
            return types.get(field).meaning().apply(value);
        } catch (DateTimeException | ArithmeticException impossible) {
            throw new UnfitValueException(ColumnCell.text(value), "is not in the calendar");
        } catch (ClassCastException | NumberFormatException | BufferUnderflowException malformed) {
            throw new UnfitValueException(ColumnCell.text(value), "is not stored as its Parquet type demands");
        }
    }

    /** Impala and older writers do not mark text as such. */
    @Override
    public void read(int field, ColumnCell cell) {
        Object value = value(field);
        cell.setValue(
                value instanceof byte[] bytes && cell.type().equals(ColumnType.STRING) ? textOrBytes(bytes) : value);
    }

    @Override
    public long rowNumber() {
        return position;
    }

    @Override
    public String place() {
        return "Row " + position;
    }

    private void enter(RowGroup group) {
        List<ParquetPages> pages = new ArrayList<>();
        long needed = LocalCopy.decode(FORMAT, () -> {
            long bytes = footerBytes;
            for (ParquetColumn column : columns) {
                ColumnMetaData chunk = group.getColumns().get(column.chunk()).getMeta_data();
                checkState(
                        column.isNested() || chunk.getNum_values() == group.getNum_rows(),
                        "a column has more or fewer values than there are rows");
                pages.add(new ParquetPages(file, chunk));
                bytes += pages.getLast().neededBytes();
            }
            return bytes;
        });
        requireRoom(needed);
        memory = Memory.reservePages(needed);
        for (ParquetColumn column : columns) {
            readers.add(LocalCopy.decode(FORMAT, () -> column.open(pages.get(readers.size()))));
        }
        rowsLeftInGroup = group.getNum_rows();
    }

    private void leaveGroup() {
        readers.clear();
        memory.close();
        memory = () -> {};
    }

    private static void requireRoom(long bytes) {
        if (bytes > Memory.MOST_PAGE_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.refused(
                    "Its footer and one page of each column need %s MB, past the limit of %s MB. Write it with smaller pages or fewer rows, or give NiFi a heap of 6 times that need.",
                    bytes >> 20, Memory.MOST_PAGE_BYTES >> 20);
        }
    }

    /** Returns the footer's length. */
    private static int seekFooter(FSDataInputStream file, long size) throws IOException {
        checkState(size > TAIL_BYTES, "it is too short");
        file.seek(size - TAIL_BYTES);
        int length = Integer.reverseBytes(file.readInt());
        String end = new String(file.readNBytes(4), ISO_8859_1);
        checkState(!end.equals("PARE"), "it is encrypted");
        checkState(end.equals("PAR1") && length > 0 && length < size - TAIL_BYTES, "it does not end with a footer");
        file.seek(size - TAIL_BYTES - length);
        return length;
    }
}
