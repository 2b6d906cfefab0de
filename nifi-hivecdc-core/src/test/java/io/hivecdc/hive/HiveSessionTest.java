package io.hivecdc.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import io.hivecdc.model.failure.UnavailableException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HiveSessionTest {
    @Test
    void aSilentServerIsWaitedForOnce() {
        AtomicInteger waits = new AtomicInteger();
        HiveSession session =
                HiveSession.open(() -> Reflection.newProxy(Connection.class, (proxy, method, arguments) -> {
                    waits.incrementAndGet();
                    throw new SQLException("Read timed out", "08S01", new SocketTimeoutException());
                }));

        assertThatThrownBy(() -> session.runningTextOf("Query").insert("INSERT", WriteSettings.PLAIN))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("Read timed out");
        assertThatThrownBy(() -> session.execute("DROP")).isInstanceOf(UnavailableException.class);
        assertThat(waits).hasValue(1);
    }

    @Test
    void aFullDiskIsNamedAsTheCause() {
        Statement failing = Reflection.newProxy(Statement.class, (proxy, method, arguments) -> {
            if (method.getName().equals("execute")) {
                throw new SQLException(
                        "Vertex failed: org.apache.hadoop.fs.FSError: java.io.IOException: No space left on device",
                        "08S01");
            }
            return null;
        });
        HiveSession session =
                HiveSession.open(() -> Reflection.newProxy(Connection.class, (proxy, method, arguments) -> failing));
        assertThatThrownBy(() -> session.execute("INSERT"))
                .hasMessageStartingWith("A disk is full")
                .hasMessageNotContaining("HiveServer2");
    }
}
