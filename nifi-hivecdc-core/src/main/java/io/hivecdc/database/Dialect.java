package io.hivecdc.database;

import static java.util.stream.Collectors.joining;

import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Memory;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.watermark.CheckKind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Standard SQL and JDBC for one connection: types and reading. A subclass says where a database
 * differs. What only writing needs is in its {@link #warehouse}.
 */
public class Dialect extends Literals {
    private static final int FETCH_SIZE = 1000;
    /** The name under which a user's query stands after FROM. */
    public static final String ALIAS = "hivecdc_source";

    /** What is read of the values of a row that is too wide, so that a message can name it. */
    protected static final int SHOWN_LENGTH = 200;

    /**
     * Empty rows that a query adds after each wide row, and that the reader skips. A driver fetches a fixed number of
     * rows at a time, so the padding limits how many wide rows are in memory.
     *
     * @param join what adds them, after the table
     * @param condition SQL that is true of them
     */
    public record Padding(String join, String condition) {}

    protected final Connection connection;
    protected final Jdbc jdbc;

    public Dialect(Connection connection, Feature... features) throws SQLException {
        this(connection, connection.getMetaData().getIdentifierQuoteString(), features);
    }

    protected Dialect(Connection connection, @Nullable String quote, Feature... features) {
        super(quote, features);
        this.connection = connection;
        this.jdbc = new Jdbc(connection, has(Feature.NATIONAL_TEXT));
    }

    public final Connection connection() {
        return connection;
    }

    public final Jdbc jdbc() {
        return jdbc;
    }

    /** Returns a new dialect for writing on the same connection. */
    public WarehouseDialect warehouse() {
        return new WarehouseDialect(this);
    }

    /** Returns what is known of the database's log, or refuses a database whose log is not read. */
    public LogDialect log() throws SQLException {
        throw ErrorCode.UNSUPPORTED_TABLE.refused(
                "Only the logs of PostgreSQL, MySQL and MariaDB can be read. Poll this database with schema-to-hive.json.");
    }

    /** Prepares the connection for streaming and for reading instants as UTC. */
    public void begin() throws SQLException {}

    /** Undoes {@link #begin}, because the connection goes back to a pool that others use. */
    public void end() throws SQLException {}

    /** Starts a snapshot that other sessions can join, and returns its name. Null if the database has none. */
    public @Nullable String beginSnapshot() throws SQLException {
        return null;
    }

    public void joinSnapshot(String snapshot) throws SQLException {}

    /** Starts a snapshot for this session alone. Returns false if the database has none for the tables of that FROM clause. */
    public boolean beginOwnSnapshot(String from) throws SQLException {
        return false;
    }

    /** Returns the schema of a table that is named without one; in a database that has none, the catalog. */
    public @Nullable String currentSchema() throws SQLException {
        return hasSchemas() ? connection.getSchema() : connection.getCatalog();
    }

    public final boolean hasSchemas() throws SQLException {
        return connection.getMetaData().supportsSchemasInDataManipulation();
    }

    /** Returns the driver's names for the kinds of table that a listing includes. */
    protected List<String> tableTypes() {
        return List.of("TABLE");
    }

    /** Refuses a database whose lack of tables shows that its URL is wrong. */
    public void requireTables() throws SQLException {}

    /** Removes the tables that are partitions of another table. */
    protected List<TableAddress> withoutPartitions(List<TableAddress> tables) throws SQLException {
        return tables;
    }

    /** Returns a query for the wall clock of the server's own zone, where that can be known. */
    public Optional<String> clockQuery() {
        return Optional.empty();
    }

    /** Ends the session's transaction, so that a series of short statements holds none open for long. */
    public void endTransaction() throws SQLException {}

    /** Names the other sessions' open transactions, where the database tells. Each keeps its name while it lasts. */
    public List<String> openTransactions() throws SQLException {
        return List.of();
    }

    /** Returns the end of a sorted query that leaves one row, after skipping some. Empty if the database has no such clause. */
    public Optional<String> oneRowAfter(long skipped) {
        return Optional.empty();
    }

    /** Returns SQL for a whole number that is at least 64 bits wide and takes the operator %. Empty if there is none. */
    public Optional<String> wholeNumber(String sql) {
        return Optional.empty();
    }

    /** Returns SQL for the first 28 bits of the SHA-256 of a binary value, or of any other as text in UTF-8. Empty if there is none. */
    public Optional<String> digest(String sql, ColumnType type) {
        return Optional.empty();
    }

    /** Returns the unit to which the upper limit of a watermark is rounded down. */
    public ChronoUnit ceilingUnit() {
        return ChronoUnit.NANOS;
    }

    /** Runs a query whose result is small enough for memory. */
    public final OpenQuery query(Sql query) throws SQLException {
        return stream(query, 0);
    }

    /** Runs a query whose rows are fetched as they are read. */
    public final OpenQuery stream(Sql query, int fetchSize) throws SQLException {
        PreparedStatement prepared = query.isBindable()
                ? jdbc.prepare(
                        query.marked() + endOfBoundQuery(), query.parameters().toArray())
                : null;
        Statement statement = prepared == null ? newStatement() : prepared;
        try {
            if (fetchSize != 0) {
                statement.setFetchSize(fetchSize);
            }
            return new OpenQuery(
                    statement, prepared == null ? statement.executeQuery(query.text()) : prepared.executeQuery());
        } catch (SQLException failure) {
            statement.close();
            throw failure;
        }
    }

    /** Announces that the next queries are few and read a whole table, which is worth a costlier start. */
    public void expectManyRows() {}

    /** Returns a value of a read as the source prints it; null for NULL. */
    public @Nullable String print(SourceColumn column, ResultSet row, int index) throws SQLException {
        return row.getString(index);
    }

    protected Statement newStatement() throws SQLException {
        return connection.createStatement();
    }

    protected String endOfBoundQuery() {
        return "";
    }

    public int fetchSize(int columns) throws SQLException {
        return Math.min(FETCH_SIZE, Memory.bufferedRows(columns));
    }

    /**
     * Returns the expression that selects a large column. It truncates an oversized value to one unit past the limit,
     * so that the reader can refuse the value without fetching all of it. In a row that {@link #isTooWide}, it may cut any value short.
     *
     * @param columns all that are read
     */
    public String capped(SourceColumn column, List<SourceColumn> columns) {
        return column.selected();
    }

    /** Returns SQL that is true of a row past {@link Memory#WIDEST_ROW}, if the driver would fetch such a row whole. */
    public Optional<String> isTooWide(List<SourceColumn> columns) {
        return Optional.empty();
    }

    /** Tells whether the driver fetches a fixed number of rows however wide they are, and lets an open result change that number. */
    public boolean resizesFetches() {
        return false;
    }

    /** Returns the padding for a driver that fetches a fixed number of rows, however wide they are. */
    public Optional<Padding> padding(List<SourceColumn> columns) {
        return Optional.empty();
    }

    /** Returns the names of the columns that the user may read, also of those that {@code SELECT *} leaves out. It may return none. */
    public List<String> columnNames(TableAddress table) throws SQLException {
        return StandardJdbc.columnNames(connection, table);
    }

    /**
     * Describes columns of a table.
     *
     * @param key the source names of its key columns
     * @param names some of {@link #columnNames}; none for those of {@code SELECT *}
     */
    public List<SourceColumn> columns(TableAddress table, List<String> key, List<String> names) throws SQLException {
        return described(
                names.isEmpty() ? "*" : names.stream().map(this::quote).collect(joining(", ")),
                quote(table),
                (metadata, i) -> metadata.isNullable(i) != ResultSetMetaData.columnNoNulls);
    }

    /** Describes the columns of a query. All count as nullable, because drivers do not account for outer joins. */
    public List<SourceColumn> queryColumns(String from) throws SQLException {
        return described("*", from, (metadata, i) -> true);
    }

    private interface Nullability {
        boolean of(ResultSetMetaData metadata, int column) throws SQLException;
    }

    private List<SourceColumn> described(String selected, String from, Nullability nullability) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT " + selected + " FROM " + from + " WHERE 1 = 0")) {
            ResultSetMetaData metadata = none.getMetaData();
            List<SourceColumn> columns = new ArrayList<>();
            for (int i = 1; i <= metadata.getColumnCount(); i++) {
                DeclaredType type = new DeclaredType(
                        metadata.getColumnType(i),
                        metadata.getColumnTypeName(i).toUpperCase(Locale.ROOT),
                        metadata.getPrecision(i),
                        metadata.getScale(i),
                        isSigned(metadata, i));
                columns.add(column(label(metadata, i), type, nullability.of(metadata, i)));
            }
            return columns;
        }
    }

    protected String label(ResultSetMetaData metadata, int column) throws SQLException {
        return metadata.getColumnLabel(column);
    }

    protected boolean isSigned(ResultSetMetaData metadata, int column) throws SQLException {
        return metadata.isSigned(column);
    }

    protected final SourceColumn column(String name, DeclaredType type, boolean nullable) {
        Mapping mapping = mapping(type);
        boolean bytes =
                mapping.type().equals(ColumnType.STRING) || mapping.type().equals(ColumnType.BINARY);
        return new SourceColumn(
                name,
                Column.hiveName(name),
                quote(name),
                nullable,
                bytes && isLarge(type),
                mapping,
                checkKind(type, mapping.type()),
                null,
                null);
    }

    public SourceColumn retyped(SourceColumn column, ColumnType type) {
        return column.as(type, column.checkKind());
    }

    protected boolean isLarge(DeclaredType type) {
        return StandardJdbc.isLarge(type);
    }

    /** Returns the source names of columns that no two rows share, by the table's declaration. */
    public List<String> primaryKey(TableAddress table) throws SQLException {
        return StandardJdbc.primaryKey(connection, table);
    }

    /** Maps a source type to a Hive type. A type that Hive lacks is read as text. */
    protected Mapping mapping(DeclaredType type) {
        return StandardJdbc.mapping(type);
    }

    protected @Nullable CheckKind checkKind(DeclaredType declared, ColumnType type) {
        return switch (type.kind()) {
            case TIMESTAMP -> isInstant(declared) ? CheckKind.INSTANT : CheckKind.TIMESTAMP;
            case DATE -> CheckKind.DATE;
            case SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL -> CheckKind.NUMBER;
            case BOOLEAN, STRING, BINARY -> null;
        };
    }

    protected boolean isInstant(DeclaredType type) {
        return type.jdbcType() == Types.TIMESTAMP_WITH_TIMEZONE;
    }

    public CheckColumn checkColumn(SourceColumn column, CheckKind kind) {
        return new CheckColumn(column, kind, column.sql(), column.mapping());
    }

    /** Returns a query for a check value up to which every transaction has ended, if the database knows one. */
    public Optional<String> committedQuery(CheckColumn check) {
        return Optional.empty();
    }

    /** Tells whether the same statement may succeed later. */
    protected boolean isRetriable(SQLException failure) {
        return StandardJdbc.isRetriable(failure);
    }
}
