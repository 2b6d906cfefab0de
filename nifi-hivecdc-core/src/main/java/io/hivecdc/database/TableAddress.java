package io.hivecdc.database;

import static java.util.stream.Collectors.joining;

import io.hivecdc.model.Column;
import io.hivecdc.model.failure.ErrorCode;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's name as its database spells it. What the user typed is only looked up, never put into SQL. */
public record TableAddress(
        @Nullable String catalog, @Nullable String schema, String name) {
    private static final String QUOTED = "\"(?:[^\"]|\"\")+\"|`(?:[^`]|``)+`|\\[[^]]+]";

    /** The group is atomic, so that a dot inside quotes never splits a name. */
    private static final String PART = "((?>(?:" + QUOTED + ")(?=\\.|\\z)|[^.]+))";

    private static final Pattern TYPED = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    /** Returns the schema, or the catalog in a database that has no schemas. */
    public @Nullable String qualifier() {
        return schema == null ? catalog : schema;
    }

    /** Returns the text that {@link #find} takes for exactly this table. */
    public String typed() {
        return Stream.of(qualifier(), name)
                .filter(Objects::nonNull)
                .map(part -> part.matches("\\w+") ? part : '"' + part.replace("\"", "\"\"") + '"')
                .collect(joining("."));
    }

    public static List<TableAddress> list(Dialect dialect, @Nullable String typedSchema) throws SQLException {
        String wanted = typedSchema == null ? dialect.currentSchema() : Column.unquoted(typedSchema);
        dialect.requireTables();
        List<TableAddress> all = matching(dialect, "%", dialect.tableTypes());
        List<TableAddress> exact = all.stream()
                .filter(table -> wanted == null || wanted.equals(table.qualifier()))
                .toList();
        return dialect.withoutPartitions(
                !exact.isEmpty()
                        ? exact
                        : all.stream().filter(table -> table.isIn(wanted)).toList());
    }

    /** Finds {@code table} or {@code schema.table}, quoted or not. The exact letter case wins over any other. */
    public static TableAddress find(Dialect dialect, String typed) throws SQLException {
        Optional<TableAddress> found = lookUp(dialect, typed);
        if (found.isEmpty()) {
            dialect.requireTables();
        }
        return found.orElseThrow(() -> ErrorCode.NOT_FOUND.refused(
                "The source has no table or view '%s'. Check Source Table,"
                        + " write it as schema.table if it lies in another schema, and check that the user may see it.",
                typed));
    }

    public static Optional<TableAddress> lookUp(Dialect dialect, String typed) throws SQLException {
        Matcher parts = TYPED.matcher(typed.strip());
        Optional<TableAddress> found = parts.matches()
                ? find(
                        dialect,
                        parts.group(1) == null ? null : Column.unquoted(parts.group(1)),
                        Column.unquoted(parts.group(2)))
                : Optional.empty();
        return found.isPresent() ? found : find(dialect, null, typed);
    }

    /** Returns the address of another table in the same schema. */
    public TableAddress sibling(String otherName) {
        return new TableAddress(catalog, schema, otherName);
    }

    /** Reads the name of a table that may not exist yet. Without a schema it lies in this one's. */
    public TableAddress resolve(String typed) {
        Matcher parts = TYPED.matcher(typed.strip());
        if (!parts.matches() || parts.group(1) == null) {
            return sibling(Column.unquoted(typed.strip()));
        }
        return schema == null
                ? new TableAddress(Column.unquoted(parts.group(1)), null, Column.unquoted(parts.group(2)))
                : new TableAddress(catalog, Column.unquoted(parts.group(1)), Column.unquoted(parts.group(2)));
    }

    private static Optional<TableAddress> find(Dialect dialect, @Nullable String qualifier, String name)
            throws SQLException {
        String wanted = qualifier != null ? qualifier : dialect.currentSchema();
        // Asking for the name is quick. Listing every table is the way to find another letter case.
        for (String pattern : Arrays.asList(name, name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT), "%")) {
            List<TableAddress> matches = matching(dialect, pattern, List.of()).stream()
                    .filter(table -> table.name.equalsIgnoreCase(name) && table.isIn(wanted))
                    .toList();
            if (!matches.isEmpty()) {
                return Optional.of(choose(matches, wanted, name));
            }
        }
        return Optional.empty();
    }

    /** Lists the tables whose names match a pattern. An empty list of types allows any type. */
    private static List<TableAddress> matching(Dialect dialect, String pattern, List<String> types)
            throws SQLException {
        DatabaseMetaData metadata = dialect.connection().getMetaData();
        String catalog = dialect.hasSchemas() ? dialect.connection().getCatalog() : null;
        List<TableAddress> found = new ArrayList<>();
        try (ResultSet tables =
                metadata.getTables(catalog, null, pattern, types.isEmpty() ? null : types.toArray(String[]::new))) {
            while (tables.next()) {
                found.add(new TableAddress(
                        tables.getString("TABLE_CAT"),
                        tables.getString("TABLE_SCHEM"),
                        tables.getString("TABLE_NAME")));
            }
        }
        return found;
    }

    private boolean isIn(@Nullable String wanted) {
        return wanted == null || wanted.equalsIgnoreCase(qualifier());
    }

    private static TableAddress choose(List<TableAddress> matches, @Nullable String qualifier, String name) {
        List<TableAddress> exact = matches.stream()
                .filter(table -> table.name.equals(name) && (qualifier == null || qualifier.equals(table.qualifier())))
                .toList();
        List<TableAddress> best = exact.isEmpty() ? matches : exact;
        if (best.size() > 1) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "'%s' could mean any of %s. Write the name exactly as one of them.", name, best);
        }
        return best.getFirst();
    }

    @Override
    public String toString() {
        return qualifier() == null ? name : qualifier() + "." + name;
    }
}
