package io.hivecdc.warehouse;

import io.hivecdc.database.WarehouseCell;
import java.util.Arrays;
import java.util.List;

/** Notes whether rows come in the order of a key of whole numbers. No key then repeats, and the database need not look. */
final class KeyOrder {
    private final List<String> key;
    private long[] last = {};
    private boolean ascends;

    KeyOrder(List<String> key) {
        this.key = key;
        ascends = !key.isEmpty();
    }

    /** Returns what looks at each row that these cells hold in turn. */
    Runnable watching(List<WarehouseCell> row) {
        List<WarehouseCell> cells = key.stream()
                .flatMap(
                        name -> row.stream().filter(cell -> cell.column().name().equals(name)))
                .toList();
        ascends &= cells.size() == key.size();
        return () -> ascends = ascends && follows(cells);
    }

    boolean ascends() {
        return ascends;
    }

    private boolean follows(List<WarehouseCell> cells) {
        long[] before = last;
        last = new long[cells.size()];
        for (int i = 0; i < last.length; i++) {
            if (!(cells.get(i).value() instanceof Long number)) {
                return false;
            }
            last[i] = number;
        }
        return Arrays.compare(before, last) < 0;
    }
}
