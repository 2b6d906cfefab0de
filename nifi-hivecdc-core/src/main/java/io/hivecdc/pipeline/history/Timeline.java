package io.hivecdc.pipeline.history;

import io.hivecdc.ledger.Batch;
import io.hivecdc.model.VersionState;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Puts the rows that have arrived for one key among its stored entries. It reads and writes nothing. */
final class Timeline {

    private final List<Arrival> arrivals;
    private final boolean hasVersions;
    private final List<Event> stored;
    private final List<Event> entries;
    private final List<Event> replaced = new ArrayList<>();

    /** The arrival up to which the full loads are taken into account. */
    private int passed = -1;

    private Timeline(List<Event> stored, List<Arrival> arrivals, boolean hasVersions) {
        this.stored = stored;
        this.arrivals = arrivals;
        this.hasVersions = hasVersions;
        entries = new ArrayList<>(stored);
    }

    /**
     * Returns the entries that are new, and the stored ones that have changed.
     *
     * @param events as {@link Event#compare} orders them. The stored ones that are closed may be left out unless it {@link #reachesBack}.
     */
    static List<Event> changes(List<Event> events, List<Arrival> arrivals, boolean hasVersions) {
        Timeline timeline = new Timeline(only(Event.Origin.STORED, events), arrivals, hasVersions);
        List<Event> compared = only(Event.Origin.COMPARED, events);
        timeline.appendAll(only(Event.Origin.TAKEN, events).stream()
                .map(row -> borrowsVersion(row, compared) ? row.withFrom(Event.NO_TIME) : row)
                .toList());
        compared.forEach(row -> timeline.insert(borrowsVersion(row, compared) ? row.withFrom(Event.NO_TIME) : row));
        return timeline.changes();
    }

    /** Tells whether a row may belong before the newest stored entry, or in its place. */
    static boolean reachesBack(List<Event> events) {
        List<Event> stored = only(Event.Origin.STORED, events);
        return !stored.isEmpty()
                && events.stream().filter(event -> !event.isStored()).anyMatch(event -> {
                    Event newest = stored.getLast();
                    int order = event.version().compareTo(newest.version());
                    return order < 0 || isUnnumberedDelete(newest) || (order == 0 && !event.hasValuesOf(newest));
                });
    }

    /** The same as {@link #changes} for equal rows of a table without a key. Each row is a version, until a full load lacks it. */
    static List<Event> changesWithoutKey(List<Event> events, List<Arrival> arrivals) {
        Deque<Event> open = new ArrayDeque<>(only(Event.Origin.STORED, events));
        List<Event> changes = new ArrayList<>();
        for (int number = 0; number < arrivals.size(); number++) {
            Arrival arrival = arrivals.get(number);
            int source = number;
            List<Event> rows = events.stream()
                    .filter(event -> !event.isStored() && event.source() == source)
                    .toList();
            rows.stream()
                    .skip(arrival.isWhole() ? open.size() : 0)
                    .forEach(row -> open.add(row.withFrom(timeOf(row, arrival))));
            while (arrival.isWhole() && open.size() > rows.size()) {
                Event lost = open.removeFirst();
                changes.add(lost.withTo(Math.max(lost.from(), arrival.loadedAt())));
            }
        }
        open.stream().filter(event -> !event.isStored()).forEach(changes::add);
        return changes;
    }

    /** A delete may carry the version of the row that it deletes, which then says nothing of its own time. */
    private static boolean borrowsVersion(Event row, List<Event> others) {
        return row.isDelete()
                && others.stream()
                        .anyMatch(other -> !other.isDelete() && other.version().equals(row.version()));
    }

    private void appendAll(List<Event> taken) {
        for (int i = 0; i < taken.size(); i++) {
            Event row = taken.get(i);
            deleteIfAbsentBefore(row.source());
            passed = row.source();
            // A full load that has a key twice would otherwise add two versions each time.
            boolean isOutdated = !stored.isEmpty()
                    && arrivals.get(row.source()).isWhole()
                    && i + 1 < taken.size()
                    && taken.get(i + 1).source() == row.source();
            if (!isOutdated) {
                append(row, arrivals.get(row.source()));
            }
        }
        deleteIfAbsentBefore(arrivals.size());
    }

    private void deleteIfAbsentBefore(int arrival) {
        for (int number = passed + 1; number < arrival; number++) {
            if (arrivals.get(number).isWhole() && !entries.isEmpty()) {
                Event last = entries.getLast();
                append(
                        last.with()
                                .origin(last.isStored() ? Event.Origin.ABSENT_STORED : Event.Origin.ABSENT)
                                .state(VersionState.DELETE)
                                .from(Event.NO_TIME)
                                .version(BigInteger.ZERO)
                                .build(),
                        arrivals.get(number));
            }
        }
    }

    /** A row whose own time does not lie after the newest entry has changed at some time before its load. */
    private void append(Event row, Arrival arrival) {
        if (entries.isEmpty()) {
            if (hasVersions || !row.isDelete()) {
                entries.add(row.withFrom(timeOf(row, arrival)));
            }
            return;
        }
        Event last = entries.getLast();
        int order = row.version().compareTo(last.version());
        if (order <= 0 && row.hasValuesOf(last)) {
            return;
        }
        if (order == 0
                && !row.isDelete()
                && !last.isDelete()
                && row.version().signum() > 0
                && arrival.kind() == Batch.Kind.CHANGES) {
            replace(entries.size() - 1, row);
        } else {
            entries.add(row.withFrom(
                    row.from() > last.from() ? row.from() : Math.max(arrival.loadedAt(), last.from() + 1)));
        }
    }

    /** It never stays the newest, since the table would then have taken it. */
    private void insert(Event row) {
        int place = entries.size();
        while (place > 0 && follows(entries.get(place - 1), row)) {
            place--;
        }
        if (place == entries.size()) {
            appendIfRemoved(row);
            return;
        }
        Event before = place == 0 ? null : entries.get(place - 1);
        boolean ties = before != null && before.version().equals(row.version());
        if (before == null || !ties || before.isDelete() != row.isDelete()) {
            Arrival arrival = arrivals.get(row.source());
            long time = Math.min(
                    ties ? arrival.loadedAt() : timeOf(row, arrival),
                    entries.get(place).from() - 1);
            entries.add(place, row.withFrom(before == null ? time : Math.max(time, before.from())));
        } else if (!row.hasValuesOf(before) && (before.isStored() || before.source() <= row.source())) {
            replace(place - 1, row);
        }
    }

    /** A full load that lacks a row may remove it before the table has taken it. */
    private void appendIfRemoved(Event row) {
        if ((entries.isEmpty() || entries.getLast().isDelete())
                && arrivals.stream().skip(row.source()).anyMatch(Arrival::isWhole)) {
            append(row, arrivals.get(row.source()));
            passed = row.source();
            deleteIfAbsentBefore(arrivals.size());
        }
    }

    private static boolean follows(Event entry, Event row) {
        int order = entry.version().compareTo(row.version());
        return order > 0 || isUnnumberedDelete(entry) || (order == 0 && entry.isDelete() && !row.isDelete());
    }

    private void replace(int place, Event row) {
        Event old = entries.set(place, row.withFrom(entries.get(place).from()));
        if (old.isStored()) {
            replaced.add(old.withState(VersionState.REPLACED).withTo(old.from()));
        }
    }

    /** A version lasts until the next entry that differs from it. */
    private List<Event> changes() {
        Set<Event> known = new HashSet<>(stored);
        List<Event> changes = new ArrayList<>(replaced);
        long next = Event.OPEN;
        long nextChange = Event.OPEN;
        for (int place = entries.size() - 1; place >= 0; place--) {
            Event entry = entries.get(place);
            boolean repeats = !entry.isDelete() && place > 0 && entry.hasValuesOf(entries.get(place - 1));
            Event settled = entry.isDelete()
                    ? entry.withTo(next)
                    : repeats
                            ? entry.withState(VersionState.REPEAT).withTo(next)
                            : entry.withState(VersionState.VERSION).withTo(nextChange);
            if (!known.contains(settled)) {
                changes.add(settled);
            }
            next = entry.from();
            nextChange = repeats ? nextChange : next;
        }
        return changes;
    }

    private static long timeOf(Event row, Arrival arrival) {
        return row.from() == Event.NO_TIME ? arrival.loadedAt() : row.from();
    }

    private static boolean isUnnumberedDelete(Event entry) {
        return entry.isDelete() && entry.version().signum() == 0;
    }

    private static List<Event> only(Event.Origin origin, List<Event> events) {
        return events.stream().filter(event -> event.origin() == origin).toList();
    }
}
