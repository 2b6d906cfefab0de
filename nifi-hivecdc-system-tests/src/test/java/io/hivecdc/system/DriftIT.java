package io.hivecdc.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.processors.ListSourceTables;
import io.hivecdc.processors.TrackWatermark;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.Manager;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What no window shows must reach Hive all the same, at default settings and with no second flow. */
class DriftIT extends SystemTest {
    private static final String OLD = "'2020-01-01 00:00:00'";
    private static final String LAST = "'2024-01-01 00:00:00'";
    private static final String NEW = "'2024-02-01 00:00:00'";

    DriftIT() {
        expectsDrift = true;
    }

    /** Makes orders with the ids from 1 on, of which only the last lies in the open window. */
    private static void createOrders(Database source, int rows) {
        source.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, note VARCHAR(20), updated TIMESTAMP NULL)",
                IntStream.rangeClosed(1, rows)
                        .mapToObj(id -> "(%s, 'n%1$s', %s)".formatted(id, id == rows ? LAST : OLD))
                        .collect(joining(", ", "INSERT INTO orders VALUES ", "")));
    }

    private MockFlow loadOrders(Database source, int rows) {
        createOrders(source, rows);
        MockFlow flow = flow(source, "orders");
        flow.cycle().success();
        return flow;
    }

    /** Polls until the window is no longer read. */
    private void settle(MockFlow flow) {
        flow.importOnce().success();
        clock.skip(Duration.ofMinutes(6));
        flow.importOnce().success();
        assertThat(flow.track.run().success()).containsEntry("hivecdc.window.settled", "true");
    }

    @Test
    void eachPublishIntervalMendsWhatPollsMissAndNeedsNoHiveWhileNothingDiffers() {
        createOrders(sqlite, 8);
        MockFlow flow = flow(sqlite, "orders");
        flow.track.set("Filter", "note <> 'hidden'");
        flow.compact.set("Publish Interval", "1 hour");
        flow.cycle().success();
        sqlite.execute(
                "DELETE FROM orders WHERE id = 1",
                "UPDATE orders SET id = 20 WHERE id = 2",
                "UPDATE orders SET note = 'silent' WHERE id = 3",
                "UPDATE orders SET note = 'hidden' WHERE id = 4",
                "INSERT INTO orders VALUES (21, 'backdated', " + OLD + "), (22, 'unstamped', NULL)");
        assertThat(flow.cycle().success()).doesNotContainKey("hivecdc.rows.compared");

        clock.skip(Duration.ofHours(1));
        assertThat(flow.cycle().success()).containsEntry("hivecdc.rows.mended", "7");
        assertThat(published(flow, "id, note"))
                .containsExactlyInAnyOrder(
                        "20|n2", "3|silent", "5|n5", "6|n6", "7|n7", "8|n8", "21|backdated", "22|unstamped");

        clock.skip(Duration.ofHours(1));
        flow.operations.drain();
        assertThat(flow.cycle().success())
                .containsEntry("hivecdc.window.settled", "true")
                .containsEntry("hivecdc.rows.compared", "8")
                .containsEntry("hivecdc.rows.mended", "0");
        assertThat(flow.operations.drainHiveStatements()).isEmpty();
    }

    @Test
    void aLargeRemovalWaitsForOneActionAndASmallTableDoesNot() {
        MockFlow flow = loadOrders(sqlite, 40);
        Manager manager = Manager.of(flow);
        sqlite.execute("DELETE FROM orders WHERE id > 15", "UPDATE orders SET note = 'silent' WHERE id = 1");

        flow.cycle().success();
        assertThat(flow.ingest.sentTo("failure").getFirst().getAttributes())
                .containsEntry("hivecdc.error.code", "SHRINK_EXCEEDED");
        assertThat(published(flow, "note")).hasSize(40).contains("silent");
        assertThat(List.of(manager.status("health"), manager.status("deletes_held")))
                .containsExactly("failing", "25");

        manager.run("Allow Removal").success();
        sqlite.execute("DELETE FROM orders WHERE id > 3");
        flow.importOnce().success();
        assertThat(manager.status("deletes_held"))
                .as("far more than was allowed")
                .isEqualTo("37");

        manager.run("Allow Removal").success();
        assertCycleGives(flow, "id", "1", "2", "3");
        assertThat(manager.status("health")).isEqualTo("ok");

        sqlite.execute("DELETE FROM orders");
        assertCycleGives(flow, "id");

        sqlite.execute("DROP TABLE orders");
        flow.cycle().failure();
        assertThat(manager.status("health")).isEqualTo("failing");
    }

    @Test
    void onlyTheMarkedRowsThatHiveHasCountAsARemoval() {
        createOrders(sqlite, 10);
        MockFlow flow = flow(sqlite, "orders");
        flow.ingest.set("Delete Condition", "note = 'gone'");
        flow.reconcileOnce().success();

        sqlite.execute("INSERT INTO orders SELECT id + 10, 'gone', " + NEW + " FROM orders");
        assertThat(flow.importOnce().success()).containsEntry("hivecdc.batch.deletes", "10");

        sqlite.execute("UPDATE orders SET note = 'gone', updated = " + NEW + " WHERE id > 4");
        assertThat(flow.importOnce().failure()).contains("lost 6 of the 10 rows");
        Manager.of(flow).run("Allow Removal").success();
        assertCycleGives(flow, "id", "1", "2", "3", "4");
    }

    @Test
    void lostRowsAreKeptOrMarkedAlsoThroughAReload() {
        MockFlow flow = loadOrders(sqlite, 3);
        flow.ingest.set("Source Deletes", "Keep");
        sqlite.execute("DELETE FROM orders WHERE id = 1", "ALTER TABLE orders RENAME note TO remark");
        assertCycleGives(flow, "id, remark", "1|n1", "2|n2", "3|n3");
        assertThat(Auditor.of(flow).audit().success())
                .containsEntry("hivecdc.audit.result", "explained")
                .containsEntry("hivecdc.audit.kept", "1");

        settle(flow);
        flow.ingest.set("Source Deletes", "Mark");
        String columns = "id, remark, hivecdc_deleted_at IS NOT NULL";
        assertCycleGives(flow, columns, "1|n1|true", "2|n2|false", "3|n3|false");
        assertThat(flow.cycle().success()).containsEntry("hivecdc.rows.mended", "0");

        sqlite.execute("INSERT INTO orders VALUES (1, 'n1', " + OLD + ")", "DELETE FROM orders WHERE id = 2");
        assertCycleGives(flow, columns, "1|n1|false", "2|n2|true", "3|n3|false");
    }

    @Test
    void aKeptRowGetsNoValueFromAColumnThatOnlySeemsRenamed() {
        MockFlow flow = loadOrders(sqlite, 3);
        flow.ingest.set("Source Deletes", "Keep");
        sqlite.execute(
                "CREATE TABLE next (id INT PRIMARY KEY, region VARCHAR(20), updated TIMESTAMP)",
                "INSERT INTO next SELECT id, 'EU', updated FROM orders WHERE id > 1",
                "DROP TABLE orders",
                "ALTER TABLE next RENAME TO orders");

        assertCycleGives(flow, "id, region", "1|<null>", "2|EU", "3|EU");
    }

    @ParameterizedTest
    @CsvSource({"'', View", "id % 2 AS odd, View", "id % 2 AS odd, Table"})
    void columnsAreAddedRenamedDroppedAndRetyped(String partitions, String publishAs) throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        createOrders(source, 2);
        MockFlow flow = flow(source, "orders");
        flow.reconcile.set("Partition Columns", partitions).set("Publish As", publishAs);
        flow.cycle().success();
        // From here on no comparison is due, so each change must arrive by its poll.
        flow.compact.set("Publish Interval", "1 hour").run(flow.ticket()).success();
        String odd = partitions.isEmpty() ? "" : "|1";

        source.execute(
                "ALTER TABLE orders ADD region text NOT NULL DEFAULT 'EU'", "ALTER TABLE orders RENAME note TO remark");
        flow.cycle().success();
        assertThat(published(flow, "remark, region")).containsExactlyInAnyOrder("n1|EU", "n2|EU");

        source.execute(
                "ALTER TABLE orders DROP region", "ALTER TABLE orders ALTER remark TYPE int USING length(remark) + id");
        flow.cycle().success();
        assertThat(published(flow, "*")).hasSize(2).contains("1|3|2020-01-01 00:00:00.0" + odd);
        assertThat(reconciled(flow, "*")).hasSize(2).contains("1|3|2020-01-01 00:00:00.0" + odd);
        String helpers = flow.target.substring(DATABASE.length() + 1) + "_base";
        assertThat(hive.rows("SHOW TABLES IN " + DATABASE + "_hivecdc"))
                .filteredOn(table -> table.startsWith(helpers))
                .as("those of the two generations that are left")
                .hasSize(2);

        Manager.of(flow).restore(2).success();
        assertThat(published(flow, "remark, region")).containsExactlyInAnyOrder("n1|EU", "n2|EU");
        assertThat(reconciled(flow, "remark, region")).containsExactlyInAnyOrder("n1|EU", "n2|EU");
    }

    @Test
    void aKeyThatIsRewrittenInAnotherSpellingHasOneRow() throws Exception {
        Database source = DatabaseServer.MARIADB.database();
        source.execute(
                "CREATE TABLE words (word VARCHAR(9) PRIMARY KEY, updated DATETIME)",
                "INSERT INTO words VALUES ('abc', %1$s), ('cafe', %1$s), ('pad', %1$s)".formatted(LAST));
        MockFlow flow = flow(source, "words");
        flow.cycle().success();
        source.execute(
                "UPDATE words SET word = ELT(FIELD(word, 'abc', 'cafe', 'pad'), 'ABC', 'café', 'pad '), updated = "
                        + NEW);

        assertCycleGives(flow, "word", "ABC", "café", "pad ");
    }

    @Test
    void aTransactionThatStaysOpenArrivesWithThePollAfterItsCommit() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        createOrders(source, 1);
        MockFlow flow = flow(source, "orders");
        flow.importOnce().success();
        try (Connection slow = source.connect();
                Statement statement = slow.createStatement()) {
            slow.setAutoCommit(false);
            statement.execute("INSERT INTO orders VALUES (2, 'slow', '2024-01-01 00:01:00')");
            for (int hour = 1; hour <= 3; hour++) {
                source.execute("INSERT INTO orders VALUES (1%s, 'quick', '2024-01-01 0%1$s:00:00')".formatted(hour));
                clock.skip(Duration.ofMinutes(10));
                assertThat(flow.importOnce().success()).containsEntry("hivecdc.batch.rows", "1");
            }
            slow.commit();
        }

        flow.importOnce().success();
        assertThat(flow.lastBatch()).anyMatch(row -> row.startsWith("2|slow"));
        assertThat(flow.track.run().success()).containsEntry("hivecdc.window.from", "2024-01-01T02:55:00");
    }

    /** No comparison runs here, since nothing is reconciled. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BIGINT    | 7, 99999999999                              | 8
            BIGINT    | 1700000000000, 4102444800000                | 1700000000001
            BIGINT    | 1700000000000                               | 1699999800000
            TIMESTAMP | datetime('2024-11-03 01:55')                | datetime('2024-11-03 01:10')
            """)
    void noValueBlindsTheNextPoll(String type, String first, String later) {
        sqlite.execute(
                "CREATE TABLE t (id INTEGER PRIMARY KEY, updated " + type + ")",
                "INSERT INTO t (updated) VALUES (" + first.replace(", ", "), (") + ")");
        MockFlow flow = flow(sqlite, "t");
        flow.track.set("Source Time Zone", "America/New_York");
        flow.importOnce().success();
        sqlite.execute("INSERT INTO t VALUES (100, " + later + ")");

        flow.importOnce().success();
        assertThat(flow.lastBatch()).anyMatch(row -> row.startsWith("100|"));
    }

    @Test
    void aSourceThatIsRestoredFromABackupIsFollowed() {
        MockFlow flow = loadOrders(sqlite, 3);
        flow.compact.set("Publish Interval", "1 hour").run(flow.ticket()).success();
        sqlite.execute("DELETE FROM orders WHERE id = 3");
        assertCycleGives(flow, "id", "1", "2");

        sqlite.execute("INSERT INTO orders VALUES (4, 'after', '2020-01-02 00:00:00')");
        assertThat(flow.importOnce().success()).containsEntry("hivecdc.batch.rows", "1");
    }

    @Test
    void withoutAKeyAppendKeepsLostRowsAndReplacesUpdatedOnes() {
        sqlite.execute(
                "CREATE TABLE log (line TEXT, updated TIMESTAMP)",
                "INSERT INTO log VALUES ('archived', '2019-01-01'), ('old', %s), ('twin', %2$s), ('twin', %2$s)"
                        .formatted(OLD, LAST));
        MockFlow flow = flow(sqlite, "log");
        flow.track.set("Import Mode", "Append");
        flow.cycle().success();

        sqlite.execute("DELETE FROM log WHERE line = 'archived'", "UPDATE log SET line = 'single' WHERE rowid = 4");
        assertCycleGives(flow, "line", "archived", "old", "twin", "single");

        sqlite.execute("UPDATE log SET line = 'edited' WHERE line = 'old'");
        assertCycleGives(flow, "line", "archived", "edited", "twin", "single");
    }

    @Test
    void withoutAKeyTheDefaultModeAppendsNewRowsAndReloadsForAnUpdate() {
        sqlite.execute(
                "CREATE TABLE log (line TEXT, updated TIMESTAMP)",
                "INSERT INTO log VALUES ('old', %s), ('twin', %1$s), ('twin', %1$s), ('last', %s)"
                        .formatted(OLD, LAST));
        MockFlow flow = flow(sqlite, "log");
        flow.compact.set("Publish Interval", "1 hour");
        flow.cycle().success();
        assertThat(flow.reconcile.warnings()).singleElement().asString().contains("no primary key", "Set Key Columns");

        sqlite.execute("INSERT INTO log VALUES ('new', " + NEW + ")");
        assertThat(flow.reconcileOnce().success()).containsEntry("hivecdc.batch.rows", "1");
        sqlite.execute("UPDATE log SET line = 'edited', updated = " + NEW + " WHERE line = 'old'");
        flow.reconcileOnce().success();
        assertThat(reconciled(flow, "line")).containsExactlyInAnyOrder("edited", "twin", "twin", "last", "new");

        sqlite.execute("DELETE FROM log WHERE rowid = 2");
        clock.skip(Duration.ofHours(1));
        assertCycleGives(flow, "line", "edited", "twin", "last", "new");
        flow.ingest.set("Source Deletes", "Keep");
        assertThat(flow.cycle().failure()).contains("has no key", "Source Deletes to Apply");
    }

    @Test
    void aRowThatIsStampedBeforeTheInitialWatermarkIsNotLost() {
        createOrders(sqlite, 4);
        sqlite.execute("UPDATE orders SET updated = " + LAST + " WHERE id > 1");
        MockFlow flow = flow(sqlite, "orders");
        flow.track.set("Initial Watermark", "2023-01-01");
        flow.cycle().success();
        sqlite.execute(
                "UPDATE orders SET note = 'moved', updated = " + OLD + " WHERE id = 2",
                "DELETE FROM orders WHERE id = 3");
        assertCycleGives(flow, "id, note", "2|moved", "4|n4");
    }

    @Test
    void aTableOfASchemaHasItsOwnSettingsAndAnAuditFindsAllByAPattern() {
        createOrders(sqlite, 3);
        sqlite.execute(
                "CREATE TABLE archive (id INT PRIMARY KEY, updated TIMESTAMP)",
                "INSERT INTO archive SELECT id, updated FROM orders");
        MockFlow flow = flow(sqlite, "orders");
        flow.track
                .set("Import Mode", "From Ticket")
                .set("Source Table", "${hivecdc.source.table}")
                .set("Target Table", "${hivecdc.table}");
        Step list = flow.step(new ListSourceTables())
                .set("Target Database", DATABASE + "_schema")
                .set("Check Column", "updated")
                .set("Table Overrides", """
       {"archive": {"Target Table": "drift_kept", "Source Deletes": "Keep"}, "orders": {"Target Table": "drift_applied"}}""");
        for (int round = 0; round < 2; round++) {
            list.run();
            for (MockFlowFile listed : list.sentTo("success")) {
                Map<String, String> ticket = listed.getAttributes();
                for (Step step : List.of(flow.track, flow.ingest, flow.reconcile, flow.compact, flow.purge)) {
                    ticket = step.run(ticket).success();
                }
            }
            sqlite.execute("DELETE FROM archive WHERE id = 1", "DELETE FROM orders WHERE id = 1");
        }

        Step find = flow.step(new TrackWatermark())
                .set("Action", "Find Loaded Tables")
                .set("Target Table", DATABASE + "_schema.drift_*");
        find.runner().setNonLoopConnection(false);
        find.run();
        Step audit = Auditor.of(flow).step();
        assertThat(find.sentTo("success"))
                .map(found -> audit.run(found.getAttributes()).success())
                .map(result -> result.get("hivecdc.audit.result") + " " + result.get("hivecdc.audit.hive.rows"))
                .containsExactlyInAnyOrder("equal 2", "explained 3");
    }

    @Test
    void aDamagedTableOfChangeFilesFailsWithARemedyThatWorks() throws IOException {
        MockFlow flow = flow(sqlite, "none");
        Step records = flow.records().set("Full Extract Pattern", "full.*");
        records.load("a.csv", "id,note\n1,a\n2,b\n").success();
        flow.publish().success();
        damage(flow);
        records.load("b.csv", "id,note\n3,c\n").success();
        assertThat(flow.publish().failure()).contains("full extract");
        records.load("full.csv", "id,note\n1,a\n2,b\n3,c\n").success();
        flow.publish().success();
        assertThat(published(flow, "note")).containsExactlyInAnyOrder("a", "b", "c");
    }

    @ParameterizedTest
    @CsvSource({"updated_at, TIMESTAMP, 2024-02-01", "updated_at, DATE, 2024-02-01", "day, DATE, 2020-01-01"})
    void withoutAKeyAppendKnowsAnUpdatedRowByItsFirstColumn(String check, String type, String stamp) {
        sqlite.execute(
                "CREATE TABLE stock (item TEXT, count INT, %s %s)".formatted(check, type),
                "INSERT INTO stock VALUES ('tea', 1, '2020-01-01'), ('rice', 1, '2020-01-01'), ('salt', 1, '2024-01-01')");
        MockFlow flow = flow(sqlite, "stock");
        flow.track.set("Import Mode", "Append").set("Check Column", check);
        flow.cycle().success();

        sqlite.execute(
                "UPDATE stock SET count = 2, %s = '%s' WHERE item = 'tea'".formatted(check, stamp),
                "DELETE FROM stock WHERE item = 'rice'");
        assertCycleGives(flow, "item, `count`", "tea|2", "rice|1", "salt|1");
        assertThat(flow.cycle().success()).doesNotContainKey("hivecdc.batch");

        // A second row of an item shows that the first column is no key. So the first is kept when it leaves.
        sqlite.execute("INSERT INTO stock VALUES ('salt', 5, '2024-03-01')");
        flow.cycle().success();
        sqlite.execute(
                "DELETE FROM stock WHERE item = 'salt' AND count = 1",
                "INSERT INTO stock VALUES ('oil', 1, '2024-04-01')");
        assertCycleGives(flow, "item, `count`", "tea|2", "rice|1", "salt|1", "salt|5", "oil|1");
    }

    @Test
    void withoutAKeyARowOfTheSameDayIsNoUpdate() {
        sqlite.execute("CREATE TABLE jobs (job TEXT, updated DATE)", "INSERT INTO jobs VALUES ('done', '2024-01-01')");
        MockFlow flow = flow(sqlite, "jobs");
        flow.track.set("Import Mode", "Append");
        flow.cycle().success();
        sqlite.execute("DELETE FROM jobs", "INSERT INTO jobs VALUES ('next', '2024-01-01')");
        assertCycleGives(flow, "job", "done", "next");
    }

    @Test
    void aFullLoadIsPublishedOnlyIfItDiffers() {
        sqlite.execute("CREATE TABLE tags (tag TEXT)", "INSERT INTO tags VALUES ('a'), ('twin'), ('twin')");
        MockFlow flow = flow(sqlite, "tags");
        flow.track.set("Import Mode", "Full").set("Check Column", "");
        flow.cycle().success();
        flow.operations.drain();

        assertThat(flow.cycle().success()).doesNotContainKeys("hivecdc.batch", "hivecdc.generation");
        assertThat(flow.operations.drainHiveStatements()).isEmpty();

        sqlite.execute("UPDATE tags SET tag = 'b' WHERE tag = 'a'", "DELETE FROM tags WHERE rowid = 3");
        assertCycleGives(flow, "tag", "b", "twin");
    }

    @Test
    void aDamagedFileIsNoticedAndTheTableIsLoadedAgain() throws IOException {
        MockFlow flow = loadOrders(sqlite, 2);
        damage(flow);
        assertCycleGives(flow, "id", "1", "2");
    }

    private static void damage(MockFlow flow) throws IOException {
        try (Stream<Path> files = Files.list(flow.home().resolve("generations/1"))) {
            Path data = files.filter(file -> !file.getFileName().toString().matches("[._].*"))
                    .findAny()
                    .orElseThrow();
            Files.write(data, new byte[(int) Files.size(data)]);
        }
    }

    @Test
    void anAuditObeysTheDefinitionAndReportsTheRowsBeforeTheInitialWatermark() {
        createOrders(sqlite, 4);
        sqlite.execute(
                "ALTER TABLE orders ADD ssn TEXT DEFAULT 'secret'",
                "UPDATE orders SET updated = " + LAST + " WHERE id > 1");
        MockFlow flow = flow(sqlite, "orders");
        flow.track.set("Columns", "id, note, updated").set("Initial Watermark", "2023-01-01");
        flow.ingest.set("Delete Condition", "note = 'n2'");
        flow.cycle().success();
        Step audit = Auditor.of(flow).step().set("Repair", "true");
        assertThat(audit.run(flow.ticket()).success())
                .containsEntry("hivecdc.audit.result", "explained")
                .containsEntry("hivecdc.audit.skipped", "1");
        assertThat(audit.run(Map.of("hivecdc.table", flow.target, "hivecdc.source.columns", "id, ssn"))
                        .failure())
                .contains("Columns 'id, ssn'");

        sqlite.execute("DELETE FROM orders WHERE id = 3");
        assertThat(audit.run(flow.ticket()).success()).containsEntry("hivecdc.audit.result", "repaired");
        flow.publish().success();
        assertThat(published(flow, "*")).containsExactly("4|n4|2024-01-01 00:00:00.0");

        settle(flow);
        flow.track.set("Initial Watermark", "");
        assertCycleGives(flow, "id", "1", "4");
    }

    @Test
    void theRowsBeforeTheInitialWatermarkAreReadOnlyForATableThatHasThem() {
        createOrders(sqlite, 3);
        MockFlow without = flow(sqlite, "orders");
        MockFlow with = flow(sqlite, "orders");
        with.track.set("Import Mode", "Merge");
        with.reconcileOnce().success();
        for (MockFlow flow : List.of(without, with)) {
            flow.track.set("Import Mode", "Last Modified").set("Initial Watermark", "2023-01-01");
            flow.cycle().success();
        }
        assertThat(without.importOnce().success()).containsEntry("hivecdc.rows.compared", "1");

        sqlite.execute("ALTER TABLE orders RENAME note TO remark");
        assertCycleGives(without, "remark", "n3");
        assertCycleGives(with, "remark", "n1", "n2", "n3");
    }

    @Test
    void anAuditsRepairIsReconciledByTheTablesOwnKey() {
        createOrders(sqlite, 3);
        MockFlow flow = flow(sqlite, "orders");
        flow.reconcile.set("Key Columns", "note");
        flow.reconcileOnce().success();
        sqlite.execute("DELETE FROM orders WHERE id = 1");

        flow.reconcile
                .set("Key Columns", "")
                .run(Auditor.of(flow).repair().success())
                .success();
        assertThat(reconciled(flow, "id")).containsExactlyInAnyOrder("2", "3");
    }

    @Test
    void aComparisonThatKeepsFailingHoldsUpNoChange() {
        MockFlow flow = loadOrders(sqlite, 2);
        sqlite.execute("INSERT INTO orders VALUES (3, 'new', " + NEW + ")", "DELETE FROM orders WHERE id = 1");
        // The poll's batch is the second, and each attempt at a repair takes another number.
        flow.operations.intercept((operation, effect) -> {
            if (operation.matches("file: create .*/batches/[3-9]/.*")) {
                throw new IOException("No space left on device");
            }
            return effect.call();
        });
        assertThat(flow.cycle().retry()).contains("No space");
        assertCycleGives(flow, "id", "1", "2", "3");
        assertThat(Manager.of(flow).status("health")).isEqualTo("failing");
    }

    @Test
    void aTableWithVersionsAndSeveralRowsForAKeyIsMended() {
        sqlite.execute(
                "CREATE TABLE events (id INT, v INT, updated TIMESTAMP)",
                "INSERT INTO events VALUES (1, 9, %1$s), (1, 2, %2$s), (2, 5, %1$s), (3, 1, %2$s)"
                        .formatted(OLD, LAST));
        MockFlow flow = flow(sqlite, "events");
        flow.reconcile.set("Key Columns", "id").set("Version Column", "v");
        flow.cycle().success();
        sqlite.execute(
                "DELETE FROM events WHERE id = 2",
                "INSERT INTO events VALUES (1, 10, %s), (4, 1, %s)".formatted(OLD, NEW));

        assertCycleGives(flow, "id, v", "1|10", "3|1", "4|1");
    }

    @Test
    void aRepairLowersAVersionAndLetsNoWaitingBatchPass() {
        sqlite.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, updated TIMESTAMP)",
                "INSERT INTO t VALUES (1, 9, %s), (2, 9, %s)".formatted(OLD, LAST));
        MockFlow flow = flow(sqlite, "t");
        flow.reconcile.set("Version Column", "v");
        flow.cycle().success();

        sqlite.execute("UPDATE t SET v = 3 WHERE id = 1", "UPDATE t SET v = 10, updated = " + NEW + " WHERE id = 2");
        flow.importOnce().success();
        sqlite.execute("UPDATE t SET v = 4, updated = " + NEW + " WHERE id = 1");
        assertCycleGives(flow, "id, v", "1|4", "2|10");
    }
}
