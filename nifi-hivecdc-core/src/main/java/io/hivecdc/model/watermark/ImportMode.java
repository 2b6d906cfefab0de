package io.hivecdc.model.watermark;

import io.hivecdc.model.failure.ErrorCode;
import java.util.Arrays;

/** How a source's changes are found. */
public enum ImportMode {
    /** Rows are inserted and updated, and each change moves the check column. The table needs a key. */
    LAST_MODIFIED,
    /** Rows are only added. The table needs no key. */
    APPEND,
    /** Every run reads all rows, and merges in by key those that differ from the last read. */
    MERGE,
    /** Every run reads all rows and replaces the table. */
    FULL,
    /** The database's log names the keys that have changed, and a run reads those rows. */
    LOG;

    /** Tells whether a run reads only the rows from a watermark on. */
    public boolean isIncremental() {
        return this == LAST_MODIFIED || this == APPEND;
    }

    /** Reads a mode as a user types it. */
    public static ImportMode parse(String typed) {
        return Arrays.stream(values())
                .filter(mode -> mode != LOG)
                .filter(mode -> mode.name().replace("_", "").equalsIgnoreCase(typed.replaceAll("[\\s_-]", "")))
                .findAny()
                .orElseThrow(() -> ErrorCode.INVALID_SETTING.refused(
                        "'%s' is no Import Mode. Choose Last Modified, Append, Merge or Full.", typed));
    }
}
