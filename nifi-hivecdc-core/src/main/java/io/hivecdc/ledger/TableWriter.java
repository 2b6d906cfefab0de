package io.hivecdc.ledger;

import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.failure.UnavailableException;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The one writer of a table, for as long as its lease lasts. It sees the table as one of its kind. */
public final class TableWriter<S extends TableState> implements AutoCloseable {
    private final HeldLease lease;
    private final TableKind<S> kind;

    TableWriter(HeldLease lease, TableKind<S> kind) {
        this.lease = lease;
        this.kind = kind;
    }

    /** Returns a writer under the same lease, for a table of that kind. Refuses a table of another. */
    public <T extends TableState> TableWriter<T> as(TableKind<T> other) {
        var unused = other.of(lease.state());
        return new TableWriter<>(lease, other);
    }

    /** Returns the state as of this writer's last successful write. */
    public S state() {
        return kind.of(lease.state());
    }

    /** Returns the attempts that no write of this writer can have sealed or published. Their files are of no use. */
    List<Attempt> certainlyUnfinished() {
        return lease.certainlyUnfinished();
    }

    public Instant now() {
        return lease.now();
    }

    /**
     * Stores a change and renews the lease. The function may run more than once. A free name takes this writer's kind
     * with the first real change.
     *
     * @throws UnavailableException if the lease is lost, or if it is unknown whether the change was stored
     */
    public S update(Function<S, TableState> change) {
        return kind.of(lease.update(stored -> {
            S before = kind.of(stored);
            TableState after = change.apply(before);
            return after.equals(before) ? stored : after;
        }));
    }

    /** Proves that the lease is still held. Call it before an action that has no compare-and-set of its own. */
    public void renew() {
        lease.update(state -> state);
    }

    /** Proves that no successor has come yet. Unlike {@link #renew} it writes nothing, so it works on a full disk. */
    public void requireHeld() {
        lease.requireHeld();
    }

    /** Runs work whose refusal counts only while the lease is held. A successor removes what this writer has begun, and that looks like damage. */
    public <T> T whileHeld(Supplier<T> work) {
        try {
            return work.get();
        } catch (RefusedException refused) {
            requireHeld();
            throw refused;
        }
    }

    /** Clears the last error, and writes until the ledger keeps no earlier revision. Either may quote a row's values. */
    public void forgetPast() {
        lease.forgetPast();
    }

    /** Gives the lease back. If that fails, the lease expires by itself. */
    @Override
    public void close() {
        lease.close();
    }
}
