package io.hivecdc.secured;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivecdc.hive.WriteSettings;
import io.hivecdc.sandbox.Sandbox;
import io.hivecdc.sandbox.flow.FlowRun;
import io.hivecdc.services.HiveConnectionPool;
import io.hivecdc.testing.Database;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The shipped flow in a real NiFi as nifi, with a Hive that runs as hive and refuses our SETs, on HDFS with Kerberos. */
@ResourceLock(Servers.MACHINE)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KerberosCheck {
    private final Services services = new Services();
    private Sandbox sandbox;
    private Hdfs hdfs;
    private Path flow;
    private String root;
    private String binary;
    private String http;
    private String discovered;
    private HiveConnectionPool reader;
    private HiveConnectionPool idle;
    private Connection heldOverHttp;
    private Instant loggedIn;
    private Orders orders;

    @BeforeAll
    void start() throws IOException {
        hdfs = Hdfs.secured();
        int httpPort = Servers.freePort();
        String zooKeeper = Servers.zooKeeper();
        sandbox = Servers.sandbox(
                "kerberos",
                httpPort,
                zooKeeper,
                Map.of(
                        "hive.server2.authentication", "KERBEROS",
                        "hive.server2.authentication.kerberos.principal", Realm.HIVE,
                        "hive.server2.authentication.kerberos.keytab", Realm.keytab(Realm.HIVE),
                        "hive.server2.thrift.sasl.qop", "auth-conf",
                        "hive.conf.restricted.list",
                                "hive.stats.,hive.tez.,hive.exec.,hive.optimize.,hive.mapjoin.,tez.,orc.,mapreduce."),
                Realm.clientOptions(),
                Realm.serverOptions());
        Files.copy(hdfs.site(), sandbox.hive().configurationDirectory().resolve("core-site.xml"));
        Files.copy(hdfs.site(), sandbox.hive().configurationDirectory().resolve("hdfs-site.xml"));
        KerberosNar.install(sandbox);
        sandbox.up();
        flow = KerberosNar.withLogin(sandbox, Servers.PROJECT.resolve("flows/database-to-hive.json"), "nifi");
        root = hdfs.newRoot("nifi");
        hdfs.admitHive(root);

        int port = URI.create(sandbox.hive().url().substring("jdbc:".length())).getPort();
        binary = "jdbc:hive2://localhost:" + port + "/default;principal=hive/_HOST@EXAMPLE.COM";
        // Without the cookie, each request needs a ticket.
        http = "jdbc:hive2://localhost:" + httpPort + "/default;principal=" + Realm.HIVE
                + ";transportMode=http;httpPath=cliservice;cookieAuth=false";
        discovered =
                "jdbc:hive2://" + zooKeeper + "/default;serviceDiscoveryMode=zooKeeper;zooKeeperNamespace=hiveserver2";
        reader = services.hive(binary, Realm.login("other"));
        idle = services.hive(binary, Realm.login("nifi"));
        heldOverHttp = services.hive(http, Realm.login("other")).getConnection();
        loggedIn = Instant.now();
    }

    @BeforeEach
    void createSource(@TempDir Path directory) {
        orders = new Orders(directory);
    }

    @AfterAll
    void stop() {
        services.close();
        if (sandbox != null) {
            sandbox.down();
        }
    }

    @Test
    @Order(1)
    void theServerRefusesEverySettingThatAnInsertAsksFor() throws SQLException {
        WriteSettings all = WriteSettings.forFiles(1 << 30, 1 << 20)
                .intoPartitions(300)
                .unsorted()
                .withReducers(2);

        try (Statement statement = heldOverHttp.createStatement()) {
            assertThat(all.values())
                    .isNotEmpty()
                    .allSatisfy((key, value) -> assertThatThrownBy(() -> statement.execute("SET " + key + "=" + value))
                            .isInstanceOf(SQLException.class)
                            .hasMessageContaining("Cannot modify " + key));
        }
    }

    @Test
    @Order(2)
    void aPlainTableIsKeptCurrentAndWhatHiveWroteIsPurged() throws Exception {
        for (String url : List.of(binary, http, discovered)) {
            assertCycleGivesTheSource(
                    url,
                    "sales.plain",
                    Map.of("Parallel Reads", "3", "Merge Engine", url.equals(discovered) ? "Embedded" : "Hive"));
            orders.change();
        }

        FileStatus[] generations = hdfs.as(
                "nifi", files -> files.globStatus(Hdfs.path(root + "/hivecdc-tables/sales/plain/*/generations/*")));
        assertThat(Stream.of(generations).map(found -> found.getPath().getName() + " of " + found.getOwner()))
                .containsExactly("2 of hive", "3 of nifi");
        assertThatIOException()
                .isThrownBy(() -> hdfs.as(Realm.HIVE, files -> files.listStatus(Hdfs.path(root + "/hivecdc-ledger"))))
                .withMessageContaining("Permission denied: user=hive");
    }

    @Test
    @Order(3)
    void aTableOfMorePartitionsThanOneInsertMayWriteIsKeptCurrent() throws SQLException {
        Map<String, String> partitioned = Map.of("Partition Columns", "shop", "Merge Engine", "Hive");
        assertCycleGivesTheSource(binary, "sales.partitioned", partitioned);
        orders.change();
        assertCycleGivesTheSource(binary, "sales.partitioned", partitioned);
    }

    @Test
    @Order(4)
    void aDirectoryThatHiveMayNotUseIsNamedAndNothingIsLost() throws Exception {
        String closed = hdfs.newRoot("nifi");
        Map<String, String> storage = Map.of("Storage Directory", closed);
        assertThatThrownBy(() -> assertCycleGivesTheSource(binary, "sales.late", storage))
                .hasMessageContaining("Permission denied: user=hive");

        hdfs.admitHive(closed);

        assertCycleGivesTheSource(binary, "sales.late", storage);
    }

    @Test
    @Order(5)
    void poolsKeepTheirOwnUsersPastTheirTicketsExpiry() throws Exception {
        Realm.outliveTicketsOf(loggedIn);

        try (Connection first = idle.getConnection()) {
            assertThat(Database.rows(first, "SELECT logged_in_user()")).containsExactly("nifi");
        }
        assertThat(Database.rows(heldOverHttp, "SELECT logged_in_user()")).containsExactly("other");
    }

    private void assertCycleGivesTheSource(String url, String target, Map<String, String> more) throws SQLException {
        Map<String, String> parameters = orders.parameters(url, target);
        parameters.put("Storage Directory", root);
        parameters.put("Hadoop Configuration Files", hdfs.site().toString());
        parameters.putAll(more);

        FlowRun.run(sandbox, flow, parameters);

        try (Connection hive = reader.getConnection()) {
            // Hive reads the first straight from the files, and the others through Tez.
            for (String from : List.of(target, target + " ORDER BY id", target + "_reconciled")) {
                assertThat(Database.rows(hive, "SELECT " + Orders.COLUMNS + " FROM " + from))
                        .as(from)
                        .containsExactlyInAnyOrderElementsOf(orders.rows());
            }
        }
    }
}
