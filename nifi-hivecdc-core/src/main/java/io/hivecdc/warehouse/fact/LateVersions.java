package io.hivecdc.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.ColumnNames;
import io.hivecdc.warehouse.Load;
import io.hivecdc.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Moves loaded facts to a version of their member that has reached the dimension after them. A table of ours lists the versions
 * that it has dealt with. Its name and column are a stored format.
 */
final class LateVersions {
    private static final String EARLIER = "hivecdc_earlier";
    private static final String FROM = "hivecdc_from";
    private static final String TO = "hivecdc_to";

    private final Load load;
    private final Warehouse warehouse;
    private final Lookup lookup;
    private final Lookup.Period period;
    private final WarehouseColumn eventTime;
    private final Task task;
    private final String known;

    private LateVersions(Load load, Lookup lookup, Lookup.Period period, WarehouseColumn eventTime) {
        this.load = load;
        this.warehouse = load.warehouse();
        this.lookup = lookup;
        this.period = period;
        this.eventTime = eventTime;
        task = warehouse.writing(load.target());
        String name = "hivecdc_versions_"
                + ColumnNames.hash(String.join(
                        " ",
                        load.target().address().name(),
                        lookup.factColumn().name(),
                        lookup.table().address().name(),
                        lookup.surrogate().name(),
                        lookup.surrogate().declaration()));
        known = warehouse
                .ensure(
                        load.target().address().sibling(warehouse.folded(name)),
                        MemberTable.SURROGATE,
                        List.of(MemberTable.keyDefinition(warehouse, lookup)))
                .sql();
    }

    /** A fact must store its Event Time for this. One whose key holds the surrogate key stays, since the new key may be another fact's. */
    static void apply(Load load, FactModel model) {
        for (Lookup lookup : model.lookups) {
            Lookup.Period period = lookup.period().orElse(null);
            WarehouseColumn time = lookup.eventTime().flatMap(model::factColumn).orElse(null);
            if (period != null
                    && time != null
                    && (time.isText() == period.from().isText()
                            || Stream.of(time, period.from())
                                    .allMatch(load.warehouse().dialect()::holdsTimes))
                    && !model.key.contains(lookup.factColumn())) {
                new LateVersions(load, lookup, period, time).apply();
            }
        }
    }

    private void apply() {
        if (task.first("SELECT 1 FROM %s n WHERE %s".formatted(versions(), isNew()))
                        .isEmpty()
                || sharesKeys()) {
            return;
        }
        WarehouseColumn surrogate = lookup.surrogate().named(MemberTable.SURROGATE);
        String arrived = scratch("arrived", surrogate);
        String moves = scratch(
                "moves",
                surrogate,
                surrogate.named(EARLIER),
                period.from().named(FROM),
                period.to().named(TO));
        load.correct(() -> {
            task.update(findArrived(arrived));
            warehouse.analyze(task, arrived);
            if (task.update(findMoves(arrived, moves)) > 0) {
                warehouse.analyze(task, moves);
                task.update(moveFacts(moves));
            }
            task.update("INSERT INTO %s SELECT * FROM %s".formatted(known, arrived));
        });
    }

    /** Surrogate Key may name a column that several rows share, such as a region. A fact's key then does not tell its member. */
    private boolean sharesKeys() {
        return task.first("SELECT 1 FROM %s n GROUP BY %s HAVING COUNT(*) > 1"
                        .formatted(versions(), in("n", lookup.surrogate())))
                .isPresent();
    }

    /** A version that overlaps its neighbour waits, as when another program has yet to end the one before it. */
    private String findArrived(String arrived) {
        String from = comparable(in("n", period.from()));
        String to = comparable(in("n", period.to()));
        String window =
                "(PARTITION BY %1$s ORDER BY CASE WHEN %2$s IS NULL THEN 0 ELSE 1 END, %2$s, CASE WHEN %3$s IS NULL THEN 1 ELSE 0 END, %3$s)"
                        .formatted(
                                lookup.businessColumns().stream()
                                        .map(column -> in("n", column))
                                        .collect(joining(", ")),
                                from,
                                to);
        return """
                INSERT INTO %1$s SELECT %2$s FROM (SELECT n.*, LAG(%2$s) OVER %5$s AS hivecdc_before, LAG(%4$s) OVER %5$s AS hivecdc_before_to, \
                LEAD(%2$s) OVER %5$s AS hivecdc_after, LEAD(%3$s) OVER %5$s AS hivecdc_after_from FROM %6$s n) n \
                WHERE (hivecdc_before IS NULL OR hivecdc_before_to <= %3$s) AND (hivecdc_after IS NULL OR %4$s <= hivecdc_after_from) AND %7$s""".formatted(arrived, in("n", lookup.surrogate()), from, to, window, versions(), isNew());
    }

    /** Pairs each new version {@code n} with the ended ones {@code e} whose facts lie in its time. */
    private String findMoves(String arrived, String moves) {
        String ended = comparable(in("e", period.to()));
        return """
                INSERT INTO %1$s SELECT DISTINCT %2$s, %3$s, %4$s, %5$s FROM %6$s a JOIN %7$s n ON %2$s = a.%8$s \
                JOIN %7$s e ON %9$s AND %10$s <= %11$s JOIN %12$s t ON %13$s = %3$s AND %14$s >= %10$s WHERE %15$s""".formatted(
                        moves,
                        in("n", lookup.surrogate()),
                        in("e", lookup.surrogate()),
                        in("n", period.from()),
                        in("n", period.to()),
                        arrived,
                        versions(),
                        warehouse.own(MemberTable.SURROGATE),
                        lookup.businessColumns().stream()
                                .map(column -> in("e", column) + " = " + in("n", column))
                                .collect(joining(" AND ")),
                        ended,
                        comparable(in("n", period.from())),
                        load.target().sql(),
                        in("t", lookup.factColumn()),
                        comparable(in("t", eventTime)),
                        liesIn(in("n", period.from()), in("n", period.to())));
    }

    private String moveFacts(String moves) {
        String condition = "%s = w.%s AND %s"
                .formatted(
                        in("t", lookup.factColumn()),
                        warehouse.own(EARLIER),
                        liesIn("w." + warehouse.own(FROM), "w." + warehouse.own(TO)));
        return warehouse
                .dialect()
                .updateMatching(
                        load.target().sql(),
                        moves,
                        condition,
                        Map.of(
                                warehouse.sql().quote(lookup.factColumn().name()),
                                "w." + warehouse.own(MemberTable.SURROGATE)));
    }

    /** Returns the condition that the fact {@code t} lies in a period. */
    private String liesIn(String from, String to) {
        return "%1$s >= %2$s AND (%3$s IS NULL OR %1$s < %4$s)"
                .formatted(comparable(in("t", eventTime)), comparable(from), to, comparable(to));
    }

    private String scratch(String purpose, WarehouseColumn... columns) {
        return warehouse.scratch(task, purpose, Stream.of(columns));
    }

    private String versions() {
        return "(SELECT * FROM %s WHERE %s)".formatted(lookup.table().sql(), lookup.isMember());
    }

    private String isNew() {
        return "NOT EXISTS (SELECT 1 FROM %s k WHERE k.%s = %s)"
                .formatted(known, warehouse.own(MemberTable.SURROGATE), in("n", lookup.surrogate()));
    }

    private String in(String alias, WarehouseColumn column) {
        return alias + "." + warehouse.sql().quote(column.name());
    }

    private String comparable(String time) {
        return warehouse.dialect().comparable(time);
    }
}
