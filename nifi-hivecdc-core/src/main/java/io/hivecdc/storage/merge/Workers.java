package io.hivecdc.storage.merge;

import io.hivecdc.model.SharedWork;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Shares work among threads, each within the budget of memory.
 *
 * @param columns those of the table
 */
public record Workers(int threads, int columns) {
    private static final int MOST_THREADS = 8;
    private static final long LEAST_BYTES_PER_THREAD = 4 << 20;

    /** One thread's piece of work. */
    public interface Task<T, R> {
        R run(T item) throws IOException;
    }

    public static Workers forBytes(long bytes, int columns) {
        return new Workers(
                Math.clamp(
                        bytes / LEAST_BYTES_PER_THREAD,
                        1,
                        Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors())),
                columns);
    }

    /** Returns the results in the items' order, once no thread works any more. After a failure no further item is begun. */
    public <T, R> List<R> map(List<T> items, Task<T, R> task) throws IOException {
        Map<Integer, R> results = new ConcurrentSkipListMap<>();
        SharedWork work = new SharedWork(items.size(), columns);
        SharedWork.Worker worker = () -> work.takePieces(item -> results.put(item, task.run(items.get(item))));
        work.run("merge", threads, worker, worker);
        return List.copyOf(results.values());
    }
}
