package io.hivecdc.pipeline.ingest;

import io.hivecdc.source.table.RowHash;
import io.hivecdc.source.table.WindowSpool;
import io.hivecdc.storage.write.BatchWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/**
 * Finds out whether a read has met a key twice. A primary key does not rule that out: PostgreSQL's does not cover the tables that
 * inherit, and a scan without a snapshot may meet a row that moves.
 */
final class RepeatedKeys implements BatchImport.Observer, Closeable {
    private final List<Integer> key;
    private final WindowSpool keys = new WindowSpool();
    private boolean ascend = true;
    private long last = Long.MIN_VALUE;

    /** @param key empty if the source declares none */
    RepeatedKeys(List<Integer> key) throws IOException {
        this.key = key;
    }

    @Override
    public void see(BatchWriter row, boolean deleted) throws IOException {
        if (key.size() == 1 && row.value(key.getFirst()) instanceof Long number) {
            add(new RowHash(number, 0));
        } else if (!key.isEmpty()) {
            add(RowHash.of(row, key));
        }
    }

    /** Keys that came in ascending order need no search. */
    boolean exist() throws IOException {
        return !ascend && keys.loadIfUnique().isEmpty();
    }

    @Override
    public void close() throws IOException {
        keys.close();
    }

    private synchronized void add(RowHash next) throws IOException {
        ascend &= next.rank() > last;
        last = next.rank();
        keys.add(next);
    }
}
