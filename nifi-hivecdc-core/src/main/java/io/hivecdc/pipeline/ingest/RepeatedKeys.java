package io.hivecdc.pipeline.ingest;

import io.hivecdc.source.table.LoadedRows;
import io.hivecdc.source.table.RowHash;
import io.hivecdc.source.table.WindowSpool;
import io.hivecdc.storage.write.BatchWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Finds out whether a read has met a key twice. A primary key does not rule that out: PostgreSQL's does not cover the tables that
 * inherit, and a scan without a snapshot may meet a row that moves.
 */
final class RepeatedKeys implements BatchImport.Observer, Closeable {
    private final List<Integer> key;
    /** The keys that were greater than all before them. They need no search among themselves, and most of a table's are such. */
    private final WindowSpool ascending = new WindowSpool();

    private final WindowSpool others = new WindowSpool();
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

    boolean exist() throws IOException {
        Optional<LoadedRows> unique = others.loadIfUnique();
        return unique.isEmpty() || (others.rows() > 0 && ascending.sharesOneWith(unique.get()));
    }

    @Override
    public void close() throws IOException {
        try (others) {
            ascending.close();
        }
    }

    private synchronized void add(RowHash next) throws IOException {
        (next.rank() > last ? ascending : others).add(next);
        last = Math.max(last, next.rank());
    }
}
