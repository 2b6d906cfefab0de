package io.hivecdc.model;

/** Who merges a table's files. Hive does whatever the embedded merge cannot. */
public enum MergeEngine {
    AUTOMATIC,
    EMBEDDED,
    HIVE;

    /** One core rewrites this much in about a minute. */
    private static final long MOST_REWRITTEN_BYTES = 2L << 30;

    /** Reading only the keys of some files costs about this many times less than rewriting them. */
    private static final int SEARCH_FACTOR = 16;

    /** Tells whether the embedded merge is to rewrite that many bytes. */
    public boolean rewrites(long bytes) {
        return this == EMBEDDED || (this == AUTOMATIC && bytes <= MOST_REWRITTEN_BYTES);
    }

    /** Tells whether it is to look for keys in files of that size, or to copy a first load that this node has just imported. */
    public boolean searches(long bytes) {
        return rewrites(bytes / SEARCH_FACTOR);
    }
}
