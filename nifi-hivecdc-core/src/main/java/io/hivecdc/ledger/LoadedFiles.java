package io.hivecdc.ledger;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of the files that a table is loaded from.
 *
 * @param list the number of the file that lists those loaded lately; 0 for none
 * @param forgottenThrough the latest modification time of a file that format 2 took out of that list, though it may lie in its folder
 * @param dropped the batches whose files still lie in a drop directory
 * @param refused the file that later ones wait for
 */
@RecordBuilder
public record LoadedFiles(
        long list,
        @Nullable Instant forgottenThrough,
        List<Dropped> dropped,
        @Nullable Refused refused) implements LoadedFilesBuilder.With {
    public static final LoadedFiles NONE = new LoadedFiles(0, null, List.of(), null);

    /** A file that keeps its place in the order of arrival when it is corrected, and so gets a later time. */
    public record Refused(String name, Instant arrivedAt) {}

    /** A batch whose files are to leave a drop directory once it is applied. The list names them. */
    public record Dropped(String directory, long batch) {}

    public LoadedFiles {
        dropped = dropped.stream().distinct().toList();
    }

    public LoadedFiles without(List<Dropped> removed) {
        Set<Dropped> gone = Set.copyOf(removed);
        return withDropped(dropped.stream().filter(file -> !gone.contains(file)).toList());
    }

    public LoadedFiles waitingFor(String name, Instant modifiedAt) {
        return refused != null && refused.name().equals(name) ? this : withRefused(new Refused(name, modifiedAt));
    }
}
