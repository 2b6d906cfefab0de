package io.hivecdc.database.teradata;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.hivecdc.database.DeclaredType;
import io.hivecdc.database.Dialect;
import io.hivecdc.database.Feature;
import io.hivecdc.database.Mapping;
import io.hivecdc.database.Sql;
import io.hivecdc.database.TableAddress;
import io.hivecdc.database.ValueReader;
import io.hivecdc.database.WarehouseDialect;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.value.Captured;
import io.hivecdc.model.watermark.CheckKind;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;

/** Teradata, by the metadata that its driver documents. */
public final class TeradataDialect extends Dialect {
    private static final String MICROSECONDS = "YYYY-MM-DD HH24:MI:SS.FF6";

    /** The server pads a CHAR to its width in bytes, which depends on the session's character set. */
    private static final Mapping UNPADDED = Mapping.fromText(
            ColumnType.STRING,
            (cell, text) ->
                    cell.setBytes(CharMatcher.is(' ').trimTrailingFrom(text).getBytes(UTF_8)));

    /** The driver's default session has ASCII. It sends 0x1A for a character that it lacks, and garbles others. */
    private static final CharMatcher SAFE_IN_ASCII =
            CharMatcher.ascii().and(CharMatcher.isNot('\032')).precomputed();

    private final boolean isUnicode;

    public TeradataDialect(Connection connection) throws SQLException {
        super(connection, Feature.BOUND_VALUES, Feature.PLAIN_BACKSLASH, Feature.TIMES_AS_TEXT);
        isUnicode = Strings.nullToEmpty(connection.getMetaData().getURL()).matches("(?is).*\\bCHARSET=UTF(8|16)\\b.*");
    }

    @Override
    public WarehouseDialect warehouse() {
        return new TeradataWarehouse(this, isUnicode);
    }

    /** Teradata hides no column. */
    @Override
    public List<String> columnNames(TableAddress table) {
        return List.of();
    }

    @Override
    public String currentSchema() throws SQLException {
        return jdbc.queryText("SELECT DATABASE").strip();
    }

    /** The label is the column's TITLE, where it has one. */
    @Override
    protected String label(ResultSetMetaData metadata, int column) throws SQLException {
        return metadata.getColumnName(column);
    }

    @Override
    public Sql time(LocalDateTime time, CheckKind kind) {
        return Sql.of(
                super.time(time.truncatedTo(ChronoUnit.MICROS), kind).text().replace(" +", "+"));
    }

    @Override
    protected String binaryLiteral(byte[] bytes) {
        return "'" + HexFormat.of().formatHex(bytes) + "'XB";
    }

    /** Times are read as text of a stated format: a column has its own, and the driver would use the JVM's zone. */
    @Override
    protected Mapping mapping(DeclaredType type) {
        if (isInstant(type)) {
            return Mapping.TIMESTAMP_TEXT.formattedAs(MICROSECONDS + "TZH:TZM");
        }
        return switch (type.jdbcType()) {
            case Types.CHAR -> checked(UNPADDED);
            case Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB, Types.OTHER, Types.SQLXML ->
                checked(super.mapping(type));
            case Types.DATE -> Mapping.DATE_TEXT.formattedAs("YYYY-MM-DD");
            case Types.TIMESTAMP -> Mapping.TIMESTAMP_TEXT.formattedAs(MICROSECONDS);
            default -> super.mapping(type);
        };
    }

    @Override
    protected boolean isInstant(DeclaredType type) {
        return type.name().equals("TIMESTAMP WITH TIME ZONE");
    }

    private Mapping checked(Mapping text) {
        ValueReader onlyAscii = (row, index, cell) -> {
            Captured captured = new Captured();
            text.reader().read(row, index, captured);
            if (!(captured.value() instanceof byte[] bytes)) {
                cell.setNull();
                return;
            }
            String value = new String(bytes, UTF_8);
            if (!SAFE_IN_ASCII.matchesAllOf(value)) {
                throw ErrorCode.INVALID_SETTING.refused(
                        "The source has text that is not ASCII, and Teradata's session would garble it. Add CHARSET=UTF8 to the URL of its pool.");
            }
            cell.setBytes(bytes);
        };
        return isUnicode ? text : Mapping.plain(text.type(), onlyAscii).selectedAs(text.selection());
    }
}
