package io.hivecdc.storage.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto.ColumnEncoding;
import org.apache.orc.Reader;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergedFileTest {
    @Test
    void onlyTheColumnsOfDistinctTextGetNoDictionary(@TempDir Path directory) throws IOException {
        Path path = directory.resolve("merged.orc");
        List<Column> columns = List.of(Column.of("state", ColumnType.STRING), Column.of("note", ColumnType.STRING));
        try (MergedFile file = new MergedFile(Files.newOutputStream(path), columns, List.of("note"))) {
            VectorizedRowBatch rows = file.emptyBatch();
            for (ColumnVector vector : rows.cols) {
                ((BytesColumnVector) vector).fill("same".getBytes(UTF_8));
            }
            rows.size = rows.getMaxSize();
            file.add(rows);
            file.finish();
        }

        try (Reader reader = OrcFile.createReader(
                        new org.apache.hadoop.fs.Path(path.toUri()), OrcFile.readerOptions(new Configuration()));
                RecordReaderImpl records = (RecordReaderImpl) reader.rows()) {
            assertThat(records.readStripeFooter(reader.getStripes().getFirst()).getColumnsList())
                    .extracting(ColumnEncoding::getKind)
                    .endsWith(ColumnEncoding.Kind.DICTIONARY_V2, ColumnEncoding.Kind.DIRECT_V2);
        }
    }
}
