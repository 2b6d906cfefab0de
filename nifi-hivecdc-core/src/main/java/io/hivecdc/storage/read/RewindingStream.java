package io.hivecdc.storage.read;

import com.google.common.io.CountingInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Goes back any distance to its mark, by opening the file again. A record reader that infers its schema reads all of a
 * file before it resets.
 */
final class RewindingStream extends InputStream {
    private final FileContent content;
    private @Nullable CountingInputStream in;

    /** Where the stream goes on while it is not open. */
    private long position;

    private long mark;

    RewindingStream(FileContent content) {
        this.content = content;
    }

    @Override
    public int read() throws IOException {
        return open().read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        return open().read(buffer, offset, length);
    }

    @Override
    public int available() throws IOException {
        return open().available();
    }

    @Override
    public boolean markSupported() {
        return true;
    }

    @Override
    public void mark(int ignoredLimit) {
        mark = in == null ? position : in.getCount();
    }

    @Override
    public void reset() throws IOException {
        suspend();
        position = mark;
    }

    /** Closes the file until the next read, since a FlowFile can be open only once at a time. */
    void suspend() throws IOException {
        CountingInputStream open = in;
        in = null;
        if (open != null) {
            position = open.getCount();
            open.close();
        }
    }

    @Override
    public void close() throws IOException {
        suspend();
    }

    private InputStream open() throws IOException {
        if (in == null) {
            in = new CountingInputStream(content.open());
            in.skipNBytes(position);
        }
        return in;
    }
}
