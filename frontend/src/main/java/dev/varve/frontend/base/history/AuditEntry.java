package dev.varve.frontend.base.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One line of the audit log.
 *
 * @param user as the client gave it
 * @param via the way of signing in; null for a statement
 * @param count how many equal sign-ins it stands for
 */
public record AuditEntry(
        Instant time,
        Event event,
        Outcome outcome,
        String user,
        String host,
        @Nullable Via via,
        long connectionId,
        @Nullable String queryId,
        @Nullable String database,
        @Nullable String statement,
        @Nullable Integer errorCode,
        long count) {
    public enum Event {
        SIGN_IN,
        STATEMENT
    }

    public enum Outcome {
        /** With no later line, the statement still runs or its frontend was killed. */
        STARTED,
        SUCCEEDED,
        FAILED
    }

    public enum Via {
        MYSQL,
        HTTP,
        CONSOLE
    }

    private static final ObjectMapper JSON = new ObjectMapper();

    AuditEntry at(Instant later, Outcome next, @Nullable Integer code, long times) {
        return new AuditEntry(
                later, event, next, user, host, via, connectionId, queryId, database, statement, code, times);
    }

    String line() {
        ObjectNode line = JSON.createObjectNode()
                .put("time", time.toString())
                .put("event", event.name())
                .put("outcome", outcome.name())
                .put("user", user)
                .put("host", host)
                .put("connection_id", connectionId);
        if (via != null) {
            line.put("via", via.name()).put("count", count);
        } else {
            line.put("query_id", queryId).put("db", database).put("statement", statement);
        }
        return (errorCode == null ? line : line.put("error_code", errorCode)).toString();
    }

    /** Empty for a line that a loss of power has torn. */
    static Optional<AuditEntry> parse(String text) {
        try {
            JsonNode line = JSON.readTree(text);
            return Optional.of(new AuditEntry(
                    Instant.parse(line.path("time").asText()),
                    Event.valueOf(line.path("event").asText()),
                    Outcome.valueOf(line.path("outcome").asText()),
                    line.path("user").asText(),
                    line.path("host").asText(),
                    line.has("via") ? Via.valueOf(line.get("via").asText()) : null,
                    line.path("connection_id").asLong(),
                    line.path("query_id").textValue(),
                    line.path("db").textValue(),
                    line.path("statement").textValue(),
                    line.has("error_code") ? line.get("error_code").asInt() : null,
                    line.path("count").asLong(1)));
        } catch (JsonProcessingException | DateTimeException | IllegalArgumentException torn) {
            return Optional.empty();
        }
    }
}
