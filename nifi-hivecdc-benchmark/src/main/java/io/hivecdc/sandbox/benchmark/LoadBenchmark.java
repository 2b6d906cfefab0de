package io.hivecdc.sandbox.benchmark;

import static io.hivecdc.sandbox.benchmark.Timing.print;
import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import io.hivecdc.sandbox.Progress;
import io.hivecdc.sandbox.flow.FlowRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Times whole loads through the sandbox's NiFi, which has a heap of 512 MB, and counts what an idle poll costs. */
final class LoadBenchmark {
    private static final String STOCK = "QueryDatabaseTableRecord to Avro";
    private static final String OURS = "our import to ORC";
    private static final String PSQL = "psql \\copy to a file";
    private static final int SCALE = 10;
    private static final int FEW_FILES = 200;
    private static final int ROWS_PER_FILE = 10;

    private final Bench bench;
    private final Orders source;
    private final int rounds;
    private final Timing timing = new Timing();

    LoadBenchmark(Bench bench, Orders source, int rounds) {
        this.bench = bench;
        this.source = source;
        this.rounds = rounds;
    }

    void importIntoFiles() throws Exception {
        print("A full import of %,d rows", source.rows());
        source.create();
        Path stockFlow = Files.write(
                bench.directory.resolve("stock-import.json"),
                Resources.toByteArray(Resources.getResource(LoadBenchmark.class, "stock-import.json")));
        for (int round = 1; round <= rounds; round++) {
            String avro = "avro" + round;
            String orc = "orc" + round;
            time(
                    STOCK,
                    stockFlow,
                    source,
                    Map.of("Target Directory", bench.directory.resolve(avro).toString()));
            time(
                    OURS,
                    shipped("database-to-directory"),
                    source,
                    Map.of(
                            "Target Table", bench.database + "." + orc,
                            "Target Directory", bench.directory.resolve(orc).toString(),
                            "Storage Directory",
                                    bench.directory.resolve("storage" + round).toString()));
            timing.take(PSQL, () -> source.copyWithPsql(bench.directory.resolve("copy")));
            bench.requireSameRows(List.of(tableOver(avro, "AVRO"), tableOver(orc, "ORC")));
        }
        timing.printTimes();
        timing.printRatio(STOCK, OURS);
        timing.printRatio(OURS, PSQL);
    }

    void loadTenTimesTheRows() throws Exception {
        List<Orders> sizes = List.of(source, source.beside(bench.database, Math.multiplyExact(SCALE, source.rows())));
        for (Orders orders : sizes) {
            Progress.report("Making " + orders.rows() + " rows...");
            orders.create();
        }
        for (int round = 1; round <= rounds; round++) {
            for (Orders orders : sizes) {
                List<Map<String, String>> tickets = time(
                        firstLoad(orders),
                        shipped("database-to-hive"),
                        orders,
                        Map.of(
                                "Check Column",
                                Orders.CHECK_COLUMN,
                                "Target Table",
                                bench.database + ".orders_" + orders.rows() + "_" + round,
                                "Storage Directory",
                                bench.directory.resolve("storage").toString()));
                if (!Integer.toString(orders.rows()).equals(tickets.getFirst().get("hivecdc.generation.rows"))) {
                    throw new IllegalStateException("Not all rows were published: " + tickets);
                }
            }
        }
        timing.printTimes();
        print(
                "Time per row, large / small = %.2f",
                timing.median(firstLoad(sizes.getLast())) / SCALE / timing.median(firstLoad(source)));
    }

    void loadManyFiles() throws Exception {
        for (int round = 1; round <= rounds; round++) {
            for (int files : List.of(FEW_FILES, SCALE * FEW_FILES)) {
                String name = "files_" + files + "_" + round;
                Map<String, String> ticket = FlowRun.run(
                                bench.sandbox,
                                shipped("files-to-hive"),
                                Map.of(
                                        "Input Directory",
                                        writeFiles(name, files).toString(),
                                        "Key Columns",
                                        "id",
                                        "Target Table",
                                        bench.database + "." + name,
                                        "Storage Directory",
                                        bench.directory.resolve("storage").toString()),
                                took -> timing.add(files + " files", took.toMillis() / 1000.0))
                        .getFirst();
                if (!Integer.toString(files * ROWS_PER_FILE).equals(ticket.get("hivecdc.generation.rows"))) {
                    throw new IllegalStateException("Not all rows were published: " + ticket);
                }
                print("%d files made %s batches", files, ticket.getOrDefault("hivecdc.reconciled.batches", "no"));
            }
        }
        timing.printTimes();
        timing.printRatio(SCALE * FEW_FILES + " files", FEW_FILES + " files");
    }

    void pollUnchanged(int count) throws Exception {
        Orders small = new Orders(source.url(), Orders.REGIONS);
        small.create();
        try (BundleSteps steps = new BundleSteps(bench)) {
            List<BundleSteps.Table> tables = IntStream.range(0, count)
                    .mapToObj(table -> steps.table("orders" + table, small, "", 0))
                    .toList();
            Progress.report("Loading " + count + " tables...");
            tables.parallelStream().forEach(BundleSteps.Table::cycle);
            long loading = steps.statements.count();
            for (int round = 1; round <= rounds; round++) {
                timing.take("a poll of " + count + " unchanged tables", () -> tables.forEach(BundleSteps.Table::cycle));
            }
            timing.printTimes();
            print(
                    "Hive statements: %d in the first loads, %d in the polls",
                    loading, steps.statements.count() - loading);
        }
    }

    private List<Map<String, String>> time(String side, Path flow, Orders orders, Map<String, String> more) {
        Map<String, String> parameters = new HashMap<>(more);
        parameters.put("Source URL", orders.url());
        parameters.put("Source Table", Orders.TABLE);
        return FlowRun.run(bench.sandbox, flow, parameters, took -> timing.add(side, took.toMillis() / 1000.0));
    }

    private Path writeFiles(String name, int files) throws IOException {
        Path folder = Files.createDirectory(bench.directory.resolve(name));
        for (int file = 0; file < files; file++) {
            Files.writeString(
                    folder.resolve("changes_" + file + ".csv"),
                    IntStream.range(file * ROWS_PER_FILE, (file + 1) * ROWS_PER_FILE)
                            .mapToObj(id -> id + ",open\n")
                            .collect(joining("", "id,state\n", "")));
        }
        return folder;
    }

    private String tableOver(String directory, String format) throws Exception {
        bench.execute("CREATE EXTERNAL TABLE %s (%s) STORED AS %s LOCATION '%s'"
                .formatted(
                        directory,
                        Orders.HIVE_COLUMNS,
                        format,
                        bench.directory.resolve(directory).toUri()));
        return directory;
    }

    private Path shipped(String flow) {
        return bench.sandbox.projectRoot().resolve("flows/" + flow + ".json");
    }

    private static String firstLoad(Orders orders) {
        return "a first load of " + orders.rows() + " rows";
    }
}
