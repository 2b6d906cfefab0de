package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.testing.Database;
import io.hivecdc.testing.Manager;
import io.hivecdc.testing.MockFlow;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A table of more than 100,000 rows has its keys compared by sums, and its values in slices. */
class LargeDriftIT extends SystemTest {
    private static final int ROWS = 120_000;

    LargeDriftIT() {
        expectsDrift = true;
    }

    /** The key is SQL over the row's number n, and the change turns one key into another. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            POSTGRESQL ; a bigint                    ; a    ; n * 3                                ; a = a + 1
            POSTGRESQL ; a bigint                    ; a    ; n - 7                                ; a = -9
            POSTGRESQL ; a uuid, b timestamp         ; a, b ; CAST(md5(n || '') AS uuid), now()    ; a = gen_random_uuid()
            MARIADB    ; a varchar(20), b int        ; a, b ; CONCAT(ELT(n % 3 + 1, 'é', 'E', 'f'), n), n ; a = CONCAT(a, ' ')
                       ; a text                      ; a    ; 'k' || n                             ; a = upper(a)
            """)
    void onlyWhatDiffersIsRead(DatabaseServer server, String columns, String key, String values, String keyChange)
            throws Exception {
        Database source = server == null ? sqlite : server.database();
        String numbers = server == DatabaseServer.MARIADB
                ? "(SELECT seq AS n FROM seq_1_to_%s) s"
                : "(WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < %s) SELECT n FROM r) s";
        source.execute(
                "CREATE TABLE t (%s, n int, v int, updated int, PRIMARY KEY (%s))".formatted(columns, key),
                "INSERT INTO t SELECT %s, n, 0, n FROM %s".formatted(values, numbers.formatted(ROWS)));
        MockFlow flow = flow(source, "t");
        flow.compact.set("Publish Interval", "1 min");
        flow.cycle().success();
        assertThat(compareAfter(flow, Duration.ofMinutes(1))).containsEntry("hivecdc.rows.compared", "0");

        source.execute(
                "DELETE FROM t WHERE n = 10",
                "UPDATE t SET " + keyChange + " WHERE n = 50000",
                "UPDATE t SET v = 1 WHERE n % 20000 = 7");
        Map<String, String> searched = compareAfter(flow, Duration.ofMinutes(1));
        assertThat(Long.parseLong(searched.get("hivecdc.rows.compared"))).isBetween(1L, ROWS / 4L);
        long mended = Long.parseLong(searched.get("hivecdc.rows.mended"));
        assertThat(mended).isGreaterThanOrEqualTo(3);

        for (int quarter = 0; quarter < 4; quarter++) {
            // New processors stand for a restart of NiFi.
            MockFlow restarted = flow(source, "t", flow.target);
            Map<String, String> slice = compareAfter(restarted, Duration.ofHours(6));
            assertThat(Long.parseLong(slice.get("hivecdc.rows.compared"))).isBetween(ROWS / 4L, ROWS * 6L / 10);
            mended += Long.parseLong(slice.get("hivecdc.rows.mended"));
        }
        assertThat(mended).isEqualTo(3 + 6);
        flow.publish().success();
        String changed = "SELECT a, n, v FROM %s WHERE v = 1 OR n IN (10, 50000)";
        assertThat(hive.rows(changed.formatted(flow.target)))
                .containsExactlyInAnyOrderElementsOf(source.rows(changed.formatted("t")));
    }

    @Test
    void slicesFollowVerifyIntervalAlsoWhenTheKeyChangesItsType() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute(
                "CREATE TABLE t (id text PRIMARY KEY, v int, updated int)",
                "INSERT INTO t SELECT 'k' || n, 0, n FROM generate_series(1, " + ROWS + ") n");
        MockFlow flow = flow(source, "t");
        flow.ingest.set("Verify Interval", "2 hours");
        flow.compact.set("Publish Interval", "1 hour");
        flow.cycle().success();
        assertThat(Long.parseLong(compareAfter(flow, Duration.ofHours(1)).get("hivecdc.rows.compared")))
                .isBetween(ROWS / 2L, ROWS * 6L / 10);

        // The place of the next slice is now a text that the key cannot be compared with.
        source.execute(
                "ALTER TABLE t ALTER id TYPE uuid USING CAST(md5(id) AS uuid)",
                "UPDATE t SET v = 1 WHERE updated % 20000 = 7");
        flow.ingest.set("Maximum Shrink", "100%");
        for (int hour = 0; hour < 4; hour++) {
            var unused = compareAfter(flow, Duration.ofHours(1));
            flow.publish().success();
        }
        assertThat(published(flow, "COUNT(*), SUM(v), MIN(LENGTH(id))")).containsExactly(ROWS + "|6|36");
    }

    @Test
    void aTruncatedTableWaitsForOneActionAndIsThenLoadedAgain() {
        sqlite.execute(
                "CREATE TABLE t (id INTEGER PRIMARY KEY, updated INT)",
                "INSERT INTO t WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < " + ROWS
                        + ") SELECT n, 1 FROM r");
        MockFlow flow = flow(sqlite, "t");
        flow.cycle().success();

        sqlite.execute("DELETE FROM t");
        assertCycleGives(flow, "COUNT(*)", Integer.toString(ROWS));
        Manager manager = Manager.of(flow);
        manager.run("Allow Removal").success();
        assertThat(flow.importOnce().success())
                .containsEntry("hivecdc.batch.rows", "0")
                .containsEntry("hivecdc.rows.mended", Integer.toString(ROWS));
        assertCycleGives(flow, "id");
        assertThat(manager.status("health")).isEqualTo("ok");
    }

    private Map<String, String> compareAfter(MockFlow flow, Duration time) {
        clock.skip(time);
        return flow.importOnce().success();
    }
}
