package io.hivecdc.database;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.hivecdc.database.registry.Dialects;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.failure.UnavailableException;
import io.hivecdc.model.watermark.CheckKind;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SQL that each dialect writes. SQLite reports each product's name here; the system tests run the real servers. */
class DialectTest {
    private final Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");

    DialectTest() throws SQLException {}

    @AfterEach
    void close() throws SQLException {
        sqlite.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        H2         | DATE      | DATE '2024-01-31'
        H2         | INSTANT   | TIMESTAMP '2024-01-31 08:30:00 +00:00'
        PostgreSQL | TIMESTAMP | TIMESTAMP '2024-01-31 08:30:00'
        PostgreSQL | INSTANT   | TIMESTAMPTZ '2024-01-31 08:30:00+00'
        MariaDB    | INSTANT   | CONVERT_TZ(TIMESTAMP '2024-01-31 08:30:00', '+00:00', @@session.time_zone)
        SQLite     | TIMESTAMP | '2024-01-31 08:30:00.000'
        Oracle     | TIMESTAMP | TO_DATE('2024-01-31 08:30:00', 'YYYY-MM-DD HH24:MI:SS')
        Teradata   | INSTANT   | TIMESTAMP '2024-01-31 08:30:00+00:00'
            DB2/NT64   | TIMESTAMP | TIMESTAMP '2024-01-31 08:30:00'
            Microsoft SQL Server | DATE      | CAST('2024-01-31' AS date)
            Microsoft SQL Server | TIMESTAMP | CAST('2024-01-31T08:30:00' AS datetime2)
            Microsoft SQL Server | INSTANT   | CAST('2024-01-31T08:30:00+00:00' AS datetimeoffset)
        """)
    void timeLiterals(String product, CheckKind kind, String literal) throws SQLException {
        assertThat(dialect(product)
                        .time(LocalDateTime.of(2024, 1, 31, 8, 30), kind)
                        .text())
                .isEqualTo(literal);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        H2          | 'a''b'             | X'00ff'
        MySQL       | _utf8mb4 X'612762' | X'00ff'
        Oracle      | 'a''b'             | HEXTORAW('00ff')
        Teradata    | 'a''b'             | '00ff'XB
        """)
    void textAndBinaryLiterals(String product, String text, String binary) throws SQLException {
        assertThat(dialect(product).textLiteral("a'b")).isEqualTo(text);
        assertThat(dialect(product).binaryLiteral(new byte[] {0, -1})).isEqualTo(binary);
    }

    @Test
    void sqlServerComparesAsciiAsVarcharAndKeepsABackslashBeforeALineBreak() throws SQLException {
        Dialect dialect = dialect("Microsoft SQL Server");

        assertThat(dialect.text("a'b"))
                .isEqualTo(new Sql("CAST('a''b' AS varchar(8000))", "CAST(? AS varchar(8000))", List.of("a'b")));
        assertThat(dialect.text("é\\\n")).isEqualTo(new Sql("N'é\\' + N'\n'", "?", List.of("é\\\n")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            H2          | DECIMAL   | DECIMAL      | 5  | -2   | decimal(7,0)   | c
        H2          | DECIMAL   | DECIMAL      | 39 | 0    | string         | c
        PostgreSQL  | NUMERIC   | NUMERIC      | 0  | 0    | decimal(38,18) | CAST(c AS text)
        PostgreSQL  | NUMERIC   | NUMERIC      | 5  | 2046 | decimal(7,0)   | CAST(c AS text)
        PostgreSQL  | DOUBLE    | MONEY        | 0  | 0    | decimal(22,3)  | CAST(CAST(c AS numeric) AS text)
        PostgreSQL  | CHAR      | BPCHAR       | 3  | 0    | string         | c
        PostgreSQL  | TIMESTAMP | TIMESTAMPTZ  | 35 | 6    | timestamp      | c
        PostgreSQL  | ARRAY     | _INT4        | 0  | 0    | string         | CAST(c AS text)
        MySQL       | BIT       | TINYINT      | 1  | 0    | smallint       | c + 0
        MySQL       | BIT       | BIT          | 64 | 0    | decimal(20,0)  | c + 0
        MySQL       | INTEGER   | INT UNSIGNED | 10 | 0    | bigint         | c
        MySQL       | TIMESTAMP | DATETIME     | 19 | 0    | timestamp      | CAST(c AS CHAR)
        MySQL       | BINARY    | GEOMETRY     | 0  | 0    | binary         | CAST(c AS BINARY)
        SQLite      | OTHER     | MEDIUMINT    | 0  | 0    | bigint         | c
        SQLite      | OTHER     | POINT        | 0  | 0    | string         | c
        Oracle      | NUMERIC   | NUMBER       | 0  | -127 | decimal(38,18) | c
        Oracle      | TIMESTAMP | DATE         | 7  | 0    | timestamp      | TO_CHAR(c, 'SYYYY-MM-DD HH24:MI:SS')
        Teradata    | DATE      | DATE         | 10 | 0    | date           | TO_CHAR(c, 'YYYY-MM-DD')
        Apache Hive | TIMESTAMP | TIMESTAMP    | 29 | 9    | timestamp      | CAST(c AS STRING)
        """)
    void sourceTypes(
            String product, JDBCType jdbcType, String name, int precision, int scale, String hiveType, String selected)
            throws SQLException {
        Mapping mapping = dialect(product)
                .mapping(new DeclaredType(jdbcType.getVendorTypeNumber(), name, precision, scale, true));
        assertThat(mapping.type()).hasToString(hiveType);
        assertThat(mapping.selection().apply("c")).isEqualTo(selected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        H2         | VARCHAR(4000)                  | CLOB                           | BLOB     | TIMESTAMP(6) | BOOLEAN
        PostgreSQL | text                           | text                           | bytea    | TIMESTAMP(6) | BOOLEAN
        MySQL      | longtext CHARACTER SET utf8mb4 | longtext CHARACTER SET utf8mb4 | longblob | datetime(6)  | tinyint(1)
        SQLite     | TEXT                           | TEXT                           | BLOB     | TIMESTAMP(6) | BOOLEAN
        """)
    void warehouseTypes(String product, String text, String document, String binary, String time, String truth)
            throws SQLException {
        WarehouseDialect warehouse = dialect(product).warehouse();
        assertThat(Stream.of(ColumnType.STRING, ColumnType.BINARY, ColumnType.TIMESTAMP, ColumnType.BOOLEAN))
                .map(type -> warehouse.column("c", type).declaration())
                .containsExactly(text, binary, time, truth);
        assertThat(warehouse.documentType()).isEqualTo(document);
    }

    @ParameterizedTest
    @CsvSource({
        "TEXT, false, false",
        "UUID, true, false",
        "money, true, false",
        "tinyint(1), false, true",
        "tinyint(4), false, false"
    })
    void aDeclaredTypeTellsHowTextIsRead(String declaration, boolean noEmptyValue, boolean numericBoolean)
            throws SQLException {
        Dialect dialect = dialect("SQLite");
        dialect.jdbc().execute("CREATE TABLE t (c " + declaration + ")");
        WarehouseColumn column =
                dialect.warehouse().columns(new TableAddress(null, null, "t")).getFirst();
        assertThat(column.hasNoEmptyValue()).isEqualTo(noEmptyValue);
        assertThat(column.isNumericBoolean()).isEqualTo(numericBoolean);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        PostgreSQL, 08006, 0,    true
        PostgreSQL, 40P01, 0,    true
        PostgreSQL, 42501, 0,    false
        PostgreSQL, HY000, 1205, false
        MySQL,      HY000, 1205, true
        MySQL,      23000, 1062, false
        SQLite,          , 5,    true
        SQLite,          , 19,   false
        """)
    void onlyATemporaryFailureIsRetried(String product, @Nullable String state, int code, boolean retriable)
            throws SQLException {
        Task task = new Task(dialect(product), "read orders", "Grant it.");
        assertThat(task.failed(new SQLException("no", state, code)))
                .isInstanceOf(retriable ? UnavailableException.class : RefusedException.class)
                .hasMessageStartingWith("Could not read orders: no. " + (retriable ? "Check that" : "Grant it."));
    }

    private Dialect dialect(String product) throws SQLException {
        DatabaseMetaData metadata =
                answering(DatabaseMetaData.class, sqlite.getMetaData(), "getDatabaseProductName", product);
        return Dialects.of(answering(Connection.class, sqlite, "getMetaData", metadata));
    }

    private static <T> T answering(Class<T> type, T real, String methodName, Object answer) {
        return Reflection.newProxy(
                type,
                (proxy, method, arguments) ->
                        method.getName().equals(methodName) ? answer : method.invoke(real, arguments));
    }
}
