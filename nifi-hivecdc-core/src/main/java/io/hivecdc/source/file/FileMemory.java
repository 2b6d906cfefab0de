package io.hivecdc.source.file;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import io.hivecdc.ledger.LoadedFile;
import io.hivecdc.source.Position;
import io.hivecdc.storage.read.FileFormats;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The files that a table has loaded. A Hive table lists them beside its batches, and a warehouse in a table of its own. */
public abstract class FileMemory {
    /** How long a file is remembered, unless it stays in its directory. */
    protected static final Duration RETENTION = Duration.ofDays(30);

    /** Digits that count or date a delivery, unlike the one in s3_orders.csv or in changes.bz2. */
    private static final Pattern NUMBER = Pattern.compile("(?<![\\p{L}\\d])\\d|\\d{3}|\\d$");

    private static final Pattern EXTENSIONS = Pattern.compile("(\\.\\p{Alpha}\\p{Alnum}{0,6})+$");

    private final List<LoadedFile> loaded = new ArrayList<>();
    private final Map<String, LoadedFile> lastOfName = new HashMap<>();
    private final Map<String, String> newestOfSeries = new HashMap<>();
    private final SetMultimap<String, String> jobsOfSeries = HashMultimap.create();
    private final ListMultimap<Instant, LoadedFile> byTime = ArrayListMultimap.create();
    private Optional<LoadedFile> extract = Optional.empty();

    /** Adds a file that was loaded after all the others. */
    protected final void add(LoadedFile file) {
        if (file.full() && !isOfLastExtract(file) && !isMoved(file)) {
            extract = Optional.of(file);
            newestOfSeries.clear();
        }
        loaded.add(file);
        if (file.modifiedAt() != null) {
            byTime.put(file.modifiedAt(), file);
        }
        String job = ChangeFile.jobOf(file.name());
        jobsOfSeries.put(FileOrder.series(job), job);
        lastOfName.put(file.name(), file);
        newestOfSeries.merge(FileOrder.series(file.name()), file.name(), BinaryOperator.maxBy(FileOrder.BY_NAME));
    }

    /** Returns the position after some more files. */
    protected abstract Position after(List<LoadedFile> added);

    /** Tells without reading a file whether it is loaded, by its name, size and time. */
    public final boolean has(ChangeFile file) {
        return last(file.name()).filter(file::looksLike).isPresent();
    }

    public final boolean hasName(ChangeFile file) {
        return last(file.name()).isPresent();
    }

    /** Returns those of a directory's files that have to be looked at. */
    public final List<ChangeFile> unseen(List<ChangeFile> files) {
        return files.stream().filter(file -> !has(file)).toList();
    }

    /**
     * Tells whether a file has the content that was last loaded under its name. A table may return to an earlier state, so a full
     * extract repeats only the latest one, or one with the same time.
     */
    final boolean repeats(LoadedFile file) {
        return isMoved(file)
                || last(file.name())
                        .filter(last -> last.digest().equals(file.digest()))
                        .filter(last -> !file.full()
                                || isOfLastExtract(last)
                                || (file.modifiedAt() != null
                                        && file.modifiedAt().equals(last.modifiedAt())))
                        .isPresent();
    }

    /**
     * Tells whether a loaded file was only put aside, as to done/a.csv, a.csv.old or a.csv.gz. Moving and packing keep its time.
     * A file that gets another number is meant to be loaded again.
     */
    protected final boolean isMoved(LoadedFile file) {
        String name = FilenameUtils.getName(file.name());
        return file.modifiedAt() != null
                && byTime.get(file.modifiedAt()).stream()
                        .filter(old ->
                                old.digest().equals(file.digest()) || FileFormats.isPacked(file.name(), old.name()))
                        .filter(old -> name.contains(FilenameUtils.getName(old.name())))
                        .anyMatch(old -> (old.full() || !file.full())
                                && !FileOrder.series(old.name()).equals(FileOrder.series(file.name())));
    }

    /**
     * Tells whether a file with known content is meant to undo what came since. A numbered name stands for one delivery, which may
     * be sent twice. Any other is used again and again.
     *
     * @param before the file that is about to be loaded before it, if any
     */
    final boolean hasReturned(LoadedFile file, @Nullable ChangeFile before) {
        String job = ChangeFile.jobOf(file.name());
        return !isNumbered(job)
                && !isMoved(file)
                && last(file.name())
                        .map(LoadedFile::modifiedAt)
                        .filter(time ->
                                file.modifiedAt() != null && file.modifiedAt().isAfter(time))
                        .isPresent()
                && !ChangeFile.jobOf(before == null ? loaded.getLast().name() : before.name())
                        .equals(job);
    }

    /** Returns the greatest name that differs from this one only in its digits, and was loaded since the last full extract. */
    final @Nullable String newestOfSeries(String name) {
        return newestOfSeries.get(FileOrder.series(name));
    }

    /** Returns the last full extract, or its first part. */
    final Optional<LoadedFile> lastFullExtract() {
        return extract;
    }

    final Optional<LoadedFile> last(String name) {
        return Optional.ofNullable(lastOfName.get(name));
    }

    protected final List<LoadedFile> all() {
        return loaded;
    }

    private boolean isOfLastExtract(LoadedFile file) {
        return file.full()
                && extract.filter(first -> first.batch() == file.batch()).isPresent();
    }

    /** Digits in a word are a number too, if another name differs only in them. */
    private boolean isNumbered(String job) {
        return NUMBER.matcher(EXTENSIONS.matcher(job).replaceFirst("")).find()
                || jobsOfSeries.get(FileOrder.series(job)).size() > 1;
    }
}
