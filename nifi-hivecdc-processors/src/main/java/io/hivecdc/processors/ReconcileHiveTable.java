package io.hivecdc.processors;

import static io.hivecdc.flowfile.Relationships.REPEATABLE;
import static io.hivecdc.properties.SharedProperties.HIVE;

import io.hivecdc.base.Endpoint;
import io.hivecdc.base.HiveStep;
import io.hivecdc.base.StepSession;
import io.hivecdc.base.Verification;
import io.hivecdc.flowfile.Attributes;
import io.hivecdc.hive.objects.TableContext;
import io.hivecdc.ledger.Batch;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.pipeline.Reconciliation;
import io.hivecdc.properties.TargetProperties;
import io.hivecdc.properties.Ticket;
import java.util.List;
import org.apache.nifi.annotation.behavior.ReadsAttribute;
import org.apache.nifi.annotation.behavior.ReadsAttributes;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.behavior.WritesAttributes;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;

@Tags({"hive", "cdc", "reconcile", "merge", "view"})
@CapabilityDescription("""
        Makes a table's sealed batches visible in the view database.table_reconciled, with one row per key. The first \
        run creates the view, the helper tables and their databases.""")
@SeeAlso({ImportDatabaseTable.class, CompactAndSwap.class})
@ReadsAttributes(@ReadsAttribute(attribute = Attributes.TABLE, description = Attributes.TABLE_DESCRIPTION))
@WritesAttributes({
    @WritesAttribute(attribute = Attributes.RECONCILED_BATCHES, description = "How many batches became visible."),
    @WritesAttribute(attribute = Attributes.ERROR, description = Attributes.ERROR_DESCRIPTION),
    @WritesAttribute(attribute = Attributes.ERROR_CODE, description = Attributes.ERROR_CODE_DESCRIPTION),
    @WritesAttribute(attribute = Attributes.ERROR_STEP, description = Attributes.ERROR_STEP_DESCRIPTION)
})
public class ReconcileHiveTable extends HiveStep {
    public ReconcileHiveTable() {
        super(TargetProperties.RECONCILIATION, REPEATABLE);
    }

    @Override
    protected void verifySettings(Ticket ticket, TableContext table, Verification verification) {
        verification.checkIfPossible(
                "Key and partition columns",
                () -> Reconciliation.check(table, TargetProperties.settings(ticket)),
                "The columns are known after the first import. Run that once, and verify again.");
    }

    @Override
    protected void step(Ticket ticket, StepSession session) {
        Endpoint hive = pool(ticket, HIVE);
        List<Batch> reconciled = Reconciliation.run(tableContext(ticket, hive), TargetProperties.settings(ticket));
        if (!reconciled.isEmpty()) {
            session.sent(
                    hive.uriOf(table(ticket).reconciled()),
                    "Batches " + reconciled.stream().map(Batch::number).toList());
        }
        if (reconciled.stream().anyMatch(batch -> batch.kind() == Batch.Kind.REPLACE)
                && ledger(ticket).read() instanceof MergedTable table
                && table.isReloadedByUpdates()) {
            getLogger()
                    .warn(
                            "The source of {} has no primary key, so each update or delete loads the whole table again. Set Key Columns and run once with Import Mode Full.",
                            table(ticket));
        }
        session.count("Batches reconciled", reconciled.size());
        session.set(Attributes.RECONCILED_BATCHES, reconciled.size());
    }
}
