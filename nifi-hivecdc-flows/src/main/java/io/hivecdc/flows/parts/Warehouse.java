package io.hivecdc.flows.parts;

import io.hivecdc.flows.builder.Parameter;
import io.hivecdc.flows.builder.Processor;
import io.hivecdc.flows.builder.Queue;

/** What exports and fact loads share. Each of their runs gives up after a few retries, since the next run tries again. */
public final class Warehouse {
    public static final Parameter POLL_INTERVAL = Parameter.of("Poll Interval", "How often a run starts.", "1 hour");
    public static final Parameter IMPORT_MODE = Polling.IMPORT_MODE.withDescription(
            "Last Modified or Append, which read the rows since the last run; or Full, which reads all rows in every run.");
    public static final Parameter TARGET_TABLE = Parameter.of(
            "Target Table",
            "The table to write, as table or schema.table. It must exist, and its columns match by name.");
    public static final Queue FAILED_EXPORTS = Queue.DEFAULT.expiringAfter("7 days");
    public static final String EXPORT_NOTE =
            "A run changes all of its rows or none. A ticket in a failure queue has the cause and the remedy in its attribute hivecdc.error. Dropping it loses nothing.";

    static final int RETRIES = 3;

    private static final Parameter LOAD_NAME = Parameter.of(
            "Load Name",
            "The name under which the ledger files this load, such as sales.web_orders. By default it is made of the table's name. Two flows that write one table need different ones.");

    private Warehouse() {}

    /** Polls a Hive table or query. Without a Load Name, the watermark is filed under a name made from the target's. */
    public static Processor pollHive(Parameter target) {
        String loadName =
                "${%s:replaceEmpty(${%s:trim():toLower():replaceAll('[^a-z0-9]', '_'):prepend('warehouse.')})}"
                        .formatted(LOAD_NAME.quotedReference(), target.quotedReference());
        return Polling.poll(Services.hive(), POLL_INTERVAL)
                .set("Target Table", loadName, LOAD_NAME, target)
                .set(
                        Polling.SOURCE_TABLE.withDescription(
                                "The Hive table or view to read, as database.table. Leave it empty if there is a Source Query."),
                        Polling.SOURCE_QUERY.withDescription("A HiveQL SELECT to read in place of a table."),
                        Polling.COLUMNS.withDescription("The columns to read, separated by commas. By default all."),
                        Polling.FILTER.withDescription("A HiveQL condition that chooses the rows to read. Optional."))
                .set(
                        IMPORT_MODE,
                        Polling.CHECK_COLUMN,
                        Polling.LOOKBACK,
                        Polling.SOURCE_TIME_ZONE,
                        Polling.INITIAL_WATERMARK)
                .retryCount(RETRIES);
    }

    public static Processor export() {
        return writer("ExportHiveTable")
                .set(
                        TARGET_TABLE,
                        Parameter.of(
                                "Export Mode",
                                "Upsert; Update, which adds no row; or Insert, which changes none.",
                                "Upsert"),
                        Parameter.of(
                                "Key Columns",
                                "The columns by which Update and Upsert find a row, separated by commas. By default the table's primary key."),
                        Parameter.of(
                                "Repeat Rows",
                                "true or false: whether an Insert that reads all rows adds again those that it has added before.",
                                "false"),
                        Parameter.of(
                                "Unmatched Columns",
                                "Fail or Ignore: what to do with a column that the table lacks.",
                                "Fail"));
    }

    /** Lets a writer read the windows that {@link #pollHive} opens. */
    public static Processor fromHive(Processor writer) {
        return writer.set("Input", "Window").set("Source Connection Pool", Services.hive());
    }

    /** Lets a writer poll a directory. It is then the first step, and has no FlowFile that NiFi could retry. */
    public static Processor fromDirectory(Processor writer) {
        return writer.set("Input", "Directory")
                .set(LOAD_NAME)
                .set(ChangeFiles.TEXT_FORMAT)
                .every(POLL_INTERVAL)
                .withoutRetries()
                .yieldingOnRetry();
    }

    static Processor writer(String simpleName) {
        return Processor.own(simpleName)
                .set("Warehouse Connection Pool", Services.warehouse())
                .set("Ledger", Services.warehouseLedger())
                .set(Parameter.of(
                        "Chunk Size", "How many rows one bulk statement sends to the staging table.", "200000"))
                .terminating("success")
                .retryCount(RETRIES);
    }
}
