package io.hivecdc.processors;

import static io.hivecdc.flowfile.Relationships.REPEATABLE;
import static io.hivecdc.properties.SharedProperties.HIVE;

import io.hivecdc.base.Endpoint;
import io.hivecdc.base.HiveStep;
import io.hivecdc.base.StepSession;
import io.hivecdc.flowfile.Attributes;
import io.hivecdc.ledger.Generation;
import io.hivecdc.pipeline.Compaction;
import io.hivecdc.properties.PublishProperties;
import io.hivecdc.properties.Ticket;
import java.util.Map;
import java.util.Optional;
import org.apache.nifi.annotation.behavior.ReadsAttribute;
import org.apache.nifi.annotation.behavior.ReadsAttributes;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.behavior.WritesAttributes;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;

@Tags({"hive", "cdc", "compact", "publish", "swap"})
@CapabilityDescription("""
        Merges a table's reconciled batches into a new generation, and moves the table that people query to it \
        in one statement. A reader sees the whole old state or the whole new one. Of a partitioned table it \
        rewrites only the partitions that a change touches.""")
@SeeAlso({ReconcileHiveTable.class, PurgeIncrementalDir.class})
@ReadsAttributes(@ReadsAttribute(attribute = Attributes.TABLE, description = Attributes.TABLE_DESCRIPTION))
@WritesAttributes({
    @WritesAttribute(
            attribute = Attributes.GENERATION,
            description = "The generation written; absent if none was due."),
    @WritesAttribute(attribute = Attributes.GENERATION_ROWS, description = "The rows in that generation."),
    @WritesAttribute(attribute = Attributes.ERROR, description = Attributes.ERROR_DESCRIPTION),
    @WritesAttribute(attribute = Attributes.ERROR_CODE, description = Attributes.ERROR_CODE_DESCRIPTION),
    @WritesAttribute(attribute = Attributes.ERROR_STEP, description = Attributes.ERROR_STEP_DESCRIPTION)
})
public class CompactAndSwap extends HiveStep {
    public CompactAndSwap() {
        super(PublishProperties.COMPACTION, REPEATABLE);
    }

    @Override
    protected void step(Ticket ticket, StepSession session) {
        Endpoint hive = pool(ticket, HIVE);
        Optional<Generation> written = Compaction.run(
                tableContext(ticket, hive), PublishProperties.compaction(ticket, publishHook(ticket, Map.of())));
        if (written.isEmpty()) {
            return;
        }
        session.count("Generations published", 1);
        session.sent(hive.uriOf(table(ticket)), "Generation " + written.get().number());
        session.set(Attributes.GENERATION, written.get().number());
        session.set(Attributes.GENERATION_ROWS, written.get().files().rows());
    }
}
