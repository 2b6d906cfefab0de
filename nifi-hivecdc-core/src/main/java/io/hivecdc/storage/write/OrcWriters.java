package io.hivecdc.storage.write;

import io.hivecdc.model.Column;
import io.hivecdc.model.Memory;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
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

    public static Writer open(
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
