package io.hivecdc.storage.merge;

import java.io.IOException;

/** Some rows on their way into a new file. */
public interface Run {
    long rows();

    /** Returns about how many bytes they take there. */
    long bytes();

    void writeTo(MergedFile file) throws IOException;
}
