package io.hivecdc.pipeline.ingest;

import static java.util.stream.Collectors.joining;

import io.hivecdc.model.Column;
import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.row.ChangeReader;
import io.hivecdc.source.table.ReadPlan;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Applies the setting Unfit Values to the rows of a database table. A key never takes NULL in place of its value. */
final class UnfitTableValues implements RowCopier.UnfitPolicy {
    private final ReadPlan plan;
    private final ImportSettings.UnfitValues setting;
    private final List<Column> key;
    private final boolean canRetype;
    private final Set<String> nulledColumns = ConcurrentHashMap.newKeySet();

    /** @param canRetype true if all rows can be written again, with a column as text */
    UnfitTableValues(ReadPlan plan, ImportSettings settings, boolean canRetype) {
        this.canRetype = canRetype;
        this.plan = plan;
        this.setting = settings.unfitValues();
        this.key = (plan.key().isEmpty() ? plan.table().primaryKey() : plan.key())
                .stream()
                        .flatMap(name -> plan.columns().stream()
                                .filter(column -> column.name().equals(name)))
                        .filter(plan::isFromSource)
                        .toList();
    }

    @Override
    public void handle(ChangeReader row, int field, UnfitValueException unfit) {
        Column column = plan.columns().get(field);
        boolean inKey = key.contains(column);
        boolean fitsAsText = canRetype
                && unfit instanceof UnfitValueException.TooManyDigits
                && plan.table().sourceColumns().stream()
                        .anyMatch(own -> own.hiveName().equals(column.name()) && own.isOpenDecimal());
        if (setting == ImportSettings.UnfitValues.FAIL || inKey || fitsAsText) {
            throw ErrorCode.UNFIT_VALUE.refused(
                    fitsAsText ? new InexactColumn(column) : null,
                    "In %s, the column %s of %s holds %s. Correct it in the source, %s.",
                    plan.table().name(),
                    column.sourceName(),
                    describe(row),
                    unfit.getMessage(),
                    inKey
                            ? "or give the column another type in Column Types"
                            : "give the column another type in Column Types, or set Unfit Values to Store NULL");
        }
        nulledColumns.add(column.name());
    }

    /** Returns the Hive names of the columns in which a value was replaced so far. */
    List<String> nulledColumns() {
        return nulledColumns.stream().sorted().toList();
    }

    private String describe(ChangeReader row) {
        return (key.isEmpty()
                        ? plan.columns().stream().filter(plan::isFromSource).limit(1)
                        : key.stream())
                .map(column -> column.name() + " = " + row.text(plan.columns().indexOf(column)))
                .collect(joining(" and ", key.isEmpty() ? "a row with " : "the row with ", ""));
    }
}
