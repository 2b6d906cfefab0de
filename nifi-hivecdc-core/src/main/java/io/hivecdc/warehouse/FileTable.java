package io.hivecdc.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.hivecdc.ledger.LoadedFile;
import io.hivecdc.ledger.LoadedFiles;
import io.hivecdc.model.ColumnType;
import io.hivecdc.model.value.TimeText;
import io.hivecdc.source.Position;
import io.hivecdc.source.file.ChangeFile;
import io.hivecdc.source.file.FileMemory;
import io.hivecdc.source.file.FileOrder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The file memory of a warehouse load: the table {@code hivecdc_files}, with the last content of each name. A row without
 * a digest keeps the place of a file that was refused, and gets a time of loading once that is corrected. The time of a file that
 * lies in no directory is stored as 0 or negated. The table's columns are a stored format.
 */
public final class FileTable extends FileMemory {
    private static final String NAME_HASH = "name_hash";
    private static final String NAME = "file_name";
    private static final String SIZE = "file_size";
    private static final String MODIFIED = "modified_millis";
    private static final String DIGEST = "sha256";
    private static final String TIME = "loaded_at";

    private final Warehouse warehouse;
    private final Journal journal;
    private final String table;
    private final Predicate<String> isFullExtract;
    private final boolean inDirectory;
    private final List<LoadedFiles.Refused> refused = new ArrayList<>();

    FileTable(Warehouse warehouse, Journal journal, boolean inDirectory, Predicate<String> isFullExtract) {
        this.inDirectory = inDirectory;
        this.warehouse = warehouse;
        this.journal = journal;
        this.isFullExtract = isFullExtract;
        table = journal.ensure(
                "hivecdc_files",
                List.of(warehouse.column(NAME_HASH, ColumnType.BIGINT)),
                List.of(
                        warehouse.column(NAME, ColumnType.STRING),
                        warehouse.column(SIZE, ColumnType.BIGINT),
                        warehouse.column(MODIFIED, ColumnType.BIGINT),
                        warehouse.column(DIGEST, ColumnType.STRING),
                        warehouse.column(TIME, ColumnType.TIMESTAMP)));
        List<LoadedFile> loaded = new ArrayList<>();
        Map<String, Instant> places = new HashMap<>();
        for (List<String> row : journal.select(table, List.of(NAME, SIZE, MODIFIED, DIGEST, TIME))) {
            Instant modified = Instant.ofEpochMilli(Math.abs(Long.parseLong(row.get(2))));
            if (row.get(4).isEmpty()) {
                refused.add(new LoadedFiles.Refused(row.get(0), modified));
            } else if (row.get(1).isEmpty()) {
                places.put(row.get(0), modified);
            } else {
                loaded.add(new LoadedFile(
                        row.get(0),
                        Long.parseLong(row.get(1)),
                        modified.equals(Instant.EPOCH) ? null : modified,
                        row.get(3),
                        false,
                        TimeText.parse(row.get(4)).toInstant(ZoneOffset.UTC),
                        Position.NO_BATCH,
                        null));
            }
        }
        loaded.sort(Comparator.comparing(LoadedFile::loadedAt).thenComparing(file -> millis(file.modifiedAt())));
        loaded.forEach(file -> number(file.withFirstModifiedAt(places.get(file.name()))));
    }

    /** Returns a directory's unseen files in their order. A refused file that has gone loses its place. */
    public List<ChangeFile> waiting(List<ChangeFile> files, FileOrder order) {
        List<ChangeFile> unseen = unseen(files);
        refused.stream()
                .filter(place -> unseen.stream().noneMatch(file -> file.name().equals(place.name())))
                .forEach(place -> forget(placeHash(place.name())));
        return order.sort(unseen, refused, file -> isFullExtract.test(file.name()));
    }

    /** Notes when a refused file arrived, unless that is noted already. */
    void keepPlace(ChangeFile file) {
        if (placeOf(file.name()).isEmpty()) {
            forget(placeHash(file.name()));
            journal.task()
                    .update(
                            "INSERT INTO %s (%s, %s) VALUES (?, ?, ?, ?, ?)"
                                    .formatted(
                                            table,
                                            journal.ownerColumns(),
                                            warehouse.own(List.of(NAME_HASH, NAME, MODIFIED))),
                            journal.owner(placeHash(file.name()), file.name(), millis(file.modifiedAt())));
        }
    }

    @Override
    protected Position after(List<LoadedFile> added) {
        return batch -> {
            added.forEach(this::remember);
            return Function.identity();
        };
    }

    /** The table stores neither which files are full extracts, nor batches that would tell two of them apart. */
    private void number(LoadedFile file) {
        add(file.withFull(isFullExtract.test(file.name())).withBatch(all().size()));
    }

    private Optional<Instant> placeOf(String name) {
        return refused.stream()
                .filter(place -> place.name().equals(name))
                .map(LoadedFiles.Refused::arrivedAt)
                .findAny();
    }

    /** A file that lies in no directory is forgotten after a while. */
    private void remember(LoadedFile file) {
        Optional<Instant> place = placeOf(file.name());
        number(file.withFirstModifiedAt(place.orElse(null)));
        forget(hash(file.name()));
        if (place.isPresent()) {
            journal.task()
                    .update(
                            "UPDATE %s SET %s = %s WHERE %s AND %s = ?"
                                    .formatted(
                                            table,
                                            warehouse.own(TIME),
                                            warehouse.sql().time(file.loadedAt()),
                                            journal.ownRows(),
                                            warehouse.own(NAME_HASH)),
                            journal.owner(placeHash(file.name())));
        } else {
            forget(placeHash(file.name()));
        }
        if (!inDirectory) {
            journal.task()
                    .update(
                            "DELETE FROM %s WHERE %s AND %s <= 0 AND %s < %s"
                                    .formatted(
                                            table,
                                            journal.ownRows(),
                                            warehouse.own(MODIFIED),
                                            warehouse.own(TIME),
                                            warehouse.sql().time(file.loadedAt().minus(RETENTION))),
                            journal.owner());
        }
        journal.task()
                .update(
                        "INSERT INTO %s (%s, %s) VALUES (?, ?, ?, ?, ?, ?, ?, %s)"
                                .formatted(
                                        table,
                                        journal.ownerColumns(),
                                        warehouse.own(List.of(NAME_HASH, NAME, SIZE, MODIFIED, DIGEST, TIME)),
                                        warehouse.sql().time(file.loadedAt())),
                        journal.owner(
                                hash(file.name()),
                                file.name(),
                                file.size(),
                                (inDirectory ? 1 : -1) * millis(file.modifiedAt()),
                                file.digest()));
    }

    private void forget(long hash) {
        journal.task()
                .update(
                        "DELETE FROM %s WHERE %s AND %s = ?"
                                .formatted(table, journal.ownRows(), warehouse.own(NAME_HASH)),
                        journal.owner(hash));
    }

    /** A path is too long for a key in MySQL. */
    private static long hash(String name) {
        return Hashing.sha256().hashString(name, UTF_8).asLong();
    }

    /** No file's name ends in a slash, so the row of an earlier load of that name stays. */
    private static long placeHash(String name) {
        return hash(name + "/");
    }

    private static long millis(@Nullable Instant time) {
        return time == null ? 0 : time.toEpochMilli();
    }
}
