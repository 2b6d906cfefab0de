package io.hivecdc.testing;

import io.hivecdc.api.Storage;
import io.hivecdc.services.HadoopStorageService;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;

/** The real storage service, with each change passed through {@link Operations}. */
final class ObservedStorage extends HadoopStorageService {
    private final Operations operations;

    ObservedStorage(Operations operations) {
        this.operations = operations;
    }

    @Override
    public OutputStream create(String path) throws IOException {
        OutputStream file = (OutputStream) observe("create " + path, () -> super.create(path));
        return new FilterOutputStream(new BufferedOutputStream(file)) {
            private boolean closed;

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
            }

            /** Until then a small file is empty, as after a kill or on a full disk. */
            @Override
            public void close() throws IOException {
                if (!closed) {
                    closed = true;
                    try (file) {
                        observe("finish " + path, () -> {
                            out.flush();
                            return null;
                        });
                    }
                }
            }

            @Override
            public void flush() {}
        };
    }

    @Override
    public boolean createIfAbsent(String path, byte[] content) throws IOException {
        return (Boolean) observe("commit " + path, () -> super.createIfAbsent(path, content));
    }

    @Override
    public void delete(String path) throws IOException {
        observe("delete " + path, () -> {
            super.delete(path);
            return null;
        });
    }

    /** An import into a directory works through this. */
    @Override
    public Storage at(String directory) {
        return Proxies.around(
                Storage.class,
                super.at(directory),
                (method, arguments, call) -> method.matches("create|delete|rename")
                        ? observe(method + " " + arguments[0], call)
                        : call.call());
    }

    private Object observe(String operation, Callable<Object> effect) throws IOException {
        try {
            return operations.run(Operations.FILE + operation, effect);
        } catch (IOException | RuntimeException failure) {
            throw failure;
        } catch (Exception other) {
            throw new IOException(other);
        }
    }
}
