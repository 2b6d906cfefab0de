package io.hivecdc.source.table;

import io.hivecdc.model.SharedWork;
import io.hivecdc.model.failure.StepException;
import io.hivecdc.source.ChangeSource;
import io.hivecdc.source.Position;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.time.Instant;
import java.util.concurrent.Callable;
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
    private final SharedWork parts;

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
        parts = new SharedWork(split.parts().size(), plan.columns().size());
    }

    /** Returns when no thread reads any more. The first failure ends all parts. */
    @Override
    public Position read(Sink sink) throws IOException {
        int threads = split.concurrent() ? split.parts().size() : 1;
        parts.run("reader", threads, () -> readParts(own, sink), () -> readWithOtherSession(sink));
        return filter.end();
    }

    /** Tells, after the read, whether the rows that were read would double a loaded row that has no key. */
    public boolean wouldDoubleRows() throws IOException {
        return filter.wouldDoubleRows();
    }

    @Override
    public void close() throws IOException {
        filter.close();
    }

    private void readWithOtherSession(Sink sink) throws IOException {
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

    private void readParts(SourceSession session, Sink sink) throws IOException {
        if (plan.startsOver()) {
            session.dialect().expectManyRows();
        }
        parts.takePieces(part -> {
            try (TableRows rows = new TableRows(
                    session, split.parts().get(part), plan.columns(), filter, loadTime, parts::hasFailed)) {
                sink.take(part, rows);
            }
        });
    }
}
