package io.hivecdc.pipeline.ingest;

import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.Checks;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.model.Columns;
import io.hivecdc.model.Memory;
import io.hivecdc.model.SourceDeletes;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.source.Position;
import io.hivecdc.source.table.KeyedRows;
import io.hivecdc.source.table.ReadPlan;
import io.hivecdc.source.table.SourceSession;
import io.hivecdc.storage.write.BatchWriter;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the rows whose keys a log has named into one batch. Maximum Shrink does not apply, since the log has each delete. */
record KeyImport(TableImport job, BatchTarget target, ReadPlan plan, SourceDeletes deletes) {

    ImportResult run(SourceSession session, Iterator<KeyedRows.Key> keys) {
        BatchImport batch = new BatchImport(target, Batch.Kind.LOGGED, job.rowsRead());
        KeyedRows rows = new KeyedRows(
                session,
                plan,
                keys,
                deletes == SourceDeletes.APPLY,
                job.ledger().now().truncatedTo(ChronoUnit.MILLIS));
        try {
            return batch.run(() -> {
                ImportResult.Sealed sealed = write(batch, rows);
                if (rows.hasMissedARow()) {
                    order(Checks::wholeAtOnce);
                } else if (deletes == SourceDeletes.MARK && rows.hasDeletes()) {
                    // Only a comparison has the stored values, which a marked row keeps.
                    order(Checks::dueAtOnce);
                }
                return new ImportResult(batch.rowsRead(), sealed, batch.nulledValues(), 1);
            });
        } catch (KeyedRows.UnfitKey unfit) {
            order(Checks::wholeAtOnce);
            return ImportResult.NOTHING_READ;
        }
    }

    private void order(UnaryOperator<Checks> comparison) {
        target.writer().update(state -> TableKind.MERGED.of(state).withChecks(comparison));
    }

    private ImportResult.@Nullable Sealed write(BatchImport batch, KeyedRows rows) throws IOException {
        List<String> key = plan.table().primaryKey();
        UnfitTableValues unfit = new UnfitTableValues(plan, job.settings(), true);
        RowCopier copier = new RowCopier(null, unfit);
        try (Memory.Reservation unused = Memory.reserve(plan.columns().size());
                BatchWriter file = batch.open(0, target.layout(plan.columns(), 1))) {
            batch.rankBy(rows::see);
            Position end = rows.read((part, reader) -> batch.copy(reader, file, copier, bad -> {
                throw bad;
            }));
            batch.finish(file);
            if (batch.written().rows() == 0
                    && Columns.haveSameShape(target.writer().state().columns(), plan.columns())) {
                return null;
            }
            Source source =
                    new Source.Database(plan.table().origin(), ImportMode.LOG, key, unfit.nulledColumns(), null);
            // Knowing that its keys are unique would help only a view with a single batch, which a log seldom leaves.
            return batch.seal(source, plan.columns(), false, List.of(), end);
        }
    }
}
