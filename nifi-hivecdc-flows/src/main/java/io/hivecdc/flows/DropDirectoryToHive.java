package io.hivecdc.flows;

import io.hivecdc.flows.builder.Flow;
import io.hivecdc.flows.builder.Parameter;
import io.hivecdc.flows.builder.Processor;
import io.hivecdc.flows.parts.ChangeFiles;
import io.hivecdc.flows.parts.HiveTarget;
import io.hivecdc.flows.parts.Labels;
import io.hivecdc.flows.parts.Services;

/** Defines {@code flows/drop-directory-to-hive.json}. */
final class DropDirectoryToHive {
    private DropDirectoryToHive() {}

    static Flow flow() {
        Processor load = ChangeFiles.importer("ImportDropDirectory")
                .set(
                        Parameter.of(
                                "Drop Directory",
                                "The folder into which files are put, on the file system of Storage Directory."),
                        ChangeFiles.MINIMUM_FILE_AGE);
        Processor purge = HiveTarget.purge()
                .set(Parameter.of("Archive Directory", "Where applied files go. By default they are deleted."));

        Flow flow = new Flow(
                        "Drop Directory to Hive",
                        "Keeps a Hive table current from files that are dropped into a Hadoop directory.")
                .contextDescription("The drop directory, the target, Hive and the storage of one table.")
                .label(
                        Labels.instructions(
                                "Keeps a Hive table current from files in a drop directory. Once their rows are published, the files are deleted or archived.",
                                "fill in the directory, the key, the target, Hive and the storage",
                                ChangeFiles.FAILURE_NOTE,
                                "The queue rejected holds bad rows, each with its line and reason. It is their only copy once the file is deleted."))
                .services(Services.hive(), Services.storage(), Services.ledger());
        return ChangeFiles.cycle(flow, load, purge);
    }
}
