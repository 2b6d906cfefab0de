package io.hivecdc.properties;

import static io.hivecdc.properties.Property.expression;
import static io.hivecdc.properties.Property.option;
import static io.hivecdc.properties.Property.text;
import static io.hivecdc.properties.SharedProperties.LEDGER;
import static io.hivecdc.properties.SharedProperties.STATEMENT_TIMEOUT;

import com.google.common.collect.Maps;
import io.hivecdc.flowfile.Attributes;
import io.hivecdc.model.Selection;
import io.hivecdc.model.TableName;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.model.watermark.Lookback;
import io.hivecdc.source.table.Poll;
import io.hivecdc.source.table.Polling;
import io.hivecdc.warehouse.LoadRequest;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.nifi.components.AllowableValue;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;

/** The properties that say what to poll, and how its changes are found. */
public final class WatermarkProperties {
    private static final AllowableValue OPEN =
            option("Open Window", "Polls the source, and writes the window into the ticket.");
    private static final AllowableValue OPEN_FOR_WAREHOUSE = option(
            "Open Window for a Warehouse",
            "The same for an export, a fact load or a dimension load, which the ledger files under its Load Name.");
    private static final AllowableValue COMMIT =
            option("Commit Window", "Moves the watermark to the end of the incoming ticket's window.");
    private static final AllowableValue FIND = option(
            "Find Loaded Tables",
            "Sends a ticket for each table of the ledger that Target Table names, for AuditHiveTable.");

    private static final AllowableValue LAST_MODIFIED =
            option("Last Modified", "Rows are inserted and updated, and each change moves the check column.");
    private static final AllowableValue APPEND = option("Append", "Rows are only added. The table needs no key.");
    private static final AllowableValue MERGE = option(
            "Merge",
            "Every poll reads all rows, and merges in by key those that have changed. It needs no check column.");
    private static final AllowableValue FROM_TICKET =
            option("From Ticket", "The attribute hivecdc.import.mode names the mode, as ListSourceTables writes it.");
    private static final AllowableValue FULL = option("Full", "Every poll reads all rows and replaces the table.");

    private static final Property ACTION = SharedProperties.ACTION
            .describedAs("Whether this instance opens windows, commits them, or finds tables to audit.")
            .oneOf(OPEN, OPEN_FOR_WAREHOUSE, COMMIT, FIND);

    public static final Property SOURCE = SharedProperties.SOURCE.when(ACTION, OPEN, OPEN_FOR_WAREHOUSE);

    private static final Property SOURCE_TABLE = expression(
                    "Source Table", "The table or view to read, as table or schema.table.")
            .requiredUnless("Source Query")
            .when(ACTION, OPEN, OPEN_FOR_WAREHOUSE, FIND);

    private static final Property SOURCE_QUERY =
            expression("Source Query", """
            A SELECT to read in place of a table. It is wrapped as a subquery, so $CONDITIONS is accepted but not \
            needed. What an expression gives becomes part of the SQL.""").when(ACTION, OPEN, OPEN_FOR_WAREHOUSE, FIND);

    private static final Property COLUMNS = expression(
                    "Columns", "The columns to import, separated by commas. By default all.")
            .when(ACTION, OPEN, OPEN_FOR_WAREHOUSE, FIND);

    private static final Property FILTER = expression("Filter", """
            A condition in the source's SQL that chooses the rows to read. A row that ceases to meet it counts as \
            deleted. What an expression gives becomes part of the SQL.""").when(ACTION, OPEN, OPEN_FOR_WAREHOUSE, FIND);

    private static final Property COLUMN_TYPES = SharedProperties.COLUMN_TYPES
            .describedAs(
                    "Hive types that replace the default ones, such as: id bigint, rate decimal(38,30), born string")
            .when(ACTION, OPEN, OPEN_FOR_WAREHOUSE, FIND);

    private static final Property LOAD_TIME_COLUMN =
            expression("Load Time Column", """
            The name of a column to add, which holds the time in UTC at which each row was imported.""").when(ACTION, OPEN, OPEN_FOR_WAREHOUSE, FIND);

    public static final Property TARGET_TABLE = SharedProperties.TARGET_TABLE
            .notBlank()
            .parsedBy(SharedProperties::requirePatterns)
            .describedAs(
                    "The Hive table to keep current, as database.table. The ledger files the watermark under this name. Find Loaded Tables also takes a pattern, such as sales.*.")
            .when(ACTION, OPEN, FIND);

    private static final Property WAREHOUSE_TABLE = expression(
                    "Warehouse Table",
                    "The table to write, as table or schema.table. It must exist. The ticket has it in hivecdc.warehouse.table.")
            .notBlank()
            .when(ACTION, OPEN_FOR_WAREHOUSE);

    private static final Property LOAD_NAME = WarehouseProperties.LOAD_NAME.when(ACTION, OPEN_FOR_WAREHOUSE);

    private static final Property POLL_INTERVAL =
            SharedProperties.POLL_INTERVAL.when(ACTION, OPEN, OPEN_FOR_WAREHOUSE, FIND);

    private static final Property IMPORT_MODE = text("Import Mode", "How the source's changes are found.")
            .oneOf(LAST_MODIFIED, APPEND, MERGE, FULL, FROM_TICKET)
            .when(ACTION, OPEN, OPEN_FOR_WAREHOUSE);

    private static final Property CHECK_COLUMN = SharedProperties.CHECK_COLUMN
            .when(ACTION, OPEN, OPEN_FOR_WAREHOUSE)
            .when(IMPORT_MODE, LAST_MODIFIED, APPEND, FULL, FROM_TICKET);

    private static final Property LOOKBACK = expression("Lookback", """
            How far behind the watermark each read begins. A row that commits later than that arrives with the next comparison. \
            By default 5 min for a timestamp, a day for a date, and 1000 for a number.""")
            .parsedBy(WatermarkProperties::parseLookback)
            .when(ACTION, OPEN, OPEN_FOR_WAREHOUSE)
            .when(IMPORT_MODE, LAST_MODIFIED, APPEND, FULL, FROM_TICKET);

    private static final Property INITIAL_WATERMARK = expression("Initial Watermark", """
                    Where the first read begins, like Sqoop's last value: above it for Append, and at it for Last Modified. \
                    Clearing it loads the earlier rows into Hive. By default all rows are read. For a column with a zone, a time without an \
                    offset is one of Source Time Zone, or else UTC.""")
            .when(ACTION, OPEN, OPEN_FOR_WAREHOUSE)
            .when(IMPORT_MODE, LAST_MODIFIED, APPEND, FULL, FROM_TICKET);

    private static final Property SOURCE_TIME_ZONE = expression("Source Time Zone", """
            The zone in which a check column without a zone is written, such as Asia/Tokyo. It tells which \
            values lie in the future or in a repeated hour, and changes none. A history gives its times in it. By default the earlier of UTC and the database's clock.""")
            .parsedBy(ZoneId::of)
            .when(ACTION, OPEN, OPEN_FOR_WAREHOUSE)
            .when(IMPORT_MODE, LAST_MODIFIED, APPEND, FULL, FROM_TICKET);

    public static final List<Property> ALL = List.of(
            SOURCE_TABLE,
            TARGET_TABLE,
            WAREHOUSE_TABLE,
            CHECK_COLUMN,
            POLL_INTERVAL,
            IMPORT_MODE,
            SOURCE_QUERY,
            COLUMNS,
            FILTER,
            COLUMN_TYPES,
            LOAD_TIME_COLUMN,
            LOOKBACK,
            INITIAL_WATERMARK,
            SOURCE_TIME_ZONE,
            LOAD_NAME,
            ACTION,
            SOURCE,
            LEDGER,
            STATEMENT_TIMEOUT);

    private WatermarkProperties() {}

    public static Polling.Request request(Ticket ticket) {
        String mode = ticket.value(IMPORT_MODE).getValue();
        String lookback = ticket.optional(LOOKBACK);
        String zone = ticket.optional(SOURCE_TIME_ZONE);
        return new Polling.Request(
                new Selection(
                        ticket.optional(SOURCE_TABLE),
                        ticket.optional(SOURCE_QUERY),
                        ticket.list(COLUMNS),
                        ticket.optional(FILTER),
                        ticket.optional(COLUMN_TYPES),
                        ticket.optional(LOAD_TIME_COLUMN)),
                ImportMode.parse(
                        FROM_TICKET.getValue().equals(mode)
                                ? Objects.requireNonNullElse(ticket.attribute(Attributes.IMPORT_MODE), "")
                                : mode),
                ticket.optional(CHECK_COLUMN),
                ticket.optional(INITIAL_WATERMARK),
                lookback == null ? null : parseLookback(lookback),
                zone == null ? null : ZoneId.of(zone));
    }

    public static List<ValidationResult> validate(PropertyContext context) {
        boolean one = (Values.optional(SOURCE_TABLE.in(context)) == null)
                != (Values.optional(SOURCE_QUERY.in(context)) == null);
        return SOURCE_TABLE.validIf(one || !opens(context), "exactly one of Source Table and Source Query must be set");
    }

    public static boolean finds(PropertyContext context) {
        return FIND.getValue().equals(ACTION.in(context).getValue());
    }

    /** Returns the attributes for those settings of the source that the user has given, for an audit to check. */
    public static Map<String, String> statedSource(Ticket ticket) {
        return Maps.transformValues(
                Map.of(
                        Attributes.SOURCE_TABLE,
                        SOURCE_TABLE,
                        Attributes.SOURCE_QUERY,
                        SOURCE_QUERY,
                        Attributes.SOURCE_COLUMNS,
                        COLUMNS,
                        Attributes.SOURCE_FILTER,
                        FILTER,
                        Attributes.COLUMN_TYPES,
                        COLUMN_TYPES,
                        Attributes.LOAD_TIME_COLUMN,
                        LOAD_TIME_COLUMN),
                property -> ticket.orElse(property, ""));
    }

    public static boolean opens(PropertyContext context) {
        return Set.of(OPEN.getValue(), OPEN_FOR_WAREHOUSE.getValue())
                .contains(ACTION.in(context).getValue());
    }

    /** Returns the name under which the ledger files the windows that this processor opens. */
    public static TableName ledgerName(Ticket ticket) {
        if (!ticket.applies(WAREHOUSE_TABLE)) {
            return ticket.tableName(TARGET_TABLE);
        }
        String typed = ticket.optional(LOAD_NAME);
        return typed == null ? LoadRequest.defaultName(ticket.required(WAREHOUSE_TABLE)) : TableName.parse(typed);
    }

    /** Returns what the user has typed here for later steps: the warehouse's table, and the properties that the user has added. */
    public static Map<String, Object> passedOn(Ticket ticket) {
        Map<String, Object> attributes =
                new HashMap<>(Values.dynamic(ticket.context().getProperties()));
        if (ticket.applies(WAREHOUSE_TABLE)) {
            attributes.put(Attributes.WAREHOUSE_TABLE, ticket.orElse(WAREHOUSE_TABLE, ""));
        }
        return attributes;
    }

    /** Says what was chosen for an empty Check Column, or nothing if the user has chosen. */
    public static String describeChoice(Polling.Request typed, Poll poll) {
        return typed.checkColumn() != null || typed.mode() != ImportMode.LAST_MODIFIED
                ? ""
                : poll.window() != null
                        ? "Check Column is empty, so changes are found by "
                                + poll.window().column() + "."
                        : "Check Column is empty and no column has a usual name, so each poll compares the whole table.";
    }

    public static boolean namesTable(Ticket ticket) {
        return ticket.optional(TARGET_TABLE) != null || ticket.optional(WAREHOUSE_TABLE) != null;
    }

    private static Lookback parseLookback(String text) {
        if (text.matches("\\d+(\\.\\d+)?")) {
            return new Lookback.Distance(new BigDecimal(text));
        }
        try {
            return new Lookback.Period(SharedProperties.period(text));
        } catch (IllegalArgumentException noPeriod) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "'%s' is no Lookback. Give a period such as 5 min, or a number such as 1000.", text);
        }
    }
}
