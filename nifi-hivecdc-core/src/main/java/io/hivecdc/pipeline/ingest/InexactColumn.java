package io.hivecdc.pipeline.ingest;

import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;

/** The cause of a refusal that a new read can avoid: a decimal without a declared precision has more digits than Hive's. */
public final class InexactColumn extends Exception {
    private final transient Column column;

    InexactColumn(Column column) {
        super(column.sourceName(), null, false, false);
        this.column = column;
    }

    Column asText() {
        return new Column(column.name(), column.sourceName(), ColumnType.STRING, false, false);
    }
}
