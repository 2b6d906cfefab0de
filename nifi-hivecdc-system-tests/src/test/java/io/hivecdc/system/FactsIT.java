package io.hivecdc.system;

import static io.hivecdc.testing.Facts.FACTS;
import static io.hivecdc.testing.Facts.HELD;
import static io.hivecdc.testing.Facts.counts;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.testing.Database;
import io.hivecdc.testing.Facts;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Step;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Fact loads into each kind of warehouse. */
@ParameterizedClass
@EnumSource(Warehouses.class)
class FactsIT {
    private final Warehouses kind;

    @TempDir
    private Path directory;

    private Database warehouse;
    private MockFlow flow;
    private Step load;
    private int files;

    FactsIT(Warehouses kind) {
        this.kind = kind;
    }

    @BeforeEach
    void createStar() throws Exception {
        warehouse = Facts.createStar(kind.create(directory));
        flow = MockFlow.withoutHive(warehouse::connect, "none", directory);
        load = Facts.ofFlowFiles(flow, warehouse::connect).set("Chunk Size", "2");
    }

    @AfterEach
    void close() {
        if (flow != null) {
            flow.close();
        }
    }

    @Test
    void aFactWhoseDimensionRowComesInTheThirdRunIsHeldTwiceAndLoadedOnce() {
        assertThat(counts(load("id,customer,amount", "1,ann,10", "2,bob,20", "3,ann,30")))
                .isEqualTo("3+0=2+1+0");
        String firstSeen = "SELECT hivecdc_first_seen, hivecdc_reason FROM sales_hold";
        List<String> history = warehouse.rows(firstSeen);
        assertThat(history.getFirst()).containsIgnoringCase("|No row of customers for this customer");

        flow.clock.skip(Duration.ofDays(2));
        assertThat(counts(idle())).isEqualTo("0+1=0+1+0");
        assertThat(warehouse.rows(HELD)).containsExactly("2|bob|20|2");
        assertThat(warehouse.rows(firstSeen)).isEqualTo(history);
        assertThat(load.warnings()).singleElement().asString().contains("1 rows of", "held past Hold Limit");

        warehouse.execute("INSERT INTO customers VALUES (2, 'bob')");
        assertThat(counts(idle())).isEqualTo("0+1=1+0+0");
        assertThat(counts(idle())).isEqualTo("0+0=0+0+0");
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|10", "2|2|20", "3|1|30");
        assertThat(warehouse.rows(HELD)).isEmpty();
    }

    @Test
    void aDeleteRemovesItsFactAndItsHeldRow() {
        load.set("Operation Column", "op");
        String header = "op,id,customer,amount";
        load(header, "I,1,ann,10", "I,2,bob,20", "I,3,ann,30", "I,4,ann,40", "U,5,ann,50")
                .success();
        load(header, "U,3,bob,31").success();

        assertThat(load(header, "D,1,,", "d,2,bob,20", "delete,3", "D,4,,", "I,4,ann,41", "D,9,,")
                        .success())
                .containsEntry("hivecdc.rows.deleted", "2")
                .containsEntry("hivecdc.rows.skipped", "5");

        assertThat(warehouse.rows(FACTS)).containsExactly("4|1|41", "5|1|50");
        assertThat(warehouse.rows(HELD)).isEmpty();
        assertThat(load("id,customer,amount", "5,ann,0").failure()).contains("Operation Column");
        assertThat(load.verify(Map.of())).noneMatch(result -> result.startsWith("FAILED"));
    }

    @Test
    void aDeleteObeysVersionsAndALateRowDoesNotUndoIt() {
        load.set("Operation Column", "op").set("Version Column", "version");
        String header = "op,id,customer,amount,version";
        load(header, "I,1,ann,10,5", "I,2,ann,20,5", "I,3,ann,30,5", "I,4,bob,40,5")
                .success();

        load(header, "D,1,,,4", "D,2,,,7", "U,3,ann,31,4", "D,3,,,", "D,4,,,", "D,5,,,2", "D,6,,,", "I,6,ann,60,1")
                .success();
        load(header, "U,2,ann,21,6", "U,3,ann,32,4", "I,5,ann,50,1").success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|10", "6|1|60");
        assertThat(warehouse.rows(HELD)).isEmpty();

        load(header, "D,2,,,8").success();
        load(header, "I,2,ann,22,7", "I,3,ann,33,6").success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|10", "3|1|33", "6|1|60");

        warehouse.execute("DELETE FROM sales");
        load(header, "I,10,ann,0,3", "I,11,ann,0,5", "I,12,ann,0,5", "I,13,ann,0,5", "I,14,ann,0,5", "I,17,ann,0,5")
                .success();
        String[] changes = {
            header,
            "U,7,ann,0,5",
            "D,7",
            "U,10,ann,0,5",
            "D,10",
            "D,11",
            "D,12",
            "U,12,ann,0,3",
            "D,13",
            "U,13,bob,0,3",
            "D,14",
            "I,14,ann,1,5",
            "U,15,bob,0,5",
            "D,15",
            "U,15,ann,0,4",
            "D,16,,,5",
            "I,16,ann,1,5",
            "D,17,,,5"
        };
        assertThat(load(changes).success()).containsEntry("hivecdc.rows.deleted", "5");
        assertThat(warehouse.rows(FACTS)).containsExactly("14|1|1", "16|1|1");
        assertThat(counts(load(
                        header,
                        "U,7,ann,0,4",
                        "U,10,ann,0,4",
                        "I,11,ann,0,5",
                        "U,12,ann,0,4",
                        "U,15,ann,0,4",
                        "I,17,ann,0,5")))
                .as("rows that are older than their delete, or as old")
                .isEqualTo("6+0=0+0+6");
        load(changes).success();
        assertThat(warehouse.rows(FACTS)).containsExactly("14|1|1", "16|1|1");
        assertThat(warehouse.rows(HELD)).isEmpty();
    }

    @Test
    void aDeleteFindsItsFactAfterTheMemberInItsKeyWasClosedOrGotANewVersion() {
        warehouse.execute(
                "CREATE TABLE visits (id INT NOT NULL, customer_key INT NOT NULL, amount INT, PRIMARY KEY (id, customer_key))",
                "ALTER TABLE customers ADD is_current INT DEFAULT 1",
                "INSERT INTO customers VALUES (2, 'bob', 1), (3, 'cy', 1)");
        load.set("Fact Table", "visits")
                .set("Dimension Filter", "is_current = 1")
                .set("Operation Column", "op");
        String header = "op,id,customer,amount";
        load(header, "I,1,ann,10", "I,1,bob,20", "I,1,cy,30", "I,1,di,40").success();
        warehouse.execute(
                "UPDATE customers SET is_current = 0 WHERE customer_key < 3",
                "INSERT INTO customers VALUES (11, 'ann', 1), (12, 'bob', 1)");
        load(header, "I,2,bob,21").success();
        warehouse.execute("UPDATE customers SET is_current = 0 WHERE customer = 'bob'");

        load(header, "D,1,ann,", "D,1,bob,", "D,1,di,").success();

        assertThat(warehouse.rows("SELECT * FROM visits")).containsExactlyInAnyOrder("1|3|30", "2|12|21");
        assertThat(warehouse.rows("SELECT * FROM visits_hold")).isEmpty();
        assertThat(load(header, "D,1,,").failure()).contains("which a key must have");
    }

    @Test
    void deletesAndTombstonesFollowAMemberThatIsPartOfTheKey() {
        warehouse.execute(
                "CREATE TABLE visits (id INT NOT NULL, customer_key INT NOT NULL, sold %s, version INT, PRIMARY KEY (id, customer_key))"
                        .formatted(kind.timestamp()),
                "ALTER TABLE customers ADD since " + kind.timestamp(),
                "ALTER TABLE customers ADD till " + kind.timestamp(),
                "INSERT INTO customers (customer_key, customer) VALUES (2, 'bob')");
        load.set("Fact Table", "visits")
                .set("Operation Column", "op")
                .set("Version Column", "version")
                .set("Valid From", "since")
                .set("Valid To", "till")
                .set("Event Time", "sold");
        String header = "op,id,customer,sold,version";
        String visits = "SELECT id, customer_key FROM visits ORDER BY 1, 2";
        load(
                        header,
                        "I,1,ann,2024-03-10,5",
                        "I,2,ann,2024-03-01,5",
                        "I,3,ann,2024-03-10,5",
                        "D,4,bob,2024-03-10,5",
                        "D,5,bob,2024-03-01,5")
                .success();
        warehouse.execute(
                "UPDATE customers SET till = '2024-03-05 00:00:00'",
                "INSERT INTO customers VALUES (11, 'ann', '2024-03-20 00:00:00', NULL), (12, 'bob', '2024-03-05 00:00:00', NULL)");

        load(header, "I,1,ann,2024-03-21,5", "U,4,bob,2024-03-10,4", "I,5,bob,2024-03-10,4")
                .success();
        assertThat(warehouse.rows(visits))
                .as("the deleted 4 stays away")
                .containsExactly("1|1", "1|11", "2|1", "3|1", "5|12");

        load(
                        header,
                        "D,1,ann,2024-03-10,",
                        "D,2,ann,2024-03-10,",
                        "D,3,ann,2024-03-10,",
                        "U,3,ann,2024-03-10,4",
                        "D,6,ann,2024-03-10,1",
                        "D,6,ann,2024-03-11,2")
                .success();
        assertThat(warehouse.rows(visits))
                .as("deletes at a time when ann was closed")
                .containsExactly("1|11", "2|1", "5|12");

        warehouse.execute("ALTER TABLE visits DROP COLUMN sold", "DROP TABLE visits_hold");
        load(header, "D,2,ann,2024-03-10,").success();
        assertThat(warehouse.rows(visits)).containsExactly("1|11", "5|12");

        load.set("Valid From", "").set("Valid To", "").set("Event Time", "").set("Dimension Filter", "till IS NULL");
        load(header, "D,5,bob,,6").success();
        warehouse.execute("UPDATE customers SET customer_key = 22 WHERE customer_key = 12");
        load(header, "U,5,bob,,5").success();
        assertThat(warehouse.rows(visits)).containsExactly("1|11");
    }

    @Test
    void aMissingColumnFailsOrKeepsTheValueOfTheFactOrTheHeldRow() {
        load("id,customer,amount", "1,ann,10", "2,bob,20", "3,bob,30").success();
        assertThat(load("id,customer", "1,ann").failure()).contains("lacks the columns [amount]", "Missing Columns");
        load.set("Missing Columns", "Keep");
        load("id,customer", "1,bob", "2,ann", "4,ann").success();
        warehouse.execute("INSERT INTO customers VALUES (2, 'bob')");
        idle().success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|2|10", "2|1|20", "3|2|30", "4|1|<null>");
    }

    @Test
    void aRowThatKeepsValuesIsRefusedWhileItsFactCannotBeFound() {
        warehouse.execute(
                "CREATE TABLE visits (id INT NOT NULL, customer_key INT NOT NULL, amount INT, PRIMARY KEY (id, customer_key))");
        load.set("Fact Table", "visits").set("Missing Columns", "Keep");
        load("id,customer,amount", "1,ann,10").success();
        load("id,customer", "1,bob").success();

        warehouse.execute("DELETE FROM customers");
        assertThat(load("id,customer", "1,ann").failure()).containsIgnoringCase("customers no longer has the row");

        warehouse.execute("INSERT INTO customers VALUES (7, 'ann')");
        load("id,customer", "1,ann").success();
        assertThat(warehouse.rows("SELECT * FROM visits")).containsExactly("1|7|10");
    }

    @Test
    void aFactWhoseSurrogateKeyChangesIsNotDoubled() {
        warehouse.execute(
                "CREATE TABLE visits (id INT NOT NULL, customer_key INT NOT NULL, amount INT, PRIMARY KEY (id, customer_key))",
                "ALTER TABLE customers ADD is_current INT DEFAULT 1",
                "INSERT INTO customers VALUES (2, 'bob', 1), (3, 'cy', 1)");
        load.set("Fact Table", "visits").set("Dimension Filter", "is_current = 1");
        load("id,customer,amount", "1,ann,10", "1,bob,20", "1,cy,30", "2,ann,40")
                .success();
        warehouse.execute(
                "UPDATE customers SET customer_key = 11 WHERE customer = 'ann'",
                "UPDATE customers SET is_current = 0 WHERE customer = 'bob'",
                "INSERT INTO customers VALUES (12, 'bob', 1), (4, 'di', 1)");
        assertThat(load("id,customer,amount", "1,ann,11", "1,bob,21", "1,di,50").success())
                .containsEntry("hivecdc.rows.updated", "2");
        assertThat(warehouse.rows("SELECT * FROM visits"))
                .containsExactlyInAnyOrder("1|11|11", "1|12|21", "1|3|30", "1|4|50", "2|1|40");

        warehouse.execute(
                "UPDATE customers SET customer_key = 13 WHERE customer = 'cy'",
                "INSERT INTO customers VALUES (3, 'abe', 1)");
        assertThat(load("id,customer,amount", "1,cy,31").failure()).contains("renumbered", "key 3 now");
    }

    @Test
    void aRowThatTheFilterHidesIsAnotherMember() {
        warehouse.execute(
                "CREATE TABLE visits (id INT NOT NULL, customer_key INT NOT NULL, amount INT, PRIMARY KEY (id, customer_key))",
                "CREATE TABLE stores (customer_key INT PRIMARY KEY, customer VARCHAR(9), country VARCHAR(2))",
                "INSERT INTO stores VALUES (10, 'ann', 'DE'), (20, 'ann', 'FR')");
        load.set("Fact Table", "visits").set("Dimension Table", "stores").set("Dimension Filter", "country = 'DE'");
        load("id,customer,amount", "1,ann,5").success();
        load.set("Dimension Filter", "country = 'FR'");
        load("id,customer,amount", "1,ann,6").success();
        assertThat(warehouse.rows("SELECT * FROM visits")).containsExactlyInAnyOrder("1|10|5", "1|20|6");
    }

    @Test
    void withoutAVersionTheLaterArrivalWins() {
        load("id,customer,amount", "1,bob,10", "2,bob,20", "3,ann,30", "3,ann,31", "4,ann,40")
                .success();

        assertThat(counts(load("id,customer,amount", "1,ann,11", "2,bob,21", "4,bob,41")))
                .isEqualTo("3+2=1+2+2");
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|11", "3|1|31", "4|1|40");
        assertThat(warehouse.rows(HELD)).containsExactly("2|bob|21|2", "4|bob|41|1");

        warehouse.execute("INSERT INTO customers VALUES (2, 'bob')");
        idle().success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|11", "2|2|21", "3|1|31", "4|2|41");
    }

    @Test
    void theGreaterVersionWinsAmongNewRowsHeldRowsAndFacts() {
        load.set("Version Column", "version");
        load("id,customer,amount,version", "1,bob,10,10", "2,bob,20,10", "3,ann,30,10", "3,ann,39,9", "4,ann,40,10")
                .success();

        assertThat(counts(load("id,customer,amount,version", "1,ann,19,9", "2,ann,21,11", "3,bob,38,", "4,ann,41,10")))
                .isEqualTo("4+2=2+1+3");
        assertThat(warehouse.rows(FACTS)).containsExactly("2|1|21", "3|1|30", "4|1|41");
        assertThat(warehouse.rows(HELD)).containsExactly("1|bob|10|2");
    }

    @Test
    void aDimensionWithTwoRowsForAKeyFailsAndDoublesNothing() {
        load("id,customer,amount", "1,ann,10", "2,bob,20").success();
        warehouse.execute("INSERT INTO customers VALUES (2, 'bob'), (3, 'bob')");

        assertThat(load("id,customer,amount", "3,ann,30").failure()).contains("2 rows for customer = bob");
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|10");
        assertThat(warehouse.rows(HELD)).containsExactly("2|bob|20|1");

        load.set("Dimension Filter", "customer_key <> 2 -- the old one");
        load("id,customer,amount", "3,ann,30").success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|10", "2|3|20", "3|1|30");
    }

    @Test
    void theUnknownKeyAndAMissingBusinessKeyAreUnresolved() {
        warehouse.execute("INSERT INTO customers VALUES (-1, 'nobody')");

        assertThat(counts(load("id,customer,amount", "1,nobody,10", "2,,20"))).isEqualTo("2+0=0+2+0");
    }

    @Test
    void aCompositeKeyIsLookedUpAsOfTheEventAmongSeveralDimensions() {
        warehouse.execute(
                "CREATE TABLE stores (sk INT PRIMARY KEY, land VARCHAR(2), nr INT, since %1$s, till %1$s)"
                        .formatted(kind.timestamp()),
                "INSERT INTO stores VALUES (10, 'de', 1, NULL, '2024-02-01 00:00:00'), (11, 'de', 1, '2024-02-01 00:00:00', NULL),"
                        + " (20, 'fr', 1, '2024-01-01 00:00:00', '2024-02-01 00:00:00')",
                "ALTER TABLE sales ADD store_key INT");
        load.set("More Dimensions", """
                [{"Dimension Table": "stores", "Business Key": "land, store = nr", "Surrogate Key": "store_key = sk",
                  "Valid From": "since", "Valid To": "till", "Event Time": "sold"}]""");

        load(
                        "id,customer,land,store,sold",
                        "1,ann,de,1,2024-01-31 23:59:59",
                        "2,ann,de,1,2024-02-01",
                        "3,ann,fr,1,2024-01-01",
                        "4,ann,fr,1,2024-02-01",
                        "5,ann,de,2,2024-01-01",
                        "6,bob,de,1,2024-01-01")
                .success();

        assertThat(warehouse.rows("SELECT id, store_key FROM sales ORDER BY id"))
                .containsExactly("1|10", "2|11", "3|20");
        assertThat(warehouse.rows("SELECT id, LOWER(hivecdc_reason) FROM sales_hold ORDER BY id"))
                .containsExactly(
                        "4|no row of stores for this land, store, sold",
                        "5|no row of stores for this land, store, sold",
                        "6|no row of customers for this customer");
    }

    @Test
    void factsMoveToAVersionThatArrivesAfterThem() {
        warehouse.execute(
                "ALTER TABLE sales ADD sold " + kind.timestamp(),
                "ALTER TABLE customers ADD since " + kind.timestamp(),
                "ALTER TABLE customers ADD till " + kind.timestamp(),
                "INSERT INTO customers (customer_key, customer) VALUES (2, 'bob')");
        load.set("Valid From", "since").set("Valid To", "till").set("Event Time", "sold");
        load(
                        "id,customer,amount,sold",
                        "1,ann,0,2024-03-04 23:59:59",
                        "2,ann,0,2024-03-05",
                        "3,ann,0,2024-03-07",
                        "4,bob,0,2024-03-07")
                .success();

        warehouse.execute(
                "INSERT INTO customers VALUES (11, 'ann', '2024-03-05 00:00:00', NULL), (21, 'ann', '2024-03-07 00:00:00', NULL)");
        idle().success();
        assertThat(warehouse.rows(FACTS))
                .as("while the versions overlap")
                .containsExactly("1|1|0", "2|1|0", "3|1|0", "4|2|0");

        warehouse.execute(
                "UPDATE customers SET till = '2024-03-05 00:00:00' WHERE customer_key < 3",
                "UPDATE customers SET till = '2024-03-07 00:00:00' WHERE customer_key = 11");
        idle().success();
        assertThat(warehouse.rows(FACTS))
                .as("bob was only closed")
                .containsExactly("1|1|0", "2|11|0", "3|21|0", "4|2|0");

        warehouse.execute("UPDATE sales SET customer_key = 1 WHERE id = 3");
        idle().success();
        assertThat(warehouse.rows(FACTS)).as("a version moves facts only once").contains("3|1|0");
    }

    @Test
    void aKeyThatMembersShareMovesNoFact() {
        warehouse.execute(
                "ALTER TABLE sales ADD sold INT",
                "CREATE TABLE homes (customer_key INT, customer VARCHAR(9), since INT, till INT)",
                "INSERT INTO homes VALUES (1, 'ann', 0, 5), (2, 'ann', 5, NULL), (1, 'bob', 0, NULL)");
        load.set("Dimension Table", "homes")
                .set("Surrogate Key", "customer_key")
                .set("Valid From", "since")
                .set("Valid To", "till")
                .set("Event Time", "sold");

        load("id,customer,amount,sold", "1,ann,0,6", "2,bob,0,6").success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|2|0", "2|1|0");
    }

    @Test
    void rowsAreCleansedOnceHoweverOftenTheyAreHeld() {
        load.set("Column Expressions", "customer = lower(trim(customer))\namount = amount * 100")
                .set("Hold Condition", "amount < 0");

        load("id,customer,amount", "1,\" ANN \",1", "2,Bob,2", "3,ann,-3").success();
        warehouse.execute("INSERT INTO customers VALUES (2, 'bob')");
        idle().success();

        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|100", "2|2|200");
        assertThat(warehouse.rows(HELD)).containsExactly("3|ann|-3|2");

        warehouse.execute("UPDATE sales_hold SET amount = 3");
        idle().success();
        assertThat(warehouse.rows(FACTS)).contains("3|1|300");
    }

    @Test
    void aKeyMayHoldTheSurrogateKey() {
        warehouse.execute(
                "CREATE TABLE totals (customer_key INT, period INT, amount INT, PRIMARY KEY (customer_key, period))");
        load.set("Fact Table", "totals");

        assertThat(counts(load("customer,period,amount", "ann,1,1", "bob,1,2", "cy,1,3", "bob,1,4")))
                .isEqualTo("4+0=1+2+1");
        warehouse.execute("INSERT INTO customers VALUES (2, 'bob'), (3, 'cy')");
        load("customer,period,amount", "ann,1,5").success();

        assertThat(warehouse.rows("SELECT * FROM totals ORDER BY 1")).containsExactly("1|1|5", "2|1|4", "3|1|3");
    }

    @Test
    void aRepeatedKeyIsFoundHoweverNearlyItsRowsAreInOrder() {
        warehouse.execute("CREATE TABLE items (id INT, line INT, customer_key INT, amount INT)");
        load.set("Fact Table", "items").set("Key Columns", "id, line");
        String header = "id,line,customer,amount";

        assertThat(counts(load(header, "1,1,ann,1", "1,2,ann,2", "2,1,ann,3"))).isEqualTo("3+0=3+0+0");
        assertThat(counts(load(header, "3,2,ann,4", "4,1,ann,5", "3,2,ann,6"))).isEqualTo("3+0=2+0+1");
        assertThat(counts(load(header, "5,1,ann,7", "5,1,ann,8"))).isEqualTo("2+0=1+0+1");
        load.set("Column Expressions", "id = abs(id)");
        assertThat(counts(load(header, "-6,1,ann,9", "6,1,ann,10"))).isEqualTo("2+0=1+0+1");

        assertThat(warehouse.rows("SELECT amount FROM items ORDER BY 1"))
                .containsExactly("1", "2", "3", "5", "6", "8", "10");
    }

    @Test
    void rowsWithoutABusinessKeyAreAllHeldWhereTheKeyHoldsTheSurrogateKey() {
        warehouse.execute("CREATE TABLE totals (customer_key INT, period INT, amount INT)");
        load.set("Fact Table", "totals").set("Key Columns", "customer, period");

        assertThat(counts(load("customer,period,amount", ",1,1", ",1,2", "\\N,1,3", "\\N,1,4")))
                .isEqualTo("4+0=0+4+0");
        assertThat(counts(idle())).isEqualTo("0+4=0+4+0");
    }

    @Test
    void aForeignKeyTellsWhichColumnTakesADimensionsId() {
        warehouse.execute(
                "CREATE TABLE buyers (id INT PRIMARY KEY, customer VARCHAR(9))",
                "CREATE TABLE orders (id INT PRIMARY KEY, buyer INT, FOREIGN KEY (buyer) REFERENCES buyers (id))",
                "INSERT INTO buyers VALUES (7, 'ann')");
        load.set("Fact Table", "orders").set("Dimension Table", "buyers");

        load("id,customer", "1,ann", "2,ann").success();

        assertThat(warehouse.rows("SELECT * FROM orders ORDER BY id")).containsExactly("1|7", "2|7");
    }

    @Test
    void aBusinessKeyThatTheFactKeepsAsTextFindsANumber() {
        warehouse.execute(
                "CREATE TABLE stores (customer_key INT PRIMARY KEY, nr INT)",
                "INSERT INTO stores VALUES (1, 7), (2, 0)",
                "ALTER TABLE sales ADD nr VARCHAR(9)");
        load.set("Dimension Table", "stores").set("Business Key", "nr");

        assertThat(counts(load("id,nr", "1,007", "2,7", "3,", "4,7x", "5,none")))
                .isEqualTo("5+0=2+3+0");
        assertThat(warehouse.rows("SELECT customer_key, nr FROM sales ORDER BY id"))
                .containsExactly("1|007", "1|7");
    }

    @Test
    void aBusinessKeyThatTheFactKeepsAsANumberIsLookedUpAsItWasWritten() {
        warehouse.execute("INSERT INTO customers VALUES (2, '7')", "ALTER TABLE sales ADD customer INT");

        assertThat(counts(load("id,customer", "1,007", "2,7", "3,0", "4,"))).isEqualTo("4+0=1+3+0");
        assertThat(load("id,customer", "5,ann").failure()).contains("Line 2", "'ann'");
        warehouse.execute("INSERT INTO customers VALUES (3, '007')");
        idle().success();

        assertThat(warehouse.rows("SELECT id, customer_key, customer FROM sales ORDER BY id"))
                .containsExactly("1|3|7", "2|2|7");
    }

    @Test
    void aCleansedKeyIsComparedAsItsColumnCompares() {
        boolean collates = kind == Warehouses.MARIADB || kind == Warehouses.MYSQL;
        warehouse.execute(
                "CREATE TABLE buyers (buyer INT PRIMARY KEY, customer VARCHAR(9)%s)"
                        .formatted(collates ? " COLLATE utf8mb4_unicode_ci" : ""),
                "CREATE TABLE orders (id VARCHAR(9)%s PRIMARY KEY, buyer INT)"
                        .formatted(collates ? " COLLATE utf8mb4_bin" : ""),
                "INSERT INTO buyers VALUES (1, 'ann')");
        load.set("Fact Table", "orders")
                .set("Dimension Table", "buyers")
                .set("Column Expressions", "id = trim(id)\ncustomer = trim(customer)");

        assertThat(counts(load("id,customer", "a,ann", "A,ann", "a ,ann"))).isEqualTo("3+0=2+0+1");
    }

    @Test
    void anEmptyFieldIsNullWhereTheTypeHasNoEmptyValue() {
        String type =
                switch (kind) {
                    case MARIADB, MYSQL -> "ENUM('a', 'b')";
                    default -> "UUID";
                };
        warehouse.execute("ALTER TABLE sales ADD tag " + type, "ALTER TABLE sales ADD opens TIME");

        load("id,customer,tag,opens", "1,ann,,").success();

        assertThat(warehouse.rows("SELECT tag, opens FROM sales")).containsExactly("<null>|<null>");
    }

    @Test
    void textSurvivesTheHoldTable() {
        warehouse.execute("ALTER TABLE sales ADD note VARCHAR(40)");
        String note = "a|b\t\\N \\\nnext 'größe' 😀 \\";

        load("id,customer,note", "1,bob,\"" + note + "\"", "2,bob,\\N", "3,bob,")
                .success();
        warehouse.execute("INSERT INTO customers VALUES (2, 'bob')");
        idle().success();

        assertThat(warehouse.rows("SELECT note FROM sales ORDER BY id")).containsExactly(note, "<null>", "");
    }

    @Test
    void badInputIsNamedAndChangesNothing() {
        load("id,customer,amount", "1,bob,10").success();
        warehouse.execute("INSERT INTO customers VALUES (2, 'bob')");

        assertThat(load("id,customer,amount", "2,ann,20", "3,ann,30", "4,ann,many")
                        .failure())
                .contains("'many'", "amount", "4");
        assertThat(load("id,customer,amount", ",ann,20").failure()).contains("id", "key");
        assertThat(load("id,client,amount", "2,ann,20").failure()).contains("customer");
        assertThat(load("id,customer,amuont", "2,ann,20").failure()).contains("[amount]", "[amuont]");
        load.set("Hold Condition", "nonsense(");
        assertThat(load("id,customer,amount", "2,ann,20").failure()).contains("Hold Condition");

        assertThat(warehouse.rows(FACTS)).isEmpty();
        assertThat(warehouse.rows(HELD)).containsExactly("1|bob|10|1");
    }

    private Step.Outcome load(String... lines) {
        return load.load("sales" + files++ + ".csv", String.join("\n", lines) + "\n");
    }

    private Step.Outcome idle() {
        return load.load("idle", "");
    }
}
