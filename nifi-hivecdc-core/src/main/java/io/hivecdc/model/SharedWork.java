package io.hivecdc.model;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbered pieces of work that several threads take in turn, each within the budget of memory. After a failure no further piece is begun. */
public final class SharedWork {
    private final int pieces;
    private final int columns;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** Does the piece with that number. */
    public interface Piece {
        void run(int number) throws IOException;
    }

    /** What one thread does. It gets ready, and then calls {@link #takePieces}. */
    public interface Worker {
        void run() throws IOException;
    }

    /** @param columns those of the table */
    public SharedWork(int pieces, int columns) {
        this.pieces = pieces;
        this.columns = columns;
    }

    /**
     * Returns when no thread works any more, or then throws the first failure.
     *
     * @param threads how many may work at once, with the calling one
     * @param own runs on the calling thread
     * @param helper runs on each other thread
     */
    public void run(String name, int threads, Worker own, Worker helper) throws IOException {
        List<Thread> others = IntStream.range(1, Math.min(threads, pieces))
                .mapToObj(number -> Thread.ofPlatform()
                        .daemon()
                        .name("hivecdc-" + name + "-" + number)
                        .start(() -> noteFailureOf(helper)))
                .toList();
        noteFailureOf(own);
        others.forEach(Uninterruptibles::joinUninterruptibly);
        Throwable thrown = failure.get();
        if (thrown != null) {
            Throwables.throwIfUnchecked(thrown);
            throw (IOException) thrown;
        }
    }

    /** Does pieces on this thread until none is left. */
    public void takePieces(Piece piece) throws IOException {
        for (int number = next.getAndIncrement(); number < pieces && !hasFailed(); number = next.getAndIncrement()) {
            try (Memory.Reservation unused = Memory.reserve(columns)) {
                piece.run(number);
            }
        }
    }

    /** A long piece may ask this, to end early. */
    public boolean hasFailed() {
        return failure.get() != null;
    }

    private void noteFailureOf(Worker worker) {
        try {
            worker.run();
        } catch (IOException | RuntimeException | Error thrown) {
            failure.compareAndSet(null, thrown);
        }
    }
}
