package io.hivecdc.source.table;

import static java.util.Objects.requireNonNull;

import io.hivecdc.database.CheckColumn;
import io.hivecdc.database.OpenQuery;
import io.hivecdc.database.Sql;
import io.hivecdc.ledger.RowsBehind;
import io.hivecdc.model.watermark.CheckValue;
import io.hivecdc.model.watermark.Lookback;
import io.hivecdc.model.watermark.Window;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that have appeared behind the lookback, for a target that is not compared with its source. Before each read the
 * source counts its rows in ranges of the check column. A range that has grown since the last read has late rows.
 *
 * @param rows by how many rows the ranges have grown
 * @param from where the earliest of those ranges begins; absent for no bound
 * @param next the counts to store once the read is committed
 */
public record LateRows(long rows, @Nullable CheckValue from, List<RowsBehind> next) {
    /** Each range is four times as long as the one after it. Twelve reach from 5 minutes to 40 years. */
    private static final int RANGES = 12;

    private static final int GROWTH = 4;

    /** Call it before the read. A row that arrives in between is then at worst read once more. */
    public static LateRows find(SourceSession session, ReadPlan plan, List<RowsBehind> stored) {
        Window window = plan.poll().window();
        CheckValue nextStart = plan.nextStart();
        if (window == null || nextStart == null || !plan.poll().mode().isIncremental()) {
            return new LateRows(0, null, List.of());
        }
        List<RowsBehind> earlier = plan.before() == null ? List.of() : stored;
        List<CheckValue> oldBounds =
                earlier.stream().map(old -> window.kind().parse(old.below())).toList();
        List<CheckValue> newBounds = boundsUpTo(nextStart, window);
        List<CheckValue> bounds = Stream.concat(oldBounds.stream(), newBounds.stream())
                .distinct()
                .sorted()
                .toList();
        long[] rowsBelow = countBelow(session, plan, bounds);

        CheckValue start = window.start(plan.before());
        long rows = 0;
        CheckValue from = null;
        long gainedBefore = 0;
        for (int range = 0; range < oldBounds.size(); range++) {
            CheckValue begin = range == 0 ? null : oldBounds.get(range - 1);
            long gained = rowsBelow[bounds.indexOf(oldBounds.get(range))]
                    - earlier.get(range).rows();
            // A lookback that was raised may cover the range already.
            if (gained > gainedBefore && start != null && (begin == null || begin.isBefore(start))) {
                from = rows == 0 ? begin : from;
                rows += gained - gainedBefore;
            }
            gainedBefore = gained;
        }
        return new LateRows(
                rows,
                from,
                newBounds.stream()
                        .map(bound -> new RowsBehind(bound.text(), rowsBelow[bounds.indexOf(bound)]))
                        .toList());
    }

    /** Returns the plan with a read that begins early enough for the late rows. */
    public ReadPlan addTo(ReadPlan plan, SourceSession session) {
        return plan.reading(plan.query()
                .withCondition(session.from(requireNonNull(plan.query().check()), from, plan.floor())));
    }

    /** Returns the counts to store without a read. The newest range counts as empty, so the next run reads it. */
    public List<RowsBehind> unread(List<RowsBehind> stored) {
        RowsBehind last = stored.isEmpty() ? new RowsBehind("", 0) : stored.getLast();
        return next.isEmpty() || next.getLast().below().equals(last.below())
                ? stored
                : Stream.concat(
                                stored.stream(),
                                Stream.of(new RowsBehind(next.getLast().below(), last.rows())))
                        .toList();
    }

    private static List<CheckValue> boundsUpTo(CheckValue last, Window window) {
        Lookback shortest = Lookback.byDefault(window.kind(), window.to(), window.openedAt());
        return Stream.concat(
                        Stream.of(last),
                        Stream.iterate(shortest, length -> length.times(GROWTH))
                                .limit(RANGES)
                                .map(length -> length.behind(last, window.kind())))
                .distinct()
                .sorted()
                .toList();
    }

    private static long[] countBelow(SourceSession session, ReadPlan plan, List<CheckValue> bounds) {
        SourceTable table = plan.table();
        CheckColumn check = requireNonNull(plan.query().check());
        List<Sql> below = bounds.stream()
                .map(bound -> Sql.of(check.sql(), " < ", session.dialect().value(bound, check)))
                .toList();
        Sql ranges = Sql.of(IntStream.range(0, below.size())
                .mapToObj(range -> Sql.of(" WHEN ", below.get(range), " THEN " + range))
                .toArray());
        Sql query = Sql.of(
                "SELECT hivecdc_range, COUNT(*) FROM (SELECT CASE",
                ranges,
                " END AS hivecdc_range FROM " + table.sql(),
                table.where(Sql.of(session.from(check, null, plan.floor()), " AND ", below.getLast())),
                ") hivecdc_ranges GROUP BY hivecdc_range");
        long[] counts = new long[bounds.size()];
        session.reading(plan.query()).perform(() -> {
            try (OpenQuery counted = session.dialect().query(query)) {
                while (counted.rows().next()) {
                    counts[counted.rows().getInt(1)] = counted.rows().getLong(2);
                }
            }
        });
        Arrays.parallelPrefix(counts, Long::sum);
        return counts;
    }
}
