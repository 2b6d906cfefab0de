package io.hivecdc.storage.read;

import java.util.BitSet;

/**
 * A stored file, and which of its rows are no longer current.
 *
 * @param dropped the numbers of those rows, counted from 0
 */
public record KeptFile(String path, long size, StoredDirectory directory, long rows, BitSet dropped) {
    public long keptRows() {
        return rows - dropped.cardinality();
    }
}
