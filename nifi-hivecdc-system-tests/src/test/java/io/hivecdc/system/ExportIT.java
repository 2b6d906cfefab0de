package io.hivecdc.system;

import static io.hivecdc.testing.Exports.counts;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.testing.Database;
import io.hivecdc.testing.Exports;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Proxies;
import io.hivecdc.testing.Step;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Exports to real servers, by each bulk path. */
class ExportIT extends SystemTest {
    private static final List<String> TEXTS = Arrays.asList(
            "a|b",
            "tab\there",
            "cr\rlf\nboth\r\n",
            "\\",
            "ends with \\",
            "\\\\n\\t",
            "\\N",
            "NULL",
            "\\.",
            "",
            null,
            " padded ",
            "\uFEFFgröße 😀",
            "\"a\",'b'\u0001");

    /** Each is a type, an equals sign and a value. */
    private static final List<String> POSTGRESQL_VALUES = List.of(
            "boolean = false",
            "boolean = true",
            "smallint = -32768",
            "int = 2147483647",
            "bigint = -9223372036854775808",
            "real = 0.1",
            "double precision = 'NaN'",
            "double precision = '-Infinity'",
            "double precision = 0.30000000000000004",
            "double precision = 1e-300",
            "numeric = 12.625",
            "numeric = 1200",
            "numeric(10,2) = -0.50",
            "numeric(38,0) = " + "9".repeat(38),
            "numeric(50,2) = 1" + "0".repeat(45) + ".25",
            "numeric(3,-2) = 12300",
            "money = 12.5",
            "char(3) = 'a'",
            "varchar(2) = '😀😀'",
            "uuid = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
            "jsonb = '{\"a\": [\"\\n\"]}'",
            "json = '{ }'",
            "mood = 'ok'",
            "text[] = ARRAY['a b\\', NULL]",
            "bit(3) = '101'",
            "time = '24:00:00'",
            "interval = '1 month 2 seconds'",
            "bytea = '\\x00ff5c0a09'",
            "bytea = ''",
            "date = '0001-01-01'",
            "date = '1500-03-01'",
            "date = '9999-12-31'",
            "timestamp = '0001-01-01 00:00:00'",
            "timestamp = '1500-03-01 12:00:00.5'",
            "timestamp = '1969-12-31 23:59:58.123456'",
            "timestamp = '1969-12-31 23:59:59.0005'",
            "timestamp = '2024-03-10 02:30:00'",
            "timestamptz = '2024-06-01 08:30:00+09'");

    private static final List<String> MYSQL_VALUES = List.of(
            "tinyint(1) = 7",
            "tinyint unsigned = 255",
            "smallint unsigned = 65535",
            "mediumint unsigned = 16777215",
            "int unsigned = 4294967295",
            "bigint = -9223372036854775808",
            "bigint unsigned = 18446744073709551615",
            "decimal(10,2) = -12345678.91",
            "decimal(10,2) unsigned = 1200",
            "decimal(50,2) = 1" + "0".repeat(45) + ".25",
            "float = 1234567.875",
            "float = 0.1",
            "double = 0.30000000000000004",
            "double = 1e-300",
            "bit(1) = 1",
            "bit(64) = 18446744073709551615",
            "year = 2024",
            "year = 0",
            "time(3) = '-838:59:58.5'",
            "enum('a', 'b') = 'b'",
            "set('a', 'b') = 'a,b'",
            "json = '[1, \"😀\"]'",
            "char(3) = 'a'",
            "varchar(5) CHARACTER SET latin1 = 'größe'",
            "text = CONCAT('a', CHAR(0), CHAR(26))",
            "blob = x'00ff5c0a09'",
            "blob = ''",
            "binary(3) = x'ff'",
            "point = POINT(1, 2)",
            "date = '1000-01-01'",
            "datetime(6) = '2024-03-10 02:30:00.000001'",
            "timestamp(3) NULL = '2024-06-01 08:30:00.5'");

    /** A way into a server, chosen by an option of its driver. */
    private record BulkPath(String option, String method) {
        Database to(Database database) {
            return new Database(database.url() + option);
        }
    }

    @ParameterizedTest
    @EnumSource(DatabaseServer.class)
    void noValueChangesOnTheWayThroughHiveOrADirectoryAndBack(DatabaseServer server) throws Exception {
        Database database = server.database();
        List<String> values = server == DatabaseServer.POSTGRESQL ? POSTGRESQL_VALUES : MYSQL_VALUES;
        createOriginal(server, database, values);
        String query = "SELECT " + (server == DatabaseServer.POSTGRESQL ? "CAST(t AS text)" : exactInMysql(values))
                + " FROM %s t ORDER BY id";
        List<String> original = database.rows(query.formatted("original"));
        assertThat(original).hasSize(TEXTS.size() + 1);

        MockFlow toHive = flow(database, "original");
        toHive.track.set("Import Mode", "Full").set("Check Column", "");
        toHive.cycle().success();
        MockFlow fromHive = flow(hive, toHive.target);
        fromHive.track.set("Import Mode", "Full").set("Check Column", "");
        Map<String, String> window = fromHive.track.run().success();

        MockFlow toFiles = flow(database, "original");
        toFiles.track.set("Import Mode", "Full").set("Check Column", "");
        Map<String, String> directories = new TreeMap<>();
        for (String format : List.of("ORC", "Avro", "Text")) {
            toFiles.toDirectory
                    .set("File Format", format)
                    .set("Field Separator", "|")
                    .set("Target Directory", "out/" + toFiles.target + format);
            directories.put(format, toFiles.importToDirectory().success().get("hivecdc.directory"));
        }

        for (BulkPath path : paths(server, database)) {
            BiConsumer<String, Step.Outcome> check = (way, outcome) -> {
                assertThat(outcome.success()).containsEntry("hivecdc.bulk.method", path.method());
                assertThat(database.rows(query.formatted("copy")))
                        .as("from %s by %s", way, path)
                        .isEqualTo(original);
                database.execute("DELETE FROM copy");
            };
            check.accept(
                    "Hive",
                    Exports.ofWindows(fromHive, path.to(database)::connect, "copy")
                            .set("Chunk Size", "4")
                            .run(window));
            Step files = Exports.ofDirectory(toFiles, path.to(database)::connect, "copy", "${directory}")
                    .set("Load Name", newTarget());
            directories.forEach((format, location) -> check.accept(format, files.run(Map.of("directory", location))));
        }
    }

    @ParameterizedTest
    @EnumSource(DatabaseServer.class)
    void eachModeCommitsAllOrNothing(DatabaseServer server) throws Exception {
        Database warehouse = server.database();
        warehouse.execute(
                "CREATE TABLE totals (id INT PRIMARY KEY, amount INT CHECK (amount >= 0), note VARCHAR(9) DEFAULT 'new', twice INT GENERATED ALWAYS AS (2 * amount) STORED)",
                "INSERT INTO totals (id, amount, note) VALUES (1, 0, 'mine')");
        String totals = "SELECT * FROM totals ORDER BY id";
        sqlite.execute(
                "CREATE TABLE orders (id INT, amount INT, twice INT)",
                "INSERT INTO orders VALUES (1, 9, 0), (1, 10, 0), (2, 20, 0), (3, -1, 0)");
        MockFlow flow = flow(sqlite, "orders");
        flow.track.set("Import Mode", "Full").set("Check Column", "");
        Step export = Exports.ofWindows(flow, warehouse::connect, "totals").set("Chunk Size", "2");

        assertThat(Exports.once(flow, export).failure()).contains("Nothing was changed");
        assertThat(warehouse.rows(totals)).containsExactly("1|0|mine|0");

        assertThat(counts(Exports.once(flow, export.set("Export Mode", "Update"))))
                .isEqualTo("4=0+1+3");
        sqlite.execute("UPDATE orders SET amount = 30 WHERE id = 3");
        assertThat(counts(Exports.once(flow, export.set("Export Mode", "Upsert"))))
                .isEqualTo("4=2+1+1");

        sqlite.execute("DELETE FROM orders", "INSERT INTO orders VALUES (4, 40, 0), (5, 50, 0), (2, 0, 0)");
        assertThat(Exports.once(flow, export.set("Export Mode", "Insert")).failure())
                .contains("Nothing was changed");
        sqlite.execute("DELETE FROM orders WHERE id <> 4");
        assertThat(counts(Exports.once(flow, export))).isEqualTo("1=1+0+0");
        assertThat(warehouse.rows(totals)).containsExactly("1|10|mine|20", "2|20|new|40", "3|30|new|60", "4|40|new|80");
    }

    @ParameterizedTest
    @EnumSource(DatabaseServer.class)
    void noRowIsInsertedTwiceAfterALostReply(DatabaseServer server) throws Exception {
        Database warehouse = server.database();
        warehouse.execute("CREATE TABLE log (id INT, note TEXT)");
        sqlite.execute(
                "CREATE TABLE events (id INT, note TEXT)",
                "INSERT INTO events VALUES (1, 'a'), (5000, 'b'), (5000, 'b')");
        MockFlow flow = flow(sqlite, "events");
        flow.track.set("Import Mode", "Append").set("Check Column", "id");
        AtomicBoolean loseReply = new AtomicBoolean(true);
        Step export = Exports.ofWindows(flow, Exports.losingReply(warehouse, loseReply), "log")
                .set("Export Mode", "Insert");

        Exports.once(flow, export).retry();
        assertThat(counts(Exports.retry(export))).isEqualTo("0=0+0+0");

        sqlite.execute("INSERT INTO events VALUES (5000, 'b'), (4999, 'late'), (9000, 'c')");
        loseReply.set(true);
        Exports.once(flow, export).retry();
        sqlite.execute("INSERT INTO events VALUES (9001, 'd')");
        assertThat(counts(Exports.once(flow, export))).isEqualTo("6=1+0+5");

        flow.track.set("Columns", "id");
        assertThat(counts(Exports.once(flow, export))).isEqualTo("2=0+0+2");
        assertThat(warehouse.rows("SELECT id FROM log ORDER BY id"))
                .containsExactly("1", "4999", "5000", "5000", "5000", "9000", "9001");
    }

    @ParameterizedTest
    @EnumSource(DatabaseServer.class)
    void aConnectionThatBreaksDuringStagingIsRetried(DatabaseServer server) throws Exception {
        Database warehouse = server.database();
        warehouse.execute("CREATE TABLE log (id INT)");
        sqlite.execute("CREATE TABLE events (id INT)", "INSERT INTO events VALUES (1), (2), (3)");
        boolean postgres = server == DatabaseServer.POSTGRESQL;
        for (BulkPath path : paths(server, warehouse)) {
            AtomicReference<String> session = new AtomicReference<>();
            AtomicInteger rowsLeft = new AtomicInteger(-1);
            Runnable kill = () -> warehouse.execute(
                    (postgres ? "SELECT pg_terminate_backend(%s, 5000)" : "KILL %s").formatted(session.get()));
            try (MockFlow flow = MockFlow.withoutHive(
                    () -> beforeEachRow(sqlite, () -> {
                        if (rowsLeft.decrementAndGet() == 0) {
                            kill.run();
                        }
                    }),
                    "events",
                    Files.createTempDirectory(directory, null))) {
                flow.track.set("Import Mode", "Full").set("Check Column", "");
                Step export = Exports.ofWindows(
                                flow,
                                () -> {
                                    Connection connection = path.to(warehouse).connect();
                                    session.set(Database.rows(
                                                    connection,
                                                    postgres ? "SELECT pg_backend_pid()" : "SELECT CONNECTION_ID()")
                                            .getFirst());
                                    return connection;
                                },
                                "log")
                        .set("Export Mode", "Insert");
                Map<String, String> ticket = flow.track.run().success();
                rowsLeft.set(2);
                assertThat(export.run(ticket).retry()).as("%s", path).contains("Could not stage the rows");
                assertThat(counts(Exports.retry(export))).isEqualTo("3=3+0+0");
            }
            assertThat(warehouse.rows("SELECT id FROM log")).containsExactlyInAnyOrder("1", "2", "3");
            warehouse.execute("DELETE FROM log");
        }
    }

    @Test
    void filesThatHiveWroteKeepTheirTimes() {
        String columns = "(id INT, day DATE, seen TIMESTAMP, price DECIMAL(5,2))";
        Map<String, String> tables = Map.of("ORC", newTarget(), "Avro", newTarget());
        tables.forEach((format, table) -> hive.execute("CREATE EXTERNAL TABLE %s %s STORED AS %s LOCATION '%s'"
                .formatted(table, columns, format, SANDBOX.storageRoot().resolve("out/" + table))));
        hive.execute("""
                FROM (SELECT stack(2, 1, '1500-03-01', '1500-03-01 12:00:00.5', 2, '2024-03-10', '2024-07-10 02:30:00.123') AS (id, d, t)) v
                INSERT INTO %s SELECT id, d, t, -1.25 INSERT INTO %s SELECT id, d, t, -1.25""".formatted(tables.get("ORC"), tables.get("Avro")));
        sqlite.execute("CREATE TABLE copy " + columns);
        Step export = Exports.ofDirectory(flow(sqlite, "copy"), sqlite::connect, "copy", "out/${table}")
                .set("Export Mode", "Insert");
        tables.forEach((format, table) -> {
            export.set("File Format", format).run(Map.of("table", table)).success();
            assertThat(sqlite.rows("SELECT * FROM copy"))
                    .as(format)
                    .containsExactlyInAnyOrder(
                            "1|1500-03-01|1500-03-01 12:00:00.5|-1.25", "2|2024-03-10|2024-07-10 02:30:00.123|-1.25");
            sqlite.execute("DELETE FROM copy");
        });
    }

    @Test
    void aHiveQueryIsExportedIncrementally() throws Exception {
        Database warehouse = DatabaseServer.POSTGRESQL.database();
        warehouse.execute("CREATE TABLE log (id INT, updated TIMESTAMP)");
        sqlite.execute(
                "CREATE TABLE events (id INT PRIMARY KEY, updated TIMESTAMP)",
                "INSERT INTO events VALUES (1, '2024-01-01 09:00:00'), (2, '2024-01-01 10:00:00')");
        MockFlow toFiles = flow(sqlite, "events");
        hive.execute(toFiles.importToDirectory().success().get("hivecdc.create.table"));
        MockFlow flow = flow(hive, "");
        flow.track
                .set("Source Query", "SELECT id, updated FROM " + toFiles.target)
                .set("Import Mode", "Append");
        Step export = Exports.ofWindows(flow, warehouse::connect, "log").set("Export Mode", "Insert");
        assertThat(counts(Exports.once(flow, export))).isEqualTo("2=2+0+0");

        sqlite.execute("INSERT INTO events VALUES (3, '2024-01-01 10:00:00')");
        toFiles.importToDirectory().success();
        assertThat(counts(Exports.once(flow, export))).isEqualTo("2=1+0+1");
        assertThat(warehouse.rows("SELECT id FROM log")).containsExactlyInAnyOrder("1", "2", "3");

        sqlite.execute("INSERT INTO events VALUES (4, '2024-01-01 09:30:00')");
        toFiles.track.set("Import Mode", "Full");
        toFiles.importToDirectory().success();
        export.set("Export Mode", "Upsert").set("Key Columns", "id");
        assertThat(counts(Exports.once(flow, export)))
                .as("with a row behind the lookback")
                .isEqualTo("4=1+3+0");
    }

    private static List<BulkPath> paths(DatabaseServer server, Database database) {
        return switch (server) {
            case POSTGRESQL -> List.of(new BulkPath("", "COPY"));
            case MARIADB ->
                List.of(new BulkPath("", "LOAD DATA LOCAL"), new BulkPath("&allowLocalInfile=false", "JDBC batches"));
            case MYSQL -> {
                database.execute("SET GLOBAL local_infile = 1");
                yield List.of(
                        new BulkPath("&allowLoadLocalInfile=true", "LOAD DATA LOCAL"),
                        new BulkPath("", "JDBC batches"),
                        new BulkPath("&rewriteBatchedStatements=true", "JDBC batches"));
            }
        };
    }

    /** Makes a row with a value of each type, a row for each text with NULL in all else, and an empty copy. */
    private static void createOriginal(DatabaseServer server, Database database, List<String> values)
            throws SQLException {
        if (server == DatabaseServer.POSTGRESQL) {
            database.execute("CREATE TYPE mood AS ENUM ('ok')");
        }
        String columns = IntStream.range(0, values.size())
                .mapToObj(i -> "c" + i + " " + values.get(i).replaceFirst(" = .*", ""))
                .collect(joining(", ", "(id INT PRIMARY KEY, ", ", note TEXT)"));
        database.execute(
                "CREATE TABLE original " + columns,
                "CREATE TABLE copy " + columns,
                values.stream()
                        .map(value -> value.replaceFirst(".*? = ", ""))
                        .collect(joining(", ", "INSERT INTO original VALUES (-1, ", ", 'all')")));
        try (Connection connection = database.connect();
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO original (id, note) VALUES (?, ?)")) {
            for (int id = 0; id < TEXTS.size(); id++) {
                insert.setInt(1, id);
                insert.setString(2, TEXTS.get(id));
                insert.executeUpdate();
            }
        }
    }

    /** The server prints only six digits of a FLOAT, and all of a DOUBLE. */
    private static String exactInMysql(List<String> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i ->
                        (values.get(i).startsWith("float") ? "c%s + 0e0" : "HEX(CAST(c%s AS BINARY))").formatted(i))
                .collect(joining(", ", "id, HEX(note), ", ""));
    }

    /** Connects so that an action precedes each row of a query that has no condition. */
    private static Connection beforeEachRow(Database source, Runnable action) throws SQLException {
        Proxies.Advice rows = (method, arguments, call) -> {
            if (method.equals("next")) {
                action.run();
            }
            return call.call();
        };
        Proxies.Advice queries = (method, arguments, call) ->
                method.equals("executeQuery") && !arguments[0].toString().matches("(?is).*(WHERE|LIMIT|PRAGMA).*")
                        ? Proxies.around(ResultSet.class, (ResultSet) call.call(), rows)
                        : call.call();
        return Proxies.around(
                Connection.class,
                source.connect(),
                (method, arguments, call) -> method.equals("createStatement")
                        ? Proxies.around(Statement.class, (Statement) call.call(), queries)
                        : call.call());
    }

    @Test
    void aFullInsertWithACheckColumnAddsEachRowOnceAndMovesAnySequence() throws Exception {
        Database warehouse = DatabaseServer.POSTGRESQL.database();
        warehouse.execute(
                "CREATE SEQUENCE free",
                "CREATE SEQUENCE owned",
                "CREATE TABLE lines (id numeric DEFAULT nextval('free'), code text DEFAULT 'A' || nextval('owned'), updated int)",
                "ALTER SEQUENCE owned OWNED BY lines.code");
        sqlite.execute(
                "CREATE TABLE lines (id INT, code TEXT, updated INT)",
                "INSERT INTO lines VALUES (499, 'a', 1), (500, 'b', 900000)");
        MockFlow flow = flow(sqlite, "lines");
        flow.track.set("Import Mode", "Full");
        Step export = Exports.ofWindows(flow, warehouse::connect, "lines").set("Export Mode", "Insert");
        assertThat(Exports.counts(Exports.once(flow, export))).isEqualTo("2=2+0+0");
        sqlite.execute("INSERT INTO lines VALUES (7, 'c', 2)");
        assertThat(Exports.counts(Exports.once(flow, export))).isEqualTo("3=1+0+2");
        assertThat(warehouse.rows("SELECT nextval('free')")).containsExactly("501");

        flow.track.set("Check Column", "").set("Columns", "id, updated");
        assertThat(Exports.once(flow, export).failure()).contains("have changed", "Repeat Rows");
    }

    @Test
    void anInsertOfAllRowsAddsEachOnceAndMovesTheSequence() throws Exception {
        Database warehouse = DatabaseServer.POSTGRESQL.database();
        warehouse.execute("CREATE TABLE \"Lines\" (id bigint GENERATED ALWAYS AS IDENTITY, note text)");
        sqlite.execute(
                "CREATE TABLE lines (id INT, note TEXT)", "INSERT INTO lines VALUES (500, 'twin'), (500, 'twin')");
        MockFlow flow = flow(sqlite, "lines");
        flow.track.set("Import Mode", "Full").set("Check Column", "");
        Step export = Exports.ofWindows(flow, warehouse::connect, "Lines").set("Export Mode", "Insert");
        assertThat(Exports.counts(Exports.once(flow, export))).isEqualTo("2=2+0+0");
        assertThat(warehouse.rows("INSERT INTO \"Lines\" (note) VALUES ('own') RETURNING id"))
                .containsExactly("501");

        sqlite.execute("INSERT INTO lines VALUES (7, 'new')");
        assertThat(Exports.counts(Exports.once(flow, export))).isEqualTo("3=1+0+2");
        assertThat(Exports.counts(Exports.once(flow, export))).isEqualTo("3=0+0+3");
        assertThat(warehouse.rows("INSERT INTO \"Lines\" (note) VALUES ('own') RETURNING id"))
                .containsExactly("502");
        flow.track.set("Check Column", "id");
        assertThat(Exports.once(flow, export).failure()).contains("without a Check Column", "Initial Watermark");
        flow.track.set("Check Column", "");
        warehouse.execute("TRUNCATE \"Lines\"");
        assertThat(Exports.counts(Exports.once(flow, export))).isEqualTo("3=3+0+0");
        assertThat(Exports.counts(Exports.once(flow, export.set("Repeat Rows", "true"))))
                .isEqualTo("3=3+0+0");
    }
}
