package io.hivecdc.warehouse.fact;

import com.google.common.collect.Maps;
import io.hivecdc.database.WarehouseColumn;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.MissingColumns;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.row.ChangeReader;
import io.hivecdc.warehouse.Load;
import io.hivecdc.warehouse.Staging;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the columns in which the rows of an input, and the held ones, are staged as they came. */
final class InputColumns {
    private final Load load;
    private final FactModel model;
    private final HoldTable hold;
    private final Map<String, ColumnType> chosenTypes = new HashMap<>();
    private final MissingColumns missingColumns;
    private List<String> unchanged = List.of();

    InputColumns(Load load, FactModel model, HoldTable hold, FactSettings settings) {
        missingColumns = settings.missingColumns();
        this.load = load;
        this.model = model;
        this.hold = hold;
        settings.types().forEach((typed, type) -> chosenTypes.put(Column.plainName(typed), type));
    }

    /** Without fields they are those of the hold table. */
    List<WarehouseColumn> of(@Nullable List<ChangeReader.Field> fields) {
        Map<String, WarehouseColumn> held = Maps.uniqueIndex(hold.columns(), WarehouseColumn::name);
        List<String> names = fields == null ? List.copyOf(held.keySet()) : Staging.namesOf(fields);
        Map<String, WarehouseColumn> columns = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            load.warehouse().requireShortName(name, "Rename that column of the input.");
            columns.put(
                    name,
                    choose(
                                    name,
                                    held.get(name),
                                    fields == null ? null : fields.get(i).type())
                            .named(name));
        }
        String input = fields == null ? hold.toString() : "The input";
        model.required().forEach((name, property) -> requireAmong(names, name, input, property));
        if (fields != null) {
            compareWithEarlier(names, held.keySet());
        }
        held.forEach((name, column) ->
                columns.putIfAbsent(name, choose(name, column, null).named(name)));
        if (fields != null) {
            chosenTypes.keySet().forEach(name -> requireAmong(columns.keySet(), name, input, "Column Types"));
        }
        for (String name : model.expressions.keySet()) {
            boolean used = columns.containsKey(name)
                    || model.factColumn(name).isPresent()
                    || name.equals(model.version)
                    || model.lookups.stream().anyMatch(lookup -> lookup.inputs().contains(name));
            if (!used) {
                throw ErrorCode.COLUMN_MISMATCH.refused(
                        "Column Expressions computes %s, which is no column of the input, and none that %s takes from it. Correct the name.",
                        name, model.fact);
            }
        }
        return List.copyOf(columns.values());
    }

    /** Returns the columns that the input lacks, and in which its facts keep their values. */
    List<String> unchanged() {
        return unchanged;
    }

    /** A value that goes on unchanged has the type of where it goes, so that it is refused at its row if it does not fit. */
    private WarehouseColumn choose(String name, @Nullable WarehouseColumn held, @Nullable ColumnType given) {
        Optional<WarehouseColumn> inFact = model.factColumn(name);
        List<WarehouseColumn> compared = model.lookups.stream()
                .flatMap(lookup -> lookup.typeFor(name).stream())
                .toList();
        // As a number, 007 would be taken for the dimension's 7.
        Optional<WarehouseColumn> destination = inFact.or(
                        () -> compared.stream().findFirst())
                .map(column -> column.isExactNumber()
                        ? compared.stream()
                                .filter(WarehouseColumn::isText)
                                .findFirst()
                                .orElse(column)
                        : column);
        boolean cleansed = model.expressions.containsKey(name);
        ColumnType chosen = chosenTypes.get(name);
        if (destination.isPresent()
                && !cleansed
                && (chosen == null || !destination.get().isText() || chosen.equals(ColumnType.STRING))) {
            return destination.get();
        } else if (chosen != null) {
            return load.warehouse().column(name, chosen);
        } else if (held != null) {
            return held;
        }
        return load.warehouse()
                .column(
                        name,
                        given != null
                                ? given
                                : destination.map(InputColumns::loosened).orElse(ColumnType.STRING));
    }

    /** An expression may be there to round a value, or to cut its time of day. */
    private static ColumnType loosened(WarehouseColumn column) {
        return switch (column.type().kind()) {
            case DECIMAL ->
                ColumnType.decimal(
                        ColumnType.MAX_PRECISION, Math.max(column.type().scale(), 12));
            case DATE -> ColumnType.TIMESTAMP;
            default -> column.type();
        };
    }

    /** A misspelled name must not empty a column of the facts in silence. */
    private void compareWithEarlier(List<String> names, Set<String> earlier) {
        List<String> strange = names.stream()
                .filter(name -> !earlier.contains(name)
                        && model.fact.lookUp(name).isEmpty()
                        && !model.required().containsKey(name)
                        && !model.expressions.containsKey(name))
                .toList();
        List<String> unfilled = model.fact.writable().stream()
                .map(WarehouseColumn::plainName)
                .filter(name -> !names.contains(name) && model.factColumn(name).isPresent())
                .toList();
        List<String> lost = unfilled.stream().filter(earlier::contains).toList();
        List<String> never = unfilled.stream()
                .filter(name -> !model.expressions.containsKey(name))
                .toList();
        if (!lost.isEmpty() && !strange.isEmpty()) {
            throw ErrorCode.COLUMN_MISMATCH.refused(
                    "The input lacks the columns %s and has the new ones %s, which may be the same. Correct its names; or, if the change is meant, make it in %s too.",
                    lost, strange, hold);
        } else if (!lost.isEmpty() && missingColumns == MissingColumns.FAIL) {
            throw MissingColumns.refusal("The input", lost);
        } else if (!lost.isEmpty() && missingColumns == MissingColumns.KEEP) {
            lost.forEach(this::requireUnread);
            unchanged = lost;
        } else if (!lost.isEmpty()) {
            load.warn(
                    "The input lacks the columns %s, so they are NULL in its facts. If they are gone for good, drop them from %s."
                            .formatted(lost, hold));
        } else if (earlier.isEmpty() && !strange.isEmpty() && !never.isEmpty()) {
            load.warn(
                    "%s has no columns %s, and the input fills none of its columns %s. If they are the same, pair them in Column Expressions."
                            .formatted(model.fact, strange, never));
        }
    }

    /** An old value is known only after the SQL has run. */
    private void requireUnread(String name) {
        Pattern word = Pattern.compile("(?iU)\\b" + Pattern.quote(name) + "\\b");
        if (Stream.concat(model.expressions.values().stream(), Stream.ofNullable(model.holdCondition))
                .anyMatch(word.asPredicate())) {
            throw ErrorCode.COLUMN_MISMATCH.refused(
                    "The input lacks the column %s, which Column Expressions or Hold Condition reads, so its old value cannot be kept. Add the column.",
                    name);
        }
    }

    private static void requireAmong(Collection<String> names, String name, String input, String property) {
        if (!names.contains(name)) {
            throw ErrorCode.COLUMN_MISMATCH.refused(
                    "%s has no column %s, which %s asks for. It has: %s.",
                    input, name, property, String.join(", ", names));
        }
    }
}
