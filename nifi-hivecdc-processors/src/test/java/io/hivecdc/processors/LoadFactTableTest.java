package io.hivecdc.processors;

import static io.hivecdc.testing.Facts.FACTS;
import static io.hivecdc.testing.Facts.counts;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.testing.Database;
import io.hivecdc.testing.Facts;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fact loads from a directory into SQLite. What depends on the database is in FactsIT. */
class LoadFactTableTest {
    private static final String HEADER = "id,customer,amount";

    @TempDir
    private Path directory;

    private Path inbox;
    private Database warehouse;
    private MockFlow flow;
    private Step load;

    @BeforeEach
    void createStar() throws IOException {
        inbox = Files.createDirectory(directory.resolve("in"));
        warehouse = Facts.createStar(Database.sqlite(directory));
        flow = MockFlow.withoutHive(warehouse::connect, "none", directory);
        load = Facts.ofWindows(flow, warehouse::connect)
                .set("Input", "Directory")
                .set("Input Directory", inbox.toString())
                .set("Minimum File Age", "1 min");
        load.runner().setNonLoopConnection(false);
    }

    @AfterEach
    void close() {
        flow.close();
    }

    @Test
    void eachFileIsLoadedOnceForEachContent() throws IOException {
        deliver("b1.csv", HEADER, "1,ann,10", "2,bob,20");
        deliver("header.csv", HEADER);
        deliver("empty.csv");
        deliver("a.csv", HEADER, "1,ann,11");
        assertThat(counts(load.run())).isEqualTo("3+0=2+1+0");
        assertThat(load.transits()).containsOnlyOnce("FETCH " + inbox.toUri());

        deliver("b1.csv", HEADER, "1,ann,10", "2,bob,20");
        assertThat(counts(load.run())).isEqualTo("0+1=0+1+0");
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|11");

        deliver("b1.csv", HEADER, "1,ann,12");
        load.run().success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|12");
    }

    @Test
    void theNameOfALoadOfWindowsCannotBecomeATargetInHive() {
        warehouse.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, customer TEXT, updated TIMESTAMP)",
                "INSERT INTO orders VALUES (1, 'ann', '2024-01-01 10:00:00')");
        flow.track.set("Source Table", "orders");
        Facts.ofWindows(flow, warehouse::connect)
                .run(flow.track.run().success())
                .success();
        warehouse.execute("UPDATE orders SET updated = '2024-01-02 10:00:00'");

        assertThat(flow.importOnce().failure()).contains("names the load of", "sales");
        assertThat(flow.records().load("a.csv", "id\n1\n").failure()).contains("names the load of");
    }

    @Test
    void aMendedFileKeepsItsPlaceBeforeTheLaterOnes() throws IOException {
        deliver("monday.csv", HEADER, "1,ann,10", "2,ann,many");
        deliver("tuesday.csv", HEADER, "1,ann,11");
        load.run().failure();
        deliver("monday.csv", HEADER, "1,ann,10", "2,ann,some");
        load.run().failure();

        save("monday.csv", HEADER, "1,ann,10", "2,ann,20");
        assertThat(counts(load.run())).as("while it is too young").isEqualTo("0+0=0+0+0");
        flow.clock.skip(Duration.ofMinutes(2));
        load.run().success();

        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|11", "2|1|20");
        assertThat(warehouse.rows("SELECT file_name FROM hivecdc_files WHERE sha256 IS NOT NULL"))
                .containsExactlyInAnyOrder("monday.csv", "tuesday.csv");
    }

    @Test
    void aRefusedFileThatIsRemovedLosesItsPlace() throws IOException {
        deliver("a.csv", HEADER, "1,ann,many");
        load.run().failure();
        Files.delete(inbox.resolve("a.csv"));
        load.run().success();

        deliver("b.csv", HEADER, "1,ann,10");
        deliver("a.csv", HEADER, "1,ann,11");
        load.run().success();

        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|11");
    }

    @Test
    void theIdOfADimensionIsNotTakenForTheIdOfTheFact() throws IOException {
        warehouse.execute("ALTER TABLE customers RENAME customer_key TO id");
        deliver("a.csv", HEADER, "5,ann,10", "6,ann,20");

        assertThat(load.run().failure()).contains("fact's own key", "'fact column = id'");
        assertThat(load.set("Surrogate Key", "id").run().failure()).contains("fact's own key");
        load.set("Surrogate Key", "customer_key").run().success();

        assertThat(warehouse.rows(FACTS)).containsExactly("5|1|10", "6|1|20");
    }

    @Test
    void aFactMayShareItsKeyWithADimensionIfBothColumnsAreNamed() throws IOException {
        warehouse.execute("CREATE TABLE balances (customer_key INT PRIMARY KEY, amount INT)");
        deliver("a.csv", "customer,amount", "ann,10");

        load.set("Fact Table", "balances")
                .set("Surrogate Key", "customer_key = customer_key")
                .run()
                .success();

        assertThat(warehouse.rows("SELECT * FROM balances")).containsExactly("1|10");
    }

    @Test
    void columnsWithoutATypeMatchTheNumbersInThem() throws IOException {
        warehouse.execute(
                "CREATE TABLE buyers (buyer PRIMARY KEY, customer)",
                "CREATE TABLE orders (id PRIMARY KEY, buyer, amount)",
                "INSERT INTO buyers VALUES (1, 7), (2, 'ann')",
                "INSERT INTO orders VALUES (1, 2, 5)");
        deliver("a.csv", HEADER, "1,ann,10", "2,7,20");

        load.set("Fact Table", "orders")
                .set("Dimension Table", "buyers")
                .set("Surrogate Key", "buyer")
                .run()
                .success();

        assertThat(warehouse.rows("SELECT * FROM orders ORDER BY buyer")).containsExactly("2|1|20", "1|2|10");
    }

    @Test
    void anEmptyVersionOfTextIsTheOldest() throws IOException {
        deliver(
                "a.csv",
                HEADER + ",edition",
                "1,ann,10,10",
                "1,ann,9,9",
                "1,ann,0,",
                "2,ann,20,2024-01-01",
                "2,ann,0,");

        load.set("Version Column", "edition").run().success();

        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|10", "2|1|20");
    }

    @Test
    void aHeldRowThatBreaksAConstraintIsSoughtInTheHoldTable() throws IOException {
        warehouse.execute("ALTER TABLE sales ADD units INT CHECK (units > 0)");
        deliver("a.csv", "id,customer,units", "1,bob,0");
        load.run().success();
        warehouse.execute("INSERT INTO customers VALUES (2, 'bob')");
        deliver("b.csv", "id,customer,units", "2,ann,1");

        assertThat(load.run().failure()).contains("units > 0", "delete it in sales_hold");
    }

    @Test
    void twoColumnsOfOneNameAreRefused() throws IOException {
        deliver("a.csv", HEADER + ",Amount", "1,ann,10,11");

        assertThat(load.run().failure()).contains("'amount' and 'Amount'").doesNotContain("Hive");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileThatReturnsUndoesTheOneBetween(boolean inOneRun) throws IOException {
        deliver("open.csv", HEADER, "1,ann,10");
        load.run().success();
        deliver("fix.csv", HEADER, "1,ann,11");
        if (!inOneRun) {
            load.run().success();
        }
        deliver("open.csv", HEADER, "1,ann,10");
        load.run().success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|10");

        deliver("fix.csv", HEADER, "1,ann,11");
        load.run().success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|11");
    }

    @Test
    void aVersionThatTheFactsDoNotStoreLetsNoLateFileIn() throws IOException {
        load.set("Version Column", "seen").set("Column Types", "seen int");
        deliver("day_2.csv", HEADER + ",seen", "1,ann,20,2");
        load.run().success();

        deliver("day_1.csv", HEADER + ",seen", "1,ann,10,1");

        assertThat(load.run().failure()).contains("comes before day_2.csv", "File Order");
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|20");
    }

    @Test
    void aFlowFileThatIsLateOrWasPassedUndoesNothing() {
        Step carried = Facts.ofFlowFiles(flow, warehouse::connect);
        Step.Outcome broken = carried.load("broken.csv", HEADER + "\n1,ann,x\n");
        assertThat(broken.failure()).contains("amount");
        flow.clock.skip(Duration.ofSeconds(1));
        carried.load("day_2.csv", HEADER + "\n1,ann,20\n").success();

        assertThat(carried.load("day_1.csv", HEADER + "\n1,ann,10\n").failure()).contains("comes before day_2.csv");
        assertThat(carried.load(broken.ticket(), HEADER + "\n1,ann,5\n").failure())
                .contains("day_2.csv has passed it");
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|20");

        carried.set("File Order", "Modification Time")
                .load(broken.ticket(), HEADER + "\n1,ann,5\n")
                .success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|5");
    }

    @Test
    void aFileThatIsPutAsideUndoesNoLaterOne() throws IOException {
        deliver("day1.csv", HEADER, "1,ann,10");
        deliver("day2.csv", HEADER, "1,ann,11");
        load.run().success();

        Files.move(
                inbox.resolve("day1.csv"),
                Files.createDirectory(inbox.resolve("done")).resolve("day1.csv"));
        load.run().success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|11");
    }

    @Test
    void aFlowFileIsForgottenAfterAMonthAndAFileInTheDirectoryIsNot() throws IOException {
        deliver("stays.csv", HEADER, "1,ann,10");
        load.run().success();
        Step carried = Facts.ofFlowFiles(flow, warehouse::connect);
        carried.load(
                        Map.of("filename", "old.csv", "file.lastModifiedTime", "2024-01-31T08:00:00+0000"),
                        HEADER + "\n2,ann,20\n")
                .success();
        flow.clock.skip(Duration.ofDays(31));

        carried.load("new.csv", HEADER + "\n3,ann,30\n").success();

        assertThat(warehouse.rows("SELECT file_name FROM hivecdc_files"))
                .containsExactlyInAnyOrder("stays.csv", "new.csv");
    }

    private void deliver(String name, String... lines) throws IOException {
        save(name, lines);
        flow.clock.skip(Duration.ofMinutes(2));
    }

    private void save(String name, String... lines) throws IOException {
        Files.setLastModifiedTime(
                Files.writeString(inbox.resolve(name), String.join("\n", lines)), FileTime.from(flow.clock.instant()));
    }
}
