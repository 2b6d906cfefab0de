package io.hivecdc.warehouse.fact;

import io.hivecdc.database.Task;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.warehouse.Load;
import io.hivecdc.warehouse.Staging;
import io.hivecdc.warehouse.Upsert;
import io.hivecdc.warehouse.VersionOrder;
import io.hivecdc.warehouse.Warehouse;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The staged rows after cleansing and lookups, each with its place among those of its key, and the reason to hold it.
 * One statement fills it, so each dimension is read once and every later step sees the same answer.
 */
final class WorkTable {
    private static final String PLACE = "hivecdc_place";

    private final Warehouse warehouse;
    private final FactModel model;
    private final List<WarehouseColumn> input;
    private final String staging;
    private final StagedFacts staged;
    private final WorkColumns columns;
    private final Task task;
    private final ChangedKeys changedKeys;
    private final @Nullable DeletedFacts tombstones;
    private final @Nullable LoadedFacts loaded;
    private final String table;

    /**
     * @param missing the columns in which the new rows keep the values of the held row or the fact that they replace
     * @param lateBelow see {@link Load#lateBelow}
     */
    WorkTable(
            Warehouse warehouse,
            FactModel model,
            HoldTable hold,
            List<WarehouseColumn> input,
            List<String> missing,
            String staging,
            long lateBelow) {
        this.warehouse = warehouse;
        this.model = model;
        this.input = input;
        this.staging = staging;
        staged = new StagedFacts(warehouse, model, input, staging);
        task = warehouse.to(
                "cleanse the rows and look up their dimensions",
                "Nothing was changed. Check Column Expressions, Hold Condition and Dimension Filter, and that the types of the Business Key match.");
        changedKeys = new ChangedKeys(warehouse, model, task);
        tombstones = model.storedVersion()
                .filter(version -> model.deletes)
                .map(version -> new DeletedFacts(warehouse, model, version))
                .orElse(null);
        loaded = lateBelow > 0 && model.lookups.stream().anyMatch(Lookup::dependsOnLoadTime)
                ? new LoadedFacts(warehouse, model, lateBelow)
                : null;
        columns = new WorkColumns(warehouse, model, staged, hold.reason());
        input.forEach(column -> columns.keep(column, missing.contains(column.name())));
        if (loaded != null) {
            columns.addRank();
        }
        if (model.deletes) {
            columns.addDeletes(changedKeys);
        }
        table = warehouse.scratch(
                task,
                "work",
                Stream.of(
                                columns.values().keySet(),
                                hold.history(),
                                List.of(warehouse.column(PLACE, ColumnType.BIGINT)))
                        .flatMap(Collection::stream));
    }

    /**
     * Takes all staged rows, or refuses a dimension that would double one.
     *
     * @param isReadUnique true if no two of the rows that were read share a key
     */
    void fill(long read, long retried, boolean isReadUnique) {
        warehouse.analyze(task, staging);
        String partition = "PARTITION BY " + staged.identity();
        String history = retried == 0
                ? warehouse.own(List.of(HoldTable.FIRST_SEEN, HoldTable.ATTEMPTS))
                : "MIN(%2$s) OVER (%1$s), MAX(%3$s) OVER (%1$s)"
                        .formatted(partition, warehouse.own(HoldTable.FIRST_SEEN), warehouse.own(HoldTable.ATTEMPTS));
        String rowsFrom = staged.lookedUp();
        String version = "";
        if (model.version != null) {
            VersionOrder order = new VersionOrder(
                    warehouse,
                    model.expressions.containsKey(model.version)
                            ? Optional.empty()
                            : staged.inputColumn(model.version));
            version = order.newestFirst(warehouse.own(model.version)) + ", ";
            if (model.deletes) {
                String own = warehouse.own(model.version);
                rowsFrom = "(SELECT v.*, %s, COUNT(CASE WHEN %s THEN 1 END) OVER (%s) AS %s FROM %s v)"
                        .formatted(
                                order.laterDeletes(own, staged.identity()),
                                order.isVersionlessDelete(own),
                                partition,
                                warehouse.own(WorkColumns.VERSIONLESS),
                                rowsFrom);
            }
        }
        String place = !(isReadUnique && retried == 0) && mayRepeatKeys()
                ? "ROW_NUMBER() OVER (%s ORDER BY %s%s DESC, %s DESC)"
                        .formatted(partition, version, warehouse.own(Staging.RANK), warehouse.own(Staging.ROW))
                : "1";
        long rows = task.update("INSERT INTO %s (%s, %s) SELECT %s, %s, %s FROM %s c"
                .formatted(
                        table,
                        warehouse.own(columns.values().keySet().stream()
                                .map(WarehouseColumn::name)
                                .toList()),
                        warehouse.own(List.of(HoldTable.FIRST_SEEN, HoldTable.ATTEMPTS, PLACE)),
                        String.join(", ", columns.values().values()),
                        history,
                        place,
                        rowsFrom));
        if (rows != read + retried) {
            model.lookups.forEach(lookup -> lookup.requireSingleRows(task, staged.cleansed(), staged.unchanged()));
            throw ErrorCode.CONCURRENT_CHANGE.unavailable(
                    "A dimension of %s had two rows for one key during the load, so this run changed nothing.",
                    model.fact);
        }
        for (String name : model.ownKey()) {
            if ((retried > 0 || model.expressions.containsKey(name))
                    && task.first("SELECT 1 FROM %s WHERE %s IS NULL".formatted(table, warehouse.own(name)))
                            .isPresent()) {
                throw ErrorCode.MISSING_KEY.refused(
                        "The key column %s is NULL in a held or cleansed row. Nothing was changed. Check Key Columns and Column Expressions.",
                        name);
            }
        }
        warehouse.analyze(task, table);
    }

    /** Removes the rows for whose key there is a newer one, here or in the fact table. Returns their number. */
    long dropSuperseded() {
        long dropped = task.update("DELETE FROM %s WHERE %s > 1".formatted(table, warehouse.own(PLACE)));
        Upsert upsert = upsert();
        if (loaded != null) {
            dropped += loaded.dropFrom(table, upsert);
        }
        String applies = "w.%s IS NULL".formatted(warehouse.own(HoldTable.REASON))
                + (model.hasVersionedDeletes() ? " OR w.%s > 0".formatted(warehouse.own(WorkColumns.VERSIONLESS)) : "");
        changedKeys.follow(table, applies, tombstones);
        if (!columns.inherited().isEmpty()) {
            model.lookups.forEach(this::requireFindable);
            upsert.copyBack(table, "t." + warehouse.own(HoldTable.ATTEMPTS) + " IS NULL", columns.inherited());
        }
        if (model.deletes) {
            model.storedVersion().ifPresent(version -> takeStoredVersion(upsert, version));
            for (Lookup lookup : model.lookups) {
                dropped += dropDeletesOfOtherEvents(upsert, lookup);
            }
        }
        return dropped
                + model.storedVersion()
                        .map(version -> dropOlder(upsert, version))
                        .orElse(0L);
    }

    /** Moves the deletes. They have superseded the held rows of their keys by now. */
    Upsert.Deleted deleteFacts() {
        if (tombstones != null) {
            tombstones.add(table);
        }
        return model.deletes ? upsert().delete(table) : Upsert.Deleted.NONE;
    }

    /** Moves the rows that have a reason into the hold table. Returns their number. */
    long moveUnresolved(HoldTable hold, Instant now) {
        String unresolved = "FROM %s WHERE %s IS NOT NULL".formatted(table, warehouse.own(HoldTable.REASON));
        long held = hold.add(
                input,
                "SELECT %s, %s, COALESCE(%s, %s), COALESCE(%s, 0) + 1 %s"
                        .formatted(
                                warehouse.own(columns.kept()),
                                warehouse.own(HoldTable.REASON),
                                warehouse.own(HoldTable.FIRST_SEEN),
                                warehouse.sql().time(now),
                                warehouse.own(HoldTable.ATTEMPTS),
                                unresolved));
        if (held > 0) {
            task.update("DELETE " + unresolved);
        }
        return held;
    }

    /** Moves the rows whose key the fact table has. Returns their number. */
    long updateFacts() {
        return upsert().update(table);
    }

    long insertFacts(Consumer<String> warnings) {
        return upsert().insert(table + " w", warnings);
    }

    /** A delete without a version takes that of its fact. It then beats the row that was kept for its key, if that is older. */
    private void takeStoredVersion(Upsert upsert, WarehouseColumn version) {
        String stored = "w." + warehouse.sql().quote(version.name());
        String own = warehouse.own(version.plainName());
        String condition = "%s AND t.%s > 0 AND %s"
                .formatted(
                        upsert.sameKey("w", "t"),
                        warehouse.own(WorkColumns.VERSIONLESS),
                        new VersionOrder(warehouse, Optional.of(version)).isNewer(stored, "t." + own));
        task.update(warehouse
                .dialect()
                .updateMatching(
                        table,
                        model.fact.sql(),
                        condition,
                        Map.of(
                                own,
                                stored,
                                warehouse.own(Staging.DELETED),
                                "1",
                                warehouse.own(HoldTable.REASON),
                                "NULL")));
    }

    /** A member's former key may lead a delete to a fact of another time, which must stay. */
    private long dropDeletesOfOtherEvents(Upsert upsert, Lookup lookup) {
        return model.storedEventTime(lookup)
                .map(time -> upsert.discardMatched(
                        table,
                        "w.%s = 1 AND w.%s IS NULL AND %s <> %s"
                                .formatted(
                                        warehouse.own(Staging.DELETED),
                                        staged.surrogate(lookup),
                                        warehouse.dialect().comparable(upsert.inTarget(time)),
                                        warehouse.dialect().comparable(upsert.inScratch(time)))))
                .orElse(0L);
    }

    private long dropOlder(Upsert upsert, WarehouseColumn version) {
        String isOlder = new VersionOrder(warehouse, Optional.of(version))
                .isNewer(upsert.inTarget(version), upsert.inScratch(version));
        return upsert.discardMatched(table, isOlder) + (tombstones == null ? 0 : tombstones.discardOlder(table));
    }

    /** Refuses a new row that is to keep values of a fact, if the dimension row that leads to the fact is gone. It would be held without them. */
    private void requireFindable(Lookup lookup) {
        if (changedKeys
                .membersOf(lookup)
                .flatMap(members ->
                        task.first("SELECT 1 FROM %s c%s WHERE c.%s IS NULL AND c.%s IS NULL AND c.%s IS NULL"
                                .formatted(
                                        staged.lookedUp(),
                                        members.joinFormer(staged.unchanged()),
                                        warehouse.own(Staging.DELETED),
                                        warehouse.own(HoldTable.ATTEMPTS),
                                        staged.surrogate(lookup))))
                .isPresent()) {
            throw ErrorCode.COLUMN_MISMATCH.refused(
                    "A row is to keep values of a fact, and %s no longer has the row that leads to that fact. Nothing was changed. Put that row back, or send all columns.",
                    lookup.table());
        }
    }

    /** Looking for a repeated key costs much less than sorting the rows. */
    private boolean mayRepeatKeys() {
        return model.key.stream().anyMatch(column -> model.lookupFor(column).isPresent())
                || task.first(
                                "SELECT 1 FROM (SELECT COUNT(*) AS hivecdc_rows FROM %s c GROUP BY %s) g WHERE hivecdc_rows > 1"
                                        .formatted(staged.cleansed(), staged.identity()))
                        .isPresent();
    }

    private Upsert upsert() {
        return warehouse.upsert(model.fact, columns.written(), model.key);
    }
}
