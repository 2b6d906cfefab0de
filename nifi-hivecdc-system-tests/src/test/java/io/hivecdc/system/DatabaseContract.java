package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivecdc.api.Ledger;
import io.hivecdc.api.LedgerEntry;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.Dimensions;
import io.hivecdc.testing.Exports;
import io.hivecdc.testing.Facts;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Step;
import io.hivecdc.warehouse.SqlLedger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the bundle must do on any database: poll it, split a read, and keep a ledger, exports, dimensions and facts in it. It needs no Hive. */
abstract class DatabaseContract {
    private static final String ORDERS = "hivecdc_orders";

    @TempDir
    Path directory;

    ScratchSchema schema;
    private int files;

    abstract ScratchSchema open() throws Exception;

    @BeforeEach
    void openSchema() throws Exception {
        schema = open();
    }

    @AfterEach
    void dropTables() throws SQLException {
        if (schema != null) {
            schema.close();
        }
    }

    @Test
    void pollsByTimeAndByDateBringEachChangeOnce() throws Exception {
        schema.execute(
                "CREATE TABLE hivecdc_orders (id INT NOT NULL PRIMARY KEY, born DATE, updated {time})",
                "INSERT INTO hivecdc_orders VALUES (1, {2024-01-01}, {2024-03-10 02:30:00.000001})",
                "INSERT INTO hivecdc_orders VALUES (2, NULL, NULL)");
        MockFlow byTime = schema.flow(ORDERS, directory);
        MockFlow byDate = schema.flow(ORDERS, directory);
        byDate.track.set("Check Column", "born");
        for (MockFlow flow : List.of(byTime, byDate)) {
            assertThat(ScratchSchema.lines(flow)).containsExactly("1,2024-01-01,2024-03-10 02:30:00.000001", "2,-,-");
        }

        schema.execute("INSERT INTO hivecdc_orders VALUES (3, {2024-01-02}, {2024-03-10 02:30:00.007})");
        for (MockFlow flow : List.of(byTime, byDate)) {
            assertThat(ScratchSchema.lines(flow))
                    .contains("3,2024-01-02,2024-03-10 02:30:00.007")
                    .hasSize(3);
            assertThat(flow.importToDirectory().success().getOrDefault("hivecdc.batch.rows", "0"))
                    .isEqualTo("0");
        }
    }

    @Test
    void aTimeWithAnOffsetTravelsAsUtc() throws Exception {
        assumeTrue(schema.vendor().hasInstants());
        schema.execute(
                "CREATE TABLE hivecdc_orders (id INT NOT NULL PRIMARY KEY, updated {instant})",
                "INSERT INTO hivecdc_orders VALUES (1, {2024-01-01 09:00:00+09:00})");
        MockFlow flow = schema.flow(ORDERS, directory);
        assertThat(ScratchSchema.lines(flow)).containsExactly("1,2024-01-01");

        export("id,updated", "2,2024-01-01T03:00:00+02:00").success();
        assertThat(schema.rows("SELECT COUNT(*) FROM hivecdc_orders WHERE updated = {2024-01-01 10:00:00+09:00}"))
                .containsExactly("1");
        assertThat(ScratchSchema.lines(flow)).containsExactly("1,2024-01-01", "2,2024-01-01 01:00:00");
    }

    @Test
    void aRowVersionIsACheckColumn() throws Exception {
        assumeTrue(schema.vendor() == Vendor.SQL_SERVER);
        schema.execute(
                "CREATE TABLE hivecdc_orders (id INT NOT NULL PRIMARY KEY, city {text}, stamp rowversion)",
                "INSERT INTO hivecdc_orders (id) VALUES (1), (2)");
        MockFlow flow = schema.flow(ORDERS, directory);
        flow.track.set("Check Column", "stamp").set("Lookback", "0");
        assertThat(ScratchSchema.lines(flow)).hasSize(2).allMatch(line -> line.matches("\\d,-,\\d+"));

        export("id,city", "1,Rome").success();
        assertThat(ScratchSchema.lines(flow)).hasSize(3).anyMatch(line -> line.matches("1,Rome,\\d+"));
    }

    @Test
    void exportedValuesComeBackExactlyInAReadThatIsSplitByAnyOfThem() throws Exception {
        schema.execute(
                "CREATE TABLE hivecdc_orders (id INT NOT NULL PRIMARY KEY, city {text}, paid {flag}, price DECIMAL(20,2), born DATE, updated {time}, photo {bytes})");
        String header = "id,city,paid,price,born,updated,photo";
        List<String> rows = List.of(
                "1,Köln 東京,1,123456789012345678.91,1600-02-29,2024-03-10 02:30:00.000001,AAAA",
                "2,it's,0,-0.01,9999-12-31,1970-01-02 00:00:01,AQID",
                "3,-,-,-,-,-,-",
                "4,a,1,1.25,2024-01-01,2024-01-01 08:30:00.007,YWJj");
        export(header, "1,old,,,,,x", "5,gone,,,,,x").success();
        // A file holds bytes as they are, and an import writes them in Base64.
        String changes = String.join("\nU,", rows)
                .replace("AAAA", "\0\0\0")
                .replace("AQID", "\1\2\3")
                .replace("YWJj", "abc")
                .replaceAll(",-(?=[,\n])", ",\\\\N");
        assertThat(exporting("op," + header, "U," + changes, "D,5")
                        .set("Operation Column", "op")
                        .run()
                        .success())
                .containsEntry("hivecdc.rows.inserted", "3")
                .containsEntry("hivecdc.rows.updated", "1")
                .containsEntry("hivecdc.rows.deleted", "1");
        assertThat(
                        schema.rows(
                                "SELECT COUNT(*) FROM hivecdc_orders WHERE born = {1600-02-29} AND updated = {2024-03-10 02:30:00.000001}"))
                .containsExactly("1");
        assertThat(export("id,price", "1,0.001").failure()).contains("does not fit");

        MockFlow flow = schema.fullImport(ORDERS, directory);
        flow.toDirectory.set("Parallel Reads", "4").set("Fixed Split Values", "true");
        for (String column : header.split(",", -1)) {
            flow.toDirectory.set("Split Column", column);
            assertThat(flow.importAsText()).as(column).hasSize(4);
            assertThat(ScratchSchema.lines(flow)).as(column).isEqualTo(rows);
        }
    }

    @Test
    void anExportedDoubleKeepsAllItsDigits() throws Exception {
        schema.execute("CREATE TABLE hivecdc_orders (id INT NOT NULL PRIMARY KEY, rate %s)"
                .formatted(schema.vendor() == Vendor.ORACLE ? "BINARY_DOUBLE" : "DOUBLE PRECISION"));

        export("id,rate", "1,0.30000000000000004").success();

        assertThat(read(ORDERS, "")).containsExactly("1,0.30000000000000004");
    }

    @Test
    void theConditionOnATicketIsCompleteSql() throws Exception {
        schema.execute(
                "CREATE TABLE hivecdc_orders (id INT NOT NULL PRIMARY KEY, updated {time})",
                "INSERT INTO hivecdc_orders VALUES (1, {2024-01-01 08:30:00})",
                "INSERT INTO hivecdc_orders VALUES (2, {2024-02-01 08:30:00.007})");
        MockFlow flow = schema.flow(ORDERS, directory);
        flow.importToDirectory().success();

        String condition = flow.track.run().success().get("hivecdc.window.condition");

        assertThat(schema.rows("SELECT id FROM hivecdc_orders WHERE " + condition))
                .containsExactly("2");
    }

    @Test
    void anIncrementalInsertWritesEachRowOnceAlsoIntoAnIdentityColumn() throws Exception {
        schema.execute("CREATE TABLE hivecdc_orders (id INT {identity} NOT NULL PRIMARY KEY, updated {time})");
        Database source = Database.sqlite(directory);
        source.execute(
                "CREATE TABLE orders (id INT, updated TIMESTAMP)", "INSERT INTO orders VALUES (7, '2024-01-01')");
        try (MockFlow flow = MockFlow.withoutHive(source::connect, "orders", directory)) {
            Step export = Exports.ofWindows(flow, schema.pool(), ORDERS).set("Export Mode", "Insert");
            assertThat(export.verify(flow.track.run().success())).noneMatch(result -> result.startsWith("FAILED"));
            Exports.once(flow, export).success();
            source.execute("INSERT INTO orders VALUES (9, '2024-01-01')");
            assertThat(Exports.counts(Exports.once(flow, export))).isEqualTo("2=1+0+1");
        }
        assertThat(read(ORDERS, "id")).containsExactly("7", "9");
    }

    @Test
    void aDimensionKeepsVersionsAndClosesMembers() throws Exception {
        schema.execute(
                "CREATE TABLE hivecdc_customers (customer_key INT {identity} NOT NULL PRIMARY KEY, customer {text}, city {text}, email {text},"
                        + " updated {text}, valid_from {time} NOT NULL, valid_to {time}, is_current {flag} NOT NULL)");
        MockFlow flow = schema.flow(ORDERS, directory);
        Step load = Dimensions.versioning(Dimensions.ofWindows(flow, schema.pool()))
                .set("Dimension Table", "hivecdc_customers")
                .set("Input", "FlowFile")
                .set("Version Column", "updated")
                .set("Operation Column", "op")
                .set("Unknown Row", "true");
        assertThat(load.verify(Map.of())).noneMatch(result -> result.startsWith("FAILED"));
        String header = "op,customer,city,email,updated";
        load(load, header, "I,ann,Oslo,a@x,2024-01-01", "I,bob,Rome,b@x,2024-01-01")
                .success();
        String[] changes = {
            header, "U,ann,OSLO,a@y,2024-02-01 08:30", "U,ann,\"OSLO \",a@z,2024-03-01T00:00:01Z", "D,bob,,,2024-02-01"
        };
        assertThat(Dimensions.counts(load(load, changes))).isEqualTo("3=2+0+1+0, 0");
        assertThat(Dimensions.counts(load(load, changes))).isEqualTo("3=0+0+0+3, 0");

        assertThat(read("hivecdc_customers", "customer, city, email, valid_from, valid_to, is_current"))
                .containsExactlyInAnyOrder(
                        "-,Unknown,Unknown,0001-01-01,-,1",
                        "ann,Oslo,a@z,0001-01-01,2024-02-01 08:30:00,0",
                        "ann,OSLO,a@z,2024-02-01 08:30:00,2024-03-01 00:00:01,0",
                        "ann,OSLO ,a@z,2024-03-01 00:00:01,-,1",
                        "bob,Rome,b@x,0001-01-01,2024-02-01,0");

        schema.execute(
                "CREATE TABLE hivecdc_orders (customer {text}, city {text}, updated {text})",
                "INSERT INTO hivecdc_orders VALUES ('cy', 'Bern', '2024-04-01')",
                "INSERT INTO hivecdc_orders VALUES ('cy', 'Bonn', '2024-03-01')");
        flow.track.set("Import Mode", "Full").set("Check Column", "");
        load.set("Input", "Window").set("Operation Column", "").set("Maximum Shrink", "100%");
        assertThat(Dimensions.counts(load.run(flow.track.run().success()))).isEqualTo("2=2+0+0+0, 1");
    }

    @Test
    void aDimensionWithoutVersionsIsOverwritten() throws Exception {
        schema.execute(
                "CREATE TABLE hivecdc_customers (country INT NOT NULL, customer {text} NOT NULL, city {text}, PRIMARY KEY (country, customer))");
        Step load = Dimensions.ofWindows(schema.flow(ORDERS, directory), schema.pool())
                .set("Dimension Table", "hivecdc_customers")
                .set("Business Key", "country, customer")
                .set("Input", "FlowFile");
        load(load, "country,customer,city", "1,ann,Oslo", "2,ann,Rome").success();
        assertThat(Dimensions.counts(load(load, "country,customer,city", "1,ann,Bern", "2,ann,Rome")))
                .isEqualTo("2=0+1+0+1, 0");
        assertThat(read("hivecdc_customers", "")).containsExactly("1,ann,Bern", "2,ann,Rome");
    }

    @Test
    void factsAreHeldLoadedMovedAndDeleted() throws Exception {
        schema.execute(
                "CREATE TABLE hivecdc_customers (customer_key INT NOT NULL PRIMARY KEY, customer INT, is_current INT)",
                "CREATE TABLE hivecdc_sales (id INT NOT NULL, customer_key INT NOT NULL, customer {text}, amount INT, revision INT, PRIMARY KEY (id, customer_key))",
                "INSERT INTO hivecdc_customers VALUES (1, 70, 1)");
        Step load = Facts.ofFlowFiles(schema.flow(ORDERS, directory), schema.pool())
                .set("Fact Table", "hivecdc_sales")
                .set("Dimension Table", "hivecdc_customers")
                .set("Dimension Filter", "is_current = 1")
                .set("Version Column", "revision")
                .set("Operation Column", "op")
                .set("Missing Columns", "Keep");
        assertThat(load.verify(Map.of())).noneMatch(result -> result.startsWith("FAILED"));
        String header = "op,id,customer,amount,revision";
        assertThat(Facts.counts(
                        load(load, header, "I,1,70,10,1", "I,2,80,20,1", "I,3,70,,1", "I,4,70,40,1", "I,5,x,50,1")))
                .isEqualTo("5+0=3+2+0");

        schema.execute(
                "UPDATE hivecdc_customers SET is_current = 0",
                "INSERT INTO hivecdc_customers VALUES (11, 70, 1)",
                "INSERT INTO hivecdc_customers VALUES (2, 80, 1)");
        load(load, header, "U,1,70,11,2", "D,3,70,,", "D,4,70,,5").success();
        load(load, "op,id,customer,revision,remark", "U,4,70,4,late").failure();
        load(load, header + ",remark", "U,4,70,41,4,late").success();
        load(load, "op,id,customer,revision,remark", "U,2,80,3,kept").success();

        assertThat(read("hivecdc_sales", "")).containsExactly("1,11,70,11,2", "2,2,80,20,3");
        assertThat(read("hivecdc_sales_hold", "id, customer")).containsExactly("5,x");
    }

    @Test
    void factsMoveToALateVersion() throws Exception {
        schema.execute(
                "CREATE TABLE hivecdc_customers (customer_key INT NOT NULL PRIMARY KEY, customer INT, since INT, till INT)",
                "CREATE TABLE hivecdc_sales (id INT NOT NULL PRIMARY KEY, customer_key INT, sold INT)",
                "INSERT INTO hivecdc_customers VALUES (1, 70, 0, NULL)");
        Step load = Facts.ofFlowFiles(schema.flow(ORDERS, directory), schema.pool())
                .set("Fact Table", "hivecdc_sales")
                .set("Dimension Table", "hivecdc_customers")
                .set("Valid From", "since")
                .set("Valid To", "till")
                .set("Event Time", "sold");
        load(load, "id,customer,sold", "1,70,4", "2,70,5").success();

        schema.execute(
                "UPDATE hivecdc_customers SET till = 5", "INSERT INTO hivecdc_customers VALUES (2, 70, 5, NULL)");
        load(load, "id,customer,sold", "3,70,6").success();
        assertThat(read("hivecdc_sales", "")).containsExactly("1,1,4", "2,2,5", "3,2,6");
    }

    @Test
    void theLedgerTakesOneWriteForEachRevision() throws IOException {
        Ledger ledger = new SqlLedger(schema.pool(), "hivecdc_ledger", Duration.ofMinutes(2));
        String large = "größe 東京".repeat(20_000);
        assertThat(ledger.compareAndSet("a.b", Ledger.NO_REVISION, "{}")).isTrue();
        assertThat(ledger.compareAndSet("a.b", Ledger.NO_REVISION, "{}")).isFalse();
        assertThat(ledger.compareAndSet("a.b", 1, large)).isTrue();
        assertThat(ledger.compareAndSet("a.b", 1, "stale")).isFalse();
        assertThat(ledger.read("a.b").orElseThrow().equals(new LedgerEntry(2, large)))
                .isTrue();
        assertThat(ledger.tables()).containsExactly("a.b");
    }

    Step.Outcome export(String... lines) throws IOException {
        return exporting(lines).run();
    }

    Step exporting(String... lines) throws IOException {
        Path inbox = Files.createTempDirectory(directory, null);
        Files.writeString(inbox.resolve(files++ + ".csv"), String.join("\n", lines) + "\n");
        return Exports.ofDirectory(schema.flow(ORDERS, directory), schema.pool(), ORDERS, inbox.toString())
                .set("Load Name", "check.load" + files);
    }

    private Step.Outcome load(Step load, String... lines) {
        return load.load(files++ + ".csv", String.join("\n", lines) + "\n");
    }

    private List<String> read(String table, String columns) throws IOException {
        MockFlow flow = schema.fullImport(table, directory);
        flow.track.set("Columns", columns);
        return ScratchSchema.lines(flow);
    }
}
