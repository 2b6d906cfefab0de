package io.hivecdc.hive.objects;

import com.google.common.collect.Streams;
import io.hivecdc.hive.BaseQuery;
import io.hivecdc.hive.Description;
import io.hivecdc.hive.MergeQuery;
import io.hivecdc.ledger.Generation;
import io.hivecdc.ledger.HiveState;
import io.hivecdc.ledger.MergedTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Brings a target's Hive objects in line with its ledger. A step first records what is to be shown, and then calls
 * this, so whoever comes after a crash can finish the work. Readers see one statement switch from one whole state to
 * the next: partitions are added before any view names them.
 */
public record HiveTable(HiveWork<?> work) {
    /** Tells from the ledger alone whether Hive was last seen to show all that it should. */
    public static boolean isAligned(HiveState state) {
        return state.history().contents().isEmpty()
                || (isPublished(state)
                        && state.shown().pendingChecks() == 0
                        && ComputedValues.awaitedBy(state).isEmpty()
                        && state.shown().view().equals(Description.digest(viewQuery(state))));
    }

    public static boolean isPublished(HiveState state) {
        return state.shown().generation() == publishedNumber(state);
    }

    private static long publishedNumber(HiveState state) {
        return state.history().published().map(Generation::number).orElse(0L);
    }

    /** Returns the query for the current rows. */
    public static String query(HiveState state) {
        return merge(state).of(state.history().contents());
    }

    /** The same for the reconciled view, which holds no expression of the user's. */
    private static String viewQuery(HiveState state) {
        return merge(state)
                .reading(HiveObject.computed(state).name())
                .of(state.history().contents());
    }

    /** Returns the published objects and lasting helpers whose names must be free or ours. */
    public static Stream<HiveObject> lastingObjects(HiveState state) {
        return Streams.concat(
                isHandedOver(state) ? Stream.empty() : Stream.of(HiveObject.reporting(state)),
                Stream.of(HiveObject.base(state)),
                HistoryView.objects(state),
                state.hasKeyRanges() ? Stream.of(HiveObject.ranges(state)) : Stream.empty(),
                state.layout().expressions().isEmpty() ? Stream.empty() : Stream.of(HiveObject.computed(state)),
                state instanceof MergedTable table
                        ? Stream.concat(
                                Stream.of(HiveObject.reconciled(state), HiveObject.incremental(state)),
                                table.versionColumn().stream().map(version -> HiveObject.tombstones(state)))
                        : Stream.empty());
    }

    /** Tells whether the reporting table's name may still be that of the classic recipe's. */
    public static boolean isHandedOver(HiveState state) {
        return state instanceof MergedTable table
                && table.takeOver() != null
                && state.shown().generation() == 0;
    }

    /** Returns the base of the current rows. */
    public static BaseQuery base(HiveState state) {
        return base(state, state.history().contents().generation());
    }

    static BaseQuery base(HiveState state, Optional<Generation> generation) {
        HiveObject table = HiveObject.baseOf(state, generation);
        return new BaseQuery(table.name(), table.layout());
    }

    public static MergeQuery merge(HiveState state) {
        return new MergeQuery(base(state), HiveObject.incremental(state).name(), state.keyColumns(), null);
    }

    /** Aligns both published objects, and starts the grace period of what they have left. */
    public void align() {
        align(List.of());
    }

    /** The same before a purge, which must know that no partition points into the expiring generations. */
    public void align(List<Generation> expiring) {
        if (work.state().history().contents().isEmpty() || work.state().awaitsReshape()) {
            return;
        }
        int checks = work.state().shown().pendingChecks();
        work.helpers().align();
        new Reporting(work).align(expiring);
        if (work.state() instanceof MergedTable) {
            alignView();
        }
        work.writer()
                .update(state -> state.withShown(shown -> shown.withGeneration(publishedNumber(state))
                                .withView(Description.digest(viewQuery(state)))
                                .withPendingChecks(shown.pendingChecks() - checks))
                        .withHistory(history -> history.release(work.now())));
    }

    private void alignView() {
        new ComputedValues(work).align();
        HiveState state = work.state();
        work.catalog()
                .show(HiveObject.reconciled(state), viewQuery(state))
                .filter(before ->
                        !Description.digest(before).equals(state.shown().view()))
                .ifPresent(unknown -> work.restartGrace());
    }
}
