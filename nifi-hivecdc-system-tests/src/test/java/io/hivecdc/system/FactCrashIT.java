package io.hivecdc.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.testing.Database;
import io.hivecdc.testing.Dimensions;
import io.hivecdc.testing.Facts;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.ObservedDatabase;
import io.hivecdc.testing.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A fact load and a dimension load are killed before and after each of their statements and ledger writes. */
class FactCrashIT {
    private static final String HELD = "SELECT id, customer, amount, hivecdc_reason FROM sales_hold ORDER BY id";

    @TempDir
    private Path directory;

    /** SQLite gets every point, and a server a sample. */
    @ParameterizedTest
    @CsvSource({"SQLITE, Window", "SQLITE, Directory", "POSTGRESQL, Window", "MARIADB, Window"})
    void aRerunGivesWhatACleanRunGives(Warehouses kind, String input) throws Exception {
        assertThat(sweep("facts", kind, input, FactScene::new))
                .extracting(row -> row.replaceFirst("\\|No row.*", " held"))
                .containsExactly("1|1|11", "2|2|20", "5|1|50", "3|cy|30 held", "4|cy|41 held", "6|cy|60 held");
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, Window", "SQLITE, Directory", "POSTGRESQL, Window", "MARIADB, Window"})
    void soItDoesForADimension(Warehouses kind, String input) throws Exception {
        assertThat(sweep("dimension", kind, input, (warehouse, from) -> new DimensionScene(warehouse, from, kind)))
                .containsExactly(
                        "-1|<null>|Unknown|Unknown|1|1",
                        "1|ann|Oslo|a@y|0|0",
                        "2|bob|Rome|b@y|1|1",
                        "3|cy|Bern|c@x|0|0",
                        "4|ann|Riga|a@y|1|1",
                        "5|di|Bonn|d@x|1|1");
    }

    @ParameterizedTest
    @EnumSource(
            value = Warehouses.class,
            names = {"SQLITE", "POSTGRESQL", "MARIADB"})
    void andForFactsThatMoveToALateVersion(Warehouses kind) throws Exception {
        assertThat(sweep(
                        "late version",
                        kind,
                        "Directory",
                        (warehouse, from) -> new LateVersionScene(warehouse, from, kind)))
                .containsExactly("1|1|10", "2|11|20");
    }

    /** Returns the rows after a run that is not killed. */
    private List<String> sweep(String name, Warehouses kind, String input, Setup setup) throws Exception {
        Database warehouse = kind.create(directory);
        List<String> before;
        List<String> clean;
        List<String> operations;
        try (Scene scene = setup.in(warehouse, input)) {
            before = scene.rows();
            scene.run().success();
            operations = scene.flow.operations.drain();
            clean = scene.rows();
        }
        List<Integer> points =
                CrashIT.sample(operations, kind == Warehouses.SQLITE ? Integer.MAX_VALUE : CrashIT.POINTS);
        Sweep.of(name + ", " + kind + ", " + input).run(points, point -> {
            tablesOf(warehouse).forEach(table -> warehouse.execute("DROP TABLE " + table));
            try (Scene scene = setup.in(warehouse, input)) {
                scene.flow.operations.dieAt(point);
                scene.run();
                assertThat(scene.flow.operations.hasDied())
                        .as("killed at point %s", point)
                        .isTrue();
                String killed = "killed at point " + point + ", "
                        + scene.flow.operations.drain().getLast();
                assertThat(scene.rows()).as(killed).isIn(before, clean);

                scene.flow.operations.revive();
                scene.flow.clock.skip(MockFlow.PAST_THE_LEASE);
                assertThat(scene.run().ticket()).as(killed).doesNotContainKey("hivecdc.error");
                assertThat(scene.rows()).as(killed).isEqualTo(clean);
            }
        });
        return clean;
    }

    private static List<String> tablesOf(Database warehouse) {
        try (Connection connection = warehouse.connect();
                ResultSet tables = connection
                        .getMetaData()
                        .getTables(connection.getCatalog(), null, "%", new String[] {"TABLE"})) {
            List<String> names = new ArrayList<>();
            while (tables.next()) {
                names.add(tables.getString("TABLE_NAME"));
            }
            return names;
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private interface Setup {
        Scene in(Database warehouse, String input) throws IOException;
    }

    /** A fact load before its second run, which inserts, updates, releases, holds, corrects and deletes a row. */
    private final class FactScene extends Scene {
        FactScene(Database warehouse, String input) throws IOException {
            super(
                    Facts.createStar(warehouse),
                    input,
                    Facts::ofWindows,
                    "id INT PRIMARY KEY, customer TEXT, amount INT",
                    Facts.FACTS,
                    HELD);
            deliver("2024-01-01", "1,ann,10,I", "2,bob,20,I", "3,cy,30,I", "4,cy,40,I", "7,ann,70,I", "8,cy,80,I");
            run().success();
            warehouse.execute("INSERT INTO customers VALUES (2, 'bob')");
            deliver("2024-01-02", "1,ann,11,U", "4,cy,41,U", "5,ann,50,I", "6,cy,60,I", "7,ann,70,D", "8,cy,80,D");
        }
    }

    /** A fact load whose second fact belongs to a version that has arrived after it. */
    private final class LateVersionScene extends Scene {
        LateVersionScene(Database warehouse, String input, Warehouses kind) throws IOException {
            super(
                    Facts.createStar(warehouse),
                    input,
                    Facts::ofWindows,
                    "id INT PRIMARY KEY, customer TEXT, amount INT, sold TEXT",
                    Facts.FACTS);
            warehouse.execute(
                    "ALTER TABLE sales ADD sold " + kind.timestamp(),
                    "ALTER TABLE customers ADD since " + kind.timestamp(),
                    "ALTER TABLE customers ADD till " + kind.timestamp());
            load.set("Valid From", "since").set("Valid To", "till").set("Event Time", "sold");
            deliver("2024-03-08", "1,ann,10,2024-03-04,I", "2,ann,20,2024-03-06,I");
            run().success();
            warehouse.execute(
                    "UPDATE customers SET till = '2024-03-05 00:00:00'",
                    "INSERT INTO customers VALUES (11, 'ann', '2024-03-05 00:00:00', NULL)");
            super.flow.operations.drain();
        }
    }

    /** A dimension load before its second run, which versions, overwrites, closes and adds a member, and adds the unknown row. */
    private final class DimensionScene extends Scene {
        DimensionScene(Database warehouse, String input, Warehouses kind) throws IOException {
            super(
                    warehouse,
                    input,
                    Dimensions::ofWindows,
                    "customer TEXT PRIMARY KEY, city TEXT, email TEXT",
                    "SELECT customer_key, customer, city, email, is_current, CASE WHEN valid_to IS NULL THEN 1 ELSE 0 END FROM customers ORDER BY 1");
            warehouse.execute(
                    ("CREATE TABLE customers (customer_key INT PRIMARY KEY, customer VARCHAR(20), city VARCHAR(20), email VARCHAR(20),"
                                    + " valid_from %1$s, valid_to %1$s, is_current INT)")
                            .formatted(kind.timestamp()));
            Dimensions.versioning(load).set("Unmatched Columns", "Ignore");
            deliver("2024-01-01", "ann,Oslo,a@x,I", "bob,Rome,b@x,I", "cy,Bern,c@x,I");
            run().success();
            load.set("Unknown Row", "true");
            deliver("2024-01-02", "ann,Riga,a@y,U", "bob,Rome,b@y,U", "cy,,,D", "di,Bonn,d@x,I");
        }
    }

    /** A load whose rows come from a table or from files. Each row ends with its operation. */
    private class Scene implements AutoCloseable {
        private final Path home = Files.createTempDirectory(directory, null);
        private final Database source = Database.sqlite(home);
        private final Path inbox = Files.createDirectory(home.resolve("in"));
        private final MockFlow flow = MockFlow.withoutHive(source::connect, "orders", home);
        private final Database warehouse;
        private final boolean windows;
        private final String header;
        private final List<String> queries;
        final Step load;

        Scene(
                Database warehouse,
                String input,
                BiFunction<MockFlow, Callable<Connection>, Step> loader,
                String columns,
                String... queries)
                throws IOException {
            this.warehouse = warehouse;
            this.queries = List.of(queries);
            header = columns.replaceAll(" [A-Z ]*", "") + ",op\n";
            windows = input.equals("Window");
            load = loader.apply(flow, new ObservedDatabase(warehouse, flow.operations))
                    .set("Input", input)
                    .set("Input Directory", inbox.toString())
                    .set("Minimum File Age", "0 sec")
                    .set("Operation Column", "op");
            load.runner().setNonLoopConnection(windows);
            source.execute("CREATE TABLE orders (" + columns + ", op TEXT, updated TIMESTAMP)");
        }

        final Step.Outcome run() {
            if (!windows) {
                return load.run();
            }
            Step.Outcome poll = flow.track.run();
            return poll.succeeded() ? load.run(poll.ticket()) : poll;
        }

        final List<String> rows() {
            return queries.stream()
                    .flatMap(query -> warehouse.rows(query).stream())
                    .toList();
        }

        final void deliver(String day, String... rows) throws IOException {
            Files.writeString(inbox.resolve(day + ".csv"), header + String.join("\n", rows) + "\n");
            source.execute(Arrays.stream(rows)
                    .map(row -> "('%s', '%s')".formatted(row.replace(",", "', '"), day))
                    .collect(joining(", ", "REPLACE INTO orders VALUES ", "")));
            flow.clock.skip(Duration.ofMinutes(1));
            flow.operations.drain();
        }

        @Override
        public void close() {
            flow.close();
        }
    }
}
