package io.hivecdc.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.testing.MockFlow;
import io.hivecdc.testing.Operations;
import io.hivecdc.testing.Step;
import io.hivecdc.testing.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every dropped file is applied once, and none is removed before. The table has no key, so a repeat would show. */
class DropDirectoryIT extends SystemTest {
    private final List<String> sent = new ArrayList<>();
    private Path folder;
    private MockFlow flow;
    private Step drop;

    @BeforeEach
    void createFlow() throws IOException {
        folder = Files.createDirectories(directory.resolve("drop"));
        flow = flow(sqlite, "unused");
        drop = flow.drop(folder).set("Key Columns", "");
    }

    @Test
    void filesDroppedAllThroughSeveralCyclesAreEachAppliedOnce() throws IOException {
        put("first.csv");
        Files.writeString(folder.resolve("copy.csv._COPYING_"), "id\nhalf");
        flow.operations.intercept((operation, effect) -> {
            if (Operations.isChange(operation)
                    && (operation.startsWith(Operations.HIVE) || operation.contains("rename"))) {
                put("file-" + sent.size() + ".csv");
            }
            return effect.call();
        });
        for (int cycle = 0; cycle < 3; cycle++) {
            cycle();
            List<String> waiting = new ArrayList<>();
            for (String name : folder.toFile().list((parent, name) -> name.endsWith(".csv"))) {
                waiting.add(Files.readAllLines(folder.resolve(name)).getLast());
            }
            assertThat(waiting).isNotEmpty();
            assertThat(Stream.concat(published(flow, "id").stream(), waiting.stream()))
                    .containsExactlyInAnyOrderElementsOf(sent);
        }
        flow.operations.revive();
        cycle();

        assertThat(published(flow, "id")).containsExactlyInAnyOrderElementsOf(sent);
        assertThat(folder.toFile().list()).containsExactly("copy.csv._COPYING_");
    }

    @Test
    void onlyPublishedContentIsArchivedWhateverHappensToItsName() throws IOException {
        Path archive = directory.resolve("archive");
        flow.purge.set("Archive Directory", archive.toString());
        put("part-m-00000");
        cycle();
        put("part-m-00000");
        flow.compact.set("Publish Interval", "1 hour");
        cycle();
        assertThat(folder.toFile().list()).as("it is not published yet").containsExactly("part-m-00000");

        Path file = folder.resolve("part-m-00000");
        FileTime time = Files.getLastModifiedTime(file);
        put("part-m-00000");
        Files.setLastModifiedTime(file, time);
        flow.compact.set("Publish Interval", "0 sec");
        cycle();
        assertThat(file).as("replaced by a file of the same size and time").hasContent("id\nrow-2");

        drop.run(Map.of()).success();
        flow.operations.dieBefore(operation -> operation.contains("rename") && operation.contains(".hivecdc-"));
        flow.publish().retry();
        flow.operations.revive();
        clock.skip(MockFlow.PAST_THE_LEASE);
        cycle();

        assertThat(published(flow, "id")).containsExactlyInAnyOrderElementsOf(sent);
        assertThat(folder).isEmptyDirectory();
        assertThat(Stream.of(archive.toFile().listFiles())
                        .map(batch -> Assertions.contentOf(
                                batch.toPath().resolve("part-m-00000").toFile())))
                .containsExactlyInAnyOrder("id\nrow-0", "id\nrow-2");
    }

    private void cycle() {
        clock.skip(Duration.ofSeconds(1));
        drop.run(Map.of()).success();
        flow.publish().success();
    }

    private void put(String name) throws IOException {
        sent.add("row-" + sent.size());
        Files.writeString(folder.resolve(name), "id\n" + sent.getLast());
    }

    @Test
    void theHiveStatementsOfAPollDoNotGrowWithItsFiles() throws IOException {
        MockFlow many = flow(sqlite, "none");
        Path folder = directory.resolve("many");
        Step load = many.input(folder);
        List<Integer> statements = new ArrayList<>();
        for (int files : List.of(1, 2, 300)) {
            for (int file = 0; file < files; file++) {
                TextFiles.put(folder.resolve(files + "_" + file + ".csv"), "id\n" + file + "\n", 1);
            }
            many.operations.drain();
            many.reconcile.run(load.run(Map.of()).success()).success();
            statements.add(many.operations.drainHiveStatements().size());
        }
        assertThat(statements.getLast()).isEqualTo(statements.get(1)).isLessThanOrEqualTo(10);
        assertThat(reconciled(many, "id")).hasSize(300);
    }
}
