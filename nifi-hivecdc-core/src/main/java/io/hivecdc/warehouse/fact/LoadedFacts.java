package io.hivecdc.warehouse.fact;

import io.hivecdc.warehouse.Staging;
import io.hivecdc.warehouse.Upsert;
import io.hivecdc.warehouse.VersionOrder;
import io.hivecdc.warehouse.Warehouse;
import java.util.Optional;

/**
 * Keeps loaded facts from being looked up again, when their rows are read only to find the late ones among them.
 *
 * @param below the rank at which the lookback begins
 */
record LoadedFacts(Warehouse warehouse, FactModel model, long below) {
    /** Drops such rows from a work table, and returns their number. A row that has superseded a held one stays. */
    long dropFrom(String work, Upsert upsert) {
        String condition = "w.%s < %s AND w.%s IS NULL"
                .formatted(warehouse.own(Staging.RANK), below, warehouse.own(HoldTable.ATTEMPTS));
        if (model.deletes) {
            condition += " AND w.%s IS NULL".formatted(warehouse.own(Staging.DELETED));
        }
        String isNotNewer = model.storedVersion()
                .map(version -> " AND NOT "
                        + new VersionOrder(warehouse, Optional.of(version))
                                .isNewer(upsert.inScratch(version), upsert.inTarget(version)))
                .orElse("");
        return upsert.discardMatched(work, condition + isNotNewer);
    }
}
