package io.hivecdc.storage.write;

import io.hivecdc.model.Column;
import io.hivecdc.model.Memory;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.MemoryManagerImpl;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;

/** The options of all ORC files that the bundle writes. */
public final class OrcWriters {
    /** A dictionary takes some hundred kilobytes before it holds any value. */
    private static final int MOST_DICTIONARIES = 128;

    /** Marks the files whose stripes can be copied. A change of the writer's options needs another name. */
    private static final String COPYABLE = "hivecdc.stripes.1";

    /** A change costs the encoding of its stripe, so stripes are small. Each column needs some room in one, though. */
    private static final long LEAST_STRIPE_BYTES = 8 << 20;

    private static final long STRIPE_BYTES_PER_COLUMN = 128 << 10;
    private static final int BUFFER_BYTES = 32 << 10;
    private static final int WIDE_TABLE_COLUMNS = 128;

    private OrcWriters() {}

    public static TypeDescription schemaOf(List<Column> columns) {
        TypeDescription schema = TypeDescription.createStruct();
        columns.forEach(column -> schema.addField(
                column.name(), TypeDescription.fromString(column.type().toString())));
        return schema;
    }

    /** Returns a buffer for as many rows as the budget allows. */
    public static VectorizedRowBatch rowBatch(TypeDescription schema) {
        VectorizedRowBatch rows =
                schema.createRowBatch(Memory.bufferedRows(schema.getChildren().size()));
        // Without these, times in a daylight-saving gap and days before 1582 shift.
        for (ColumnVector vector : rows.cols) {
            if (vector instanceof TimestampColumnVector times) {
                times.setIsUTC(true);
                times.setUsingProlepticCalendar(true);
            } else if (vector instanceof DateColumnVector dates) {
                dates.setUsingProlepticCalendar(true);
            }
        }
        return rows;
    }

    /**
     * Opens a file of a batch or a generation, whose stripes a later generation can copy.
     *
     * @param columns how many the table has
     * @param parts how many files share the memory
     */
    public static Writer openCopyable(
            OutputStream file,
            TypeDescription schema,
            int columns,
            int parts,
            UnaryOperator<OrcFile.WriterOptions> more)
            throws IOException {
        Writer writer = open(
                file,
                schema,
                Math.min(Math.max(columns * STRIPE_BYTES_PER_COLUMN, LEAST_STRIPE_BYTES), Memory.stripeBytes(parts)),
                options -> more.apply(options.bufferSize(bufferBytes(columns)).enforceBufferSize()));
        writer.addUserMetadata(COPYABLE, ByteBuffer.allocate(0));
        return writer;
    }

    /** Tells whether a file with these columns can take the stripes of another, once those have lost their first fields. */
    public static boolean canCopy(Reader from, int firstFields, List<Column> columns) {
        List<TypeDescription> types = from.getSchema().getChildren();
        return from.hasMetadataValue(COPYABLE)
                && from.getWriterVersion() == OrcFile.CURRENT_WRITER
                && from.getCompressionSize() == bufferBytes(columns.size())
                && types.subList(firstFields, types.size())
                        .equals(schemaOf(columns).getChildren());
    }

    /** Each stream of a column has a buffer. */
    private static int bufferBytes(int columns) {
        return columns > WIDE_TABLE_COLUMNS ? BUFFER_BYTES / 8 : BUFFER_BYTES;
    }

    static Writer open(
            OutputStream file, TypeDescription schema, long stripeBytes, UnaryOperator<OrcFile.WriterOptions> more)
            throws IOException {
        Configuration configuration = new Configuration(false);
        // ORC looks at its memory every 5,000 rows by default, which is too late for large values.
        OrcConf.ROWS_BETWEEN_CHECKS.setLong(configuration, 1);

        if (schema.getChildren().size() > MOST_DICTIONARIES) {
            OrcConf.DICTIONARY_KEY_SIZE_THRESHOLD.setDouble(configuration, 0);
        }
        OrcFile.WriterOptions options = more.apply(OrcFile.writerOptions(configuration))
                .setSchema(schema)
                .compress(CompressionKind.SNAPPY)
                .stripeSize(stripeBytes)
                .useUTCTimestamp(true)
                .setProlepticGregorian(true)
                .blockPadding(false)
                // The shared manager would keep the memory of a writer that failed.
                .memory(new MemoryManagerImpl(2 * stripeBytes))
                // Never used, but it keeps ORC from looking one up for the path.
                .fileSystem(new RawLocalFileSystem());
        options.physicalWriter(
                new PhysicalFsWriter(new FSDataOutputStream(file, null), options, new WriterEncryptionVariant[0]));
        return OrcFile.createWriter(new Path("written"), options);
    }
}
