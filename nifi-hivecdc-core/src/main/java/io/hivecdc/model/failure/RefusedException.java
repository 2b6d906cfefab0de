package io.hivecdc.model.failure;

import org.jspecify.annotations.Nullable;

/** A failure that a person must fix before the step can succeed. */
public final class RefusedException extends StepException {
    /** The remedy for a table's damaged files, whatever its source. */
    public static final String RESTORE_OR_RELOAD =
            "Restore the files, or load all rows again. For a table of files, send a full extract under a new name that matches Full Extract Pattern.";

    RefusedException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }
}
