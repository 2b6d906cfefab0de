package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.Generation;
import io.hivecdc.ledger.Lease;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.sandbox.DatabaseProcess;
import io.hivecdc.sandbox.Sandbox;
import io.hivecdc.sandbox.Server;
import io.hivecdc.sandbox.flow.DeployedFlow;
import io.hivecdc.testing.Database;
import io.hivecdc.testing.MockFlow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Real processes are killed or paused under running flows, which nobody touches. The table has no key, so that a row
 * that is loaded twice shows. {@code bin/verify kills} runs this.
 */
@OnBothEngines
class KillsCheck extends SystemTest {
    private static final Path FLOW = PROJECT.resolve("flows/database-to-hive.json");
    private static final int ROWS = 100_000;

    private final String target = newTarget();
    private DatabaseProcess server;
    private Database source;
    private MockFlow observer;
    private Map<String, String> parameters;
    private int rounds;

    @BeforeEach
    void createEvents() throws Exception {
        server = new DatabaseProcess();
        source = new Database(
                server.servePostgres(DatabaseServer.POSTGRESQL.program("initdb"), DatabaseProcess.freePort())
                        .replace("%s", "postgres"));
        source.execute("CREATE TABLE events (id BIGINT, note TEXT)");
        observer = flow(source, "events", target);
        parameters = new HashMap<>(Map.of(
                "Source URL", source.url(),
                "Source Table", "events",
                "Import Mode", "Append",
                "Check Column", "id",
                "Target Table", target,
                "Storage Directory", SANDBOX.storageRoot().toString(),
                "Poll Interval", "2 sec",
                "Publish Interval", "0 sec",
                "Grace Period", "5 sec",
                "Lease Duration", "10 sec"));
        parameters.put("Merge Engine", engine);
    }

    @Test
    void theFlowRecoversFromAKillOfEachServer() throws Exception {
        try (DeployedFlow flow = DeployedFlow.upload(SANDBOX, FLOW, parameters)) {
            flow.start();
            addRows();
            awaitHive("the first load");
            addRows();
            awaitHive("a clean cycle");

            addRowsUntil(this::isImporting);
            server.killAndRestart();
            awaitHive("a kill of the source in an import");

            addRowsUntil(this::isMerging);
            killAndRestart(SANDBOX.hive());
            awaitHive("a kill of HiveServer2 in a compaction");

            pauseWriterAt(this::isImporting, SANDBOX);
            killAndRestart(SANDBOX.nifi());
            awaitHive("a kill of NiFi in an import");

            pauseWriterAt(this::isMerging, SANDBOX);
            killAndRestart(SANDBOX.nifi());
            awaitHive("a kill of NiFi in a compaction");

            assertThat(errorsOf(flow)).isEmpty();
        }
    }

    @Test
    void twoNifisShareATableWhileOnePausesPastItsLease() throws Exception {
        Files.createSymbolicLink(directory.resolve("hive"), SANDBOX.home().resolve("hive"));
        Sandbox second = Sandbox.at(PROJECT, directory).withOptions(NIFI_OPTIONS, List.of());
        try (DeployedFlow one = DeployedFlow.upload(SANDBOX, FLOW, parameters);
                DeployedFlow other = DeployedFlow.upload(second, FLOW, parameters)) {
            one.start();
            other.start();
            for (int cycle = 0; cycle < 3; cycle++) {
                addRows();
                awaitHive("a cycle of two rivals");
            }

            for (BooleanSupplier moment : List.<BooleanSupplier>of(this::isImporting, this::isMerging)) {
                String holder = pauseWriterAt(moment, SANDBOX, second);
                try {
                    addRows();
                    awaitHive("a pause of the writer");
                } finally {
                    signal("CONT", holder);
                }
                addRows();
                awaitHive("the writer's return");
            }

            assertThat(Stream.of(one, other).flatMap(flow -> flow.bulletins().stream()))
                    .anyMatch(bulletin -> bulletin.message().contains("another writer took over"));
            assertThat(List.of(one, other)).flatMap(KillsCheck::errorsOf).isEmpty();
        } finally {
            second.nifi().stop();
        }
    }

    /** Returns the messages of the tickets that went to failure. */
    private static List<String> errorsOf(DeployedFlow flow) {
        return flow.queues().stream()
                .filter(queue -> queue.relationships().contains("failure"))
                .flatMap(queue -> flow.flowFiles(queue).stream())
                .map(ticket -> ticket.get("hivecdc.error"))
                .toList();
    }

    private void addRows() {
        source.execute("INSERT INTO events SELECT n, md5(n::text) FROM generate_series(%s, %s) n"
                .formatted(rounds * ROWS + 1, ++rounds * ROWS));
    }

    private void addRowsUntil(BooleanSupplier moment) throws InterruptedException {
        addRows();
        for (int look = 1; !moment.getAsBoolean(); look++) {
            assertThat(look).as("looks for the moment").isLessThan(10_000);
            Thread.sleep(10);
            if (look % 2500 == 0) {
                addRows();
            }
        }
    }

    /** Returns the process id of the NiFi that holds the lease. A short moment may pass before the signal arrives, so it tries again. */
    @CanIgnoreReturnValue
    private String pauseWriterAt(BooleanSupplier moment, Sandbox... writers) throws Exception {
        for (int attempt = 0; ; attempt++) {
            assertThat(attempt).as("attempts to pause at the moment").isLessThan(20);
            addRowsUntil(moment);
            Lease lease = observer.state().header().lease();
            if (lease != null) {
                String holder = lease.holder().replaceFirst(".* by (\\d+)@.*", "$1");
                assertThat(writers)
                        .extracting(writer -> writer.nifi().pid().orElseThrow())
                        .contains(Long.valueOf(holder));
                signal("STOP", holder);
                if (moment.getAsBoolean()) {
                    return holder;
                }
                signal("CONT", holder);
            }
        }
    }

    /** The first rows of a new batch are read, and not the last. */
    private boolean isImporting() {
        return observer.history().batchesIn(Batch.State.WRITING).stream()
                        .anyMatch(batch -> Files.exists(
                                observer.home().resolve(batch.files().directory())))
                && isBehind();
    }

    private boolean isBehind() {
        return Long.parseLong(observer.state().watermark().value()) < (long) rounds * ROWS;
    }

    /** A generation has its first file. Hive's tasks write theirs into a hidden directory. */
    private boolean isMerging() {
        return observer.history().generationsIn(Generation.State.WRITING).stream()
                .flatMap(generation -> Stream.ofNullable(observer.home()
                        .resolve(generation.files().directory())
                        .toFile()
                        .list()))
                .flatMap(Arrays::stream)
                .anyMatch(name -> engine.equals("Embedded") || name.startsWith(".hive-staging"));
    }

    /** Once the ledger has published all rows, Hive must hold each exactly once. */
    private void awaitHive(String after) throws InterruptedException {
        long start = System.nanoTime();
        long rows = (long) rounds * ROWS;
        await(() -> {
            MergedTable state = observer.merged();
            return state.history()
                    .published()
                    .filter(generation ->
                            generation.files().rows() >= rows && state.shown().generation() == generation.number())
                    .isPresent();
        });
        System.out.println(engine + ": current " + (System.nanoTime() - start) / 1_000_000_000 + " s after " + after);
        String sums = "SELECT COUNT(*), SUM(id), MIN(note) FROM ";
        assertThat(hive.rows(sums + target)).as(after).isEqualTo(source.rows(sums + "events"));
    }

    static void kill(Server killed) throws InterruptedException {
        ProcessHandle.of(killed.pid().orElseThrow()).orElseThrow().destroyForcibly();
        await(() -> killed.pid().isEmpty());
    }

    static void killAndRestart(Server killed) throws InterruptedException {
        kill(killed);
        killed.start();
    }

    private void signal(String name, String pid) throws Exception {
        DatabaseProcess.run(directory, List.of(), "bash", "-c", "kill -" + name + " " + pid);
    }
}
