package io.hivecdc.storage.read;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.Contents;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.model.Layout;
import io.hivecdc.model.SystemColumns;
import io.hivecdc.storage.HashSlots;
import io.hivecdc.storage.TableFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's current rows, read from the files without Hive. It merges as the reconciled view does. Use it under the table's lease, or a purge may take the files away.
 */
public final class StoredRows {
    private final TableFiles files;
    private final Layout layout;
    private final Contents contents;
    private final List<Integer> key;
    private final List<Integer> leading;

    /** The batches whose keys replace those of the rows before them. */
    private final List<Batch> changes;

    private @Nullable NewestChanges newest;

    /** The rows that Hive will show once all sealed batches are reconciled. */
    public StoredRows(TableFiles files, MergedTable state) {
        this(files, state, state.history().imported());
    }

    public StoredRows(TableFiles files, MergedTable state, Contents contents) {
        this.files = files;
        this.contents = contents;
        layout = state.layout();
        key = state.keyPositions();
        leading = Stream.concat(key.stream(), Stream.of(state.columns().indexOf(SystemColumns.DELETED_AT)))
                .filter(column -> column >= 0)
                .toList();
        List<Batch> batches = contents.batches();
        boolean firstIsBase = contents.generation().isEmpty()
                && !batches.isEmpty()
                && batches.getFirst().hasOneRowPer(state.key());
        changes = key.isEmpty() ? List.of() : batches.subList(firstIsBase ? 1 : 0, batches.size());
    }

    /** Returns about how many rows there are. */
    public long estimate() {
        return key.isEmpty()
                ? contents.generation().map(base -> base.files().rows()).orElse(0L) + contents.batchRows()
                : contents.baseRows();
    }

    /** Returns how much temporary space a scan takes. */
    public long scratchBytes() {
        return HashSlots.bytesFor(Batch.rowsOf(changes), NewestChanges.VALUE_BYTES);
    }

    /** Refuses files whose sizes are not those that were written. It reads none. */
    public void requireIntact() {
        Stream.concat(contents.files().stream(), base().stream().map(StoredDirectory::data))
                .distinct()
                .forEach(files::requireIntact);
    }

    /** Returns the least and greatest whole number that the files' footers state for a column. It reads no row. */
    public Optional<Range<Long>> spanOf(int column) throws IOException {
        List<Range<Long>> spans = new ArrayList<>();
        for (StoredDirectory directory : Iterables.concat(
                base(), Lists.transform(contents.batches(), batch -> StoredDirectory.of(batch, layout)))) {
            directory.openEach(files, List.of(), file -> file.spanOf(column).ifPresent(spans::add));
        }
        return spans.stream().reduce(Range::span);
    }

    /** Shows each row once. It refuses a file that cannot be decoded. */
    public void scan(StoredDirectory.Visitor visitor) throws IOException {
        for (StoredDirectory directory : base()) {
            scanUnchanged(directory, visitor);
        }
        scanChanges(row -> {
            if (!row.isDelete()) {
                visitor.visit(row);
            }
        });
    }

    /** Shows those rows of a generation, or of its tombstones, whose key no batch has. */
    public void scanUnchanged(StoredDirectory directory, StoredDirectory.Visitor visitor) throws IOException {
        scanIf(directory, isUnchanged(), visitor);
    }

    /** Shows the newest change of each key, also if it is a delete. */
    public void scanChanges(StoredDirectory.Visitor visitor) throws IOException {
        for (Batch batch : contents.batches()) {
            scanIf(StoredDirectory.of(batch, layout), isNewestIn(batch), visitor);
        }
    }

    /** Returns the files of one of the generation's directories. Several threads may call it at once. */
    public List<KeptFile> keptIn(StoredDirectory directory) throws IOException {
        return kept(directory, isUnchanged(), changes.isEmpty() ? null : newest().span());
    }

    /** Returns the files of the batches. */
    public List<KeptFile> added() throws IOException {
        List<KeptFile> added = new ArrayList<>();
        for (Batch batch : contents.batches()) {
            added.addAll(
                    kept(StoredDirectory.of(batch, layout), isNewestIn(batch).and(row -> !row.isDelete()), null));
        }
        return added;
    }

    /** Returns the directories of the generation. */
    public List<StoredDirectory> base() {
        return contents.generation()
                .map(base -> StoredDirectory.of(files, base, layout))
                .orElse(List.of());
    }

    private void scanIf(StoredDirectory directory, Predicate<StoredRow> chosen, StoredDirectory.Visitor visitor)
            throws IOException {
        directory.scan(files, leading, row -> {
            if (chosen.test(row)) {
                visitor.visit(row);
            }
        });
    }

    /** @param span the only values of the first key column with which a row can be dropped; null for any */
    private List<KeptFile> kept(StoredDirectory directory, Predicate<StoredRow> isKept, @Nullable Range<Long> span)
            throws IOException {
        List<KeptFile> kept = new ArrayList<>();
        directory.openEach(files, key, rows -> {
            if (span != null) {
                rows.narrowTo(key.getFirst(), span);
            }
            kept.add(rows.keeping(isKept));
        });
        return kept;
    }

    private Predicate<StoredRow> isUnchanged() throws IOException {
        if (changes.isEmpty()) {
            return row -> true;
        }
        return Predicate.not(newest()::hasKeyOf);
    }

    private Predicate<StoredRow> isNewestIn(Batch batch) throws IOException {
        if (!changes.contains(batch)) {
            return isUnchanged();
        }
        NewestChanges known = newest();
        return row -> known.isNewest(batch, row);
    }

    private synchronized NewestChanges newest() throws IOException {
        if (newest == null) {
            newest = new NewestChanges(files, layout, key, changes);
        }
        return newest;
    }
}
