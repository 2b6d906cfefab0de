package io.hivecdc.model;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.hivecdc.model.failure.ErrorCode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Rules for a table's list of columns. */
public final class Columns {
    private Columns() {}

    /**
     * Merges what a source has now into the known columns. Hive reads ORC by position, so known columns keep their
     * place and new ones go to the end.
     */
    public static List<Column> evolve(List<Column> known, List<Column> source) {
        Map<String, Column> unmatched = byName(source);
        List<Column> evolved = new ArrayList<>();
        for (Column old : known) {
            Column now = unmatched.remove(old.name());
            if (old.equals(SystemColumns.DELETED_AT)) {
                evolved.add(old);
            } else if (now == null) {
                evolved.add(new Column(old.name(), old.sourceName(), old.type(), true, true));
            } else if (old.type().widensTo(now.type())) {
                evolved.add(new Column(old.name(), now.sourceName(), now.type(), old.holdsNull(), false));
            } else {
                throw ErrorCode.TYPE_CHANGED.refused(
                        "Column %s changed from %s to %s, and Hive cannot change a column that way without"
                                + " loss. Change it back in the source, keep the old type with Column Types, or load into a new"
                                + " Target Table.",
                        now.sourceName(), old.type(), now.type());
            }
        }
        unmatched.values().forEach(added -> evolved.add(known.isEmpty() ? added : added.holdingNull()));
        return List.copyOf(evolved);
    }

    /**
     * Finds a column by its source name or its Hive name, in any letter case, with or without quotes.
     *
     * @param property the property that gave the name, for the message
     */
    public static Column find(List<Column> columns, String typed, String property) {
        List<Column> present = columns.stream().filter(c -> !c.dropped()).toList();
        return lookUp(present, typed)
                .orElseThrow(() -> ErrorCode.COLUMN_MISMATCH.refused(
                        "The source has no column '%s'. In %s, choose among: %s.",
                        typed,
                        property,
                        present.stream().map(Column::sourceName).collect(joining(", "))));
    }

    /** Like {@link #find}, for a column that may be missing. An exact match of the source name is preferred. */
    public static Optional<Column> lookUp(List<Column> columns, String typed) {
        String bare = Column.unquoted(typed);
        return Stream.<Predicate<Column>>of(
                        column -> column.sourceName().equals(bare)
                                || column.sourceName().equals(typed),
                        column -> column.sourceName().equalsIgnoreCase(bare),
                        column -> column.name().equals(Column.hiveName(bare)))
                .flatMap(matches -> columns.stream().filter(matches))
                .findFirst();
    }

    /** Returns the columns that a source fills: neither the dropped ones nor the time of a delete. */
    public static List<Column> live(List<Column> columns) {
        return columns.stream()
                .filter(column -> !column.dropped() && !column.equals(SystemColumns.DELETED_AT))
                .toList();
    }

    /** Returns the position of the column with a Hive name, or -1. */
    public static int indexOf(List<Column> columns, String name) {
        return Iterables.indexOf(columns, column -> column.name().equals(name));
    }

    /** Tells whether both lists have the same names and types in the same positions. */
    public static boolean haveSameShape(List<Column> one, List<Column> other) {
        return shape(one).equals(shape(other));
    }

    private static List<String> shape(List<Column> columns) {
        return columns.stream()
                .map(column -> column.dropped() ? "" : column.name() + " " + column.type())
                .toList();
    }

    private static Map<String, Column> byName(List<Column> source) {
        Map<String, Column> byName = new LinkedHashMap<>();
        for (Column column : source) {
            if (column.name().isEmpty() || column.name().startsWith(Column.RESERVED_PREFIX)) {
                throw ErrorCode.UNSUPPORTED_TABLE.refused(
                        "The column name '%s' is empty or begins with %s, which is reserved."
                                + " Rename it in Column Types, as in: \"%1$s\" as other_name",
                        column.sourceName(), Column.RESERVED_PREFIX);
            }
            Column duplicate = byName.put(column.name(), column);
            if (duplicate != null) {
                throw ErrorCode.UNSUPPORTED_TABLE.refused(
                        "The columns '%s' and '%s' would both be named %s in Hive."
                                + " Give one another name in Column Types, as in: \"%2$s\" as other_name",
                        duplicate.sourceName(), column.sourceName(), column.name());
            }
        }
        return byName;
    }
}
