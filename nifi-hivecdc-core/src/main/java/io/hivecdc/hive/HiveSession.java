package io.hivecdc.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import io.hivecdc.model.Column;
import io.hivecdc.model.TableName;
import io.hivecdc.model.failure.Causes;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import java.net.SocketTimeoutException;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to HiveServer2. Its methods turn the driver's exceptions into messages for people. */
public final class HiveSession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HiveSession.class);

    private static final int TABLE_NOT_FOUND = 10001;
    private static final int DATABASE_NOT_FOUND = 10072;
    private static final int LONGEST_QUOTED_STATEMENT = 120;

    /** Hive sends the cause of a failed job only as text. */
    private static final Pattern NO_SPACE = Pattern.compile(
            "No space left on device|Disk quota exceeded|DSQuotaExceededException|Could not find any valid local directory");

    private static final Pattern DAMAGE = Pattern.compile(
            "ChecksumException|FileFormatException|InvalidProtocolBufferException|compress\\.MalformedInputException");

    private final Connection connection;
    private final String remedy;

    /** The first socket timeout. Later calls fail at once with it, instead of waiting for the timeout again. */
    private final AtomicReference<SQLException> socketTimeout;

    private HiveSession(Connection connection, AtomicReference<SQLException> socketTimeout, String remedy) {
        this.connection = connection;
        this.socketTimeout = socketTimeout;
        this.remedy = remedy;
    }

    public static HiveSession open(Callable<Connection> pool) {
        try {
            return new HiveSession(
                    pool.call(),
                    new AtomicReference<>(),
                    "Check the Hive user's rights on the databases and the storage.");
        } catch (Exception failure) {
            throw ErrorCode.HIVE_UNAVAILABLE.unavailable(
                    failure,
                    "Could not connect to Hive: %s. Check that HiveServer2 is up, and the URL, user and password of its pool.",
                    Causes.describe(failure));
        }
    }

    /** Returns a session on the same connection whose error messages point to this property's HiveQL. */
    public HiveSession runningTextOf(String property) {
        return new HiveSession(
                connection, socketTimeout, "Check " + property + ", and the Hive user's rights on what it names.");
    }

    public void execute(String sql) {
        execute(sql, Duration.ZERO);
    }

    /** A timeout of zero is none. */
    public void execute(String sql, Duration timeout) {
        try {
            update(sql, timeout);
        } catch (SQLException failure) {
            throw failed(sql, failure);
        }
    }

    public void insert(String sql, WriteSettings settings) {
        Map<String, String> before = apply(settings.values());
        try {
            update(sql, Duration.ZERO);
        } catch (SQLException failure) {
            throw failed(sql, failure);
        } finally {
            restore(before);
        }
    }

    /** Tells whether the server lets a session have these settings. */
    public boolean allows(WriteSettings settings) {
        Map<String, String> before = apply(settings.values());
        try {
            return settings.values().entrySet().stream()
                    .allMatch(setting -> setting.getValue().equals(valueOf(setting.getKey())));
        } finally {
            restore(before);
        }
    }

    /** Runs a query whose result is small enough for memory. NULL is read as empty text. */
    public List<List<String>> rows(String sql) {
        try {
            return query(sql);
        } catch (SQLException failure) {
            throw failed(sql, failure);
        }
    }

    /** Streams a result of any size. NULL is read as empty text. */
    public void forEachRow(String sql, Consumer<List<String>> rows) {
        try {
            query(sql, rows);
        } catch (SQLException failure) {
            throw failed(sql, failure);
        }
    }

    /** Returns the names and types of a query's columns, in their order. A complex type has only its first word. */
    public List<HiveColumn> columnsOf(String sql) {
        try (Statement statement = newStatement();
                ResultSet result = statement.executeQuery(sql)) {
            ResultSetMetaData metadata = result.getMetaData();
            List<HiveColumn> columns = new ArrayList<>();
            for (int i = 1; i <= metadata.getColumnCount(); i++) {
                String label = metadata.getColumnLabel(i);
                String type = metadata.getColumnTypeName(i).toLowerCase(Locale.ROOT);
                columns.add(new HiveColumn(
                        label.substring(label.lastIndexOf('.') + 1),
                        switch (type) {
                            case "decimal" -> type + "(" + metadata.getPrecision(i) + "," + metadata.getScale(i) + ")";
                            case "char", "varchar" -> type + "(" + metadata.getPrecision(i) + ")";
                            default -> type;
                        }));
            }
            return columns;
        } catch (SQLException failure) {
            throw failed(sql, failure);
        }
    }

    public long count(String query) {
        return Long.parseLong(
                firstFields("SELECT COUNT(*) FROM (" + query + ") counted").getFirst());
    }

    /** Returns the first value that a query finds. */
    public Optional<String> sample(String query) {
        return firstFields(query + " LIMIT 1").stream().findFirst();
    }

    public Optional<Description> describe(TableName table) {
        String sql = "DESCRIBE FORMATTED " + Quote.name(table);
        try {
            return Optional.of(Description.parse(query(sql)));
        } catch (SQLException failure) {
            if (failure.getErrorCode() == TABLE_NOT_FOUND || failure.getErrorCode() == DATABASE_NOT_FOUND) {
                return Optional.empty();
            }
            throw failed(sql, failure);
        }
    }

    public List<String> databases() {
        return firstFields("SHOW DATABASES");
    }

    public boolean hasDatabase(String database) {
        return databases().contains(database);
    }

    /** Returns the values of each of a table's partitions. */
    public Set<List<String>> partitions(TableName table) {
        return firstFields("SHOW PARTITIONS " + Quote.name(table)).stream()
                .map(partition -> Splitter.on('/')
                        .splitToStream(partition)
                        .map(part -> URLDecoder.decode(
                                part.substring(part.indexOf('=') + 1).replace("+", "%2B"), UTF_8))
                        .toList())
                .collect(toSet());
    }

    public String locationOf(TableName table, List<Column> by, List<String> values) {
        return Description.parse(
                        rows("DESCRIBE FORMATTED " + Quote.name(table) + " " + Statements.partition(by, values)))
                .location();
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException broken) {
            LOG.debug("Could not close a Hive connection", broken);
        }
    }

    /**
     * Applies the settings that the server allows. Returns the old values to restore, since the connection is pooled.
     */
    private Map<String, String> apply(Map<String, String> settings) {
        Map<String, String> before = new HashMap<>();
        settings.forEach((key, value) -> {
            String current = valueOf(key);
            if (current != null && !current.equals(value) && set(key, value)) {
                before.put(key, current);
            }
        });
        return before;
    }

    /** Tries twice, because a value that stays reaches the next user of the connection. */
    private void restore(Map<String, String> before) {
        before.forEach((key, value) -> {
            for (int attempt = 0; attempt < 2; attempt++) {
                if (set(key, value)) {
                    return;
                }
            }
            LOG.warn("Could not set {} back to {} on a Hive connection", key, value);
        });
    }

    private boolean set(String key, String value) {
        try {
            update("SET " + key + "=" + value, Duration.ZERO);
            return true;
        } catch (SQLException refused) {
            rememberTimeout(refused);
            LOG.debug("Hive did not take the setting {}", key, refused);
            // A SET whose reply was lost has taken effect.
            return value.equals(valueOf(key));
        }
    }

    /** Returns null for a setting that the server does not have or show. */
    private @Nullable String valueOf(String key) {
        try {
            String line = query("SET " + key).getFirst().getFirst();
            return line.startsWith(key + "=") ? line.substring(key.length() + 1) : WriteSettings.UNSET.get(key);
        } catch (SQLException refused) {
            rememberTimeout(refused);
            LOG.debug("Hive did not show the setting {}", key, refused);
            return null;
        }
    }

    private List<String> firstFields(String sql) {
        return rows(sql).stream().map(List::getFirst).toList();
    }

    private void update(String sql, Duration timeout) throws SQLException {
        LOG.debug("Running {}", sql);
        try (Statement statement = newStatement()) {
            statement.setQueryTimeout(Math.toIntExact(timeout.toSeconds()));
            statement.execute(sql);
        }
    }

    /** Collects all rows in memory. */
    private List<List<String>> query(String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        query(sql, rows::add);
        return rows;
    }

    private void query(String sql, Consumer<List<String>> rows) throws SQLException {
        LOG.debug("Running {}", sql);
        try (Statement statement = newStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= width; i++) {
                    row.add(Objects.requireNonNullElse(result.getString(i), "").strip());
                }
                rows.accept(row);
            }
        }
    }

    private Statement newStatement() throws SQLException {
        SQLException earlier = socketTimeout.get();
        if (earlier != null) {
            throw new SQLException(earlier.getMessage(), earlier);
        }
        return connection.createStatement();
    }

    private void rememberTimeout(SQLException failure) {
        if (Throwables.getRootCause(failure) instanceof SocketTimeoutException) {
            socketTimeout.compareAndSet(null, failure);
        }
    }

    private RuntimeException failed(String sql, SQLException failure) {
        rememberTimeout(failure);
        String cause = "Hive failed on \"%s\": %s. "
                .formatted(Ascii.truncate(sql, LONGEST_QUOTED_STATEMENT, "..."), Causes.describe(failure));
        String diagnostics = Throwables.getStackTraceAsString(failure);
        if (NO_SPACE.matcher(diagnostics).find()) {
            return ErrorCode.STORAGE_UNAVAILABLE.unavailable(
                    failure, "A disk is full. Make room in the storage, or in Hive's scratch directories. %s", cause);
        }
        if (DAMAGE.matcher(diagnostics).find()) {
            return ErrorCode.DAMAGED_FILES.refused(
                    failure, "A data file is damaged. %s %s", RefusedException.RESTORE_OR_RELOAD, cause);
        }
        // SQLSTATE class 42 means a compile or permission error. Hive reports every other error as a lost connection.
        return Objects.requireNonNullElse(failure.getSQLState(), "").startsWith("42")
                ? ErrorCode.STATEMENT_REFUSED.refused(failure, "%s%s", cause, remedy)
                : ErrorCode.HIVE_UNAVAILABLE.unavailable(
                        failure, "%sCheck that HiveServer2 is up; its log has the details.", cause);
    }
}
