package io.hivecdc.storage.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import io.hivecdc.ledger.Batch;
import io.hivecdc.model.Layout;
import io.hivecdc.model.row.Row;
import io.hivecdc.storage.HashSlots;
import io.hivecdc.storage.TableFiles;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** Knows the newest change of each key in some batches. Several threads may ask it at once. */
final class NewestChanges {
    private static final int MOST_FILTER_BITS = 1 << 26;
    private static final int FILTER_BITS_PER_KEY = 64;

    private final List<Integer> key;

    /** For each key: the batch, the rank and the place in that batch. */
    private final HashSlots newest;

    /** Most rows are unchanged. A bit for a cheap hash of each changed key rules those out without the costly one. */
    private final BitSet filter = new BitSet();

    private final int filterBits;
    private final LongSummaryStatistics wholeNumbers = new LongSummaryStatistics();
    private final long rows;

    NewestChanges(TableFiles files, Layout layout, List<Integer> key, List<Batch> batches) throws IOException {
        this.key = key;
        rows = batches.stream().mapToLong(batch -> batch.files().rows()).sum();
        newest = new HashSlots(rows, 3 * Long.BYTES);
        filterBits = Math.clamp(rows * FILTER_BITS_PER_KEY, 1, MOST_FILTER_BITS);
        for (Batch batch : batches) {
            StoredDirectory.of(batch, layout).scan(files, key, row -> {
                filter.set(bitOf(row));
                if (row.value(key.getFirst()) instanceof Long whole) {
                    wholeNumbers.accept(whole);
                }
                ByteBuffer hash = row.hash(key);
                ByteBuffer change = newest.add(hash.getLong(), hash.getLong());
                if (change.getLong(0) < batch.number() || change.getLong(Long.BYTES) <= row.rank()) {
                    change.putLong(batch.number()).putLong(row.rank()).putLong(row.place());
                }
            });
        }
    }

    /** Returns the least and greatest value of the key's first column, if all are whole numbers. */
    @Nullable
    Range<Long> span() {
        return rows > 0 && wholeNumbers.getCount() == rows
                ? Range.closed(wholeNumbers.getMin(), wholeNumbers.getMax())
                : null;
    }

    boolean hasKeyOf(Row row) {
        return filter.get(bitOf(row)) && find(row) != null;
    }

    /** For a row of one of the batches. */
    boolean isNewest(Batch batch, StoredRow row) {
        ByteBuffer change = requireNonNull(find(row));
        return change.getLong(0) == batch.number() && change.getLong(2 * Long.BYTES) == row.place();
    }

    private @Nullable ByteBuffer find(Row row) {
        ByteBuffer hash = row.hash(key);
        return newest.find(hash.getLong(), hash.getLong());
    }

    private int bitOf(Row row) {
        int hash = 0;
        for (int column : key) {
            hash = 31 * hash
                    + switch (row.value(column)) {
                        case null -> 0;
                        case byte[] bytes -> Arrays.hashCode(bytes);
                        case BigDecimal number -> number.intValue();
                        case Object other -> other.hashCode();
                    };
        }
        return Math.floorMod(hash, filterBits);
    }
}
