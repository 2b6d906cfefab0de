package io.hivecdc.sandbox.benchmark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.hivecdc.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A Hive database and a directory for one comparison. Closing removes both. */
final class Bench implements AutoCloseable {
    final Sandbox sandbox;
    final String database = "benchmark_" + System.currentTimeMillis();
    final Path directory;
    final Connection hive;

    Bench(Sandbox sandbox) throws IOException, SQLException {
        this.sandbox = sandbox;
        sandbox.hive().start();
        directory = Files.createDirectories(sandbox.storageRoot().resolve(database));
        hive = sandbox.hive().connect();
        // Hive reads a transactional table as empty if a folder above it is hidden, as the sandbox's home is.
        Path managed = Path.of(System.getProperty("java.io.tmpdir"), database);
        execute("CREATE DATABASE %s MANAGEDLOCATION '%s'".formatted(database, managed.toUri()), "USE " + database);
    }

    void execute(String... statements) throws SQLException {
        try (Statement statement = hive.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Returns the groups of a report's typical query. */
    Set<String> aggregate(String table) throws SQLException {
        return new HashSet<>(
                rows("SELECT region, COUNT(*), SUM(quantity), SUM(amount) FROM " + table + " GROUP BY region"));
    }

    /** Returns the query for a table's count and its checksum over all values, in Hive or Spark. */
    static String checksumOf(String table) {
        return "SELECT COUNT(*), SUM(CRC32(CONCAT_WS('|', %s))) FROM %s"
                .formatted(Orders.COLUMNS.replaceAll("\\w+", "CAST($0 AS STRING)"), table);
    }

    /** Returns the count and checksum that all the tables have. */
    @CanIgnoreReturnValue
    String requireSameRows(Collection<String> tables) throws SQLException {
        Map<String, String> checksums = new LinkedHashMap<>();
        for (String table : tables) {
            checksums.put(table, rows(checksumOf(table)).getFirst());
        }
        if (Set.copyOf(checksums.values()).size() != 1) {
            throw new IllegalStateException("The tables hold different rows: " + checksums);
        }
        return checksums.values().iterator().next();
    }

    @Override
    public void close() throws IOException, SQLException {
        try (hive) {
            execute(
                    "DROP DATABASE IF EXISTS " + database + " CASCADE",
                    "DROP DATABASE IF EXISTS " + database + "_hivecdc CASCADE");
        }
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    private List<String> rows(String query) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = hive.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(String.join("|", row));
            }
        }
        return rows;
    }
}
