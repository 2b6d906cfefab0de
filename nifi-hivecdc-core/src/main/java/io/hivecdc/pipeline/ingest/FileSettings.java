package io.hivecdc.pipeline.ingest;

import io.hivecdc.model.MissingColumns;
import io.hivecdc.model.TypeList;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.source.file.ChangeFile;
import io.hivecdc.source.file.FileOrder;
import io.hivecdc.source.file.FileQueue;
import io.hivecdc.source.file.RowCondition;
import io.hivecdc.storage.read.FileFormats;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The user's settings for loading files. Names are as typed.
 *
 * @param key empty if rows are only added
 * @param types of the columns that are no text
 * @param fullExtract matches the names of the files that hold the whole table
 * @param maximumShrink the percentage of its rows that a table may lose to a full extract
 * @param mostRejects how many bad rows a file may have and still be loaded
 */
public record FileSettings(
        FileFormats formats,
        List<String> key,
        @Nullable String version,
        TypeList types,
        @Nullable Operations operations,
        @Nullable RowCondition deleteCondition,
        @Nullable Pattern fullExtract,
        int maximumShrink,
        long mostRejects,
        MissingColumns missingColumns,
        FileOrder order)
        implements FileQueue.Rules {
    /** A column that says what each row is, with the values that it may hold, in any letter case. */
    public record Operations(String column, List<String> upserts, List<String> deletes) {}

    public FileSettings {
        // Without a key no row is replaced, so there is no old value to keep or to lose.
        missingColumns = key.isEmpty() ? MissingColumns.NULL : missingColumns;
        if (key.isEmpty() && (version != null || operations != null || deleteCondition != null)) {
            throw ErrorCode.MISSING_KEY.refused(
                    "Version Column, Operation Column and Delete Condition need a key. Set Key Columns.");
        }
    }

    @Override
    public boolean isFullExtract(ChangeFile file) {
        return file.matches(fullExtract);
    }

    @Override
    public boolean orderMatters(ChangeFile file) {
        return isFullExtract(file) || (version == null && !key.isEmpty());
    }

    /** Tells whether it matters for any file. */
    public boolean orderMayMatter() {
        return fullExtract != null || (version == null && !key.isEmpty());
    }
}
