package io.hivecdc.source.table;

import io.hivecdc.model.watermark.Watermark;
import io.hivecdc.storage.ScratchFile;
import io.hivecdc.storage.TableFiles;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects the hashes of the next window in a local file, since most reads find nothing new and store nothing. */
public final class WindowSpool implements Closeable {
    private final ScratchFile file;
    private long rows;

    public WindowSpool() throws IOException {
        file = new ScratchFile();
    }

    public void add(RowHash hash) throws IOException {
        hash.writeTo(file.out());
        rows++;
    }

    public long rows() {
        return rows;
    }

    /** Returns the hashes as a set that counts them. */
    public LoadedRows load(LoadedRows.Match match) throws IOException {
        return LoadedRows.read(in(), rows, match);
    }

    /** Returns the hashes as a set, unless one of them occurs twice. */
    public Optional<LoadedRows> loadIfUnique() throws IOException {
        LoadedRows seen = new LoadedRows(rows, LoadedRows.Match.ALL_VALUES);
        DataInputStream in = in();
        for (long row = 0; row < rows; row++) {
            RowHash next = RowHash.readFrom(in);
            if (seen.holds(next)) {
                return Optional.empty();
            }
            seen.add(next);
        }
        return Optional.of(seen);
    }

    public boolean sharesOneWith(LoadedRows others) throws IOException {
        DataInputStream in = in();
        for (long row = 0; row < rows; row++) {
            if (others.holds(RowHash.readFrom(in))) {
                return true;
            }
        }
        return false;
    }

    /** Reads the hashes from the start. */
    public DataInputStream in() throws IOException {
        return file.in();
    }

    /**
     * Writes the hashes as the window file of a batch.
     *
     * @param from the least check value that they cover
     */
    public Watermark.Hashes store(TableFiles files, long batch, @Nullable String from) throws IOException {
        if (rows > 0) {
            try (OutputStream windowFile = files.create(TableFiles.windowFile(batch))) {
                in().transferTo(windowFile);
            }
        }
        return new Watermark.Hashes(batch, rows, from);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
