package io.hivecdc.source.file;

import com.google.common.io.ByteStreams;
import io.hivecdc.ledger.LoadedFile;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.storage.read.ExpectedColumns;
import io.hivecdc.storage.read.FileContent;
import io.hivecdc.storage.read.FileFormats;
import io.hivecdc.storage.read.FileRows;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** The start of a file that has only grown since it was loaded. */
final class LoadedStart implements FileContent {
    private final ChangeFile file;
    private final long size;
    private long loadedRows;
    private String lastRow = "";

    private LoadedStart(ChangeFile file, long size) {
        this.file = file;
        this.size = size;
    }

    /** Returns nothing unless the file begins with all the bytes that were last loaded under its name. */
    static Optional<LoadedStart> of(ChangeFile file, FileMemory memory) throws IOException {
        LoadedFile loaded = memory.last(file.name())
                .filter(last -> last.size() > 0 && last.size() < file.size())
                .orElse(null);
        if (loaded == null) {
            return Optional.empty();
        }
        LoadedStart start = new LoadedStart(file, loaded.size());
        boolean isSame =
                new ChangeFile(file.name(), loaded.size(), null, start).digest().equals(loaded.digest());
        return isSame ? Optional.of(start) : Optional.empty();
    }

    /** Reads the whole file, and gives the rows that follow the loaded ones. */
    void readRest(FileFormats formats, ExpectedColumns expected, FileFormats.Reading reading) throws IOException {
        formats.read(file.name(), this, expected, rows -> {
            while (rows.next()) {
                loadedRows++;
                lastRow = rows.rowText();
            }
        });
        formats.read(file.name(), file.content(), expected, rows -> {
            passLoaded(rows);
            reading.take(rows);
        });
    }

    @Override
    public InputStream open() throws IOException {
        return ByteStreams.limit(file.content().open(), size);
    }

    @Override
    public Optional<FileContent> sibling(String name) throws IOException {
        return file.content().sibling(name);
    }

    private void passLoaded(FileRows rows) throws IOException {
        long passed = 0;
        while (passed < loadedRows && rows.next()) {
            passed++;
        }
        if (passed < loadedRows || (passed > 0 && !rows.rowText().equals(lastRow))) {
            throw ErrorCode.UNREADABLE_FILE.refused(
                    "It was loaded while its row %s was only partly written, and without a key that row cannot be replaced. Remove this file, and send the later rows under another name. In Hive you may restore the table instead. Raise Minimum File Age to prevent this.",
                    loadedRows);
        }
    }
}
