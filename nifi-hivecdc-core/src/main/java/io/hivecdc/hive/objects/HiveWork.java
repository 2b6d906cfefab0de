package io.hivecdc.hive.objects;

import io.hivecdc.api.Storage;
import io.hivecdc.hive.HiveSession;
import io.hivecdc.ledger.Attempts;
import io.hivecdc.ledger.History;
import io.hivecdc.ledger.HiveState;
import io.hivecdc.ledger.TableWriter;
import io.hivecdc.storage.TableFiles;
import java.sql.Connection;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A step's tools while it holds a table's lease and a Hive connection. */
public record HiveWork<S extends HiveState>(
        TableWriter<S> writer, TableFiles files, HiveSession session, Catalog catalog) {

    public static <S extends HiveState, T> T run(
            TableWriter<S> writer, Storage storage, Callable<Connection> hivePool, Function<HiveWork<S>, T> work) {
        try (HiveSession session = HiveSession.open(hivePool)) {
            return writer.whileHeld(() -> work.apply(new HiveWork<>(
                    writer, new TableFiles(storage, writer.state()), session, new Catalog(session, writer))));
        }
    }

    public S state() {
        return writer.state();
    }

    public Instant now() {
        return writer.now();
    }

    public History updateHistory(UnaryOperator<History> move) {
        return writer.update(state -> state.withHistory(move)).history();
    }

    public HiveTable hive() {
        return new HiveTable(this);
    }

    public Helpers helpers() {
        return new Helpers(this);
    }

    public Attempts attempts() {
        return new Attempts(writer, scratch());
    }

    public ScratchTables scratch() {
        return new ScratchTables(this);
    }

    /** For when Hive showed something that the ledger did not know of. A query may be reading files that were released. */
    void restartGrace() {
        updateHistory(history -> history.restartGrace(now()));
    }
}
