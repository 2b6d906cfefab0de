package io.hivecdc.pipeline.overwrite;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.hivecdc.hive.HiveColumn;
import io.hivecdc.hive.HiveSession;
import io.hivecdc.hive.PartitionQuery;
import io.hivecdc.hive.Statements;
import io.hivecdc.hive.WriteSettings;
import io.hivecdc.hive.objects.HiveObject;
import io.hivecdc.hive.objects.HiveWork;
import io.hivecdc.hive.objects.RowBounds;
import io.hivecdc.hive.objects.TableContext;
import io.hivecdc.hive.objects.TargetSettings;
import io.hivecdc.ledger.DataFiles;
import io.hivecdc.ledger.Generation;
import io.hivecdc.ledger.HiveState;
import io.hivecdc.ledger.OverwrittenTable;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.model.Layout;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.pipeline.Compaction;
import io.hivecdc.pipeline.Purge;
import io.hivecdc.pipeline.Survey;
import io.hivecdc.storage.partition.PartitionKey;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Replaces or deletes partitions. The user's query runs once, into a staging table, and is checked there before anything changes. */
public final class Overwrite {
    /** What changed: the rows and partitions that were written, and the partitions that are gone. */
    public record Result(long rows, int written, int deleted) {}

    /** The table whose partitions change. */
    interface PartitionedTarget {
        /** Returns its columns and partition columns. */
        Layout layout();

        /** Returns the columns of the staging table. */
        List<HiveColumn> staged();

        Set<PartitionKey> partitions();

        /** Puts the staged rows in the place of their partitions, and deletes those others. */
        void replace(Generation claimed, Staged rows, Set<PartitionKey> deleted);
    }

    /** The result of the user's query, with the partitions that it has rows for. */
    record Staged(HiveObject table, PartitionQuery query, Survey survey, long bytes) {}

    private static final String STEP = "an overwrite";

    private final HiveWork<?> work;
    private final OverwriteSettings settings;
    private final PartitionedTarget target;

    private Overwrite(HiveWork<?> work, OverwriteSettings settings, PartitionedTarget target) {
        this.work = work;
        this.settings = settings;
        this.target = target;
    }

    public static Result run(TableContext context, OverwriteSettings settings) {
        return settings.existing()
                ? context.withLease(
                        STEP,
                        TableKind.USER_TABLE,
                        work -> run(work, settings, columns -> new ExistingTable(work, settings, columns)))
                : context.withLease(
                        STEP,
                        TableKind.OVERWRITTEN,
                        work -> run(work, settings, columns -> new OwnTable(work, settings, columns)));
    }

    private static Result run(
            HiveWork<?> work,
            OverwriteSettings settings,
            Function<Optional<List<HiveColumn>>, PartitionedTarget> target) {
        work.hive().align();
        Result result = new Overwrite(work, settings, target.apply(columnsOfQuery(work.session(), settings))).run();
        var unused = Purge.purge(work, settings.retention());
        return result;
    }

    /** Has Hive compile the query, and checks its columns against the table. It changes nothing, and reads no row. */
    public static String check(TableContext context, OverwriteSettings settings) {
        HiveState state = (settings.existing() ? TableKind.USER_TABLE : TableKind.OVERWRITTEN)
                .of(context.ledger().read());
        try (HiveSession hive = HiveSession.open(context.hivePool())) {
            Optional<List<HiveColumn>> columns = columnsOfQuery(hive, settings);
            Layout layout = state instanceof OverwrittenTable own
                    ? OwnTable.plan(hive, own, settings, columns).layout()
                    : ExistingTable.layoutOf(
                            ExistingTable.describe(hive, state.name()), state.name(), settings, columns);
            return "%s is partitioned by %s.".formatted(state.table(), layout.partitioning())
                    + columns.map(given -> given.stream()
                                    .map(column -> column.name() + " " + column.type())
                                    .collect(joining(", ", " The query gives: ", ".")))
                            .orElse("");
        }
    }

    private static Optional<List<HiveColumn>> columnsOfQuery(HiveSession hive, OverwriteSettings settings) {
        return Optional.ofNullable(settings.query())
                .map(query -> hive.runningTextOf("Query").columnsOf(Statements.probe(query)));
    }

    /** Returns the work database that the ledger is to have. */
    static String workDatabase(HiveState state, OverwriteSettings settings) {
        if (!state.isInUse()) {
            return requireNonNullElse(settings.workDatabase(), HiveState.defaultWorkDatabase(state.name()));
        }
        TargetSettings.requireWorkDatabase(state, settings.workDatabase());
        return state.workDatabase();
    }

    private Result run() {
        // Asked before the query runs: a scope that grows with the data must not take in what the query has not seen.
        Set<PartitionKey> inScope =
                settings.scope() == null ? Set.of() : meeting(settings.scope(), target.partitions());
        Generation claimed = Compaction.claim(work);
        return work.attempts().run(() -> {
            Staged staged = stage(claimed);
            Set<PartitionKey> written = staged.survey().changes().keySet();
            Set<PartitionKey> deleted = Sets.difference(inScope, written);
            if (written.size() + deleted.size() > settings.mostPartitions()) {
                throw tooMany();
            }
            requireInScope(Sets.difference(written, inScope));
            target.replace(claimed, staged, deleted);
            return new Result(staged.survey().gained(), written.size(), deleted.size());
        });
    }

    private Staged stage(Generation claimed) {
        HiveObject table = HiveObject.staging(work.state(), claimed);
        PartitionQuery rows = new PartitionQuery(target.layout(), Statements.rowsOf(table.name()), null, null);
        // Made by NiFi, so that NiFi may delete in it.
        work.files().createDirectory("staged");
        work.catalog().createTable(table, target.staged(), work.files().location(claimed.stagingDirectory()));
        if (settings.query() == null) {
            return new Staged(table, rows, new Survey(new TreeMap<>()), 0);
        }
        work.session()
                .runningTextOf("Query")
                .insert(Statements.insert(table.name(), target.staged(), settings.query()), WriteSettings.PLAIN);
        DataFiles files = work.scratch().check(claimed.stagingDirectory(), new RowBounds(0, Long.MAX_VALUE));
        Survey survey = Survey.take(work.session(), rows, settings.mostPartitions(), this::tooMany);
        if (survey.gained() != files.rows()) {
            throw work.scratch().unexpected(files, new RowBounds(survey.gained(), survey.gained()));
        }
        return new Staged(table, rows, survey, files.bytes());
    }

    private void requireInScope(Set<PartitionKey> keys) {
        OverwriteSettings.Scope scope = settings.scope();
        if (scope == null || keys.isEmpty()) {
            return;
        }
        Sets.difference(keys, meeting(scope, keys)).stream().findFirst().ifPresent(outside -> {
            throw ErrorCode.INVALID_SETTING.refused(
                    "The query has a row for the partition %s, which is outside the scope. Nothing was changed. Narrow Query, or widen Scope.",
                    Survey.describe(outside, target.layout()));
        });
    }

    /** Hive is asked also when there is no key, so that a wrong condition is refused on the first run. */
    private Set<PartitionKey> meeting(OverwriteSettings.Scope scope, Set<PartitionKey> keys) {
        return work
                .session()
                .runningTextOf(scope.property() + ", which may name only partition columns")
                .rows(PartitionQuery.meeting(scope.condition(), target.layout().by(), keys))
                .stream()
                .map(row -> new PartitionKey(row.getFirst()))
                .filter(keys::contains)
                .collect(toSet());
    }

    private RefusedException tooMany() {
        return ErrorCode.LIMIT_EXCEEDED.refused(
                "This would change more than %s partitions of %s. Nothing was changed. Narrow it, or raise Maximum Partitions.",
                settings.mostPartitions(), work.state().table());
    }
}
