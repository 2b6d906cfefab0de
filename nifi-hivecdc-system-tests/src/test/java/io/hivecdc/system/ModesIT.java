package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.database.Jdbc;
import io.hivecdc.services.HiveConnectionPool;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.MockFlow;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.nifi.util.NoOpProcessor;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Modes and sources beside the main one, through to Hive. */
class ModesIT extends SystemTest {

    @Test
    void aMergeNeedsNoWatermarkAndStampsOnlyTheRowsThatChanged() {
        sqlite.execute(
                "CREATE TABLE prices (code TEXT, price INT)", "INSERT INTO prices VALUES ('a', 1), ('b', 2), ('c', 3)");
        MockFlow flow = flow(sqlite, "prices");
        flow.track.set("Import Mode", "Merge").set("Check Column", "").set("Load Time Column", "loaded");
        flow.reconcile.set("Key Columns", "code");
        flow.cycle().success();

        sqlite.execute(
                "UPDATE prices SET price = 20 WHERE code = 'b'", "UPDATE prices SET code = 'd' WHERE code = 'c'");
        expectsDrift = true;
        clock.skip(Duration.ofDays(2));

        assertCycleGives(flow, "code, price, loaded > date_add(current_date, 1)", "a|1|false", "b|20|true", "d|3|true");
    }

    @Test
    void everyWideningKeepsTheValuesThatHiveHas() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute(
                "CREATE TABLE wider (id INT PRIMARY KEY, single REAL, whole INT, code BIGINT, updated TIMESTAMP)",
                "INSERT INTO wider VALUES (1, 0.1, 2147483647, -9223372036854775808, '2024-01-01'), (2, 1, 1, 1, '2024-01-01'), (3, 0, 0, 0, '2024-01-02')");
        MockFlow flow = flow(source, "wider");
        flow.cycle().success();

        source.execute(
                "ALTER TABLE wider ALTER single TYPE DOUBLE PRECISION, ALTER whole TYPE DOUBLE PRECISION, ALTER code TYPE TEXT",
                "UPDATE wider SET single = 0.1, whole = 0.5, code = 'x' WHERE id = 3");
        String columns = "single, whole, code";
        String[] rows = {"0.10000000149011612|2.147483647E9|-9223372036854775808", "1.0|1.0|1", "0.1|0.5|x"};
        flow.reconcileOnce().success();
        assertThat(reconciled(flow, columns)).containsExactlyInAnyOrder(rows);
        assertCycleGives(flow, columns, rows);
    }

    @Test
    void aTenMegabyteCellReachesHiveInParallelParts() {
        sqlite.execute(
                "CREATE TABLE documents (id INTEGER PRIMARY KEY, body TEXT, updated TIMESTAMP)",
                "INSERT INTO documents VALUES (1, hex(zeroblob(5 * 1048576)), '2024-01-01'), (2, 'small', '2024-01-01')");
        MockFlow flow = flow(sqlite, "documents");
        flow.ingest.set("Parallel Reads", "2");

        assertThat(flow.cycle().success()).containsEntry("hivecdc.read.parts", "2");

        assertThat(published(flow, "id, LENGTH(body)")).containsExactlyInAnyOrder("1|10485760", "2|5");
    }

    @Test
    void hiveIsASource() {
        String table = newTarget();
        hive.execute(
                "CREATE TABLE " + table
                        + " STORED AS ORC AS SELECT 1 AS id, 'it\\'s\\n' AS note, CAST(0.1 AS FLOAT) AS rate, 12.50BD AS price, UNHEX('00ff') AS bytes,"
                        + " ARRAY(1, 2) AS numbers, DATE '1500-03-01' AS born, TIMESTAMP '2024-03-10 02:30:00.000001' AS updated");
        MockFlow flow = flow(hive, table);
        flow.track.set("Import Mode", "Append");
        String first = "1,it's\\n,0.1,12.5,AP8=,[1\\,2],1500-03-01,2024-03-10 02:30:00.000001";
        assertThat(flow.importLines()).containsExactly(first);

        hive.execute(
                "INSERT INTO " + table + " SELECT 2, NULL, NULL, NULL, NULL, numbers, NULL, updated FROM " + table);
        assertThat(flow.importLines()).hasSize(2).startsWith(first);

        flow.track.set("Import Mode", "Full").set("Check Column", "").set("Columns", "id");
        flow.toDirectory.set("Parallel Reads", "2").set("Split Column", "note").set("Fixed Split Values", "true");
        assertThat(flow.importAsText())
                .containsExactly(List.of("2" + ",\\N".repeat(7)), List.of("1" + ",\\N".repeat(7)));
    }

    @Test
    void aDeleteConditionWithoutAKeyIsRefused() {
        sqlite.execute("CREATE TABLE log (line TEXT, updated TIMESTAMP)", "INSERT INTO log VALUES ('a', '2024-01-01')");
        MockFlow flow = flow(sqlite, "log");
        flow.track.set("Import Mode", "Append");
        flow.reconcileOnce().success();

        flow.ingest.set("Delete Condition", "line = 'a'");

        assertThat(flow.importOnce().failure()).contains("has no key by which Delete Condition could remove a row");
    }

    @Test
    void theTezQueueReachesEachSessionAndOurSettingsReachNoOtherProcessor() throws Exception {
        TestRunner runner = TestRunners.newTestRunner(NoOpProcessor.class);
        HiveConnectionPool pool = new HiveConnectionPool();
        runner.addControllerService("hive", pool, Map.of("Hive URL", hive.url(), "Tez Queue", "root.etl"));
        runner.enableControllerService(pool);

        try (Connection ours = pool.getPrivateConnection()) {
            assertThat(Database.rows(ours, "SET tez.queue.name")).containsExactly("tez.queue.name=root.etl");
            new Jdbc(ours).execute("SET tez.grouping.split-count=7");
        }
        try (Connection connection = pool.getConnection()) {
            assertThat(Database.rows(connection, "SET tez.grouping.split-count"))
                    .containsExactly("tez.grouping.split-count is undefined");
            assertThat(Database.rows(connection, "SET tez.queue.name")).containsExactly("tez.queue.name=root.etl");
        } finally {
            runner.disableControllerService(pool);
        }
    }

    @Test
    void theSameTableOfAnotherDatabaseIsAnotherSource() throws Exception {
        Database one = DatabaseServer.POSTGRESQL.database();
        Database other = DatabaseServer.POSTGRESQL.database();
        for (Database source : List.of(one, other)) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, updated TIMESTAMP)", "INSERT INTO t VALUES (1, '2024-01-01')");
        }
        MockFlow flow = flow(one, "t");
        flow.reconcileOnce().success();

        assertThat(flow(other, "t", flow.target).importOnce().failure()).contains("is loaded from public.t in ");
    }

    @Test
    void anInitialWatermarkOfAColumnWithAZoneIsReadInTheSourceTimeZone() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, updated TIMESTAMPTZ)",
                "INSERT INTO t VALUES (1, '2024-01-01 09:59+09'), (2, '2024-01-01 10:00+09')");
        MockFlow flow = flow(source, "t");
        flow.track.set("Initial Watermark", "2024-01-01 10:00:00").set("Source Time Zone", "Asia/Tokyo");

        assertThat(flow.importLines()).containsExactly("2,2024-01-01 01:00:00");
    }

    @ParameterizedTest
    @CsvSource({"Last Modified, PRIMARY KEY", "Append, PRIMARY KEY", "Last Modified, ''"})
    void aLateVersionLosesAlsoBeforeTheFirstReconcile(String mode, String constraint) {
        sqlite.execute(
                "CREATE TABLE log (id INTEGER " + constraint + ", code TEXT, updated TIMESTAMP)",
                "INSERT INTO log VALUES (1, 'a', '2024-01-01 10:01')");
        MockFlow flow = flow(sqlite, "log");
        flow.track.set("Import Mode", mode);
        flow.reconcile.set("Key Columns", "code");
        flow.importOnce().success();
        sqlite.execute("INSERT INTO log VALUES (2, 'a', '2024-01-01 10:00')");

        assertCycleGives(flow, "id", "1");
        assertCycleGives(flow, "id", "1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""   | INSERT INTO log VALUES ('c', 3, '2024-01-01 10:00')                      | a1 b2 c3
            ""   | UPDATE log SET amount = 3 WHERE code = 'a'                               | a3 b2
            ""   | UPDATE log SET amount = 3, updated = '2024-01-01 10:02' WHERE code = 'a' | a3 b2
            code | UPDATE log SET amount = 3, updated = '2024-01-01 10:02' WHERE code = 'a' | a3 b2
            """)
    void aSecondImportBeforeTheFirstReconcileDoublesNoRow(String key, String change, String rows) {
        sqlite.execute(
                "CREATE TABLE log (code TEXT, amount INT, updated TIMESTAMP)",
                "INSERT INTO log VALUES ('a', 1, '2024-01-01 10:01'), ('b', 2, '2024-01-01 10:01')");
        MockFlow flow = flow(sqlite, "log");
        flow.reconcile.set("Key Columns", key);
        flow.importOnce().success();
        sqlite.execute(change);

        flow.cycle().success();
        assertThat(published(flow, "code")).doesNotHaveDuplicates();

        assertCycleGives(flow, "CONCAT(code, amount)", rows.split(" "));
    }

    @Test
    void aRowBehindTheLookbackDoesNotHideThatAnotherWouldBeDoubled() {
        sqlite.execute(
                "CREATE TABLE log (code TEXT, updated TIMESTAMP)", "INSERT INTO log VALUES ('a', '2024-01-01 10:01')");
        MockFlow flow = flow(sqlite, "log");
        flow.importOnce().success();
        sqlite.execute("INSERT INTO log VALUES ('late', '2024-01-01 10:00'), ('behind', '2023-01-01')");
        expectsDrift = true;

        flow.cycle().success();

        assertThat(published(flow, "code")).containsOnlyOnce("a");
    }

    @Test
    void rowsThatAreToBeKeptDoNotWaitForTheFirstReconcile() {
        sqlite.execute(
                "CREATE TABLE log (code TEXT, updated TIMESTAMP)", "INSERT INTO log VALUES ('a', '2024-01-01 10:00')");
        MockFlow flow = flow(sqlite, "log");
        flow.ingest.set("Source Deletes", "Keep");
        flow.reconcile.set("Key Columns", "code");
        flow.importOnce().success();
        sqlite.execute("UPDATE log SET code = 'b', updated = '2024-01-01 10:01'");
        flow.importOnce().success();
        sqlite.execute("UPDATE log SET code = 'c', updated = '2024-01-01 10:02'");

        assertCycleGives(flow, "code", "a", "b", "c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Keep | ""   | amount = 2
            Keep | ""   | amount = 2, updated = '2024-01-01 10:03'
            Mark | ""   | amount = 2
            Keep | code | amount = 2
            Keep | code | amount = 2, updated = '2024-01-01 10:03'
            """)
    void anArchiveLosesAndDoublesNoRowBeforeItsFirstReconcile(String deletes, String key, String update) {
        sqlite.execute(
                "CREATE TABLE log (code TEXT, amount INT, updated TIMESTAMP)",
                "INSERT INTO log VALUES ('a', 1, '2024-01-01 10:01')");
        MockFlow flow = flow(sqlite, "log");
        flow.track.set("Import Mode", "Append");
        flow.ingest.set("Source Deletes", deletes);
        flow.reconcile.set("Key Columns", key);
        flow.importOnce().success();
        sqlite.execute("INSERT INTO log VALUES ('late', 1, '2024-01-01 10:00'), ('archived', 1, '2024-01-01 10:02')");
        flow.importOnce().success();
        sqlite.execute("DELETE FROM log WHERE code = 'archived'", "UPDATE log SET " + update + " WHERE code = 'a'");

        assertCycleGives(flow, "CONCAT(code, amount)", "a2", "late1", "archived1");
        assertCycleGives(flow, "CONCAT(code, amount)", "a2", "late1", "archived1");
    }

    @Test
    void ofTheVersionsThatAnArchiveHasLostBeforeItsFirstReconcileTheNewestStays() {
        sqlite.execute("CREATE TABLE log (code TEXT, amount INT, updated TIMESTAMP)", """
                INSERT INTO log VALUES
                ('gone', 2, '2024-01-01 09:01'), ('gone', 1, '2024-01-01 09:00'), ('a', 1, '2024-01-01 10:01')""");
        MockFlow flow = flow(sqlite, "log");
        flow.track.set("Import Mode", "Append");
        flow.reconcile.set("Key Columns", "code");
        flow.importOnce().success();
        sqlite.execute("DELETE FROM log WHERE code = 'gone'", "UPDATE log SET amount = 2");

        assertCycleGives(flow, "CONCAT(code, amount)", "a2", "gone2");
    }

    @Test
    void aLateVersionThatWasAppendedBeforeTheKeyWasKnownIsMendedByTheNextPoll() {
        sqlite.execute(
                "CREATE TABLE log (id INTEGER, code TEXT, updated TIMESTAMP)",
                "INSERT INTO log VALUES (1, 'a', '2024-01-01 10:01')");
        MockFlow flow = flow(sqlite, "log");
        flow.track.set("Import Mode", "Append");
        flow.reconcile.set("Key Columns", "code");
        flow.compact.set("Publish Interval", "1 hour");
        flow.importOnce().success();
        sqlite.execute("INSERT INTO log VALUES (2, 'a', '2024-01-01 10:00')");
        flow.cycle().success();
        expectsDrift = true;

        assertCycleGives(flow, "id", "1");
    }
}
