package io.hivecdc.flows.parts;

import io.hivecdc.flows.builder.Parameter;
import io.hivecdc.flows.builder.Processor;
import io.hivecdc.flows.builder.Service;

/** The steps that begin a cycle, and the parameters that say which rows it reads. */
public final class Polling {
    public static final Parameter POLL_INTERVAL =
            Parameter.of("Poll Interval", "How often the source is polled.", "1 min");
    public static final Parameter SOURCE_TABLE = Parameter.of(
            "Source Table",
            "The table or view to read, as table or schema.table. Leave it empty if there is a Source Query.");
    public static final Parameter SOURCE_QUERY = Parameter.of(
            "Source Query", "A SELECT to read in place of a table. It may hold $CONDITIONS and Expression Language.");
    public static final Parameter COLUMNS =
            Parameter.of("Columns", "The columns to import, separated by commas. By default all.");
    public static final Parameter FILTER = Parameter.of(
            "Filter",
            "A condition in the source's SQL that chooses the rows to read. It may hold Expression Language.");
    public static final Parameter COLUMN_TYPES = Parameter.of(
            "Column Types",
            "Hive types that replace the default ones, such as: id bigint, rate decimal(38,30), born string. It also renames: \"Margin %\" as margin_percent");
    public static final Parameter LOAD_TIME_COLUMN = Parameter.of(
            "Load Time Column",
            "The name of a column to add, which holds the time in UTC at which each row was imported.");
    public static final Parameter IMPORT_MODE = Parameter.of(
            "Import Mode",
            "Last Modified; Append, for rows that are only added; Merge, by key and with no check column; or Full, which replaces the table.",
            "Last Modified");
    public static final Parameter CHECK_COLUMN = Parameter.of(
            "Check Column", "A timestamp, date or number that grows with each change of a row. Full needs none.");
    public static final Parameter LOOKBACK = Parameter.of(
            "Lookback",
            "How far behind the watermark each read begins. By default 5 min for a timestamp, a day for a date, and 1000 for a number.");
    public static final Parameter SOURCE_TIME_ZONE = Parameter.of(
            "Source Time Zone",
            "The zone in which a check column without a zone is written, such as Asia/Tokyo. Optional.");
    public static final Parameter INITIAL_WATERMARK = Parameter.of(
            "Initial Watermark",
            "Where the first read begins, such as 1000 or 2024-01-31 08:30:00. Earlier rows are left out. By default all rows are.");

    private Polling() {}

    /** Returns a TrackWatermark that opens a window for each ticket that reaches it. */
    public static Processor openWindow(Service source) {
        return Processor.own("TrackWatermark")
                .set("Source Connection Pool", source)
                .set("Ledger", Services.ledger())
                .set("Action", "Open Window");
    }

    /** Returns a TrackWatermark that opens a window at each poll. */
    public static Processor poll(Service source, Parameter interval) {
        return openWindow(source).every(interval).yieldingOnRetry();
    }

    /** Polls a table or query of the source database, with every setting as a parameter. */
    public static Processor pollSource() {
        return poll(Services.source(), POLL_INTERVAL)
                .set(
                        SOURCE_TABLE,
                        SOURCE_QUERY,
                        HiveTarget.TARGET_TABLE,
                        COLUMNS,
                        FILTER,
                        COLUMN_TYPES,
                        LOAD_TIME_COLUMN)
                .set(IMPORT_MODE, CHECK_COLUMN, LOOKBACK, SOURCE_TIME_ZONE, INITIAL_WATERMARK);
    }

    /** Returns the last step of a flow whose other steps do not move the watermark themselves. */
    public static Processor commitWindow() {
        return Processor.own("TrackWatermark")
                .named("Commit Window")
                .set("Ledger", Services.ledger())
                .set("Action", "Commit Window")
                .terminating("success");
    }

    /** Returns a step that sends empty FlowFiles, from one node of a cluster. */
    public static Processor trigger() {
        return Processor.stock("GenerateFlowFile").set("File Size", "0B").onPrimaryNode();
    }
}
