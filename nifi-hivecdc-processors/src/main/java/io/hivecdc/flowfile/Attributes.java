package io.hivecdc.flowfile;

import com.google.common.collect.Maps;
import io.hivecdc.source.table.TableSetting;
import java.util.Locale;
import java.util.Map;

/** The names of a ticket's attributes. Flows rely on them. */
public final class Attributes {
    public static final String TABLE = "hivecdc.table";
    public static final String EPOCH = "hivecdc.epoch";
    public static final String PAUSED = "hivecdc.paused";
    public static final String ERROR = "hivecdc.error";
    public static final String ERROR_CODE = "hivecdc.error.code";
    public static final String ERROR_STEP = "hivecdc.error.step";

    public static final String POLL_INTERVAL = "hivecdc.poll.interval";
    public static final String WAREHOUSE_TABLE = "hivecdc.warehouse.table";
    public static final String SOURCE_TABLE = "hivecdc.source.table";
    public static final String SOURCE_DROPPED = "hivecdc.source.dropped";
    public static final String SOURCE_QUERY = "hivecdc.source.query";
    public static final String SOURCE_COLUMNS = "hivecdc.source.columns";
    public static final String SOURCE_FILTER = "hivecdc.source.filter";
    public static final String COLUMN_TYPES = "hivecdc.column.types";
    public static final String LOAD_TIME_COLUMN = "hivecdc.load.time.column";
    public static final String SETTING_PREFIX = "hivecdc.setting.";
    public static final String IMPORT_MODE = "hivecdc.import.mode";
    public static final String CHECK_COLUMN = "hivecdc.check.column";
    public static final String CHECK_KIND = "hivecdc.check.kind";
    public static final String CHECK_ZONE = "hivecdc.check.zone";
    public static final String WINDOW_LOOKBACK = "hivecdc.window.lookback";
    public static final String WINDOW_FROM = "hivecdc.window.from";
    public static final String WINDOW_TO = "hivecdc.window.to";
    public static final String WINDOW_FLOOR = "hivecdc.window.floor";
    public static final String WINDOW_CONDITION = "hivecdc.window.condition";
    public static final String WINDOW_SETTLED = "hivecdc.window.settled";
    public static final String WINDOW_SIGNATURE = "hivecdc.window.signature";
    public static final String WINDOW_OPENED = "hivecdc.window.opened";
    public static final String ROWS_UNCHECKED = "hivecdc.rows.unchecked";

    public static final String ROWS_READ = "hivecdc.rows.read";
    public static final String READ_PARTS = "hivecdc.read.parts";
    public static final String ROWS_COMPARED = "hivecdc.rows.compared";
    public static final String ROWS_MENDED = "hivecdc.rows.mended";
    public static final String DELETES_WAITING = "hivecdc.deletes.waiting";

    public static final String AUDIT_RESULT = "hivecdc.audit.result";
    public static final String AUDIT_SOURCE_ROWS = "hivecdc.audit.source.rows";
    public static final String AUDIT_HIVE_ROWS = "hivecdc.audit.hive.rows";
    public static final String AUDIT_MISSING = "hivecdc.audit.missing";
    public static final String AUDIT_EXTRA = "hivecdc.audit.extra";
    public static final String AUDIT_DIFFERENT = "hivecdc.audit.different";
    public static final String AUDIT_PENDING = "hivecdc.audit.pending";
    public static final String AUDIT_KEPT = "hivecdc.audit.kept";
    public static final String AUDIT_SKIPPED = "hivecdc.audit.skipped";
    public static final String DIRECTORY = "hivecdc.directory";
    public static final String CREATE_TABLE = "hivecdc.create.table";
    public static final String BATCH = "hivecdc.batch";
    public static final String BATCH_ROWS = "hivecdc.batch.rows";
    public static final String BATCH_DELETES = "hivecdc.batch.deletes";
    public static final String VALUES_NULLED = "hivecdc.values.nulled";

    public static final String RECONCILED_BATCHES = "hivecdc.reconciled.batches";
    public static final String GENERATION = "hivecdc.generation";
    public static final String GENERATION_ROWS = "hivecdc.generation.rows";
    public static final String PURGED_BATCHES = "hivecdc.purged.batches";
    public static final String PURGED_GENERATIONS = "hivecdc.purged.generations";

    public static final String PURGED_FILES = "hivecdc.purged.files";

    public static final String OVERWRITTEN_ROWS = "hivecdc.overwritten.rows";
    public static final String PARTITIONS_WRITTEN = "hivecdc.partitions.written";
    public static final String PARTITIONS_DELETED = "hivecdc.partitions.deleted";
    public static final String RUN_ZONE = "hivecdc.run.zone";
    public static final String RUN_DATE = "hivecdc.run.date";
    public static final String RUN_HOUR = "hivecdc.run.hour";

    public static final String FILE = "hivecdc.file";
    public static final String FILE_MODIFIED = "hivecdc.file.modified";
    public static final String FILE_FAILED = "hivecdc.file.failed";
    public static final String FILE_EPOCH = "hivecdc.file.epoch";
    public static final String FILES_LISTED = "hivecdc.files.listed";
    public static final String FILES_LOADED = "hivecdc.files.loaded";
    public static final String FILES_REPEATED = "hivecdc.files.repeated";
    public static final String ROWS_REJECTED = "hivecdc.rows.rejected";
    public static final String REPORT = "hivecdc.report";

    public static final String ROWS_RETRIED = "hivecdc.rows.retried";
    public static final String ROWS_LOADED = "hivecdc.rows.loaded";
    public static final String ROWS_INSERTED = "hivecdc.rows.inserted";
    public static final String ROWS_UPDATED = "hivecdc.rows.updated";
    public static final String ROWS_DELETED = "hivecdc.rows.deleted";
    public static final String ROWS_MISSING = "hivecdc.rows.missing";
    public static final String ROWS_HELD = "hivecdc.rows.held";
    public static final String ROWS_SKIPPED = "hivecdc.rows.skipped";
    public static final String BULK_METHOD = "hivecdc.bulk.method";

    public static final String ERROR_DESCRIPTION = "On retry and failure: the cause and the remedy.";
    public static final String ERROR_CODE_DESCRIPTION = "On retry and failure: a stable code for the kind of cause.";
    public static final String ERROR_STEP_DESCRIPTION =
            "On retry and failure: the name of this processor on the canvas.";
    public static final String TABLE_DESCRIPTION = "The target, as database.table.";

    private Attributes() {}

    /** Returns the attribute that holds one table's own value of a setting. */
    public static String of(TableSetting setting) {
        return SETTING_PREFIX + setting.name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    /** Turns values such as counts and table names into the text of attributes. */
    public static Map<String, String> asText(Map<String, ?> values) {
        return Maps.transformValues(values, String::valueOf);
    }
}
