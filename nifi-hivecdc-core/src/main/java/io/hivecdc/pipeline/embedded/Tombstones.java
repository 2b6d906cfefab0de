package io.hivecdc.pipeline.embedded;

import io.hivecdc.ledger.DataFiles;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.model.Memory;
import io.hivecdc.model.SystemColumns;
import io.hivecdc.model.row.Row;
import io.hivecdc.storage.TableFiles;
import io.hivecdc.storage.read.StoredDirectory;
import io.hivecdc.storage.read.StoredRows;
import io.hivecdc.storage.write.BatchLayout;
import io.hivecdc.storage.write.BatchWriter;
import io.hivecdc.storage.write.FileFormat;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** Writes a generation's tombstones: the earlier ones whose key has not changed, and the newest change of each key if it is a delete. */
record Tombstones(TableFiles files, MergedTable state, StoredRows rows) {
    /** @param oldest earlier tombstones from this time or before are left out */
    DataFiles write(String directory, Instant oldest, Instant now) {
        files.createDirectory(directory);
        BatchLayout layout =
                BatchLayout.plain(SystemColumns.tombstoneColumns(state.columns()), new FileFormat.Orc(), 1);
        try (Memory.Reservation unused = Memory.reserve(state.columns().size());
                BatchWriter file = new BatchWriter(layout, 0, () -> files.create(directory + "/part-00000.orc"))) {
            List<Integer> kept = state.keyAndVersion();
            DataFiles earlier = state.history().contents().tombstones().orElse(null);
            if (earlier != null) {
                rows.scanUnchanged(
                        new StoredDirectory(earlier, StoredDirectory.Kind.TOMBSTONES, state.layout(), null), row -> {
                            if (row.since() > oldest.getEpochSecond()) {
                                add(file, row.since(), row, kept);
                            }
                        });
            }
            rows.scanChanges(row -> {
                if (row.isDelete()) {
                    add(file, now.getEpochSecond(), row, kept);
                }
            });
            return new DataFiles(directory, file.finish().rows(), files.bytesIn(directory));
        } catch (IOException failure) {
            throw files.unavailable(failure);
        }
    }

    private static void add(BatchWriter file, long since, Row row, List<Integer> kept) throws IOException {
        file.set(field -> field == 0 ? Long.valueOf(since) : kept.contains(field - 1) ? row.value(field - 1) : null);
        file.keep(0, false);
    }
}
