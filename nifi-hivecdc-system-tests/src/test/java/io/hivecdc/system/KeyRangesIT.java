package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.hivecdc.testing.Manager;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Operations;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that are split by hidden ranges of their key. */
@Execution(ExecutionMode.CONCURRENT)
@OnBothEngines
class KeyRangesIT extends SystemTest {
    private MockFlow flow;
    private int round;

    @Test
    void aChangeRewritesOnlyItsRangeWhichSplitsAsItGrows() {
        create("INTEGER", "n", 40).reconcile.set("Key Range Rows", "10");
        assertCycle();
        assertThat(ranges()).containsExactlyInAnyOrder("first", "11", "21", "31");
        assertThat(columnsOf(flow.target)).noneMatch(column -> column.contains("hivecdc"));
        Set<String> files = generationFiles(flow);

        change("note = 'new'", "id = 35");
        change("gone = 1", "id BETWEEN 11 AND 20");
        assertCycle();
        assertThat(ranges()).containsExactlyInAnyOrder("first", "21", "31");
        assertThat(Sets.intersection(files, generationFiles(flow)))
                .anyMatch(file -> file.contains("=first/"))
                .anyMatch(file -> file.contains("=21/"));

        add("n + 40", 20);
        change("gone = 0", "id = 15");
        change("gone = 1", "id = 31");
        assertCycle();
        assertThat(ranges()).containsExactlyInAnyOrder("first", "21", "31", "41", "51");
        assertThat(Sets.intersection(files, generationFiles(flow)))
                .isNotEmpty()
                .allMatch(file -> file.contains("=21/"));
    }

    @Test
    void aStoredTableMovesToRangesThroughAKillAndCanBeRestoredAndRemoved() {
        create("INTEGER", "n", 30).purge.set("Generations Retained", "2");
        assertCycle();
        List<String> first = published(flow, "id, note");

        flow.reconcile.set("Key Range Rows", "10");
        flow.operations.dieBefore(operation -> operation.startsWith(Operations.HIVE + "DROP TABLE"));
        flow.cycle();
        assertThat(flow.operations.hasDied()).isTrue();
        flow.operations.revive();
        clock.skip(MockFlow.PAST_THE_LEASE);
        change("note = 'new'", "id = 1");
        assertCycle();
        assertThat(ranges()).hasSize(3);

        Manager manager = Manager.of(flow);
        manager.restore(1).success();
        assertThat(published(flow, "id, note")).containsExactlyInAnyOrderElementsOf(first);
        manager.run("Resume").success();
        flow.reconcile.set("Key Range Rows", "");
        flow.purge.set("Generations Retained", "1");
        assertCycle();
        assertThat(ranges()).hasSize(3);
        assertThat(flow.stored())
                .filteredOn(path -> path.startsWith("generations"))
                .containsExactly("generations/4");

        manager.confirm("Remove").success();
        assertThat(hive.rows("SHOW TABLES IN " + DATABASE + "_hivecdc"))
                .noneMatch(table -> (DATABASE + "_hivecdc." + table).startsWith(helper(flow, "_")));
    }

    @Test
    void aMoveFollowsTheTypedOrderOfTheKeyAndNeedsTheOldBaseNoMore() {
        create("INTEGER", "n", 30).reconcile.set("Key Columns", "gone, id");
        flow.purge.set("Generations Retained", "2");
        assertCycle();

        flow.reconcile.set("Key Columns", "id, gone").set("Key Range Rows", "10");
        change("note = 'new'", "id = 1");
        assertCycle();
        assertThat(ranges()).containsExactlyInAnyOrder("first", "11", "21");

        hive.execute("DROP TABLE " + helper(flow, "_base"));
        change("note = 'new'", "id = 2");
        assertCycle();
        assertThat(flow.stored()).doesNotContain("generations/1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "id string"})
    void aRangeThatHasLostAFileIsNeitherSplitNorCutAnew(String columnTypes) throws IOException {
        create("INTEGER", "n", 15).reconcile.set("Key Range Rows", "10");
        assertCycle();
        flow.track.set("Column Types", columnTypes);
        add("n + 15", 30);
        flow.importOnce().success();

        for (String file : generationFiles(flow)) {
            Files.delete(flow.home().resolve("generations").resolve(file.substring(0, file.indexOf(' '))));
        }
        assertThat(flow.publish().failure()).contains("bytes of data");
        assertCycle();
    }

    @Test
    void aTextKeyMayHoldAnything() {
        assertSplitAndMerged(
                "TEXT",
                "CASE n WHEN 1 THEN NULL WHEN 2 THEN '' ELSE char(32 + n * n * n * 3) || char(39) || '${x}/\\ ' END");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            DECIMAL(12,2); (n - 10) * 2.5
            BIGINT; CASE n WHEN 1 THEN -9223372036854775807 - 1 WHEN 2 THEN NULL ELSE 9223372036854775807 - n END
            DATE; "date('1960-01-01', (n * 400) || ' days')"
            TIMESTAMP; "datetime('2024-03-10', n || ' hours')"
            """)
    void aKeyMayBeOfEachOrderedType(String type, String value) {
        assertSplitAndMerged(type, value);
    }

    @Test
    void aKeyThatBecomesTextIsCutAnewAndARestoreBringsOldRangesBack() {
        create("INTEGER", "n", 30).reconcile.set("Key Range Rows", "10");
        flow.purge.set("Generations Retained", "2");
        assertCycle();

        flow.track.set("Column Types", "id string");
        change("note = 'new'", "id IN (2, 25)");
        assertCycle();

        Manager manager = Manager.of(flow);
        manager.restore(1).success();
        manager.run("Resume").success();
        assertCycle();
    }

    @LongRun
    @Test
    void aTableThatWouldNeedTooManyRangesGetsLargerOnes() {
        create("INTEGER", "n", 20_000).reconcile.set("Key Range Rows", "1");
        assertCycle();
        assertThat(ranges()).hasSize(200);

        change("note = 'new'", "id % 150 = 0");
        assertCycle();
    }

    @Test
    void whatCannotHaveRangesIsRefused() {
        create("DOUBLE", "n", 3).reconcile.set("Key Range Rows", "10");
        assertThat(flow.cycle().failure()).contains("first column is text, a date, a timestamp or an exact number");

        flow.reconcile.set("Key Columns", "note, id").set("Partition Columns", "gone");
        assertThat(flow.cycle().failure()).contains("cannot have both partitions and key ranges");
    }

    private void assertSplitAndMerged(String type, String value) {
        create(type, value, 20).reconcile.set("Key Range Rows", "4");
        assertCycle();
        assertThat(ranges()).hasSize(5);

        change("note = 'new'", "rowid % 2 = 1 OR id IS NULL");
        change("gone = 1", "rowid % 6 = 0");
        assertCycle();
    }

    private MockFlow create(String keyType, String key, int rows) {
        sqlite.execute("CREATE TABLE t (id " + keyType + ", note TEXT, gone INT, updated INT)");
        add(key, rows);
        flow = flow(sqlite, "t");
        flow.ingest.set("Delete Condition", "gone = 1");
        flow.reconcile.set("Key Columns", "id");
        flow.purge.set("Generations Retained", "1");
        return flow;
    }

    private void add(String key, int rows) {
        sqlite.execute(
                "INSERT INTO t WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < %s) SELECT %s, 'row ' || n, 0, %s FROM c"
                        .formatted(rows, key, ++round));
    }

    private void change(String assignment, String condition) {
        sqlite.execute("UPDATE t SET %s, updated = %s WHERE %s".formatted(assignment, ++round, condition));
    }

    private void assertCycle() {
        flow.cycle().success();
        List<String> rows = sqlite.rows("SELECT note, updated FROM t WHERE gone = 0");
        assertSameRows("the table", published(flow, "note, updated"), rows);
        assertSameRows("the view", reconciled(flow, "note, updated"), rows);
    }

    private List<String> ranges() {
        return hive.rows("SHOW PARTITIONS " + helper(flow, "_ranges")).stream()
                .map(partition -> partition.replaceFirst(".*=", ""))
                .toList();
    }
}
