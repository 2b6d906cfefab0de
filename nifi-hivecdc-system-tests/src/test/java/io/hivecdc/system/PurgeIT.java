package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.testing.Database;
import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Operations;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Purge deletes only what the ledger lists and nothing refers to. */
class PurgeIT extends SystemTest {
    private Accounts accounts;
    private MockFlow flow;

    @BeforeEach
    void loadOnce() {
        accounts = new Accounts(sqlite);
        flow = flow(sqlite, Accounts.TABLE);
        flow.purge.set("Generations Retained", "1");
        flow.cycle().success();
    }

    @Test
    void aSlowQueryThatSpansAPublishAndAPurgeEndsWithTheOldState() throws SQLException {
        flow.purge.set("Grace Period", "1 hour");
        List<String> old = accounts.rows();
        assertThat(readAcrossACycle(flow.target)).containsExactlyInAnyOrderElementsOf(old);
        old = accounts.rows();
        assertThat(readAcrossACycle(flow.target + "_reconciled")).containsExactlyInAnyOrderElementsOf(old);

        // The same query does lose its rows where there is no grace period.
        flow.purge.set("Grace Period", "0 sec");
        assertThat(readAcrossACycle(flow.target)).isEmpty();
    }

    @Test
    void filesOutliveTheirUseByTheGracePeriod() throws Exception {
        flow.purge.set("Grace Period", "1 hour").set("Generations Retained", "2");
        Files.createDirectories(flow.home().resolve("batches/not-ours"));
        for (int cycle = 0; cycle < 2; cycle++) {
            accounts.change();
            flow.cycle().success();
        }
        clock.skip(Duration.ofMinutes(55));
        flow.cycle().success();
        assertThat(flow.stored()).contains("batches/2", "batches/3", "generations/1");

        clock.skip(Duration.ofMinutes(5));
        accounts.change();
        flow.importOnce().success();
        assertThat(flow.purge.run(flow.ticket()).success())
                .containsEntry("hivecdc.purged.batches", "2")
                .containsEntry("hivecdc.purged.generations", "1");

        assertThat(flow.stored())
                .containsExactly(
                        "batches/4",
                        "batches/not-ours",
                        "generations/2",
                        "generations/3",
                        "windows/2",
                        "windows/3",
                        "windows/4");
        assertThat(hive.rows("SHOW PARTITIONS " + helper(flow, "_incremental"))).isEmpty();
        assertCycleGives(flow, Accounts.COLUMNS, accounts.rows().toArray(String[]::new));
    }

    @Test
    void aTableThatPointsAtAnExpiredGenerationIsMovedAndTheGraceBeginsAgain() {
        flow.purge.set("Grace Period", "1 hour");
        accounts.change();
        flow.cycle().success();
        hive.execute("ALTER TABLE " + flow.target + " SET LOCATION 'file:"
                + flow.home().resolve("generations/1") + "'");
        clock.skip(Duration.ofHours(2));

        assertCycleGives(flow, Accounts.COLUMNS, accounts.rows().toArray(String[]::new));
        assertThat(flow.stored()).contains("generations/1");
    }

    @Test
    void aGenerationThatHasLostItsFilesIsNotBuiltUpon() throws Exception {
        Path generation = flow.home().resolve("generations/1");
        accounts.change();
        flow.importOnce().success();
        Files.move(generation, directory.resolve("away"));

        assertThat(flow.publish().failure()).contains("generations/1 holds 0 bytes");
        assertThat(flow.history().published().orElseThrow().number()).isEqualTo(1);

        assertCycleGives(flow, Accounts.COLUMNS, accounts.rows().toArray(String[]::new));
    }

    @Test
    void aCompactionThatLosesRowsIsNotPublished() {
        flow.mergeIn("Hive");
        accounts.change();
        flow.operations.intercept((operation, effect) -> {
            if (operation.startsWith(Operations.HIVE + "INSERT")) {
                hive.execute("ALTER TABLE " + helper(flow, "_base") + " DROP PARTITION (hivecdc_generation = 1)");
            }
            return effect.call();
        });

        assertThat(flow.cycle().failure()).contains("finds 11 new rows", "30 to 41 were expected");
        assertThat(published(flow, "id")).hasSize(30);
        assertThat(flow.stored()).doesNotContain("generations/2");

        flow.operations.revive();
        assertCycleGives(flow, Accounts.COLUMNS, accounts.rows().toArray(String[]::new));
    }

    /** Hive resolves the locations when the query starts. Without its cache it opens the files only when asked. */
    private List<String> readAcrossACycle(String table) throws SQLException {
        try (Connection connection = hive.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("SET hive.fetch.task.caching=false");
            try (ResultSet result = statement.executeQuery("SELECT " + Accounts.COLUMNS + " FROM " + table)) {
                accounts.change();
                assertThat(flow.cycle().success()).containsKey("hivecdc.generation");
                return Database.rows(result);
            }
        }
    }
}
