package io.hivecdc.source.file;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.hivecdc.ledger.Generation;
import io.hivecdc.ledger.LoadedFile;
import io.hivecdc.ledger.LoadedFiles;
import io.hivecdc.ledger.TableKind;
import io.hivecdc.model.Json;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.source.Position;
import io.hivecdc.storage.TableFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The file memory of a Hive table. The ledger is written too often to hold the list, so it names a file that does. */
public final class FileList extends FileMemory {
    private static final String DIRECTORY = "loaded";

    private final TableFiles files;
    private final LoadedFiles stored;
    private final FileOrigin origin;

    /** What a restore makes of the memory, and how many files it forgets. */
    public record Rewound(LoadedFiles files, long forgotten) {}

    public FileList(TableFiles files, LoadedFiles stored) {
        this(files, stored, FileOrigin.UNKNOWN);
    }

    /** @param origin where the next files lie */
    public FileList(TableFiles files, LoadedFiles stored, FileOrigin origin) {
        read(files, stored.list()).forEach(this::add);
        this.files = files;
        this.stored = stored;
        this.origin = origin;
    }

    /**
     * Returns the place that a refused file keeps when it is corrected. A full extract that came too late has none, so what replaces it is a
     * new extract, and follows the files that have waited.
     */
    Optional<LoadedFiles.Refused> keptPlace(String name, boolean isFullExtract) {
        return Optional.ofNullable(stored.refused())
                .filter(refused -> refused.name().equals(name))
                .filter(refused -> !isFullExtract
                        || all().stream()
                                .flatMap(file -> file.place().stream())
                                .noneMatch(refused.arrivedAt()::isBefore));
    }

    /** Returns the files that a batch has loaded. */
    public List<LoadedFile> of(LoadedFiles.Dropped batch) {
        return all().stream().filter(file -> file.batch() == batch.batch()).toList();
    }

    /** Tells whether a file is loaded, and waits in its drop directory for a purge. */
    boolean awaitsPurge(ChangeFile file) {
        return last(file.name()).filter(file::looksLike).filter(this::isDropped).isPresent();
    }

    /** An object store tells times in seconds, so a file that was read within its second may have been replaced unseen. */
    boolean hasForCertain(ChangeFile file) {
        return last(file.name())
                .filter(file::looksLike)
                .filter(last -> file.isAsOldAs(last.loadedAt().minusSeconds(1)))
                .isPresent();
    }

    /** Tells whether a file is so old that it may have been loaded and forgotten. */
    boolean mayHaveForgotten(ChangeFile file) {
        return last(file.name()).isEmpty()
                && stored.forgottenThrough() != null
                && file.modifiedAt() != null
                && !file.modifiedAt().isAfter(stored.forgottenThrough());
    }

    /** Writes a list without the files that came after a generation, under a batch's number. */
    public Rewound rewind(Generation generation, long number) {
        if (stored.list() == 0) {
            return new Rewound(stored, 0);
        }
        List<LoadedFile> kept = all().stream()
                .filter(file -> file.batch() <= generation.lastBatch())
                .toList();
        write(number, kept);
        return new Rewound(
                stored.withList(number)
                        .withDropped(stored.dropped().stream()
                                .filter(dropped -> dropped.batch() <= generation.lastBatch())
                                .toList()),
                all().size() - kept.size());
    }

    @Override
    protected Position after(List<LoadedFile> added) {
        return batch -> {
            LoadedFiles next = store(
                    batch,
                    added.stream()
                            .map(file -> inItsPlace(file).withBatch(batch))
                            .toList());
            return state -> TableKind.MERGED.of(state).withFiles(next);
        };
    }

    private LoadedFile inItsPlace(LoadedFile file) {
        return keptPlace(file.name(), file.full())
                .map(refused -> file.withFirstModifiedAt(refused.arrivedAt()))
                .orElse(file);
    }

    private LoadedFiles store(long number, List<LoadedFile> added) {
        Instant now = added.getFirst().loadedAt();
        // The next batch may have further moved files, which are known only by their old names.
        boolean isMoving = added.stream().anyMatch(this::isMoved);
        Predicate<LoadedFile> expired = file -> !isMoving
                && file.loadedAt().isBefore(now.minus(RETENTION))
                && !isDropped(file)
                && !(last(file.name()).filter(file::equals).isPresent()
                        && origin.holds().test(file.name()));
        write(
                number,
                Stream.concat(all().stream().filter(expired.negate()), added.stream())
                        .toList());
        // The list in force stays, since someone without the lease may be about to read it.
        files.deleteNumbered(DIRECTORY, other -> other < number && other != stored.list());

        Stream<LoadedFiles.Dropped> dropped =
                Stream.ofNullable(origin.dropDirectory()).map(directory -> new LoadedFiles.Dropped(directory, number));
        LoadedFiles.Refused refused = stored.refused();
        boolean stillWaits = refused != null
                && added.stream()
                        .allMatch(file -> !file.name().equals(refused.name())
                                && requireNonNullElse(file.modifiedAt(), now).isBefore(refused.arrivedAt()));
        return new LoadedFiles(
                number,
                stored.forgottenThrough(),
                Stream.concat(stored.dropped().stream(), dropped).toList(),
                stillWaits ? refused : null);
    }

    private boolean isDropped(LoadedFile file) {
        return stored.dropped().stream().anyMatch(dropped -> dropped.batch() == file.batch());
    }

    private void write(long number, List<LoadedFile> loaded) {
        try {
            Json.writeLines(files.create(DIRECTORY + "/" + number), loaded);
        } catch (IOException failure) {
            throw files.unavailable(failure);
        }
    }

    private static List<LoadedFile> read(TableFiles files, long number) {
        try {
            return number == 0
                    ? List.of()
                    : Json.readLinesOfAnyRelease(files.open(DIRECTORY + "/" + number), LoadedFile.class);
        } catch (FileNotFoundException | NoSuchFileException | JsonProcessingException lost) {
            throw ErrorCode.DAMAGED_FILES.refused(
                    lost,
                    "The list of loaded files, %s, is missing or damaged, so new files cannot be told from loaded ones. Restore it; or set another Target Table, and give that all the files or a full extract.",
                    files.location(DIRECTORY + "/" + number));
        } catch (IOException failure) {
            throw files.unavailable(failure);
        }
    }
}
