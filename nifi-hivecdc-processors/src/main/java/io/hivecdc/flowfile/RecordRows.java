package io.hivecdc.flowfile;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.primitives.Bytes;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.failure.Causes;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.value.ValueFormat;
import io.hivecdc.storage.read.ParsedRows;
import java.io.IOException;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.schema.access.SchemaNotFoundException;
import org.apache.nifi.serialization.MalformedRecordException;
import org.apache.nifi.serialization.RecordReader;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordField;
import org.apache.nifi.serialization.record.RecordFieldType;
import org.apache.nifi.serialization.record.type.ArrayDataType;
import org.apache.nifi.serialization.record.type.DecimalDataType;
import org.jspecify.annotations.Nullable;

/** The rows that one of NiFi's record readers gives. */
public final class RecordRows extends ParsedRows {
    private static final JsonMapper JSON = new JsonMapper();

    private final RecordReader reader;
    private final List<RecordField> schema;
    private final Set<String> names;
    private long number;

    private RecordRows(RecordReader reader, ValueFormat values) throws MalformedRecordException {
        super(values);
        this.reader = reader;
        this.schema = reader.getSchema().getFields();
        this.names = Set.copyOf(reader.getSchema().getFieldNames());
    }

    public static Parser parser(RecordReaderFactory factory, Map<String, String> attributes, ComponentLog log) {
        return (file, expected, values) -> read(0, () -> {
            RecordReader reader = factory.createRecordReader(attributes, file, -1, log);
            if (reader.getSchema()
                    .getSchemaText()
                    .filter(text -> text.contains("timestamp-micros"))
                    .isPresent()) {
                reader.close();
                throw new MalformedRecordException(
                        "it would cut the file's microseconds to milliseconds. Without a Record Reader, a file whose name ends in .avro is read exactly");
            }
            return new RecordRows(reader, values);
        });
    }

    @Override
    public List<Field> fields() {
        return schema.stream()
                .map(field ->
                        new Field(field.getFieldName().replace("\uFEFF", "").strip(), typeOf(field.getDataType())))
                .toList();
    }

    /** The reader is asked to coerce nothing, since it would round and cut in silence. */
    @Override
    protected @Nullable Row nextRow() throws IOException {
        number++;
        Record record = read(number, () -> Optional.ofNullable(reader.nextRecord(false, false)))
                .orElse(null);
        if (record == null) {
            return null;
        }
        for (String name : record.getRawFieldNames()) {
            if (!names.contains(name) && record.getValue(name) != null) {
                return Row.bad(
                        number, json(record), "it has the field %s, which the reader's schema lacks".formatted(name));
            }
        }
        List<@Nullable Object> values = new ArrayList<>();
        schema.forEach(field -> values.add(value(record.getValue(field), field.getDataType())));
        return new Row(number, values, () -> json(record), null);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private interface Reading<T> {
        T get() throws IOException, MalformedRecordException, SchemaNotFoundException;
    }

    /** A reader cannot go on after what it cannot parse, and reports much of that as a failure to read. */
    private static <T> T read(long number, Reading<T> reading) {
        try {
            return reading.get();
        } catch (IOException | MalformedRecordException | SchemaNotFoundException | RuntimeException failure) {
            throw ErrorCode.UNREADABLE_FILE.refused(
                    failure,
                    "The Record Reader failed%s: %s. Correct the file, or the reader's settings.",
                    number == 0 ? "" : " at record " + number,
                    Causes.describe(failure));
        }
    }

    /** An inferred schema has the narrowest type that one file needs, so whole numbers get the widest. */
    private static ColumnType typeOf(DataType type) {
        return switch (type.getFieldType()) {
            case BOOLEAN -> ColumnType.BOOLEAN;
            case BYTE, SHORT, INT, LONG -> ColumnType.BIGINT;
            case FLOAT, DOUBLE -> ColumnType.DOUBLE;
            case DATE -> ColumnType.DATE;
            case TIMESTAMP -> ColumnType.TIMESTAMP;
            default ->
                type instanceof DecimalDataType decimal
                                && decimal.getPrecision() <= ColumnType.MAX_PRECISION
                                && decimal.getScale() >= 0
                                && decimal.getScale() <= decimal.getPrecision()
                        ? ColumnType.decimal(decimal.getPrecision(), decimal.getScale())
                        : isBytes(type) ? ColumnType.BINARY : ColumnType.STRING;
        };
    }

    private static boolean isBytes(DataType type) {
        return type instanceof ArrayDataType array
                && array.getElementType() != null
                && array.getElementType().getFieldType() == RecordFieldType.BYTE;
    }

    private static @Nullable Object value(@Nullable Object value, DataType type) {
        if (value instanceof Object[] bytes && isBytes(type)) {
            return Bytes.toArray(Arrays.stream(bytes).map(Number.class::cast).toList());
        }
        return switch (value) {
            case null -> null;
            case String text -> text;
            case byte[] bytes -> bytes;
            case BigDecimal decimal -> new Exact(decimal.toPlainString());
            default ->
                new Exact(
                        value instanceof Record
                                        || value instanceof Map
                                        || value instanceof List
                                        || value instanceof Object[]
                                ? json(value)
                                : String.valueOf(plain(value)));
        };
    }

    private static String json(Object value) {
        try {
            return JSON.writeValueAsString(plain(value));
        } catch (JsonProcessingException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** Returns a value as maps, lists, numbers, booleans and text. */
    private static @Nullable Object plain(@Nullable Object value) {
        return switch (value) {
            case null -> null;
            case Record record -> plain(record.toMap());
            case Map<?, ?> map -> {
                Map<String, @Nullable Object> plain = new LinkedHashMap<>();
                map.forEach((key, item) -> plain.put(String.valueOf(key), plain(item)));
                yield plain;
            }
            case Object[] items -> plain(Arrays.asList(items));
            case List<?> items -> {
                List<@Nullable Object> plain = new ArrayList<>();
                items.forEach(item -> plain.add(plain(item)));
                yield plain;
            }
            case Timestamp time ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME
                        .format(time.toInstant().atOffset(ZoneOffset.UTC))
                        .replace('T', ' ');
            case Number number -> number;
            case Boolean flag -> flag;
            default -> value.toString();
        };
    }
}
