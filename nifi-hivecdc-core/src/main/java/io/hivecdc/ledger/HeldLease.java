package io.hivecdc.ledger;

import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.UnavailableException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A lease that this process holds. A thread renews it until {@link #close}. Clocks
 * decide only when a rival may take over; the compare-and-set of each write is what keeps a stale writer out.
 */
final class HeldLease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HeldLease.class);
    private static final int RENEWALS_PER_LEASE = 4;
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(5);

    private final TableLedger ledger;
    private final String step;
    private final Lease lease;
    private final RunTally tally = new RunTally();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Set<Attempt> maybeFinished = new HashSet<>();
    private Revision revision;

    HeldLease(TableLedger ledger, String step, Lease lease, Revision revision) {
        this.step = step;
        this.ledger = ledger;
        this.lease = lease;
        this.revision = revision;
        Thread.ofPlatform().daemon().name("hivecdc-lease-" + ledger.table()).start(this::renewUntilEnded);
    }

    /** Returns the state as of this writer's last successful write. */
    synchronized TableState state() {
        return revision.state();
    }

    /** A write whose reply was lost may have finished an attempt that the state still lists as being written. */
    synchronized List<Attempt> certainlyUnfinished() {
        return unfinished(state()).stream()
                .filter(attempt -> !maybeFinished.contains(attempt))
                .toList();
    }

    Instant now() {
        return ledger.now();
    }

    TableState update(UnaryOperator<TableState> change) {
        return write(change, renewed(), activity -> activity);
    }

    synchronized void requireHeld() {
        if (!isHeldIn(ledger.newest())) {
            throw lost();
        }
    }

    synchronized void forgetPast() {
        for (int write = 0; write < FileLedger.REVISIONS_KEPT; write++) {
            revision = revision.withError(null);
            update(state -> state);
        }
    }

    /** Gives the lease back. If that fails, the lease expires by itself. */
    @Override
    public synchronized void close() {
        if (hasEnded()) {
            return;
        }
        try {
            Optional<Activity.Run> run = tally.toRun(step, renewed(), state(), now());
            write(
                    state -> abandonAttempts(state, now()),
                    null,
                    activity -> run.map(activity::after).orElse(activity));
        } catch (UnavailableException failure) {
            LOG.warn("Could not give back the lease of {}", ledger.table(), failure);
        } finally {
            ended.countDown();
        }
    }

    private Lease renewed() {
        return new Lease(
                lease.token(), lease.holder(), lease.since(), now().plus(ledger.leaseDuration()), ledger.rowsRead());
    }

    private synchronized TableState write(
            UnaryOperator<TableState> change, @Nullable Lease nextLease, UnaryOperator<Activity> note) {
        while (!hasEnded()) {
            TableState next = change.apply(revision.state()).withHeader(header -> header.withLease(nextLease));
            unfinished(revision.state()).stream()
                    .filter(attempt -> !unfinished(next).contains(attempt))
                    .forEach(maybeFinished::add);
            Revision written = revision.next(next).withActivity(note);
            if (ledger.store(written)) {
                tally.add(revision.state(), next);
                revision = written;
                return next;
            }
            Revision newest = ledger.newest();
            if (isHeldIn(newest)) {
                revision = newest;
            } else {
                ended.countDown();
            }
        }
        throw lost();
    }

    private boolean isHeldIn(Revision stored) {
        Lease held = stored.state().header().lease();
        return held != null && held.token().equals(lease.token());
    }

    private UnavailableException lost() {
        askForHiveCheck();
        return ErrorCode.CONCURRENT_CHANGE.unavailable(
                "The lease of %s expired, and another writer took over. The work will be repeated."
                        + " If this recurs, raise Lease Duration.",
                ledger.table());
    }

    /** Hive has no compare-and-set, so a statement of this writer may have undone one of its successor. */
    private void askForHiveCheck() {
        Revision newest;
        do {
            newest = ledger.newest();
        } while (newest.state().id().equals(revision.state().id())
                && !ledger.store(newest.next(requestHiveCheck(newest.state()))));
    }

    static TableState requestHiveCheck(TableState state) {
        return state instanceof HiveState table ? table.withShown(Shown::withCheckRequested) : state;
    }

    static TableState abandonAttempts(TableState state, Instant now) {
        return state instanceof HistoryState table ? table.withHistory(history -> history.abandonAttempts(now)) : state;
    }

    private static List<Attempt> unfinished(TableState state) {
        return state instanceof HistoryState table ? table.history().unfinished() : List.of();
    }

    private boolean hasEnded() {
        return ended.getCount() == 0;
    }

    /** It also renews in between while rows are read, so that the status shows the progress. */
    private void renewUntilEnded() {
        Duration renewal = ledger.leaseDuration().dividedBy(RENEWALS_PER_LEASE);
        long pause = Math.min(renewal.toMillis(), PROGRESS_INTERVAL.toMillis());
        long shownRows = 0;
        try {
            for (long tick = 1; !ended.await(pause, TimeUnit.MILLISECONDS); tick++) {
                if (ledger.rowsRead() != shownRows || tick % (renewal.toMillis() / pause) == 0) {
                    shownRows = ledger.rowsRead();
                    renewUnlessEnded();
                }
            }
        } catch (InterruptedException shutdown) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void renewUnlessEnded() {
        try {
            if (!hasEnded()) {
                update(state -> state);
            }
        } catch (RuntimeException failure) {
            LOG.warn("Could not renew the lease of {}", ledger.table(), failure);
        }
    }
}
