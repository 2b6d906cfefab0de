package io.hivecdc.pipeline.ingest;

import io.hivecdc.ledger.Attempts;
import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.BatchState;
import io.hivecdc.ledger.DataFiles;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.TableState;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.model.Column;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.row.BadRowException;
import io.hivecdc.model.row.ChangeReader;
import io.hivecdc.model.row.Row;
import io.hivecdc.source.Position;
import io.hivecdc.source.Progress;
import io.hivecdc.storage.write.BatchLayout;
import io.hivecdc.storage.write.BatchWriter;
import io.hivecdc.storage.write.Written;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of any source into one batch, and seals the batch together with the source's position. The batch is
 * claimed in the ledger before its first file, so no file is ever unlisted. A read that finds nothing claims none.
 */
final class BatchImport {
    /** The ledger lists them, and a query names them. */
    private static final int MOST_UNCHANGED_SETS = 256;

    private final BatchTarget target;
    private final TableWriter<? extends BatchState> writer;
    private final Batch.Kind kind;
    private final LongConsumer progress;
    private final LongAdder rowsRead = new LongAdder();
    private final LongAdder nulledValues = new LongAdder();
    private final List<Observer> observers = new ArrayList<>();
    private final Map<List<String>, Integer> unchanged = new LinkedHashMap<>();
    private ToLongBiFunction<ChangeReader, Row> ranks = (read, stored) -> read.rank();
    private Written written = Written.NOTHING;
    private @Nullable Batch claimed;
    private boolean needsOldRows;

    /** Takes a row that cannot be loaded, or throws to fail the batch. */
    interface BadRows {
        void reject(BadRowException bad) throws IOException;
    }

    /** Sees each row that goes into the batch. Several threads may call it at once. */
    interface Observer {
        void see(BatchWriter row, boolean deleted) throws IOException;
    }

    /** Writes rows of its own. */
    interface Filler {
        void fill(BatchWriter file) throws IOException;
    }

    interface Work<T> {
        T run() throws IOException;
    }

    BatchImport(BatchTarget target, Batch.Kind kind, LongConsumer progress) {
        this.target = target;
        this.writer = target.writer();
        this.kind = kind;
        this.progress = progress;
    }

    /** Runs the import, and removes its batch if it fails. */
    <T> T run(Work<T> work) {
        return new Attempts(writer, target).run(() -> {
            try {
                return work.run();
            } catch (IOException storageFailed) {
                throw target.unavailable(storageFailed);
            }
        });
    }

    /** Ranks each row by the values that it is stored with. */
    void rankBy(ToLongFunction<Row> rank) {
        ranks = (read, stored) -> rank.applyAsLong(stored);
    }

    /** See {@link Batch#needsOldRows}. */
    void requireOldRows() {
        needsOldRows = true;
    }

    void addObserver(Observer observer) {
        observers.add(observer);
    }

    /** Writes the new rows of one part into a file. Several threads may call it at once. */
    void write(int part, ChangeReader rows, BatchLayout layout, RowCopier copier, BadRows badRows) throws IOException {
        write(part, layout, file -> copy(rows, file, copier, badRows));
    }

    void write(int part, BatchLayout layout, Filler filler) throws IOException {
        try (BatchWriter file = open(part, layout)) {
            filler.fill(file);
            finish(file);
        }
    }

    /** Begins a part that several readers may fill in turn. */
    BatchWriter open(int part, BatchLayout layout) {
        return new BatchWriter(layout, part, () -> createFile(part));
    }

    void finish(BatchWriter file) throws IOException {
        add(file.finish());
    }

    void copy(ChangeReader rows, BatchWriter file, RowCopier copier, BadRows badRows) throws IOException {
        try (Progress counter = new Progress(progress.andThen(rowsRead::add))) {
            while (rows.next()) {
                counter.addRow();
                try {
                    copyRow(rows, file, copier);
                } catch (BadRowException bad) {
                    badRows.reject(bad);
                }
            }
        }
    }

    /** Gives up the rows that were written. */
    void discard() {
        new Attempts(writer, target).discardUnfinished();
    }

    /** Takes a whole file that was written beforehand, as the only part. */
    void copy(InputStream file, Written contents) throws IOException {
        try (OutputStream copy = createFile(0)) {
            file.transferTo(copy);
        }
        add(contents);
    }

    synchronized Written written() {
        return written;
    }

    long rowsRead() {
        return rowsRead.sum();
    }

    long nulledValues() {
        return nulledValues.sum();
    }

    /** Returns how many rows the table would lose by this batch, at the most. */
    long removedRows() {
        return kind == Batch.Kind.REPLACE
                ? target.knownRows() - (written().rows() - written().deletes())
                : written().deletes();
    }

    /**
     * Commits the batch and the position in one ledger write.
     *
     * @param reshapes whether the files of earlier batches do not fit these columns
     * @param uniqueBy columns on which no two rows agree; empty if none are known
     */
    ImportResult.Sealed seal(Source source, List<Column> columns, boolean reshapes, List<String> uniqueBy, Position end)
            throws IOException {
        Batch batch = batch();
        Function<TableState, TableState> move = end.store(batch.number());
        DataFiles data = new DataFiles(batch.files().directory(), written().rows(), target.complete(batch, columns));
        Batch sealed = batch.sealed(
                        data,
                        written().deletes(),
                        uniqueBy,
                        move.apply(writer.state()).watermark(),
                        writer.now())
                .withUnchanged(List.copyOf(unchanged.keySet()))
                .withNeedsOldRows(needsOldRows);
        UnaryOperator<BatchState> replaced = state -> kind == Batch.Kind.REPLACE && state instanceof MergedTable table
                ? table.beforeFullLoad(source, columns, writer.now())
                : state;
        UnaryOperator<BatchState> shaped =
                state -> reshapes && state instanceof MergedTable table && table.hasReachedReaders()
                        ? table.reshaped(batch.number(), columns)
                        : state;
        commit(state -> move.apply(target.noteSealed(
                shaped.apply(replaced.apply(state))
                        .withRead(source, columns)
                        .withHistory(history -> history.seal(sealed, writer.now())),
                sealed)));
        return new ImportResult.Sealed(sealed.number(), data.rows(), sealed.deletes(), target.location(sealed));
    }

    /** Commits a position that needs a batch's number, but has no rows. */
    void sealNothing(Position end) throws IOException {
        Batch batch = batch();
        Function<TableState, TableState> move = end.store(batch.number());
        commit(state -> move.apply(state.withHistory(history -> history.forget(List.of(batch)))));
    }

    private void copyRow(ChangeReader row, BatchWriter file, RowCopier copier) throws IOException {
        boolean deleted = row.operation() == ChangeReader.Operation.DELETE;
        int nulled = copier.copy(row, file);
        if (row.isNew(fields -> file.hash(fields, deleted))) {
            for (Observer observer : observers) {
                observer.see(file, deleted);
            }
            List<String> left = row.unchanged();
            file.keep(left.isEmpty() ? ranks.applyAsLong(row, file) : numberOf(left), deleted);
            nulledValues.add(nulled);
        }
    }

    private synchronized int numberOf(List<String> unchangedColumns) {
        int number = unchanged.computeIfAbsent(unchangedColumns, added -> unchanged.size() + 1);
        if (number > MOST_UNCHANGED_SETS) {
            throw ErrorCode.LIMIT_EXCEEDED.refused(
                    "Its rows lack columns in more than %s different ways. Split it into smaller files.",
                    MOST_UNCHANGED_SETS);
        }
        return number;
    }

    private void commit(Function<BatchState, TableState> change) {
        // Whoever takes over after this finds all the files. One who took over before may have missed some.
        writer.renew();
        writer.update(change::apply);
    }

    private OutputStream createFile(int part) throws IOException {
        return target.createDataFile(batch(), part);
    }

    private synchronized Batch batch() {
        if (claimed == null) {
            claimed = target.claim(kind);
        }
        return claimed;
    }

    private synchronized void add(Written part) {
        written = written.plus(part);
    }
}
