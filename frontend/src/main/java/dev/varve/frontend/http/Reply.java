package dev.varve.frontend.http;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.handler.codec.http.HttpResponseStatus;

/** The answer to a {@link Call}. */
record Reply(HttpResponseStatus status, ObjectNode body) {
    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static Reply ok(ObjectNode body) {
        return new Reply(HttpResponseStatus.OK, body);
    }

    static Reply error(HttpResponseStatus status, String message) {
        return new Reply(status, object().put("error", message));
    }
}
