package io.hivecdc.processors;

import static io.hivecdc.properties.SharedProperties.FILE_NAME;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import io.hivecdc.base.CarriedFiles;
import io.hivecdc.base.FileLoader;
import io.hivecdc.base.FileReport;
import io.hivecdc.base.StepSession;
import io.hivecdc.flowfile.Attributes;
import io.hivecdc.pipeline.ingest.FileImport;
import io.hivecdc.pipeline.ingest.FileSettings;
import io.hivecdc.pipeline.ingest.FolderImport;
import io.hivecdc.properties.FileProperties;
import io.hivecdc.properties.Ticket;
import io.hivecdc.source.file.ChangeFile;
import io.hivecdc.source.file.FileOrigin;
import io.hivecdc.source.file.InputDirectory;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.nifi.annotation.behavior.ReadsAttribute;
import org.apache.nifi.annotation.behavior.ReadsAttributes;
import org.apache.nifi.annotation.behavior.TriggerSerially;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.MultiProcessorUseCase;
import org.apache.nifi.annotation.documentation.ProcessorConfiguration;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;

@Tags({"hive", "cdc", "ingest", "import", "csv", "json", "avro", "parquet", "record", "file", "debezium", "dms"})
@CapabilityDescription("""
        Makes one sealed batch of a FlowFile with inserts, updates and deletes, or with a full extract. It reads \
        delimited text, JSON, ORC, Avro and Parquet itself, and any other format through a Record Reader. It also reads Debezium's \
        events and the files of AWS DMS. The same file twice is applied once.""")
@MultiProcessorUseCase(
        description = "Keep a Hive table current from the change files of a folder.",
        keywords = {"csv", "cdc"},
        notes =
                "CompactAndSwap and PurgeIncrementalDir follow. ImportInputDirectory does the same in one step, and loads many small files faster.",
        configurations = {
            @ProcessorConfiguration(
                    processorClass = ListChangeFiles.class,
                    configuration =
                            "Set Input Directory and Target Table. Connect files to FetchFile, and success to ReconcileHiveTable."),
            @ProcessorConfiguration(
                    processorClassName = "org.apache.nifi.processors.standard.FetchFile",
                    configuration = "Keep its defaults."),
            @ProcessorConfiguration(
                    processorClass = ImportRecords.class,
                    configuration =
                            "Set the same Target Table, and Key Columns. If rows may come late, set Version Column."),
            @ProcessorConfiguration(
                    processorClass = ReconcileHiveTable.class,
                    configuration = "Choose the three services.")
        })
@TriggerSerially
@SeeAlso({ListChangeFiles.class, ReconcileHiveTable.class})
@ReadsAttributes({
    @ReadsAttribute(
            attribute = Attributes.FILE_MODIFIED,
            description = "The file's time, as ListChangeFiles wrote it."),
    @ReadsAttribute(
            attribute = Attributes.FILE_FAILED,
            description = "When the file first failed here, in milliseconds of the epoch."),
    @ReadsAttribute(
            attribute = CarriedFiles.LAST_MODIFIED,
            description = "The time of a file from another processor, such as ListSFTP.")
})
public class ImportRecords extends FileLoader {
    private final CarriedFiles carried = new CarriedFiles();

    public ImportRecords() {
        super(FileProperties.RECORDS);
    }

    @Override
    protected void step(Ticket ticket, StepSession session) {
        ChangeFile file = CarriedFiles.fileOf(ticket, FILE_NAME, session);
        FileSettings settings = FileProperties.settings(ticket, getLogger());
        Long listedIn = Longs.tryParse(Strings.nullToEmpty(ticket.attribute(Attributes.FILE_EPOCH)));
        FileReport report = openReport(ticket, session, null);
        try (FileImport into = openImport(ticket, session, settings)) {
            if (listedIn == null) {
                Instant failedAt = carried.passedAfter(ticket, table(ticket));
                if (failedAt != null) {
                    into.requireNotOvertaken(file, failedAt);
                }
                report.loaded(List.of(file), into.load(List.of(file), FileOrigin.UNKNOWN, report.openRejects()));
            } else {
                into.requireCurrent(file, listedIn);
                // ListChangeFiles sends a file that is held up again in its turn.
                if (!into.isHeldUp(file)) {
                    new FolderImport(into, settings, originOf(ticket, file), report).run(List.of(List.of(file)));
                }
            }
        }
        report.throwRefusal();
        report.summarize();
        carried.noteLoaded(ticket, table(ticket), clock().instant());
    }

    private static FileOrigin originOf(Ticket ticket, ChangeFile listed) {
        String up = "../".repeat(CharMatcher.is('/').countIn(listed.name()));
        return new InputDirectory(Path.of(Strings.nullToEmpty(ticket.attribute("absolute.path")), up)
                        .normalize())
                .origin();
    }

    @Override
    protected Map<String, Object> failedAttributes(Ticket ticket) {
        return CarriedFiles.failedAttributes(ticket, clock().instant());
    }

    @Override
    protected boolean awaitsResume(Ticket ticket) {
        return true;
    }

    /** Without a version column the later file wins, so no file may overtake another. */
    @Override
    protected boolean keepsOrder(Ticket ticket) {
        return FileProperties.settings(ticket, getLogger()).orderMayMatter();
    }
}
