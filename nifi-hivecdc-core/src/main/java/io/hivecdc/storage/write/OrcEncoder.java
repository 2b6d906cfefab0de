package io.hivecdc.storage.write;

import static java.util.Objects.requireNonNull;

import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Memory;
import io.hivecdc.model.UnfitValueException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** ORC, compressed with Snappy. */
final class OrcEncoder implements RowEncoder {

    private static final long FIRST_LOST_DAY = LocalDate.of(1582, 10, 5).toEpochDay();
    private static final long LAST_LOST_DAY = LocalDate.of(1582, 10, 14).toEpochDay();

    private final TypeDescription schema;
    private final BatchLayout layout;
    private @Nullable Writer writer;

    OrcEncoder(TypeDescription schema, BatchLayout layout) {
        this.schema = schema;
        this.layout = layout;
    }

    @Override
    public void requireFit(VectorCell cell, int row) {
        boolean timestamp = cell.type().kind() == ColumnType.Kind.TIMESTAMP;
        if (!timestamp && cell.type().kind() != ColumnType.Kind.DATE) {
            return;
        }
        long day =
                timestamp ? Math.floorDiv(cell.millis(row), Duration.ofDays(1).toMillis()) : cell.whole(row);
        if (FIRST_LOST_DAY <= day && day <= LAST_LOST_DAY) {
            throw new UnfitValueException(
                    cell.text(row), "Hive would move by ten days, for the calendar reform of 1582");
        }
        if (timestamp && -1000 < cell.millis(row) && cell.millis(row) < 0) {
            throw new UnfitValueException(cell.text(row), "ORC would move by a second");
        }
    }

    @Override
    public void open(OutputStream file) throws IOException {
        writer = layout.bookkeeping()
                ? OrcWriters.openCopyable(file, schema, layout.columns().size(), layout.parts(), options -> options)
                : OrcWriters.open(file, schema, Memory.stripeBytes(layout.parts()), options -> options);
    }

    @Override
    public void write(VectorizedRowBatch rows, List<VectorCell> cells) throws IOException {
        requireNonNull(writer).addRowBatch(rows);
    }

    @Override
    public void finish() throws IOException {
        requireNonNull(writer).close();
    }
}
