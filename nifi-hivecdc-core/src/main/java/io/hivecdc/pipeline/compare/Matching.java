package io.hivecdc.pipeline.compare;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.hivecdc.pipeline.compare.Difference.Kind;
import io.hivecdc.pipeline.ingest.SourceScan.Standing;
import java.util.Iterator;
import java.util.function.Consumer;

/** Finds the differences among the sorted entries of both sides. */
final class Matching {

    /** What the next poll will do. */
    enum NextPoll {
        READS_NOTHING,
        READS_WINDOW,
        REPLACES_ALL
    }

    /** What identifies a row, and which of the source's rows with one identity count. */
    enum Rule {
        /** The table has no key, so identical rows are counted. */
        EACH_ROW,
        NEWEST_OF_KEY
    }

    private final PeekingIterator<Entry> entries;
    private final NextPoll nextPoll;
    private final Rule rule;
    private final Consumer<Difference> found;

    Matching(Iterator<Entry> sorted, NextPoll nextPoll, Rule rule, Consumer<Difference> found) {
        this.entries = Iterators.peekingIterator(sorted);
        this.nextPoll = nextPoll;
        this.rule = rule;
        this.found = found;
    }

    void run() {
        while (entries.hasNext()) {
            Entry first = peek();
            long inHive = 0;
            for (; continues(first) && peek().isInHive(); entries.next()) {
                inHive++;
            }
            if (!continues(first)) {
                report(Kind.EXTRA, false, inHive, first);
            } else if (rule == Rule.EACH_ROW) {
                matchCopies(first, inHive);
            } else {
                matchKey(first, inHive);
            }
        }
    }

    private void matchKey(Entry first, long inHive) {
        Entry newest = take();
        boolean agrees = agrees(newest, first, inHive);
        boolean due = isDue(newest);
        while (continues(first)) {
            Entry other = take();
            // Of rows that tie, an import may have kept any.
            agrees |= other.rank() == newest.rank() && agrees(other, first, inHive);
            due |= isDue(other);
        }
        if (inHive == 0 && !newest.deleted() && newest.standing() == Standing.SKIPPED) {
            found.accept(new Difference(Kind.SKIPPED, false, 1, newest));
        } else if (!agrees) {
            report(inHive == 0 ? Kind.MISSING : newest.deleted() ? Kind.EXTRA : Kind.DIFFERENT, due, 1, newest);
        }
    }

    private static boolean agrees(Entry source, Entry hive, long inHive) {
        return inHive == 0
                ? source.deleted()
                : inHive == 1 && !source.deleted() && source.checksum() == hive.checksum();
    }

    private void matchCopies(Entry first, long inHive) {
        long loaded = 0;
        long due = 0;
        long skipped = 0;
        while (continues(first)) {
            Entry copy = take();
            if (copy.deleted()) {
                continue;
            }
            if (copy.standing() == Standing.SKIPPED) {
                skipped++;
            } else if (isDue(copy)) {
                due++;
            } else {
                loaded++;
            }
        }
        report(Kind.EXTRA, false, inHive - loaded - due - skipped, first);
        report(Kind.MISSING, false, loaded - inHive, first);
        report(Kind.SKIPPED, false, Math.min(skipped, loaded + due + skipped - inHive), first);
        report(Kind.MISSING, true, Math.min(due, loaded + due - inHive), first);
    }

    private boolean continues(Entry first) {
        return entries.hasNext() && peek().id().equals(first.id());
    }

    private Entry peek() {
        return requireNonNull(entries.peek());
    }

    private Entry take() {
        return requireNonNull(entries.next());
    }

    private boolean isDue(Entry entry) {
        return entry.standing() == Standing.DUE && nextPoll != NextPoll.READS_NOTHING;
    }

    private void report(Kind kind, boolean due, long rows, Entry entry) {
        if (rows > 0) {
            found.accept(new Difference(kind, due || nextPoll == NextPoll.REPLACES_ALL, rows, entry));
        }
    }
}
