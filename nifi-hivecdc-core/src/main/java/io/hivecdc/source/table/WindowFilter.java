package io.hivecdc.source.table;

import io.hivecdc.model.Column;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.watermark.CheckValue;
import io.hivecdc.source.Position;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Picks the rows of a read that are not loaded yet, and notes those that the next read will meet again. Windows overlap by
 * the lookback, so most rows are read several times. The parts of a read share one filter.
 */
public final class WindowFilter implements Closeable {
    private final ReadPlan plan;
    private final WindowMemory memory;
    private final WindowMemory.@Nullable Loaded loaded;

    /** The columns whose values tell one row from another. */
    private final BitSet hashed;

    /** Those of them by which a row is looked for among the loaded. */
    private final BitSet compared;

    private final BitSet key;
    private final BitSet loadedKey;
    private final WindowSpool next;
    private @Nullable CheckValue firstNew;
    private boolean hasResent;

    /** Without a key: the check values of the loaded rows that this read has not met yet. */
    private final @Nullable LoadedRows unmet;

    /** The new rows that share a check value with one of those. */
    private final WindowSpool suspects;

    public WindowFilter(ReadPlan plan, WindowMemory memory) throws IOException {
        WindowMemory.Loaded known = memory.read();
        this.plan = plan;
        this.memory = memory;
        loaded = known;
        hashed = positions(plan, plan::isFromSource);
        compared = positions(
                plan,
                column -> plan.isFromSource(column)
                        && (known == null || known.wasHashed().test(column)));
        key = positions(plan, column -> memory.key().contains(column.name()));
        loadedKey = positions(plan, column -> known != null && known.key().contains(column.name()));
        next = new WindowSpool();
        suspects = new WindowSpool();
        unmet = memory.readCheckValues();
    }

    /** Tells whether a row is to be loaded. */
    public boolean admits(@Nullable CheckValue check, ToLongFunction<BitSet> hash) throws IOException {
        return admits(check, memory.keeps(check), hash);
    }

    /** The same for a row whose check value is no valid time. The source may return such a row in any window. */
    boolean admitsUnplaced(ToLongFunction<BitSet> hash) throws IOException {
        return admits(null, true, hash);
    }

    /** Tells, after the read, whether a loaded row without a key was sent again, or a new row has taken its place. */
    boolean wouldDoubleRows() throws IOException {
        return (hasResent && plan.key().isEmpty()) || (unmet != null && suspects.sharesOneWith(unmet));
    }

    Position end() throws IOException {
        return memory.end(next);
    }

    @Override
    public void close() throws IOException {
        try (suspects) {
            next.close();
        }
    }

    private boolean admits(@Nullable CheckValue check, boolean readAgain, ToLongFunction<BitSet> hash)
            throws IOException {
        long rank = CheckValue.rankOf(check);
        if (loaded == null && !readAgain) {
            return true;
        }
        if (memory.hasForgotten(rank)) {
            return false;
        }
        RowHash now = new RowHash(rank, hash.applyAsLong(hashed));
        RowHash asLoaded = compared.equals(hashed) ? now : new RowHash(rank, hash.applyAsLong(compared));
        RowHash toKeep = key.isEmpty() ? now : new RowHash(rank, hash.applyAsLong(key));
        RowHash byKey = loadedKey.isEmpty() ? null : new RowHash(rank, hash.applyAsLong(loadedKey));
        synchronized (this) {
            if (readAgain) {
                next.add(toKeep);
            }
            if (loaded != null
                    && (loaded.rows().take(asLoaded)
                            || (byKey != null && loaded.rows().take(byKey)))) {
                if (unmet != null) {
                    unmet.take(now);
                }
                // A later batch wins, so a version that came late must travel with the newer ones that are loaded.
                boolean resends = plan.resendsNewer() && firstNew != null && check != null && firstNew.isBefore(check);
                hasResent |= resends;
                return resends;
            }
            if (loaded != null && loaded.rows().isAmbiguous(asLoaded)) {
                throw ErrorCode.AMBIGUOUS_KEY.refused("%s", loaded.ambiguity());
            }
            if (unmet != null && unmet.holds(now)) {
                suspects.add(now);
            }
            firstNew = firstNew == null ? check : firstNew;
            return true;
        }
    }

    private static BitSet positions(ReadPlan plan, Predicate<Column> chosen) {
        BitSet positions = new BitSet();
        for (int i = 0; i < plan.columns().size(); i++) {
            positions.set(i, chosen.test(plan.columns().get(i)));
        }
        return positions;
    }
}
