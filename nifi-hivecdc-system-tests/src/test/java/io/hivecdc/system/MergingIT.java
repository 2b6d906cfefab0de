package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.testing.Database;
import io.hivecdc.testing.Exports;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** One row per key, whatever the order in which its versions come. */
@OnBothEngines
class MergingIT extends SystemTest {

    @Test
    void theNewestVersionOfAKeyWinsInAHistoryTable() {
        sqlite.execute(
                "CREATE TABLE history (entry INTEGER PRIMARY KEY, k TEXT, note TEXT, gone INT DEFAULT 0, updated TIMESTAMP)",
                """
                INSERT INTO history (k, note, gone, updated) VALUES
                  ('micros', 'newer', 0, '2024-01-01 10:00:00.900'), ('micros', 'older', 0, '2024-01-01 10:00:00.100'),
                  ('tie then delete', 'x', 0, '2024-01-01 10:00:00'), ('tie then delete', 'x', 1, '2024-01-01 10:00:00'),
                  ('tie then insert', 'x', 1, '2024-01-01 10:00:00'), ('tie then insert', 'back', 0, '2024-01-01 10:00:00'),
                  ('late', 'version 2', 0, '2024-01-01 10:00:02'),
                  ('deleted', 'version 3', 1, '2024-01-01 10:00:03'),
                  ('revived', 'version 1', 1, '2024-01-01 10:00:01')""");
        MockFlow flow = flow(sqlite, "history");
        flow.ingest.set("Delete Condition", "gone = 1 -- a comment");
        flow.reconcile.set("Key Columns", "K");
        assertCycleGives(flow, "k, note", "micros|newer", "tie then insert|back", "late|version 2");

        sqlite.execute("""
                INSERT INTO history (k, note, updated) VALUES
                  ('late', 'version 1', '2024-01-01 10:00:01'), ('deleted', 'version 2', '2024-01-01 10:00:02'),
                  ('revived', 'version 4', '2024-01-01 10:00:04')""");
        assertCycleGives(
                flow, "k, note", "micros|newer", "tie then insert|back", "late|version 2", "revived|version 4");
    }

    @Test
    void versionsAreComparedByTypeToTheMicrosecond() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute(
                "CREATE TABLE versions (k INT, note TEXT, version BIGINT, updated TIMESTAMP)",
                "INSERT INTO versions VALUES (1, 'newer', 10, '2024-01-01 10:00:00.000900'), (1, 'older', 9, '2024-01-01 10:00:00.000100'),"
                        + " (2, 'newer', 0, '2024-01-10'), (2, 'older', -5, '2024-1-5'),"
                        + " (3, 'newer', 1700000000000000001, '2024-01-02'), (3, 'older', 1700000000000000000, '2024-01-01')");
        for (String checkColumn : List.of("updated", "version")) {
            MockFlow flow = flow(source, "versions");
            flow.track.set("Check Column", checkColumn);
            flow.reconcile.set("Key Columns", "k");
            assertCycleGives(flow, "k, note", "1|newer", "2|newer", "3|newer");
        }
    }

    @Test
    void timesThatDifferByANanosecondOrderTheRowsOfAKey() throws Exception {
        Database source = Warehouses.H2.create(directory);
        source.execute(
                "CREATE TABLE changes (k INT, note VARCHAR(9), updated TIMESTAMP(9))",
                "INSERT INTO changes VALUES (1, 'newer', '2024-01-01 10:00:00.000000002'), (1, 'older', '2024-01-01 10:00:00.000000001')");
        MockFlow flow = flow(source, "changes");
        flow.reconcile.set("Key Columns", "k");

        assertCycleGives(flow, "k, note", "1|newer");
    }

    @Test
    void checkValuesOfAnyLengthOrderTheRowsOfAKey() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute(
                "CREATE TABLE changes (k INT, note TEXT, sequence NUMERIC(35), seconds NUMERIC(19, 9))",
                "INSERT INTO changes VALUES (1, 'newer', 1e30 + 2, 1700000000.000000002), (1, 'older', 1e30 + 1, 1700000000.000000001)",
                "CREATE TABLE copy (k INT PRIMARY KEY, note TEXT)");
        for (String checkColumn : List.of("sequence", "seconds")) {
            MockFlow flow = flow(source, "changes");
            flow.track.set("Check Column", checkColumn);
            flow.reconcile.set("Key Columns", "k");
            assertCycleGives(flow, "k, note", "1|newer");

            MockFlow toCopy = flow(source, "changes");
            toCopy.track.set("Check Column", checkColumn);
            Exports.once(
                            toCopy,
                            Exports.ofWindows(toCopy, source::connect, "copy").set("Unmatched Columns", "Ignore"))
                    .success();
            assertThat(source.rows("DELETE FROM copy RETURNING note")).containsExactly("newer");
        }
    }

    @Test
    void aCompositeKeyWithNullLoadedTwiceIsOneRow() {
        sqlite.execute(
                "CREATE TABLE lines (a INT, b INT, note TEXT, updated TIMESTAMP, PRIMARY KEY (a, b))",
                "INSERT INTO lines VALUES (3, NULL, 'old', '2024-01-01 09:00:00'), (3, NULL, 'first', '2024-01-01 10:00:00'),"
                        + " (3, 1, 'other', '2024-01-01 10:00:00')");
        MockFlow flow = flow(sqlite, "lines");
        assertCycleGives(flow, "a, b, note", "3|<null>|first", "3|1|other");

        sqlite.execute("UPDATE lines SET note = 'second', updated = '2024-01-01 11:00:00' WHERE note = 'first'");
        assertCycleGives(flow, "a, b, note", "3|<null>|second", "3|1|other");
    }

    @Test
    void theViewShowsBatchesAtOnceAndTheTableAfterThePublishInterval() {
        sqlite.execute(
                "CREATE TABLE orders (id INTEGER PRIMARY KEY, note TEXT, updated TIMESTAMP)",
                "INSERT INTO orders VALUES (1, 'a', '2024-01-01 10:00:00'), (2, 'b', '2024-01-01 10:00:00')");
        MockFlow flow = flow(sqlite, "orders");
        flow.ingest.set("Delete Condition", "note = 'deleted'");
        flow.compact.set("Publish Interval", "1 hour");
        assertCycleGives(flow, "id, note", "1|a", "2|b");

        sqlite.execute("UPDATE orders SET note = 'deleted', updated = '2024-01-01 11:00:00'");
        flow.cycle().success();
        sqlite.execute("UPDATE orders SET note = 'again', updated = '2024-01-01 12:00:00' WHERE id = 2");
        flow.cycle().success();
        assertThat(reconciled(flow, "id, note")).containsExactly("2|again");
        assertThat(published(flow, "id, note")).containsExactlyInAnyOrder("1|a", "2|b");

        clock.skip(Duration.ofHours(1));
        assertCycleGives(flow, "id, note", "2|again");

        sqlite.execute("UPDATE orders SET note = 'deleted', updated = '2024-01-01 13:00:00'");
        clock.skip(Duration.ofHours(1));
        assertCycleGives(flow, "id, note");
    }

    @Test
    void pendingBatchesShareACompactionThatComesEarlyWhenTheyAreMany() {
        Accounts accounts = new Accounts(sqlite);
        MockFlow flow = flow(sqlite, Accounts.TABLE);
        flow.compact.set("Publish Interval", "1 hour").set("Maximum Pending Rows", "15");
        flow.cycle().success();

        accounts.change();
        assertThat(flow.cycle().success()).doesNotContainKey("hivecdc.generation");
        List<String> rows = accounts.change();
        assertThat(flow.cycle().success()).containsEntry("hivecdc.generation", "2");

        assertThat(published(flow, Accounts.COLUMNS)).containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void theSameTicketTwiceAtOnceIsAppliedOnce() {
        sqlite.execute(
                "CREATE TABLE log (line TEXT, updated TIMESTAMP)",
                "INSERT INTO log VALUES ('a', '2024-01-01 10:00:00')");
        MockFlow flow = flow(sqlite, "log");
        MockFlow rival = flow(sqlite, "log", flow.target);
        flow.track.set("Import Mode", "Append");
        flow.cycle().success();
        sqlite.execute("INSERT INTO log VALUES ('b', '2024-01-01 11:00:00')");
        Map<String, String> ticket = flow.track.run().success();

        List<Step.Outcome> meanwhile = new ArrayList<>();
        flow.operations.intercept((operation, effect) -> {
            if (operation.matches(".*create .*part-00000.*")) {
                meanwhile.add(rival.ingest.run(ticket));
            }
            return effect.call();
        });
        flow.ingest.run(ticket).success();

        assertThat(meanwhile)
                .singleElement()
                .extracting(Step.Outcome::relationship)
                .as("it waits")
                .isNull();
        assertThat(rival.ingest.run(ticket).success()).doesNotContainKey("hivecdc.batch");
        assertCycleGives(flow, "line", "a", "b");
    }

    @Test
    void columnsAreMatchedByNameAsTheyAreAddedWidenedMovedAndDropped() throws Exception {
        Database source = DatabaseServer.MARIADB.database();
        source.execute(
                "CREATE TABLE shifting (id INT PRIMARY KEY, a TEXT, b TEXT, n SMALLINT, d DECIMAL(5,2), i INT, updated DATETIME)",
                "INSERT INTO shifting VALUES (1, 'a1', 'b1', 1, 1.25, 1, '2024-01-01 09:00:00'), (2, 'a2', 'b2', 2, 2.25, 2, '2024-01-01 10:00:00')");
        MockFlow flow = flow(source, "shifting");
        flow.cycle().success();
        source.execute("INSERT INTO shifting VALUES (3, 'a3', 'b3', 3, 3.25, 3, '2024-01-01 11:00:00')");
        flow.reconcileOnce().success();

        source.execute(
                "ALTER TABLE shifting MODIFY b TEXT FIRST, ADD extra TEXT AFTER id, MODIFY id BIGINT, MODIFY n BIGINT,"
                        + " MODIFY d DECIMAL(24,4), MODIFY i DECIMAL(12,1)",
                "UPDATE shifting SET extra = 'new', n = 5000000000, d = 12345678901234567890.1234, i = 0.5, updated = '2024-01-01 12:00:00' WHERE id = 2");
        String[] widened = {
            "1|a1|b1|1|1.2500|1.0|<null>",
            "2|a2|b2|5000000000|12345678901234567890.1234|0.5|new",
            "3|a3|b3|3|3.2500|3.0|<null>"
        };
        flow.reconcileOnce().success();
        assertThat(reconciled(flow, "id, a, b, n, d, i, extra")).containsExactlyInAnyOrder(widened);
        assertCycleGives(flow, "id, a, b, n, d, i, extra", widened);

        source.execute(
                "ALTER TABLE shifting DROP a", "UPDATE shifting SET updated = '2024-01-01 13:00:00' WHERE id = 3");
        assertCycleGives(flow, "id, b", "1|b1", "2|b2", "3|b3");
        assertThat(columnsOf(flow.target)).doesNotContain("a string");

        source.execute("UPDATE shifting SET n = 0", "ALTER TABLE shifting MODIFY n INT");
        assertCycleGives(flow, "id, n", "1|0", "2|0", "3|0");
        assertThat(columnsOf(flow.target)).contains("n int");
    }

    @Test
    void aFullLoadThatFindsATenthOfTheRowsNeedsPermission() {
        sqlite.execute(
                "CREATE TABLE countries (id INT)",
                "INSERT INTO countries VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
        MockFlow flow = flow(sqlite, "countries");
        flow.track.set("Import Mode", "Full").set("Check Column", "");
        flow.cycle().success();

        sqlite.execute("DELETE FROM countries WHERE id > 0");
        assertThat(flow.cycle().failure()).contains("lost 9 of the 10 rows", "Maximum Shrink");
        assertThat(reconciled(flow, "id")).hasSize(10);
        assertThat(flow.stored()).containsExactly("generations/1");

        flow.ingest.set("Maximum Shrink", "90%");
        assertCycleGives(flow, "id", "0");
    }

    @Test
    void aFullExtractThatLosesMostRowsIsRefused() {
        MockFlow flow = flow(sqlite, "none");
        Step records = flow.records().set("Full Extract Pattern", "full.*");
        flow.reconcile
                .run(records.load("full-1.csv", "id\n0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n")
                        .success())
                .success();

        assertThat(records.load("full-2.csv", "id\n1\n").failure())
                .contains("found 1 rows where there were 10", "Maximum Shrink");
    }

    @Test
    void aWrongOrChangedKeyIsRefusedUntilItIsMended() {
        sqlite.execute(
                "CREATE TABLE loose (note TEXT, updated TIMESTAMP)",
                "INSERT INTO loose VALUES ('a', '2024-01-01 09:00:00'), ('b', '2024-01-01 10:00:00')");
        MockFlow flow = flow(sqlite, "loose");

        flow.reconcile.set("Key Columns", "id");
        assertThat(flow.cycle().failure()).contains("no column 'id'", "Key Columns", "note, updated");

        sqlite.execute("ALTER TABLE loose ADD id INT", "UPDATE loose SET id = rowid");
        assertCycleGives(flow, "id, note", "1|a", "2|b");

        flow.reconcile.set("Key Columns", "note");
        assertThat(flow.cycle().failure()).contains("merged by the key [id]", "Import Mode Full");
        flow.track.set("Import Mode", "Full");
        assertCycleGives(flow, "id, note", "1|a", "2|b");
        flow.track.set("Import Mode", "Last Modified");
        flow.cycle().success();
        sqlite.execute("UPDATE loose SET id = 7, updated = '2024-01-01 11:00:00' WHERE note = 'a'");
        assertCycleGives(flow, "id, note", "7|a", "2|b");
    }
}
