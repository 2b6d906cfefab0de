package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.testing.MockFlow;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** A generation's files lie where every engine finds them, also if Hive has put them into folders. */
class UnionFoldersIT extends PartitionedOrders {
    /** Makes Hive 4 write a UNION ALL as Hive 3 does. */
    static void refuseFlattening(MockFlow flow) {
        flow.mergeIn("Hive");
        flow.operations.intercept((operation, effect) -> {
            if (operation.contains("SET hive.tez.union.flatten.subdirectories")) {
                throw new SQLException("Cannot modify it at runtime", "42000");
            }
            return effect.call();
        });
    }

    @Test
    void theFilesOfBothSidesOfAUnionLieDirectlyInTheirPartition() {
        put("(1, 'east'), (2, 'east')");
        MockFlow flow = partitioned("region");
        refuseFlattening(flow);
        flow.cycle().success();
        put("(2, 'east'), (3, 'west')");
        flow.cycle().success();

        assertThat(flow.operations.drain()).anyMatch(operation -> operation.matches("file: .*HIVE_UNION_SUBDIR.*"));
        assertThat(generationFiles(flow)).hasSize(3).allMatch(file -> file.matches("2/hivecdc_part1=\\w+/[^/]+"));
        assertThat(published(flow, COLUMNS)).containsExactlyInAnyOrderElementsOf(sourceRows());
    }
}
