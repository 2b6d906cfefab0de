package io.hivecdc.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HadoopStorageTest {
    /** Writes each file through Hadoop's own stream to the device that is always full. */
    public static final class FullDisk extends RawLocalFileSystem {
        @Override
        protected OutputStream createOutputStreamWithMode(
                org.apache.hadoop.fs.Path file, boolean append, FsPermission permission) throws IOException {
            return createOutputStream(new org.apache.hadoop.fs.Path("/dev/full"), true);
        }

        @Override
        protected OutputStream createOutputStream(org.apache.hadoop.fs.Path file, boolean append) throws IOException {
            return super.createOutputStreamWithMode(file, append, null);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1 << 20})
    @EnabledOnOs(OS.LINUX)
    void aFullDiskIsAnExceptionAndNoError(int bytes, @TempDir Path directory) throws IOException {
        Path site = Files.writeString(
                directory.resolve("site.xml"),
                "<configuration><property><name>fs.file.impl</name><value>%s</value></property></configuration>"
                        .formatted(FullDisk.class.getName()));

        try (HadoopStorage storage = new HadoopStorage(directory.toString(), List.of(site.toString()))) {
            assertThatIOException()
                    .isThrownBy(() -> storage.createIfAbsent("file", new byte[bytes]))
                    .withMessageContaining("No space left on device");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void newDirectoriesGetHadoopsPermissionsAndHandTheirGroupOn(@TempDir Path directory) throws IOException {
        Files.setAttribute(directory, "unix:mode", 02770);
        Path site = Files.writeString(
                directory.resolve("site.xml"),
                "<configuration><property><name>fs.permissions.umask-mode</name><value>007</value></property></configuration>");

        try (HadoopStorage storage = new HadoopStorage(directory.toString(), List.of(site.toString()))) {
            assertThat(storage.createIfAbsent("outer/inner/file", new byte[1])).isTrue();
        }

        assertThat(List.of("outer", "outer/inner", "outer/inner/file"))
                .extracting(name -> Integer.toOctalString(
                        (Integer) Files.getAttribute(directory.resolve(name), "unix:mode") & 07777))
                .containsExactly("2770", "2770", "660");
    }
}
