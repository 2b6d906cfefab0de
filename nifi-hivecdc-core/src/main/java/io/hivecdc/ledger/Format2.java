package io.hivecdc.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hivecdc.model.Json;
import io.hivecdc.model.mask.Masks;
import java.util.stream.Stream;

/**
 * Migrates a document of format 2, which had one set of fields for all kinds of table. A field that is missing stays
 * missing, so that the reader refuses the document as damaged.
 */
final class Format2 {
    private Format2() {}

    static ObjectNode migrate(ObjectNode old) {
        ObjectNode next = old.objectNode();
        copy(old, next.putObject("header"), "table", "id", "epoch", "lease", "control");
        copy(old, next, "lastError");
        next.set("activity", Json.STORED.valueToTree(Activity.NONE));
        JsonNode target = old.path("target");
        JsonNode delivered = old.path("delivered");
        JsonNode batchDirectory = old.at("/history/batches/0/destination");
        migrateParts(old);

        if (delivered.path("format").asText().equals("a database table")) {
            next.put("kind", "warehouse").set("target", delivered.get("directory"));
            copy(delivered, next, "rows");
            next.putArray("behind");
            copy(old, next, "source", "columns", "watermark");
        } else if (delivered.isObject() || (batchDirectory.isTextual() && target.isNull())) {
            next.put("kind", "directory").put("batchDirectory", batchDirectory.textValue());
            copy(old, next, "source", "columns", "watermark", "history", "delivered");
            next.set("masks", Json.STORED.valueToTree(Masks.NONE));
        } else if (target.path("upkeep").asText().equals("OVERWRITE")) {
            copy(target, next.put("kind", "overwritten"), "workDatabase", "partitioning");
            copy(old, next, "columns", "watermark", "history", "shown");
        } else if (target.path("upkeep").asText().equals("OVERWRITE_EXISTING")) {
            copy(target, next.put("kind", "existing"), "workDatabase");
            copy(old, next, "watermark", "history");
        } else if (isUnused(old) && old.path("watermark").isNull()) {
            next.put("kind", "empty");
        } else if (isUnused(old)) {
            copy(old, next.put("kind", "watermark"), "watermark");
        } else {
            if (target instanceof ObjectNode fields
                    && target.path("upkeep").asText().equals("MERGE")) {
                fields.putNull("history").remove("upkeep");
            }
            next.put("kind", "merged").set("files", old.get("inbox"));
            copy(old, next, "source", "columns", "watermark", "target", "takeOver", "history", "shown", "earlier");
            next.putNull("definition").put("columnsSince", 0).putArray("earlierShapes");
            next.putNull("erasure").set("masks", Json.STORED.valueToTree(Masks.NONE));
            // Format 2 never removed a row that the source had lost.
            next.set(
                    "checks",
                    Json.STORED.valueToTree(
                            Checks.NONE.withInherited(!old.path("source").isNull())));
        }
        return next;
    }

    private static boolean isUnused(JsonNode old) {
        return old.path("source").isNull()
                && old.path("target").isNull()
                && old.at("/history/nextBatch").asLong() == 1;
    }

    /** Changes, in place, the parts that several kinds share. */
    private static void migrateParts(ObjectNode old) {
        old.findValues("source").forEach(Format2::migrateSource);
        objects(old, "watermark").forEach(watermark -> watermark.putArray("holds"));
        objects(old, "lastRead").forEach(read -> read.putNull("checksum"));
        objects(old, "control").forEach(control -> control.putNull("held"));
        objects(old, "lastError").forEach(error -> error.put("resolved", true).putNull("code"));
        objects(old, "lease").forEach(lease -> lease.put("rowsRead", 0).set("since", lease.get("expiresAt")));
        old.path("history").findParents("destination").forEach(batch -> ((ObjectNode) batch).remove("destination"));
        objects(old.at("/history/batches"))
                .forEach(batch ->
                        batch.put("needsOldRows", false).putNull("computed").putArray("unchanged"));
        objects(old.at("/history/generations")).forEach(generation -> generation.putNull("rowHistory"));
        if (old.at("/inbox/dropped") instanceof ArrayNode dropped) {
            // Format 2 had an entry for each file of a batch.
            objects(dropped)
                    .filter(entry -> entry.has("file"))
                    .forEach(entry -> entry.set("batch", entry.remove("file").get("batch")));
        }
        if (old.path("shown") instanceof ObjectNode shown) {
            shown.set("pendingChecks", shown.remove("doubts"));
            shown.set("hookGeneration", shown.remove("announced"));
        }
    }

    /** Format 2 told the kind of a source by the words that stood for its table. */
    private static void migrateSource(JsonNode node) {
        if (node instanceof ObjectNode source) {
            switch (source.path("table").asText()) {
                case "change files" -> source.retain("primaryKey", "version").put("kind", "files");
                case "the classic recipe" -> source.retain("primaryKey").put("kind", "classic");
                default -> {
                    source.remove("version");
                    source.put("kind", "database").set("name", source.remove("table"));
                }
            }
        }
    }

    private static Stream<ObjectNode> objects(ObjectNode within, String field) {
        return within.findValues(field).stream().filter(JsonNode::isObject).map(ObjectNode.class::cast);
    }

    private static Stream<ObjectNode> objects(JsonNode array) {
        return array.valueStream().filter(JsonNode::isObject).map(ObjectNode.class::cast);
    }

    private static void copy(JsonNode from, ObjectNode to, String... fields) {
        Stream.of(fields).filter(from::has).forEach(field -> to.set(field, from.get(field)));
    }
}
