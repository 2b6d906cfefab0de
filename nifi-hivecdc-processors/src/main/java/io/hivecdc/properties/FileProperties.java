package io.hivecdc.properties;

import static io.hivecdc.properties.Property.concat;
import static io.hivecdc.properties.Property.expression;
import static io.hivecdc.properties.Property.service;
import static io.hivecdc.properties.Property.text;
import static io.hivecdc.properties.SharedProperties.COLUMN_TYPES;
import static io.hivecdc.properties.SharedProperties.FILE_NAME;
import static io.hivecdc.properties.SharedProperties.HIVE_TARGET;
import static io.hivecdc.properties.SharedProperties.KEY_COLUMNS;
import static io.hivecdc.properties.SharedProperties.LEDGER;
import static io.hivecdc.properties.SharedProperties.MAXIMUM_SHRINK;
import static io.hivecdc.properties.SharedProperties.STORAGE;
import static io.hivecdc.properties.SharedProperties.VERSION_COLUMN;

import io.hivecdc.flowfile.RecordRows;
import io.hivecdc.model.MissingColumns;
import io.hivecdc.model.TypeList;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.row.OperationColumn;
import io.hivecdc.pipeline.ingest.FileSettings;
import io.hivecdc.source.file.InputDirectory;
import io.hivecdc.source.file.RowCondition;
import io.hivecdc.storage.read.ChangeFormat;
import io.hivecdc.storage.read.FileFormats;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.jspecify.annotations.Nullable;

/** The properties of listing and importing change files. */
public final class FileProperties {
    static final Property RECORD_READER = service(
                    "Record Reader",
                    "Reads all files. Without one, ORC, Avro, Parquet and JSON are read exactly, by their extension, and the rest as delimited text, which is checked more closely than by a CSVReader.",
                    RecordReaderFactory.class)
            .optional();

    private static final Property CHANGE_FORMAT = text(
                    "Change Format", "How the files say what has changed. Any but Rows needs Key Columns.")
            .oneOf(
                    Property.option("Rows", "Plain rows. Operation Column or Delete Condition marks the deletes."),
                    Property.option(
                            "Debezium",
                            "Debezium's JSON events of one table, with or without a schema, whatever the file's name."),
                    Property.option(
                            "AWS DMS",
                            "The CSV files that AWS DMS writes for one table. Without a header, set Column Names. Null Text is NULL by default."));

    private static final Property OPERATION_COLUMN = expression("Operation Column", """
            A column that says whether a row is a delete. It is not stored, and a full extract may lack it.""");

    private static final Property UPSERT_VALUES =
            expression("Upsert Values", """
                    The operations that insert or update, in any letter case. By default I, U, C, R, insert, update, \
                    upsert and create. An empty one does too.""").when(OPERATION_COLUMN);

    private static final Property DELETE_VALUES = expression(
                    "Delete Values", "The operations that delete, in any letter case. By default D and delete.")
            .when(OPERATION_COLUMN);

    private static final Property DELETE_CONDITION =
            SharedProperties.DELETE_CONDITION.describedAs("""
                    SQL that is true of a deleted row, such as status = 'gone' OR deleted_at IS NOT NULL. It may compare \
                    columns with literals. An empty value is NULL.""").parsedBy(RowCondition::new);

    static final Property FULL_EXTRACT_PATTERN =
            expression("Full Extract Pattern", """
            A regular expression for the names of the files that replace the whole table, such as full_.*""").parsedBy(FileProperties::namePattern);

    private static final Property BAD_ROWS = text("Bad Rows", """
            Whether a row that cannot be loaded fails its whole file, or goes to the relationship rejected.""").oneOf("Fail", "Reject");

    private static final Property MAXIMUM_REJECTS = text(
                    "Maximum Rejects", "A file with more bad rows fails as a whole.")
            .byDefault("1000")
            .validatedBy(StandardValidators.NON_NEGATIVE_INTEGER_VALIDATOR)
            .when(BAD_ROWS, "Reject");

    static final Property INPUT_DIRECTORY =
            text("Input Directory", "The folder to list, with its subfolders.").notBlank();

    public static final Property MINIMUM_FILE_AGE = text(
                    "Minimum File Age", "How long a file must be unchanged before it counts as complete.")
            .period("1 min");

    public static final Property DROP_DIRECTORY =
            expression("Drop Directory", """
            The folder into which files are put, with its subfolders. A relative path begins at the storage's root.""").notBlank();

    public static final List<Property> RECORDS = with(FILE_NAME);

    public static final List<Property> DROP = with(DROP_DIRECTORY, SharedProperties.POLL_INTERVAL, MINIMUM_FILE_AGE);

    public static final List<Property> LISTING = List.of(
            STORAGE,
            LEDGER,
            HIVE_TARGET,
            INPUT_DIRECTORY,
            MINIMUM_FILE_AGE,
            SharedProperties.FILE_ORDER,
            FULL_EXTRACT_PATTERN);
    public static final List<Property> INPUT = with(INPUT_DIRECTORY, SharedProperties.POLL_INTERVAL, MINIMUM_FILE_AGE);

    private FileProperties() {}

    public static @Nullable Pattern fullExtract(Ticket ticket) {
        String typed = ticket.optional(FULL_EXTRACT_PATTERN);
        return typed == null ? null : namePattern(typed);
    }

    /** Returns Operation Column, with another description, and the properties for its values. */
    static List<Property> operationProperties(String description) {
        return List.of(OPERATION_COLUMN.describedAs(description), UPSERT_VALUES, DELETE_VALUES);
    }

    public static @Nullable OperationColumn operations(Ticket ticket) {
        String column = ticket.optional(OPERATION_COLUMN);
        return column == null
                ? null
                : new OperationColumn(
                        column,
                        Values.list(ticket.orElse(UPSERT_VALUES, "I, U, C, R, insert, update, upsert, create")),
                        Values.list(ticket.orElse(DELETE_VALUES, "D, delete")));
    }

    public static FileSettings settings(Ticket ticket, ComponentLog log) {
        String condition = ticket.optional(DELETE_CONDITION);

        return new FileSettings(
                formats(
                        ticket,
                        FileFormats.Choice.BY_CONFIRMED_EXTENSION,
                        ticket.choice(CHANGE_FORMAT, ChangeFormat.class),
                        log),
                ticket.list(KEY_COLUMNS),
                ticket.optional(VERSION_COLUMN),
                TypeList.withNames(ticket.orElse(COLUMN_TYPES, "")),
                operations(ticket),
                condition == null ? null : new RowCondition(condition),
                fullExtract(ticket),
                SharedProperties.maximumShrink(ticket),
                ticket.is(BAD_ROWS, "Fail") ? 0 : ticket.integer(MAXIMUM_REJECTS),
                ticket.choice(SharedProperties.MISSING_COLUMNS, MissingColumns.class),
                SharedProperties.fileOrder(ticket),
                MaskProperties.settings(ticket));
    }

    public static String describeInput(Ticket ticket) {
        Path directory = inputDirectory(ticket);
        return "NiFi can list %s. Files in it: %s."
                .formatted(
                        directory.toAbsolutePath(),
                        new InputDirectory(directory).files().size());
    }

    public static FileFormats formats(Ticket ticket, FileFormats.Choice choice, ComponentLog log) {
        return formats(ticket, choice, ChangeFormat.ROWS, log);
    }

    private static FileFormats formats(
            Ticket ticket, FileFormats.Choice choice, ChangeFormat changes, ComponentLog log) {
        RecordReaderFactory reader = ticket.service(RECORD_READER, RecordReaderFactory.class);
        return new FileFormats(
                choice,
                TextProperties.format(ticket, changes),
                reader == null ? null : RecordRows.parser(reader, ticket.attributes(), log),
                TextProperties.valueFormat(ticket),
                TextProperties.sqoopZone(ticket),
                changes);
    }

    public static Path inputDirectory(Ticket ticket) {
        return Path.of(ticket.required(INPUT_DIRECTORY));
    }

    private static Pattern namePattern(String typed) {
        try {
            return Pattern.compile(typed, Pattern.CASE_INSENSITIVE);
        } catch (IllegalArgumentException invalid) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "Full Extract Pattern '%s' is no regular expression. Write .* for any text, as in full_.*", typed);
        }
    }

    /** Returns the properties of every import of files, around those of one kind. */
    private static List<Property> with(Property... own) {
        return concat(
                List.of(HIVE_TARGET, KEY_COLUMNS, VERSION_COLUMN),
                List.of(own),
                List.of(
                        CHANGE_FORMAT,
                        COLUMN_TYPES,
                        MaskProperties.MASKED_COLUMNS,
                        MaskProperties.MASK_KEY,
                        OPERATION_COLUMN,
                        UPSERT_VALUES,
                        DELETE_VALUES,
                        DELETE_CONDITION,
                        FULL_EXTRACT_PATTERN,
                        SharedProperties.FILE_ORDER,
                        SharedProperties.MISSING_COLUMNS,
                        MAXIMUM_SHRINK,
                        BAD_ROWS,
                        MAXIMUM_REJECTS,
                        RECORD_READER),
                TextProperties.ALL,
                List.of(STORAGE, LEDGER));
    }
}
