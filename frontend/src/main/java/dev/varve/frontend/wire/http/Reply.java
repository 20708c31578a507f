package dev.varve.frontend.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.URI;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link Call}.
 *
 * @param sent runs when it has left, or has failed to
 * @param refusal why no endpoint took the request, if none did
 */
record Reply(
        HttpResponseStatus status,
        HttpHeaders headers,
        ByteBuffer body,
        Runnable sent,
        @Nullable String refusal) {
    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static Reply of(HttpResponseStatus status, CharSequence contentType, byte[] body) {
        return new Reply(
                status,
                new DefaultHttpHeaders().set(HttpHeaderNames.CONTENT_TYPE, contentType),
                ByteBuffer.wrap(body),
                () -> {},
                null);
    }

    static Reply json(HttpResponseStatus status, ObjectNode body) {
        return of(status, HttpHeaderValues.APPLICATION_JSON, (body + "\n").getBytes(UTF_8));
    }

    static Reply ok(ObjectNode body) {
        return json(HttpResponseStatus.OK, body);
    }

    static Reply error(HttpResponseStatus status, String message) {
        Reply json = json(status, object().put("error", message));
        return new Reply(status, json.headers, json.body, json.sent, message);
    }

    static Reply notFound() {
        return error(HttpResponseStatus.NOT_FOUND, "not found");
    }

    Reply with(CharSequence header, CharSequence value) {
        return new Reply(status, headers.copy().set(header, value), body, sent, refusal);
    }

    Reply whenSent(Runnable action) {
        return new Reply(status, headers, body, action, refusal);
    }

    /** Has the client send the same request to another place. */
    static Reply redirect(URI location) {
        return json(HttpResponseStatus.TEMPORARY_REDIRECT, object().put("location", location.toString()))
                .with(HttpHeaderNames.LOCATION, location.toString());
    }
}
