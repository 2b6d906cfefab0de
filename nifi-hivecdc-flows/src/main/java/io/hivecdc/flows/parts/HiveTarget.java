package io.hivecdc.flows.parts;

import io.hivecdc.flows.builder.Parameter;
import io.hivecdc.flows.builder.Processor;

/** The steps that bring imported rows into a Hive table: reconcile, compact and purge. */
public final class HiveTarget {
    public static final Parameter TARGET_TABLE =
            Parameter.of("Target Table", "The Hive table to keep current, as database.table. It must not exist yet.");
    public static final Parameter KEY_COLUMNS = Parameter.of(
            "Key Columns", "The columns that identify a row, separated by commas. By default the primary key.");
    public static final Parameter MAXIMUM_SHRINK = Parameter.of(
            "Maximum Shrink", "A load that would remove more than this share of the table's rows is held back.", "50%");
    public static final Parameter PARTITION_COLUMNS = Parameter.of(
            "Partition Columns",
            "The columns by which the table is partitioned, or expressions with a name, such as: region, TO_DATE(created) AS day. Optional.");
    private static final Parameter MERGE_ENGINE = Parameter.of(
            "Merge Engine",
            "Automatic, Embedded or Hive. Automatic merges up to 2 GB in NiFi, and has Hive do more.",
            "Automatic");
    public static final Parameter PUBLISH_AS = Parameter.of(
            "Publish As",
            "View or Table: what a partitioned target is. In a view all partitions change at once.",
            "View");
    public static final Parameter KEY_RANGE_ROWS = Parameter.of(
            "Key Range Rows",
            "For a large table without partitions: splits it into hidden key ranges of about this many rows, such as 1000000, so that a change rewrites only its range. The target is then a view, for good. A first load of more than 512 MB gets ranges by itself, unless this is 0.");
    public static final Parameter WORK_DATABASE = Parameter.of(
            "Work Database",
            "The Hive database for the helper tables. By default the target's, with the suffix _hivecdc.");
    public static final Parameter STATEMENT_AFTER_PUBLISH = Parameter.of(
            "Statement After Publish",
            "HiveQL to run after each publish. For another engine, give the processor a Statement Connection Pool. Optional.");
    public static final Parameter GRACE_PERIOD = Parameter.of(
            "Grace Period",
            "How long old files are kept for running queries. Make it longer than the longest query.",
            "1 hour");

    private HiveTarget() {}

    /** Returns a processor of the given class that uses Hive, the storage and the ledger. */
    public static Processor step(String simpleName) {
        return Processor.own(simpleName)
                .set("Hive Connection Pool", Services.hive())
                .set("Storage Service", Services.storage())
                .set("Ledger", Services.ledger());
    }

    public static Processor reconcile() {
        return step("ReconcileHiveTable")
                .set(PARTITION_COLUMNS, PUBLISH_AS, KEY_RANGE_ROWS, MERGE_ENGINE, WORK_DATABASE);
    }

    public static Processor compact() {
        return step("CompactAndSwap")
                .set(
                        Parameter.of(
                                "Publish Interval",
                                "The time between two updates of the target table, unless many changes pile up sooner. The view with the suffix _reconciled never waits.",
                                "1 hour"),
                        Parameter.of(
                                "Target File Size",
                                "About how large the files of a table or partition become.",
                                "128 MB"),
                        MERGE_ENGINE,
                        STATEMENT_AFTER_PUBLISH);
    }

    /** Returns the last step, which drops the ticket. */
    public static Processor purge() {
        return step("PurgeIncrementalDir").set(GRACE_PERIOD).terminating("success");
    }
}
