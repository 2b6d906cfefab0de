package io.hivecdc.storage.write;

import io.hivecdc.model.Column;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;

/**
 * A buffer of rows that are not yet written to the file.
 *
 * @param fileCells one for each of the file's columns
 * @param cells the last of those, which are the table's
 */
record Page(VectorizedRowBatch rows, List<VectorCell> fileCells, List<VectorCell> cells) {
    static Page of(TypeDescription schema, BatchLayout layout) {
        List<Column> all = layout.fileColumns();
        VectorizedRowBatch rows = OrcWriters.rowBatch(schema);
        List<VectorCell> fileCells = IntStream.range(0, all.size())
                .mapToObj(i -> new VectorCell(rows, i, all.get(i).type()))
                .toList();
        return new Page(
                rows,
                fileCells,
                List.copyOf(fileCells.subList(all.size() - layout.columns().size(), all.size())));
    }

    void clear() {
        rows.reset();
        cells.forEach(VectorCell::forgetValues);
    }
}
