package io.hivecdc.sandbox.benchmark;

import io.hivecdc.pipeline.compare.CheckedImport;
import io.hivecdc.pipeline.compare.Mending;
import java.time.Duration;

/** Times the comparison of an unchanged table with its source, beside a full import. */
record DriftBenchmark(BundleSteps steps, Orders source) {
    private static final String IMPORT = "A full import";
    private static final String SEARCH = "The search for deletes";
    private static final String VERIFY = "The comparison of all values";
    /** So long that no slice of values is due during a search. */
    private static final Duration NEVER = Duration.ofDays(10_000);

    void run(int rounds) throws Exception {
        source.create();
        Timing timing = new Timing();
        for (int round = 1; round <= rounds; round++) {
            BundleSteps.Table table = steps.table("drift" + round, source, "", 0);
            timing.take(IMPORT, table::ingest);
            table.reconcile();
            table.compactAndPurge();
            table.makeComparisonDue();
            timing.take(SEARCH, () -> requireCompared(table.ingest(NEVER), 0));
            timing.take(VERIFY, () -> requireCompared(table.ingest(Duration.ZERO), source.rows()));
        }
        timing.printTimes();
        timing.printRatio(SEARCH, IMPORT);
        timing.printRatio(VERIFY, IMPORT);
    }

    private static void requireCompared(CheckedImport.Result result, long rows) {
        Mending mending = result.mending();
        if (mending == null
                || mending.comparedRows() != rows
                || mending.mendedRows() != 0
                || mending.problem() != null) {
            throw new IllegalStateException("Expected a comparison of " + rows + " equal rows, and got " + mending);
        }
    }
}
