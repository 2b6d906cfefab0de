package io.hivecdc.system;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.hivecdc.sandbox.S3Server;
import io.hivecdc.sandbox.Sandbox;
import io.hivecdc.sandbox.flow.FlowFailedException;
import io.hivecdc.sandbox.flow.FlowRun;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Step;
import io.hivecdc.testing.TestClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

/**
 * Tests on a real Hive. All share one sandbox, which ends with the JVM. With {@code -Dhivecdc.test.home=DIRECTORY}
 * they use that sandbox and leave it running.
 */
abstract class SystemTest {
    private static final String KEPT_HOME = System.getProperty("hivecdc.test.home");
    private static final AtomicInteger TABLES = new AtomicInteger();

    /** On small tables the optimising compiler costs more time than it saves. */
    private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

    static final List<String> NIFI_OPTIONS =
            List.of("-Duser.timezone=America/Los_Angeles", S3Server.NO_METADATA, QUICK_COMPILER);
    static final Path PROJECT = Path.of(System.getProperty("hivecdc.root"));
    static final Sandbox SANDBOX = Sandbox.at(PROJECT, Path.of(KEPT_HOME == null ? "target/sandbox" : KEPT_HOME))
            .withOptions(NIFI_OPTIONS, hiveOptions());
    /** Test classes run several at a time, and those that use NiFi take turns by this lock. */
    static final String NIFI = "NiFi";

    static final String DATABASE = "t" + UUID.randomUUID().toString().substring(0, 8);

    static volatile Database hive;

    static {
        if (KEPT_HOME == null) {
            Runtime.getRuntime().addShutdownHook(new Thread(SANDBOX::down));
        }
    }

    @TempDir
    Path directory;

    Database sqlite;
    final TestClock clock = new TestClock();

    /** A comparison would hide the faults of a poll, so a test must say that it expects one to mend rows. */
    boolean expectsDrift;

    private final List<MockFlow> flows = new ArrayList<>();

    @BeforeAll
    static synchronized void startHive() {
        String url = Engines.start(SANDBOX);
        if (hive == null) {
            hive = new Database(url);
            hive.execute("CREATE DATABASE " + DATABASE, "CREATE DATABASE " + DATABASE + "_hivecdc");
        }
    }

    @BeforeEach
    void createSource() {
        sqlite = Database.sqlite(directory);
    }

    @AfterEach
    void closeFlows() {
        flows.forEach(MockFlow::close);
        if (!expectsDrift) {
            assertThat(flows.stream().mapToLong(MockFlow::mendedRows).sum())
                    .as("rows that no poll has brought")
                    .isZero();
        }
    }

    /** {@code -Dhivecdc.test.hive.options} takes the place of the quick compiler. */
    private static List<String> hiveOptions() {
        List<String> options = new ArrayList<>(List.of(
                "-Xms2g",
                "-XX:ReservedCodeCacheSize=400m",
                // Derby makes a class of each statement, and each growth of their space costs a full collection.
                "-XX:MetaspaceSize=512m",
                // Derby does not wait for the disk. Its data still survives a kill of the process.
                "-Dderby.system.durability=test",
                "-Dderby.locks.deadlockTimeout=2"));
        options.addAll(S3Server.hiveOptions());
        options.addAll(Splitter.on(' ')
                .omitEmptyStrings()
                .splitToList(System.getProperty("hivecdc.test.hive.options", QUICK_COMPILER)));
        return options;
    }

    /** Returns a folder of public test data. Without it a test is skipped, except in CI. */
    static Path publicData(String name) {
        Path folder = PROJECT.resolve(System.getProperty("hivecdc.test.data", "../shared/data"))
                .resolve(name);
        assumeTrue(
                Files.isDirectory(folder) || System.getenv("CI") != null,
                "Found no " + folder + ". Name the folder above it with -Dhivecdc.test.data.");
        return folder;
    }

    static String newTarget() {
        return DATABASE + ".table" + TABLES.incrementAndGet();
    }

    /** Set by {@link OnBothEngines}. */
    @Parameter
    String engine = "Automatic";

    MockFlow flow(Database source, String table) {
        return flow(source, table, newTarget());
    }

    MockFlow flow(Database source, String table, String target) {
        MockFlow flow = new MockFlow(source, table, hive.url(), storage(), target, clock);
        flow.mergeIn(engine);
        flows.add(flow);
        return flow;
    }

    /** Returns the properties of a new flow's storage service. */
    Map<String, String> storage() {
        return Map.of("Root Directory", SANDBOX.storageRoot().toString());
    }

    /** Runs a shipped flow in NiFi for one cycle, and returns the tickets that reached its end. */
    static List<Map<String, String>> run(String flow, Map<String, String> parameters) {
        Path definition = PROJECT.resolve("flows").resolve(flow);
        try {
            return FlowRun.run(SANDBOX, definition, parameters);
        } catch (FlowFailedException failed) {
            if (!Step.isDeadlock(failed.getMessage())) {
                throw failed;
            }
            return FlowRun.run(SANDBOX, definition, parameters);
        }
    }

    /** Compares many rows in any order, and shows only a few that differ. */
    static void assertSameRows(String what, List<String> actual, List<String> expected) {
        Multiset<String> found = HashMultiset.create(actual);
        Multiset<String> wanted = HashMultiset.create(expected);
        assertThat(Multisets.difference(wanted, found).stream().limit(3))
                .as(
                        "missing from %s, which has %s",
                        what,
                        Multisets.difference(found, wanted).stream().limit(3).toList())
                .isEmpty();
        assertThat(Multisets.difference(found, wanted).stream().limit(3))
                .as("extra in %s", what)
                .isEmpty();
    }

    static List<String> published(MockFlow flow, String columns) {
        return hive.rows("SELECT " + columns + " FROM " + flow.target);
    }

    static List<String> reconciled(MockFlow flow, String columns) {
        return hive.rows("SELECT " + columns + " FROM " + flow.target + "_reconciled");
    }

    /** Returns the name of the helper table with this suffix. */
    static String helper(MockFlow flow, String suffix) {
        return flow.target.replace(".", "_hivecdc.") + suffix;
    }

    static List<String> columnsOf(String table) {
        return hive.rows("DESCRIBE " + table).stream()
                .map(row -> row.replace('|', ' ').strip())
                .toList();
    }

    /** Runs a cycle, after which both published objects must hold these rows. */
    static void assertCycleGives(MockFlow flow, String columns, String... rows) {
        flow.cycle().success();
        assertThat(published(flow, columns)).containsExactlyInAnyOrder(rows);
        assertThat(reconciled(flow, columns)).containsExactlyInAnyOrder(rows);
    }

    /** Returns the data files of a table's generations, each with its size and time. */
    static Set<String> generationFiles(MockFlow flow) {
        Path generations = flow.home().resolve("generations");
        try (Stream<Path> paths = Files.walk(generations)) {
            return paths.map(Path::toFile)
                    .filter(file -> file.isFile() && !file.getName().matches("[._].*"))
                    .map(file ->
                            generations.relativize(file.toPath()) + " " + file.length() + " " + file.lastModified())
                    .collect(toCollection(TreeSet::new));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static boolean hiveHolds(String table, String columns, List<String> rows) {
        try {
            return Set.copyOf(hive.rows("SELECT " + columns + " FROM " + table)).equals(Set.copyOf(rows));
        } catch (IllegalStateException notMadeYet) {
            return false;
        }
    }

    /** The limit only keeps a broken flow from hanging the build. */
    static void await(BooleanSupplier condition) throws InterruptedException {
        for (int attempt = 0; !condition.getAsBoolean(); attempt++) {
            assertThat(attempt).as("attempts to see the flow get there").isLessThan(1200);
            Thread.sleep(250);
        }
    }
}
