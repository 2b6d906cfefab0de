package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import io.hivecdc.ledger.DataFiles;
import io.hivecdc.model.value.TimeText;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.Manager;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Step;
import io.hivecdc.testing.StoredBytes;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The view of a table's earlier versions. */
class HistoryIT extends SystemTest {

    private static final String TIMES = "CAST(hivecdc_valid_from AS STRING), CAST(hivecdc_valid_to AS STRING)";

    /** The model knows each key's rows by their days. A null note is a delete. */
    @ParameterizedTest
    @CsvSource({"1, '', Embedded", "2, note, Embedded", "3, note, Hive"})
    void itEqualsAModelUnderLateAndRepeatedFiles(long seed, String compared, String engine) {
        MockFlow flow = flow(sqlite, "unused");
        flow.mergeIn(engine);
        flow.reconcile.set("Keep History", "true").set("History Columns", compared);
        flow.purge.set("Generations Retained", "1");
        Step records = flow.records()
                .set("Version Column", "day")
                .set("Operation Column", "op")
                .set("Column Types", "id int, day date");
        LocalDate first = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC).minusDays(40);
        Random random = new Random(seed);
        Map<Integer, NavigableMap<LocalDate, String>> model = new TreeMap<>();
        List<List<String>> files = new ArrayList<>();
        LocalDate cutoff = first.minusDays(1);
        for (int round = 0; round < (engine.equals("Hive") ? 2 : 7); round++) {
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                int days = 6 + 4 * round;
                List<String> lines = files.size() > 1 && random.nextInt(4) == 0
                        ? files.get(random.nextInt(files.size()))
                        : Stream.generate(() -> {
                                    int day = random.nextInt(days);
                                    return random.nextInt(150) + "," + first.plusDays(day) + ","
                                            + (day % 4 == 3
                                                    ? ",D"
                                                    : List.of("a,U", "a,U", "b,U")
                                                            .get(random.nextInt(3)));
                                })
                                .limit(200)
                                .toList();
                files.add(lines);
                lines.stream()
                        .map(line -> line.split(","))
                        .forEach(row -> model.computeIfAbsent(Integer.valueOf(row[0]), id -> new TreeMap<>())
                                .put(LocalDate.parse(row[1]), Strings.emptyToNull(row[2])));
                // An empty line makes a file that is sent again a new one.
                records.load(
                                "changes-" + files.size() + ".csv",
                                "id,day,note,op\n" + String.join("\n", lines) + "\n".repeat(files.size()))
                        .success();
                if (random.nextBoolean()) {
                    flow.reconcile.run(flow.ticket()).success();
                    flow.purge.run(flow.ticket()).success();
                }
            }
            if (round == 4) {
                flow.reconcile.set("History Retention", "30 days");
                cutoff = first.plusDays(10);
            }
            flow.publish().success();
            assertSameRows(
                    "the history in round " + round,
                    history(
                            flow,
                            "id, note, GREATEST(TO_DATE(hivecdc_valid_from), DATE '" + cutoff
                                    + "'), TO_DATE(hivecdc_valid_to)"),
                    versionsOf(model, compared.isEmpty(), cutoff));
        }
        assertSameRows(
                "the current versions",
                history(flow, "id, note", "WHERE hivecdc_valid_to IS NULL"),
                published(flow, "id, note"));
        assertThat(flow.stored())
                .filteredOn(path -> path.startsWith("history"))
                .containsExactlyInAnyOrderElementsOf(directories(flow));
    }

    @Test
    void aDeleteIsDatedOnTheClockOfTheCheckColumn() {
        expectsDrift = true;
        LocalDateTime inTokyo = LocalDateTime.ofInstant(clock.instant(), ZoneId.of("Asia/Tokyo"));
        sqlite.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, updated TIMESTAMP)",
                "INSERT INTO orders VALUES (1, '%1$s'), (2, '%1$s')".formatted(TimeText.format(inTokyo.minusHours(2))));
        MockFlow flow = flow(sqlite, "orders");
        flow.track.set("Source Time Zone", "Asia/Tokyo");
        flow.reconcile.set("Keep History", "true");
        flow.cycle().success();

        sqlite.execute("DELETE FROM orders WHERE id = 2");
        clock.skip(Duration.ofHours(2));
        flow.cycle().success();
        String asOf = "WHERE hivecdc_valid_to IS NULL OR hivecdc_valid_to > TIMESTAMP '%s'";
        assertThat(history(flow, "id", asOf.formatted(TimeText.format(inTokyo.plusHours(1)))))
                .containsExactlyInAnyOrder("1", "2");
        assertThat(history(flow, "id", asOf.formatted(TimeText.format(inTokyo.plusHours(3)))))
                .containsExactly("1");
    }

    @Test
    void aLoadedTableGetsOneThatFollowsItsSourceAndIsRestoredWithIt() {
        expectsDrift = true;
        sqlite.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, note TEXT, region TEXT, updated TIMESTAMP)",
                "INSERT INTO orders VALUES (1, 'a', 'eu', '2024-01-01 08:00:00'), (2, 'a', 'us', '2024-01-01 08:00:00'), (3, 'a', 'eu', '2024-01-01 08:00:00')");
        MockFlow flow = flow(sqlite, "orders");
        flow.track.set("Load Time Column", "loaded");
        flow.reconcile.set("Partition Columns", "region");
        flow.purge.set("Generations Retained", "9");
        flow.cycle().success();
        flow.reconcile.set("Keep History", "true");
        flow.cycle().success();
        assertThat(history(flow, "id, region, " + TIMES)).hasSize(3).contains("2|us|2024-01-01 08:00:00|<null>");

        sqlite.execute("UPDATE orders SET note = 'b', updated = '2024-02-01 08:00:00' WHERE id = 1");
        flow.reconcileOnce().success();
        sqlite.execute(
                "UPDATE orders SET note = 'c', updated = '2024-03-01 08:00:00' WHERE id = 1",
                "DELETE FROM orders WHERE id = 2");
        flow.cycle().success();
        long restorable = flow.history().published().orElseThrow().number();
        List<String> before = history(flow, "id, note, " + TIMES);
        assertThat(before)
                .hasSize(5)
                .contains(
                        "1|a|2024-01-01 08:00:00|2024-02-01 08:00:00",
                        "1|b|2024-02-01 08:00:00|2024-03-01 08:00:00",
                        "1|c|2024-03-01 08:00:00|<null>");
        assertThat(asOf(flow, "TIMESTAMP '2024-02-15 00:00:00'")).containsExactlyInAnyOrder("1|b", "2|a", "3|a");

        Manager manager = Manager.of(flow);
        manager.confirm("Reload").success();
        flow.cycle().success();
        assertThat(history(flow, "id, note, " + TIMES))
                .as("after a reload")
                .containsExactlyInAnyOrderElementsOf(before);

        // A flow without the setting goes on recording.
        flow.reconcile.set("Keep History", "");
        sqlite.execute(
                "INSERT INTO orders VALUES (2, 'back', 'us', '2024-04-01 08:00:00')",
                "ALTER TABLE orders ADD COLUMN extra INT");
        flow.cycle().success();
        sqlite.execute("ALTER TABLE orders DROP COLUMN note", "DELETE FROM orders WHERE id = 3");
        flow.cycle().success();
        assertThat(history(
                        flow,
                        "id, note, extra, YEAR(hivecdc_valid_from) = 2024, hivecdc_valid_to IS NULL",
                        "WHERE id > 1"))
                .containsExactlyInAnyOrder(
                        "2|a|<null>|true|false",
                        "2|back|<null>|false|false",
                        "2|<null>|<null>|false|true",
                        "3|a|<null>|true|false");

        sqlite.execute(
                "ALTER TABLE orders RENAME TO old",
                "CREATE TABLE orders (id INT PRIMARY KEY, region TEXT, updated TIMESTAMP, extra DATE)",
                "INSERT INTO orders SELECT id, region, updated, '2024-05-05' FROM old");
        flow.cycle().success();
        assertThat(history(flow, "id, extra", "WHERE hivecdc_valid_to IS NULL"))
                .containsExactlyInAnyOrder("1|2024-05-05", "2|2024-05-05");

        manager.restore(restorable).success();
        assertThat(history(flow, "id, note, " + TIMES))
                .as("after a restore")
                .containsExactlyInAnyOrderElementsOf(before);

        manager.confirm("Remove").success();
        assertThat(hive.rows("SHOW TABLES IN " + DATABASE))
                .noneMatch(name -> name.startsWith(flow.target.split("\\.")[1] + "_"));
    }

    @Test
    void itCatchesUpAfterItWasOffAndOutlastsAChangeOfTheKey() {
        MockFlow flow = flow(sqlite, "unused");
        flow.reconcile.set("Keep History", "true");
        Step records = flow.records().set("Full Extract Pattern", "full.*").set("Column Types", "id int");
        records.load("1.csv", "id,note\n1,a\n1,b\n2,a").success();
        flow.publish().success();
        flow.reconcile.set("Keep History", "false");
        records.load("2.csv", "id,note\n1,unseen\n1,c").success();
        flow.publish().success();
        assertThat(history(flow, "note")).containsExactlyInAnyOrder("a", "b", "a");

        flow.reconcile.set("Keep History", "true");
        records.load("3.csv", "id,note\n2,replaced before its reconcile").success();
        records.load("full-1.csv", "id,note\n1,c\n3,d").success();
        flow.publish().success();
        assertThat(asOf(flow, "TIMESTAMP '2999-01-01 00:00:00'")).containsExactlyInAnyOrder("1|c", "3|d");

        records.load("4.csv", "id,note\n3,pending").success();
        flow.reconcile.run(flow.ticket()).success();
        records.set("Key Columns", "note")
                .load("full-2.csv", "id,note\n1,c\n1,e")
                .success();
        flow.publish().success();
        assertThat(history(flow, "id, note, hivecdc_valid_to IS NULL"))
                .doesNotContain("3|pending|false")
                .contains("1|c|false", "3|d|false", "2|a|false")
                .filteredOn(row -> row.endsWith("true"))
                .containsExactlyInAnyOrder("1|c|true", "1|e|true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"day", ""})
    void aDeleteWithoutATimeOfItsOwnEndsAVersionAtItsLoad(String version) throws IOException {
        MockFlow flow = flow(sqlite, "unused");
        flow.reconcile.set("Keep History", "true");
        flow.purge.set("Generations Retained", "1");
        Step records = flow.records()
                .set("Version Column", version)
                .set("Operation Column", "op")
                .set("Missing Columns", "Keep")
                .set("Column Types", "id int, day date");
        records.load("1.csv", "id,day,note,op\n1,2024-01-01,a,I\n2,2024-01-01,a,I\n4,2024-01-01,a,I")
                .success();
        flow.publish().success();
        records.load("2.csv", "id,day,note,op\n1,2024-01-01,image,D\n2,,,D\n3,2024-02-01,b,I\n3,2024-02-01,image,D")
                .success();
        records.load("3.csv", "id,day,op\n4,2024-03-01,U").success();
        flow.publish().success();

        assertThat(history(flow, "id, note, YEAR(hivecdc_valid_to) > 2024", "WHERE id < 3"))
                .containsExactlyInAnyOrder("1|a|true", "2|a|true");
        assertThat(history(flow, "id, note, YEAR(hivecdc_valid_to) > 2024", "WHERE id = 3"))
                .containsExactly("3|b|true");
        assertThat(history(flow, "note", "WHERE id = 4")).containsExactly("a", "a");
        assertThat(StoredBytes.holding(List.of(flow.home().resolve("history")), "image"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"day", ""})
    void itBeginsWithTheFirstOfTheFilesThatCameBeforeTheFirstReconcile(String version) throws IOException {
        MockFlow flow = flow(sqlite, "unused");
        flow.reconcile.set("Keep History", "true");
        flow.reconcile.set("Version Column", version);
        Step records = flow.records().set("Full Extract Pattern", "full.*").set("Column Types", "id int, day date");
        records.load("full-0.csv", "id,day,mistyped\n1,2023-01-01,mislaid").success();
        records.load("full-1.csv", "id,day,mistyped\n1,2023-02-01,mislaid").success();
        records.load("full-2.csv", "id,day,note\n1,2024-01-01,a\n2,2024-01-01,a\n3,2024-01-01,secret")
                .success();
        records.load("3.csv", "id,day,note\n1,2024-02-01,b\n1,2023-12-01,late").success();
        records.load("full-4.csv", "id,day,note\n1,2024-03-01,c").success();
        Manager manager = Manager.of(flow);
        manager.step().set("Erase Keys", "3");
        manager.run("Erase").success();
        records.load("5.csv", "id,day,note\n1,2024-03-01,c").success();
        assertThat(StoredBytes.holding(flow, "secret", "mislaid")).isEmpty();
        flow.publish().success();

        assertThat(history(flow, "id, note, hivecdc_valid_to IS NULL"))
                .containsExactlyInAnyOrder("1|late|false", "1|a|false", "1|b|false", "1|c|true", "2|a|false");
        assertThat(history(flow, "note", "WHERE id = 1 ORDER BY hivecdc_valid_from LIMIT 1"))
                .containsExactly(version.isEmpty() ? "a" : "late");

        records.load("6.csv", "id,day,note\n4,2024-04-01,d\n4,2024-05-01,e").success();
        records.load("full-7.csv", "id,day,note\n1,2024-03-01,c").success();
        flow.publish().success();

        assertThat(history(flow, "note, hivecdc_valid_from < hivecdc_valid_to", "WHERE id = 4"))
                .containsExactlyInAnyOrder("d|true", "e|true");
    }

    @Test
    void aLateRowEndsAtItsDeleteThoughAFullExtractReplacesBoth() {
        MockFlow flow = flow(sqlite, "unused");
        flow.reconcile.set("Keep History", "true");
        Step records = flow.records()
                .set("Version Column", "day")
                .set("Operation Column", "op")
                .set("Full Extract Pattern", "full.*")
                .set("Column Types", "id int, day date");
        records.load("1.csv", "id,day,note,op\n4,2024-02-01,a,D").success();
        records.load("2.csv", "id,day,note,op\n4,2024-01-01,a,U").success();
        records.load("full-3.csv", "id,day,note,op\n1,2024-03-01,b,I").success();
        flow.publish().success();

        assertThat(history(flow, TIMES, "WHERE id = 4")).containsExactly("2024-01-01 00:00:00|2024-02-01 00:00:00");
    }

    @Test
    void oneThatBeginsAfterAnErasureLacksTheErasedRow() {
        MockFlow flow = flow(sqlite, "unused");
        Step records = flow.records().set("Full Extract Pattern", "full.*").set("Column Types", "id int");
        records.load("full-1.csv", "id,note\n1,a\n3,secret").success();
        records.load("full-2.csv", "id,note\n1,a").success();
        flow.reconcile.run(flow.ticket()).success();
        Manager manager = Manager.of(flow);
        manager.step().set("Erase Keys", "3");
        manager.run("Erase").success();

        flow.reconcile.set("Keep History", "true");
        flow.publish().success();

        assertThat(history(flow, "id, note")).containsExactly("1|a");
    }

    @Test
    void aTableWithoutAKeyHasAVersionForEachRow() {
        sqlite.execute(
                "CREATE TABLE notes (id INT, note TEXT)", "INSERT INTO notes VALUES (1, 'a'), (1, 'a'), (2, 'b')");
        MockFlow flow = flow(sqlite, "notes");
        flow.track.set("Check Column", "").set("Import Mode", "Full");
        flow.reconcile.set("Keep History", "true");
        flow.cycle().success();
        sqlite.execute("DELETE FROM notes WHERE rowid = 1", "UPDATE notes SET note = 'c' WHERE id = 2");
        flow.cycle().success();

        assertThat(history(flow, "id, note, hivecdc_valid_to IS NULL"))
                .containsExactlyInAnyOrder("1|a|true", "1|a|false", "2|b|false", "2|c|true");
    }

    @Test
    void thePartitionsOfDeletedFilesGoWithEveryTenthGeneration() {
        sqlite.execute(
                "CREATE TABLE counters (id INTEGER PRIMARY KEY, updated INT)", "INSERT INTO counters VALUES (1, 0)");
        MockFlow flow = flow(sqlite, "counters");
        flow.reconcile.set("Keep History", "true");
        flow.purge.set("Generations Retained", "1");
        for (int generation = 1; generation <= 11; generation++) {
            sqlite.execute("UPDATE counters SET updated = " + generation);
            flow.cycle().success();
        }

        assertThat(hive.rows("SHOW PARTITIONS " + helper(flow, "_versions"))).hasSize(12);
        assertThat(history(flow, "COUNT(*), COUNT(hivecdc_valid_to)", "")).containsExactly("11|10");
    }

    @Test
    void aPublishLeavesStoredVersionsAloneUntilManyHaveEnded() {
        sqlite.execute(
                "CREATE TABLE counters (id INTEGER PRIMARY KEY, updated INT)",
                "WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 110000) INSERT INTO counters SELECT id, 1 FROM n");
        MockFlow flow = flow(sqlite, "counters");
        flow.reconcile.set("Keep History", "true");
        flow.cycle().success();
        List<String> first = directories(flow);
        sqlite.execute("UPDATE counters SET updated = 2");
        flow.cycle().success();
        assertThat(directories(flow)).containsAll(first);

        sqlite.execute("UPDATE counters SET updated = 3 WHERE id = 7");
        flow.cycle().success();
        assertThat(directories(flow)).doesNotContainAnyElementsOf(first);
        assertThat(history(flow, "updated, COUNT(*), COUNT(hivecdc_valid_to)", "GROUP BY updated"))
                .containsExactlyInAnyOrder("1|110000|110000", "2|110000|1", "3|1|0");
    }

    @Test
    void aVersionFromALogBeginsWithItsCommit() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, note TEXT)", "INSERT INTO orders VALUES (1, 'a'), (2, 'a')");
        LogFlow log = LogFlow.of(flow(source, "unused"), source, newTarget().replace('.', '_'));
        log.capture().set("Table Overrides", "{\"orders\": {\"Keep History\": true}}");
        log.follow();
        String now = "SELECT clock_timestamp() AT TIME ZONE 'UTC'";
        String before = source.rows(now).getFirst();
        source.execute("UPDATE orders SET note = 'b' WHERE id = 1", "DELETE FROM orders WHERE id = 2");
        String after = source.rows(now).getFirst();
        log.follow();

        assertThat(log.rows(
                        "orders_history",
                        "id, note, hivecdc_valid_to BETWEEN TIMESTAMP '%s' AND TIMESTAMP '%s'"
                                .formatted(before, after)))
                .containsExactlyInAnyOrder("1|a|true", "2|a|true", "1|b|<null>");
    }

    private static List<String> versionsOf(
            Map<Integer, NavigableMap<LocalDate, String>> model, boolean dayCounts, LocalDate cutoff) {
        List<String> versions = new ArrayList<>();
        model.forEach((id, days) -> {
            TreeMap<LocalDate, String> changes = new TreeMap<>(days);
            changes.keySet()
                    .removeIf(day -> !dayCounts
                            && days.lowerKey(day) != null
                            && Objects.equals(
                                    days.get(day), days.lowerEntry(day).getValue()));
            changes.forEach((day, note) -> {
                LocalDate end = changes.higherKey(day);
                if (note != null && (end == null || end.isAfter(cutoff))) {
                    versions.add(id + "|" + note + "|" + (day.isBefore(cutoff) ? cutoff : day) + "|"
                            + Objects.toString(end, "<null>"));
                }
            });
        });
        return versions;
    }

    private static List<String> directories(MockFlow flow) {
        return flow.history().published().orElseThrow().historyFiles().stream()
                .map(DataFiles::directory)
                .toList();
    }

    private static List<String> asOf(MockFlow flow, String time) {
        return history(
                flow,
                "id, note",
                "WHERE hivecdc_valid_from <= %1$s AND (hivecdc_valid_to > %1$s OR hivecdc_valid_to IS NULL)"
                        .formatted(time));
    }

    private static List<String> history(MockFlow flow, String columns, String... rest) {
        return hive.rows("SELECT " + columns + " FROM " + flow.target + "_history " + String.join(" ", rest));
    }
}
