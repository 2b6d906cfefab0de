package io.hivecdc.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads what an import wrote as text. */
public final class TextFiles {
    private TextFiles() {}

    /** Returns the lines of each data file, in the order of the files' names. */
    public static List<List<String>> in(Path directory) {
        try (Stream<Path> files = Files.list(directory)) {
            List<List<String>> lines = new ArrayList<>();
            for (Path file : files.filter(path -> path.getFileName().toString().startsWith("part-"))
                    .sorted()
                    .toList()) {
                lines.add(Files.readAllLines(file));
            }
            return lines;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Writes a file whose time lies in the past, or for a negative age in the future. */
    public static void put(Path file, String text, int minutesOld) throws IOException {
        Files.createDirectories(file.getParent());
        Files.setLastModifiedTime(
                Files.writeString(file, text), FileTime.from(Instant.now().minusSeconds(60L * minutesOld)));
    }
}
