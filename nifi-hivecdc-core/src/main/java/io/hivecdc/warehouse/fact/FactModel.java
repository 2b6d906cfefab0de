package io.hivecdc.warehouse.fact;

import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.Column;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.warehouse.Warehouse;
import io.hivecdc.warehouse.WarehouseTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A load's settings, checked against the tables of the warehouse. Columns of the input go by their plain names. */
final class FactModel {
    final WarehouseTable fact;
    final List<Lookup> lookups = new ArrayList<>();
    final Map<String, String> expressions = new LinkedHashMap<>();
    final List<WarehouseColumn> key;
    final @Nullable String version;
    final @Nullable String holdCondition;
    final boolean deletes;

    FactModel(Warehouse warehouse, WarehouseTable fact, FactSettings settings) {
        this.fact = fact;
        for (FactSettings.Dimension dimension : settings.dimensions()) {
            Lookup lookup = new Lookup(warehouse, fact, dimension, lookups.size());
            if (lookupFor(lookup.factColumn()).isPresent()) {
                throw ErrorCode.INVALID_SETTING.refused(
                        "Two dimensions fill %s of %s. Write each Surrogate Key as 'fact column = dimension column'.",
                        lookup.factColumn().name(), fact);
            }
            lookups.add(lookup);
        }
        settings.expressions().forEach((typed, sql) -> expressions.put(Column.plainName(typed), sql));
        key = findKey(settings.key().isEmpty() ? fact.primaryKey() : settings.key());
        version = settings.version() == null ? null : Column.plainName(settings.version());
        holdCondition = settings.holdCondition();
        deletes = settings.operations() != null;
    }

    Optional<Lookup> lookupFor(WarehouseColumn factColumn) {
        return lookups.stream()
                .filter(lookup -> lookup.factColumn().equals(factColumn))
                .findAny();
    }

    /** Returns the column of the fact table that takes the cleansed value of this name. */
    Optional<WarehouseColumn> factColumn(String name) {
        return fact.lookUp(name)
                .filter(column -> !column.generated() && lookupFor(column).isEmpty());
    }

    /** Returns the fact's column for a business key that is staged as text, if that column is a number. */
    Optional<WarehouseColumn> numberSpelledBy(WarehouseColumn staged) {
        return factColumn(staged.name())
                .filter(column -> column.isExactNumber() && staged.isText() && !expressions.containsKey(staged.name()));
    }

    /** Returns the names that the input must have, each with the property that asks for it. */
    Map<String, String> required() {
        Map<String, String> required = new LinkedHashMap<>();
        ownKey().forEach(name -> required.put(name, "Key Columns"));
        for (Lookup lookup : lookups) {
            lookup.businessKey().forEach(name -> required.put(name, "Business Key"));
            lookup.eventTime().ifPresent(name -> required.put(name, "Event Time"));
        }
        if (version != null) {
            required.put(version, "Version Column");
        }
        required.keySet().removeAll(expressions.keySet());
        return required;
    }

    /** Returns the names of the key's columns that no dimension fills. */
    List<String> ownKey() {
        return key.stream()
                .filter(column -> lookupFor(column).isEmpty())
                .map(WarehouseColumn::plainName)
                .toList();
    }

    boolean hasVersionedDeletes() {
        return deletes && version != null;
    }

    /** Returns the columns of {@link #ownKey} that no expression changes. Rows that differ there have different keys. */
    List<String> keyAsItCame() {
        return ownKey().stream().filter(name -> !expressions.containsKey(name)).toList();
    }

    /** Returns the names of the input's columns by which the rest of the key is looked up. */
    List<String> keyInputs() {
        return key.stream()
                .flatMap(column -> lookupFor(column).stream())
                .flatMap(lookup -> lookup.inputs().stream())
                .filter(name -> !expressions.containsKey(name))
                .toList();
    }

    /** Returns the fact table's column for the version, if it has one. */
    Optional<WarehouseColumn> storedVersion() {
        return Optional.ofNullable(version).flatMap(this::factColumn);
    }

    /** Returns the fact table's column for the Event Time of a lookup, if it has one and the lookup fills a part of the key. */
    Optional<WarehouseColumn> storedEventTime(Lookup lookup) {
        return lookup.eventTime()
                .filter(time -> key.contains(lookup.factColumn()))
                .flatMap(this::factColumn);
    }

    /** A whole business key that the fact table lacks stands for its surrogate key. */
    private List<WarehouseColumn> findKey(List<String> typed) {
        if (typed.isEmpty()) {
            throw ErrorCode.MISSING_KEY.refused(
                    "%s has no primary key. Set Key Columns to the columns that identify a fact.", fact);
        }
        List<String> names = typed.stream().map(Column::plainName).toList();
        return typed.stream()
                .flatMap(name -> {
                    List<WarehouseColumn> surrogates = lookups.stream()
                            .filter(lookup -> lookup.businessKey().contains(Column.plainName(name))
                                    && names.containsAll(lookup.businessKey()))
                            .map(Lookup::factColumn)
                            .toList();
                    return fact.lookUp(name).isEmpty() && !surrogates.isEmpty()
                            ? surrogates.stream()
                            : Stream.of(fact.find(name, "Key Columns"));
                })
                .distinct()
                .toList();
    }
}
