package io.hivecdc.system;

import static io.hivecdc.testing.Facts.FACTS;
import static io.hivecdc.testing.Facts.HELD;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.testing.Database;
import io.hivecdc.testing.Dimensions;
import io.hivecdc.testing.Exports;
import io.hivecdc.testing.Facts;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Step;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows that appear behind the lookback of a warehouse load. Each kind of database is both the source and the warehouse. */
@ParameterizedClass
@EnumSource(Warehouses.class)
class LateRowsIT {
    private final Warehouses kind;

    @TempDir
    private Path directory;

    private Database source;
    private Database warehouse;
    private MockFlow flow;

    LateRowsIT(Warehouses kind) {
        this.kind = kind;
    }

    @BeforeEach
    void createTables() throws Exception {
        source = kind.create(directory);
        source.execute("CREATE TABLE orders (id INT, customer VARCHAR(9), amount INT, version INT, updated %s)"
                .formatted(kind.timestamp()));
        add(
                "1, 'ann', 10, 1, '2020-01-01 10:00:00'",
                "2, 'ann', 20, 1, '2024-01-09 12:00:00'",
                "3, 'ann', 30, 1, '2024-01-10 10:00:00'");
        warehouse = Facts.createStar(kind.create(directory));
        flow = MockFlow.withoutHive(source::connect, "orders", directory);
    }

    @AfterEach
    void close() {
        if (flow != null) {
            flow.close();
        }
    }

    @Test
    void aLateFactArrivesAfterTheWindowHasSettledAndOnlyItsRangeIsReadAgain() {
        Step load = Facts.ofWindows(flow, warehouse::connect);
        for (int run = 0; run < 3; run++) {
            Exports.once(flow, load).success();
            flow.clock.skip(Duration.ofHours(1));
        }
        assertThat(Facts.counts(Exports.once(flow, load))).isEqualTo("0+0=0+0+0");

        // The row that leaves lies in another range, so it does not hide the one that comes.
        source.execute("DELETE FROM orders WHERE id = 1");
        add("4, 'ann', 40, 1, '2024-01-09 11:00:00'", "5, 'ann', 50, 1, '2024-01-10 09:00:00'");
        assertThat(Facts.counts(Exports.once(flow, load))).isEqualTo("4+0=4+0+0");
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|10", "2|1|20", "3|1|30", "4|1|40", "5|1|50");
        assertThat(load.warnings()).singleElement().asString().contains("2 rows have appeared", "raise Lookback");

        add("6, 'ann', 60, 1, '2024-01-10 09:40:00'");
        assertThat(Facts.counts(Exports.once(flow, load))).isEqualTo("2+0=2+0+0");
        assertThat(Facts.counts(Exports.once(flow, load))).isEqualTo("0+0=0+0+0");
    }

    @Test
    void loadedFactsStayWithTheVersionThatAFilterGaveThem() {
        warehouse.execute("ALTER TABLE customers ADD is_current INT DEFAULT 1");
        Step load = Facts.ofWindows(flow, warehouse::connect).set("Dimension Filter", "is_current = 1");
        Exports.once(flow, load).success();
        source.execute("UPDATE orders SET customer = 'bob', updated = '2024-01-10 10:01:00' WHERE id = 2");
        add("9, 'ann', 90, 1, '2024-01-11 10:00:00'");
        Exports.once(flow, load).success();

        warehouse.execute("UPDATE customers SET is_current = 0", "INSERT INTO customers VALUES (2, 'ann', 1)");
        add("4, 'ann', 40, 1, '1950-01-01 10:00:00'");
        Exports.once(flow, load).success();
        assertThat(warehouse.rows(FACTS)).containsExactly("1|1|10", "2|1|20", "3|1|30", "4|2|40", "9|2|90");
        assertThat(warehouse.rows(HELD)).containsExactly("2|bob|20|2");

        add("3, 'ann', 31, 2, '2024-01-10 10:00:00'");
        Exports.once(flow, load.set("Version Column", "version")).success();
        assertThat(warehouse.rows(FACTS)).contains("1|1|10", "3|2|31");
    }

    @Test
    void aLateMemberArrivesByANumberAndNoneBeforeTheInitialWatermark() {
        flow.track.set("Check Column", "id").set("Columns", "id, customer").set("Initial Watermark", "10");
        Step load = Dimensions.ofWindows(flow, warehouse::connect).set("Unmatched Columns", "Ignore");
        add("9000, 'bob', 0, 0, NULL");
        Exports.once(flow, load).success();

        add("5, 'cy', 0, 0, NULL", "11, 'di', 0, 0, NULL");
        Exports.once(flow, load).success();
        assertThat(warehouse.rows("SELECT customer FROM customers")).containsExactlyInAnyOrder("ann", "bob", "di");
    }

    @Test
    void anUpsertTakesALateRowThatCameBeforeARetryAndAnInsertNamesIt() {
        warehouse.execute("CREATE TABLE copy (id INT PRIMARY KEY)");
        AtomicBoolean loseReply = new AtomicBoolean();
        Step export = Exports.ofWindows(flow, Exports.losingReply(warehouse, loseReply), "copy")
                .set("Unmatched Columns", "Ignore");
        Exports.once(flow, export).success();
        add("6, 'ann', 60, 1, '2024-01-11 10:00:00'");
        loseReply.set(true);
        Exports.once(flow, export).retry();

        add("4, 'ann', 40, 1, '2024-01-10 18:00:00'");
        Exports.retry(export).success();
        Exports.once(flow, export).success();
        assertThat(warehouse.rows("SELECT id FROM copy")).containsExactlyInAnyOrder("1", "2", "3", "4", "6");

        add("5, 'ann', 50, 1, '2024-01-09 11:00:00'");
        assertThat(Exports.counts(Exports.once(flow, export.set("Export Mode", "Insert"))))
                .isEqualTo("1=0+0+1");
        assertThat(export.warnings())
                .anyMatch(warning -> warning.contains("1 rows have appeared") && warning.contains("cannot be told"));
    }

    private void add(String... rows) {
        source.execute("INSERT INTO orders VALUES (" + String.join("), (", rows) + ")");
    }
}
