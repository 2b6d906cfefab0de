package io.hivecdc.hive.objects;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.hivecdc.hive.Description;
import io.hivecdc.hive.HiveColumn;
import io.hivecdc.hive.HiveSession;
import io.hivecdc.hive.Statements;
import io.hivecdc.hive.WriteSettings;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Columns;
import io.hivecdc.model.TableName;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The only way to DDL. Before each statement it checks that the object is ours and that the lease still holds. */
public final class Catalog {
    // More in one statement overflow the stack of Hive or of its metastore.
    public static final int PARTITIONS_PER_STATEMENT = 300;

    private static final Map<String, Object> DATABASE_LOCKS = new ConcurrentHashMap<>();

    private final HiveSession hive;
    private final TableWriter<?> writer;

    /** The object that the last statement described, made or altered, which need not be described again. */
    private @Nullable HiveObject justChecked;

    /** The names that were found free. Creating one fails if it has been taken since. */
    private final Set<TableName> free = new HashSet<>();

    Catalog(HiveSession hive, TableWriter<?> writer) {
        this.hive = hive;
        this.writer = writer;
    }

    /** Describes an object if it exists, and refuses one that is someone else's. */
    public Optional<Description> inspect(HiveObject object) {
        justChecked = null;
        Optional<Description> found = free.contains(object.name()) ? Optional.empty() : hive.describe(object.name());
        if (found.isPresent()) {
            requireOurs(object, found.get());
            justChecked = object;
        } else {
            free.add(object.name());
        }
        return found;
    }

    public void createTable(HiveObject table, String location) {
        createTable(table, HiveColumn.of(table.columns()), location);
    }

    public void createTable(HiveObject table, List<HiveColumn> columns, String location) {
        create(
                table,
                Statements.createTable(table.name(), columns, table.partitionColumns(), location, table.properties()));
    }

    /** Makes a view show a query. Returns the text that it had instead, if it existed and had another. */
    Optional<String> show(HiveObject view, String query) {
        Optional<Description> described = inspect(view);
        if (described.isPresent() && !described.get().isView()) {
            // Hive cannot alter a table into a view, so the name is missing between these two.
            execute(Statements.dropTable(view.name()), Duration.ZERO);
            execute(Statements.createView(view.name(), view.marker(), query), Duration.ZERO);
            return Optional.empty();
        }
        Optional<String> found = described.map(Description::query);
        Optional<String> other = found.filter(text -> !Description.digest(text).equals(Description.digest(query)));
        if (found.isEmpty()) {
            create(view, Statements.createView(view.name(), view.marker(), query));
        } else if (other.isPresent()) {
            alter(view, Statements.alterView(view.name(), query));
        }
        return other;
    }

    /** Runs a statement that fails if the object exists. */
    void create(HiveObject object, String statement) {
        free.remove(object.name());
        try {
            execute(statement, Duration.ZERO);
        } catch (RefusedException mayLackDatabase) {
            createDatabase(object.name().database());
            execute(statement, Duration.ZERO);
        }
        justChecked = object;
    }

    void alter(HiveObject object, String statement) {
        if (!object.equals(justChecked) && inspect(object).isEmpty()) {
            throw ErrorCode.CONCURRENT_CHANGE.refused(
                    "%s was dropped while it was in use. The next run makes it again.", object.name());
        }
        execute(statement, Duration.ZERO);
        justChecked = object;
    }

    public void dropIfExists(HiveObject table, Duration timeout) {
        inspect(table)
                .ifPresent(found -> execute(
                        found.isView() ? Statements.dropView(table.name()) : Statements.dropTable(table.name()),
                        timeout));
    }

    /** Fills a table that was just created, or some of its partitions. */
    public void insert(HiveObject table, String query, WriteSettings settings) {
        // A successor drops only the tables that it finds. Rows in one that was made later would stay for ever.
        writer.requireHeld();
        free.clear();
        justChecked = null;
        hive.insert(Statements.insert(table.name(), table.partitionColumns(), query), settings);
    }

    public long count(String query) {
        justChecked = null;
        return hive.count(query);
    }

    /** Renames a table that the user has handed over, unless ours has its place already. */
    void setAside(HiveObject ours, TableName keptAs) {
        if (hive.describe(ours.name()).filter(Catalog::isUnmarkedTable).isPresent()) {
            execute(Statements.rename(ours.name(), keptAs), Duration.ZERO);
        }
    }

    public static boolean isUnmarkedTable(Description found) {
        return found.type().endsWith("_TABLE") && !found.properties().containsKey(HiveObject.TABLE_PROPERTY);
    }

    /**
     * Describes a published table that may have the columns of an earlier shape, after giving it the present ones. A
     * column is renamed in place. For any other change Hive has no statement, so the table is dropped, to be made again.
     */
    Optional<Description> reshape(HiveObject table) {
        Optional<Description> found = inspect(table);
        if (found.isEmpty() || found.get().isView()) {
            return found;
        }
        List<HiveColumn> old = found.get().columns();
        List<Column> wanted = table.columns();
        List<HiveColumn> oldParts = found.get().partitionColumns();
        boolean fitsInPlace = old.size() <= wanted.size()
                && IntStream.range(0, old.size())
                        .allMatch(i -> widens(old.get(i).type(), wanted.get(i))
                                && (old.get(i).name().equals(wanted.get(i).name()) || isRenamed(old, wanted, i)))
                && Streams.zip(
                                oldParts.stream(),
                                table.partitionColumns().stream(),
                                (then, now) -> widens(then.type(), now))
                        .allMatch(Boolean::booleanValue);
        if (!fitsInPlace) {
            execute(Statements.dropTable(table.name()), Duration.ZERO);
            return Optional.empty();
        }
        IntStream.range(0, old.size())
                .filter(i -> isRenamed(old, wanted, i))
                .mapToObj(i -> Statements.changeColumn(table.name(), old.get(i).name(), wanted.get(i)))
                .forEach(change -> alter(table, oldParts.isEmpty() ? change : Statements.cascading(change)));
        return inspect(table);
    }

    private static boolean isRenamed(List<HiveColumn> old, List<Column> wanted, int place) {
        return Columns.indexOf(wanted, old.get(place).name()) < 0
                && old.stream()
                        .noneMatch(
                                column -> column.name().equals(wanted.get(place).name()));
    }

    /** Adds and widens columns until the table has those of the ledger. */
    void widen(HiveObject table, Description found) {
        if (Boolean.parseBoolean(found.properties().get(Statements.PROLEPTIC))) {
            // Format 2 set it on lasting tables too.
            alter(table, Statements.setProperties(table.name(), Map.of(Statements.PROLEPTIC, "false")));
        }
        List<Column> wanted = table.columns();
        List<String> changes = new ArrayList<>();
        narrower(table, found.columns(), wanted)
                .forEach(column -> changes.add(Statements.changeColumn(table.name(), column.name(), column)));
        if (wanted.size() > found.columns().size()) {
            changes.add(Statements.addColumns(
                    table.name(), wanted.subList(found.columns().size(), wanted.size())));
        }
        changes.forEach(
                change -> alter(table, table.partitionColumns().isEmpty() ? change : Statements.cascading(change)));
        narrower(table, found.partitionColumns(), table.partitionColumns())
                .forEach(column -> alter(table, Statements.changePartitionType(table.name(), column)));
    }

    /** Splits partitions into as few inserts as the server takes. */
    public <T> List<List<T>> inserts(Collection<T> partitions) {
        boolean raised = hive.allows(WriteSettings.limitsFor(Math.min(partitions.size(), PARTITIONS_PER_STATEMENT)));
        return Lists.partition(
                List.copyOf(partitions), raised ? PARTITIONS_PER_STATEMENT : WriteSettings.PARTITIONS_PER_TASK);
    }

    public Set<List<String>> partitions(HiveObject table) {
        return hive.partitions(table.name());
    }

    String locationOf(HiveObject table, List<String> partition) {
        return hive.locationOf(table.name(), table.partitionColumns(), partition);
    }

    void addPartitions(HiveObject table, Map<List<String>, String> locations) {
        Iterables.partition(locations.entrySet(), PARTITIONS_PER_STATEMENT)
                .forEach(some -> alter(table, Statements.addPartitions(table.name(), table.partitionColumns(), some)));
    }

    /** A helper that no view names any more may have been dropped, and then has none. */
    public void dropPartitions(HiveObject table, Collection<List<String>> partitions) {
        if (partitions.isEmpty()
                || (!table.equals(justChecked) && inspect(table).isEmpty())) {
            return;
        }
        Iterables.partition(partitions, PARTITIONS_PER_STATEMENT)
                .forEach(some -> alter(table, Statements.dropPartitions(table.name(), table.partitionColumns(), some)));
    }

    /** Returns the values of a partition of a table that is partitioned by one number. */
    public static List<String> numbered(long number) {
        return List.of(Long.toString(number));
    }

    /** Returns the wanted columns that Hive has with a narrower type, and refuses any other difference. */
    private static List<Column> narrower(HiveObject table, List<HiveColumn> found, List<Column> wanted) {
        List<Column> narrower = new ArrayList<>();
        for (int i = 0; i < found.size(); i++) {
            HiveColumn column = found.get(i);
            if (i >= wanted.size()
                    || !wanted.get(i).name().equals(column.name())
                    // A column that has come to be hashed is text, whatever it was.
                    || !(widens(column.type(), wanted.get(i))
                            || wanted.get(i).type().equals(ColumnType.STRING))) {
                throw ErrorCode.NOT_OWNED.refused(
                        "The column %s of %s is not one that the ledger lists there. Undo the change to that table.",
                        column, table.name());
            }
            if (!column.type().equals(wanted.get(i).type().toString())) {
                narrower.add(wanted.get(i));
            }
        }
        return narrower;
    }

    private void createDatabase(String database) {
        // Of two that create one database at once, Hive fails one in spite of IF NOT EXISTS.
        synchronized (DATABASE_LOCKS.computeIfAbsent(database, name -> new Object())) {
            // Asked first, since a user who may create tables often may not create databases.
            if (!hive.hasDatabase(database)) {
                execute(Statements.createDatabase(database), Duration.ZERO);
            }
        }
    }

    private void execute(String statement, Duration timeout) {
        justChecked = null;
        writer.renew();
        hive.execute(statement, timeout);
    }

    private static boolean widens(String hiveType, Column wanted) {
        return ColumnType.holding(hiveType)
                .filter(type -> type.widensTo(wanted.type()))
                .isPresent();
    }

    public static boolean isMarked(HiveObject object, Description found) {
        return object.mayBe(found)
                && found.properties().entrySet().containsAll(object.marker().entrySet());
    }

    public static void requireOurs(HiveObject object, Description found) {
        if (!isMarked(object, found)) {
            String owner = found.properties().get(HiveObject.TABLE_PROPERTY);
            String property = object.isPublished() ? "Target Table" : "Work Database";
            throw ErrorCode.NOT_OWNED.refused(
                    "%s exists already and %s, so it was left untouched. Choose another %s, or"
                            + " rename or drop that object yourself.",
                    object.name(),
                    owner == null
                            ? "was not made by this bundle"
                            : "was made for " + owner + " under another ledger entry",
                    property);
        }
        if (Boolean.parseBoolean(found.properties().get(Statements.PURGE))) {
            throw ErrorCode.NOT_OWNED.refused(
                    "%s has %s on, which lets Hive delete files that are in use. Set it to false.",
                    object.name(), Statements.PURGE);
        }
    }
}
