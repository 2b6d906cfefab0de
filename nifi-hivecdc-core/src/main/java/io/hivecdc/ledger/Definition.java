package io.hivecdc.ledger;

import io.hivecdc.model.Selection;
import io.hivecdc.model.SourceDeletes;
import io.hivecdc.model.watermark.ImportMode;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a table holds, as its loading flow has last said. Whatever else reads the source obeys this.
 *
 * @param checkColumn its Hive name
 * @param zone that of a check column without one, if the user has named it
 * @param lookback as tickets hold it
 * @param nullsUnfitValues whether a value that Hive cannot hold is stored as NULL
 * @param sourceDeletes absent if the user has not set it
 */
public record Definition(
        Selection selection,
        ImportMode mode,
        @Nullable String checkColumn,
        @Nullable ZoneId zone,
        @Nullable String lookback,
        @Nullable String deleteCondition,
        boolean nullsUnfitValues,
        @Nullable String delimiterReplacement,
        @Nullable SourceDeletes sourceDeletes,
        int maximumShrink) {
    /** Tells whether both would do the same with the rows that the source has lost. */
    public boolean removesLike(Definition other) {
        return sourceDeletes == other.sourceDeletes
                && maximumShrink == other.maximumShrink
                && (mode == ImportMode.APPEND) == (other.mode == ImportMode.APPEND);
    }
}
