package io.hivecdc.storage.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.storage.write.BatchWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetRowsTest {
    private Path file;

    @BeforeEach
    void nameFile(@TempDir Path directory) {
        file = directory.resolve("a.parquet");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            int32 v (DECIMAL(9,2)); -5; decimal(9,2); -0.05
            int64 v (DECIMAL(18,18)); -999999999999999999; decimal(18,18); -0.999999999999999999
            fixed_len_byte_array(3) v (DECIMAL(5,1)); ffff85; decimal(5,1); -12.3
            binary v (DECIMAL(38,0)); 4b3b4ca85a86c47a098a223fffffffff; decimal(38,0); 99999999999999999999999999999999999999
            binary v (DECIMAL(50,45)); 01; string; 0.000000000000000000000000000000000000000000001
            int32 v (INTEGER(8,true)); -128; smallint; -128
            int32 v (INTEGER(8,false)); 255; smallint; 255
            int32 v (INTEGER(16,false)); 65535; int; 65535
            int32 v (INTEGER(32,false)); -1; bigint; 4294967295
            int64 v (INTEGER(64,false)); -1; decimal(20,0); 18446744073709551615
            int64 v; -9223372036854775808; bigint; -9223372036854775808
            fixed_len_byte_array(2) v (FLOAT16); 00c1; float; -2.5
            fixed_len_byte_array(16) v (UUID); f0112233445566778899aabbccddeeff; string; f0112233-4455-6677-8899-aabbccddeeff
            binary v (STRING); f09f9880; string; 😀
            binary v (ENUM); 61; string; a
            binary v (JSON); 7b7d; string; {}
            binary v; 00ff0a; binary; AP8K
            int32 v (DATE); -171605; date; 1500-03-01
            int32 v (TIME(MILLIS,true)); 3723004; string; 01:02:03.004
            int64 v (TIME(NANOS,false)); 86399999999999; string; 23:59:59.999999999
            int64 v (TIMESTAMP(MILLIS,true)); -1; timestamp; 1969-12-31 23:59:59.999
            int64 v (TIMESTAMP(MICROS,true)); 1710037800000001; timestamp; 2024-03-10 02:30:00.000001
            int64 v (TIMESTAMP(MICROS,false)); -62135596800000000; timestamp; 0001-01-01 00:00:00
            int64 v (TIMESTAMP(NANOS,false)); -1000000001; timestamp; 1969-12-31 23:59:58.999999999
            int64 v (TIMESTAMP(NANOS,true)); 1; timestamp; 1970-01-01 00:00:00.000000001
            int96 v; 2268983 1; timestamp; 1500-03-01 00:00:00.000000001
            """)
    void eachTypeArrivesExactly(String column, String stored, String type, String value) throws IOException {
        assertThat(readOne("m", column, stored, Map.of())).containsExactly(type, value, "null");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            m; int64 v (TIME(MICROS,false)); 86400000001; a=b; is not in the calendar
            m; fixed_len_byte_array(12) v (INTERVAL); 000000000000000000000000; a=b; INTERVAL
            hive_schema; int32 v (DATE); -171595; writer.date.proleptic=false; 1500-03-01
            hive_schema; int32 v (DATE); -171596; writer.date.proleptic=false; is not in the calendar
            hive_schema; int32 v (DATE); -171605; writer.date.proleptic=true; 1500-03-01
            hive_schema; int32 v (DATE); -171605; a=b; a calendar that the file does not name
            hive_schema; int32 v (DATE); 1; a=b; 1970-01-02
            hive_schema; int96 v; 2440588 0; writer.time.zone=Asia/Tokyo; 1970-01-01 09:00:00
            hive_schema; int96 v; 2268993 0; writer.time.zone=Asia/Tokyo; 1500-03-01 09:18:59
            hive_schema; int96 v; 2268993 0; writer.time.zone=Asia/Tokyo,writer.zone.conversion.legacy=true; 1500-03-01 09:00:00
            m; int32 v (DATE); -171595; org.apache.spark.sql.parquet.row.metadata={}; 1500-03-01
            m; int32 v (DATE); -171595; org.apache.spark.version=2.4.8; 1500-03-01
            m; int32 v (DATE); -171605; org.apache.spark.version=3.0.0; 1500-03-01
            m; int96 v; 2268993 0; org.apache.spark.version=3.0.1; a time zone that the file does not name
            m; int96 v; 2440588 0; org.apache.spark.version=2.4.8; 1970-01-01 00:00:00
            m; int96 v; 2440588 0; writer.time.zone=Asia/Tokyo; 1970-01-01 09:00:00
            m; int64 v (TIMESTAMP(MILLIS,true)); -14825808000000; org.apache.spark.legacyDateTime=,org.apache.spark.timeZone=UTC; 1500-03-01 00:00:00
            """)
    void timesAreReadAsTheirWriterMeantThemOrRefused(
            String schema, String column, String stored, String notes, String value) throws IOException {
        assertThat(readOne(
                                schema,
                                column,
                                stored,
                                Splitter.on(',').withKeyValueSeparator('=').split(notes))
                        .get(1))
                .contains(value);
    }

    @Test
    void theTimesOfAnOldHiveNeedItsZone() throws IOException {
        assertThatThrownBy(() -> readOne("hive_schema", "int96 v", "2440588 0", Map.of()))
                .hasMessageContaining("Set Sqoop Time Zone");
        assertThat(ParquetFiles.read(file, ZoneId.of("Asia/Tokyo")))
                .containsExactly("timestamp", "1970-01-01 09:00:00", "null");
    }

    @Test
    void sqoopsTimesNeedItsZoneAndItsColumnsHaveTheirRealNames() throws IOException {
        Map<String, String> notes = Map.of(
                "parquet.avro.schema", "{\"fields\":[{\"name\":\"v\",\"columnName\":\"Seen At\",\"sqlType\":\"93\"}]}");
        assertThatThrownBy(() -> readOne("m", "int64 v", "0", notes)).hasMessageContaining("Set Sqoop Time Zone");
        assertThat(ParquetFiles.read(file, ZoneId.of("Asia/Tokyo")))
                .containsExactly("timestamp", "1970-01-01 09:00:00", "null");
        ParquetRows.read(
                FileContent.of(file),
                null,
                rows -> assertThat(rows.fields().getFirst().name()).isEqualTo("Seen At"));
    }

    @Test
    void bytesThatAreTextFitATextColumn() throws IOException {
        readOne("m", "binary v", "c3a4", Map.of());
        try (BatchWriter row = BatchWriter.scratch(List.of(Column.of("v", ColumnType.STRING)))) {
            ParquetRows.read(FileContent.of(file), null, rows -> {
                rows.next();
                rows.read(0, row.cell(0));
            });
            assertThat(row.value(0)).isEqualTo("ä");
        }
    }

    @ParameterizedTest
    @CsvSource({"UNCOMPRESSED,v1", "SNAPPY,v1", "SNAPPY,v2", "GZIP,v1", "GZIP,v2", "ZSTD,v1", "ZSTD,v2", "LZ4_RAW,v2"})
    void rowsStayInStepOverPagesAndRowGroups(CompressionCodecName codec, String version) throws IOException {
        ParquetFiles.write(
                file,
                "message m { required int32 id; optional group g { repeated binary tag; optional int32 n; } optional binary word (STRING);"
                        + " optional double never; required boolean even; }",
                options -> options.withCompressionCodec(codec)
                        .withWriterVersion(WriterVersion.fromString(version))
                        .withPageRowCountLimit(100)
                        .withDictionaryPageSize(1000)
                        .withRowGroupSize(8000L),
                IntStream.range(0, 3000).mapToObj(id -> row -> {
                    if (id % 7 == 0) {
                        Group nested = row.addGroup("g");
                        IntStream.range(0, id % 4).forEach(tag -> nested.append("tag", "t" + id));
                    }
                    row.append("id", id).append("even", id % 2 == 0);
                    return id % 5 == 0 ? row : row.append("word", "w" + id / 3);
                }));
        String nested = FileRows.nested("a list, map or struct").getMessage();
        assertThat(ParquetFiles.read(file, null).stream().skip(1))
                .containsExactlyElementsOf(IntStream.range(0, 3000)
                        .mapToObj(id -> id + "|" + (id % 7 == 0 ? nested : null) + "|"
                                + (id % 5 == 0 ? null : "w" + id / 3) + "|null|" + (id % 2 == 0))
                        .toList());
    }

    @Test
    void aFileWithoutRowsIsLeftOut() throws IOException {
        ParquetFiles.write(file, "message m { required int32 id; }", UnaryOperator.identity(), Stream.of());
        assertThat(ParquetFiles.read(file, null)).isEmpty();
    }

    @Test
    void aDamagedFileIsRefused() throws IOException {
        readOne("m", "binary v (STRING)", "616263", Map.of());
        byte[] whole = Files.readAllBytes(file);
        String text = new String(whole, StandardCharsets.ISO_8859_1);
        Map.of(
                        text.substring(0, text.length() - 1), "does not end with a footer",
                        text.replaceFirst("abc", "abd"), "wrong checksum",
                        text.replace("PAR1", "PARE"), "encrypted")
                .forEach((damaged, cause) -> assertThatThrownBy(() ->
                                ParquetFiles.read(Files.writeString(file, damaged, StandardCharsets.ISO_8859_1), null))
                        .isInstanceOf(RefusedException.class)
                        .hasMessageContainingAll("cannot be read as Parquet", cause));

        // Headers and the footer have no checksum. Damage there may go unnoticed, but must cause no other kind of
        // failure.
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            byte[] damaged = Arrays.copyOf(whole, whole.length);
            damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
            try {
                ParquetFiles.read(Files.write(file, damaged), null);
            } catch (RefusedException refused) {
                assertThat(refused).hasMessageMatching("(?s)It cannot be read as Parquet.*|.*past the limit.*");
            }
        }
    }

    /** Reads a file with the value and a NULL. Bytes are given in hexadecimal, and an int96 as its day and nanoseconds. */
    private List<String> readOne(String schema, String column, String stored, Map<String, String> notes)
            throws IOException {
        UnaryOperator<Group> value = row -> switch (column.substring(0, 5)) {
            case "int32" -> row.append("v", Integer.parseInt(stored));
            case "int64" -> row.append("v", Long.parseLong(stored));
            case "int96" ->
                row.append(
                        "v",
                        new NanoTime(Integer.parseInt(stored.split(" ")[0]), Long.parseLong(stored.split(" ")[1])));
            default ->
                row.append("v", Binary.fromConstantByteArray(HexFormat.of().parseHex(stored)));
        };
        ParquetFiles.write(
                file,
                "message " + schema + " { optional " + column + "; }",
                options -> options.withExtraMetaData(notes),
                Stream.of(value, UnaryOperator.identity()));
        return ParquetFiles.read(file, null);
    }
}
