package io.hivecdc.processors;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.ledger.Batch;
import io.hivecdc.testing.Step;
import io.hivecdc.testing.TextFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.nifi.util.TestRunner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The order of files, in both kinds of directory. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class FolderOrderTest extends ProcessorTest {
    private final boolean isDrop;
    private Path folder;
    private Step load;

    FolderOrderTest(boolean isDrop) {
        this.isDrop = isDrop;
    }

    @BeforeEach
    void createFolder() throws IOException {
        folder = Files.createDirectories(directory.resolve("in"));
        load = isDrop ? flow.drop(folder) : flow.input(folder);
    }

    @Test
    void namesThatRunAgainstTheirTimesAskForTheOrder() throws IOException {
        put("orders_20261202.csv", "id,v\n1,second\n", 9);
        put("orders_20261201.csv", "id,v\n1,first\n", 8);
        assertThat(load.run(Map.of()).failure()).contains("orders_20261201.csv", "orders_20261202.csv", "File Order");
        load.set("File Order", "Name").run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("1|first", "1|second");

        put("orders_20261130.csv", "id,v\n1,late\n", 7);
        load.run(Map.of()).success();
        assertThat(failures()).singleElement().asString().contains("comes before orders_20261202.csv");
        load.set("File Order", "Modification Time").run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("1|late");
    }

    @Test
    void anOlderCopyOfALoadedFileWaitsToBeTouchedAndAnotherSendersFileLoads() throws IOException {
        put("east.csv", "id,v\n1,new\n", 5);
        load.run(Map.of()).success();
        put("west.csv", "id,v\n2,slow\n", 60);
        load.run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("2|slow");

        put("east.csv", "id,v\n1,old\n", 9);
        load.run(Map.of()).success();
        assertThat(failures()).singleElement().asString().contains("east.csv", "may undo newer rows", "touch it");
        assertThat(flow.lastBatch()).containsExactly("2|slow");

        put("east.csv", "id,v\n1,old\n", 1);
        load.run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("1|old");
    }

    @ParameterizedTest
    @CsvSource({"changes.csv, full.csv, ''", "full.csv, changes.csv, ''", "full.csv, changes.csv, v"})
    void aFullExtractAndAnotherFileMustComeInTheOrderOfTheirTimes(String newer, String older, String version)
            throws IOException {
        load.set("Full Extract Pattern", "full.*").set("Version Column", version);
        put(newer, "id,v\n1,2\n", 5);
        load.run(Map.of()).success();

        put(older, "id,v\n1,1\n", 9);
        load.run(Map.of()).success();
        assertThat(failures()).singleElement().asString().contains(older + " was not loaded", "loaded " + newer);
        assertThat(flow.lastBatch()).containsExactly("1|2");

        load.set("File Order", "Modification Time").run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("1|1");
    }

    @Test
    void theExtractThatReplacesALateOneFollowsTheFilesThatHaveWaited() throws IOException {
        load.set("Full Extract Pattern", "full.*");
        put("a.csv", "id,v\n1,a\n", 50);
        load.run(Map.of()).success();
        put("full.csv", "id,v\n1,late\n", 60);
        put("b.csv", "id,v\n2,b\n", 40);
        load.run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("1|a");

        put("full.csv", "id,v\n1,next\n", 5);
        load.run(Map.of()).success();

        assertThat(flow.lastBatch()).containsExactly("1|next");
    }

    @Test
    void aFileThatIsWrittenAgainAfterItsListingLoadsOnceItIsWhole() throws IOException {
        load.set("Key Columns", "").set("Full Extract Pattern", "full.*").set("Minimum File Age", "1 min");
        put("full.csv", "id\n1\n", 9);
        put("a.csv", "id\n2\n", 8);
        flow.operations.intercept((operation, effect) -> {
            if (operation.contains("batches/1/")) {
                put("a.csv", "id\n2\n3", 0);
            }
            return effect.call();
        });
        assertThat(load.run(Map.of()).retry()).contains("a.csv was changed while it was read");
        flow.operations.revive();

        put("a.csv", "id\n2\n34\n", 2);
        load.run(Map.of()).success();

        assertThat(flow.history().batchesIn(Batch.State.SEALED)).hasSize(2);
        assertThat(flow.lastBatch()).containsExactly("2", "34");
    }

    @Test
    void laterFilesWaitForABrokenOneAndWin() throws IOException {
        put("c_9.csv", "id,v\n1,a\n", 9);
        put("c_10.csv", "id,v\n1\n", 8);
        put("c_11.csv", "id,v\n1,c\n", 7);
        assertThat(load.run(Map.of()).success()).containsEntry("hivecdc.files.loaded", "1");
        assertThat(failures()).singleElement().asString().contains("c_10.csv", "Later files wait");
        put("c_10.csv", "id,v\n1,b\n", 1);
        load.run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("1|b", "1|c");
    }

    @Test
    void aFailureGoesRoundUntilTheAdvisedSettingLoadsItsFile() throws IOException {
        put("a.csv", "id,day\n1,03/04/2024\n", 9);
        TestRunner runner = load.set("Column Types", "day date").runner();
        runner.enqueue("");
        runner.run(1, false);
        for (int round = 0; round < 2; round++) {
            assertThat(failures()).singleElement().asString().contains("Date Format");
            runner.enqueue(load.sentTo("failure").getFirst());
            runner.clearTransferState();
            runner.run(1, round == 1, false);
        }
        runner.enqueue(load.sentTo("failure").getFirst());
        assertThat(load.set("Date Format", "dd/MM/yyyy").run().success()).containsEntry("hivecdc.files.loaded", "1");
        assertThat(failures()).isEmpty();
    }

    @Test
    void manyFilesMakeFewBatchesAndASmallLedger() throws IOException {
        for (int file = 0; file < 60; file++) {
            put("c_" + file + ".csv", file == 20 ? "id,v\nbroken\n" : "id,v\n" + file + ",1\n", 100 - file);
        }
        assertThat(load.set("Version Column", "v").run(Map.of()).success())
                .containsEntry("hivecdc.files.loaded", "59")
                .containsEntry("hivecdc.batch.rows", "59");
        assertThat(failures()).hasSize(1);
        assertThat(flow.history().batches()).hasSizeLessThan(8);
        assertThat(flow.merged().files().dropped()).hasSizeLessThan(8);
    }

    @Test
    void aFileThatStaysIsNeverLoadedTwiceAndNoneIsTooOld() throws IOException {
        put("a.csv", "id\n1\n", 9);
        load.run(Map.of()).success();
        flow.clock.skip(Duration.ofDays(40));
        for (String name : List.of("b.csv", "ancient.csv")) {
            put(name, "id\n2\n", name.equals("b.csv") ? 5 : 1_000_000);
            assertThat(load.run(Map.of()).success())
                    .containsEntry("hivecdc.files.loaded", "1")
                    .containsEntry("hivecdc.files.repeated", "0");
        }
    }

    @Test
    void aLostListOfFilesFailsWithARemedyThatWorks() throws IOException {
        put("a.csv", "id\n1\n", 9);
        load.run(Map.of()).success();
        flow.files().delete("loaded");
        assertThat(load.run(Map.of()).failure()).contains("list of loaded files", "another Target Table");
        assertThat(load.set("Target Table", "sales.again").run(Map.of()).success())
                .containsEntry("hivecdc.files.loaded", "1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"open.csv", "s3_open.csv", "dc1/open.csv"})
    void aNameWithoutANumberReturnsAndANumberedOneIsOnlySentAgain(String name) throws IOException {
        put(name, "id,v\n1,open\n", 9);
        put("day_1.csv", "id,v\n1,closed\n", 8);
        load.run(Map.of()).success();
        put(name, "id,v\n1,open\n", 7);
        load.run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("1|open");
        put("day_1.csv", "id,v\n1,closed\n", 6);
        assertThat(load.run(Map.of()).success()).containsEntry("hivecdc.files.repeated", "1");
    }

    @Test
    void aFullExtractWaitsForABrokenFileThatChangesMayPass() throws IOException {
        load.set("Version Column", "v").set("Full Extract Pattern", "full.*");
        put("c_1.csv", "id,v\n1\n", 9);
        put("c_2.csv", "id,v\n2,1\n", 8);
        put("full.csv", "id,v\n2,2\n3,2\n", 7);
        assertThat(load.run(Map.of()).success()).containsEntry("hivecdc.files.loaded", "1");
        assertThat(failures()).singleElement().asString().contains("c_1.csv", "full extract waits");
        put("c_1.csv", "id,v\n1,1\n", 2);
        assertThat(load.run(Map.of()).success()).containsEntry("hivecdc.files.loaded", "2");
        assertThat(flow.lastBatch()).containsExactly("2|2", "3|2");
    }

    @ParameterizedTest
    @CsvSource({"run1/part-m-00000, run2/part-m-00000, run3/part-m-00000", "000000_0, 000001_0, 000000_0_copy_1"})
    void filesThatAreCopiedAgainUndoNoNewOne(String first, String second, String added) throws IOException {
        put(first, "id,v\n1,a\n", 9);
        put(second, "id,v\n2,a\n", 8);
        load.set("File Order", "Modification Time").run(Map.of()).success();

        put(added, "id,v\n2,b\n", 7);
        put(first, "id,v\n1,a\n", 6);
        put(second, "id,v\n2,a\n", 5);
        load.run(Map.of()).success();

        assertThat(flow.lastBatch()).containsExactly("2|b");
    }

    @Test
    void aFileWithoutAKeyThatGrowsAddsOnlyItsNewRows() throws IOException {
        load.set("Key Columns", "");
        put("events.csv", "id,v\n1,a\n\n2,\"b\nc\"", 9);
        load.run(Map.of()).success();

        put("events.csv", "id,v\n1,a\n\n2,\"b\nc\"\n1,a\n3,d", 8);
        load.run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("1|a", "3|d");

        put("events.csv", "id,v\n1,a\n\n2,\"b\nc\"\n1,a\n3,done\n4,e\n", 7);
        load.run(Map.of()).success();
        assertThat(failures()).singleElement().asString().contains("row 4 was only partly written");

        put("events.csv", "id,v\n5,another delivery that is longer\n1,a\n", 6);
        load.run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("5|another delivery that is longer", "1|a");
    }

    @Test
    void aLoadedFileThatIsPutAsideIsNotLoadedAgain() throws IOException {
        put("orders_1.csv", "id,v\n1,first\n", 9);
        put("orders_2.csv", "id,v\n1,second\n", 8);
        put("orders_3.csv", "id,v\n1,third\n", 7);
        load.run(Map.of()).success();
        flow.clock.skip(Duration.ofDays(31));

        Files.move(
                folder.resolve("orders_1.csv"),
                Files.createDirectory(folder.resolve("done")).resolve("orders_1.csv"));
        Path plain = folder.resolve("orders_2.csv");
        Path packed = folder.resolve("orders_2.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            Files.copy(plain, out);
        }
        Files.setLastModifiedTime(packed, Files.getLastModifiedTime(plain));
        Files.delete(plain);
        assertThat(load.run(Map.of()).success()).containsEntry("hivecdc.files.loaded", "0");
        assertThat(failures()).isEmpty();

        Files.move(folder.resolve("orders_3.csv"), folder.resolve("orders_13.csv"));
        assertThat(load.run(Map.of()).success()).as("under a later number").containsEntry("hivecdc.files.loaded", "1");
    }

    @Test
    void aRotatedFileAddsItsRowsOnce() throws IOException {
        load.set("Key Columns", "");
        put("events.csv", "id\n1\n", 9);
        load.run(Map.of()).success();

        Files.move(folder.resolve("events.csv"), folder.resolve("events.csv.old"));
        put("events.csv", "id\n2\n", 8);
        load.run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("2");
    }

    @Test
    void aFileThatIsRotatedAgainDoesNotReturn() throws IOException {
        load.set("File Order", "Name");
        for (int round = 1; round <= 3; round++) {
            if (round > 1) {
                Files.move(folder.resolve("events.csv"), folder.resolve("events.csv.old"), REPLACE_EXISTING);
            }
            put("events.csv", "id,v\n1," + round + "\n", 9 - round);
            load.run(Map.of()).success();
            assertThat(flow.lastBatch()).containsExactly("1|" + round);
        }
    }

    @Test
    void anExtractThatIsPutAsideBeginsNoNewCount() throws IOException {
        load.set("Full Extract Pattern", "full.*");
        put("full.csv", "id,v\n1,full\n", 9);
        put("changes_5.csv", "id,v\n1,fifth\n", 8);
        load.run(Map.of()).success();

        Files.move(folder.resolve("full.csv"), folder.resolve("full.csv.done"));
        put("changes_3.csv", "id,v\n1,third\n", 7);
        load.run(Map.of()).success();
        assertThat(failures()).singleElement().asString().contains("comes before changes_5.csv");
        assertThat(flow.lastBatch()).containsExactly("1|fifth");
    }

    @Test
    void theNumbersOfHivesFilesSayNothingOfTheirOrder() throws IOException {
        put("000001_0", "id,v\n1,a\n", 9);
        load.run(Map.of()).success();

        put("000000_0", "id,v\n1,b\n", 8);
        load.run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("1|b");
    }

    @ParameterizedTest
    @CsvSource({"part-00000, part-00001", "000000_0, 000001_0"})
    void thePartsOfAFullExtractLoadTogether(String first, String second) throws IOException {
        load.set("Full Extract Pattern", "full/.*");
        put("full/" + first, "id\n1\n", 9);
        put("full/" + second, "id\n2\n", 9);
        assertThat(load.run(Map.of()).success()).containsEntry("hivecdc.files.loaded", "0");
        put("full/_SUCCESS", "", 9);
        load.run(Map.of()).success();
        assertThat(flow.lastBatch()).containsExactly("1", "2");
    }

    private List<String> failures() {
        return load.sentTo("failure").stream()
                .map(ticket -> ticket.getAttribute("hivecdc.error"))
                .toList();
    }

    private void put(String name, String text, int minutesOld) throws IOException {
        TextFiles.put(folder.resolve(name), text, minutesOld);
    }
}
