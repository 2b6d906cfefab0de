package io.hivecdc.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Cleans up after attempts that failed. That is done at once, since a table that keeps failing never reaches a purge.
 * Whatever fails in the clean-up stays listed in the ledger, for the next run.
 */
public record Attempts(TableWriter<? extends HistoryState> writer, Leftovers leftovers) {

    /** Knows where an attempt has written. */
    public interface Leftovers {
        /** Deletes all that an attempt may have made. Returns false if some of it has to wait. */
        boolean remove(Attempt attempt);
    }

    /** Runs work that claims attempts, and discards those if it fails. */
    public <T> T run(Supplier<T> work) {
        try {
            return writer.whileHeld(work);
        } catch (RuntimeException failure) {
            try {
                discardUnfinished();
            } catch (RuntimeException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    /** Gives up what the writer has claimed, and removes it. */
    public void discardUnfinished() {
        History before = writer.state().history();
        if (before.unfinished().isEmpty()) {
            return;
        }
        // Our own files go first: the lease may be lost, or they may have filled the disk that holds the ledger.
        writer.certainlyUnfinished().stream()
                .filter(attempt -> !attempt.mayBeWrittenByHive())
                .forEach(leftovers::remove);
        // This write also tells whether an earlier one, whose reply was lost, has sealed or published after all.
        History after = writer.update(state -> state.withHistory(history -> history.abandonAttempts(writer.now())))
                .history();
        var unused = remove(after.attempts()
                .filter(attempt -> attempt.isAbandoned() && before.attempts().noneMatch(attempt::equals))
                .toList());
    }

    /** Removes abandoned attempts, and returns those that are gone. */
    public List<Attempt> remove(List<? extends Attempt> abandoned) {
        List<Attempt> gone = new ArrayList<>(abandoned);
        gone.removeIf(attempt -> !leftovers.remove(attempt));
        if (!gone.isEmpty()) {
            writer.update(state -> state.withHistory(history -> history.forget(gone)));
        }
        return gone;
    }
}
