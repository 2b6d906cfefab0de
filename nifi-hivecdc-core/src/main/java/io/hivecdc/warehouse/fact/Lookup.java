package io.hivecdc.warehouse.fact;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Selection;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.warehouse.NamePair;
import io.hivecdc.warehouse.Staging;
import io.hivecdc.warehouse.UnknownMember;
import io.hivecdc.warehouse.Warehouse;
import io.hivecdc.warehouse.WarehouseTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dimension as the warehouse has it. Its SQL expects the cleansed rows as {@code c}. */
final class Lookup {
    private final Warehouse warehouse;
    private final WarehouseTable table;
    private final String alias;
    private final @Nullable String filter;
    private final Map<String, WarehouseColumn> businessKey = new LinkedHashMap<>();
    private final WarehouseColumn surrogate;
    private final WarehouseColumn factColumn;
    private final @Nullable WarehouseColumn validFrom;
    private final @Nullable WarehouseColumn validTo;
    private final @Nullable String eventTime;

    /** The columns that say when a version is valid. */
    record Period(WarehouseColumn from, WarehouseColumn to) {}

    Lookup(Warehouse warehouse, WarehouseTable fact, FactSettings.Dimension settings, int number) {
        this.warehouse = warehouse;
        table = warehouse.table(settings.table(), "Dimension Table");
        alias = "d" + number;
        filter = settings.filter();
        for (NamePair pair : settings.businessKey()) {
            if (businessKey.put(
                            Column.plainName(pair.own()),
                            table.find(
                                    pair.dimension(), "Business Key, which may read 'input column = dimension column'"))
                    != null) {
                throw ErrorCode.INVALID_SETTING.refused(
                        "The Business Key of %s names %s twice. Keep one.", table, pair.own());
            }
        }
        SurrogateKey key = SurrogateKey.find(warehouse, fact, table, settings.surrogateKey(), businessKey.values());
        surrogate = key.inDimension();
        factColumn = key.inFact();
        validFrom = settings.validFrom() == null ? null : table.find(settings.validFrom(), "Valid From");
        validTo = settings.validTo() == null ? null : table.find(settings.validTo(), "Valid To");
        eventTime = settings.eventTime() == null ? null : Column.plainName(settings.eventTime());
    }

    WarehouseColumn factColumn() {
        return factColumn;
    }

    WarehouseTable table() {
        return table;
    }

    WarehouseColumn surrogate() {
        return surrogate;
    }

    List<WarehouseColumn> businessColumns() {
        return List.copyOf(businessKey.values());
    }

    Set<String> businessKey() {
        return businessKey.keySet();
    }

    Optional<Period> period() {
        return validFrom == null || validTo == null ? Optional.empty() : Optional.of(new Period(validFrom, validTo));
    }

    Optional<String> filter() {
        return Optional.ofNullable(filter);
    }

    /** Tells whether the same row may find another version of its member in a later run. */
    boolean dependsOnLoadTime() {
        return filter != null && eventTime == null;
    }

    Optional<String> eventTime() {
        return Optional.ofNullable(eventTime);
    }

    /** Returns the names of the columns that decide the lookup. */
    List<String> inputs() {
        return Stream.concat(businessKey().stream(), eventTime().stream()).toList();
    }

    /** Returns a column of a type that the dimension can be compared with, if the lookup reads that name. */
    Optional<WarehouseColumn> typeFor(String name) {
        if (!name.equals(eventTime)) {
            return Optional.ofNullable(businessKey.get(name));
        }
        WarehouseColumn bound = requireNonNull(validFrom == null ? validTo : validFrom);
        return Optional.of(bound.isTime() || bound.isText() ? warehouse.column(name, ColumnType.TIMESTAMP) : bound);
    }

    /** Returns the key that {@link #join} has found, which is NULL for an unresolved row. */
    String found() {
        return inDimension("surrogate");
    }

    String reason() {
        return "No row of %s for this %s".formatted(table.address().name(), String.join(", ", inputs()));
    }

    /**
     * Returns what follows JOIN. The dimension shows only names of ours, so that none of the input's is ambiguous.
     *
     * @param unchanged by name, the columns whose values no expression computes
     */
    String join(Map<String, WarehouseColumn> unchanged) {
        List<String> shown = new ArrayList<>(List.of(as(surrogate, "surrogate")));
        List<String> conditions = new ArrayList<>();
        businessKey.forEach((name, column) -> {
            String part = "part_" + conditions.size();
            shown.add(warehouse.dialect().asStaged(warehouse.sql().quote(column.name()), column) + " AS "
                    + warehouse.own(Column.RESERVED_PREFIX + part));
            conditions.add(inDimension(part) + " = " + sought(name, column, unchanged.get(name)));
        });
        if (validFrom != null) {
            shown.add(as(validFrom, "from"));
            conditions.add(bound(inDimension("from"), "<="));
        }
        if (validTo != null) {
            shown.add(as(validTo, "to"));
            conditions.add(bound(inDimension("to"), ">"));
        }
        return "(SELECT %s FROM %s WHERE %s%s) %s ON %s"
                .formatted(
                        String.join(", ", shown),
                        table.sql(),
                        isMember(),
                        warehouse.dialect().endOfLookup(businessKey.values()),
                        alias,
                        String.join(" AND ", conditions));
    }

    /** Refuses the dimension if it has several rows for one of the cleansed rows. */
    void requireSingleRows(Task task, String cleansed, Map<String, WarehouseColumn> unchanged) {
        String inputs = inputs().stream().map(this::inRow).collect(joining(", "));
        task.first("SELECT COUNT(*), %1$s FROM %2$s c JOIN %3$s GROUP BY %4$s, %1$s HAVING COUNT(*) > 1 ORDER BY %4$s"
                        .formatted(inputs, cleansed, join(unchanged), inRow(Staging.ROW)))
                .ifPresent(row -> {
                    throw ErrorCode.AMBIGUOUS_KEY.refused(
                            "%s has %s rows for %s, so the fact would be doubled. Nothing was changed. Remove all but one, or tell them apart by Dimension Filter, or by Valid From and Valid To.",
                            table,
                            row.getFirst(),
                            Streams.zip(inputs().stream(), row.stream().skip(1), (name, value) -> name + " = " + value)
                                    .collect(joining(", ")));
                });
    }

    /** Returns the condition that a row of the dimension can be found by this lookup. */
    String isMember() {
        return UnknownMember.isOther(warehouse.sql().quote(surrogate.name()), surrogate)
                + (filter == null ? "" : " AND " + Selection.enclose(filter));
    }

    /** Returns the condition that no lookup can give this surrogate key. */
    String cannotFind(String surrogateKey) {
        return hasNoRow(surrogateKey, "");
    }

    /** The same, or that the key's version had ended by the Event Time of the cleansed row. */
    String hasEnded(String surrogateKey) {
        return hasNoRow(
                surrogateKey,
                validTo == null ? "" : " AND " + bound("d." + warehouse.sql().quote(validTo.name()), ">"));
    }

    /** Returns the condition that a cleansed row has the business key that these expressions give. */
    String hasBusinessKey(List<String> parts, Map<String, WarehouseColumn> unchanged) {
        return Streams.zip(
                        parts.stream(),
                        businessKey.entrySet().stream(),
                        (part, own) -> warehouse.dialect().asStaged(part, own.getValue()) + " = "
                                + sought(own.getKey(), own.getValue(), unchanged.get(own.getKey())))
                .collect(joining(" AND "));
    }

    private String hasNoRow(String surrogateKey, String further) {
        return "NOT EXISTS (SELECT 1 FROM (SELECT * FROM %s WHERE %s) d WHERE d.%s = %s%s)"
                .formatted(table.sql(), isMember(), warehouse.sql().quote(surrogate.name()), surrogateKey, further);
    }

    private String bound(String value, String operator) {
        return "(%s IS NULL OR %s %s %s)"
                .formatted(
                        value,
                        warehouse.dialect().comparable(value),
                        operator,
                        warehouse.dialect().comparable(inRow(requireNonNull(eventTime))));
    }

    /** Returns a part of the business key in a form that the dimension's column can be compared with. */
    private String sought(String name, WarehouseColumn column, @Nullable WarehouseColumn own) {
        if (own != null && own.isText() && column.isExactNumber()) {
            return warehouse.dialect().asNumber(inRow(name));
        }
        return own != null && own.declaration().equals(column.declaration())
                ? inRow(name)
                : warehouse.dialect().collated(inRow(name), column);
    }

    private String as(WarehouseColumn column, String name) {
        return warehouse.sql().quote(column.name()) + " AS " + warehouse.own(Column.RESERVED_PREFIX + name);
    }

    private String inDimension(String name) {
        return alias + "." + warehouse.own(Column.RESERVED_PREFIX + name);
    }

    private String inRow(String name) {
        return "c." + warehouse.own(name);
    }
}
