package io.hivecdc.processors;

import static io.hivecdc.testing.Exports.counts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.Exports;
import io.hivecdc.testing.Step;
import io.hivecdc.testing.TextFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ExportHiveTable reads a directory. */
class ExportDirectoryTest extends ProcessorTest {
    private final AtomicBoolean loseReply = new AtomicBoolean();
    private Database warehouse;
    private Path in;
    private Step export;

    @BeforeEach
    void createWarehouse() throws IOException {
        warehouse = new Database("jdbc:sqlite:" + directory.resolve("warehouse.db"));
        warehouse.execute("CREATE TABLE copy (id INT, name TEXT, price DECIMAL(9,2), seen TIMESTAMP)");
        in = Files.createDirectory(directory.resolve("in"));
        export = Exports.ofDirectory(flow, Exports.losingReply(warehouse, loseReply), "copy", in.toString())
                .set("Export Mode", "Insert");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '"',
            value = {"ORC#,#\\N", "Avro#,#\\N", "Parquet#,#\\N", "Text#,#\\N", "Text#|#null", "Text#\\t#it's"})
    void anImportedDirectoryNeedsNoSettings(String format, String separator, String nullText) {
        String table =
                "CREATE TABLE odd (id INT PRIMARY KEY, \"Größe\" TEXT, \"1st\" BLOB, price DECIMAL(9,2), ratio REAL, sold BOOLEAN, day DATE, updated TIMESTAMP)";
        source.execute(
                table, """
                INSERT INTO odd VALUES
                (1, char(65279) || 'a,b|c' || char(9, 13, 10) || '\\n\\😀"\\', x'00ff0a', -0.05, 0.1 + 0.2, 1, '1500-03-01', '2024-03-10 02:30:00.000001'),
                (2, '\\N', x'', 100, 1e300, 0, '9999-12-31', '1969-12-31 23:59:58.5'), (3, '', NULL, NULL, NULL, NULL, NULL, NULL)""", "INSERT INTO odd (id, \"Größe\") VALUES (4, NULL), (5, 'null'), (6, 'it''s'), (7, ' x ')");
        warehouse.execute(table);
        flow.track.set("Source Table", "odd").set("Import Mode", "Full");
        flow.toDirectory
                .set("File Format", format)
                .set("Field Separator", separator)
                .set("Null Text", nullText);
        flow.importToDirectory().success();

        export.set("Source Directory", "out/sales.orders")
                .set("Target Table", "odd")
                .set("File Format", "Text")
                .set("Field Separator", ";");
        assertThat(counts(export.run())).isEqualTo("7=7+0+0");
        String query =
                "SELECT id, quote(\"Größe\"), quote(\"1st\"), price, quote(ratio), sold, day, updated FROM odd ORDER BY id";
        assertThat(warehouse.rows(query)).isEqualTo(source.rows(query));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORC", "Avro", "Parquet", "Text"})
    void theLastVersionInAnAppendedDirectoryWins(String format) {
        warehouse.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, amount INT, photo BLOB, updated TIMESTAMP, note TEXT)");
        flow.toDirectory.set("File Format", format);
        flow.importToDirectory().success();
        source.execute(
                "ALTER TABLE orders ADD note TEXT",
                "UPDATE orders SET amount = 11, note = 'n', updated = '2024-01-02 00:00:00' WHERE id = 1");
        flow.importToDirectory().success();
        export.set("Source Directory", "out/sales.orders")
                .set("Target Table", "orders")
                .set("Export Mode", "Upsert")
                .run()
                .success();
        assertThat(warehouse.rows("SELECT id, amount, note FROM orders ORDER BY id"))
                .containsExactly("1|11|n", "2|20|<null>");
    }

    @ParameterizedTest
    @CsvSource({
        "ORC,cannot be read as ORC",
        "Avro,ends within a block",
        "Parquet,does not end with a footer",
        "Text,Line 2 is cut short"
    })
    void aFileThatIsCutShortIsRefused(String format, String cause) throws IOException {
        Path file = imported(format);
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length - 20));
        assertThat(export.run().failure()).contains(file.getFileName().toString(), cause);
        assertThat(copy()).isEmpty();
    }

    @Test
    void importedTextIsNotReadWithoutItsDescription() throws IOException {
        Path description = imported("Text").resolveSibling("_table.sql");
        Files.writeString(description, Files.readString(description).replaceFirst(", `updated` timestamp", ""));
        assertThat(export.run().failure()).contains("Line 1 has more than the 3 columns");
        Files.writeString(description, "DROP TABLE orders");
        assertThat(export.run().failure()).contains("_table.sql is not as an import");
        Files.delete(description);
        assertThat(export.run().retry()).contains("without the _table.sql");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORC", "Avro", "Parquet"})
    void aFileWithoutExtensionNeedsItsFormat(String format) throws IOException {
        Files.move(imported(format), in.resolve("000000_0"));
        export.set("Source Directory", in.toString());
        assertThat(export.run().failure()).contains("000000_0", "File Format to " + format);
        assertThat(counts(export.set("File Format", format).run())).isEqualTo("2=2+0+0");
        assertThat(export.transits()).contains("FETCH file:" + in);
    }

    @Test
    void readsSqoopsTextByPositionPlainOrPacked() throws IOException {
        Files.writeString(in.resolve("part-m-00000"), "1,5\" disk,1.50,2024-01-01 10:00:00.0\n");
        Files.write(in.resolve("part-m-00001.gz"), gzip("2,null,null,null\n"));
        Files.writeString(in.resolve("part-m-00002"), "");
        Files.writeString(in.resolve("part-m-00003._COPYING_"), "3,");
        Files.writeString(Files.createDirectory(in.resolve("_logs")).resolve("job"), "x");
        export.set("Header", "Absent").set("Quote Character", "none").set("Null Text", "null");
        assertThat(counts(export.run())).isEqualTo("2=2+0+0");
        assertThat(copy()).containsExactly("1|5\" disk|1.5|2024-01-01 10:00:00", "2|<null>|<null>|<null>");
    }

    @Test
    void eachFileLeavesAloneTheColumnsThatItLacks() throws IOException {
        Files.writeString(in.resolve("a.csv"), "ID;Name;Price\n1;a;1,5\n2;b;2\n");
        Files.writeString(in.resolve("b.csv"), "price,name,id\n3,c,2\n");
        Files.writeString(in.resolve("c.csv"), "id,name\n1,d\n");
        export.set("Export Mode", "Upsert").set("Key Columns", "${key}").set("Target Table", "${table}");
        assertThat(counts(export.run(Map.of("key", "id", "table", "copy")))).isEqualTo("4=2+1+1");
        assertThat(copy()).containsExactly("1|d|1.5|<null>", "2|c|3|<null>");
    }

    @Test
    void aFileOnALocalDiskGoesOnlyOnceItIsOldEnoughOrItsFolderIsDone() throws IOException {
        export.set("Minimum File Age", "1 min");
        TextFiles.put(in.resolve("a.csv"), "id\n1\n", 2);
        TextFiles.put(in.resolve("b.csv"), "id\n2", 0);
        assertThat(export.run().retry()).contains("b.csv", "Minimum File Age");
        assertThat(counts(export.set("Files", "New Files").run())).isEqualTo("1=1+0+0");

        TextFiles.put(in.resolve("b.csv"), "id\n23\n", 0);
        TextFiles.put(in.resolve("_SUCCESS"), "", 0);
        export.run().success();
        assertThat(warehouse.rows("SELECT id FROM copy")).containsExactly("1", "23");
    }

    @Test
    void numberedFilesGoInTheOrderOfTheirNumbers() throws IOException {
        export.set("Export Mode", "Upsert")
                .set("Key Columns", "id")
                .set("Files", "New Files")
                .set("Minimum File Age", "1 min");
        TextFiles.put(in.resolve("c_9.csv"), "id,name\n1,nine\n", 5);
        TextFiles.put(in.resolve("c_10.csv"), "id,name\n1,ten\n", 6);
        TextFiles.put(in.resolve("c_11.csv"), "id,name\n1,elev", 0);
        TextFiles.put(in.resolve("c_12.csv"), "id,name\n1,twelve\n", 4);
        export.run().success();
        assertThat(warehouse.rows("SELECT name FROM copy")).containsExactly("ten");

        TextFiles.put(in.resolve("c_11.csv"), "id,name\n1,eleven\n", 3);
        export.run().success();
        TextFiles.put(in.resolve("c_8.csv"), "id,name\n1,eight\n", 2);
        assertThat(export.run().failure()).contains("c_8.csv", "comes before c_12.csv", "File Order");
        assertThat(warehouse.rows("SELECT name FROM copy")).containsExactly("twelve");

        export.set("File Order", "Modification Time")
                .set("Files", "All Files")
                .run()
                .success();
        assertThat(warehouse.rows("SELECT name FROM copy")).containsExactly("eight");
    }

    @Test
    void oneBadFileStopsAllAndNewFilesGoOnce() throws IOException {
        export.set("Files", "New Files");
        Path first = Files.writeString(in.resolve("a.csv"), "id\n1\n");
        Files.writeString(in.resolve("b.csv"), "id\n2\nx\n");
        assertThat(export.run().failure()).contains("Nothing was exported", "b.csv", "Line 3", "id holds 'x'");
        assertThat(copy()).isEmpty();

        Files.writeString(in.resolve("b.csv"), "id\n2\n");
        loseReply.set(true);
        export.run().retry();
        Files.setLastModifiedTime(first, FileTime.fromMillis(5000));
        Files.writeString(in.resolve("c.csv"), "id\n3\n");
        assertThat(counts(export.run())).isEqualTo("1=1+0+0");
        assertThat(counts(export.run())).isEqualTo("0=0+0+0");
        Files.writeString(first, "id\n4\n");
        assertThat(counts(export.run())).isEqualTo("1=1+0+0");
        assertThat(warehouse.rows("SELECT id FROM copy")).containsExactly("1", "2", "3", "4");
    }

    @Test
    void withRepeatRowsAllFilesGoInEachRunButNotInItsRepetition() throws IOException {
        export.set("Repeat Rows", "true");
        export.set(
                "Source Directory",
                Files.writeString(in.resolve("a.csv"), "id\n1\n").toString());
        loseReply.set(true);
        export.run().retry();
        assertThat(counts(Exports.retry(export))).isEqualTo("0=0+0+0");
        assertThat(counts(export.run())).isEqualTo("1=1+0+0");
        assertThat(counts(export.set("Repeat Rows", "false").run())).isEqualTo("0=0+0+0");
        assertThat(counts(export.set("Files", "New Files").run())).isEqualTo("0=0+0+0");
        assertThat(copy()).hasSize(2);
    }

    @Test
    void inAClusterOnlyThePrimaryNodeRepeatsRows() throws IOException {
        Files.writeString(in.resolve("a.csv"), "id\n1\n");
        export.runner().setIsConfiguredForClustering(true);
        export.runner().setClustered(true);
        export.runner().setPrimaryNode(false);
        assertThat(counts(export.run(Map.of()))).isEqualTo("1=1+0+0");
        assertThat(export.set("Repeat Rows", "true").run(Map.of()).failure()).contains("Primary node");
        assertThat(copy()).hasSize(1);

        export.runner().setPrimaryNode(true);
        assertThat(counts(export.run(Map.of()))).isEqualTo("1=1+0+0");
    }

    @ParameterizedTest
    @CsvSource({
        "a.parquet,PAR1,cannot be read as Parquet",
        "000000_0,PAR1x,set File Format to Parquet",
        "a.xz,x,Unpack it",
        "a.gz,id,not packed as its name says",
        "a.orc,id,cannot be read as ORC",
        "a.avro,id,cannot be read as Avro",
        "a.csv,nr,None of the columns nr",
        "day=1/a.csv,id,subdirectory day=1"
    })
    void refusesWhatItCannotRead(String name, String content, String cause) throws IOException {
        Files.createDirectories(in.resolve(name).getParent());
        Files.writeString(in.resolve(name), content);
        assertThat(export.run().failure()).contains(cause);
    }

    @Test
    void anEmptyDirectoryIsNoErrorButAMissingOneIs() throws IOException {
        assertThat(counts(export.run())).isEqualTo("0=0+0+0");
        Files.delete(in);
        assertThat(export.run().failure()).contains("There is no directory", "Source Directory");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "bzip2", "snappy"})
    void readsAvroOfSqoopAndWithLogicalTypes(String codec) throws IOException {
        writeAvro("a.avro", codec, """
                {"name": "ID", "type": ["null", "int"]}, {"name": "_name", "type": ["null", "long"], "columnName": "name", "sqlType": "92"},
                {"name": "price", "type": ["null", "string"], "sqlType": "2"}, {"name": "seen", "type": ["null", "long"], "sqlType": "93"}""", 1, 3_600_000L, "1.50", 86_400_123L);
        writeAvro("b.avro", codec, """
                {"name": "id", "type": "long"}, {"name": "name", "type": {"type": "int", "logicalType": "date"}},
                {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 2}},
                {"name": "seen", "type": {"type": "long", "logicalType": "timestamp-micros"}}""", 2L, 1, ByteBuffer.wrap(new byte[] {-5}), -1L);
        export.set("Sqoop Time Zone", "UTC").run().success();
        assertThat(copy())
                .containsExactly(
                        "1|01:00:00|1.5|1970-01-02 00:00:00.123", "2|1970-01-02|-0.05|1969-12-31 23:59:59.999999");
    }

    @Test
    void aNestedValueIsRefused() throws IOException {
        writeAvro(
                "a.avro",
                "null",
                "{\"name\": \"name\", \"type\": {\"type\": \"array\", \"items\": \"int\"}}",
                List.of(1));
        assertThat(export.run().failure()).contains("Row 1", "name holds '[1]', which is nested");
    }

    @Test
    void orcWithoutNamesTakesColumnNames() throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<_col0:int>");
        try (Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(in.resolve("a.orc").toUri()),
                OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
            VectorizedRowBatch batch = schema.createRowBatch();
            batch.size = 300;
            Arrays.setAll(((LongColumnVector) batch.cols[0]).vector, row -> Math.min(row, 100));
            writer.addRowBatch(batch);
        }
        assertThat(export.run().failure()).contains("have no names", "Column Names");
        export.set("Column Names", "id").run().success();
        assertThat(warehouse.rows("SELECT COUNT(*), SUM(id) FROM copy")).containsExactly("300|24950");
    }

    /** Hive 3.1 writes such files. */
    @Test
    void anEarlyDayIsRefusedInOrcThatNamesNoCalendar() throws IOException {
        Path file = directory.resolve("a.orc");
        TypeDescription schema = TypeDescription.fromString("struct<id:int,name:date>");
        try (Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.writerOptions(new Configuration()).setSchema(schema).compress(CompressionKind.NONE))) {
            VectorizedRowBatch batch = schema.createRowBatch();
            batch.size = 2;
            ((LongColumnVector) batch.cols[0]).vector[1] = 1;
            ((LongColumnVector) batch.cols[1]).vector[1] = LocalDate.of(1, 1, 1).toEpochDay();
            writer.addRowBatch(batch);
        }
        Files.write(in.resolve("a.orc"), withoutCalendar(Files.readAllBytes(file)));

        assertThat(export.run().failure()).contains("Row 2", "a calendar that the file does not name");
    }

    /** A file ends in its footer, a postscript, and the postscript's length. */
    private static byte[] withoutCalendar(byte[] orc) throws IOException {
        int postscriptAt = orc.length - 1 - orc[orc.length - 1];
        OrcProto.PostScript postscript =
                OrcProto.PostScript.parseFrom(Arrays.copyOfRange(orc, postscriptAt, orc.length - 1));
        int footerAt = postscriptAt - (int) postscript.getFooterLength();
        byte[] footer = OrcProto.Footer.parseFrom(Arrays.copyOfRange(orc, footerAt, postscriptAt)).toBuilder()
                .clearCalendar()
                .build()
                .toByteArray();
        byte[] end =
                postscript.toBuilder().setFooterLength(footer.length).build().toByteArray();
        return Bytes.concat(Arrays.copyOf(orc, footerAt), footer, end, new byte[] {(byte) end.length});
    }

    /** Imports the orders, points the export at them, and returns their file. */
    private Path imported(String format) throws IOException {
        flow.toDirectory.set("File Format", format);
        flow.importToDirectory().success();
        export.set("Source Directory", "out/sales.orders").set("Unmatched Columns", "Ignore");
        try (Stream<Path> files = Files.list(directory.resolve("storage/out/sales.orders"))) {
            return files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .findAny()
                    .orElseThrow();
        }
    }

    @Test
    void anInsertAddsNoRowAgainWhenItsFileGrowsOrIsPutAside() throws IOException {
        export.set("Column Names", "id");
        TextFiles.put(in.resolve("log.csv"), "1\n2\n", 9);
        export.run().success();
        TextFiles.put(in.resolve("log.csv"), "1\n2\n2\n", 8);
        export.run().success();
        Files.move(in.resolve("log.csv"), in.resolve("log.csv.old"));
        export.run().success();

        assertThat(warehouse.rows("SELECT id FROM copy")).containsExactlyInAnyOrder("1", "2", "2");
    }

    private void writeAvro(String name, String codec, String fields, Object... values) throws IOException {
        Schema schema =
                new Schema.Parser().parse("{\"type\": \"record\", \"name\": \"r\", \"fields\": [" + fields + "]}");
        GenericData.Record record = new GenericData.Record(schema);
        for (int i = 0; i < values.length; i++) {
            record.put(i, values[i]);
        }
        try (DataFileWriter<GenericData.Record> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.setCodec(CodecFactory.fromString(codec))
                    .create(schema, in.resolve(name).toFile())
                    .append(record);
        }
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }

    private List<String> copy() {
        return warehouse.rows("SELECT * FROM copy ORDER BY id");
    }
}
