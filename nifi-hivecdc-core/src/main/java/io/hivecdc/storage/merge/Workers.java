package io.hivecdc.storage.merge;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hivecdc.model.Memory;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        AtomicInteger next = new AtomicInteger();
        Map<Integer, R> results = new ConcurrentSkipListMap<>();
        Runnable work = () -> {
            for (int item = next.getAndIncrement();
                    item < items.size() && failure.get() == null;
                    item = next.getAndIncrement()) {
                try (Memory.Reservation unused = Memory.reserve(columns)) {
                    results.put(item, task.run(items.get(item)));
                } catch (IOException | RuntimeException | Error thrown) {
                    failure.compareAndSet(null, thrown);
                }
            }
        };
        List<Thread> others = IntStream.range(1, Math.min(threads, items.size()))
                .mapToObj(number -> Thread.ofPlatform()
                        .daemon()
                        .name("hivecdc-merge-" + number)
                        .start(work))
                .toList();
        work.run();
        others.forEach(Uninterruptibles::joinUninterruptibly);
        Throwable thrown = failure.get();
        if (thrown != null) {
            Throwables.throwIfUnchecked(thrown);
            throw (IOException) thrown;
        }
        return List.copyOf(results.values());
    }
}
