package io.hivecdc.ledger;

import io.hivecdc.model.Column;
import io.hivecdc.model.watermark.Watermark;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fact load or an export that reads windows.
 *
 * @param target the database table that it writes
 * @param rows how many rows it has ever written there
 * @param columns the target's columns from which the last export hashed its rows; empty if it hashed none
 * @param behind the source's rows before the next window, by rising check values
 */
@RecordBuilder
public record WarehouseLoad(
        Header header,
        String target,
        long rows,
        @Nullable Source source,
        List<Column> columns,
        @Nullable Watermark watermark,
        List<RowsBehind> behind)
        implements ImportState, WarehouseLoadBuilder.With {

    public WarehouseLoad {
        columns = List.copyOf(columns);
        behind = List.copyOf(behind);
    }

    @Override
    public String purpose() {
        return "the load of " + target;
    }

    @Override
    public boolean hasReachedReaders() {
        return source != null;
    }

    @Override
    public WarehouseLoad withRead(Source next, List<Column> nextColumns) {
        return with().header(header.afterReading(next))
                .source(next)
                .columns(nextColumns)
                .build();
    }
}
