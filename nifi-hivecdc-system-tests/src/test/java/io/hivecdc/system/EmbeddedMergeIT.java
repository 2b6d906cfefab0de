package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.hivecdc.ledger.DataFiles;
import io.hivecdc.storage.read.OpenOrcFile;
import io.hivecdc.testing.MockFlow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only the embedded merge does. The classes marked {@link OnBothEngines} test what both engines must do. */
class EmbeddedMergeIT extends SystemTest {

    private static final String SUMS =
            "SELECT COUNT(*), SUM(id), SUM(LENGTH(note)), COUNT(day), MIN(day), COUNT(DISTINCT updated), CAST(SUM(ROUND(price * 100)) AS BIGINT) FROM ";

    @Test
    void untouchedStripesAreCopiedAndStillAnswerByTheirStatistics() throws Exception {
        MockFlow flow = flowOfSeveralStripes();
        flow.ingest.set("Delete Condition", "note = 'gone'");
        flow.cycle().success();
        Set<String> before = stripes(flow);
        assertThat(before).hasSizeGreaterThan(3);

        sqlite.execute(
                "UPDATE big SET note = 'new', updated = '2024-06-01 00:00:00' WHERE id = 89000",
                "UPDATE big SET note = 'gone', updated = '2024-06-01 00:00:00' WHERE id = 2");
        flow.cycle().success();
        sqlite.execute("DELETE FROM big WHERE id = 2");

        assertThat(Sets.difference(before, stripes(flow)).size())
                .isBetween(2, 3)
                .isLessThan(before.size());
        assertThat(hive.rows(SUMS + flow.target)).isEqualTo(sqlite.rows(SUMS + "big"));
        for (String filter : List.of(
                "id = 45000",
                "price = 450.01",
                "day = '1123-03-18'",
                "day IS NULL AND id BETWEEN 45000 AND 45010",
                "updated = '2024-01-01 12:30:00'")) {
            assertThat(hive.rows("SELECT id FROM " + flow.target + " WHERE " + filter))
                    .as(filter)
                    .isNotEmpty()
                    .isEqualTo(sqlite.rows("SELECT id FROM big WHERE " + filter));
        }
    }

    /** In files that are sorted by key, each of these updates would touch every stripe. */
    @Test
    void rowsThatChangeAgainHaveGatheredInTheLastStripes() throws Exception {
        MockFlow flow = flowOfSeveralStripes();
        flow.cycle().success();
        List<Integer> kept = new ArrayList<>();
        for (int month = 6; month <= 7; month++) {
            Set<String> before = stripes(flow);
            sqlite.execute("UPDATE big SET note = 'new', updated = '2024-0%s-01 00:00:00' WHERE id %% 1000 = 0"
                    .formatted(month));
            flow.cycle().success();
            kept.add(Sets.intersection(before, stripes(flow)).size());
        }

        assertThat(kept.getFirst()).isZero();
        assertThat(kept.getLast())
                .isGreaterThanOrEqualTo(stripes(flow).size() - 2)
                .isGreaterThan(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "40000"})
    void aFirstLoadTakesTheStripesOfItsBatchAsTheyAre(String rangeRows) throws Exception {
        MockFlow flow = flowOfSeveralStripes();
        flow.reconcile.set("Key Range Rows", rangeRows);
        flow.reconcileOnce().success();
        Set<String> imported =
                stripes(flow, flow.history().batches().getFirst().files(), EmbeddedMergeIT::byLastColumn);

        flow.publish().success();

        // Only a stripe with a range's bound in it is encoded again, and the small last one.
        assertThat(Sets.intersection(imported, stripes(flow, generationOf(flow), EmbeddedMergeIT::byLastColumn)))
                .hasSizeGreaterThanOrEqualTo(imported.size() - (rangeRows.isEmpty() ? 1 : 3))
                .isNotEmpty();
        assertThat(hive.rows(SUMS + flow.target)).isEqualTo(sqlite.rows(SUMS + "big"));

        sqlite.execute("UPDATE big SET note = 'new', updated = '2024-06-01 00:00:00' WHERE id % 9000 = 1");
        flow.cycle().success();
        assertThat(hive.rows(SUMS + flow.target)).isEqualTo(sqlite.rows(SUMS + "big"));
    }

    /** The rows have 27 MB, which is more than the merge gathers in memory. */
    @Test
    void partitionsAreGatheredThroughATemporaryFile() {
        MockFlow flow = flowOfSeveralStripes();
        sqlite.execute("ALTER TABLE big ADD third INT AS (id % 3)");
        flow.reconcile.set("Partition Columns", "third");

        flow.cycle().success();

        assertThat(flow.operations.drainHiveStatements()).noneMatch(sql -> sql.startsWith("INSERT"));
        assertThat(hive.rows(SUMS + flow.target + " GROUP BY third"))
                .containsExactlyInAnyOrderElementsOf(sqlite.rows(SUMS + "big GROUP BY third"));
    }

    @Test
    void rowsThatHiveMergesIntoFewerFilesAreCounted() {
        sqlite.execute("CREATE TABLE t (id INT PRIMARY KEY, updated INT)", "INSERT INTO t VALUES (1, 1), (2, 1)");
        try (MockFlow flow = new MockFlow(
                sqlite, "t", hive.url() + "?hive.merge.tezfiles=true", SANDBOX.storageRoot(), newTarget(), clock)) {
            flow.mergeIn("Hive");
            flow.cycle().success();
            sqlite.execute("INSERT INTO t VALUES (3, 2)");
            assertCycleGives(flow, "id", "1", "2", "3");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "v"})
    void aPublishTakesFewStatementsAndNoJob(String version) {
        sqlite.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, updated INT)", "INSERT INTO t VALUES (1, 1, 1), (2, 1, 1)");
        MockFlow flow = flow(sqlite, "t");
        flow.reconcile.set("Version Column", version);
        flow.purge.set("Generations Retained", "1");
        flow.cycle().success();
        assertThat(flow.operations.drainHiveStatements())
                .as("the first load")
                .hasSizeLessThanOrEqualTo(20)
                .noneMatch(sql -> sql.startsWith("INSERT"));
        sqlite.execute("UPDATE t SET v = 2, updated = 2 WHERE id = 2");
        Map<String, String> ticket = flow.reconcileOnce().success();
        assertThat(flow.operations.drainHiveStatements()).noneMatch(sql -> sql.startsWith("INSERT"));

        flow.purge.run(flow.compact.run(ticket).success()).success();

        assertThat(flow.operations.drainHiveStatements())
                .hasSizeLessThanOrEqualTo(12)
                .allMatch(sql -> sql.matches("(?s)(DESCRIBE|ALTER) .*"));
        assertThat(published(flow, "id, v")).containsExactlyInAnyOrder("1|1", "2|2");
    }

    /** Nothing is set. The table has 2.4 GB, which no compression shrinks. */
    @Test
    @LongRun
    void nifiTakesTheFirstLoadAndTheRecentChangesOfALargeTableAndHiveTheRest() {
        sqlite.execute(
                "CREATE TABLE big (id INTEGER PRIMARY KEY, round INT, updated INT, noise BLOB)",
                "CREATE INDEX by_update ON big (updated)",
                "INSERT INTO big WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 2400000) SELECT id, 0, id, randomblob(1000) FROM n");
        MockFlow flow = flow(sqlite, "big");
        flow.cycle().success();
        assertThat(flow.operations.drainHiveStatements()).noneMatch(sql -> sql.startsWith("INSERT"));
        long size = flow.files().bytesIn("generations");

        sqlite.execute("UPDATE big SET round = 1, updated = id + 3000000 WHERE id > 2390000");
        flow.cycle().success();
        assertThat(flow.operations.drainHiveStatements()).noneMatch(sql -> sql.startsWith("INSERT"));
        assertThat(flow.history().retained()).hasSize(2);
        assertThat(flow.files().bytesIn("generations")).isBetween(size, size * 3 / 2);

        sqlite.execute("UPDATE big SET round = 2, updated = id + 6000000 WHERE id % 10000 = 0");
        flow.cycle().success();
        assertThat(flow.operations.drainHiveStatements()).anyMatch(sql -> sql.startsWith("INSERT"));
        String sums = "SELECT COUNT(*), SUM(id), SUM(round), SUM(updated), SUM(LENGTH(noise)) FROM ";
        assertThat(hive.rows(sums + flow.target)).isEqualTo(sqlite.rows(sums + "big"));

        sqlite.execute(
                "CREATE TABLE shuffled (id BIGINT NOT NULL PRIMARY KEY, updated INT, noise BLOB)",
                "INSERT INTO shuffled SELECT id * 1000003 % 2400001, updated, noise FROM big");
        MockFlow shuffled = flow(sqlite, "shuffled");
        shuffled.cycle().success();
        assertThat(shuffled.operations.drainHiveStatements())
                .as("with keys in no order")
                .anyMatch(sql -> sql.startsWith("INSERT"));
    }

    @Test
    void aHiveThatDoesNotSeeTheFilesIsNoticed() {
        sqlite.execute("CREATE TABLE t (id INT PRIMARY KEY, updated INT)", "INSERT INTO t VALUES (1, 1)");
        MockFlow flow = flow(sqlite, "t");
        Map<String, String> ticket = flow.reconcileOnce().success();
        hive.execute("ALTER TABLE " + helper(flow, "_incremental") + " PARTITION (hivecdc_batch = 1) SET LOCATION '"
                + directory.resolve("elsewhere").toUri() + "'");

        assertThat(flow.compact.run(ticket).failure()).contains("Hive finds no row", "see the same files");
        assertThat(flow.history().published()).isEmpty();
    }

    private MockFlow flowOfSeveralStripes() {
        sqlite.execute(
                "CREATE TABLE big (id INTEGER PRIMARY KEY, note TEXT, price DECIMAL(9,2), day DATE, updated TIMESTAMP)",
                "INSERT INTO big WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 90000)"
                        + " SELECT id, hex(randomblob(150)), id / 100.0, CASE WHEN id % 7 > 0 THEN date('1000-01-01', id || ' days') END, datetime('2024-01-01', id || ' seconds') FROM n");
        return flow(sqlite, "big");
    }

    /** A stripe that is copied from a batch loses its first columns, and so its length. */
    private static String byLastColumn(StripeInformation unusedStripe, StripeStatistics statistics) {
        return List.of(statistics.getColumnStatistics()).getLast().toString();
    }

    private static DataFiles generationOf(MockFlow flow) {
        return flow.history().published().orElseThrow().files();
    }

    /** Describes each stripe of the published generation by its length and its statistics. */
    private static Set<String> stripes(MockFlow flow) throws IOException {
        return stripes(
                flow,
                generationOf(flow),
                (stripe, statistics) -> stripe.getLength() + Arrays.toString(statistics.getColumnStatistics()));
    }

    private static Set<String> stripes(
            MockFlow flow, DataFiles data, BiFunction<StripeInformation, StripeStatistics, String> description)
            throws IOException {
        Set<String> stripes = new HashSet<>();
        for (Map.Entry<String, Long> file :
                flow.files().dataFilesIn(data.directory()).entrySet()) {
            try (OpenOrcFile orc = new OpenOrcFile(flow.files(), file.getKey(), file.getValue())) {
                Streams.zip(
                                orc.reader().getStripes().stream(),
                                orc.reader().getStripeStatistics().stream(),
                                description)
                        .forEach(stripes::add);
            }
        }
        return stripes;
    }
}
