package io.hivecdc.warehouse.fact;

import io.hivecdc.database.WarehouseCell;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.row.ChangeReader;
import io.hivecdc.storage.read.ExpectedColumns;
import io.hivecdc.warehouse.Counts;
import io.hivecdc.warehouse.Load;
import io.hivecdc.warehouse.LoadRequest;
import io.hivecdc.warehouse.Staging;
import io.hivecdc.warehouse.StarLoad;
import io.hivecdc.warehouse.Upsert;
import io.hivecdc.warehouse.VersionOrder;
import io.hivecdc.warehouse.Warehouse;
import io.hivecdc.warehouse.WarehouseTable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a fact load. For each input, one transaction takes the held rows, writes the facts and holds the rest
 * again, so there is no moment at which a row is in neither table.
 */
public final class FactLoad extends StarLoad {
    private final FactSettings settings;
    private final FactModel model;
    private final HoldTable hold;
    private boolean triedHeldRows;

    private FactLoad(Load load, FactSettings settings) {
        super(load);
        this.settings = settings;
        model = new FactModel(load.warehouse(), load.target(), settings);
        hold = new HoldTable(load.warehouse(), load.target(), settings.holdTable());
    }

    public static FactLoad begin(LoadRequest request, FactSettings settings) {
        return begin(request, "load facts", load -> new FactLoad(load, settings));
    }

    /** Checks the settings against the warehouse's tables, and says what the input must have. It changes nothing. */
    public static String check(Warehouse warehouse, WarehouseTable fact, FactSettings settings) {
        FactModel model = new FactModel(warehouse, fact, settings);
        return "The input needs the columns %s. Rows that cannot be resolved wait in %s."
                .formatted(
                        String.join(", ", model.required().keySet()),
                        new HoldTable(warehouse, fact, settings.holdTable()));
    }

    @Override
    protected ExpectedColumns expectedColumns() {
        return load.target()
                .expecting(
                        List.copyOf(model.required().keySet()), settings.types().keySet());
    }

    /** A version that the fact table does not store decides only within one file. */
    @Override
    protected boolean orderMatters() {
        return model.storedVersion().isEmpty();
    }

    /** A filter such as is_current = 1 may give an old fact another key, by which it would not be recognized. */
    @Override
    protected boolean mayReadAgain() {
        return model.lookups.stream()
                .noneMatch(lookup -> lookup.dependsOnLoadTime() && model.key.contains(lookup.factColumn()));
    }

    @Override
    protected void finish() {
        if (!triedHeldRows && hold.hasRows()) {
            try {
                load.commit(stage(null, Extent.CHANGES));
            } catch (IOException failure) {
                throw Load.unreadable(hold.toString(), failure);
            }
        }
        LateVersions.apply(load, model);
        hold.overdue(load.now().minus(settings.holdLimit())).ifPresent(load::warn);
    }

    /** Without rows it tries the held ones. */
    @Override
    protected Supplier<Counts> stage(@Nullable ChangeReader rows, Extent extent) throws IOException {
        InputColumns columns = new InputColumns(load, model, hold, settings);
        List<WarehouseColumn> input = columns.of(rows == null ? null : rows.fields());
        Staging staging = load.stage(
                Stream.concat(input.stream(), hold.history().stream()).toList());
        WorkTable work = new WorkTable(
                load.warehouse(), model, hold, input, columns.unchanged(), staging.table(), load.lateBelow());
        if (rows != null) {
            input.stream()
                    .filter(column -> model.required().containsKey(column.name()))
                    .forEach(column -> addChecks(staging, column));
            if (settings.operations() != null) {
                staging.markDeletes(
                        settings.operations(),
                        model.ownKey().stream()
                                .filter(model.required()::containsKey)
                                .toList(),
                        model.keyInputs());
            }
            staging.watchKey(model.keyAsItCame());
            staging.copy(rows);
        }
        hold.makeRoomFor(input);
        triedHeldRows = true;
        return () -> {
            long retried = hold.moveTo(staging.table(), input);
            work.fill(staging.rows(), retried, staging.hasUniqueKeys());
            long skipped = work.dropSuperseded();
            long held = work.moveUnresolved(hold, load.now());
            try {
                Upsert.Deleted deleted = work.deleteFacts();
                long updated = work.updateFacts();
                return new Counts(
                        staging.rows() + staging.knownRows(),
                        retried,
                        work.insertFacts(load::warn),
                        updated,
                        deleted.matched(),
                        held,
                        skipped + deleted.skipped() + staging.knownRows(),
                        0);
            } catch (RefusedException refused) {
                throw retried == 0
                        ? refused
                        : refused.code()
                                .refused(
                                        refused,
                                        "%s The row may be one that was held: then correct or delete it in %s.",
                                        refused.getMessage(),
                                        hold);
            }
        };
    }

    private void addChecks(Staging staging, WarehouseColumn column) {
        String name = column.name();
        boolean key = model.ownKey().contains(name);
        boolean wholeKey = key && model.key.size() == 1;
        boolean ordered = column.isText()
                && (name.equals(model.version)
                        || model.lookups.stream()
                                .anyMatch(lookup -> lookup.eventTime().equals(Optional.of(name))));
        Optional<WarehouseCell> number = model.numberSpelledBy(column).map(load.warehouse()::cell);
        staging.addCheck(name, cell -> {
            boolean empty = cell.isEmptyText();
            if ((key && cell.value() == null) || (empty && (wholeKey || (key && number.isPresent())))) {
                throw UnfitValueException.noKey();
            }
            if (ordered && !(empty && name.equals(model.version))) {
                VersionOrder.requireOrdered(cell, "a type in Column Types");
            }
            if (number.isPresent() && !empty && cell.value() instanceof byte[] text) {
                number.get().setPlainNumber(text);
            }
        });
    }
}
