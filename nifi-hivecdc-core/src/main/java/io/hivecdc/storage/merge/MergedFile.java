package io.hivecdc.storage.merge;

import io.hivecdc.model.Column;
import io.hivecdc.storage.HadoopStreams;
import io.hivecdc.storage.write.OrcWriters;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.orc.StripeStatistics;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** A file of a generation. It takes rows, and whole stripes of files that were written in the same way. */
public final class MergedFile implements Closeable {

    private final List<Column> columns;
    private final OutputStream out;
    private final Writer writer;
    private long rows;
    private @Nullable VectorizedRowBatch batch;

    /** @param distinctText the names of the columns that get no dictionary */
    MergedFile(OutputStream out, List<Column> columns, List<String> distinctText) throws IOException {
        this.columns = columns;
        this.out = out;
        try {
            writer = OrcWriters.openCopyable(
                    out,
                    OrcWriters.schemaOf(columns),
                    columns.size(),
                    1,
                    options -> options.directEncodingColumns(String.join(",", distinctText)));
        } catch (IOException | RuntimeException failure) {
            HadoopStreams.abandon(out);
            throw failure;
        }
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

    void append(EncodedStripe stripe) throws IOException {
        writer.appendStripe(stripe.bytes(), 0, stripe.bytes().length, stripe.information(), new StripeStatistics[] {
            stripe.statistics()
        });
        rows += stripe.information().getNumberOfRows();
    }

    /** Completes the file, makes it durable, and returns its number of rows. */
    long finish() throws IOException {
        writer.close();
        out.close();
        return rows;
    }

    @Override
    public void close() throws IOException {
        HadoopStreams.abandon(out);
    }
}
