package io.hivecdc.flowfile;

import static io.hivecdc.flowfile.Relationships.REJECTED;

import com.fasterxml.jackson.databind.json.JsonMapper;
import io.hivecdc.pipeline.ingest.Rejects;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;

/** Sends bad rows on as JSON lines, one FlowFile for each file, in a session of its own. */
public final class RejectedRows implements Rejects {
    private static final JsonMapper JSON = new JsonMapper();

    private final ProcessSession session;

    private final Map<String, String> attributes;

    private @Nullable FlowFile flowFile;

    private @Nullable OutputStream out;

    private long rows;

    public RejectedRows(ProcessSession session, String table) {
        this.session = session;
        this.attributes = new HashMap<>(Map.of(Attributes.TABLE, table, "mime.type", "application/json"));
    }

    @Override
    public void add(String file, long line, String reason, String row) throws IOException {
        if (!file.equals(attributes.get(Attributes.FILE))) {
            finishFile();
        }
        if (out == null) {
            flowFile = session.create();
            out = session.write(flowFile);
            attributes.put(Attributes.FILE, file);
            attributes.put("filename", file.substring(file.lastIndexOf('/') + 1) + ".rejected.json");
        }
        out.write(JSON.writeValueAsBytes(JSON.createObjectNode()
                .put("file", file)
                .put("line", line)
                .put("reason", reason)
                .put("row", row)));
        out.write('\n');
        rows++;
    }

    @Override
    public void commit() throws IOException {
        finishFile();
        session.commitAsync();
        flowFile = null;
    }

    private void finishFile() throws IOException {
        if (out == null) {
            return;
        }
        out.close();
        out = null;
        attributes.put(Attributes.ROWS_REJECTED, Long.toString(rows));
        session.transfer(session.putAllAttributes(flowFile, attributes), REJECTED);
        rows = 0;
    }

    /** Drops what is not committed. */
    @Override
    public void close() throws IOException {
        if (flowFile != null) {
            try {
                if (out != null) {
                    out.close();
                }
            } finally {
                session.rollback();
            }
        }
    }
}
