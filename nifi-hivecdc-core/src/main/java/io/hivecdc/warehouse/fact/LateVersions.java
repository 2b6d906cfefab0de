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
                        List.of(warehouse.own(MemberTable.SURROGATE) + " "
                                + lookup.surrogate().declaration() + " NOT NULL PRIMARY KEY"))
                .sql();
    }

    /** A fact must store its Event Time for this. One whose key holds the surrogate key stays, since the new key may be another fact's. */
    static void apply(Load load, FactModel model) {
        for (Lookup lookup : model.lookups) {
            Lookup.Period period = lookup.period().orElse(null);
            WarehouseColumn time = lookup.eventTime().flatMap(model::factColumn).orElse(null);
            if (period != null
                    && time != null
                    && time.isText() == period.from().isText()
                    && !model.key.contains(lookup.factColumn())) {
                new LateVersions(load, lookup, period, time).apply();
            }
        }
    }

    private void apply() {
        if (task.first("SELECT 1 FROM %s n WHERE %s".formatted(versions(), isNew()))
                .isEmpty()) {
            return;
        }
        String arrived = warehouse.scratch(
                task,
                "arrived",
                Stream.of(
                                lookup.surrogate().named(MemberTable.SURROGATE),
                                lookup.surrogate().named(EARLIER),
                                period.from().named(FROM),
                                period.to().named(TO))
                        .map(warehouse::definition)
                        .collect(joining(", ", "(", ")")));
        load.correct(() -> {
            task.update(findArrived(arrived));
            warehouse.analyze(task, arrived);
            if (task.first("SELECT 1 FROM %s WHERE %s IS NOT NULL".formatted(arrived, warehouse.own(EARLIER)))
                    .isPresent()) {
                task.update(moveFacts(arrived));
            }
            task.update("INSERT INTO %s SELECT DISTINCT %s FROM %s"
                    .formatted(known, warehouse.own(MemberTable.SURROGATE), arrived));
        });
    }

    /** Pairs each new version with those of its member that had ended when it began. */
    private String findArrived(String arrived) {
        return "INSERT INTO %1$s SELECT %2$s, %3$s, %4$s, %5$s FROM %6$s n LEFT JOIN %6$s e ON %7$s AND %8$s <= %9$s WHERE %10$s"
                .formatted(
                        arrived,
                        in("n", lookup.surrogate()),
                        in("e", lookup.surrogate()),
                        in("n", period.from()),
                        in("n", period.to()),
                        versions(),
                        lookup.businessColumns().stream()
                                .map(column -> in("e", column) + " = " + in("n", column))
                                .collect(joining(" AND ")),
                        comparable(in("e", period.to())),
                        comparable(in("n", period.from())),
                        isNew());
    }

    private String moveFacts(String arrived) {
        String condition = "%1$s = %2$s AND %3$s >= %4$s AND (w.%5$s IS NULL OR %3$s < %6$s)"
                .formatted(
                        in("t", lookup.factColumn()),
                        "w." + warehouse.own(EARLIER),
                        comparable(in("t", eventTime)),
                        comparable("w." + warehouse.own(FROM)),
                        warehouse.own(TO),
                        comparable("w." + warehouse.own(TO)));
        return warehouse
                .dialect()
                .updateMatching(
                        load.target().sql(),
                        arrived,
                        condition,
                        Map.of(
                                warehouse.sql().quote(lookup.factColumn().name()),
                                "w." + warehouse.own(MemberTable.SURROGATE)));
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
