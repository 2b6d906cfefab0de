package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.sandbox.benchmark.QueryPlan;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Operations;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Base rows are written once, and are not shuffled. */
class CompactionPlanIT extends SystemTest {

    @ParameterizedTest
    @ValueSource(strings = {"id", "id, region"})
    void baseRowsGoFromTheirScanThroughAMapJoinIntoTheNewFiles(String key) throws Exception {
        sqlite.execute(
                "CREATE TABLE big (id INTEGER PRIMARY KEY, region TEXT, note TEXT, updated TIMESTAMP)",
                "INSERT INTO big WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 200000)"
                        + " SELECT id, NULLIF(id % 5, 0), hex(randomblob(20)), datetime('2024-01-01', id || ' seconds') FROM n");
        MockFlow flow = flow(sqlite, "big");
        flow.reconcile.set("Key Columns", key);
        flow.mergeIn("Hive");
        flow.cycle().success();
        sqlite.execute("UPDATE big SET note = 'changed', updated = '2024-06-01 00:00:00' WHERE id % 10 = 0");
        List<QueryPlan> plans = new ArrayList<>();
        flow.operations.intercept((operation, effect) -> {
            if (operation.startsWith(Operations.HIVE + "INSERT")) {
                String insert = operation.substring(Operations.HIVE.length());
                try (Connection connection = hive.connect();
                        Statement statement = connection.createStatement()) {
                    // As the compaction sets it on its own connection.
                    statement.execute("SET hive.stats.column.autogather=false");
                    plans.add(QueryPlan.of(connection, insert));
                    statement.execute("SET hive.auto.convert.join=false");
                    plans.add(QueryPlan.of(connection, insert));
                }
            }
            return effect.call();
        });

        assertThat(flow.cycle().success()).containsEntry("hivecdc.generation.rows", "200000");

        assertThat(plans).as("one insert, explained twice").hasSize(2);
        assertThat(plans.get(0).operatorsAfterScanOf(helper(flow, "_base")))
                .contains("Map Join Operator", "File Output Operator")
                .doesNotContain(QueryPlan.SHUFFLE);
        assertThat(plans.get(1).operatorsAfterScanOf(helper(flow, "_base")))
                .as("the check sees a shuffle where there is one")
                .contains(QueryPlan.SHUFFLE);
    }
}
