package io.hivecdc.database.postgres;

import static java.util.stream.Collectors.joining;

import io.hivecdc.database.CheckColumn;
import io.hivecdc.database.DeclaredType;
import io.hivecdc.database.Dialect;
import io.hivecdc.database.Feature;
import io.hivecdc.database.LogDialect;
import io.hivecdc.database.Mapping;
import io.hivecdc.database.SourceColumn;
import io.hivecdc.database.Sql;
import io.hivecdc.database.TableAddress;
import io.hivecdc.database.WarehouseDialect;
import io.hivecdc.model.Cell;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Memory;
import io.hivecdc.model.value.TimeText;
import io.hivecdc.model.watermark.CheckKind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL. */
public final class PostgresDialect extends Dialect {

    /** A fetch holds about this many bytes for each of its rows, and one more row of any width. */
    private static final int BYTES_PER_ROW = 4096;

    private static final String TOO_WIDE = "hivecdc_width > " + Memory.WIDEST_ROW / BYTES_PER_ROW;

    private final boolean autoCommit;
    private boolean inBinary;

    public PostgresDialect(Connection connection) throws SQLException {
        super(connection, Feature.TEMPORARY_TABLES);
        autoCommit = connection.getAutoCommit();
    }

    @Override
    public WarehouseDialect warehouse() {
        return new PostgresWarehouse(this);
    }

    @Override
    public LogDialect log() {
        return new PostgresLog(this);
    }

    /** The E makes backslashes mean the same whatever standard_conforming_strings says. */
    @Override
    protected String textLiteral(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    @Override
    protected String binaryLiteral(byte[] bytes) {
        return "decode('" + HexFormat.of().formatHex(bytes) + "', 'hex')";
    }

    /** The driver streams only inside a transaction, and gives the session the JVM's zone. */
    @Override
    public void begin() throws SQLException {
        connection.setAutoCommit(false);
        jdbc.execute("SET LOCAL TIME ZONE 'UTC'; SET TRANSACTION READ ONLY");
    }

    /** Other queries stay text, because the server would keep each one's plan until the JVM has collected the statement. */
    @Override
    public void expectManyRows() {
        inBinary = true;
    }

    /** The driver prints what it has received in binary as Java does. */
    @Override
    public @Nullable String print(SourceColumn column, ResultSet row, int index) throws SQLException {
        String text = row.getString(index);
        return text == null
                ? null
                : switch (column.mapping().type().kind()) {
                    case BINARY -> {
                        byte[] bytes = row.getBytes(index);
                        yield "\\x" + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, SHOWN_LENGTH));
                    }
                    case FLOAT, DOUBLE -> text.replaceFirst("\\.0$", "");
                    default -> text;
                };
    }

    @Override
    protected Statement newStatement() throws SQLException {
        Statement statement = super.newStatement();
        if (inBinary) {
            PostgresDriver.of(connection).transferInBinary(statement);
        }
        return statement;
    }

    @Override
    public String beginSnapshot() throws SQLException {
        beginRepeatableRead();
        return jdbc.queryText("SELECT pg_export_snapshot()");
    }

    @Override
    public void joinSnapshot(String snapshot) throws SQLException {
        beginRepeatableRead();
        // A DDL statement that waits for the first session would make this one wait for ever.
        jdbc.execute("SET TRANSACTION SNAPSHOT " + textLiteral(snapshot) + "; SET LOCAL lock_timeout = '1min'");
    }

    private void beginRepeatableRead() throws SQLException {
        connection.rollback();
        begin();
        jdbc.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    }

    @Override
    public Optional<String> oneRowAfter(long skipped) {
        return Optional.of("LIMIT 1 OFFSET " + skipped);
    }

    @Override
    public Optional<String> wholeNumber(String sql) {
        return Optional.of("CAST(" + sql + " AS bigint)");
    }

    /** Unlike a cast, concat keeps the padding of a char(n). */
    @Override
    public Optional<String> digest(String sql, ColumnType type) {
        String bytes = type.equals(ColumnType.BINARY) ? sql : "convert_to(concat(" + sql + "), 'UTF8')";
        return wholeNumber("CAST('x' || encode(substr(sha256(" + bytes + "), 1, 4), 'hex') AS bit(28))");
    }

    @Override
    public void endTransaction() throws SQLException {
        connection.rollback();
        begin();
    }

    /** A transaction is listed before its first write, because now() gives its rows the time of its start. Any user may see these columns. */
    @Override
    public List<String> openTransactions() throws SQLException {
        return jdbc.firstFields(
                "SELECT l.pid || ' ' || l.virtualxid FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid"
                        + " WHERE l.locktype = 'virtualxid' AND l.mode = 'ExclusiveLock' AND a.datname = current_database()"
                        + " AND a.usesysid IS NOT NULL AND l.pid <> pg_backend_pid()");
    }

    @Override
    protected List<String> tableTypes() {
        return List.of("TABLE", "PARTITIONED TABLE");
    }

    @Override
    protected List<TableAddress> withoutPartitions(List<TableAddress> tables) throws SQLException {
        Set<List<String>> partitions = new HashSet<>(jdbc.rows("SELECT n.nspname, c.relname FROM pg_class c"
                + " JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relispartition"));
        return tables.stream()
                .filter(table -> !partitions.contains(Arrays.asList(table.schema(), table.name())))
                .toList();
    }

    @Override
    public Mapping literalMapping(SourceColumn column) {
        return Mapping.TEXT.selectedAs(sql -> "quote_literal(" + sql + ")");
    }

    @Override
    public @Nullable Sql value(SourceColumn column, ResultSet row, int index) throws SQLException {
        String literal = row.getString(index);
        return literal == null ? null : Sql.of(literal);
    }

    @Override
    public Optional<Padding> padding(List<SourceColumn> columns) {
        String bytes = columns.stream()
                .filter(SourceColumn::large)
                .map(column ->
                        " + LEAST(COALESCE(octet_length(" + column.selected() + "), 0), " + Cell.LONGEST_VALUE + ")")
                .collect(joining());
        String join = " CROSS JOIN LATERAL generate_series((CAST(0 AS bigint)" + bytes + ") / " + BYTES_PER_ROW
                + ", 0, -1) WITH ORDINALITY AS hivecdc_padding (hivecdc_width, hivecdc_copy)";
        return bytes.isEmpty() ? Optional.empty() : Optional.of(new Padding(join, "hivecdc_copy > 1"));
    }

    @Override
    public String capped(SourceColumn column, List<SourceColumn> columns) {
        return "CASE WHEN hivecdc_copy > 1 THEN NULL WHEN hivecdc_width < %1$s THEN %2$s ELSE substr(%2$s, 1, CASE WHEN %3$s THEN %4$s ELSE %5$s END) END"
                .formatted(
                        Cell.LONGEST_VALUE / BYTES_PER_ROW,
                        column.selected(),
                        TOO_WIDE,
                        SHOWN_LENGTH,
                        Cell.LONGEST_VALUE + 1);
    }

    @Override
    public Optional<String> isTooWide(List<SourceColumn> columns) {
        return Optional.of(TOO_WIDE).filter(wide -> columns.stream().anyMatch(SourceColumn::large));
    }

    @Override
    public List<String> columnNames(TableAddress table) throws SQLException {
        return jdbc.firstFields(
                "SELECT attname FROM pg_attribute WHERE attrelid = CAST(? AS regclass) AND attnum > 0 AND NOT attisdropped AND has_column_privilege(attrelid, attnum, 'SELECT') ORDER BY attnum",
                quote(table));
    }

    @Override
    protected boolean isLarge(DeclaredType type) {
        // Any function would take the trailing spaces off a char(n).
        return super.isLarge(type) && !type.name().matches("BPCHAR|UUID|INTERVAL|INET");
    }

    @Override
    public void end() throws SQLException {
        connection.rollback();
        connection.setAutoCommit(autoCommit);
    }

    @Override
    public Sql time(LocalDateTime time, CheckKind kind) {
        return kind == CheckKind.INSTANT
                ? Sql.of("TIMESTAMPTZ '" + TimeText.format(time) + "+00'")
                : super.time(time, kind);
    }

    /** The driver overrides the setting TimeZone, and initdb gives log_timezone the same value. */
    @Override
    public Optional<String> clockQuery() {
        return Optional.of("SELECT CAST(now() AT TIME ZONE current_setting('log_timezone') AS text)");
    }

    @Override
    protected Mapping mapping(DeclaredType type) {
        return PostgresTypes.mapping(type, super.mapping(type));
    }

    @Override
    protected boolean isInstant(DeclaredType type) {
        return type.name().equals("TIMESTAMPTZ");
    }

    @Override
    public CheckColumn checkColumn(SourceColumn column, CheckKind kind) {
        boolean timestamp = column.mapping().type().equals(ColumnType.TIMESTAMP);
        return super.checkColumn(timestamp ? column.with(PostgresTypes.CHECK_TIMESTAMP) : column, kind);
    }
}
