package io.hivecdc.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import org.apache.spark.sql.SparkSession;

/** Runs each line of its input in Spark, and answers with a line that holds the first row. A failure ends it. */
public final class SparkSql {
    private SparkSql() {}

    public static void main(String[] arguments) {
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            System.err.println(failure);
            System.exit(1);
        });
        PrintStream answers = System.out;
        // Hudi prints warnings there.
        System.setOut(System.err);
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            spark.sparkContext().setLogLevel("WARN");
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .map(statement -> spark.sql(statement).takeAsList(1))
                    .forEach(rows ->
                            answers.println(rows.isEmpty() ? "" : rows.get(0).mkString("|")));
        }
    }
}
