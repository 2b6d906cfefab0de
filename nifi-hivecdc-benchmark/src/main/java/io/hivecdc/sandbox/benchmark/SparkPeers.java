package io.hivecdc.sandbox.benchmark;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** Spark with the same rows in Iceberg and in Hudi. Each has a table that copies on write, and one that merges on read. */
final class SparkPeers implements AutoCloseable {
    private static final String ICEBERG =
            "USING iceberg TBLPROPERTIES ('format-version' = '2', 'write.merge.mode' = '%s')";
    private static final String HUDI =
            "USING hudi TBLPROPERTIES (type = '%s', primaryKey = 'id', preCombineField = 'updated')";

    /** The clauses that define each table, by its name. */
    static final Map<String, String> TABLES = ImmutableMap.of(
            "iceberg.peers.copy_on_write", ICEBERG.formatted("copy-on-write"),
            "iceberg.peers.merge_on_read", ICEBERG.formatted("merge-on-read"),
            "hudi_copy_on_write", HUDI.formatted("cow"),
            "hudi_merge_on_read", HUDI.formatted("mor"));

    private final Path directory;
    private final LocalSpark spark;

    SparkPeers(Path project, Path directory) throws IOException {
        this.directory = directory;
        spark = new LocalSpark(project, directory, ZoneId.of("UTC"), settings());
    }

    void load(Orders source) throws IOException, SQLException {
        ingest(source, 0);
        spark.execute("SET hoodie.embed.timeline.server=false", "SET hoodie.write.markers.type=DIRECT");
        for (Map.Entry<String, String> table : TABLES.entrySet()) {
            spark.execute("CREATE TABLE %s %s AS SELECT * FROM changes".formatted(table.getKey(), table.getValue()));
        }
    }

    /** Makes a round's rows the view {@code changes}. */
    void ingest(Orders source, int round) throws IOException, SQLException {
        Path file = directory.resolve("changes" + round);
        source.export(round, file);
        spark.execute("CREATE OR REPLACE TEMPORARY VIEW changes (%s) USING csv OPTIONS (path '%s')"
                .formatted(Orders.HIVE_COLUMNS, file.toUri()));
    }

    void merge(String table) throws IOException {
        spark.execute(
                "MERGE INTO %s t USING changes s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
                        .formatted(table));
    }

    /** Returns the first row of a query, with bars between its values. */
    String ask(String query) throws IOException {
        return spark.ask(query);
    }

    @Override
    public void close() {
        spark.close();
    }

    private List<String> settings() {
        return List.of(
                "serializer=org.apache.spark.serializer.KryoSerializer",
                "sql.session.timeZone=UTC",
                "sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
                "sql.catalog.spark_catalog=org.apache.spark.sql.hudi.catalog.HoodieCatalog",
                "sql.catalog.iceberg=org.apache.iceberg.spark.SparkCatalog",
                "sql.catalog.iceberg.type=hadoop",
                "sql.catalog.iceberg.warehouse=" + directory.resolve("iceberg").toUri());
    }
}
