package io.hivecdc.hive.objects;

import io.hivecdc.hive.WriteSettings;
import io.hivecdc.ledger.Attempt;
import io.hivecdc.ledger.Attempts;
import io.hivecdc.ledger.DataFiles;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.failure.UnavailableException;
import io.hivecdc.storage.read.OpenOrcFile;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hive writes each directory through a table of its own. If HiveServer2 is killed during the insert, the stale lock is
 * on that table and blocks nothing else.
 */
public record ScratchTables(HiveWork<?> work) implements Attempts.Leftovers {
    /** How long to wait for the lock on a table that is to be dropped. */
    public static final Duration LOCK_WAIT = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(ScratchTables.class);

    /** Has Hive write a query's rows into a directory, and drops the table again. */
    public DataFiles write(
            HiveObject scratch, String directory, String query, RowBounds bounds, WriteSettings settings) {
        DataFiles written = fill(scratch, directory, query, bounds, settings);
        drop(scratch);
        return written;
    }

    /** The same, but leaves the table for the caller to read and drop. */
    public DataFiles fill(
            HiveObject scratch, String directory, String query, RowBounds bounds, WriteSettings settings) {
        work.catalog().createTable(scratch, work.files().location(directory));
        work.catalog().insert(scratch, query, settings);
        return check(directory, bounds);
    }

    /** Flattens what Hive has written. Refuses it unless it has the expected number of rows, and NiFi sees its files. */
    public DataFiles check(String directory, RowBounds bounds) {
        work.files().flatten(directory);
        // What Hive reports is 0 where it has merged its files, and on older servers.
        long rows = OpenOrcFile.rowsIn(work.files(), directory);
        long bytes = work.files().bytesIn(directory);
        DataFiles written = new DataFiles(directory, rows, bytes);
        if (!bounds.contain(rows) || (bytes == 0 && !work.files().exists(directory))) {
            throw unexpected(written, bounds);
        }
        return written;
    }

    public RefusedException unexpected(DataFiles written, RowBounds bounds) {
        return ErrorCode.ROW_COUNT_MISMATCH.refused(
                "NiFi finds %s new rows of %s, where %s to %s were expected, in %s bytes."
                        + " Nothing was published. Check that Hive and NiFi see the same files at %s.",
                written.rows(),
                work.state().table(),
                bounds.fewest(),
                bounds.most(),
                written.bytes(),
                work.files().location(written.directory()));
    }

    public void drop(HiveObject scratch) {
        work.catalog().dropIfExists(scratch, Duration.ZERO);
    }

    /** A table that is still locked waits for another grace period, and holds up nothing else. */
    @Override
    public boolean remove(Attempt attempt) {
        List<HiveObject> tables = HiveObject.scratchOf(work.state(), attempt);
        try {
            tables.forEach(table -> work.catalog().dropIfExists(table, LOCK_WAIT));
        } catch (UnavailableException locked) {
            LOG.warn("Could not drop {} yet", tables.getFirst().name(), locked);
            work.updateHistory(history -> history.postpone(attempt, work.now()));
            return false;
        }
        work.files().deleteAllOf(attempt);
        return true;
    }
}
