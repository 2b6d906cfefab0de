package io.hivecdc.base;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.Strings;
import io.hivecdc.flowfile.Attributes;
import io.hivecdc.model.Selection;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.TablePausedException;
import io.hivecdc.model.watermark.CheckKind;
import io.hivecdc.model.watermark.CheckValue;
import io.hivecdc.model.watermark.ImportMode;
import io.hivecdc.model.watermark.Lookback;
import io.hivecdc.model.watermark.Watermark;
import io.hivecdc.model.watermark.Window;
import io.hivecdc.properties.Ticket;
import io.hivecdc.properties.Values;
import io.hivecdc.source.table.Poll;
import io.hivecdc.source.table.Polling;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes a poll into a ticket's attributes, and reads it back. What is absent is written as empty text. */
public final class PollTicket {
    private PollTicket() {}

    /** Every attribute is written, so that none is left over from an earlier poll of the same FlowFile. */
    public static void write(Polling.Opened opened, StepSession session) {
        Poll poll = opened.poll();
        Selection selection = poll.selection();
        Optional<Window> window = Optional.ofNullable(poll.window());

        session.set(Attributes.EPOCH, poll.epoch());
        session.set(Attributes.PAUSED, "false");
        session.set(Attributes.SOURCE_TABLE, nullToEmpty(selection.table()));
        session.set(Attributes.SOURCE_QUERY, nullToEmpty(selection.query()));
        session.set(Attributes.SOURCE_COLUMNS, String.join(", ", selection.columns()));
        session.set(Attributes.SOURCE_FILTER, nullToEmpty(selection.filter()));
        session.set(Attributes.COLUMN_TYPES, nullToEmpty(selection.columnTypes()));
        session.set(Attributes.LOAD_TIME_COLUMN, nullToEmpty(selection.loadTimeColumn()));
        session.set(Attributes.IMPORT_MODE, poll.mode().name());
        session.set(Attributes.ROWS_UNCHECKED, opened.uncheckedRows());
        session.set(Attributes.CHECK_COLUMN, window.map(Window::column).orElse(""));
        session.set(
                Attributes.CHECK_KIND,
                window.map(Window::kind).map(CheckKind::name).orElse(""));
        session.set(
                Attributes.CHECK_ZONE,
                window.map(Window::zone).map(ZoneId::getId).orElse(""));
        session.set(Attributes.WINDOW_OPENED, poll.openedAt().toString());
        session.set(Attributes.WINDOW_CONDITION, opened.condition());
        session.set(Attributes.WINDOW_SETTLED, window.map(Window::settled).orElse(false));
        session.set(
                Attributes.WINDOW_LOOKBACK,
                window.map(Window::lookback).map(Lookback::text).orElse(""));
        session.set(Attributes.WINDOW_FROM, nullToEmpty(CheckValue.textOf(opened.from())));
        session.set(
                Attributes.WINDOW_TO,
                window.map(Window::to).map(CheckValue::text).orElse(""));
        session.set(
                Attributes.WINDOW_FLOOR,
                window.map(Window::floor).map(Watermark.Floor::value).orElse(""));
        session.set(Attributes.WINDOW_SIGNATURE, window.map(Window::signature).orElse(""));
    }

    /** Refuses a ticket that was skipped during a pause: its window is missing, or was not fully delivered. */
    public static Poll read(Ticket ticket) {
        if (Boolean.parseBoolean(ticket.attribute(Attributes.PAUSED))) {
            throw new TablePausedException("The ticket has passed a paused table");
        }
        try {
            ImportMode mode = ImportMode.valueOf(required(ticket, Attributes.IMPORT_MODE));
            Instant openedAt = Instant.parse(required(ticket, Attributes.WINDOW_OPENED));
            Selection selection = new Selection(
                    optional(ticket, Attributes.SOURCE_TABLE),
                    optional(ticket, Attributes.SOURCE_QUERY),
                    Values.list(required(ticket, Attributes.SOURCE_COLUMNS)),
                    optional(ticket, Attributes.SOURCE_FILTER),
                    optional(ticket, Attributes.COLUMN_TYPES),
                    optional(ticket, Attributes.LOAD_TIME_COLUMN));
            boolean hasWindow = mode.isIncremental() || optional(ticket, Attributes.CHECK_COLUMN) != null;
            return new Poll(
                    Long.parseLong(required(ticket, Attributes.EPOCH)),
                    selection,
                    mode,
                    openedAt,
                    hasWindow ? window(ticket, mode, openedAt) : null);
        } catch (IllegalArgumentException | DateTimeException garbled) {
            throw ErrorCode.INVALID_TICKET.refused(
                    "A hivecdc attribute of the ticket cannot be read: %s. Pass the attributes on as TrackWatermark wrote them.",
                    garbled.getMessage());
        }
    }

    static String required(Ticket ticket, String attribute) {
        String value = ticket.attribute(attribute);
        if (value == null) {
            throw ErrorCode.INVALID_TICKET.refused(
                    "The FlowFile has no attribute %s. Feed this processor from a TrackWatermark that opens windows.",
                    attribute);
        }
        return value;
    }

    private static Window window(Ticket ticket, ImportMode mode, Instant openedAt) {
        CheckKind kind = CheckKind.valueOf(required(ticket, Attributes.CHECK_KIND));
        String column = required(ticket, Attributes.CHECK_COLUMN);
        String to = optional(ticket, Attributes.WINDOW_TO);
        String floor = optional(ticket, Attributes.WINDOW_FLOOR);
        String zone = Strings.emptyToNull(ticket.attribute(Attributes.CHECK_ZONE));
        return new Window(
                column,
                kind,
                zone == null ? null : ZoneId.of(zone),
                Lookback.choose(Lookback.parse(required(ticket, Attributes.WINDOW_LOOKBACK)), column, kind),
                to == null ? null : kind.parse(to),
                floor == null ? null : Watermark.Floor.at(kind.parse(floor), mode),
                required(ticket, Attributes.WINDOW_SIGNATURE),
                openedAt,
                Boolean.parseBoolean(required(ticket, Attributes.WINDOW_SETTLED)));
    }

    private static @Nullable String optional(Ticket ticket, String attribute) {
        return Strings.emptyToNull(required(ticket, attribute));
    }
}
