package io.hivecdc.processors;

import static io.hivecdc.testing.Exports.counts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivecdc.testing.Database;
import io.hivecdc.testing.Exports;
import io.hivecdc.testing.Step;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows of a SQLite table go to SQLite, and to H2, which stands for the databases that have no dialect. */
@ParameterizedClass
@ValueSource(strings = {"jdbc:sqlite:", "jdbc:h2:"})
class ExportHiveTableTest extends ProcessorTest {
    @Parameter
    String driver;

    private final AtomicBoolean loseReply = new AtomicBoolean();
    private Database warehouse;
    private Step export;

    @BeforeEach
    void createWarehouse() {
        warehouse = new Database(driver + directory.resolve("warehouse"));
        warehouse.execute(
                "CREATE TABLE copy (id INT PRIMARY KEY, amount INT CHECK (amount >= 0), photo BLOB, updated TIMESTAMP, note VARCHAR(9) DEFAULT 'new')",
                "CREATE TABLE log (id INT, amount INT, photo BLOB, updated TIMESTAMP)");
        source.execute("CREATE TABLE events (id INT, amount INT, updated TIMESTAMP)");
        export = Exports.ofWindows(flow, Exports.losingReply(warehouse, loseReply), "copy");
    }

    @Test
    void upsertUpdatesAndInsertsAndLeavesOtherColumnsAlone() {
        warehouse.execute("INSERT INTO copy (id, amount, note) VALUES (1, 0, 'mine'), (9, 90, 'other')");
        assertThat(counts(run())).isEqualTo("2=1+1+0");
        source.execute("UPDATE orders SET amount = NULL, updated = '2024-01-01 11:00:00' WHERE id = 2");
        assertThat(counts(run())).isEqualTo("1=0+1+0");
        assertThat(copy()).containsExactly("1|10|mine", "2|<null>|new", "9|90|other");
    }

    @Test
    void updateSkipsRowsThatMatchNone() {
        warehouse.execute("INSERT INTO copy (id, amount) VALUES (2, 0)");
        export.set("Export Mode", "Update").set("Key Columns", "");
        assertThat(counts(run())).isEqualTo("2=0+1+1");
        assertThat(copy()).containsExactly("2|20|new");
    }

    @Test
    void theGreaterCheckValueWinsAndThenTheLaterRow() {
        flow.track.set("Source Table", "events");
        addEvents(
                "1, 1, '2024-01-01 10:00:00'",
                "1, 2, '2024-01-01 09:00:00'",
                "2, 3, '2024-01-01 09:00:00'",
                "2, 4, '2024-01-01 09:00:00'");
        assertThat(counts(run())).isEqualTo("4=2+0+2");
        assertThat(copy()).containsExactly("1|1|new", "2|4|new");
    }

    @Test
    void aKeyThatRepeatsInRowsThatAreOtherwiseInOrderIsOneRow() {
        flow.track.set("Source Table", "events");
        addEvents("1, 1, '2024-01-01 09:00:00'", "2, 2, '2024-01-01 09:00:00'", "2, 3, '2024-01-01 10:00:00'");
        assertThat(counts(run())).isEqualTo("3=2+0+1");
        assertThat(copy()).containsExactly("1|1|new", "2|3|new");
    }

    @Test
    void aLateRowDoublesNoInsertWhereTheSourceHasToSort() {
        flow.track.set("Source Table", "steps").set("Check Column", "step").set("Lookback", "5");
        export.set("Target Table", "numbered").set("Export Mode", "Insert").set("Key Columns", "");
        warehouse.execute("CREATE TABLE numbered (id INT, step BIGINT)");
        source.execute(
                "CREATE TABLE steps (id INT, step BIGINT)",
                "INSERT INTO steps VALUES (1, 5000000000000000001), (3, 5000000000000000003)");
        run().success();

        source.execute("INSERT INTO steps VALUES (2, 5000000000000000002)");
        run().success();

        assertThat(warehouse.rows("SELECT id FROM numbered")).containsExactlyInAnyOrder("1", "2", "3");
    }

    @Test
    void keysThatTheTargetTakesForEqualAreOneKey() {
        String type = driver.contains("sqlite") ? "TEXT COLLATE NOCASE" : "VARCHAR_IGNORECASE(9)";
        warehouse.execute("CREATE TABLE codes (code %s PRIMARY KEY, amount INT, updated TIMESTAMP)".formatted(type));
        source.execute(
                "CREATE TABLE codes (code TEXT, amount INT, updated TIMESTAMP)",
                "INSERT INTO codes VALUES ('a', 2, '2024-01-01 10:00:00'), ('A', 1, '2024-01-01 09:00:00'), ('a ', 3, '2024-01-01 09:00:00')");
        flow.track.set("Source Table", "codes");
        export.set("Target Table", "codes");

        assertThat(counts(run())).isEqualTo("3=2+0+1");
        assertThat(warehouse.rows("SELECT amount FROM codes")).containsExactlyInAnyOrder("2", "3");
    }

    @Test
    void aCollationThatOnlyItsApplicationKnowsDoesNoHarm() {
        assumeTrue(driver.contains("sqlite"));
        warehouse.execute(
                "PRAGMA writable_schema = 1",
                "UPDATE sqlite_master SET sql = replace(sql, 'VARCHAR(9)', 'VARCHAR(9) COLLATE LOCALIZED')");

        assertThat(counts(run())).isEqualTo("2=2+0+0");
    }

    @Test
    void aBrokenConstraintChangesNothingAndLosesNothing() {
        warehouse.execute("INSERT INTO copy (id, amount) VALUES (1, 0)");
        source.execute("UPDATE orders SET amount = -1 WHERE id = 2");
        assertThat(run().failure()).contains("Nothing was changed", "constraints");
        assertThat(copy()).containsExactly("1|0|new");
        source.execute("UPDATE orders SET amount = 2 WHERE id = 2");
        assertThat(counts(run())).isEqualTo("2=1+1+0");
    }

    @Test
    void refusesKeysThatFindNoRow() {
        assertThat(export.set("Target Table", "log")
                        .run(flow.track.run().success())
                        .failure())
                .contains("has no primary key", "Key Columns");
        export.set("Key Columns", "nr");
        assertThat(run().failure()).contains("has no column 'nr'");
        export.set("Key Columns", "id, photo");
        assertThat(run().failure()).contains("id = 1", "photo holds 'NULL'", "key");
        export.set("Target Table", "copy").set("Key Columns", "note");
        assertThat(run().failure()).containsIgnoringCase("no value for the key column note");
        assertThat(copy()).isEmpty();
    }

    @Test
    void aColumnThatTheTargetLacksFailsUnlessIgnored() {
        source.execute("ALTER TABLE orders ADD extra TEXT");
        assertThat(run().failure()).contains("no column for: extra", "Unmatched Columns");
        export.set("Unmatched Columns", "Ignore");
        assertThat(counts(run())).isEqualTo("2=2+0+0");
    }

    @Test
    void anIncrementalInsertAddsEachRowOnceAndCountsEqualRows() {
        insertEvents();
        addEvents(
                "1, 1, '2024-01-01 09:00:00'",
                "2, 2, '2024-01-01 10:00:00'",
                "2, 2, '2024-01-01 10:00:00'",
                "7, 7, NULL");
        assertThat(counts(run())).isEqualTo("4=4+0+0");
        assertThat(counts(run())).isEqualTo("2=0+0+2");
        addEvents("2, 2, '2024-01-01 10:00:00'", "3, 3, '2024-01-01 09:58:00'", "4, 4, '2024-01-01 12:00:00'");
        assertThat(counts(run())).isEqualTo("5=3+0+2");
        assertThat(warehouse.rows("SELECT COUNT(*) FROM hivecdc_rows WHERE hivecdc_rank > 0"))
                .containsExactly("1");

        flow.track.set("Lookback", "1 day");
        addEvents("5, 5, '2024-01-01 12:00:00'");
        assertThat(counts(run())).isEqualTo("7=1+0+6");
        assertThat(export.warnings()).anyMatch(warning -> warning.contains("5 rows lie before the lookback"));
        assertThat(log()).containsExactly("1", "2", "2", "2", "3", "4", "5", "7");
    }

    @Test
    void anInsertGoesOnFromAnUpsertAndRepeatsRowsOnlyIfAsked() {
        export.set("Target Table", "log").set("Key Columns", "id");
        run().success();
        export.set("Export Mode", "Insert");
        assertThat(counts(run())).isEqualTo("1=0+0+1");
        flow.track.set("Import Mode", "Full");
        assertThat(counts(run())).isEqualTo("2=0+0+2");
        export.set("Repeat Rows", "true");
        assertThat(counts(run())).isEqualTo("2=2+0+0");
        flow.track.set("Import Mode", "Append");
        assertThat(counts(run())).isEqualTo("1=0+0+1");
        assertThat(log()).containsExactly("1", "1", "2", "2");
    }

    @Test
    void otherColumnsDoNotMakeExportedRowsNew() {
        insertEvents();
        addEvents("1, 1, '2024-01-01 10:00:00'");
        run().success();
        flow.track.set("Columns", "id, updated");
        addEvents("2, 2, '2024-01-01 10:01:00'");
        assertThat(counts(run())).isEqualTo("2=1+0+1");
        assertThat(counts(run())).isEqualTo("2=0+0+2");

        flow.track.set("Columns", "");
        addEvents("3, 3, '2024-01-01 10:01:00'");
        assertThat(counts(run())).as("with a column more").isEqualTo("3=1+0+2");

        flow.track.set("Columns", "id, updated");
        addEvents("4, 4, '2024-01-01 10:01:00'");
        assertThat(run().failure()).contains("cannot be told from exported ones", "earlier Columns");
        flow.track.set("Columns", "");
        assertThat(counts(run())).isEqualTo("4=1+0+3");
        flow.track.set("Columns", "id, updated");
        assertThat(counts(run())).isEqualTo("4=0+0+4");
        assertThat(log()).containsExactly("1", "2", "3", "4");
    }

    @Test
    void aRepeatedTicketInsertsNothingTwice() {
        flow.track.set("Import Mode", "Full").set("Check Column", "");
        export.set("Target Table", "log").set("Export Mode", "Insert");
        loseReply.set(true);
        run().retry();
        assertThat(counts(Exports.retry(export))).isEqualTo("0=0+0+0");
        assertThat(log()).containsExactly("1", "2");
    }

    @Test
    void aNewTicketAfterALostReplyInsertsOnlyWhatIsNew() {
        insertEvents();
        addEvents("1, 1, '2024-01-01 09:00:00'", "2, 2, '2024-01-01 10:00:00'", "7, 7, NULL");
        loseReply.set(true);
        run().retry();
        addEvents("3, 3, '2024-01-01 11:00:00'");
        assertThat(counts(run())).isEqualTo("4=1+0+3");
        assertThat(log()).containsExactly("1", "2", "3", "7");
    }

    private Step.Outcome run() {
        return Exports.once(flow, export);
    }

    private void insertEvents() {
        flow.track.set("Source Table", "events").set("Import Mode", "Append");
        export.set("Target Table", "log").set("Export Mode", "Insert");
    }

    private void addEvents(String... rows) {
        source.execute("INSERT INTO events VALUES (" + String.join("), (", rows) + ")");
    }

    private List<String> copy() {
        return warehouse.rows("SELECT id, amount, note FROM copy ORDER BY id");
    }

    private List<String> log() {
        return warehouse.rows("SELECT id FROM log ORDER BY id");
    }
}
