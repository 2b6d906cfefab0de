package io.hivecdc.ledger;

import io.hivecdc.model.watermark.Watermark;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to ingest rows.
 *
 * @param deletes how many of its rows are deletes
 * @param uniqueBy columns on which no two of its rows agree; empty if none are known
 * @param unchanged the sets of columns that some of its rows leave as they are. Such a row has the number of its set, counted from 1, as
 *     its rank. A reconcile writes these rows again, with the values filled in.
 * @param needsOldRows whether an unchanged cell is an error if no earlier row of its key has the value; otherwise it is then NULL
 * @param computed absent unless the table has partition expressions, and Hive has worked them out
 * @param watermark the watermark that was committed with it
 * @param releasedAt since when nothing in Hive refers to it
 */
@RecordBuilder
public record Batch(
        long number,
        Kind kind,
        State state,
        DataFiles files,
        long deletes,
        List<String> uniqueBy,
        List<List<String>> unchanged,
        boolean needsOldRows,
        @Nullable ComputedRows computed,
        @Nullable Watermark watermark,
        @Nullable Instant sealedAt,
        @Nullable Instant releasedAt)
        implements Attempt, BatchBuilder.With {

    /** Holds the batches that Hive writes. */
    static final String COMPARED = "compared/";

    /** How a batch relates to the rows before it. */
    public enum Kind {
        /** Its rows are merged in by key. */
        CHANGES,
        /** It holds the whole table. */
        REPLACE,
        /** Changes from a database's log. A row's rank is the time of its commit, in microseconds of the epoch. */
        LOGGED,
        /** Changes that a comparison with the source found. */
        REPAIR,
        /** It was compared with the stored rows, and a later batch has those of its rows that count. */
        SUPERSEDED,
        /** It may hold rows that are erased, or values that are masked. */
        WITHDRAWN
    }

    /** The stages of a batch's life. */
    public enum State {
        /** The number is claimed, and the files are not complete. */
        WRITING,
        /** Its writer failed or lost the lease, or it was replaced before Hive showed it. */
        ABANDONED,
        /** The files are complete and durable. */
        SEALED,
        /** It belongs in the reconciled view. */
        RECONCILED,
        /** A generation holds its rows, or a later batch has taken its place. */
        APPLIED
    }

    public Batch {
        uniqueBy = List.copyOf(uniqueBy);
        unchanged = List.copyOf(unchanged);
    }

    static Batch claimed(long number, Kind kind, String directory) {
        return new Batch(
                number,
                kind,
                State.WRITING,
                DataFiles.empty(directory),
                0,
                List.of(),
                List.of(),
                false,
                null,
                null,
                null,
                null);
    }

    public Batch sealed(
            DataFiles files, long deletes, List<String> uniqueBy, @Nullable Watermark watermark, Instant now) {
        return new Batch(
                number, kind, State.SEALED, files, deletes, uniqueBy, List.of(), false, null, watermark, now, null);
    }

    Batch passed(Instant now) {
        return withState(State.APPLIED).withReleasedAt(now);
    }

    Batch abandoned(Instant now) {
        return withState(State.ABANDONED).withReleasedAt(now);
    }

    /** Tells whether its rows are known to need no merging among themselves. Without a key none do. */
    public boolean hasOneRowPer(List<String> key) {
        return key.isEmpty() || isUnique(key, uniqueBy);
    }

    /** Tells whether a key is unique, given columns that are. */
    public static boolean isUnique(List<String> key, List<String> uniqueBy) {
        return !uniqueBy.isEmpty() && key.containsAll(uniqueBy);
    }

    /** Returns how many of its rows are no deletes. */
    public long upserts() {
        return files.rows() - deletes;
    }

    @Override
    public boolean isAbandoned() {
        return state == State.ABANDONED;
    }

    @Override
    public boolean mayBeWrittenByHive() {
        return files.directory().startsWith(COMPARED) || isForComputedRows();
    }

    /** Tells whether its number was claimed only to write {@link ComputedRows}. */
    public boolean isForComputedRows() {
        return files.directory().startsWith(ComputedRows.DIRECTORY);
    }

    public static long rowsOf(List<Batch> batches) {
        return batches.stream().mapToLong(batch -> batch.files().rows()).sum();
    }
}
