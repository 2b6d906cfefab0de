package io.hivecdc.pipeline.ingest;

import io.hivecdc.api.Storage;
import io.hivecdc.ledger.Attempt;
import io.hivecdc.ledger.Attempts;
import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.Checks;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.model.Column;
import io.hivecdc.model.failure.UnavailableException;
import io.hivecdc.model.mask.MaskKey;
import io.hivecdc.model.mask.Masks;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.pipeline.privacy.Masking;
import io.hivecdc.source.table.ReadPlan;
import io.hivecdc.storage.TableFiles;
import io.hivecdc.storage.write.BatchLayout;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A batch lies in the table's home, until the later steps have Hive merge it. */
record HiveBatchTarget(TableWriter<MergedTable> writer, TableFiles files) implements BatchTarget {
    HiveBatchTarget(TableWriter<MergedTable> writer, Storage storage) {
        this(writer, new TableFiles(storage, writer.state()));
    }

    /** Hive never saw an abandoned batch, nor any before the first reconcile. A table that keeps failing never reaches a purge. */
    @Override
    public void settleBatches() {
        MergedTable state = writer.state();
        var unused = new Attempts(writer, this)
                .remove(state.history().batches().stream()
                        .filter(batch -> batch.isAbandoned()
                                || (!state.hasReachedReaders() && batch.kind() == Batch.Kind.WITHDRAWN))
                        .filter(batch -> !batch.mayBeWrittenByHive())
                        .toList());
    }

    @Override
    public boolean remove(Attempt attempt) {
        files.deleteAllOf(attempt);
        return true;
    }

    /** A log's keys are lost to a read that waits, so a comparison has to follow. */
    @Override
    public boolean adopt(Masks masks, @Nullable MaskKey key, ImportMode mode) {
        boolean adopted = Masking.adopt(writer, files, masks, key);
        if (!adopted && mode == ImportMode.LOG) {
            writer.update(state -> state.withChecks(Checks::wholeAtOnce));
        }
        return adopted;
    }

    @Override
    public Batch claim(Batch.Kind kind) {
        return writer.update(state -> state.withHistory(history -> history.claimBatch(kind)))
                .history()
                .batches()
                .getLast();
    }

    @Override
    public Batch.Kind accept(ReadPlan plan) {
        return plan.startsOver() ? Batch.Kind.REPLACE : Batch.Kind.CHANGES;
    }

    @Override
    public BatchLayout layout(List<Column> columns, int parts) {
        return BatchLayout.forMerging(columns, parts);
    }

    @Override
    public long knownRows() {
        return writer.state().history().contents().baseRows();
    }

    @Override
    public OutputStream createDataFile(Batch batch, int part) throws IOException {
        return files.create(
                String.format(Locale.ROOT, "%s/part-%05d.orc", batch.files().directory(), part));
    }

    @Override
    public long complete(Batch batch, List<Column> columns) {
        files.createDirectory(batch.files().directory());
        return files.bytesIn(batch.files().directory());
    }

    @Override
    public String location(Batch batch) {
        return files.location(batch.files().directory());
    }

    @Override
    public UnavailableException unavailable(IOException failure) {
        return files.unavailable(failure);
    }
}
