package io.hivecdc.source.file;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import io.hivecdc.model.failure.Causes;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.storage.read.FileContent;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A local folder whose files are read and left in place. */
public record InputDirectory(Path directory) implements ChangeFolder {
    @Override
    public List<Group> list(Instant oldEnough, Predicate<ChangeFile> isFullExtract) {
        List<Group> groups = new ArrayList<>();
        Map<String, List<ChangeFile>> extracts = new HashMap<>();
        for (ChangeFile file : files()) {
            if (file.isPart() && isFullExtract.test(file)) {
                extracts.computeIfAbsent(ChangeFile.jobOf(file.name()), job -> new ArrayList<>())
                        .add(file);
            } else {
                groups.add(new Group(List.of(file), file.isAsOldAs(oldEnough)));
            }
        }
        extracts.forEach((job, parts) -> groups.add(new Group(
                parts.stream().sorted(Comparator.comparing(ChangeFile::name)).toList(),
                parts.stream().allMatch(part -> part.isAsOldAs(oldEnough))
                        && (parts.size() == 1 || Files.exists(directory.resolve(job + DONE))))));
        return groups;
    }

    @Override
    public boolean isSettled(ChangeFile file, FileList loaded) {
        return loaded.has(file) || loaded.mayHaveForgotten(file);
    }

    @Override
    public FileOrigin origin() {
        // A file that is put aside during a load must stay known until the next listing has its new name.
        Set<String> listed = files().stream().map(ChangeFile::name).collect(toSet());
        return new FileOrigin(null, name -> listed.contains(name) || Files.exists(directory.resolve(name)));
    }

    @Override
    public String location() {
        return CharMatcher.is('/').trimTrailingFrom(directory.toUri().toString());
    }

    /** Returns the data files in it and below it, in no order. */
    public List<ChangeFile> files() {
        if (!Files.isDirectory(directory)) {
            throw ErrorCode.NOT_FOUND.refused(
                    "NiFi finds no directory %s. Make it, or check Input Directory.", directory.toAbsolutePath());
        }
        List<ChangeFile> found = new ArrayList<>();
        try {
            Files.walkFileTree(
                    directory, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<Path>() {
                        @Override
                        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                            return folder.equals(directory) || !isIgnored(folder)
                                    ? FileVisitResult.CONTINUE
                                    : FileVisitResult.SKIP_SUBTREE;
                        }

                        @Override
                        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                            Instant modified = Instant.ofEpochMilli(
                                    attributes.lastModifiedTime().toMillis());
                            if (attributes.isRegularFile() && !isIgnored(file)) {
                                found.add(new ChangeFile(
                                        directory.relativize(file).toString().replace(File.separatorChar, '/'),
                                        attributes.size(),
                                        modified,
                                        FileContent.of(file)));
                            }
                            return FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                            if (failure instanceof NoSuchFileException || isIgnored(file)) {
                                return FileVisitResult.CONTINUE;
                            }
                            throw failure;
                        }
                    });
        } catch (IOException failure) {
            throw ErrorCode.STORAGE_UNAVAILABLE.unavailable(
                    failure,
                    "Could not list %s: %s. Check that NiFi may read it.",
                    directory,
                    Causes.describe(failure));
        }

        return found;
    }

    private static boolean isIgnored(Path path) {
        return ChangeFile.isIgnored(String.valueOf(path.getFileName()));
    }
}
