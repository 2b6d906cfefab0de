package io.hivecdc.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.hivecdc.sandbox.flow.FlowRun;
import io.hivecdc.testing.Exports;
import io.hivecdc.testing.Facts;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Step;
import io.hivecdc.testing.TestClock;
import io.hivecdc.testing.TextFiles;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Runs each flow file of a release in NiFi, on a table that the same release stored. */
@ResourceLock(StoredSampleTest.HIVE_SAMPLES)
@ResourceLock(SystemTest.NIFI)
class ReleasedFlowsCheck extends StoredSampleTest {
    private static final String HEADER = "id,customer";

    private final Map<String, String> parameters = new HashMap<>();

    @Override
    MockFlow createFlow() {
        clearHive();
        String table = format + ".orders";
        return new MockFlow(hive(), table, hive().url(), storage, table, new TestClock());
    }

    @Test
    void databaseToHive() throws IOException {
        resume("partitioned-table");
        put("3 ann 12:00");
        fromOrders(flow.target);
        set("Partition Columns", "customer, id % 2 AS odd").set("Publish As", "Table");
        assertThat(run("database-to-hive").getFirst()).containsEntry("hivecdc.batch.rows", "1");
        assertPublished("1|ann", "2|ann", "3|ann");
    }

    @Test
    void schemaToHive() throws IOException {
        resume("taken-over");
        put("2 new 12:00");
        inStorage().set("Source URL", source.url()).set("Check Column", "updated");
        set("Target Database", format).run("schema-to-hive");
        assertPublished("1|unread", "2|new", "3|cat");
    }

    @Test
    void audit() throws IOException {
        resume("taken-over");
        // A repair needs the definition, which the loading flow stores with its first poll.
        fromOrders(flow.target).run("database-to-hive");
        assertPublished("1|unread", "2|pending", "3|cat");
        set("Repair", "true").run("audit");
        assertPublished("1|unread", "3|cat");
    }

    @Test
    void filesToHive() throws IOException {
        resume("change-files");
        deliver("new.csv", "id,customer,version,op", "1,late,4,U", "3,late,6,U", "4,new,6,U");
        fromFiles("Input Directory").set("Version Column", "version").set("Operation Column", "op");
        assertThat(set("Column Types", "id int, version int").run("files-to-hive"))
                .extracting(ticket -> ticket.get("hivecdc.files.listed"))
                .contains("1");
        assertPublished("1|ann", "4|new");
    }

    @Test
    void dropDirectoryToHive() throws IOException {
        resume("drop-directory");
        deliver("refused.csv", HEADER, "3,mended", "4,dan");
        fromFiles("Drop Directory").run("drop-directory-to-hive");
        assertPublished("1|ann", "2|new", "3|later", "4|dan");
        assertThat(input).isEmptyDirectory();
    }

    @Test
    void takeOver() throws IOException {
        resume("take-over-unpublished");
        inStorage().set("Base Table", format + ".base").set("Incremental Table", format + ".incremental");
        set("Reporting Table", flow.target).set("Key Columns", "id").set("Version Column", "updated");
        set("Last Value", "2024-01-01 10:00:00").set("Dry Run", "false").run("take-over");
        assertPublished("1|ann", "2|pending");
    }

    @Test
    void partitionAggregates() throws IOException {
        resume("overwritten");
        hive().execute(feed("07 behind 07", "10 added 10"));
        inStorage().set("Feed Table", format + ".feed").set("Hourly Table", format + ".hourly");
        set("Daily Table", format + ".daily").run("partition-aggregates");
        assertThat(hive().rows("SELECT hour, hashtag FROM " + format + ".hourly"))
                .containsExactlyInAnyOrder("7|kept", "8|new", "10|added");
    }

    @Test
    void databaseToDirectory() throws IOException {
        resume("directory-append");
        put("4 late 09:58");
        Path out = storage.resolve("out/sales.orders");
        fromOrders("sales.orders").set("Import Mode", "Append").set("Columns", COLUMNS);
        set("Target Directory", out.toString()).set("File Format", "Text").run("database-to-directory");
        assertThat(TextFiles.in(out).stream().flatMap(List::stream))
                .containsExactlyInAnyOrder("1,ann", "2,bob", "3,cat", "4,late");
    }

    @Test
    void databaseToJson() throws IOException {
        resume("watermark");
        put("3 cat 11:00");
        Path out = directory.resolve("out");
        fromOrders("sales.orders").set("Target Directory", out.toString());
        assertThat(out.resolve(run("database-to-json").getFirst().get("filename")))
                .content()
                .contains("bob", "cat")
                .doesNotContain("ann");
    }

    @Test
    void directoryToDatabase() throws IOException {
        resume("export-directory");
        deliver("c.csv", HEADER, "3,cat");
        inStorage().set("Source Directory", input.toString()).set("Files", "New Files");
        intoCopy().set("Header", "Present").run("directory-to-database");
        assertThat(warehouse.rows("SELECT id FROM copy")).containsExactlyInAnyOrder("1", "2", "3");
    }

    @Test
    void hiveToDatabase() throws Exception {
        Step export = Exports.ofWindows(flow, warehouse::connect, "copy").set("Export Mode", "Insert");
        flow.track.set("Import Mode", "Append").set("Target Table", "warehouse.copy");
        keepLedgerInWarehouse(export);
        open("export-from-hive", () -> {
            warehouse.execute("CREATE TABLE copy (id INT, customer TEXT, updated TIMESTAMP)");
            inHive("CREATE DATABASE " + format, orders("1 ann 09:00", "2 bob 10:00"));
            Exports.once(flow, export).success();
        });

        hive().execute(orders("1 ann 09:00", "2 bob 10:00", "3 late 09:58"));
        fromHive().intoCopy().set("Import Mode", "Append").run("hive-to-database");
        assertThat(warehouse.rows("SELECT id FROM copy")).containsExactlyInAnyOrder("1", "2", "3");
    }

    @Test
    void factLoad() throws Exception {
        Step load = Facts.ofWindows(flow, warehouse::connect);
        flow.track.set("Target Table", "warehouse.sales");
        keepLedgerInWarehouse(load);
        open("facts-from-hive", () -> {
            Facts.createStar(warehouse);
            inHive("CREATE DATABASE " + format, orders("1 ann 08:00", "2 bob 09:00", "3 ann 10:00"));
            load.run(flow.track.run().success()).success();
        });

        hive().execute(orders("1 bob 08:00", "4 ann 11:00"));
        fromHive().intoSales().run("fact-load");
        assertThat(warehouse.rows(SALES)).containsExactlyInAnyOrder("1|1", "2|2", "3|1", "4|1");
    }

    @Test
    void factLoadFromFiles() throws IOException {
        resume("facts-directory");
        deliver("c.csv", HEADER, "4,ann");
        intoSales().set("Input Directory", input.toString()).run("fact-load-from-files");
        assertThat(warehouse.rows(SALES)).containsExactlyInAnyOrder("1|1", "2|2", "3|1", "4|2");
    }

    /** Puts a sample in place that another test writes. */
    private void resume(String sample) throws IOException {
        assumeFalse(isStoring());
        setClock(restore(sample));
    }

    /** Returns the statement that defines the orders in Hive. Each is given as for {@link #put}. */
    private String orders(String... rows) {
        return Stream.of(rows)
                .map(values -> "SELECT %s AS id, '%s' AS customer, TIMESTAMP '2024-01-01 %s:00' AS updated"
                        .formatted((Object[]) values.split(" ", -1)))
                .collect(joining(" UNION ALL ", "CREATE OR REPLACE VIEW " + flow.target + " AS ", ""));
    }

    private ReleasedFlowsCheck inStorage() {
        return set("Storage Directory", storage.toString());
    }

    private ReleasedFlowsCheck fromOrders(String target) {
        set("Source URL", source.url()).set("Source Table", "orders").set("Check Column", "updated");
        return inStorage().set("Target Table", target);
    }

    private ReleasedFlowsCheck fromFiles(String directoryParameter) {
        set(directoryParameter, input.toString()).set("Key Columns", "id");
        return inStorage().set("Target Table", flow.target);
    }

    private ReleasedFlowsCheck fromHive() {
        return set("Source Table", flow.target).set("Check Column", "updated");
    }

    private ReleasedFlowsCheck intoCopy() {
        return set("Warehouse URL", warehouse.url()).set("Target Table", "copy").set("Export Mode", "Insert");
    }

    /** Also adds the customer for whom a fact is held. */
    private ReleasedFlowsCheck intoSales() {
        warehouse.execute("INSERT INTO customers VALUES (2, 'bob')");
        set("Warehouse URL", warehouse.url()).set("Fact Table", "sales");
        return set("Dimension Table", "customers").set("Business Key", "customer");
    }

    private ReleasedFlowsCheck set(String parameter, String value) {
        parameters.put(parameter, value);
        return this;
    }

    private List<Map<String, String>> run(String name) throws IOException {
        Path file = directory.resolve(name + ".json");
        try (FileSystem flows =
                FileSystems.newFileSystem(SAMPLES.resolve(format).resolve("flows.zip"))) {
            Files.copy(flows.getPath(name + ".json"), file);
        }
        return FlowRun.run(SystemTest.SANDBOX, file, parameters);
    }
}
