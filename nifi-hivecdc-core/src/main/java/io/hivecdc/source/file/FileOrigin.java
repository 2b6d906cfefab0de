package io.hivecdc.source.file;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where files come from.
 *
 * @param dropDirectory where they lie, if a purge is to remove them
 * @param holds tells by its name whether a loaded file is still there, so that it must not be forgotten
 */
public record FileOrigin(@Nullable String dropDirectory, Predicate<String> holds) {
    /** For files that nobody will list again. */
    public static final FileOrigin UNKNOWN = new FileOrigin(null, name -> false);
}
