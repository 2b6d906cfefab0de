package io.hivecdc.model;

import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import java.util.List;

/** What becomes of a column that the table has and a changed row lacks. */
public enum MissingColumns {
    FAIL,
    KEEP,
    NULL;

    /** Returns the refusal for {@link #FAIL}. The subject is what lacks the columns, such as "Line 2". */
    public static RefusedException refusal(String subject, List<String> columns) {
        return ErrorCode.COLUMN_MISMATCH.refused(
                "%s lacks the columns %s. Add them; or set Missing Columns to Keep, which leaves their old values, or to Null, which clears them.",
                subject, columns);
    }
}
