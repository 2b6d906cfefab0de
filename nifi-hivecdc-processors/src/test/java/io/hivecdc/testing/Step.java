package io.hivecdc.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.flowfile.Relationships;
import java.util.List;
import java.util.Map;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.processor.VerifiableProcessor;
import org.apache.nifi.util.LogMessage;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.TestRunner;

/** One processor of a {@link MockFlow}. */
public record Step(TestRunner runner) {

    /** Where a ticket went. A ticket that waits for the lease has no relationship. */
    public record Outcome(Relationship relationship, Map<String, String> ticket) {

        public boolean succeeded() {
            return Relationships.SUCCESS.equals(relationship);
        }

        public Map<String, String> success() {
            assertThat(relationship).as("%s", ticket.get("hivecdc.error")).isEqualTo(Relationships.SUCCESS);
            return ticket;
        }

        /** Returns the message of a ticket that must have gone to failure. */
        public String failure() {
            return error(Relationships.FAILURE);
        }

        public String retry() {
            return error(Relationships.RETRY);
        }

        private boolean isDeadlock() {
            return Step.isDeadlock(ticket.getOrDefault("hivecdc.error", ""));
        }

        private String error(Relationship expected) {
            assertThat(relationship).as("%s", ticket).isEqualTo(expected);
            return ticket.get("hivecdc.error");
        }
    }

    public Step set(String property, String value) {
        runner.setProperty(property, value);
        return this;
    }

    public Outcome run(Map<String, String> ticket) {
        runner.enqueue(new byte[0], ticket);
        Outcome outcome = run();
        return outcome.isDeadlock() ? run(ticket) : outcome;
    }

    public Outcome load(String name, String text) {
        return load(name, text.getBytes(UTF_8));
    }

    public Outcome load(String name, byte[] content) {
        runner.enqueue(content, Map.of("filename", name));
        return run();
    }

    public Outcome load(Map<String, String> attributes, String text) {
        runner.enqueue(text.getBytes(UTF_8), attributes);
        return run();
    }

    /** Returns what the last run sent to a relationship. */
    public List<MockFlowFile> sentTo(String relationship) {
        return runner.getFlowFilesForRelationship(relationship);
    }

    public Outcome run() {
        boolean makesTicket = runner.isQueueEmpty();
        Outcome outcome = runOnce();
        return makesTicket && outcome.isDeadlock() ? run() : outcome;
    }

    private Outcome runOnce() {
        runner.clearTransferState();
        runner.run();
        for (Relationship relationship : List.of(Relationships.SUCCESS, Relationships.RETRY, Relationships.FAILURE)) {
            List<MockFlowFile> routed = runner.getFlowFilesForRelationship(relationship);
            if (!routed.isEmpty()) {
                return new Outcome(relationship, routed.getFirst().getAttributes());
            }
        }
        assertThat(runner.isQueueEmpty()).as("the ticket is back in the queue").isFalse();
        var session = runner.getProcessSessionFactory().createSession();
        var waiting = session.get();
        session.remove(waiting);
        session.commitAsync();
        return new Outcome(null, waiting.getAttributes());
    }

    /** Presses Verify, and returns each result as "OUTCOME step: explanation". */
    public List<String> verify(Map<String, String> attributes) {
        return describe(((VerifiableProcessor) runner.getProcessor())
                .verify(runner.getProcessContext(), runner.getLogger(), attributes));
    }

    /** The same for a result that must be the only one to fail. */
    public String failedCheck(Map<String, String> attributes) {
        List<String> results = verify(attributes);
        assertThat(results).filteredOn(result -> result.startsWith("FAILED")).hasSize(1);
        return results.stream()
                .filter(result -> result.startsWith("FAILED"))
                .findAny()
                .orElseThrow();
    }

    public static List<String> describe(List<ConfigVerificationResult> results) {
        return results.stream()
                .map(result ->
                        result.getOutcome() + " " + result.getVerificationStepName() + ": " + result.getExplanation())
                .toList();
    }

    /** Returns the provenance events that name another system, as "TYPE address". */
    public List<String> transits() {
        return runner.getProvenanceEvents().stream()
                .filter(event -> event.getTransitUri() != null)
                .map(event -> event.getEventType() + " " + event.getTransitUri())
                .toList();
    }

    public List<String> warnings() {
        return runner.getLogger().getWarnMessages().stream()
                .map(LogMessage::getMsg)
                .toList();
    }

    /** The sandbox's Derby may deadlock when two statements read and drop partitions at once. A flow would retry too. */
    public static boolean isDeadlock(String error) {
        return error.contains("Exception rolling back to savepoint");
    }
}
