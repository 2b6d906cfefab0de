package io.hivecdc.source.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one read.
 *
 * @param snapshot by which other sessions join this one's state of the database; absent if they cannot
 * @param concurrent whether other sessions should read at all
 *
 */
public record SplitRead(List<SourceQuery> parts, @Nullable String snapshot, boolean concurrent) {

    public static SplitRead whole(SourceQuery query) {
        return new SplitRead(List.of(query), null, false);
    }
}
