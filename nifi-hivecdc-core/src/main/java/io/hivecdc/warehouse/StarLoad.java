package io.hivecdc.warehouse;

import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.failure.StepException;
import io.hivecdc.model.row.ChangeReader;
import io.hivecdc.source.ChangeSource;
import io.hivecdc.source.Position;
import io.hivecdc.source.file.ChangeFile;
import io.hivecdc.source.file.FileMemory;
import io.hivecdc.source.file.FileOrder;
import io.hivecdc.source.file.FileSource;
import io.hivecdc.source.file.InputDirectory;
import io.hivecdc.source.table.Poll;
import io.hivecdc.source.table.TableSource;
import io.hivecdc.source.table.WindowMemory;
import io.hivecdc.storage.read.ExpectedColumns;
import io.hivecdc.storage.read.FileFormats;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One run into a table of a star schema. Each file, and each read of a window, is one transaction. */
public abstract class StarLoad implements AutoCloseable {
    protected final Load load;

    /** How much of its source an input holds. */
    public enum Extent {
        CHANGES,
        WHOLE_TABLE,
        FULL_EXTRACT
    }

    protected StarLoad(Load load) {
        this.load = load;
    }

    /** Begins a load, and ends it again if its settings are refused. */
    protected static <T extends StarLoad> T begin(LoadRequest request, String step, Function<Load, T> create) {
        Load load = Load.begin(request, step);
        try {
            return create.apply(load);
        } catch (RuntimeException failure) {
            load.close();
            throw failure;
        }
    }

    /** Does all that needs no transaction, and returns the rest. */
    protected abstract Supplier<Counts> stage(ChangeReader rows, Extent extent) throws IOException;

    protected abstract ExpectedColumns expectedColumns();

    /** Tells whether the result depends on the order of the files. */
    protected abstract boolean orderMatters();

    protected boolean isFullExtract(String name) {
        return false;
    }

    /** Tells whether rows that were loaded long ago do no harm when they come again. */
    protected boolean mayReadAgain() {
        return true;
    }

    /** Ends a run that has not failed. */
    protected void finish() {}

    public final void loadWindow(Poll poll, Callable<Connection> source) {
        load.readWindow(poll, source, mayReadAgain(), (plan, window) -> {
            try (TableSource rows = window.open(WindowMemory.none(plan))) {
                write(rows, poll.mode().isIncremental() ? Extent.CHANGES : Extent.WHOLE_TABLE, refused -> refused);
            }
            return List.of();
        });
        finish();
    }

    /** Loads a folder's files in order of arrival, and stops at the first that fails. That one keeps its place. */
    public final void loadDirectory(Path directory, Instant oldEnough, FileOrder order, FileFormats formats) {
        FileTable memory = load.files(true, this::isFullExtract);
        List<ChangeFile> waiting = memory.waiting(new InputDirectory(directory).files(), order);
        checked(order).requireAgreement(waiting, file -> isFullExtract(file.name()));
        waiting.forEach(this::requireWhole);
        for (ChangeFile file : waiting) {
            if (!file.isAsOldAs(oldEnough)) {
                break;
            }
            try {
                loadInTurn(file, checked(order), formats, memory);
            } catch (RefusedException refused) {
                try {
                    memory.keepPlace(file);
                } catch (StepException unrecorded) {
                    refused.addSuppressed(unrecorded);
                }
                throw refused;
            }
        }
        finish();
    }

    /**
     * Loads a file that comes by itself, unless its content is known.
     *
     * @param failedAt if it comes back from a failure, the time after which no other file may have been loaded
     */
    public final void loadFile(ChangeFile file, @Nullable Instant failedAt, FileOrder order, FileFormats formats) {
        requireWhole(file);
        FileTable memory = load.files(false, this::isFullExtract);
        if (failedAt != null) {
            checked(order).requireNotOvertaken(file, failedAt, memory, other -> true);
        }
        loadInTurn(file, checked(order), formats, memory);
        finish();
    }

    /** Does what a run does besides its input, such as trying the held rows. */
    public final void loadNothing() {
        finish();
    }

    @Override
    public final void close() {
        load.close();
    }

    private void requireWhole(ChangeFile file) {
        if (file.isLaterPart() && isFullExtract(file.name())) {
            throw file.onlyAPart("load the dimension from a Hive table over them");
        }
    }

    private FileOrder checked(FileOrder order) {
        return orderMatters() ? order : FileOrder.MODIFICATION_TIME;
    }

    private void loadInTurn(ChangeFile file, FileOrder order, FileFormats formats, FileMemory memory) {
        try {
            FileSource source = FileSource.ofNew(
                    List.of(file),
                    orderMatters(),
                    memory,
                    new FileSource.Reading(formats, this::expectedColumns, ChangeFile::notLoaded),
                    load.now());
            boolean full = isFullExtract(file.name());
            if (!source.isRepeated()) {
                order.requireNotPassed(file, memory);
                order.requireInTimeWithExtracts(file, full, memory);
            }
            write(source, full ? Extent.FULL_EXTRACT : Extent.CHANGES, file::notLoaded);
        } catch (IOException failure) {
            throw Load.unreadable(file.name(), failure);
        }
    }

    /**
     * Loads a source of at most one part.
     *
     * @param naming adds the source's name to a refusal by the warehouse
     */
    private void write(ChangeSource source, Extent extent, UnaryOperator<RefusedException> naming) throws IOException {
        List<Supplier<Counts>> staged = new ArrayList<>();
        Position end = source.read((part, rows) -> staged.add(stage(rows, extent)));
        try {
            if (staged.isEmpty()) {
                load.commit(end);
            } else {
                load.commit(end, staged.getFirst());
            }
        } catch (RefusedException refused) {
            throw naming.apply(refused);
        }
    }
}
