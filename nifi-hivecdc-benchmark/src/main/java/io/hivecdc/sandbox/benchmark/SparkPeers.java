package io.hivecdc.sandbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Spark in local mode on all cores, with the same rows in Iceberg and in Hudi. Each has a table that copies on write, and one that merges on read. */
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
    private final Process spark;
    private final BufferedWriter statements;
    private final BufferedReader answers;

    SparkPeers(Path project, Path directory) throws IOException {
        this.directory = Files.createDirectories(directory);
        Path built = project.resolve("nifi-hivecdc-benchmark/peers/target").toAbsolutePath();
        List<String> command =
                new ArrayList<>(List.of(System.getenv("HIVECDC_HIVE_JAVA_HOME") + "/bin/java", "-Xmx4g"));
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.io",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "java.util.concurrent",
                        "java.util.concurrent.atomic",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(opened -> command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED"));
        settings().forEach(setting -> command.add("-Dspark." + setting));
        command.addAll(List.of(
                "-cp",
                built.resolve("peers.jar") + ":" + Files.readString(built.resolve("runtime.classpath")),
                "io.hivecdc.peers.SparkSql"));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectError(directory.resolve("log").toFile());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        spark = builder.start();
        statements = spark.outputWriter(UTF_8);
        answers = spark.inputReader(UTF_8);
    }

    void load(Orders source) throws IOException, SQLException {
        ingest(source, 0);
        execute("SET hoodie.embed.timeline.server=false", "SET hoodie.write.markers.type=DIRECT");
        for (Map.Entry<String, String> table : TABLES.entrySet()) {
            execute("CREATE TABLE %s %s AS SELECT * FROM changes".formatted(table.getKey(), table.getValue()));
        }
    }

    /** Makes a round's rows the view {@code changes}. */
    void ingest(Orders source, int round) throws IOException, SQLException {
        Path file = directory.resolve("changes" + round);
        source.export(round, file);
        execute("CREATE OR REPLACE TEMPORARY VIEW changes (%s) USING csv OPTIONS (path '%s')"
                .formatted(Orders.HIVE_COLUMNS, file.toUri()));
    }

    void merge(String table) throws IOException {
        execute(
                "MERGE INTO %s t USING changes s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
                        .formatted(table));
    }

    /** Returns the first row of a query, with bars between its values. */
    String ask(String query) throws IOException {
        statements.write(query + "\n");
        statements.flush();
        String answer = answers.readLine();
        if (answer == null) {
            throw new IllegalStateException(
                    "Spark failed on " + query + "\n" + Files.readString(directory.resolve("log")));
        }
        return answer;
    }

    @Override
    public void close() {
        spark.destroyForcibly().onExit().join();
    }

    private void execute(String... sql) throws IOException {
        for (String statement : sql) {
            var unused = ask(statement);
        }
    }

    private List<String> settings() {
        int cores = Runtime.getRuntime().availableProcessors();
        return List.of(
                "master=local[*]",
                "app.name=peers",
                "local.dir=" + directory,
                "ui.enabled=false",
                "driver.host=127.0.0.1",
                "driver.bindAddress=127.0.0.1",
                "serializer=org.apache.spark.serializer.KryoSerializer",
                "sql.shuffle.partitions=" + cores,
                "sql.session.timeZone=UTC",
                "sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
                "sql.catalog.spark_catalog=org.apache.spark.sql.hudi.catalog.HoodieCatalog",
                "sql.catalog.iceberg=org.apache.iceberg.spark.SparkCatalog",
                "sql.catalog.iceberg.type=hadoop",
                "sql.catalog.iceberg.warehouse=" + directory.resolve("iceberg").toUri());
    }
}
