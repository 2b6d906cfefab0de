package io.hivecdc.warehouse.fact;

import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.ColumnType;
import io.hivecdc.warehouse.Staging;
import io.hivecdc.warehouse.VersionOrder;
import io.hivecdc.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The columns of a {@link WorkTable}, each with the SQL for its value in terms of {@link StagedFacts#lookedUp}. */
final class WorkColumns {
    /** How many deletes without a version the input has for a row's key. */
    static final String VERSIONLESS = "hivecdc_versionless_deletes";

    private final Warehouse warehouse;
    private final FactModel model;
    private final StagedFacts staged;
    private final WarehouseColumn reason;
    private final List<WarehouseColumn> written;
    private final Map<WarehouseColumn, String> values = new LinkedHashMap<>();
    private final List<String> kept = new ArrayList<>();
    private final Map<String, WarehouseColumn> inherited = new LinkedHashMap<>();

    /** Begins with the fact's columns, and the reason to hold a row. */
    WorkColumns(Warehouse warehouse, FactModel model, StagedFacts staged, WarehouseColumn reason) {
        this.warehouse = warehouse;
        this.model = model;
        this.staged = staged;
        this.reason = reason;
        written = model.fact.writable().stream()
                .filter(column -> model.lookupFor(column).isPresent()
                        || model.expressions.containsKey(column.plainName())
                        || staged.inputColumn(column.plainName()).isPresent())
                .toList();
        written.forEach(column -> values.put(column.named(column.plainName()), staged.valueOf(column)));
        values.put(reason, warehouse.own(HoldTable.REASON));
    }

    Map<WarehouseColumn, String> values() {
        return values;
    }

    /** Returns the columns of the fact table that get a value. */
    List<WarehouseColumn> written() {
        return written;
    }

    /** Returns the names of the columns that keep the input's values as they came. */
    List<String> kept() {
        return kept;
    }

    /** Returns the columns that take an old value, each with the fact's column. */
    Map<String, WarehouseColumn> inherited() {
        return inherited;
    }

    /**
     * Keeps a column of the input for the hold table.
     *
     * @param inherits true if a new row takes the value of the held row or the fact that it replaces
     */
    void keep(WarehouseColumn column, boolean inherits) {
        WarehouseColumn copy = staged.raw(column).equals(column.name())
                        && model.factColumn(column.name())
                                .filter(inFact -> inFact.named(column.name()).equals(column))
                                .isPresent()
                ? column
                : column.named("hivecdc_raw_" + kept.size());
        values.put(copy, warehouse.own(staged.raw(column)));
        kept.add(copy.name());
        if (inherits) {
            WarehouseColumn inFact = model.factColumn(column.name()).orElseThrow();
            for (WarehouseColumn filled : List.of(copy, inFact.named(column.name()))) {
                values.put(filled, orHeld(column));
                inherited.put(filled.name(), inFact);
            }
        }
    }

    void addRank() {
        values.put(warehouse.column(Staging.RANK, ColumnType.BIGINT), warehouse.own(Staging.RANK));
    }

    /**
     * A key's newest row becomes a delete if a delete without a version came after it, so that the tombstone gets its version. A
     * delete is never held. If no lookup gives its member any more, it finds its fact by the key that the member had.
     */
    void addDeletes(ChangedKeys changedKeys) {
        String isDelete = warehouse.own(Staging.DELETED) + " = 1";
        String mayDelete = isDelete;
        if (model.hasVersionedDeletes()) {
            isDelete += " OR %s > 0".formatted(warehouse.own(VersionOrder.LATER_DELETES));
            mayDelete += " OR %s > 0".formatted(warehouse.own(VERSIONLESS));
            values.put(warehouse.column(VERSIONLESS, ColumnType.BIGINT), warehouse.own(VERSIONLESS));
        }
        values.put(warehouse.column(Staging.DELETED, ColumnType.BIGINT), "CASE WHEN %s THEN 1 END".formatted(isDelete));
        values.put(reason, "CASE WHEN %s THEN NULL ELSE %s END".formatted(isDelete, warehouse.own(HoldTable.REASON)));
        for (Lookup lookup : model.lookups) {
            MemberTable members = changedKeys.membersOf(lookup).orElse(null);
            if (members != null) {
                values.put(staged.surrogateColumn(lookup), staged.surrogate(lookup));
                values.put(
                        lookup.factColumn().named(lookup.factColumn().plainName()),
                        "CASE WHEN %1$s IS NULL AND (%2$s) THEN %3$s ELSE %1$s END"
                                .formatted(staged.surrogate(lookup), mayDelete, members.formerKey(staged.unchanged())));
            }
        }
    }

    /** Returns a column's value in the held row of the same key. Held rows have negative numbers. */
    private String orHeld(WarehouseColumn column) {
        return "CASE WHEN %1$s < 0 THEN %2$s ELSE FIRST_VALUE(%2$s) OVER (PARTITION BY %3$s ORDER BY %1$s) END"
                .formatted(warehouse.own(Staging.ROW), warehouse.own(column.name()), staged.identity());
    }
}
