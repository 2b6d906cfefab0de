package io.hivecdc.flows.parts;

import io.hivecdc.flows.builder.Flow;
import io.hivecdc.flows.builder.Parameter;
import io.hivecdc.flows.builder.Processor;
import io.hivecdc.flows.builder.Queue;
import java.util.List;

/** The parameters and steps of the flows that read files. */
public final class ChangeFiles {
    public static final Parameter POLL_INTERVAL =
            Polling.POLL_INTERVAL.withDescription("How often the directory is listed.");
    public static final Parameter MINIMUM_FILE_AGE = Parameter.of(
            "Minimum File Age", "How long a file must be unchanged before it counts as complete.", "1 min");
    public static final Parameter HEADER = Parameter.of(
            "Header", "Present, or Absent where the columns are those of Column Names or of the table.", "Present");

    public static final Parameter FILE_ORDER = Parameter.of(
            "File Order",
            "Name or Modification Time: which of two files is the later. By default their times decide, and the load stops where numbered names say otherwise.");
    public static final Parameter MISSING_COLUMNS = Parameter.of(
            "Missing Columns",
            "Fail, Keep or Null: what becomes of a column that a changed row lacks. Keep leaves its old value.",
            "Fail");
    public static final String FAILURE_NOTE =
            "A file that cannot be loaded stays in the directory. Until it is mended, a ticket in the importer's failure loop has the cause in its attribute hivecdc.error.";

    /** How delimited text is read. */
    public static final List<Parameter> TEXT_FORMAT = List.of(
            Parameter.of("Character Set", "The encoding of the files.", "UTF-8"),
            Parameter.of(
                    "Field Separator",
                    "One character, \\t, or an octal code such as \\001. By default it is found among the usual ones."),
            Parameter.of("Quote Character", "What encloses a value: by default the double quote, or none."),
            Parameter.of(
                    "Escape Character",
                    "What makes the next character plain text, such as a backslash. By default none."),
            Parameter.of("Null Text", "What stands for NULL: by default \\N, or '' for an empty field."),
            HEADER,
            Parameter.of("Column Names", "The columns by position, in place of a header's names."),
            Parameter.of("Skip Lines", "How many lines at the top are not read."),
            Parameter.of(
                    "Quoted Line Breaks",
                    "Check: a quoted value that holds what looks like whole rows is a broken quote. Trust: it is a value.",
                    "Check"),
            Parameter.of("Date Format", "The pattern of dates that could be misread, such as dd/MM/yyyy."),
            Parameter.of("Decimal Separator", "A point or a comma. By default the one that the file's numbers show."),
            Parameter.of(
                    "Sqoop Time Zone", "For Avro files that Sqoop wrote: the time zone of its machines, such as UTC."));

    private ChangeFiles() {}

    /** Returns a processor of the given class, with the settings that both importers of change files have. */
    public static Processor importer(String simpleName) {
        return Processor.own(simpleName)
                .set("Storage Service", Services.storage())
                .set("Ledger", Services.ledger())
                .set(
                        HiveTarget.TARGET_TABLE,
                        HiveTarget.MAXIMUM_SHRINK,
                        Parameter.of(
                                "Key Columns",
                                "The columns that identify a row, separated by commas. Without them rows are only added."),
                        Parameter.of(
                                "Version Column",
                                "A number, date or timestamp that tells which row of a key is the newest. Without one, the later file wins."),
                        Parameter.of(
                                "Column Types",
                                "Hive types, such as: id bigint, updated timestamp. Other columns are text. It also renames: \"Margin %\" as margin_percent."),
                        Parameter.of(
                                "Operation Column", "A column that says whether a row is a delete. It is not stored."),
                        Parameter.of(
                                "Upsert Values",
                                "The operations that insert or update. By default I, U, C, R, insert, update, upsert and create."),
                        Parameter.of("Delete Values", "The operations that delete. By default D and delete."),
                        Parameter.of(
                                "Delete Condition",
                                "SQL that is true of a deleted row, such as status = 'gone'. An empty value is NULL."),
                        Parameter.of(
                                "Full Extract Pattern",
                                "A regular expression for the names of the files that replace the whole table, such as full_.*"),
                        FILE_ORDER,
                        MISSING_COLUMNS,
                        Parameter.of(
                                "Bad Rows",
                                "Fail: a bad row fails its file. Reject: it goes to the queue rejected.",
                                "Fail"),
                        Parameter.of("Maximum Rejects", "A file with more bad rows fails as a whole.", "1000"))
                .set(TEXT_FORMAT);
    }

    /** Adds the cycle that begins with an importer of a folder. Its failures go round, so that one which is mended leaves the queue. */
    public static Flow cycle(Flow flow, Processor load, Processor purge) {
        Processor reconcile = HiveTarget.reconcile();
        load.penaltyDuration("30 sec");
        return flow.chain(Queue.ONE_TICKET, Polling.trigger().every(POLL_INTERVAL), load, reconcile)
                .cycle(reconcile, compact(), purge)
                .connect(load, load, Queue.FAILURES.expiringAfter("1 hour"), "failure", "retry")
                .park(load, Queue.DEFAULT, "rejected");
    }

    private static Processor compact() {
        return HiveTarget.compact()
                .set(Parameter.of(
                        "Tombstone Retention",
                        "How long a deleted key is remembered against older versions that come late.",
                        "30 days"));
    }
}
