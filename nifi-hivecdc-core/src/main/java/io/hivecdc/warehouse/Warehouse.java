package io.hivecdc.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.hivecdc.database.BulkLoader;
import io.hivecdc.database.ColumnDefault;
import io.hivecdc.database.Dialect;
import io.hivecdc.database.TableAddress;
import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseCell;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.database.WarehouseDialect;
import io.hivecdc.database.registry.Dialects;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.failure.UnavailableException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One connection to a database that is written. It commits each statement, except {@link #inTransaction}. */
public final class Warehouse implements AutoCloseable {
    private static final String MAY_CREATE = "Check that the user may create tables there.";

    /** MySQL cannot index longer text. */
    private static final int LONGEST_INDEXED = 500;

    private final Dialect sql;
    private final WarehouseDialect dialect;
    private final boolean autoCommit;
    private final boolean upperCase;
    private final List<String> scratchTables = new ArrayList<>();

    private Warehouse(Dialect sql) throws SQLException {
        this.sql = sql;
        Connection connection = sql.connection();
        autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(true);
        upperCase = connection.getMetaData().storesUpperCaseIdentifiers();
        dialect = sql.warehouse();
        dialect.begin();
    }

    public static Warehouse open(Callable<Connection> pool) {
        return Dialects.connect(pool, "the warehouse", "its pool", Warehouse::new);
    }

    /** Begins a step. {@code what} completes "Could not", and the remedy is for a failure that a retry cannot mend. */
    public Task to(String what, String remedy) {
        return new Task(sql, what, remedy);
    }

    /** Begins to write a user's table. */
    public Task writing(WarehouseTable target) {
        return to(
                "write the rows into " + target,
                "Nothing was changed. Check the rows against its constraints, and that the user may write it.");
    }

    /** Returns how the database writes names and literals. */
    public Dialect sql() {
        return sql;
    }

    /** Returns the statements and expressions that a load needs. */
    public WarehouseDialect dialect() {
        return dialect;
    }

    /** Quotes the name of a column of ours, so that a user's SQL finds it without quotes. */
    public String own(String name) {
        return sql.quote(folded(name));
    }

    public String own(Collection<String> names) {
        return names.stream().map(this::own).collect(joining(", "));
    }

    /** Returns a name of ours in the letter case that the database gives to names without quotes. */
    public String folded(String name) {
        return upperCase ? name.toUpperCase(Locale.ROOT) : name;
    }

    /** Finds the table that a property names. */
    public WarehouseTable table(String typed, String property) {
        return lookUp(typed)
                .orElseThrow(() -> ErrorCode.NOT_FOUND.refused(
                        "The warehouse has no table '%s'. Check %s, write it as schema.table if it lies in another schema, and check that the user may see it.",
                        typed, property));
    }

    public Optional<WarehouseTable> lookUp(String typed) {
        return describing(typed).run(() -> {
            Optional<TableAddress> found = TableAddress.lookUp(sql, typed);
            return found.isEmpty() ? Optional.empty() : Optional.of(describe(found.get()));
        });
    }

    /** Returns the columns of a table that are declared to refer to a column of another. */
    public List<WarehouseColumn> foreignKeys(WarehouseTable table, WarehouseTable other, WarehouseColumn column) {
        TableAddress address = table.address();
        return describing(table).run(() -> {
            Set<String> names = new HashSet<>();
            try (ResultSet key = sql.connection()
                    .getMetaData()
                    .getImportedKeys(address.catalog(), address.schema(), address.name())) {
                while (key.next()) {
                    if (other.address().name().equalsIgnoreCase(key.getString("PKTABLE_NAME"))
                            && column.name().equalsIgnoreCase(key.getString("PKCOLUMN_NAME"))) {
                        names.add(key.getString("FKCOLUMN_NAME"));
                    }
                }
            }
            return names.stream().flatMap(name -> table.lookUp(name).stream()).toList();
        });
    }

    public Map<String, ColumnDefault> defaults(WarehouseTable table) {
        return describing(table).run(() -> dialect.defaults(table.address()));
    }

    public void requireTransactional(WarehouseTable table) {
        describing(table).perform(() -> dialect.requireTransactional(table.address()));
    }

    /** Returns a column of ours for any value of a Hive type. */
    public WarehouseColumn column(String name, ColumnType type) {
        return dialect.column(name, type);
    }

    public String definition(WarehouseColumn column) {
        return dialect.definition(own(column.name()), column.declaration());
    }

    /** Returns the constraint that indexes a key of a table of ours, unless the database cannot index that key. */
    public Optional<String> unique(List<WarehouseColumn> key) {
        long length = key.stream()
                .filter(column -> !column.isExactNumber() && !column.isTime())
                .mapToLong(WarehouseColumn::size)
                .sum();
        return length > LONGEST_INDEXED || !dialect.allowsNullableUnique()
                ? Optional.empty()
                : Optional.of(
                        "UNIQUE (" + own(key.stream().map(WarehouseColumn::name).toList()) + ")");
    }

    /** Returns the definition of a column of ours for a short text that can be part of a key. */
    String keyDefinition(String name) {
        return own(name) + " " + dialect.keyType() + " NOT NULL";
    }

    String documentDefinition(String name) {
        return own(name) + " " + dialect.documentType();
    }

    /** Returns a table of ours, and creates it if it is missing. One that lacks the marking column is someone else's. */
    public WarehouseTable ensure(TableAddress address, String marker, List<String> elements) {
        WarehouseTable table = lookUp(address.typed()).orElseGet(() -> create(address, elements));
        requireOwn(table, marker);
        return table;
    }

    public void requireOwn(WarehouseTable table, String marker) {
        if (table.lookUp(marker).isEmpty()) {
            throw ErrorCode.NOT_OWNED.refused(
                    "%s has no column %s, so it is not a table of ours, and was left untouched. Choose another name, or rename that table.",
                    table, marker);
        }
    }

    public void addColumn(WarehouseTable table, WarehouseColumn column) {
        to("add the column %s to %s".formatted(column.name(), table), "Check that the user may alter it.")
                .execute("ALTER TABLE " + table.sql() + " ADD " + definition(column));
    }

    /** Refuses a name that the database would cut short in silence. */
    public void requireShortName(String name, String remedy) {
        int longest = to("describe the warehouse", "")
                .run(() -> sql.connection().getMetaData().getMaxColumnNameLength());
        if (longest > 0 && name.getBytes(UTF_8).length > longest) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "The name %s is longer than the warehouse's limit of %s. %s", name, longest, remedy);
        }
    }

    /** Creates a table that ends with this connection, and returns its quoted name. */
    public String scratch(Task task, String purpose, String body) {
        String name = own(dialect.scratchName(
                "hivecdc_" + purpose + "_" + UUID.randomUUID().toString().substring(0, 8)));
        task.execute(dialect.createScratch(name, body));
        scratchTables.add(name);
        return name;
    }

    /** The same from its columns. */
    public String scratch(Task task, String purpose, Stream<WarehouseColumn> columns) {
        return scratch(task, purpose, columns.map(this::definition).collect(joining(", ", "(", ")")));
    }

    /** The same with an index on its key, if it can have one. */
    public String scratch(Task task, String purpose, List<WarehouseColumn> columns, List<WarehouseColumn> key) {
        return scratch(
                task,
                purpose,
                Stream.concat(columns.stream().map(this::definition), unique(key).stream())
                        .collect(joining(", ", "(", ")")));
    }

    /** Drops the scratch tables, which must not happen in a transaction. */
    void dropScratch() {
        Task drop = to("drop the staging tables", MAY_CREATE);
        while (!scratchTables.isEmpty()) {
            drop.execute(dialect.dropTable(scratchTables.removeLast()));
        }
    }

    public void analyze(Task task, String scratch) {
        task.perform(() -> dialect.analyze(scratch));
    }

    public WarehouseCell cell(WarehouseColumn column) {
        return new WarehouseCell(dialect, column);
    }

    public BulkLoader loader(String table, List<WarehouseColumn> columns) throws SQLException {
        return dialect.loader(
                table, columns.stream().map(column -> own(column.name())).toList(), columns);
    }

    /** Begins to write the rows of a scratch table into a user's table. */
    public Upsert upsert(WarehouseTable target, List<WarehouseColumn> columns, List<WarehouseColumn> key) {
        return new Upsert(this, dialect, target, columns, key);
    }

    /** Commits all of the work or none. After an {@link UnavailableException} it is unknown which. */
    public <T> T inTransaction(Supplier<T> work) {
        Connection connection = sql.connection();
        return to("commit the load", "Check the constraints and triggers of the table.")
                .run(() -> {
                    connection.setAutoCommit(false);
                    try {
                        T result = work.get();
                        connection.commit();
                        connection.setAutoCommit(true);
                        return result;
                    } catch (Throwable failure) {
                        try {
                            connection.rollback();
                            connection.setAutoCommit(true);
                        } catch (SQLException broken) {
                            failure.addSuppressed(broken);
                        }
                        throw failure;
                    }
                });
    }

    public Rehearsal rehearsal() {
        return new Rehearsal(this, dialect);
    }

    @Override
    public void close() {
        sql.jdbc().giveBack(() -> {
            // After a failed rollback, any further statement might commit half a load.
            if (sql.connection().getAutoCommit()) {
                dialect.end();
                dropScratch();
                sql.connection().setAutoCommit(autoCommit);
            }
        });
    }

    private WarehouseTable create(TableAddress address, List<String> elements) {
        requireShortName(address.name(), "Give the table a shorter one.");
        try {
            to("create " + address, MAY_CREATE).execute(dialect.createTable(sql.quote(address), elements));
        } catch (RefusedException maybeByRival) {
            return lookUp(address.typed()).orElseThrow(() -> maybeByRival);
        }
        return lookUp(address.typed())
                .orElseThrow(() -> ErrorCode.NOT_FOUND.refused(
                        "Created %s, but cannot see it. Check the user's rights.", address));
    }

    private WarehouseTable describe(TableAddress address) throws SQLException {
        return new WarehouseTable(address, sql.quote(address), dialect.columns(address), sql.primaryKey(address));
    }

    private Task describing(Object table) {
        return to("describe " + table, "Check that the user may read it.");
    }
}
