package io.hivecdc.pipeline.embedded;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.hivecdc.hive.objects.HiveWork;
import io.hivecdc.ledger.Contents;
import io.hivecdc.ledger.DataFiles;
import io.hivecdc.ledger.Generation;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Layout;
import io.hivecdc.model.Memory;
import io.hivecdc.model.MergeEngine;
import io.hivecdc.model.row.Row;
import io.hivecdc.pipeline.PartitionChange;
import io.hivecdc.pipeline.RangePlan;
import io.hivecdc.pipeline.Survey;
import io.hivecdc.storage.ScratchFile;
import io.hivecdc.storage.TableFiles;
import io.hivecdc.storage.merge.DirectoryWriter;
import io.hivecdc.storage.merge.RowBuckets;
import io.hivecdc.storage.merge.Run;
import io.hivecdc.storage.merge.StripeRun;
import io.hivecdc.storage.merge.Workers;
import io.hivecdc.storage.partition.KeyRanges;
import io.hivecdc.storage.partition.Manifest;
import io.hivecdc.storage.partition.PartitionKey;
import io.hivecdc.storage.read.KeptFile;
import io.hivecdc.storage.read.StoredDirectory;
import io.hivecdc.storage.read.StoredRows;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a generation without a Hive job. It reads the keys of the stored files to find the rows that are replaced. It then copies the stripes that have
 * none, encodes the others again, and adds the new rows behind them.
 */
public final class EmbeddedMerge implements Closeable {
    /** The search keeps a bit for each. */
    private static final long MOST_SEARCHED_ROWS = 250_000_000;

    private final HiveWork<MergedTable> work;
    private final MergedTable state;
    private final Contents contents;
    private final TableFiles files;
    private final MergeEngine engine;
    private final StoredRows rows;
    private final DirectoryWriter writer;
    private @Nullable RowBuckets buckets;

    public EmbeddedMerge(HiveWork<MergedTable> work, MergeEngine engine, long fileSize) {
        this.work = work;
        this.engine = engine;
        state = work.state();
        contents = state.history().contents();
        files = work.files();
        rows = new StoredRows(files, state, contents);
        writer = new DirectoryWriter(files, state.layout().stored(), fileSize);
    }

    /** Returns what fills a claimed generation, or nothing if the work is Hive's. It refuses what can be known to fail. */
    public Optional<UnaryOperator<Generation>> plan() throws IOException {
        if (!rewrites(List.of()) || rows.scratchBytes() > ScratchFile.roomBytes()) {
            return Optional.empty();
        }
        Layout layout = state.layout();
        Optional<RangePlan> ranges = RangePlan.of(work);
        if (layout.isPartitioned()) {
            return planPartitions(layout);
        }
        if (ranges.isPresent()) {
            return planRanges(ranges.get());
        }
        return rewrites(rows.base()) ? planWhole() : Optional.empty();
    }

    /** See {@link Tombstones}. */
    public DataFiles writeTombstones(Generation claimed, Instant oldest) {
        return new Tombstones(files, state, rows).write(claimed.tombstoneDirectory(), oldest, work.now());
    }

    @Override
    public void close() throws IOException {
        if (buckets != null) {
            buckets.close();
        }
    }

    private Optional<UnaryOperator<Generation>> planWhole() throws IOException {
        List<StripeRun> stripes =
                runsOf(Iterables.concat(Iterables.concat(kept(rows.base()).values()), added()));
        if (!encodes(stripes.stream().filter(run -> !run.copied()))) {
            return Optional.empty();
        }
        List<Run> runs = List.copyOf(stripes);
        return Optional.of(claimed -> {
            String directory = claimed.files().directory();
            files.createDirectory(directory);
            write(Map.of(directory, runs));
            return claimed.holding(
                    new DataFiles(directory, DirectoryWriter.rowsOf(runs), files.bytesIn(directory)), null);
        });
    }

    /** A changed key may lie in any partition, since its row may have moved. */
    private Optional<UnaryOperator<Generation>> planPartitions(Layout layout) throws IOException {
        boolean isPlain = layout.columns().containsAll(layout.by())
                && layout.by().stream().noneMatch(by -> by.type().kind() == ColumnType.Kind.DECIMAL);
        List<StoredDirectory> base = state.key().isEmpty() ? List.of() : rows.base();
        if (!isPlain
                || (!base.isEmpty() && contents.baseRows() > MOST_SEARCHED_ROWS)
                || !engine.searches(bytesOf(base))) {
            return Optional.empty();
        }
        Manifest before = contents.generation()
                .map(generation -> Manifest.read(files, generation))
                .orElse(Manifest.EMPTY);
        List<Integer> by = layout.by().stream().map(layout.columns()::indexOf).toList();
        Map<PartitionKey, List<Run>> gained = gather(
                added(),
                row -> PartitionKey.ofValues(by.stream().map(row::value).toList()),
                run -> Optional.empty());
        if (gained == null) {
            return Optional.empty();
        }
        List<StoredDirectory> searched = !base.isEmpty()
                ? base
                : gained.keySet().stream()
                        .flatMap(key -> before.find(key).stream())
                        .map(partition -> StoredDirectory.of(partition, layout))
                        .toList();
        Map<StoredDirectory, List<KeptFile>> touched = Maps.filterEntries(
                kept(searched),
                found -> gained.containsKey(requireNonNull(found.getKey().partition()))
                        || keptRows(found.getValue()) < found.getKey().data().rows());
        if (!rewrites(touched.keySet())) {
            return Optional.empty();
        }
        work.helpers().alignBase(contents.generation());
        return Optional.of(rewrite(before, null, touched, gained));
    }

    private Optional<UnaryOperator<Generation>> planRanges(RangePlan plan) throws IOException {
        RangeSplit split = new RangeSplit(state, rows, plan);
        List<StoredDirectory> touched = split.touched();
        if (!rewrites(touched)) {
            return Optional.empty();
        }
        Map<StoredDirectory, List<KeptFile>> kept = kept(touched);
        KeyRanges finer = split.finer(Maps.transformValues(kept, EmbeddedMerge::keptRows));
        List<PartitionKey> cut = plan.cutBy(finer);
        List<KeptFile> moving = new ArrayList<>();
        kept.replaceAll((directory, staying) -> {
            if (!plan.cutsAnew() && !cut.contains(directory.partition())) {
                return staying;
            }
            moving.addAll(staying);
            return List.of();
        });
        moving.addAll(added());
        int column = state.columns().indexOf(finer.column());
        Map<PartitionKey, List<Run>> gained = gather(
                moving,
                row -> finer.partitionOfValue(row.value(column)),
                run -> run.spanOf(finer.column()).flatMap(finer::partitionHolding));
        if (gained == null) {
            return Optional.empty();
        }
        work.helpers().alignRanges();
        return Optional.of(rewrite(plan.before(), finer, plan.cutsAnew() ? Map.of() : kept, gained));
    }

    private UnaryOperator<Generation> rewrite(
            Manifest before,
            @Nullable KeyRanges ranges,
            Map<StoredDirectory, List<KeptFile>> touched,
            Map<PartitionKey, List<Run>> gained)
            throws IOException {
        SortedMap<PartitionKey, List<Run>> runs = new TreeMap<>();
        SortedMap<PartitionKey, Survey.Change> changes = new TreeMap<>();
        for (Map.Entry<StoredDirectory, List<KeptFile>> old : touched.entrySet()) {
            PartitionKey key = requireNonNull(old.getKey().partition());
            long lost = before.rowsIn(key) - keptRows(old.getValue());
            if (lost > 0 || gained.containsKey(key)) {
                runs.put(key, new ArrayList<>(runsOf(old.getValue())));
                changes.put(key, new Survey.Change(0, lost));
            }
        }
        gained.forEach((key, added) -> {
            runs.computeIfAbsent(key, absent -> new ArrayList<>()).addAll(added);
            changes.merge(
                    key,
                    new Survey.Change(DirectoryWriter.rowsOf(added), 0),
                    (old, more) -> new Survey.Change(more.gained(), old.lost()));
        });
        Survey survey = new Survey(changes);
        survey.requireStorable(ranges == null ? state.layout() : state.layout().inRanges());
        return claimed -> new PartitionChange(work, before, ranges, survey)
                .write(
                        claimed,
                        filled -> write(filled.stream()
                                .collect(toMap(
                                        key -> claimed.files().directory() + "/" + key.directory(),
                                        key -> requireNonNull(runs.get(key)),
                                        (one, other) -> one,
                                        TreeMap::new))));
    }

    /**
     * Returns null if the rows are too many for this node.
     *
     * @param onlyPartition finds the partition of a stripe that is known to lie in one
     */
    private @Nullable Map<PartitionKey, List<Run>> gather(
            List<KeptFile> sources,
            Function<Row, PartitionKey> partitionOf,
            Function<StripeRun, Optional<PartitionKey>> onlyPartition)
            throws IOException {
        List<StripeRun> runs = runsOf(sources);
        if (!encodes(runs.stream().filter(run -> onlyPartition.apply(run).isEmpty()))) {
            return null;
        }
        RowBuckets gathering =
                new RowBuckets(state.layout(), partitionOf, Survey.MOST_PARTITIONS, () -> Survey.tooManyFor(state));
        buckets = gathering;
        try (Memory.Reservation unused = Memory.reserve(state.columns().size())) {
            for (StripeRun run : runs) {
                Optional<PartitionKey> only = onlyPartition.apply(run);
                if (only.isPresent()) {
                    gathering.add(run, only.get());
                } else {
                    gathering.add(run);
                }
                if (gathering.isFull()) {
                    gathering.close();
                    return null;
                }
            }
            return gathering.runs();
        }
    }

    private List<KeptFile> added() throws IOException {
        try (Memory.Reservation unused = Memory.reserve(state.keyColumns().size())) {
            return rows.added();
        }
    }

    private Map<StoredDirectory, List<KeptFile>> kept(List<StoredDirectory> directories) throws IOException {
        directories.forEach(directory -> files.requireIntact(directory.data()));
        Map<StoredDirectory, List<KeptFile>> kept = new LinkedHashMap<>();
        Streams.forEachPair(
                directories.stream(),
                Workers.forBytes(bytesOf(directories), state.keyColumns().size())
                        .map(directories, rows::keptIn)
                        .stream(),
                kept::put);
        return kept;
    }

    private List<StripeRun> runsOf(Iterable<KeptFile> sources) throws IOException {
        List<StripeRun> runs = new ArrayList<>();
        for (KeptFile source : sources) {
            runs.addAll(StripeRun.of(files, source, writer.columns()));
        }
        return runs;
    }

    private void write(Map<String, List<Run>> directories) {
        try {
            writer.write(directories);
        } catch (IOException failure) {
            throw files.unavailable(failure);
        }
    }

    private boolean rewrites(Collection<StoredDirectory> directories) {
        return engine.rewrites(contents.batchBytes() + bytesOf(directories))
                || (mayBeCopied() && engine.searches(contents.batchBytes()));
    }

    /** Tells whether this is a whole load whose stripes can stay as they are, as far as the ledger shows. */
    private boolean mayBeCopied() {
        return contents.generation().isEmpty()
                && contents.batches().size() == 1
                && (state.key().isEmpty() || contents.batches().getFirst().hasOneRowPer(state.key()))
                && !state.layout().isPartitioned()
                && (!state.hasKeyRanges()
                        || state.firstKeyColumn().stream()
                                .allMatch(column -> column.type().isInteger()));
    }

    private boolean encodes(Stream<StripeRun> runs) {
        return engine.rewrites(runs.mapToLong(StripeRun::bytes).sum());
    }

    private static long bytesOf(Collection<StoredDirectory> directories) {
        return directories.stream()
                .mapToLong(directory -> directory.data().bytes())
                .sum();
    }

    private static long keptRows(List<KeptFile> kept) {
        return kept.stream().mapToLong(KeptFile::keptRows).sum();
    }
}
