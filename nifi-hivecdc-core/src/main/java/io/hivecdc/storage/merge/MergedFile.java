package io.hivecdc.storage.merge;

import static java.util.stream.Collectors.joining;

import io.hivecdc.model.Column;
import io.hivecdc.model.Memory;
import io.hivecdc.storage.write.OrcWriters;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** A file of a generation. It takes rows, and whole stripes of files that were written in the same way. */
public final class MergedFile implements Closeable {
    /** Marks the files whose stripes can be copied. A change of the writer's options needs another name. */
    private static final String MARK = "hivecdc.stripes.1";

    /** A change costs the encoding of its stripe, so stripes are small. Each column needs some room in one, though. */
    private static final long LEAST_STRIPE_BYTES = 8 << 20;

    private static final long STRIPE_BYTES_PER_COLUMN = 128 << 10;

    /** For each stream of a column. A copied stripe must have the writer's size. */
    private static final int BUFFER_BYTES = 32 << 10;

    private static final int WIDE_TABLE_COLUMNS = 128;

    private final List<Column> columns;
    private final OutputStream out;
    private final Writer writer;
    private long rows;
    private @Nullable VectorizedRowBatch batch;

    /** @param distinctText the names of the columns that get no dictionary */
    MergedFile(OutputStream out, List<Column> columns, List<String> distinctText) throws IOException {
        this.columns = columns;
        this.out = out;
        writer = OrcWriters.open(
                out,
                OrcWriters.schemaOf(columns),
                Math.clamp(columns.size() * STRIPE_BYTES_PER_COLUMN, LEAST_STRIPE_BYTES, Memory.stripeBytes(1)),
                options -> options.bufferSize(columns.size() > WIDE_TABLE_COLUMNS ? BUFFER_BYTES / 8 : BUFFER_BYTES)
                        .enforceBufferSize()
                        .directEncodingColumns(IntStream.range(0, columns.size())
                                .filter(column -> distinctText.contains(
                                        columns.get(column).name()))
                                .mapToObj(column -> Integer.toString(column + 1))
                                .collect(joining(","))));
        writer.addUserMetadata(MARK, ByteBuffer.allocate(0));
    }

    /** Tells whether a file with these columns can take the stripes of another as they are. */
    static boolean takesStripesOf(Reader other, List<Column> columns) {
        return other.hasMetadataValue(MARK)
                && other.getWriterVersion() == OrcFile.CURRENT_WRITER
                && other.getSchema().equals(OrcWriters.schemaOf(columns));
    }

    List<Column> columns() {
        return columns;
    }

    /** Returns a buffer for rows, which the caller resets after use. */
    VectorizedRowBatch emptyBatch() {
        if (batch == null) {
            batch = OrcWriters.rowBatch(writer.getSchema());
        }
        return batch;
    }

    void add(VectorizedRowBatch added) throws IOException {
        writer.addRowBatch(added);
        rows += added.size;
    }

    void append(byte[] stripe, StripeInformation information, StripeStatistics statistics) throws IOException {
        writer.appendStripe(stripe, 0, stripe.length, information, new StripeStatistics[] {statistics});
        rows += information.getNumberOfRows();
    }

    /** Completes the file, makes it durable, and returns its number of rows. */
    long finish() throws IOException {
        writer.close();
        out.close();
        return rows;
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
