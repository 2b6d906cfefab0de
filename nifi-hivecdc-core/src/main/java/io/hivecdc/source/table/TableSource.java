package io.hivecdc.source.table;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hivecdc.model.Memory;
import io.hivecdc.model.failure.StepException;
import io.hivecdc.source.ChangeSource;
import io.hivecdc.source.Position;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A poll's window as a source of changes. The calling thread reads with its own session, and each other thread takes one
 * from the pool. If the pool has fewer, the parts take turns. Close it only after its position is stored.
 */
public final class TableSource implements ChangeSource, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(TableSource.class);

    private final SourceSession own;
    private final Callable<Connection> pool;
    private final ReadPlan plan;
    private final SplitRead split;
    private final WindowFilter filter;
    private final Instant loadTime;
    private final AtomicInteger nextPart = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    public TableSource(
            SourceSession own,
            Callable<Connection> pool,
            ReadPlan plan,
            SplitRead split,
            WindowMemory memory,
            Instant loadTime)
            throws IOException {
        this.own = own;
        this.pool = pool;
        this.plan = plan;
        this.split = split;
        this.filter = new WindowFilter(plan, memory);
        this.loadTime = loadTime;
    }

    /** Returns when no thread reads any more. The first failure ends all parts. */
    @Override
    public Position read(Sink sink) throws IOException {
        List<Thread> others = IntStream.range(
                        1, split.concurrent() ? split.parts().size() : 1)
                .mapToObj(reader -> Thread.ofPlatform()
                        .daemon()
                        .name("hivecdc-reader-" + reader)
                        .uncaughtExceptionHandler((thread, thrown) -> failure.compareAndSet(null, thrown))
                        .start(() -> readWithOtherSession(sink)))
                .toList();
        try {
            readParts(own, sink);
        } catch (RuntimeException | Error thrown) {
            failure.compareAndSet(null, thrown);
        }
        others.forEach(Uninterruptibles::joinUninterruptibly);
        return switch (failure.get()) {
            case null -> filter.end();
            case UncheckedIOException storageFailed -> throw requireNonNull(storageFailed.getCause());
            case Throwable other -> {
                Throwables.throwIfUnchecked(other);
                throw new IllegalStateException(other);
            }
        };
    }

    /** Tells, after the read, whether a row without a key was updated. The rows that were read would double it. */
    public boolean sawUpdateWithoutKey() throws IOException {
        return filter.sawUpdateWithoutKey();
    }

    @Override
    public void close() throws IOException {
        filter.close();
    }

    private void readWithOtherSession(Sink sink) {
        SourceSession opened;
        try {
            opened = SourceSession.open(pool);
        } catch (StepException noConnection) {
            LOG.warn("A parallel read goes on with one connection less", noConnection);
            return;
        }
        try (opened) {
            opened.join(split);
            readParts(opened, sink);
        }
    }

    private void readParts(SourceSession session, Sink sink) {
        BooleanSupplier failed = () -> failure.get() != null;
        if (plan.startsOver()) {
            session.dialect().expectManyRows();
        }
        for (int part = nextPart.getAndIncrement();
                part < split.parts().size() && !failed.getAsBoolean();
                part = nextPart.getAndIncrement()) {
            try (Memory.Reservation unused = Memory.reserve(plan.columns().size());
                    TableRows rows =
                            new TableRows(session, split.parts().get(part), plan.columns(), filter, loadTime, failed)) {
                sink.take(part, rows);
            } catch (IOException storageFailed) {
                throw new UncheckedIOException(storageFailed);
            }
        }
    }
}
