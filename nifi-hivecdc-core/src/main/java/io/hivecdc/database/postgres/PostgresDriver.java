package io.hivecdc.database.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** The driver's own interfaces. It belongs to the user's pool and its class loader, so only reflection reaches them. */
record PostgresDriver(ClassLoader classes) {
    private static final int NEVER_PREPARE = 0;
    private static final int ALWAYS_BINARY = -1;

    static PostgresDriver of(Connection connection) throws SQLException {
        // Pools wrap connections and statements, but not arrays.
        return new PostgresDriver(
                connection.createArrayOf("int4", new Object[0]).getClass().getClassLoader());
    }

    Class<?> load(String name) throws ClassNotFoundException {
        return classes.loadClass("org.postgresql." + name);
    }

    /** That needs a statement which is prepared on the server, so it heeds a URL that forbids those, as for PgBouncer. */
    void transferInBinary(Statement statement) throws SQLException {
        try {
            Class<?> api = load("PGStatement");
            Object own = statement.isWrapperFor(api) ? statement.unwrap(api) : null;
            if (own != null && !api.getMethod("getPrepareThreshold").invoke(own).equals(NEVER_PREPARE)) {
                api.getMethod("setPrepareThreshold", int.class).invoke(own, ALWAYS_BINARY);
            }
        } catch (ClassNotFoundException anotherDriver) {
            // Text gives the same values.
        } catch (ReflectiveOperationException failure) {
            throw causeOf(failure);
        }
    }

    static SQLException causeOf(Exception failure) {
        return failure.getCause() instanceof SQLException cause ? cause : new SQLException(failure);
    }
}
