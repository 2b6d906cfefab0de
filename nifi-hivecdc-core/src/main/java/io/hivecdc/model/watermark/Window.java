package io.hivecdc.model.watermark;

import io.hivecdc.model.watermark.Watermark.Observation;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one poll reads: everything from one lookback before the watermark, with no upper limit. The start is
 * taken from the ledger when the read happens, so a window can safely be read late or more than once.
 *
 * @param column the Hive name of the check column
 * @param zone that of a check column without one, if the user has named it
 * @param to the greatest credible check value at the time of the poll, and so the next watermark
 * @param floor the floor of a first watermark
 * @param signature a digest of the window's counts and newest values
 * @param settled whether the counts prove that there is nothing to read
 */
public record Window(
        String column,
        CheckKind kind,
        @Nullable ZoneId zone,
        Lookback lookback,
        @Nullable CheckValue to,
        Watermark.@Nullable Floor floor,
        String signature,
        Instant openedAt,
        boolean settled) {

    /** Returns the least check value to read under a watermark; null for no bound. */
    public @Nullable CheckValue start(@Nullable Watermark watermark) {
        CheckValue position = watermark == null ? null : watermark.earliest();
        return position == null ? null : lookback.behind(position, kind);
    }

    public Watermark.@Nullable Floor floor(@Nullable Watermark watermark) {
        return watermark == null ? floor : watermark.floor();
    }

    public Window withFloor(Watermark.@Nullable Floor other) {
        return new Window(column, kind, zone, lookback, to, other, signature, openedAt, settled);
    }

    /** Tells whether the source's greatest value lies before the window, as after a restore from a backup. */
    public boolean hasFallenBehind(Watermark watermark) {
        CheckValue position = watermark.position();
        return to != null
                && position != null
                && to.isBefore(lookback.behind(position, kind))
                && openedAt.isAfter(watermark.observation().since());
    }

    /** Returns the watermark to commit after a read of this window that found new rows. */
    public Watermark afterChanges(@Nullable Watermark before) {
        return advance(before, new Observation(signature, openedAt, false));
    }

    /** Returns the watermark to commit after a read of this window that found nothing new. */
    public Watermark afterNoChange(@Nullable Watermark before) {
        if (before == null || !before.observation().signature().equals(signature)) {
            return afterChanges(before);
        }
        Instant since = before.observation().since();
        boolean waitedLongEnough = lookback.settlingTime(kind)
                .map(time -> !openedAt.isBefore(since.plus(time)))
                .orElse(false);
        return advance(before, new Observation(signature, since, waitedLongEnough));
    }

    private Watermark advance(@Nullable Watermark before, Observation observation) {
        if (before == null) {
            return new Watermark(column, kind, CheckValue.textOf(to), floor, null, observation, List.of());
        }
        before.requireColumn(column, kind);
        CheckValue position = CheckValue.greatest(before.position(), to);
        return new Watermark(
                column, kind, CheckValue.textOf(position), before.floor(), before.hashes(), observation, List.of());
    }
}
