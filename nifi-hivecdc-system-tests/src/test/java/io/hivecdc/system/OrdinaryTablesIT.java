package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.model.ColumnNames;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.MockFlow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables that are common, and that a simple reader gets wrong or refuses. */
class OrdinaryTablesIT extends SystemTest {
    @Test
    void aKeyThatAChildTableRepeatsHasOneRow() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute(
                "CREATE TABLE parent (id int PRIMARY KEY, updated int)",
                "CREATE TABLE child () INHERITS (parent)",
                "INSERT INTO parent VALUES (1, 1), (2, 1)",
                "INSERT INTO child VALUES (1, 2)");
        MockFlow flow = flow(source, "parent");
        assertCycleGives(flow, "*", "1|2", "2|1");
        source.execute("UPDATE parent SET updated = 3 WHERE id = 1");
        assertCycleGives(flow, "*", "1|3", "2|1");
    }

    @Test
    void aNumericWithMoreDigitsThanHiveAllowsBecomesText() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, a numeric, b numeric, c numeric, updated int)",
                "INSERT INTO t VALUES (1, 12.625, 1, 1, 1), (2, 1/3.0, 2, 2, 9000)");
        MockFlow flow = flow(source, "t");
        assertCycleGives(flow, "a", "12.625", "0.33333333333333333333");
        assertThat(columnsOf(flow.target)).contains("a string", "b decimal(38,18)");

        // The poll meets one of these, and the comparison the other.
        source.execute("UPDATE t SET b = 1e-45, updated = 9001 WHERE id = 2");
        String tiny = "0." + "0".repeat(44) + "1";
        assertCycleGives(flow, "b", "1", tiny);
        source.execute("UPDATE t SET c = 1e-45 WHERE id = 1");
        assertCycleGives(flow, "a, c", "12.625|" + tiny, "0.33333333333333333333|2");
    }

    @Test
    void aDecimalThatBecomesTextDoublesNoKeptRowAndIsNeverNulled() throws Exception {
        Database source = DatabaseServer.POSTGRESQL.database();
        source.execute(
                "CREATE TABLE t (id int, a numeric, updated date)", "INSERT INTO t VALUES (1, 12.50, '2024-01-01')");
        MockFlow flow = flow(source, "t");
        flow.track.set("Import Mode", "Append");
        flow.ingest.set("Unfit Values", "Store NULL");
        assertCycleGives(flow, "id", "1");
        source.execute("INSERT INTO t VALUES (2, 1/3.0, '2024-01-02')");
        assertCycleGives(flow, "a", "12.50", "0.33333333333333333333");
    }

    @Test
    void aNameStaysWithItsColumn() {
        sqlite.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, \"Margin %\" INT, \"Margin $\" INT, 顧客 TEXT, updated INT)",
                "INSERT INTO t VALUES (1, 5, 6, 'a', 1)");
        MockFlow flow = flow(sqlite, "t");
        String dollars = "margin_" + ColumnNames.hash("Margin $");
        assertCycleGives(flow, "margin__, " + dollars + ", `顧客`", "5|6|a");
        sqlite.execute("ALTER TABLE t DROP \"Margin %\"");
        flow.track.set("Column Types", "顧客 as customer");
        assertCycleGives(flow, dollars + ", customer", "6|a");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void invisibleColumnsAndKeysAreLoaded(DatabaseServer server) throws Exception {
        Database source = server.database();
        source.execute(
                server == DatabaseServer.MYSQL ? "SET sql_generate_invisible_primary_key = ON" : "DO 0",
                "CREATE TABLE t ("
                        + (server == DatabaseServer.MYSQL ? "" : "my_row_id INT AUTO_INCREMENT INVISIBLE PRIMARY KEY, ")
                        + "updated INT, note INT INVISIBLE DEFAULT 7)",
                "INSERT INTO t VALUES (5)");
        MockFlow flow = flow(source, "t");
        flow.importOnce().success();
        assertThat(flow.lastBatch()).containsExactly("5|1|7");
        assertThat(flow.merged().source().primaryKey()).containsExactly("my_row_id");
    }

    @ParameterizedTest
    @EnumSource
    void grantsOnSomeColumnsSufficeIfColumnsNamesThem(DatabaseServer server) throws Exception {
        Database owner = server.database();
        String user = "reader_" + DATABASE;
        String account = server == DatabaseServer.POSTGRESQL ? user : user + "@'127.0.0.1'";
        owner.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, ssn INT, updated INT)",
                "INSERT INTO t VALUES (1, 2, 3)",
                "CREATE USER " + account,
                "GRANT SELECT (id, updated) ON t TO " + account);
        MockFlow flow = flow(new Database(owner.url().replaceFirst("user=\\w+", "user=" + user)), "t");
        assertThat(flow.importOnce().failure()).contains("name those in Columns");
        flow.track.set("Columns", "id, updated");
        flow.importOnce().success();
        assertThat(flow.lastBatch()).containsExactly("1|3");
        assertThat(flow.merged().source().primaryKey()).containsExactly("id");
    }
}
