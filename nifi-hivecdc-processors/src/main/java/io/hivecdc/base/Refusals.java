package io.hivecdc.base;

import static java.util.stream.Collectors.toSet;

import io.hivecdc.flowfile.Failure;
import io.hivecdc.model.TableName;
import io.hivecdc.source.file.ChangeFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The files that a processor has refused. Such a file is read again only when it, or a setting, may have changed. */
public final class Refusals {
    private record Attempt(TableName target, List<ChangeFile.Stamp> files) {}

    /** @param report the identifier of the FlowFile that last told of it */
    record Refusal(String file, Failure failure, String report) {}

    /** The tables with a refused file whose importer has been stopped since. ListChangeFiles cannot see that processor's settings. */
    private static final Set<TableName> TO_LIST_AGAIN = ConcurrentHashMap.newKeySet();

    private final Map<Attempt, Refusal> refusals = new ConcurrentHashMap<>();

    Optional<Refusal> of(TableName target, List<ChangeFile> group) {
        return Optional.ofNullable(refusals.get(attempt(target, group)));
    }

    void add(TableName target, List<ChangeFile> group, Failure failure, String report) {
        refusals.put(attempt(target, group), new Refusal(group.getFirst().name(), failure, report));
    }

    /** Has a refusal told again, if it still stands and that FlowFile told of it. The function returns the new FlowFile's identifier. */
    boolean reportAgain(String report, Function<Refusal, String> telling) {
        Optional<Map.Entry<Attempt, Refusal>> standing = refusals.entrySet().stream()
                .filter(entry -> entry.getValue().report().equals(report))
                .findAny();
        standing.ifPresent(entry -> entry.setValue(
                new Refusal(entry.getValue().file(), entry.getValue().failure(), telling.apply(entry.getValue()))));
        return standing.isPresent();
    }

    /** Forgets those of a table's files that have changed or gone. */
    void retain(TableName target, List<List<ChangeFile>> waiting) {
        Set<Attempt> present =
                waiting.stream().map(group -> attempt(target, group)).collect(toSet());
        refusals.keySet().removeIf(attempt -> attempt.target().equals(target) && !present.contains(attempt));
    }

    /** Tells, once, whether a table's refused files may load now. */
    public static boolean takeRetry(TableName target) {
        return TO_LIST_AGAIN.remove(target);
    }

    void clear() {
        refusals.keySet().forEach(attempt -> TO_LIST_AGAIN.add(attempt.target()));
        refusals.clear();
    }

    private static Attempt attempt(TableName target, List<ChangeFile> group) {
        return new Attempt(target, group.stream().map(ChangeFile::stamp).toList());
    }
}
