package io.hivecdc.ledger;

import static java.util.Objects.requireNonNull;

import io.hivecdc.model.Column;
import io.hivecdc.model.Columns;
import io.hivecdc.model.Layout;
import io.hivecdc.model.Partitioning;
import io.hivecdc.model.SourceDeletes;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.mask.Masks;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.model.watermark.Watermark;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Hive table that is kept by the four steps. It has both a watermark and loaded files, since a full load may change
 * its source, and a restore may change it back.
 *
 * @param source absent until the first batch is sealed
 * @param target absent until the first batch is reconciled
 * @param takeOver present if it began with the tables of the classic recipe
 * @param earlier the setups under which older generations were loaded, oldest first
 * @param definition absent until a database is polled
 * @param masks the part of the definition that holds for every kind of source
 * @param erasure absent if there has been none
 */
@RecordBuilder
public record MergedTable(
        Header header,
        @Nullable Source source,
        List<Column> columns,
        @Nullable Watermark watermark,
        LoadedFiles files,
        @Nullable Target target,
        @Nullable TakeOver takeOver,
        History history,
        Shown shown,
        List<Setup> earlier,
        @Nullable Definition definition,
        Checks checks,
        long columnsSince,
        List<Shape> earlierShapes,
        Masks masks,
        @Nullable Erasure erasure)
        implements BatchState, HiveState, MergedTableBuilder.With {

    public MergedTable {
        columns = List.copyOf(columns);
        earlier = List.copyOf(earlier);
        earlierShapes = List.copyOf(earlierShapes);
    }

    @Override
    public String purpose() {
        return "a table that is kept in Hive" + (source == null ? "" : " and is loaded from " + source.name());
    }

    @Override
    public boolean hasReachedReaders() {
        return target != null;
    }

    @Override
    public String workDatabase() {
        return requireNonNull(target, "No helper table exists before the first reconcile")
                .workDatabase();
    }

    @Override
    public Layout layout() {
        return new Layout(columns, target == null ? null : target.partitioning());
    }

    /** Returns the Hive names of the key, which is empty before the first reconcile and where rows are only added. */
    public List<String> key() {
        return target == null ? List.of() : target.key();
    }

    @Override
    public List<Column> keyColumns() {
        return columns.stream().filter(column -> key().contains(column.name())).toList();
    }

    public @Nullable HistorySettings historySettings() {
        return target == null ? null : target.history();
    }

    /** Returns every column that its history has had. */
    public List<Column> historyColumns() {
        HistorySettings settings = historySettings();
        return settings == null ? List.of() : settings.columns();
    }

    @Override
    public List<Column> storedColumns() {
        Map<String, Column> all = new LinkedHashMap<>();
        columns.forEach(column -> all.put(column.name(), column));
        Stream.concat(
                        earlierShapes.stream().flatMap(shape -> shape.columns().stream()),
                        Columns.live(historyColumns()).stream())
                .forEach(old ->
                        all.putIfAbsent(old.name(), new Column(old.name(), old.sourceName(), old.type(), true, true)));
        return List.copyOf(all.values());
    }

    public boolean recordsHistory() {
        HistorySettings settings = historySettings();
        return settings != null && settings.recording();
    }

    @Override
    public List<Batch> awaitingHistory() {
        long recorded = history.published().map(Generation::lastBatch).orElse(0L);
        return history.batches().stream()
                .filter(batch -> mayRecordHistory()
                        && batch.number() > recorded
                        && batch.kind() != Batch.Kind.WITHDRAWN
                        && (batch.state() == Batch.State.RECONCILED || batch.state() == Batch.State.APPLIED))
                .toList();
    }

    /**
     * Returns the state before a full load is sealed. The batches that it replaces still hold versions. Before the first
     * reconcile nobody knows whether a history needs them. Those of files then stay, unless the load mends the columns or the key.
     */
    public MergedTable beforeFullLoad(Source next, List<Column> nextColumns, Instant now) {
        boolean goesOn = source instanceof Source.Files
                && source.equals(next)
                && Columns.haveSameShape(columns, nextColumns)
                // A mask is named by a column's name in the file, so it would miss the earlier rows of a renamed one.
                && nextColumns.stream()
                        .allMatch(column ->
                                Columns.lookUp(columns, column.sourceName()).isPresent());
        if (!hasReachedReaders() && !goesOn) {
            return withHistory(history.abandonPassed(now));
        }
        return mayRecordHistory()
                ? withHistory(history.passSealed(
                        batch -> versionColumn().isPresent() ? batch.withKind(Batch.Kind.SUPERSEDED) : batch, now))
                : this;
    }

    /** Returns the columns that the table had when a batch was written. */
    public List<Column> columnsAt(long batch) {
        return batch < columnsSince ? shapeAt(batch).columns() : columns;
    }

    /** Returns the first one as the key was given, which need not be the first in the table. */
    public Optional<Column> firstKeyColumn() {
        return key().stream().findFirst().flatMap(this::column);
    }

    public Optional<Column> versionColumn() {
        return Optional.ofNullable(target).map(Target::version).flatMap(this::column);
    }

    /** Returns the positions of the key's columns, and then that of the version if there is one. */
    public List<Integer> keyAndVersion() {
        return Stream.concat(keyColumns().stream(), versionColumn().stream())
                .map(columns::indexOf)
                .toList();
    }

    public List<Integer> keyPositions() {
        return keyColumns().stream().map(columns::indexOf).toList();
    }

    @Override
    public boolean hasKeyRanges() {
        return target != null && target.rangeRows() > 0;
    }

    /** Refuses columns that Hive could never show. */
    @Override
    public MergedTable withRead(Source next, List<Column> nextColumns) {
        Partitioning partitioning = layout().partitioning();
        if (partitioning != null) {
            nextColumns.forEach(partitioning::admit);
        }
        boolean same = source != null
                && source.isLoadedLike(next)
                && (hashedColumns().isEmpty() || Columns.haveSameShape(columns, nextColumns));
        return with().header(header.afterReading(next))
                .source(next)
                .columns(nextColumns)
                .earlier(same ? earlier : earlierThrough(history.lastFinishedBatch()))
                .build();
    }

    /** Returns the state in which the batches from that number on have other columns. Refuses the loss of a partition column. */
    public MergedTable reshaped(long firstBatch, List<Column> next) {
        Partitioning partitioning = layout().partitioning();
        for (Column old : columns) {
            if (partitioning != null && partitioning.needs(old) && Columns.indexOf(next, old.name()) < 0) {
                throw ErrorCode.COLUMN_MISMATCH.refused(
                        "The source has lost the column %s, by which %s is partitioned. Put it back, or load into a new Target Table.",
                        old.sourceName(), table());
            }
        }
        return with().columns(next)
                .columnsSince(firstBatch)
                .earlierShapes(Stream.concat(earlierShapes.stream(), Stream.of(new Shape(columnsSince, columns)))
                        .toList())
                .build();
    }

    /** Returns the state with the columns of a generation, for the batches from that number on. */
    public MergedTable shapedAsFor(Generation generation, long firstBatch) {
        return hasEarlierShape(generation)
                ? reshaped(firstBatch, shapeOf(generation).columns())
                : this;
    }

    /** Returns the earlier shapes that no generation has any more. */
    public List<Shape> unusedShapes() {
        List<Shape> used = history.retained().stream()
                .filter(this::hasEarlierShape)
                .map(this::shapeOf)
                .toList();
        return earlierShapes.stream().filter(shape -> !used.contains(shape)).toList();
    }

    /** Returns what becomes of the rows that the source has lost. */
    public SourceDeletes sourceDeletes(Definition by) {
        SourceDeletes chosen = by.sourceDeletes();
        if (by.mode() == ImportMode.APPEND && chosen != SourceDeletes.MARK) {
            return SourceDeletes.KEEP;
        }
        return chosen != null ? chosen : awaitsSourceDeletes(by) ? SourceDeletes.KEEP : SourceDeletes.APPLY;
    }

    /** Tells whether lost rows stay only because users may rely on them, and have not said what they want. */
    public boolean awaitsSourceDeletes(Definition by) {
        return checks.inherited()
                && by.sourceDeletes() == null
                && by.mode() != ImportMode.APPEND
                && by.mode() != ImportMode.FULL;
    }

    /** Tells whether its rows are expected to change, and it has no key by which to merge them. */
    public boolean isReloadedByUpdates() {
        return key().isEmpty() && source != null && source.mode() == ImportMode.LAST_MODIFIED;
    }

    public boolean hasErasureAt(Erasure.Stage stage) {
        return erasure != null && erasure.stage() == stage;
    }

    public MergedTable withChecks(UnaryOperator<Checks> change) {
        return withChecks(change.apply(checks));
    }

    /** Has the next poll load the table again. */
    public MergedTable reloading(Checks.Reload reason) {
        return withChecks(checks.withReload(reason));
    }

    /** Returns the state with that target. Under another key, the published generation keeps its setup for a restore. */
    public MergedTable keptAs(Target next) {
        boolean otherKey = target != null
                && !(target.key().equals(next.key()) && Objects.equals(target.version(), next.version()));
        return with().target(next)
                .history(
                        target == null && next.version() != null
                                ? history.markApplied(Batch.Kind.SUPERSEDED, List.of())
                                : history)
                // With key ranges the published table must become a view, also if this writer fails to see to it.
                .shown(next.rangeRows() > 0 && !hasKeyRanges() ? shown.withCheckRequested() : shown)
                .earlier(history.published()
                        .filter(published -> otherKey)
                        .map(published -> earlierThrough(published.lastBatch()))
                        .orElse(earlier))
                .build();
    }

    /** Returns the state with the source and the key under which a generation was loaded. */
    public MergedTable setUpAsFor(Generation generation) {
        Setup then = earlier.stream()
                .filter(setup -> setup.lastBatch() >= generation.lastBatch())
                .findFirst()
                .orElse(null);
        return then == null || target == null
                ? this
                : withRead(then.source(), then.asHashed(columns))
                        .keptAs(target.withKey(then.key()).withVersion(then.version()));
    }

    @Override
    public MergedTable withHistory(UnaryOperator<History> move) {
        return withHistory(move.apply(history));
    }

    @Override
    public MergedTable withShown(UnaryOperator<Shown> change) {
        return withShown(change.apply(shown));
    }

    private boolean mayRecordHistory() {
        return recordsHistory() || !hasReachedReaders();
    }

    private Shape shapeOf(Generation generation) {
        return shapeAt(generation.lastBatch());
    }

    private Shape shapeAt(long batch) {
        return earlierShapes.reversed().stream()
                .filter(shape -> shape.firstBatch() <= batch)
                .findFirst()
                .orElseThrow();
    }

    private Optional<Column> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findAny();
    }

    /** Returns the earlier setups that a generation may still need, and the present one. */
    private List<Setup> earlierThrough(long lastBatch) {
        if (source == null || target == null) {
            return earlier;
        }
        long oldest = history.retained().stream()
                .mapToLong(Generation::lastBatch)
                .min()
                .orElse(0);
        return Stream.concat(
                        earlier.stream().filter(setup -> setup.lastBatch() >= oldest),
                        Stream.of(new Setup(lastBatch, source, target.key(), target.version(), hashedColumns())))
                .toList();
    }

    /** The window's hashes matter only without a key. With one, loading a row again does no harm. */
    private List<Column> hashedColumns() {
        return keyColumns().isEmpty() && watermark != null && watermark.hashes() != null ? columns : List.of();
    }
}
