package io.hivecdc.pipeline.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.model.Column;
import io.hivecdc.model.Layout;
import io.hivecdc.storage.TableFiles;
import io.hivecdc.storage.read.StoredDirectory;
import io.hivecdc.storage.read.StoredRow;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rows that came together: a batch, or the generation with which a history begins.
 *
 * @param columns those that the table had then
 * @param hasPartialRows whether the rows with a rank lack some values. The table has filled in only the newest of a key.
 */
record Arrival(
        Batch.Kind kind,
        List<StoredDirectory> directories,
        List<Column> columns,
        long loadedAt,
        boolean hasPartialRows) {

    /** Takes a row and its number, which is the same in each scan. */
    interface Visitor {
        void visit(StoredRow row, long place) throws IOException;
    }

    /** Returns the batches since the published generation, oldest first. If asked, that generation comes before them. */
    static List<Arrival> of(MergedTable state, TableFiles files, boolean withGeneration) {
        Stream<Arrival> beginning = state.history().published().filter(generation -> withGeneration).stream()
                .map(generation -> {
                    List<Column> columns = state.columnsAt(generation.lastBatch());
                    return new Arrival(
                            Batch.Kind.REPLACE,
                            StoredDirectory.of(
                                    files,
                                    generation,
                                    new Layout(columns, state.layout().partitioning())),
                            columns,
                            onSourceClock(requireNonNull(generation.publishedAt()), state),
                            false);
                });
        return Stream.concat(beginning, state.awaitingHistory().stream().map(batch -> {
                    List<Column> columns = state.columnsAt(batch.number());
                    return new Arrival(
                            batch.kind(),
                            List.of(StoredDirectory.of(batch, new Layout(columns, null))),
                            columns,
                            onSourceClock(requireNonNull(batch.sealedAt()), state),
                            !batch.unchanged().isEmpty());
                }))
                .toList();
    }

    boolean isWhole() {
        return kind == Batch.Kind.REPLACE;
    }

    long rows() {
        return directories.stream()
                .mapToLong(directory -> directory.data().rows())
                .sum();
    }

    void scan(TableFiles files, Visitor visitor) throws IOException {
        long before = 0;
        for (StoredDirectory directory : directories) {
            long first = before;
            directory.scan(files, List.of(), row -> {
                if (!hasPartialRows || row.rank() == 0) {
                    visitor.visit(row, first + row.place());
                }
            });
            before += directory.data().rows();
        }
    }

    /** The time of a load stands beside the rows' own times, so it must be in their zone. */
    private static long onSourceClock(Instant time, MergedTable state) {
        ZoneId zone = state.definition() == null ? null : state.definition().zone();
        return Event.micros(LocalDateTime.ofInstant(time, requireNonNullElse(zone, ZoneOffset.UTC)));
    }
}
