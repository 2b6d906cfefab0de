package io.hivecdc.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * A hash table with keys of two longs and a fixed number of bytes for each. It can be as large as a table, so all but
 * small ones lie in a memory-mapped temporary file instead of the heap.
 */
public final class HashSlots {
    // An open-addressing table. A slot is the key, a byte that says whether it is used, and the value.
    private static final int USED_OFFSET = 16;
    private static final int VALUE_OFFSET = 17;
    private static final int SEGMENT_SLOTS = 1 << 18;

    /** Multiplying by it scatters neighbouring numbers, in the upper bytes of the product. */
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final int slotBytes;
    private final long slots;
    private final ByteBuffer[] segments;

    /** Makes room for that many keys. */
    public HashSlots(long keys, int valueBytes) throws IOException {
        slotBytes = VALUE_OFFSET + valueBytes;
        slots = 2 * keys + 1;
        segments = slots <= SEGMENT_SLOTS
                ? new ByteBuffer[] {ByteBuffer.allocate((int) slots * slotBytes)}
                : map(Math.toIntExact(Math.ceilDiv(slots, SEGMENT_SLOTS)));
    }

    /** Returns how much room that many keys take. */
    public static long bytesFor(long keys, int valueBytes) {
        return 2 * keys * (VALUE_OFFSET + valueBytes);
    }

    /** Returns the bytes of a key's value, or null if the key was never added. */
    public @Nullable ByteBuffer find(long high, long low) {
        ByteBuffer slot = slotOf(high, low);
        return slot.get(USED_OFFSET) == 0 ? null : valueOf(slot);
    }

    /** Returns the bytes of a key's value, which are zeros if the key is new. */
    public ByteBuffer add(long high, long low) {
        return valueOf(
                slotOf(high, low).putLong(0, high).putLong(Long.BYTES, low).put(USED_OFFSET, (byte) 1));
    }

    private ByteBuffer valueOf(ByteBuffer slot) {
        return slot.slice(VALUE_OFFSET, slotBytes - VALUE_OFFSET);
    }

    /** Returns the slot that holds the key, or else the free one where it belongs. */
    private ByteBuffer slotOf(long high, long low) {
        long spread = Long.reverseBytes(high * GOLDEN_RATIO) ^ low;
        for (long index = Math.floorMod(spread, slots); ; index = (index + 1) % slots) {
            ByteBuffer slot =
                    segments[(int) (index / SEGMENT_SLOTS)].slice((int) (index % SEGMENT_SLOTS) * slotBytes, slotBytes);
            if (slot.get(USED_OFFSET) == 0 || (slot.getLong(0) == high && slot.getLong(Long.BYTES) == low)) {
                return slot;
            }
        }
    }

    private ByteBuffer[] map(int count) throws IOException {
        long size = (long) SEGMENT_SLOTS * slotBytes;
        // A mapped file takes its space only as it is written, and a full disk then fails as an InternalError.
        if (count * size > 2 * ScratchFile.roomBytes()) {
            throw ScratchFile.failed("An index of keys", new IOException("It needs " + ((count * size) >> 20) + " MB"));
        }
        ByteBuffer[] mapped = new ByteBuffer[count];
        try (FileChannel file = ScratchFile.openChannel()) {
            for (int segment = 0; segment < count; segment++) {
                mapped[segment] = file.map(FileChannel.MapMode.READ_WRITE, segment * size, size);
            }
        }
        return mapped;
    }
}
