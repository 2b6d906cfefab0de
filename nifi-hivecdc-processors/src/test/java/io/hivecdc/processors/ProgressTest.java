package io.hivecdc.processors;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.base.Endpoint;
import io.hivecdc.testing.Exports;
import io.hivecdc.testing.Step;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counters and provenance. */
class ProgressTest extends ProcessorTest {
    @Test
    void rowsAreCountedBeforeTheirBatchIsSealed() {
        source.execute(
                "INSERT INTO orders WITH RECURSIVE n(id) AS (SELECT 3 UNION ALL SELECT id + 1 FROM n WHERE id < 25000)"
                        + " SELECT id, 0, NULL, '2024-01-01 08:00:00' FROM n");
        List<Long> seen = new CopyOnWriteArrayList<>();
        flow.operations.intercept((operation, effect) -> {
            if (operation.contains("finish") && operation.contains("/batches/")) {
                seen.add(flow.ingest.runner().getCounterValue("Rows read"));
            }
            return effect.call();
        });

        flow.importOnce().success();

        assertThat(seen).containsExactly(25_000L);
        assertThat(flow.ingest.runner().getCounterValue("Rows read")).isEqualTo(25_000);
        assertThat(flow.ingest.runner().getCounterValue("Statements started")).isPositive();
        assertThat(flow.ingest.transits())
                .containsExactlyInAnyOrder(
                        "FETCH " + source.url() + "#orders",
                        "SEND file:" + flow.home().resolve("batches/1"));
    }

    @Test
    void aLoadNamesItsSourceAndItsWarehouse() {
        source.execute("CREATE TABLE copy (id INTEGER PRIMARY KEY, amount INT, photo BLOB, updated TIMESTAMP)");
        Step export = Exports.ofWindows(flow, source::connect, "copy");
        Exports.once(flow, export).success();
        assertThat(export.runner().getCounterValue("Rows read")).isEqualTo(2);
        assertThat(export.transits())
                .containsExactlyInAnyOrder("FETCH " + source.url() + "#orders", "SEND " + source.url() + "#copy");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db/shop?user=a&password=s3cret",
                "jdbc:hive2://db:10000/default;password=s3cret",
                "jdbc:mysql://a:s3cret@db/shop",
                "jdbc:mysql://a:s3cret;x@db/shop",
                "jdbc:oracle:thin:a/s3cret@db:1521/shop",
                "jdbc:teradata://db/USER=a,PASSWORD=s3cret"
            })
    void anAddressKeepsItsHostAndLosesItsPassword(String url) {
        assertThat(Endpoint.withoutOptions(url)).containsPattern("[/@]db").doesNotContain("s3cret");
    }
}
