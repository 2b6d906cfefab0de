package io.hivecdc.pipeline.ingest;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Columns;
import io.hivecdc.model.SystemColumns;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.row.Row;
import io.hivecdc.model.watermark.Window;
import io.hivecdc.source.table.LoadedRows;
import io.hivecdc.source.table.ReadPlan;
import io.hivecdc.source.table.RowHash;
import io.hivecdc.source.table.WindowSpool;
import io.hivecdc.storage.read.StoredRow;
import io.hivecdc.storage.read.StoredRows;
import io.hivecdc.storage.write.BatchWriter;
import java.io.Closeable;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the rows that only Hive has into a batch that replaces the table. It notes the rows of the source as they are
 * read, and afterwards copies the stored ones that were not among them.
 *
 * <p>Without a key, a row is known by its values. One that is gone counts as updated, and is not kept, if the source has a new row with its check value,
 * or a row with its {@link ReadPlan#standInKey}.
 */
final class KeptRows implements BatchImport.Observer, Closeable {
    private final StoredRows stored;
    private final List<Column> columns;
    private final List<Column> oldColumns;
    private final @Nullable LocalDateTime deletedAt;
    /** For each column, its position in the stored rows, or -1. */
    private final int[] oldPositions;

    /** Before the first reconcile the table may yet get a key, and the ranks then order a key's versions. */
    private final boolean keepsRanks;

    private final boolean hasKey;
    private final List<Integer> identity;
    private final List<Integer> check;
    private final List<Integer> standInKey;
    private final List<Integer> renamed;
    private final int mark;
    private final WindowSpool identities = new WindowSpool();
    private final WindowSpool others = new WindowSpool();
    private final WindowSpool standInKeys = new WindowSpool();
    private long kept;
    private long marked;

    /** @param deletedAt the time with which to mark the rows; null to leave them as they are */
    KeptRows(StoredRows stored, MergedTable before, ReadPlan plan, @Nullable LocalDateTime deletedAt)
            throws IOException {
        this.stored = stored;
        this.deletedAt = deletedAt;
        columns = plan.columns();
        oldColumns = before.columns();
        Map<String, String> oldNames = plan.change().oldNames();
        oldPositions = columns.stream()
                .mapToInt(column ->
                        Columns.indexOf(before.columns(), oldNames.getOrDefault(column.name(), column.name())))
                .toArray();
        keepsRanks = !before.hasReachedReaders();
        hasKey = !plan.key().isEmpty() && plan.key().size() == before.key().size();
        identity = positions(column -> hasKey
                ? plan.key().contains(column.name())
                : plan.isFromSource(column)
                        && column.name().equals(oldNames.get(column.name()))
                        && !isRespelled(column, before));
        Window window = plan.poll().window();
        check = positions(column -> !hasKey
                && window != null
                && window.kind().tellsUpdates()
                && column.name().equals(window.column()));
        standInKey = plan.standInKey();
        renamed = positions(column -> !plan.key().contains(column.name())
                && !oldNames.getOrDefault(column.name(), column.name()).equals(column.name()));
        mark = columns.indexOf(SystemColumns.DELETED_AT);
    }

    @Override
    public synchronized void see(BatchWriter row, boolean deleted) throws IOException {
        identities.add(RowHash.of(row, identity));
        if (!check.isEmpty()) {
            others.add(RowHash.of(row, check));
        }
        if (!standInKey.isEmpty()) {
            standInKeys.add(RowHash.of(row, standInKey));
        }
        for (int column : renamed) {
            others.add(withIdentity(row, column));
        }
    }

    /** Call it after the source's last row. */
    void copyInto(BatchWriter batch) throws IOException {
        LoadedRows unmatched = others.load(LoadedRows.Match.ALL_VALUES);
        try (BatchWriter values = BatchWriter.scratch(columns)) {
            if (!check.isEmpty() || !renamed.isEmpty()) {
                matchSurvivors(values, unmatched);
            }
            LoadedRows inSource = identities.load(LoadedRows.Match.ALL_VALUES);
            Optional<LoadedRows> unique = uniqueStandInKeys(values);
            stored.scan(row -> {
                boolean isReplaced = survives(row, values, inSource)
                        || (!check.isEmpty()
                                && !isMarked(row)
                                && unmatched.take(RowHash.of(converted(row, values, check), check)))
                        || (unique.isPresent()
                                && !isMarked(row)
                                && unique.get().holds(RowHash.of(converted(row, values, standInKey), standInKey)));
                if (!isReplaced) {
                    copy(row, batch);
                }
            });
        }
    }

    long kept() {
        return kept;
    }

    /** Returns how many of the kept rows got their mark now. */
    long marked() {
        return marked;
    }

    @Override
    public void close() throws IOException {
        try (others;
                standInKeys) {
            identities.close();
        }
    }

    /** Takes out the check values of the rows that are unchanged, and finds the columns that only seem to be renamed. */
    private void matchSurvivors(BatchWriter values, LoadedRows unmatched) throws IOException {
        LoadedRows inSource = identities.load(LoadedRows.Match.ALL_VALUES);
        long[] votes = new long[columns.size()];
        stored.scan(row -> {
            if (survives(row, values, inSource)) {
                unmatched.take(RowHash.of(converted(row, values, check), check));
                converted(row, values, renamed);
                renamed.forEach(column -> votes[column] += unmatched.holds(withIdentity(values, column)) ? 1 : -1);
            }
        });
        renamed.stream().filter(column -> votes[column] < 0).forEach(column -> oldPositions[column] = -1);
    }

    /** Returns those of the source, if they tell rows apart there and in Hive. A lost row then shares one only with a new row. */
    private Optional<LoadedRows> uniqueStandInKeys(BatchWriter values) throws IOException {
        if (standInKey.isEmpty()) {
            return Optional.empty();
        }
        try (WindowSpool inHive = new WindowSpool()) {
            stored.scan(row -> inHive.add(RowHash.of(converted(row, values, standInKey), standInKey)));
            return inHive.loadIfUnique().isPresent() ? standInKeys.loadIfUnique() : Optional.empty();
        }
    }

    private boolean survives(Row row, BatchWriter values, LoadedRows inSource) {
        RowHash hash = RowHash.of(converted(row, values, identity), identity);
        return hasKey ? inSource.holds(hash) : !isMarked(row) && inSource.take(hash);
    }

    private boolean isMarked(Row row) {
        return mark >= 0 && oldValue(row, mark) != null;
    }

    private void copy(StoredRow row, BatchWriter batch) throws IOException {
        for (int column = 0; column < columns.size(); column++) {
            try {
                set(batch, row, column);
            } catch (UnfitValueException unfit) {
                throw ErrorCode.TYPE_CHANGED.refused(
                        "The column %s is now %s, and a row that only Hive has holds %s. Keep the old type with Column Types, or let such rows go with Source Deletes Apply.",
                        columns.get(column).sourceName(), columns.get(column).type(), unfit.getMessage());
            }
        }
        if (deletedAt != null && !isMarked(row)) {
            batch.cell(mark).setTimestamp(deletedAt);
            marked++;
        }
        batch.keep(keepsRanks ? row.rank() : 0, false);
        kept++;
    }

    /** Gives some values of a stored row the types that their columns have now. */
    @CanIgnoreReturnValue
    private Row converted(Row row, BatchWriter values, List<Integer> positions) {
        for (int column : positions) {
            try {
                set(values, row, column);
            } catch (UnfitValueException inNoSourceRow) {
                values.cell(column).setNull();
            }
        }
        return values;
    }

    private void set(BatchWriter to, Row row, int column) {
        int old = oldPositions[column];
        if (old >= 0 && oldColumns.get(old).type().equals(columns.get(column).type())) {
            to.setStored(column, oldValue(row, column));
        } else {
            to.cell(column).setValue(oldValue(row, column));
        }
    }

    private @Nullable Object oldValue(Row row, int column) {
        return oldPositions[column] < 0 || columns.get(column).dropped() ? null : row.value(oldPositions[column]);
    }

    private RowHash withIdentity(Row row, int column) {
        return new RowHash(
                RowHash.of(row, identity).values() + column,
                RowHash.of(row, List.of(column)).values());
    }

    private List<Integer> positions(Predicate<Column> chosen) {
        return IntStream.range(0, columns.size())
                .filter(column -> chosen.test(columns.get(column)))
                .boxed()
                .toList();
    }

    /** A decimal that has become text has the source's trailing zeros now, which the stored number has lost. */
    private static boolean isRespelled(Column column, MergedTable before) {
        return column.type().equals(ColumnType.STRING)
                && before.columns().stream()
                        .anyMatch(old ->
                                old.name().equals(column.name()) && old.type().scale() > 0);
    }
}
