package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.flowfile.Relationships;
import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Operations;
import io.hivecdc.testing.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** After a kill at any point, the next run finishes or discards the work. */
class CrashIT extends SystemTest {
    /** How many of a cycle's points to try; a large number tries all. */
    static final int POINTS = Integer.getInteger("hivecdc.crash.points", 4);

    private Accounts accounts;
    private MockFlow flow;

    @BeforeEach
    void createFlow() {
        accounts = new Accounts(sqlite);
        flow = newFlow();
    }

    @Test
    void aFirstLoadIsKilledBeforeAndAfterItsChanges() {
        flow.cycle().success();

        Sweep.of("first-kills").run(sample(flow.operations.drain(), POINTS / 2), point -> {
            flow = newFlow();
            assertRecovers(killAt(point));
        });
    }

    @Test
    void aSealWhoseReplyIsLostKeepsItsFiles() {
        flow.cycle().success();
        accounts.change();
        AtomicBoolean lost = new AtomicBoolean();
        flow.operations.intercept((operation, effect) -> {
            Object reply = effect.call();
            if (!flow.history().batchesIn(Batch.State.SEALED).isEmpty() && !lost.getAndSet(true)) {
                throw new IOException("the reply was lost");
            }
            return reply;
        });

        assertThat(flow.importOnce().retry()).contains("the reply was lost");

        assertThat(flow.stored()).contains("batches/2");
        assertRecovers("a lost reply");
    }

    @ParameterizedTest
    @CsvSource({
        "Embedded, part-00000, false",
        "Embedded, ALTER VIEW, false",
        "Embedded, SET LOCATION, false",
        "Hive, INSERT OVERWRITE, true"
    })
    void aWriterThatPausesPastItsLeaseCannotUndoItsSuccessor(String mergeEngine, String pausedAt, boolean after) {
        Step.Outcome outcome = pauseForARival(mergeEngine, operation -> operation.contains(pausedAt), after);

        assertThat(outcome.retry()).contains("another writer took over");
        assertNothingIsLeft("a pause at " + pausedAt);
    }

    @Test
    void aWriterThatMakesItsTableAfterItsSuccessorsPurgeWritesNoRows() {
        Step.Outcome outcome = pauseForARival(
                "Hive", operation -> operation.matches("(?s).*CREATE EXTERNAL TABLE [^ ]*_compact_.*"), false);

        assertThat(outcome.retry()).contains("another writer took over");
    }

    /** A statement that arrives after the successor's purge may leave an empty directory or table, so those are not checked. */
    @ParameterizedTest
    @ValueSource(strings = {"Embedded", "Hive"})
    void aWriterThatPausesAnywhereSucceedsOrIsRetried(String mergeEngine) {
        flow.mergeIn(mergeEngine);
        flow.cycle().success();
        accounts.change();
        flow.operations.drain();
        flow.cycle().success();
        List<Integer> points = sample(flow.operations.drain(), POINTS / 4);

        Sweep.of("pauses " + mergeEngine).run(points, point -> {
            flow = newFlow();
            AtomicInteger changes = new AtomicInteger();
            Step.Outcome outcome = pauseForARival(
                    mergeEngine,
                    operation -> Operations.isChange(operation) && changes.getAndIncrement() == point / 2,
                    point % 2 == 1);
            assertThat(outcome.relationship())
                    .as("paused at point %s: %s", point, outcome.ticket())
                    .isIn(Relationships.SUCCESS, Relationships.RETRY);
        });
    }

    /** Has a rival run a whole cycle before or after an operation of the second cycle, and asserts that the rows recover. */
    private Step.Outcome pauseForARival(String mergeEngine, Predicate<String> pausedAt, boolean after) {
        MockFlow rival = flow(sqlite, Accounts.TABLE, flow.target);
        flow.mergeIn(mergeEngine);
        rival.mergeIn(mergeEngine);
        flow.cycle().success();
        accounts.change();
        AtomicReference<String> paused = new AtomicReference<>();
        flow.operations.intercept((operation, effect) -> {
            if (!pausedAt.test(operation) || !paused.compareAndSet(null, operation)) {
                return effect.call();
            }
            Object reply = after ? effect.call() : null;
            clock.skip(MockFlow.PAST_THE_LEASE);
            accounts.change();
            rival.cycle().success();
            return after ? reply : effect.call();
        });

        Step.Outcome outcome = flow.cycle();

        assertThat(paused).doesNotHaveNullValue();
        assertCycleGives(rival, Accounts.COLUMNS, accounts.rows().toArray(String[]::new));
        assertRowsRecover("a pause at " + paused.get());
        long published = flow.history().published().orElseThrow().number();
        assertThat(generationFiles(flow)).allMatch(file -> file.startsWith(published + "/"));
        return outcome;
    }

    private MockFlow newFlow() {
        MockFlow made = flow(sqlite, Accounts.TABLE);
        made.purge.set("Generations Retained", "1");
        return made;
    }

    /** Point 2n is just before the cycle's nth change, and point 2n + 1 just after it. */
    static List<Integer> sample(List<String> operations, int size) {
        int changes = (int) operations.stream().filter(Operations::isChange).count();
        List<Integer> points =
                new ArrayList<>(IntStream.range(0, 2 * changes).boxed().toList());
        Collections.shuffle(points, new Random(1));
        System.out.println("Trying " + Math.min(size, points.size()) + " of " + points.size() + " points");
        return points.subList(0, Math.min(size, points.size()));
    }

    private String killAt(int point) {
        flow.operations.drain();
        flow.operations.dieAt(point);
        flow.cycle();
        assertThat(flow.operations.hasDied()).as("killed at point %s", point).isTrue();
        return "killed at point " + point + ", " + flow.operations.drain().getLast();
    }

    private void assertRecovers(String fault) {
        assertRowsRecover(fault);
        assertNothingIsLeft(fault);
    }

    private void assertRowsRecover(String fault) {
        flow.operations.revive();
        clock.skip(MockFlow.PAST_THE_LEASE);
        assertThat(flow.cycle().ticket()).as(fault).doesNotContainKey("hivecdc.error");

        assertThat(published(flow, Accounts.COLUMNS)).as(fault).containsExactlyInAnyOrderElementsOf(accounts.rows());
        assertThat(reconciled(flow, Accounts.COLUMNS)).as(fault).containsExactlyInAnyOrderElementsOf(accounts.rows());
    }

    private void assertNothingIsLeft(String fault) {
        MergedTable state = flow.merged();
        assertThat(flow.stored())
                .as(fault)
                .filteredOn(path -> !path.equals("manifests/" + state.shown().generation()))
                .containsExactly(
                        state.history().published().orElseThrow().files().directory(),
                        "windows/" + state.watermark().hashes().batch());
        assertThat(hive.rows("SHOW TABLES IN " + DATABASE + "_hivecdc"))
                .as(fault)
                .noneMatch(table -> table.contains(state.id().toString().substring(0, 8)));
    }
}
