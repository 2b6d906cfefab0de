package io.hivecdc.flows;

import io.hivecdc.flows.builder.Flow;
import io.hivecdc.flows.builder.Parameter;
import io.hivecdc.flows.builder.Processor;
import io.hivecdc.flows.parts.ChangeFiles;
import io.hivecdc.flows.parts.Facts;
import io.hivecdc.flows.parts.Labels;
import io.hivecdc.flows.parts.Services;
import io.hivecdc.flows.parts.Warehouse;

/** Defines {@code flows/fact-load-from-files.json}. */
final class FactLoadFromFiles {
    private FactLoadFromFiles() {}

    static Flow flow() {
        Processor load = Warehouse.fromDirectory(Facts.load())
                .set(
                        Parameter.of(
                                "Input Directory",
                                "The folder with the files, on the NiFi node. Its subfolders are read too."),
                        Parameter.of(
                                "Column Types",
                                "Types for the columns that neither the fact table nor a dimension has, such as: updated timestamp. Optional."),
                        ChangeFiles.MINIMUM_FILE_AGE,
                        ChangeFiles.FILE_ORDER);

        Flow flow = new Flow(
                        "Fact Load from Files",
                        "Loads a fact table from the files of a folder, and holds the rows whose dimension rows are missing.")
                .label(Labels.instructions(
                        "Loads each new file of a folder into a fact table. The files stay where they are. Rows whose dimension row is missing wait in a hold table.",
                        "fill in the directory, the warehouse, the fact table and its dimensions",
                        Facts.ERROR_NOTE))
                .services(Services.warehouse(), Services.warehouseLedger())
                .parameters(Facts.POLL_INTERVAL);
        return Facts.mailFaults(flow, load);
    }
}
