package io.hivecdc.pipeline.compare;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import io.hivecdc.ledger.Checks;
import io.hivecdc.ledger.Control;
import io.hivecdc.ledger.Definition;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.model.Memory;
import io.hivecdc.model.SourceDeletes;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.failure.UnavailableException;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.pipeline.ingest.EarlierRows;
import io.hivecdc.pipeline.ingest.ImportResult;
import io.hivecdc.pipeline.ingest.InexactColumn;
import io.hivecdc.pipeline.ingest.SourceScan;
import io.hivecdc.pipeline.ingest.TableImport;
import io.hivecdc.pipeline.privacy.Erasing;
import io.hivecdc.storage.ScratchFile;
import io.hivecdc.storage.TableFiles;
import io.hivecdc.storage.read.StoredRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first step for a Hive table that is loaded from a database. It imports a poll's window. Once per Publish Interval
 * it also compares the table with the source, which finds what no window shows: deletes, changed keys and backdated rows.
 */
public final class CheckedImport {
    private final TableImport job;
    private final Duration verifyInterval;
    private final Definition definition;
    private ImportResult imported = ImportResult.NOTHING_READ;
    private @Nullable Mending mending;

    /**
     * What the step did.
     *
     * @param mending absent if no comparison was due
     * @param waitingDeletes rows that the source has lost, and that stay until Source Deletes is set
     */
    public record Result(ImportResult imported, @Nullable Mending mending, long waitingDeletes) {}

    private CheckedImport(TableImport job, Duration verifyInterval) {
        this.job = job;
        this.verifyInterval = verifyInterval;
        definition = job.settings().define(job.poll());
    }

    /** With nothing due it takes no lease. */
    public static Result run(TableImport job, Duration verifyInterval) {
        return new CheckedImport(job, verifyInterval).run();
    }

    private Result run() {
        if (job.isSettled() && !(job.ledger().read() instanceof MergedTable seen && hasWork(seen))) {
            return new Result(imported, null, 0);
        }
        try (TableWriter<MergedTable> writer = job.ledger().acquire("an import", TableKind.MERGED)) {
            if (writer.state().epoch() == job.poll().epoch()) {
                run(writer);
                if (Erasing.awaitsSource(writer.state())) {
                    askForErasedKeys(writer);
                }
            }
            MergedTable state = writer.state();
            Long kept = state.checks().keptRows();
            return new Result(
                    imported,
                    mending,
                    mending != null && kept != null && state.awaitsSourceDeletes(definition) ? kept : 0);
        }
    }

    private void run(TableWriter<MergedTable> writer) {
        boolean due = isDue(writer.state());
        Definition known = writer.state().definition();
        if (known != null && !known.removesLike(definition)) {
            writer.update(state -> state.withChecks(Checks::dueAtOnce));
        }
        // After the poll fewer rows differ. But a full load needs to know first that its files are sound, and a table
        // with versions cannot be compared while a batch waits.
        if (due
                && (definition.mode() == ImportMode.FULL
                        || writer.state().versionColumn().isPresent())) {
            check(writer);
        }
        poll(writer);
        if (!definition.equals(writer.state().definition())) {
            writer.update(state -> (due && mending == null && !state.history().awaitsReplacement()
                            ? state.withChecks(Checks::dueAtOnce)
                            : state)
                    .withDefinition(definition));
        }
        if (mending == null && definition.mode() != ImportMode.FULL && isDue(writer.state())) {
            check(writer);
        }
        if (writer.state().checks().reload() != null) {
            poll(writer);
        }
    }

    private void askForErasedKeys(TableWriter<MergedTable> writer) {
        TableFiles files = new TableFiles(job.storage(), writer.state());
        SourceScan source =
                new SourceScan(writer.state(), job.sourcePool(), job.poll(), job.settings(), true, rows -> {});
        try {
            Erasing.askSource(writer, files, source::readKeys)
                    .ifPresent(found ->
                            mending = requireNonNullElse(mending, Mending.NONE).withProblem(found));
        } catch (IOException failure) {
            throw ScratchFile.failed("A comparison", failure);
        }
    }

    private boolean hasWork(MergedTable state) {
        return !definition.equals(state.definition())
                || job.needsRead(state)
                || isDue(state)
                || Erasing.awaitsSource(state);
    }

    private boolean isDue(MergedTable state) {
        Control.Held held = state.control().held();
        return state.checks()
                        .isOlderThan(
                                Comparators.min(state.checks().interval(), verifyInterval),
                                job.ledger().now())
                || (held != null && held.allowed())
                || (state.definition() != null && !state.definition().removesLike(definition));
    }

    private void poll(TableWriter<MergedTable> writer) {
        try {
            ImportResult result = job.intoHive(writer);
            imported = result.batch() != null || imported.batch() == null ? result : imported;
        } catch (RefusedException refused) {
            if (refused.code() != ErrorCode.DAMAGED_FILES
                    || writer.state().checks().reload() == Checks.Reload.DAMAGED) {
                throw refused;
            }
            // The first time it may be only the window's hashes, which a reload does not need.
            if (writer.state().checks().reload() == null) {
                writer.update(state -> state.reloading(Checks.Reload.OUTDATED));
            } else {
                reloadDamaged(writer, refused);
            }
            poll(writer);
        }
    }

    /** A comparison that is refused must not keep the polls' batches from being published, so it only reports that. */
    private void check(TableWriter<MergedTable> writer) {
        MergedTable state = writer.state();
        if (!SelfCheck.isPossible(state)
                || !job.hasMasks(state)
                || state.checks().reload() != null) {
            return;
        }
        try (Memory.Reservation unused = Memory.reserve(state.columns().size())) {
            mending = definition.mode() == ImportMode.FULL ? readFiles(writer) : compare(writer);
        } catch (IOException | UncheckedIOException failure) {
            retryOnce(writer, ScratchFile.failed("A comparison", failure));
        } catch (UnavailableException failure) {
            retryOnce(writer, failure);
        } catch (RefusedException refused) {
            if (refused.code() == ErrorCode.DAMAGED_FILES) {
                reloadDamaged(writer, refused);
            } else if (refused.getCause() instanceof InexactColumn) {
                writer.update(now -> now.reloading(Checks.Reload.OUTDATED));
            } else if (!imported.equals(ImportResult.NOTHING_READ)
                    || job.isSettled()
                    || refused.code() == ErrorCode.UNFIT_VALUE) {
                // Any other refusal comes from a change of the source, which the coming poll follows or reports.
                giveUp(writer, refused);
            }
        }
    }

    /** A failure that recurs would keep every ticket from reaching the later steps. */
    private void retryOnce(TableWriter<MergedTable> writer, UnavailableException failure) {
        if (writer.state().checks().problem() == null) {
            writer.update(state -> state.withChecks(checks -> checks.withProblem(failure.getMessage())));
            throw failure;
        }
        giveUp(
                writer,
                failure.code()
                        .refused(
                                failure,
                                "%s The comparison with the source is put off for one Publish Interval.",
                                failure.getMessage()));
    }

    private void giveUp(TableWriter<MergedTable> writer, RefusedException problem) {
        writer.update(state -> state.withChecks(checks -> checks.withComparedAt(writer.now())
                .withProblem(problem.getMessage())
                .withNextSlice(null)));
        mending = Mending.NONE.withProblem(problem);
    }

    private @Nullable Mending compare(TableWriter<MergedTable> writer) throws IOException {
        SourceScan source = new SourceScan(
                writer.state(),
                job.sourcePool(),
                job.poll(),
                job.settings(),
                EarlierRows.mayBeIn(writer.state(), job.storage()),
                rows -> {});
        SelfCheck check = new SelfCheck(
                writer, job.storage(), source, writer.state().sourceDeletes(definition), definition.maximumShrink());
        return check.hasSameColumns() ? check.ofDueRows(verifyInterval) : null;
    }

    /** Each poll of a full load is a comparison, but it trusts the files to hold what was written. */
    private @Nullable Mending readFiles(TableWriter<MergedTable> writer) throws IOException {
        MergedTable state = writer.state();
        StoredRows stored = new StoredRows(new TableFiles(job.storage(), state), state);
        stored.requireIntact();
        stored.scan(row -> IntStream.range(0, state.columns().size()).forEach(row::value));
        writer.update(now ->
                now.withChecks(checks -> checks.withComparedAt(writer.now()).withProblem(null)));
        return null;
    }

    /** A reload would lose for good the rows that only Hive has, where a person may still restore the files. */
    private void reloadDamaged(TableWriter<MergedTable> writer, RefusedException damage) {
        MergedTable state = writer.state();
        SourceDeletes deletes = state.sourceDeletes(definition);
        if (deletes == SourceDeletes.MARK
                || (deletes == SourceDeletes.KEEP
                        && !Long.valueOf(0).equals(state.checks().keptRows()))) {
            throw ErrorCode.DAMAGED_FILES.refused(
                    damage,
                    "%s It was not loaded again by itself, since it may have rows that the source has lost. To give those up, run once with Import Mode Full and Source Deletes Apply.",
                    damage.getMessage());
        }
        writer.update(now -> now.reloading(Checks.Reload.DAMAGED));
    }
}
