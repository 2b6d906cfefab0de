package io.hivecdc.processors;

import static io.hivecdc.flowfile.Relationships.STANDARD;
import static io.hivecdc.properties.SharedProperties.HIVE;

import io.hivecdc.base.Endpoint;
import io.hivecdc.base.HiveStep;
import io.hivecdc.base.StepSession;
import io.hivecdc.base.Verification;
import io.hivecdc.flowfile.Attributes;
import io.hivecdc.hive.objects.TableContext;
import io.hivecdc.hive.objects.TargetSettings;
import io.hivecdc.model.TableName;
import io.hivecdc.pipeline.takeover.ClassicTables;
import io.hivecdc.pipeline.takeover.TakingOver;
import io.hivecdc.properties.TargetProperties;
import io.hivecdc.properties.Ticket;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.behavior.WritesAttributes;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.processor.ProcessContext;

@Tags({"hive", "cdc", "migrate", "sqoop", "take over"})
@CapabilityDescription("""
        Starts a target from the base, incremental and reporting tables of the classic four-step scripts, with no \
        reload. The CompactAndSwap after it publishes the rows under the reporting table's name, and keeps the old \
        reporting table with the suffix _classic. The other tables and their files stay as they are.""")
@SeeAlso(CompactAndSwap.class)
@WritesAttributes({
    @WritesAttribute(attribute = Attributes.TABLE, description = Attributes.TABLE_DESCRIPTION),
    @WritesAttribute(attribute = Attributes.REPORT, description = "What was done, or would be."),
    @WritesAttribute(attribute = Attributes.ERROR, description = Attributes.ERROR_DESCRIPTION),
    @WritesAttribute(attribute = Attributes.ERROR_CODE, description = Attributes.ERROR_CODE_DESCRIPTION),
    @WritesAttribute(attribute = Attributes.ERROR_STEP, description = Attributes.ERROR_STEP_DESCRIPTION)
})
public class TakeOverHiveTable extends HiveStep {
    public TakeOverHiveTable() {
        super(TargetProperties.TAKEOVER, STANDARD);
    }

    @Override
    protected TableName table(Ticket ticket) {
        return ticket.tableName(TargetProperties.REPORTING_TABLE);
    }

    @Override
    protected boolean awaitsResume(Ticket ticket) {
        return true;
    }

    @Override
    protected boolean isPartOfLoad(ProcessContext context) {
        return !TargetProperties.DRY_RUN.in(context).asBoolean();
    }

    @Override
    protected void verifySettings(Ticket ticket, TableContext table, Verification verification) {
        verification.check(
                "Tables and their columns",
                () -> TakingOver.check(
                        table, TargetProperties.classic(ticket), TargetProperties.takeOverSettings(ticket)));
    }

    @Override
    protected void step(Ticket ticket, StepSession session) {
        TableName target = table(ticket);
        ClassicTables classic = TargetProperties.classic(ticket);
        Endpoint hive = pool(ticket, HIVE);
        TableContext table = tableContext(ticket, hive);
        TargetSettings settings = TargetProperties.takeOverSettings(ticket);
        String report = ticket.value(TargetProperties.DRY_RUN).asBoolean()
                ? TakingOver.dryRun(table, classic, settings)
                : TakingOver.run(table, classic, settings);
        if (isPartOfLoad(ticket.context())) {
            session.fetched(hive.uriOf(ticket.required(TargetProperties.BASE_TABLE)));
        }
        getLogger().info("{}", report);
        session.set(Attributes.TABLE, target);
        session.set(Attributes.REPORT, report);
    }
}
