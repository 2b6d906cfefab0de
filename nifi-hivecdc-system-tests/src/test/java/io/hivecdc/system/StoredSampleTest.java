package io.hivecdc.system;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.hivecdc.processors.TrackWatermark;
import io.hivecdc.services.DatabaseLedger;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.Manager;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.SourcePool;
import io.hivecdc.testing.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.nifi.reporting.InitializationException;
import org.apache.nifi.util.TestRunner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What a release has stored must go on. Each test opens a sample that the release wrote, once for each folder in
 * {@code src/test/stored}, and also holds the steps that wrote it. Samples are never changed. For a new format, run
 * the steps with {@code -Dhivecdc.store=NAME}.
 */
@ParameterizedClass
@MethodSource("formats")
abstract class StoredSampleTest {
    /** The samples share their Hive database, so the tests that open them in Hive take turns by this lock. */
    static final String HIVE_SAMPLES = "Hive samples";

    static final Path SAMPLES = Path.of("src/test/stored");
    static final String DATABASE_LEDGER = "Database Ledger";
    static final String COLUMNS = "id, customer";
    static final String SALES = "SELECT id, customer_key FROM sales";
    static final String HELD = "SELECT id, customer FROM sales_hold";

    private static final String NEW_FORMAT = System.getProperty("hivecdc.store");
    private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");
    private static final String OBJECTS = "objects.hql";
    private static final String STATUS = "status.json";
    private static final JsonMapper JSON = new JsonMapper();

    /** The steps that write a sample. */
    interface Steps {
        void run() throws Exception;
    }

    @Parameter
    String format;

    @TempDir
    Path directory;

    Path storage;
    Path input;
    Database source;
    Database warehouse;
    MockFlow flow;
    Manager manager;

    private final HiveScript objects = new HiveScript();

    static Stream<String> formats() {
        return NEW_FORMAT == null ? Stream.of(SAMPLES.toFile().list()).sorted() : Stream.of(NEW_FORMAT);
    }

    abstract MockFlow createFlow() throws IOException;

    @BeforeEach
    void createDirectories() throws IOException {
        storage = directory.resolve(SampleFiles.STORAGE);
        input = Files.createDirectories(directory.resolve(SampleFiles.INPUT));
        source = SampleFiles.sqlite(directory.resolve("source.db"));
        warehouse = SampleFiles.sqlite(directory.resolve("warehouse.db"));
        use(createFlow());
    }

    @AfterEach
    void closeFlow() {
        flow.close();
    }

    void use(MockFlow next) {
        if (flow != null) {
            objects.addDefinitions(flow.operations.drainHiveStatements());
            flow.close();
        }
        flow = next;
        manager = Manager.of(flow);
    }

    /** Opens a sample, and checks that its status is the one that the release reported. Its leases then expire. */
    void open(String name, Steps steps) throws Exception {
        if (isStoring()) {
            store(name, steps);
        }
        setClock(restore(name));
        JsonNode reported = JSON.readTree(directory.resolve(STATUS).toFile());
        JsonNode statuses = statuses();
        assertThat(statuses).hasSameSizeAs(reported).isNotEmpty();
        for (int table = 0; table < reported.size(); table++) {
            assertThat(statuses.get(table).properties())
                    .containsAll(reported.get(table).properties().stream()
                            .filter(field -> !field.getKey().endsWith("_lag_seconds"))
                            .toList());
        }
        flow.clock.skip(MockFlow.PAST_THE_LEASE);
    }

    /** Puts a sample's files, databases and Hive objects in place, and returns the time at which it was saved. */
    Instant restore(String name) throws IOException {
        Instant savedAt = SampleFiles.restore(SAMPLES.resolve(format).resolve(name), directory);
        if (Files.exists(directory.resolve(OBJECTS))) {
            hive().execute(Files.readAllLines(directory.resolve(OBJECTS)).toArray(String[]::new));
        }
        return savedAt;
    }

    static boolean isStoring() {
        return NEW_FORMAT != null;
    }

    /** Writes a sample, and ends the test. */
    void store(String name, Steps steps) throws Exception {
        Path sample = SAMPLES.resolve(format).resolve(name);
        assertThat(sample).doesNotExist();
        setClock(START);
        steps.run();
        objects.addDefinitions(flow.operations.drainHiveStatements());
        if (!objects.statements().isEmpty()) {
            Files.write(directory.resolve(OBJECTS), objects.statements());
        }
        Files.writeString(directory.resolve(STATUS), statuses() + "\n");
        SampleFiles.save(directory, sample, flow.clock.instant());
        abort("Stored the sample " + name);
    }

    private JsonNode statuses() {
        manager.step().set("Target Table", "");
        JsonNode statuses = manager.statuses();
        manager.step().set("Target Table", flow.target);
        return statuses;
    }

    void setClock(Instant time) {
        flow.clock.skip(Duration.between(flow.clock.instant(), time));
    }

    /** Starts Hive, and drops what an earlier sample has left there. */
    void clearHive() {
        SystemTest.startHive();
        hive().execute(
                        "DROP DATABASE IF EXISTS " + format + " CASCADE",
                        "DROP DATABASE IF EXISTS " + format + "_hivecdc CASCADE");
    }

    static Database hive() {
        return SystemTest.hive;
    }

    void assertPublished(String... rows) {
        assertThat(hive().rows("SELECT " + COLUMNS + " FROM " + flow.target)).containsExactlyInAnyOrder(rows);
    }

    /** Returns the statement that defines a feed of posts. Each is given as its hour, hashtag and hour of arrival. */
    String feed(String... posts) {
        return Stream.of(posts)
                .map(values ->
                        "SELECT TIMESTAMP '2024-01-01 %s:00:00' AS created_at, ARRAY('%s') AS hashtags, TIMESTAMP '2024-01-01 %s:00:00' AS received_at"
                                .formatted((Object[]) values.split(" ", -1)))
                .collect(joining(" UNION ALL ", "CREATE OR REPLACE VIEW " + format + ".feed AS ", ""));
    }

    /** Runs a user's own statements in Hive, and adds them to the sample. */
    void inHive(String... statements) {
        objects.addDefinitions(flow.operations.drainHiveStatements());
        hive().execute(statements);
        objects.add(List.of(statements));
    }

    /** Gives the steps a DatabaseLedger in the warehouse, as the warehouse flows do. */
    void keepLedgerInWarehouse(Step... steps) {
        Stream.concat(Stream.of(steps), Stream.of(flow.track, manager.step()))
                .filter(step -> step.runner().getControllerService(DATABASE_LEDGER) == null)
                .forEach(this::addDatabaseLedger);
    }

    private void addDatabaseLedger(Step step) {
        TestRunner runner = step.runner();
        SourcePool pool = new SourcePool(warehouse::connect);
        DatabaseLedger ledger = new DatabaseLedger();
        try {
            runner.addControllerService("Ledger Pool", pool);
            runner.enableControllerService(pool);
            runner.addControllerService(DATABASE_LEDGER, ledger, Map.of("Database Connection Pool", "Ledger Pool"));
        } catch (InitializationException failure) {
            throw new IllegalStateException(failure);
        }
        runner.enableControllerService(ledger);
        step.set("Ledger", DATABASE_LEDGER);
    }

    Step commitWindow() {
        return flow.step(new TrackWatermark() {
                    @Override
                    protected Clock clock() {
                        return flow.clock;
                    }
                })
                .set("Action", "Commit Window");
    }

    /** Ends a step as a kill would, before the first operation that matches the pattern. */
    void killBefore(String pattern, Supplier<Step.Outcome> step) {
        flow.operations.dieBefore(operation -> operation.matches("(?s).*" + pattern + ".*"));
        assertThat(step.get().succeeded()).isFalse();
        String lost = flow.operations.failed().orElseThrow();
        objects.addDefinitions(flow.operations.drainHiveStatements().stream()
                .filter(sql -> !lost.endsWith(sql))
                .toList());
        flow.operations.revive();
    }

    void createOrders(String... rows) {
        source.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, updated TIMESTAMP)");
        put(rows);
    }

    void createOrdersWithoutKey(String... rows) {
        source.execute("CREATE TABLE orders (id INT, customer TEXT, updated TIMESTAMP)");
        put(rows);
    }

    /** Adds or replaces orders, each given as its id, customer and time of day: {@code 1 ann 09:00}. */
    void put(String... rows) {
        for (String row : rows) {
            source.execute("REPLACE INTO orders (id, customer, updated) VALUES (%s, '%s', '2024-01-01 %s:00')"
                    .formatted((Object[]) row.split(" ", -1)));
        }
    }

    /** Writes an input file, and lets it age. */
    void deliver(String name, String... lines) throws IOException {
        Path file = input.resolve(name);
        Files.createDirectories(file.getParent());
        Files.write(file, List.of(lines));
        Files.setLastModifiedTime(file, FileTime.from(flow.clock.instant().truncatedTo(SECONDS)));
        flow.clock.skip(Duration.ofMinutes(2));
    }
}
