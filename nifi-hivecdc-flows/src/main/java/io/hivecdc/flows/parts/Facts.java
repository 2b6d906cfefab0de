package io.hivecdc.flows.parts;

import io.hivecdc.flows.builder.Flow;
import io.hivecdc.flows.builder.Parameter;
import io.hivecdc.flows.builder.Processor;
import io.hivecdc.flows.builder.Queue;

/** The step that loads a fact table, and the steps that mail its failures. */
public final class Facts {
    public static final Parameter FACT_TABLE = Parameter.of(
            "Fact Table", "The table to load, as table or schema.table. It must exist, and its columns match by name.");
    public static final Parameter POLL_INTERVAL = Warehouse.POLL_INTERVAL.withDefault("15 min");
    public static final String ERROR_NOTE =
            "An error stops the run, raises a bulletin, and sends a mail if Mail Server is set. No row is lost: the next run tries again.";

    private static final Parameter MAIL_SERVER =
            Parameter.of("Mail Server", "The SMTP host for failure mails. Without one, no mail is sent.");
    private static final Parameter MAIL_PORT = Parameter.of("Mail Port", "Its port.", "25");
    private static final Parameter MAIL_STARTTLS =
            Parameter.of("Mail STARTTLS", "true to encrypt the connection, or false.", "false");
    private static final Parameter MAIL_USER =
            Parameter.of("Mail User", "The user that logs in to the mail server. Optional.");
    private static final Parameter MAIL_FROM = Parameter.of("Mail From", "The sender's address.", "nifi@localhost");
    private static final Parameter MAIL_TO = Parameter.of("Mail To", "The recipients, separated by commas.");

    private Facts() {}

    public static Processor load() {
        return Warehouse.writer("LoadFactTable")
                .set(
                        FACT_TABLE,
                        Parameter.of(
                                "Key Columns",
                                "The columns that identify a fact, separated by commas. By default the fact table's primary key."),
                        Parameter.of(
                                "Version Column",
                                "A number, date or timestamp that tells which row of a key is the newest. Without one, the later arrival wins."),
                        ChangeFiles.MISSING_COLUMNS,
                        Parameter.of("Dimension Table", "The table in which to look up a surrogate key."),
                        Parameter.of(
                                "Business Key",
                                "The columns by which a row finds its dimension row, separated by commas. Where the names differ, write buyer_id = customer_id, with the dimension on the right."),
                        Parameter.of(
                                "Surrogate Key",
                                "The dimension's column that goes into the fact table. Where the names differ, write buyer_key = customer_key, with the dimension on the right."),
                        Parameter.of(
                                "Dimension Filter",
                                "SQL that chooses the dimension rows, such as is_current = 1. Optional."),
                        Parameter.of(
                                "Valid From",
                                "The dimension column with the first moment at which a row applies. Optional."),
                        Parameter.of(
                                "Valid To",
                                "The dimension column with the first moment at which a row no longer applies. Optional."),
                        Parameter.of(
                                "Event Time",
                                "The column of the incoming rows that is compared with Valid From and Valid To."),
                        Parameter.of(
                                "More Dimensions",
                                "Further lookups, as JSON: [{\"Dimension Table\": \"dim_store\", \"Business Key\": \"store_id\", \"Surrogate Key\": \"store_key\"}]"),
                        Parameter.of(
                                "Column Expressions",
                                "SQL that cleanses or computes columns, one on each line, such as: country = UPPER(TRIM(country))"),
                        Parameter.of(
                                "Hold Condition", "SQL that is true of a row to hold, such as amount < 0. Optional."),
                        Parameter.of(
                                "Hold Table",
                                "Where rows wait. By default the fact table's name with the suffix _hold."),
                        Parameter.of(
                                "Hold Limit",
                                "Rows that are held for longer raise a bulletin. They are never dropped.",
                                "1 day"));
    }

    /** Sends a mail for each fault of the given steps, if the user has named a mail server. */
    public static Flow mailFaults(Flow flow, Processor... steps) {
        Processor isSetUp = Processor.stock("RouteOnAttribute")
                .named("Is Mail Set Up")
                .set("Routing Strategy", "Route to Property name")
                .set("mail", isSet(MAIL_SERVER))
                .terminating("unmatched")
                .retryCount(Warehouse.RETRIES);
        for (Processor step : steps) {
            flow.connect(step, isSetUp, Queue.DEFAULT, "failure", "retry");
        }
        return flow.connect(isSetUp, mail(), Queue.DEFAULT, "mail")
                .parameters(MAIL_SERVER, MAIL_PORT, MAIL_STARTTLS, MAIL_USER, MAIL_FROM, MAIL_TO);
    }

    private static Processor mail() {
        return Processor.stock("PutEmail")
                .named("Mail the Failure")
                .set("SMTP Hostname", expression(MAIL_SERVER))
                .set("SMTP Port", expression(MAIL_PORT))
                .set("SMTP Auth", isSet(MAIL_USER))
                .set("SMTP Username", expression(MAIL_USER))
                .set("SMTP Password", Services.password("Mail Password"))
                .set("SMTP TLS", expression(MAIL_STARTTLS))
                .set("mail.smtp.starttls.required", expression(MAIL_STARTTLS))
                .set("mail.smtp.connectiontimeout", "60000")
                .set("mail.smtp.timeout", "60000")
                .set("From", expression(MAIL_FROM))
                .set("To", expression(MAIL_TO))
                .set("Content Type", "text/plain")
                .set("input-character-set", "UTF-8")
                .set("Subject", "The load of ${#{'Fact Table'}:replaceAll('\\\\s+', ' ')} failed")
                .set("Message", """
                        Table: ${#{'Fact Table'}}
                        Step: ${hivecdc.error.step}
                        Cause: ${hivecdc.error}

                        This run has stopped, and no row is lost. The next run tries again.""")
                .terminating("success", "failure")
                .retrying("failure")
                .retryCount(Warehouse.RETRIES);
    }

    /** NiFi does not validate what an expression returns, so PutEmail is valid while the parameter is empty. */
    private static String expression(Parameter parameter) {
        return "${" + parameter.quotedReference() + "}";
    }

    private static String isSet(Parameter parameter) {
        return "${" + parameter.quotedReference() + ":isEmpty():not()}";
    }
}
