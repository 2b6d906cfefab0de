package io.hivecdc.pipeline.ingest;

import io.hivecdc.ledger.Definition;
import io.hivecdc.model.SourceDeletes;
import io.hivecdc.model.mask.MaskSettings;
import io.hivecdc.model.watermark.Window;
import io.hivecdc.source.table.Poll;
import org.jspecify.annotations.Nullable;

/**
 * The user's settings for an import.
 *
 * @param deleteCondition SQL that is true of a source row which counts as deleted
 * @param maximumShrink the percentage of its rows that a table may lose at once
 * @param splitColumn as typed; null for the primary key
 * @param fixedSplitValues whether no row's split value ever changes
 * @param delimiterReplacement what takes the place of each LF, CR and 0x01 in text; null to keep them
 * @param sourceDeletes null if the user has not set it
 */
public record ImportSettings(
        @Nullable String deleteCondition,
        UnfitValues unfitValues,
        int maximumShrink,
        int parallelReads,
        @Nullable String splitColumn,
        boolean fixedSplitValues,
        @Nullable String delimiterReplacement,
        @Nullable SourceDeletes sourceDeletes,
        MaskSettings masking) {
    /** Returns the settings by which a table's source is read. */
    public static ImportSettings of(Definition table, MaskSettings masking) {
        return new ImportSettings(
                table.deleteCondition(),
                table.nullsUnfitValues() ? UnfitValues.STORE_NULL : UnfitValues.FAIL,
                table.maximumShrink(),
                1,
                null,
                false,
                table.delimiterReplacement(),
                table.sourceDeletes(),
                masking);
    }

    public Definition define(Poll poll) {
        Window window = poll.window();
        return new Definition(
                poll.selection(),
                poll.mode(),
                window == null ? null : window.column(),
                window == null ? null : window.zone(),
                window == null ? null : window.lookback().text(),
                deleteCondition,
                unfitValues == UnfitValues.STORE_NULL,
                delimiterReplacement,
                sourceDeletes,
                maximumShrink);
    }

    /** What to do with a value that Hive cannot hold exactly. */
    public enum UnfitValues {
        FAIL,
        STORE_NULL
    }
}
