package io.hivecdc.base;

import static io.hivecdc.properties.WarehouseProperties.DIRECTORY;
import static io.hivecdc.properties.WarehouseProperties.WINDOW;
import static io.hivecdc.properties.WarehouseProperties.reads;

import io.hivecdc.properties.FileProperties;
import io.hivecdc.properties.Property;
import io.hivecdc.properties.SharedProperties;
import io.hivecdc.properties.StarProperties;
import io.hivecdc.properties.Ticket;
import io.hivecdc.storage.read.FileFormats;
import io.hivecdc.warehouse.LoadRequest;
import io.hivecdc.warehouse.StarLoad;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A processor that loads a table of a star schema from windows, a directory or FlowFiles. */
public abstract class StarLoader extends WarehouseLoader {
    private final CarriedFiles carried = new CarriedFiles();

    protected StarLoader(List<Property> properties, Property tableProperty) {
        super(properties, tableProperty);
    }

    protected abstract StarLoad begin(Ticket ticket, LoadRequest request);

    @Override
    protected final String describeDirectory(Ticket ticket) {
        return FileProperties.describeInput(ticket);
    }

    @Override
    protected final String addressOfDirectory(Ticket ticket) {
        return FileProperties.inputDirectory(ticket).toUri().toString();
    }

    @Override
    protected final void load(Ticket ticket, StepSession session, LoadRequest request) {
        if (reads(ticket.context(), WINDOW)) {
            readWindow(ticket, session, (poll, source) -> {
                try (StarLoad load = begin(ticket, request)) {
                    load.loadWindow(poll, source);
                }
            });
            return;
        }

        FileFormats formats = FileProperties.formats(ticket, FileFormats.Choice.BY_CONFIRMED_EXTENSION, getLogger());
        try (StarLoad load = begin(ticket, request)) {
            if (reads(ticket.context(), DIRECTORY)) {
                load.loadDirectory(
                        FileProperties.inputDirectory(ticket),
                        clock().instant().minus(ticket.duration(FileProperties.MINIMUM_FILE_AGE)),
                        SharedProperties.fileOrder(ticket),
                        formats);
            } else if (ticket.flowFile().getSize() == 0) {
                load.loadNothing();
            } else {
                load.loadFile(
                        CarriedFiles.fileOf(ticket, StarProperties.FILE_NAME, session),
                        carried.passedAfter(ticket, table(ticket)),
                        SharedProperties.fileOrder(ticket),
                        formats);
                carried.noteLoaded(ticket, table(ticket), clock().instant());
            }
        }
    }

    @Override
    protected final boolean awaitsResume(Ticket ticket) {
        return reads(ticket.context(), StarProperties.FLOW_FILE);
    }

    @Override
    protected final Map<String, Object> failedAttributes(Ticket ticket) {
        Map<String, Object> attributes = new HashMap<>(super.failedAttributes(ticket));
        if (reads(ticket.context(), StarProperties.FLOW_FILE)) {
            attributes.putAll(CarriedFiles.failedAttributes(ticket, clock().instant()));
        }
        return attributes;
    }
}
