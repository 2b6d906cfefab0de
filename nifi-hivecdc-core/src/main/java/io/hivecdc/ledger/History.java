package io.hivecdc.ledger;

import com.google.common.collect.Streams;
import io.hivecdc.model.watermark.Watermark;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's batches and generations, oldest first, and every move that they can make. */
public record History(long nextBatch, List<Batch> batches, long nextGeneration, List<Generation> generations) {
    public static final History EMPTY = new History(1, List.of(), 1, List.of());

    public History {
        batches = List.copyOf(batches);
        generations = List.copyOf(generations);
    }

    public List<Batch> batchesIn(Batch.State state) {
        return batches.stream().filter(batch -> batch.state() == state).toList();
    }

    /** Tells whether a batch that replaces the whole table waits to be reconciled. */
    public boolean awaitsReplacement() {
        return batchesIn(Batch.State.SEALED).stream().anyMatch(batch -> batch.kind() == Batch.Kind.REPLACE);
    }

    public List<Generation> generationsIn(Generation.State state) {
        return generations.stream().filter(g -> g.state() == state).toList();
    }

    public Optional<Generation> published() {
        return generationsIn(Generation.State.PUBLISHED).stream().findAny();
    }

    /** Returns the generations that were published and are not purged. */
    public List<Generation> retained() {
        return generations.stream()
                .filter(g -> g.state() == Generation.State.PUBLISHED || g.state() == Generation.State.RETIRED)
                .toList();
    }

    /** Tells whether a generation has that directory. A restored one shares those of its original. */
    public boolean refersTo(String directory) {
        return generations.stream()
                .flatMap(g -> Streams.concat(
                        Stream.of(g.files()), Stream.ofNullable(g.tombstones()), g.historyFiles().stream()))
                .anyMatch(files -> files.directory().equals(directory));
    }

    /** Returns the number before that of the batch which is being written, or else will be next. */
    long lastFinishedBatch() {
        return batchesIn(Batch.State.WRITING).stream()
                        .mapToLong(Batch::number)
                        .min()
                        .orElse(nextBatch)
                - 1;
    }

    /** Returns what makes up the reconciled view. */
    public Contents contents() {
        List<Batch> reconciled = batchesIn(Batch.State.RECONCILED);
        boolean replaced = reconciled.stream().anyMatch(batch -> batch.kind() == Batch.Kind.REPLACE);
        return new Contents(replaced ? Optional.empty() : published(), reconciled);
    }

    /** Returns what the view will consist of once the sealed batches are reconciled. */
    public Contents imported() {
        return reconcile().contents();
    }

    /** Returns the batches that are imported and not published yet. */
    public List<Batch> pending() {
        return batches.stream()
                .filter(batch -> batch.state() == Batch.State.SEALED || batch.state() == Batch.State.RECONCILED)
                .toList();
    }

    /** Returns when the oldest of them was sealed. */
    public Optional<Instant> pendingSince() {
        return pending().stream().findFirst().map(Batch::sealedAt);
    }

    /** Returns the batches and then the generations. */
    public Stream<Attempt> attempts() {
        return Stream.concat(batches.stream(), generations.stream());
    }

    /** Returns the attempts that are being written. */
    public List<Attempt> unfinished() {
        return Stream.<Attempt>concat(
                        batchesIn(Batch.State.WRITING).stream(), generationsIn(Generation.State.WRITING).stream())
                .toList();
    }

    public History claimBatch(Batch.Kind kind) {
        return claim(Batch.claimed(nextBatch, kind, "batches/" + nextBatch));
    }

    /** Claims a batch for Hive to write. */
    public History claimComparison(Batch.Kind kind) {
        return claim(Batch.claimed(nextBatch, kind, Batch.COMPARED + nextBatch));
    }

    /** Claims a number for Hive to write the computed rows of the batches up to that one. */
    public History claimComputedRows(long lastBatch) {
        return claim(
                Batch.claimed(nextBatch, Batch.Kind.CHANGES, ComputedRows.directoryOf(lastBatch) + "/" + nextBatch));
    }

    /** Gives batches their computed rows, and ends the claim. */
    public History compute(List<Batch> covered, Batch claimed, ComputedRows rows) {
        return changeBatches(covered::contains, batch -> batch.withComputed(rows))
                .forget(List.of(claimed));
    }

    /** Puts the effective changes of all sealed batches in their place. None at all need no new generation. */
    public History supersedeSealed(Batch effective, Instant now) {
        boolean needless = effective.files().rows() == 0
                && effective.kind() != Batch.Kind.REPLACE
                && !contents().isEmpty();

        return passSealed(batch -> batch.withKind(Batch.Kind.SUPERSEDED), now)
                .seal(needless ? effective.passed(now) : effective, now);
    }

    /** Ends the sealed batches, which Hive will never show, but leaves their files to a purge. */
    History passSealed(UnaryOperator<Batch> change, Instant now) {
        return changeBatches(
                batch -> batch.state() == Batch.State.SEALED,
                batch -> change.apply(batch).passed(now));
    }

    /** Gives up the batches that were passed. Call it only before the first reconcile, when Hive has shown none of them. */
    History abandonPassed(Instant now) {
        return changeBatches(batch -> batch.state() == Batch.State.APPLIED, batch -> batch.abandoned(now));
    }

    /** Gives the applied batches another kind, apart from those that are spared or withdrawn. */
    public History markApplied(Batch.Kind kind, List<Batch> spared) {
        return changeBatches(
                batch -> batch.state() == Batch.State.APPLIED
                        && batch.kind() != Batch.Kind.WITHDRAWN
                        && !spared.contains(batch),
                batch -> batch.withKind(kind));
    }

    /** Tells whether all that a sealed batch had to change is in the published generation. */
    public boolean hasPublished(long batch) {
        return published().filter(generation -> generation.lastBatch() >= batch).isPresent()
                || batches.stream()
                        .noneMatch(later -> later.number() >= batch
                                && (later.state() == Batch.State.SEALED || later.state() == Batch.State.RECONCILED));
    }

    /** A batch that replaces the table ends those that still wait, since Hive will never need them. */
    public History seal(Batch sealed, Instant now) {
        return changeBatches(
                        batch -> sealed.kind() == Batch.Kind.REPLACE && batch.state() == Batch.State.SEALED,
                        batch -> batch.abandoned(now))
                .changeBatches(batch -> batch.number() == sealed.number(), batch -> sealed);
    }

    /** Admits all sealed batches to the reconciled view. One that replaces the table ends those before it. */
    public History reconcile() {
        long lastReplace = batchesIn(Batch.State.SEALED).stream()
                .filter(batch -> batch.kind() == Batch.Kind.REPLACE)
                .mapToLong(Batch::number)
                .max()
                .orElse(0);
        return changeBatches(
                        batch -> batch.state() == Batch.State.SEALED, batch -> batch.withState(Batch.State.RECONCILED))
                .applyThrough(lastReplace - 1);
    }

    /** Admits a repair by itself. No batch was waiting when it was sealed, so it passes none. */
    public History reconcileRepair() {
        return changeBatches(
                batch -> batch.state() == Batch.State.SEALED && batch.kind() == Batch.Kind.REPAIR,
                batch -> batch.withState(Batch.State.RECONCILED));
    }

    /** Claims a generation for all reconciled batches. With none, as in an overwrite, it takes the given watermark. */
    public History claimGeneration(@Nullable Watermark committed) {
        Generation claimed = Streams.findLast(batchesIn(Batch.State.RECONCILED).stream())
                .map(last -> Generation.claimed(nextGeneration, last.number(), last.watermark()))
                .orElseGet(() -> Generation.claimed(nextGeneration, 0, committed));
        return new History(nextBatch, batches, nextGeneration + 1, append(generations, claimed));
    }

    public History publish(Generation written, Instant now) {
        return changeGenerations(
                        g -> g.state() == Generation.State.PUBLISHED, g -> g.withState(Generation.State.RETIRED))
                .changeGenerations(g -> g.number() == written.number(), g -> written.published(now))
                .applyThrough(written.lastBatch());
    }

    /** Publishes a restored generation, and gives up every batch that no generation holds. */
    public History restore(Generation restored, Instant now) {
        return forget(batchesIn(Batch.State.WRITING))
                .changeBatches(batch -> batch.state() == Batch.State.SEALED, batch -> batch.abandoned(now))
                .publish(restored, now);
    }

    /** Puts rewritten copies, whose numbers are claimed, in the place of all pending batches and retained generations. */
    public History rewrite(List<Batch> batchCopies, List<Generation> generationCopies, Instant now) {
        History next = changeBatches(batch -> batch.state() == Batch.State.SEALED, batch -> batch.abandoned(now))
                .applyThrough(nextBatch)
                .markApplied(Batch.Kind.WITHDRAWN, List.of())
                .changeGenerations(retained()::contains, Generation::withdrawn);
        for (Batch copy : batchCopies) {
            next = next.changeBatches(batch -> batch.number() == copy.number(), claimed -> copy);
        }
        for (Generation copy : generationCopies) {
            next = next.changeGenerations(g -> g.number() == copy.number(), claimed -> copy);
        }
        return next;
    }

    History abandonAttempts(Instant now) {
        return changeBatches(batch -> batch.state() == Batch.State.WRITING, batch -> batch.abandoned(now))
                .changeGenerations(
                        g -> g.state() == Generation.State.WRITING,
                        g -> g.withState(Generation.State.ABANDONED).withReleasedAt(now));
    }

    /** Starts the grace period of all that is out of use. Call it only once Hive has stopped referring to these. */
    public History release(Instant now) {
        return changeBatches(
                        b -> b.state() == Batch.State.APPLIED && b.releasedAt() == null, b -> b.withReleasedAt(now))
                .changeGenerations(g -> g.isReplaced() && g.releasedAt() == null, g -> g.withReleasedAt(now));
    }

    /** Starts every grace period again, for when Hive turned out to refer to something that was released. */
    public History restartGrace(Instant now) {
        return changeBatches(batch -> batch.releasedAt() != null, batch -> batch.withReleasedAt(now))
                .changeGenerations(g -> g.releasedAt() != null, g -> g.withReleasedAt(now));
    }

    /** Starts the grace period of one attempt again. */
    public History postpone(Attempt released, Instant now) {
        return changeBatches(released::equals, batch -> batch.withReleasedAt(now))
                .changeGenerations(released::equals, g -> g.withReleasedAt(now));
    }

    /** Notes which retired generations a purge is about to delete, so that no restore counts on their files. */
    public History expire(List<Generation> doomed) {
        return changeGenerations(g -> g.isReplaced() && doomed.contains(g), g -> g.withState(Generation.State.EXPIRED));
    }

    public History forget(Collection<? extends Attempt> deleted) {
        return new History(
                nextBatch,
                batches.stream().filter(b -> !deleted.contains(b)).toList(),
                nextGeneration,
                generations.stream().filter(g -> !deleted.contains(g)).toList());
    }

    private History claim(Batch claimed) {
        return new History(nextBatch + 1, append(batches, claimed), nextGeneration, generations);
    }

    private History applyThrough(long lastBatch) {
        return changeBatches(
                batch -> batch.state() == Batch.State.RECONCILED && batch.number() <= lastBatch,
                batch -> batch.withState(Batch.State.APPLIED));
    }

    private History changeBatches(Predicate<Batch> which, UnaryOperator<Batch> change) {
        return new History(nextBatch, change(batches, which, change), nextGeneration, generations);
    }

    private History changeGenerations(Predicate<Generation> which, UnaryOperator<Generation> change) {
        return new History(nextBatch, batches, nextGeneration, change(generations, which, change));
    }

    private static <T> List<T> change(List<T> items, Predicate<T> which, UnaryOperator<T> change) {
        return items.stream()
                .map(item -> which.test(item) ? change.apply(item) : item)
                .toList();
    }

    private static <T> List<T> append(List<T> items, T item) {
        return Stream.concat(items.stream(), Stream.of(item)).toList();
    }
}
