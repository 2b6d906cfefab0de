package io.hivecdc.warehouse.export;

import io.hivecdc.model.Column;
import io.hivecdc.model.row.ChangeReader;
import io.hivecdc.source.ChangeSource;
import io.hivecdc.source.Position;
import io.hivecdc.source.file.ChangeFile;
import io.hivecdc.source.file.FileMemory;
import io.hivecdc.source.file.FileSource;
import io.hivecdc.source.table.Poll;
import io.hivecdc.source.table.ReadPlan;
import io.hivecdc.source.table.TableSource;
import io.hivecdc.source.table.WindowMemory;
import io.hivecdc.warehouse.Counts;
import io.hivecdc.warehouse.Load;
import io.hivecdc.warehouse.LoadRequest;
import java.io.IOException;
import java.sql.Connection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Exports a poll's window, or the files of a directory. A run is one transaction. */
public final class Export {
    private final Load load;
    private final ExportSettings settings;

    /** One for each stretch of files with the same columns, so that a column which a file lacks is left alone. */
    private final List<StagedRows> stages = new ArrayList<>();

    private Export(Load load, ExportSettings settings) {
        this.load = load;
        this.settings = settings;
    }

    public static void ofWindow(LoadRequest request, ExportSettings settings, Poll poll, Callable<Connection> source) {
        try (Load load = Load.begin(request, "an export")) {
            load.readWindow(
                    poll,
                    source,
                    settings.mode() != ExportSettings.Mode.INSERT,
                    new Export(load, settings)::writeWindow);
        }
    }

    public static void ofDirectory(LoadRequest request, ExportSettings settings, DirectoryInput input) {
        SourceDirectory directory = new SourceDirectory(input);
        try (Load load = Load.begin(request, "an export")) {
            if (!load.isRepeated()) {
                new Export(load, settings).writeFiles(directory, input);
            }
        } catch (IOException failure) {
            throw Load.unreadable(directory.location(), failure);
        }
    }

    public static String describe(DirectoryInput input) throws IOException {
        // All Files would wait for one that is being written.
        SourceDirectory directory = new SourceDirectory(new DirectoryInput(
                input.storage(),
                input.directory(),
                DirectoryInput.Choice.NEW_FILES,
                input.order(),
                input.formats(),
                Instant.MAX));
        return "NiFi can list %s. Files in it: %s."
                .formatted(directory.location(), directory.files(false).size());
    }

    private List<Column> writeWindow(ReadPlan plan, Load.WindowSource window) throws IOException {
        List<Column> columns =
                ColumnMatch.of(ChangeReader.Field.of(plan.columns()), load.target(), settings).columns().stream()
                        .map(column -> Column.of(column.plainName(), column.type()))
                        .toList();
        // Rows are remembered in every mode, so that a later run may be an incremental insert. A read of all rows ends
        // an earlier window.
        ExportedRows.Span span = spanOf(plan);
        boolean remembers = span != ExportedRows.Span.WINDOW
                || plan.poll().window() != null
                || load.journal().windowRank() != 0;
        try (TableSource source = window.open(
                remembers ? new ExportedRows(load, plan, columns, settings.mode(), span) : WindowMemory.none(plan))) {
            write(source);
        }
        return columns;
    }

    private void writeFiles(SourceDirectory directory, DirectoryInput input) throws IOException {
        boolean laterWins = settings.mode() != ExportSettings.Mode.INSERT;
        List<ChangeFile> files = directory.files(laterWins);
        FileMemory memory = load.files(true, name -> false);
        FileSource.Reading reading = new FileSource.Reading(
                input.formats(),
                () -> load.target().expecting(List.of(), List.of()),
                (file, refused) -> refused.code()
                        .refused(
                                refused, "Nothing was exported, because of %s. %s", file.name(), refused.getMessage()));
        boolean onlyNew = input.choice() == DirectoryInput.Choice.NEW_FILES || (insertsOnce() && !isTargetEmpty());
        List<ChangeFile> chosen = onlyNew ? memory.unseen(files) : files;
        if (onlyNew && laterWins) {
            // A file that is written again under its name is meant to be exported again.
            chosen.stream()
                    .filter(file -> !memory.hasName(file))
                    .forEach(file -> input.order().requireNotPassed(file, memory));
        }
        if (chosen.isEmpty()) {
            return;
        }
        if (!onlyNew) {
            write(FileSource.ofAll(chosen, memory, reading, load.now()));
        } else if (laterWins) {
            write(FileSource.ofNew(chosen, true, memory, reading, load.now()));
        } else {
            write(FileSource.ofAddedRows(chosen, memory, reading, load.now()));
        }
    }

    private ExportedRows.Span spanOf(ReadPlan plan) {
        if (settings.mode() != ExportSettings.Mode.INSERT || plan.poll().mode().isIncremental()) {
            return ExportedRows.Span.WINDOW;
        }
        return insertsOnce() && !isTargetEmpty() ? ExportedRows.Span.ALL : ExportedRows.Span.ALL_ANEW;
    }

    private boolean insertsOnce() {
        return settings.mode() == ExportSettings.Mode.INSERT && !settings.repeatsRows();
    }

    /** Whoever empties the table before a run wants all rows in it. */
    private boolean isTargetEmpty() {
        return load.warehouse()
                .to("read " + load.target(), "Check that the user may read it.")
                .first("SELECT 1 FROM " + load.target().sql())
                .isEmpty();
    }

    private void write(ChangeSource source) throws IOException {
        Position end = source.read((part, rows) -> {
            ColumnMatch match = ColumnMatch.of(rows.fields(), load.target(), settings);
            if (stages.isEmpty() || !stages.getLast().match().equals(match)) {
                stages.add(new StagedRows(load, match, settings));
            }
            stages.getLast().staging().copy(rows);
        });
        stages.forEach(StagedRows::keepNewest);
        load.commit(end, () -> stages.stream().map(StagedRows::write).reduce(Counts.NONE, Counts::then));
    }
}
