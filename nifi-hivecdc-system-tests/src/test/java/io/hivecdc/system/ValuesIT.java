package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.database.Dialect;
import io.hivecdc.database.OpenQuery;
import io.hivecdc.database.Sql;
import io.hivecdc.database.postgres.PostgresDialect;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.MockFlow;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Values arrive exactly, in a first load and in a change, or the batch fails and names them. */
class ValuesIT extends SystemTest {

    /** A source type, a value of it, and what Hive must hold. */
    private record Case(String sourceType, String literal, String hiveType, String hiveText) {}

    @Test
    void postgresql() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute("CREATE TYPE mood AS ENUM ('ok')");
        assertRoundTrip(
                source,
                "TIMESTAMP",
                new Case("boolean", "false", "boolean", "FALSE"),
                new Case("smallint", "-32768", "smallint", "-32768"),
                new Case("bigint", "-9223372036854775808", "bigint", "-9223372036854775808"),
                new Case("real", "0.1", "float", "0.1"),
                new Case("double precision", "'NaN'", "double", "NaN"),
                new Case("double precision", "0.30000000000000004", "double", "0.30000000000000004"),
                new Case("numeric", "12.625", "decimal(38,18)", "12.625000000000000000"),
                new Case("numeric(38,0)", "9".repeat(38), "decimal(38,0)", "9".repeat(38)),
                new Case("numeric(50,2)", "1" + "0".repeat(45) + ".25", "string", "1" + "0".repeat(45) + ".25"),
                new Case("numeric(3,-2)", "12300", "decimal(5,0)", "12300"),
                new Case("money", "12.5", "decimal(22,3)", "12.500"),
                new Case("char(3)", "'a'", "string", "a  "),
                new Case(
                        "uuid",
                        "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
                        "string",
                        "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
                new Case("jsonb", "'{\"a\": [1]}'", "string", "{\"a\": [1]}"),
                new Case("mood", "'ok'", "string", "ok"),
                new Case("text[]", "ARRAY['a b', NULL]", "string", "{\"a b\",NULL}"),
                new Case("bit(3)", "'101'", "string", "101"),
                new Case("time", "'24:00:00'", "string", "24:00:00"),
                new Case("interval", "'1 month 2 seconds'", "string", "1 mon 00:00:02"),
                new Case("bytea", "'\\x00ff'", "binary", "00FF"),
                new Case("date", "'0001-01-01'", "date", "0001-01-01"),
                new Case("date", "'1500-03-01'", "date", "1500-03-01"),
                new Case("date", "'9999-12-31'", "date", "9999-12-31"),
                new Case("timestamp", "'0001-01-01 00:00:00'", "timestamp", "0001-01-01 00:00:00"),
                new Case("timestamp", "'1500-03-01 12:00:00.5'", "timestamp", "1500-03-01 12:00:00.5"),
                new Case("timestamp", "'1969-12-31 23:59:58.123456'", "timestamp", "1969-12-31 23:59:58.123456"),
                new Case("timestamp", "'1969-12-31 23:59:59'", "timestamp", "1969-12-31 23:59:59"),
                new Case("timestamp", "'1969-12-31 23:59:59.0005'", "timestamp", "1969-12-31 23:59:59.0005"),
                new Case("timestamp", "'9999-12-31 23:59:59.999999'", "timestamp", "9999-12-31 23:59:59.999999"),
                new Case("timestamptz", "'0999-01-01 00:00:00+00'", "timestamp", "0999-01-01 00:00:00"),
                new Case("timestamptz", "'2024-06-01 08:30:00+09'", "timestamp", "2024-05-31 23:30:00"));
    }

    /** A whole table is read in binary, unless the URL forbids prepared statements. Later windows come as text. */
    @ParameterizedTest
    @CsvSource({"5, true", "0, false"})
    void postgresqlGivesTheSameValuesInBinaryAndAsText(int prepareThreshold, boolean isPrepared) throws Exception {
        Database source =
                new Database(DatabaseServer.POSTGRESQL.database().url() + "&prepareThreshold=" + prepareThreshold);
        String values = "'2024-01-01', 1e10, 1, '2024-06-01 08:30:00.5+09', 12.5, '2024-06-01 08:30:00.5+09'";
        source.execute(
                "CREATE TABLE sent (id INT PRIMARY KEY, updated TIMESTAMP, a REAL, b FLOAT, c TIMESTAMPTZ, d MONEY, e TIMESTAMPTZ)",
                "INSERT INTO sent VALUES (1, " + values + ")");
        MockFlow flow = flow(source, "sent");
        flow.track.set("Column Types", "a string, b string, c string, d string");
        flow.cycle().success();
        source.execute("INSERT INTO sent VALUES (2, " + values + ")");

        String row = "|1e+10|1|2024-05-31 23:30:00.5+00|12.50|2024-05-31 23:30:00.5";
        assertCycleGives(flow, "id, a, b, c, d, CAST(e AS STRING)", 1 + row, 2 + row);

        MockFlow probe = flow(source, "sent");
        probe.track.set(
                "Filter",
                isPrepared + " = EXISTS (SELECT 1 FROM pg_prepared_statements WHERE statement LIKE '%hivecdc_1%')");
        assertThat(probe.importOnce().success()).containsEntry("hivecdc.batch.rows", "2");

        try (Connection connection = source.connect()) {
            Dialect dialect = new PostgresDialect(connection);
            dialect.expectManyRows();
            try (OpenQuery query = dialect.query(Sql.of("SELECT CAST(7 AS bigint)"))) {
                query.rows().next();
                assertThat(query.rows().getBytes(1)).hasSize(isPrepared ? Long.BYTES : 1);
            }
        }
    }

    @Test
    void aKeyThatCameInBinaryIsNamedAsPostgresqlPrintsIt() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute(
                "CREATE TABLE odd (id BYTEA, weight FLOAT, day DATE, updated TIMESTAMP, PRIMARY KEY (id, weight))",
                "INSERT INTO odd VALUES ('\\x00ff', 1, 'infinity', '2024-01-01')");

        assertThat(flow(source, "odd").importOnce().failure()).contains("id = \\x00ff and weight = 1 ");
    }

    @ParameterizedTest
    @EnumSource(
            value = DatabaseServer.class,
            names = {"MARIADB", "MYSQL"})
    void mysql(DatabaseServer server) throws Exception {
        assertRoundTrip(
                server.database(),
                "DATETIME",
                new Case("tinyint(1)", "7", "smallint", "7"),
                new Case("tinyint unsigned", "255", "smallint", "255"),
                new Case("smallint unsigned", "65535", "int", "65535"),
                new Case("mediumint unsigned", "16777215", "int", "16777215"),
                new Case("int unsigned", "4294967295", "bigint", "4294967295"),
                new Case("bigint unsigned", "18446744073709551615", "decimal(20,0)", "18446744073709551615"),
                new Case("decimal(10,2)", "-12345678.91", "decimal(10,2)", "-12345678.91"),
                new Case("decimal(10,2) unsigned", "12345678.91", "decimal(10,2)", "12345678.91"),
                new Case("float", "1234567.875", "float", "1234567.9"),
                new Case("double", "0.30000000000000004", "double", "0.30000000000000004"),
                new Case("bit(1)", "1", "smallint", "1"),
                new Case("bit(64)", "18446744073709551615", "decimal(20,0)", "18446744073709551615"),
                new Case("year", "2024", "smallint", "2024"),
                new Case("time(3)", "'-838:59:58.5'", "string", "-838:59:58.500"),
                new Case("enum('a', 'b')", "'b'", "string", "b"),
                new Case("set('a', 'b')", "'a,b'", "string", "a,b"),
                new Case("json", "'[1]'", "string", "[1]"),
                new Case("text", "'größe 😀'", "string", "größe 😀"),
                new Case("blob", "x'00ff'", "binary", "00FF"),
                new Case("point", "POINT(1, 2)", "binary", "000000000101000000000000000000F03F0000000000000040"),
                new Case("date", "'1000-01-01'", "date", "1000-01-01"),
                new Case("datetime(6)", "'2024-03-10 02:30:00.000001'", "timestamp", "2024-03-10 02:30:00.000001"));
    }

    @Test
    void sqlite() {
        String awkward = "a\nb\rc\td\u0001e,f\"g\\h😀'; `${env:HOME}`";
        assertRoundTrip(
                sqlite,
                "TIMESTAMP",
                new Case("TEXT", "NULL", "string", "<null>"),
                new Case("TEXT", "''", "string", ""),
                new Case("TEXT", "'null'", "string", "null"),
                new Case("VARCHAR(2)", "'\\N'", "string", "\\N"),
                new Case("TEXT", "'" + awkward.replace("'", "''") + "'", "string", awkward),
                new Case("", "12", "string", "12"),
                new Case("INT", "9223372036854775807", "bigint", "9223372036854775807"),
                new Case("BOOLEAN", "1", "boolean", "TRUE"),
                new Case("REAL", "0.1 + 0.2", "double", "0.30000000000000004"),
                new Case("DECIMAL(10, 2)", "0.1 + 0.2", "decimal(10,2)", "0.30"),
                new Case("BLOB", "x'00ff'", "binary", "00FF"),
                new Case("BLOB", "x''", "binary", ""),
                new Case("DATETIME", "'2024-06-01T08:30+09:00'", "timestamp", "2024-05-31 23:30:00"));
    }

    @Test
    void namesStayText() {
        String table = "it's a.\"table\"; `${env:HOME}`";
        String quoted = '"' + table.replace("\"", "\"\"") + '"';
        sqlite.execute(
                "CREATE TABLE " + quoted + " (\"Order, Id\" INT PRIMARY KEY, date TEXT, _x TEXT, \"a.b\" TEXT,"
                        + " \"`;'${env:HOME}\" TEXT, \"Größe\" TEXT, \"Changed At\" TIMESTAMP)",
                "INSERT INTO " + quoted + " VALUES (1, 'a', 'b', 'c', 'd', 'e', '2024-01-01 10:00:00')");
        MockFlow flow = flow(sqlite, table.replace("$", "$$"));
        flow.track.set("Check Column", "Changed At");
        flow.reconcile.set("Key Columns", "\"Order, Id\"");
        flow.cycle().success();
        sqlite.execute("UPDATE " + quoted + " SET \"Größe\" = 'f'");

        assertCycleGives(flow, "order__id, `date`, `_x`, a_b, `_____env_home_`, `größe`", "1|a|b|c|d|f");
    }

    @Test
    void anUnfitValueFailsWithItsColumnAndKeyOrIsStoredAsNullAndCounted() throws Exception {
        Database postgres = DatabaseServer.POSTGRESQL.database();
        Database mariadb = DatabaseServer.MARIADB.database();
        assertUnfit(postgres, "numeric", "'NaN'", "not a finite number");

        assertUnfit(postgres, "date", "'infinity'", "'infinity'");
        assertUnfit(postgres, "timestamp", "'0044-03-15 BC'", "BC");
        assertUnfit(postgres, "timestamptz", "'0001-12-31 23:00:00+00 BC'", "BC");
        assertUnfit(postgres, "timestamptz", "'10000-01-01 00:00:00+00'", "10000-01-01");
        assertUnfit(postgres, "timestamp", "'infinity'", "'infinity'");
        assertUnfit(postgres, "timestamp", "'-infinity'", "'-infinity'");
        assertUnfit(postgres, "timestamp", "'1969-12-31 23:59:59.5'", "move by a second");
        assertUnfit(postgres, "timestamp", "'1582-10-10 00:00:00'", "ten days");
        assertUnfit(mariadb, "date", "'0000-00-00'", "'0000-00-00', which is not in the calendar");
        assertUnfit(mariadb, "datetime", "'2024-00-10'", "not in the calendar");
        assertUnfit(sqlite, "INT", "'abc'", "'abc', which is not a whole number");
        assertUnfit(sqlite, "DECIMAL(4,2)", "1.005", "does not fit decimal(4,2)");
        MockFlow flow = assertUnfit(sqlite, "TEXT", "CAST(x'ff' AS TEXT)", "not UTF-8");

        flow.reconcileOnce().success();
        assertThat(reconciled(flow, "id, odd")).containsExactly("42|<null>");
    }

    private MockFlow assertUnfit(Database source, String type, String literal, String cause) {
        source.execute(
                "DROP TABLE IF EXISTS unfit",
                "CREATE TABLE unfit (id INT PRIMARY KEY, odd " + type + ", updated DATE)",
                "INSERT INTO unfit VALUES (42, " + literal + ", '2024-01-01')");
        MockFlow flow = flow(source, "unfit");
        assertThat(flow.importOnce().failure()).contains("column odd", "id = 42", cause, "Unfit Values");
        assertThat(flow.state().watermark()).isNull();

        flow.ingest.set("Unfit Values", "Store NULL");
        assertThat(flow.importOnce().success()).containsEntry("hivecdc.values.nulled", "1");
        assertThat(flow.merged().columns().get(1).holdsNull()).isTrue();
        return flow;
    }

    private void assertRoundTrip(Database source, String timestamp, Case... cases) {
        List<String> definitions = new ArrayList<>();
        List<String> hiveColumns = new ArrayList<>();
        List<String> selected = new ArrayList<>();
        for (Case value : cases) {
            String name = "c" + definitions.size();
            definitions.add(name + " " + value.sourceType());
            hiveColumns.add(name + " " + value.hiveType());
            selected.add(
                    value.hiveType().equals("binary")
                            ? "HEX(" + name + ")"
                            : value.hiveType().startsWith("decimal") ? name : "CAST(" + name + " AS STRING)");
        }
        String literals = String.join(", ", Stream.of(cases).map(Case::literal).toList());
        source.execute(
                "CREATE TABLE exact (id INT PRIMARY KEY, updated " + timestamp + ", " + String.join(", ", definitions)
                        + ")",
                "INSERT INTO exact VALUES (1, '2024-01-01 10:00:00', " + literals + ")");
        MockFlow flow = flow(source, "exact");
        flow.cycle().success();
        source.execute(
                "INSERT INTO exact VALUES (2, '2024-01-01 10:00:00', " + literals + ")",
                "INSERT INTO exact (id, updated) VALUES (3, '2024-01-01 10:00:00')");

        String row = String.join("|", Stream.of(cases).map(Case::hiveText).toList());
        String nulls = String.join("|", Stream.of(cases).map(value -> "<null>").toList());
        assertThat(flow.reconcileOnce().success()).containsEntry("hivecdc.batch.rows", "2");
        assertThat(reconciled(flow, String.join(", ", selected))).containsExactlyInAnyOrder(row, row, nulls);
        assertCycleGives(flow, String.join(", ", selected), row, row, nulls);
        assertThat(columnsOf(flow.target)).endsWith(hiveColumns.toArray(String[]::new));
    }
}
