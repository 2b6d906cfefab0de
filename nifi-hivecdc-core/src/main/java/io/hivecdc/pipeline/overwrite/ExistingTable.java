package io.hivecdc.pipeline.overwrite;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import io.hivecdc.hive.Description;
import io.hivecdc.hive.HiveColumn;
import io.hivecdc.hive.HiveSession;
import io.hivecdc.hive.Statements;
import io.hivecdc.hive.WriteSettings;
import io.hivecdc.hive.objects.Catalog;
import io.hivecdc.hive.objects.HiveObject;
import io.hivecdc.hive.objects.HiveWork;
import io.hivecdc.hive.objects.PartitionSettings;
import io.hivecdc.ledger.Generation;
import io.hivecdc.ledger.UserTable;
import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.Columns;
import io.hivecdc.model.Layout;
import io.hivecdc.model.PartitionColumn;
import io.hivecdc.model.Partitioning;
import io.hivecdc.model.TableName;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.pipeline.Survey;
import io.hivecdc.storage.partition.PartitionKey;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A user's own partitioned table. Hive overwrites it in place, so readers may see some partitions changed and others not. */
final class ExistingTable implements Overwrite.PartitionedTarget {
    private final HiveWork<UserTable> work;
    private final OverwriteSettings settings;
    private final TableName name;
    private final Description table;
    private final Layout layout;
    private final Set<PartitionKey> partitions;

    ExistingTable(HiveWork<UserTable> work, OverwriteSettings settings, Optional<List<HiveColumn>> query) {
        this.work = work;
        this.settings = settings;
        this.name = work.state().name();
        this.table = describe(work.session(), name);
        layout = layoutOf(table, name, settings, query);
        partitions = work.session().partitions(name).stream()
                .map(PartitionKey::ofHiveValues)
                .collect(toSet());
        partitions.forEach(this::requireSpeltAsByHive);

        work.writer().update(state -> state.withWorkDatabase(Overwrite.workDatabase(state, settings)));
    }

    /** Refuses settings and a query that do not fit the table. */
    static Layout layoutOf(
            Description table, TableName name, OverwriteSettings settings, Optional<List<HiveColumn>> query) {
        List<Column> by = table.partitionColumns().stream()
                .map(ExistingTable::partitionColumn)
                .toList();
        Layout layout = new Layout(
                by, new Partitioning(by.stream().map(PartitionColumn::of).toList(), Partitioning.PublishAs.TABLE));
        List<Column> named = settings.partitions().items().stream()
                .flatMap(item -> Columns.lookUp(by, item).stream())
                .toList();
        if (!settings.partitions().items().isEmpty()
                && (named.size() != settings.partitions().items().size() || !named.containsAll(by))) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "%s is partitioned by %s. Set Partition Columns to that, or leave it empty.",
                    name, layout.partitioning());
        }
        query.ifPresent(given -> ColumnFit.require(name, allColumns(table), given, ", or alter the table"));
        return layout;
    }

    @Override
    public Layout layout() {
        return layout;
    }

    @Override
    public List<HiveColumn> staged() {
        return allColumns(table);
    }

    private static List<HiveColumn> allColumns(Description table) {
        return Stream.concat(table.columns().stream(), table.partitionColumns().stream())
                .toList();
    }

    @Override
    public Set<PartitionKey> partitions() {
        return partitions;
    }

    @Override
    public void replace(Generation claimed, Overwrite.Staged rows, Set<PartitionKey> deleted) {
        Set<PartitionKey> written = rows.survey().changes().keySet();
        written.stream().filter(key -> !key.survivesHive()).findFirst().ifPresent(key -> {
            throw ErrorCode.UNFIT_VALUE.refused(
                    "%s cannot have the partition %s, since Hive mistakes empty text and trailing spaces there. Nothing was changed. Correct the value in the query.",
                    name, Survey.describe(key, layout));
        });

        delete(deleted, rows.table());
        List<List<PartitionKey>> inserts = work.catalog().inserts(written);
        for (List<PartitionKey> keys : inserts) {
            String query = rows.query().addedAsTheyAre(staged(), inserts.size() == 1 ? List.of() : keys);
            check();
            work.session()
                    .insert(
                            Statements.insert(name, layout.by(), query),
                            WriteSettings.NONE.intoPartitions(keys.size()));
        }
        work.attempts().discardUnfinished();
        if (settings.hook() != null) {
            var unused = settings.hook().run(name);
        }
    }

    private void delete(Set<PartitionKey> keys, HiveObject staging) {
        // A drop would leave the files of such a table, and Hive would discover the partition again.
        boolean keepsFiles = table.type().equals("EXTERNAL_TABLE")
                && !Boolean.parseBoolean(table.properties().get(Statements.PURGE));
        for (List<PartitionKey> some : Iterables.partition(keys, Catalog.PARTITIONS_PER_STATEMENT)) {
            for (PartitionKey key : some) {
                if (keepsFiles && !key.hasNull()) {
                    execute(Statements.empty(
                            name, layout.by(), key.hiveValues(), Statements.select(table.columns(), staging.name())));
                }
            }
            execute(Statements.dropPartitions(
                    name,
                    layout.by(),
                    some.stream().map(PartitionKey::hiveValues).toList()));
        }
    }

    /** Hive would write hour=8 beside a partition hour=08, and both would read as 8. */
    private void requireSpeltAsByHive(PartitionKey key) {
        List<String> values = key.hiveValues();
        for (int place = 0; place < values.size(); place++) {
            String canonicalForm =
                    switch (layout.by().get(place).type().kind()) {
                        case STRING -> "(?s).*";
                        case DATE -> "\\d{4}-\\d\\d-\\d\\d";
                        case BOOLEAN -> "true|false";
                        default -> "0|-?[1-9]\\d*";
                    };
            if (!values.get(place).matches(canonicalForm + "|" + PartitionKey.HIVE_DEFAULT)) {
                throw ErrorCode.UNSUPPORTED_TABLE.refused(
                        "%s has the partition %s, which Hive would spell in another way and so not replace. Nothing was changed. Rename that partition, or make its column a string.",
                        name, Survey.describe(key, layout));
            }
        }
    }

    private void execute(String statement) {
        check();
        work.session().execute(statement);
    }

    private void check() {
        Description now = describe(work.session(), name);
        if (!now.type().equals(table.type())
                || !now.columns().equals(table.columns())
                || !now.partitionColumns().equals(table.partitionColumns())) {
            throw ErrorCode.CONCURRENT_CHANGE.unavailable(
                    "%s was altered during the overwrite. The work will be repeated.", name);
        }
        work.writer().renew();
    }

    static Description describe(HiveSession hive, TableName name) {
        return hive.describe(name)
                .filter(found -> Catalog.isUnmarkedTable(found)
                        && !found.partitionColumns().isEmpty())
                .orElseThrow(() -> ErrorCode.NOT_FOUND.refused(
                        "Hive has no partitioned table %s of your own. Check Existing Table, or empty it to have the table made.",
                        name));
    }

    private static Column partitionColumn(HiveColumn column) {
        ColumnType type = ColumnType.holding(column.type())
                .filter(held -> held.suitsPartitions() && !column.type().startsWith("char"))
                .orElseThrow(() -> PartitionSettings.unsuitable(column.name(), column.type()));
        return new Column(column.name(), column.name(), type, true, false);
    }
}
