package io.hivecdc.flows;

import io.hivecdc.flows.builder.Flow;
import io.hivecdc.flows.builder.Parameter;
import io.hivecdc.flows.builder.Processor;
import io.hivecdc.flows.parts.ChangeFiles;
import io.hivecdc.flows.parts.HiveTarget;
import io.hivecdc.flows.parts.Labels;
import io.hivecdc.flows.parts.Services;

/** Defines {@code flows/files-to-hive.json}. */
final class FilesToHive {
    private FilesToHive() {}

    static Flow flow() {
        Processor load = ChangeFiles.importer("ImportInputDirectory")
                .set(
                        Parameter.of("Input Directory", "The folder on NiFi's machine into which files are put."),
                        ChangeFiles.MINIMUM_FILE_AGE);
        Flow flow = new Flow("Files to Hive", "Keeps a Hive table current from files in a local directory.")
                .contextDescription("The files, the target, Hive and the storage of one table.")
                .label(Labels.instructions(
                        "Keeps a Hive table current from change files. The files stay where they are.",
                        "fill in the directory, the key, the target, Hive and the storage",
                        ChangeFiles.FAILURE_NOTE,
                        "The queue rejected holds bad rows, each with its line and reason."))
                .services(Services.hive(), Services.storage(), Services.ledger());
        return ChangeFiles.cycle(flow, load, HiveTarget.purge());
    }
}
