package io.hivecdc.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hivecdc.api.Ledger;
import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.LogState;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.ledger.TableLedger;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.model.TableName;
import io.hivecdc.model.mask.MaskKey;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.Manager;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.StoredBytes;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.nifi.util.TestRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Changes from the logs of real databases. */
class LogIT extends SystemTest {

    private static final String COLUMNS = "id, note";

    private Database source;
    private LogFlow log;

    @ParameterizedTest
    @EnumSource(DatabaseServer.class)
    void everyKindOfChangeArrives(DatabaseServer server) throws Exception {
        boolean postgres = server == DatabaseServer.POSTGRESQL;
        open(server)
                .execute(
                        "CREATE TABLE orders (id INT PRIMARY KEY, note VARCHAR(20) DEFAULT 'default', body "
                                + (postgres ? "TEXT" : "LONGTEXT") + ")",
                        "INSERT INTO orders VALUES (1, 'kept', NULL), (2, 'old', NULL), (3, 'doomed', NULL), (4, 'large', "
                                + (postgres
                                        ? "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 1000) n))"
                                        : "REPEAT('x', 32000))"),
                        "CREATE TABLE keyless (id INT, note VARCHAR(20))",
                        "INSERT INTO keyless VALUES (1, 'a'), (1, 'a')");
        assertThat(log.follow()).containsOnlyKeys("orders", "keyless");

        source.execute(
                "UPDATE orders SET note = NULL WHERE id = 2",
                "DELETE FROM orders WHERE id = 3",
                "UPDATE orders SET note = 'moved' WHERE id = 4",
                "UPDATE orders SET id = 40 WHERE id = 4",
                "INSERT INTO orders (id) VALUES (5), (6)",
                "DELETE FROM orders WHERE id = 6",
                "BEGIN",
                "INSERT INTO orders (id) VALUES (7)",
                "ROLLBACK",
                "UPDATE keyless SET note = 'b'",
                "CREATE TABLE later (id INT PRIMARY KEY, note VARCHAR(20))",
                "INSERT INTO later VALUES (1, 'new'), (2, 'new'), (3, 'new'), (4, 'new'), (5, 'new'), (6, 'new'), (7, 'new'), (8, 'new'), (9, 'new'), (10, 'new')");
        assertThat(log.follow().get("orders"))
                .containsEntry("hivecdc.batch.rows", "6")
                .containsEntry("hivecdc.batch.deletes", "3");
        assertThat(log.rows("orders", COLUMNS + ", LENGTH(body)"))
                .containsExactlyInAnyOrder("1|kept|<null>", "2|<null>|<null>", "40|moved|32000", "5|default|<null>");
        assertThat(log.rows("keyless", COLUMNS)).containsExactly("1|b", "1|b");
        assertThat(log.rows("later", "COUNT(*)")).containsExactly("10");
        assertThat(log.follow().get("orders")).as("nothing is applied twice").containsEntry("hivecdc.rows.read", "0");

        source.execute(
                "UPDATE orders SET note = 'before' WHERE id = 1",
                "ALTER TABLE orders DROP COLUMN body",
                "ALTER TABLE orders ADD COLUMN region VARCHAR(5) DEFAULT 'EU'",
                "ALTER TABLE orders RENAME COLUMN note TO remark",
                postgres ? "ALTER TABLE orders ALTER COLUMN id TYPE BIGINT" : "ALTER TABLE orders MODIFY id BIGINT",
                "INSERT INTO orders VALUES (5000000000, 'wide', 'US')");
        log.run();
        assertThat(log.errors()).isEmpty();
        assertThat(log.rows("orders", "*"))
                .containsExactlyInAnyOrder(
                        "1|before|EU", "2|<null>|EU", "40|moved|EU", "5|default|EU", "5000000000|wide|US");

        source.execute(
                "DELETE FROM orders WHERE id = 5000000000", "TRUNCATE later", "INSERT INTO later VALUES (11, 'after')");
        assertThat(log.follow().get("orders")).containsEntry("hivecdc.batch.deletes", "1");
        assertThat(log.rows("later", COLUMNS)).containsExactly("11|after");

        source.execute(
                IntStream.rangeClosed(-10, 40)
                        .filter(id -> id != 11)
                        .mapToObj(id -> "(" + id + ", 'run')")
                        .collect(joining(", ", "INSERT INTO later VALUES ", "")),
                "DELETE FROM later WHERE id IN (20, 35)");
        assertThat(log.follow().get("later"))
                .as("consecutive keys, around an unchanged one")
                .containsEntry("hivecdc.batch.rows", "50")
                .containsEntry("hivecdc.batch.deletes", "2");
        assertThat(log.rows("later", COLUMNS))
                .containsExactlyInAnyOrderElementsOf(source.rows("SELECT " + COLUMNS + " FROM later"));
    }

    @ParameterizedTest
    @EnumSource(DatabaseServer.class)
    void aHashedKeyFollowsTheLog(DatabaseServer server) throws Exception {
        open(server)
                .execute(
                        "CREATE TABLE people (email VARCHAR(40) PRIMARY KEY, born DATE, phone VARCHAR(20))",
                        "INSERT INTO people VALUES ('secret1', '1815-12-10', 'secret'), ('secret2', NULL, 'secret')");
        log.capture()
                .set("Masked Columns", "email hash")
                .set("Mask Key", "key")
                .set("Table Overrides", "{\"people\": {\"Masked Columns\": \"born hash, phone null\"}}");
        log.follow();
        source.execute("DELETE FROM people WHERE email = 'secret2'", "UPDATE people SET email = 'secret3'");
        assertThat(log.follow().get("people")).containsEntry("hivecdc.batch.deletes", "2");
        MaskKey key = new MaskKey("key");
        assertThat(log.rows("people", "*"))
                .containsExactly(key.hash("secret3") + "|" + key.hash("1815-12-10") + "|<null>");
        assertThat(StoredBytes.holding(flow(source, "people", log.database() + ".people"), "secret", "1815-12"))
                .isEmpty();

        Manager manager = log.manager("people");
        manager.step().set("Erase Keys", "secret3").set("Mask Key", "key");
        manager.run("Erase").success();
        log.run();
        assertThat(log.errors()).singleElement().asString().contains("The source still has 1");
    }

    /** The values are read as an import reads them. Only the key comes out of the log, so each type is tried as one. */
    @ParameterizedTest
    @EnumSource(DatabaseServer.class)
    void everyTypeGivesWhatAnImportGives(DatabaseServer server) throws Exception {
        Map<String, String> keys = new TreeMap<>(Map.of(
                "SMALLINT",
                "-7",
                "DECIMAL(30,4)",
                "12345678901234567890.5",
                "DATE",
                "'0044-03-15'",
                "CHAR(5)",
                "'a'",
                "VARCHAR(30)",
                "'it''s é 顧'",
                "BOOLEAN",
                "TRUE"));
        Map<String, String> others =
                new TreeMap<>(Map.of("DOUBLE PRECISION", "0.1", "TIME", "'08:30:00'", "JSON", "'{\"a\": 1}'"));
        if (server == DatabaseServer.POSTGRESQL) {
            keys.putAll(Map.of(
                    "UUID",
                    "'123e4567-e89b-12d3-a456-426614174000'",
                    "NUMERIC",
                    "1.50",
                    "BYTEA",
                    "'\\x00ff'",
                    "TEXT",
                    "'a\\b'",
                    "TIMESTAMP",
                    "'1969-12-31 23:59:58.123456'",
                    "TIMESTAMPTZ",
                    "'2024-03-10 02:30:00.5-05'"));
            others.putAll(Map.of(
                    "INTERVAL",
                    "'1 mon 2 days'",
                    "INT[]",
                    "'{1,NULL}'",
                    "MONEY",
                    "1.25",
                    "POINT",
                    "'(1,2)'",
                    "REAL",
                    "0.1",
                    "TSVECTOR",
                    "'a b'"));
        } else {
            keys.putAll(Map.of(
                    "BIGINT UNSIGNED",
                    "18446744073709551615",
                    "VARBINARY(4)",
                    "X'00ff'",
                    "BINARY(3)",
                    "X'01'",
                    "YEAR",
                    "2024",
                    "ENUM('a', 'b')",
                    "'b'",
                    "DATETIME(6)",
                    "'1969-12-31 23:59:58.123456'",
                    "TIMESTAMP(3) NOT NULL DEFAULT '2001-01-01'",
                    "'2024-03-10 02:30:00.5'",
                    "VARCHAR(5) CHARACTER SET latin1",
                    "'é'"));
            others.putAll(Map.of(
                    "BIT(9)",
                    "257",
                    "SET('a', 'b')",
                    "'a,b'",
                    "FLOAT",
                    "0.1",
                    "BLOB",
                    "X'00'",
                    "GEOMETRY",
                    "POINT(1, 2)"));
        }
        List<String> types =
                Stream.concat(keys.keySet().stream(), others.keySet().stream()).toList();
        String values =
                Stream.concat(keys.values().stream(), others.values().stream()).collect(joining(", "));
        open(server)
                .execute("CREATE TABLE types (id INT, "
                        + IntStream.range(0, types.size())
                                .mapToObj(i -> "c" + i + " " + types.get(i))
                                .collect(joining(", "))
                        + IntStream.range(0, keys.size())
                                .mapToObj(i -> "c" + i)
                                .collect(joining(", ", ", PRIMARY KEY (id, ", "))")));
        source.execute("INSERT INTO types VALUES (1, " + values + ")");
        log.follow();

        source.execute("INSERT INTO types VALUES (2, " + values + ")", "DELETE FROM types WHERE id = 1");
        assertThat(log.follow().get("types"))
                .containsEntry("hivecdc.batch.rows", "2")
                .containsEntry("hivecdc.batch.deletes", "1");

        MockFlow imported = flow(source, "types");
        imported.track.set("Import Mode", "Full").set("Check Column", "");
        imported.cycle().success();
        assertThat(log.rows("types", "*")).hasSize(1).isEqualTo(published(imported, "*"));
    }

    /** The binary log lacks what a foreign key's action does. */
    @Test
    void aRowThatIsGoneWithoutALoggedDeleteHasItsTableCompared() throws Exception {
        createOrders(DatabaseServer.MARIADB);
        source.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, note INT, FOREIGN KEY (note) REFERENCES orders (id) ON DELETE CASCADE)",
                "INSERT INTO items VALUES (1, 1), (2, 2)");
        log.steps().compact.set("Publish Interval", "1 hour");
        log.follow();
        source.execute("INSERT INTO items VALUES (3, 1)", "DELETE FROM orders WHERE id = 1");

        assertThat(log.run().get("items")).containsEntry("hivecdc.rows.mended", "1");
        assertThat(log.rows("items", COLUMNS)).containsExactly("2|2");
    }

    @Test
    void aKeyThatChangesOnlyItsLetterCaseLeavesOneRow() throws Exception {
        open(DatabaseServer.MARIADB)
                .execute(
                        "CREATE TABLE codes (id VARCHAR(5) PRIMARY KEY, note TEXT)",
                        "INSERT INTO codes VALUES ('abc', 'x')");
        log.follow();
        source.execute("UPDATE codes SET id = 'ABC'");
        log.follow();

        assertThat(log.rows("codes", COLUMNS)).containsExactly("ABC|x");
    }

    @ParameterizedTest
    @EnumSource(
            value = DatabaseServer.class,
            names = {"POSTGRESQL", "MARIADB"})
    void aLogThatIsLostIsNoticedAndLeavesNoGap(DatabaseServer server) throws Exception {
        createOrders(server);
        log.steps().compact.set("Publish Interval", "1 hour");
        log.follow();
        source.execute("UPDATE orders SET note = 'in the gap' WHERE id = 1", "DELETE FROM orders WHERE id = 2");
        if (server == DatabaseServer.POSTGRESQL) {
            source.execute(
                    "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()");
        } else {
            // Purging the shared server's log would reach into other tests, so the position is moved to a file that it
            // lacks.
            try (TableWriter<LogState> writer = new TableLedger(
                            ledger(), TableName.parse(logEntry().path("table").asText()), clock)
                    .acquire("a test", TableKind.LOG)) {
                writer.update(state -> state.withPosition(4L));
            }
        }

        assertThat(log.run().get("orders")).containsEntry("hivecdc.rows.mended", "2");
        assertThat(log.rows("orders", COLUMNS)).containsExactly("1|in the gap");
    }

    @Test
    void aTableThatIsPausedOrFailsStopsNeitherTheOthersNorTheSlot() throws Exception {
        createOrders(DatabaseServer.POSTGRESQL);
        source.execute(
                "CREATE TABLE days (id INT PRIMARY KEY, note DATE)",
                "CREATE TABLE others (id INT PRIMARY KEY, note TEXT)");
        log.follow();
        log.manager("orders").run("Pause").success();
        source.execute(
                "UPDATE orders SET note = 'while paused'",
                "INSERT INTO days VALUES (1, 'infinity'), (2, '2024-01-01')",
                "INSERT INTO others VALUES (1, 'on time')");
        String written = source.rows("SELECT pg_current_wal_lsn()").getFirst();

        assertThat(log.run()).containsOnlyKeys("others");
        assertThat(log.errors()).singleElement().asString().contains("infinity");
        assertThat(log.manager("days").status("health")).isEqualTo("failing");
        assertThat(slots("confirmed_flush_lsn >= '" + written + "'")).containsExactly("t");
        assertThat(logEntry().path("log_retained_bytes").isNumber()).isTrue();

        log.manager("orders").run("Resume").success();
        source.execute("DELETE FROM days WHERE id = 1");
        log.run();
        assertThat(log.rows("orders", COLUMNS)).containsExactlyInAnyOrder("1|while paused", "2|while paused");
        assertThat(log.rows("days", COLUMNS)).containsExactly("2|2024-01-01");
        assertThat(log.manager("days").status("health")).isEqualTo("ok");

        log.manager(log.database() + ".*")
                .step()
                .set("Confirm Epoch", "current")
                .set("Action", "Remove")
                .run()
                .success();
        assertThat(log.follow()).isEmpty();
        assertThat(slots("1")).isEmpty();
        assertThat(source.rows("SELECT 1 FROM pg_publication")).isEmpty();
    }

    @Test
    void aPolledTableMovesToTheLogAndBackWithItsSettingsAndNoReload() throws Exception {
        open(DatabaseServer.POSTGRESQL)
                .execute(
                        "CREATE TABLE orders (id INT PRIMARY KEY, note TEXT, ssn TEXT, updated TIMESTAMP)",
                        "INSERT INTO orders SELECT n, 'a', 'secret', '2024-01-01 08:00' FROM generate_series(1, 4) n");
        MockFlow polled = flow(source, "orders", log.database() + ".orders");
        polled.track.set("Columns", "id, note, updated").set("Filter", "note <> 'hidden'");
        polled.cycle().success();
        log.capture()
                .set(
                        "Table Overrides",
                        "{\"orders\": {\"Columns\": \"id, note, updated\", \"Filter\": \"note <> 'hidden'\"}}");
        log.follow();
        source.execute(
                "UPDATE orders SET note = 'hidden' WHERE id = 1", "UPDATE orders SET note = 'by log' WHERE id = 2");
        log.follow();
        log.capture().set("Source Deletes", "Keep");
        source.execute("DELETE FROM orders WHERE id = 3");
        log.follow();
        source.execute("UPDATE orders SET note = 'by poll', updated = '2024-01-01 09:00' WHERE id = 4");
        polled.ingest.set("Source Deletes", "Keep");
        polled.purge.set("Grace Period", "1 hour");

        assertCycleGives(polled, COLUMNS, "2|by log", "3|a", "4|by poll");
        assertThat(polled.merged().epoch())
                .as("a reload by another mode would begin a new one")
                .isOne();
        assertThat(polled.history().batches()).noneMatch(batch -> batch.kind() == Batch.Kind.REPLACE);
        assertThat(columnsOf(polled.target)).noneMatch(column -> column.contains("ssn"));
    }

    /** Every transaction moves an amount from one row to another, so any state of whole transactions adds up to zero. */
    @ParameterizedTest
    @EnumSource(
            value = DatabaseServer.class,
            names = {"POSTGRESQL", "MARIADB"})
    void aTableShowsWholeTransactionsAlsoWhenRowsChangeDuringItsFirstLoad(DatabaseServer server) throws Exception {
        try (Transfers unused = new Transfers(open(server))) {
            log.steps().compact.set("Publish Interval", "1 hour");
            for (int round = 0; round < 4; round++) {
                log.capture().runner().clearTransferState();
                log.capture().runner().run(1, false, round == 0);
                assertThat(log.errors()).isEmpty();
                log.steps()
                        .reconcile
                        .run(log.capture().sentTo("success").getFirst().getAttributes())
                        .success();
                assertThat(log.rows("accounts_reconciled", "balance").stream()
                                .mapToLong(Long::parseLong)
                                .sum())
                        .isZero();
            }
        }
        log.capture().runner().run(1, true, false);
        log.steps()
                .reconcile
                .run(Map.of("hivecdc.table", log.database() + ".accounts"))
                .success();
        assertSameRows(
                "accounts",
                log.rows("accounts_reconciled", Transfers.COLUMNS),
                source.rows("SELECT " + Transfers.COLUMNS + " FROM accounts"));
    }

    @ParameterizedTest
    @EnumSource(
            value = DatabaseServer.class,
            names = {"POSTGRESQL", "MARIADB"})
    void theStatementsThatVerifyNamesAreEnough(DatabaseServer server) throws Exception {
        createOrders(server);
        String user = "reader_" + log.database();
        source.execute(
                server == DatabaseServer.POSTGRESQL
                        ? new String[] {
                            "CREATE ROLE owner_" + user,
                            "ALTER TABLE orders OWNER TO owner_" + user,
                            "CREATE USER " + user,
                            "GRANT SELECT ON orders TO " + user
                        }
                        : new String[] {
                            "CREATE USER " + user + "@localhost", "GRANT SELECT ON * TO " + user + "@localhost"
                        });
        log.capture().set("Source URL", source.url().replaceFirst("\\?.*", "")).set("Source User", user);

        Pattern.compile("Run (.*?);")
                .matcher(log.capture().failedCheck(Map.of()))
                .results()
                .forEach(statement -> source.execute(statement.group(1)));

        assertThat(log.capture().verify(Map.of())).allMatch(result -> result.startsWith("SUCCESSFUL"));
        log.follow();
        source.execute("DELETE FROM orders WHERE id = 1");
        assertThat(log.follow().get("orders")).containsEntry("hivecdc.batch.deletes", "1");
    }

    @Test
    void whatPostgresDoesNotLogIsNoticed() throws Exception {
        createOrders(DatabaseServer.POSTGRESQL);
        source.execute(
                "CREATE TABLE fresh (id INT PRIMARY KEY, note TEXT)",
                "INSERT INTO fresh VALUES (1, 'swapped'), (2, 'b')",
                "CREATE TABLE parts (id INT PRIMARY KEY, note TEXT) PARTITION BY LIST (id)",
                "CREATE TABLE part1 PARTITION OF parts FOR VALUES IN (1)",
                "CREATE TABLE part2 PARTITION OF parts DEFAULT",
                "INSERT INTO parts VALUES (1, 'a'), (2, 'b'), (3, 'c')",
                "CREATE TABLE times (id TIME PRIMARY KEY)",
                "CREATE TABLE derived (id INT PRIMARY KEY, twice INT GENERATED ALWAYS AS (id * 2) STORED)",
                "ALTER TABLE derived REPLICA IDENTITY FULL");
        log.steps().compact.set("Publish Interval", "1 hour");
        log.capture()
                .set("Source Deletes", "Mark")
                .set("Table Overrides", "{\"parts\": {\"Source Deletes\": \"Apply\"}}");
        log.follow();
        assertThat(source.rows("SELECT tablename FROM pg_publication_tables"))
                .containsExactlyInAnyOrder("orders", "fresh", "parts");

        source.execute(
                "TRUNCATE part1",
                "ALTER TABLE orders RENAME TO old",
                "ALTER TABLE fresh RENAME TO orders",
                "ALTER TABLE old RENAME TO fresh");
        log.run();
        assertThat(log.rows("parts_reconciled", COLUMNS)).containsExactlyInAnyOrder("2|b", "3|c");

        source.execute("DELETE FROM orders WHERE id = 2");
        log.run();
        assertThat(log.rows("orders_reconciled", COLUMNS + ", hivecdc_deleted_at IS NULL"))
                .containsExactlyInAnyOrder("1|swapped|true", "2|b|false");

        log.capture().set("Excluded Tables", "*").set("Table Overrides", "{}");
        log.run();
        assertThat(slots("1")).isEmpty();
        assertThat(source.rows("SELECT 1 FROM pg_publication")).isEmpty();
    }

    @Test
    void aTransactionThatWroteBeforeItsTableWasPublishedArrivesWhenItEnds() throws Exception {
        createOrders(DatabaseServer.POSTGRESQL);
        source.execute(
                "CREATE TABLE later (id INT PRIMARY KEY, note TEXT)",
                "CREATE TABLE locked (id INT PRIMARY KEY, note TEXT)");
        log.steps().compact.set("Publish Interval", "1 hour");
        log.capture().set("Table Pattern", "orders");
        log.follow();
        log.capture().set("Table Pattern", "*");
        source.execute("DELETE FROM orders WHERE id = 1");

        try (Connection writer = source.connect();
                Statement statement = writer.createStatement()) {
            writer.setAutoCommit(false);
            statement.execute("INSERT INTO later VALUES (1, 'early'); LOCK locked IN SHARE UPDATE EXCLUSIVE MODE");
            assertThat(log.run()).containsOnlyKeys("orders", "later");
            assertThat(log.errors()).singleElement().asString().contains("publish", "locked");
            writer.commit();
        }

        assertThat(log.run()).containsKey("locked");
        assertThat(log.rows("later_reconciled", COLUMNS)).containsExactly("1|early");
    }

    @Test
    void theReaderMovesWithThePrimaryNode() throws Exception {
        createOrders(DatabaseServer.POSTGRESQL);
        TestRunner first = log.capture().runner();
        first.setIsConfiguredForClustering(true);
        first.setPrimaryNode(true);
        first.run(1, false);
        assertThat(slots("active")).containsExactly("t");

        first.setPrimaryNode(false);
        source.execute("DELETE FROM orders WHERE id = 1");
        LogFlow second = LogFlow.of(log.steps(), source, log.database());

        assertThat(second.follow().get("orders")).containsEntry("hivecdc.batch.deletes", "1");
        assertThat(second.rows("orders", COLUMNS)).containsExactly("2|b");
    }

    private Database open(DatabaseServer server) throws Exception {
        source = server.database();
        log = LogFlow.of(flow(source, "unused"), source, newTarget().replace('.', '_'));
        return source;
    }

    @Test
    void aTableThatNamesItsPrimaryKeyFollowsTheLogBeforeItsFirstReconcile() throws Exception {
        open(DatabaseServer.POSTGRESQL)
                .execute(
                        "CREATE TABLE orders (id INT PRIMARY KEY, note TEXT)",
                        "INSERT INTO orders VALUES (1, 'old'), (2, 'old')");
        log.capture().set("Table Overrides", "{\"orders\": {\"Key Columns\": \"ID\"}}");
        log.capture().runner().run();
        source.execute("UPDATE orders SET note = 'new' WHERE id = 1");

        assertThat(log.follow().get("orders")).containsEntry("hivecdc.rows.read", "1");
        assertThat(log.rows("orders", COLUMNS)).containsExactlyInAnyOrder("1|new", "2|old");
    }

    private void createOrders(DatabaseServer server) throws Exception {
        open(server)
                .execute(
                        "CREATE TABLE orders (id INT PRIMARY KEY, note TEXT)",
                        "INSERT INTO orders VALUES (1, 'a'), (2, 'b')");
    }

    private List<String> slots(String expression) {
        return source.rows("SELECT " + expression + " FROM pg_replication_slots WHERE database = current_database()");
    }

    private JsonNode logEntry() {
        return log.manager("hivecdc_log." + log.database() + "_*").statuses().required(0);
    }

    private Ledger ledger() {
        return (Ledger) log.capture().runner().getControllerService("Ledger");
    }
}
