package io.hivecdc.source.file;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.hivecdc.ledger.LoadedFile;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.source.ChangeSource;
import io.hivecdc.source.Position;
import io.hivecdc.storage.read.ExpectedColumns;
import io.hivecdc.storage.read.FileFormats;
import io.hivecdc.storage.read.FileRows;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Files as a source of changes. Each file is one part. Its position is the memory with these files in it. */
public final class FileSource implements ChangeSource {
    private final FileMemory memory;
    private final Reading reading;
    private final List<ChangeFile> toRead = new ArrayList<>();
    private final List<LoadedFile> toRemember = new ArrayList<>();

    /** By the names of the files that have only grown, the part that is loaded. */
    private final Map<String, LoadedStart> starts = new HashMap<>();

    /**
     * How the files are read.
     *
     * @param expected is asked before each file, since the one before may have added columns
     * @param refusal names the file in a refusal that arises while its rows are taken
     */
    public record Reading(
            FileFormats formats,
            Supplier<ExpectedColumns> expected,
            BiFunction<ChangeFile, RefusedException, RefusedException> refusal) {}

    /** Takes the rows of one file. */
    public interface FileSink {
        void take(int part, ChangeFile file, FileRows rows) throws IOException;
    }

    private FileSource(FileMemory memory, Reading reading) {
        this.memory = memory;
        this.reading = reading;
    }

    /**
     * Leaves out each file that has the content which was last loaded under its name.
     *
     * @param laterWins true if a file replaces the rows of earlier ones
     */
    public static FileSource ofNew(
            List<ChangeFile> files, boolean laterWins, FileMemory memory, Reading reading, Instant now)
            throws IOException {
        FileSource source = new FileSource(memory, reading);
        for (ChangeFile file : files) {
            LoadedFile entry = source.remember(file, false, now);
            if (!memory.repeats(entry)
                    || (laterWins && memory.hasReturned(entry, Iterables.getLast(source.toRead, null)))) {
                source.toRead.add(file);
            }
        }
        return source;
    }

    /** The same for a target without a key. Of a file that has grown it reads only the new rows, since the others would be doubled. */
    public static FileSource ofAddedRows(List<ChangeFile> files, FileMemory memory, Reading reading, Instant now)
            throws IOException {
        FileSource source = ofNew(files, false, memory, reading, now);
        for (ChangeFile file : source.toRead) {
            LoadedStart.of(file, memory).ifPresent(start -> source.starts.put(file.name(), start));
        }
        return source;
    }

    /**
     * Reads all parts of a full extract, or none if all are loaded.
     *
     * @param evenIfLoaded true to read them in any case
     */
    public static FileSource ofExtract(
            List<ChangeFile> parts, boolean evenIfLoaded, FileMemory memory, Reading reading, Instant now)
            throws IOException {
        FileSource source = new FileSource(memory, reading);
        for (ChangeFile part : parts) {
            source.remember(part, true, now);
        }
        if (evenIfLoaded
                || memory.hasReturned(source.toRemember.getFirst(), null)
                || !source.toRemember.stream().allMatch(memory::repeats)) {
            source.toRead.addAll(parts);
        }
        return source;
    }

    /** Reads every file, and remembers the new ones for a later run that takes only those. */
    public static FileSource ofAll(List<ChangeFile> files, FileMemory memory, Reading reading, Instant now)
            throws IOException {
        FileSource source = new FileSource(memory, reading);
        source.toRead.addAll(files);
        for (ChangeFile file : memory.unseen(files)) {
            source.remember(file, false, now);
        }
        return source;
    }

    /** Tells whether all its files were loaded before, so that a read gives no rows. */
    public boolean isRepeated() {
        return toRead.isEmpty();
    }

    /** Returns the files that a read takes. */
    public List<ChangeFile> newFiles() {
        return List.copyOf(toRead);
    }

    @Override
    public Position read(Sink sink) throws IOException {
        return readFiles((part, file, rows) -> sink.take(part, rows));
    }

    /** The same for a sink that reports rejected rows, and so needs the file. */
    public Position readFiles(FileSink sink) throws IOException {
        for (int i = 0; i < toRead.size(); i++) {
            int part = i;
            ChangeFile file = toRead.get(part);
            try {
                ExpectedColumns expected = reading.expected().get();
                LoadedStart start = starts.get(file.name());
                if (start == null) {
                    reading.formats().read(file.name(), file.content(), expected, rows -> sink.take(part, file, rows));
                } else {
                    start.readRest(reading.formats(), expected, rows -> sink.take(part, file, rows));
                }
            } catch (RefusedException refused) {
                throw reading.refusal().apply(file, refused);
            }
            file.requireUnchanged();
        }
        return memory.after(toRemember);
    }

    @CanIgnoreReturnValue
    private LoadedFile remember(ChangeFile file, boolean full, Instant now) throws IOException {
        toRemember.add(new LoadedFile(
                file.name(), file.size(), file.modifiedAt(), file.digest(), full, now, Position.NO_BATCH, null));
        return toRemember.getLast();
    }
}
