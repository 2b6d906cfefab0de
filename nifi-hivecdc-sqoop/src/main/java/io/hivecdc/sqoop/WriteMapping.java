package io.hivecdc.sqoop;

import java.util.List;
import java.util.Optional;

/** Fills in the table that an export writes, and how its rows are matched. */
final class WriteMapping {
    private WriteMapping() {}

    static void apply(SqoopCommand command, Draft draft) {
        draft.set(Parameter.TARGET_TABLE, command.qualifiedTable().orElseThrow().strip());
        mapMode(command, draft);
        noteRuns(command, draft);
        if (!draft.isOverridden(Parameter.UNMATCHED_COLUMNS)) {
            draft.note("The flow stops at a column that Target Table lacks. To leave such columns out, give"
                    + " -p 'Unmatched Columns=Ignore'.");
        }
    }

    private static void mapMode(SqoopCommand command, Draft draft) {
        Optional<String> key = command.value(SqoopOption.UPDATE_KEY);
        if (key.isEmpty()) {
            draft.set(Parameter.EXPORT_MODE, "Insert");
            draft.noteUnused(command, List.of(SqoopOption.UPDATE_MODE), "Sqoop ignores it without --update-key too.");
            return;
        }
        boolean inserts = command.value(SqoopOption.UPDATE_MODE).equals(Optional.of("allowinsert"));
        draft.set(Parameter.EXPORT_MODE, inserts ? "Upsert" : "Update");
        draft.set(Parameter.KEY_COLUMNS, key.get().strip());
        if (inserts && draft.value(Parameter.WAREHOUSE_URL).matches("(?is)jdbc:(mysql|mariadb):.*")) {
            draft.note("On MySQL, Sqoop finds a row by any unique key, whatever --update-key says. The flow goes by Key"
                    + " Columns: check that they are the table's key.");
        }
    }

    private static void noteRuns(SqoopCommand command, Draft draft) {
        String mode = draft.value(Parameter.EXPORT_MODE);
        draft.note("Export Mode is " + mode + ". Once started, the flow runs by itself, at its Poll Interval of "
                + draft.value(Parameter.POLL_INTERVAL) + ".");
        boolean readsAll = command.usesHive()
                ? draft.value(Parameter.IMPORT_MODE).equals("Full")
                : draft.value(Parameter.FILES).equals("All Files");
        if (mode.equals("Insert") && readsAll) {
            draft.note(
                    "Unlike Sqoop, a later run inserts only what is new, unless the table is empty. Give -p 'Repeat Rows=true' to have every run insert all rows.");
        }
    }
}
