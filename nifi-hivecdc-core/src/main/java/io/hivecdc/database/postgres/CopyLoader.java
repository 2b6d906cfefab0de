package io.hivecdc.database.postgres;

import io.hivecdc.database.BulkLoader;
import io.hivecdc.database.BulkText;
import io.hivecdc.database.WarehouseCell;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's COPY. */
final class CopyLoader implements BulkLoader {
    private final Connection connection;
    private final String statement;
    private final PostgresDriver driver;
    private @Nullable OutputStream copy;
    private @Nullable BulkText text;

    CopyLoader(Connection connection, String statement) throws SQLException {
        this.connection = connection;
        this.statement = statement;
        this.driver = PostgresDriver.of(connection);
    }

    @Override
    public String method() {
        return "COPY";
    }

    @Override
    public void add(List<WarehouseCell> row) throws SQLException {
        try {
            if (text == null) {
                Class<?> api = driver.load("PGConnection");
                copy = (OutputStream) driver.load("copy.PGCopyOutputStream")
                        .getConstructor(api, String.class)
                        .newInstance(connection.unwrap(api), statement);
                text = new BulkText(copy, "\\\\x");
            }
            text.write(row);
        } catch (IOException | ReflectiveOperationException failure) {
            throw PostgresDriver.causeOf(failure);
        }
    }

    @Override
    public long send() throws SQLException {
        if (copy == null || text == null) {
            return 0;
        }
        try {
            text.flush();
            long rows = (Long) copy.getClass().getMethod("endCopy").invoke(copy);
            copy = null;
            text = null;
            return rows;
        } catch (IOException | ReflectiveOperationException failure) {
            throw PostgresDriver.causeOf(failure);
        }
    }

    /** Until its COPY has ended, the connection makes every other statement wait. */
    @Override
    public void close() throws SQLException {
        try {
            if (copy != null && (Boolean) copy.getClass().getMethod("isActive").invoke(copy)) {
                copy.getClass().getMethod("cancelCopy").invoke(copy);
            }
        } catch (ReflectiveOperationException failure) {
            throw PostgresDriver.causeOf(failure);
        }
    }
}
