package dev.varve.frontend.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.config.Options;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One HTTP request, whose body is still arriving.
 *
 * @param path its decoded segments
 * @param from the client's address
 * @param at the address and port at which the client reached this server
 * @param allowSilence sets how long a read of the body waits for the client
 */
record Call(
        HttpMethod method,
        HttpVersion version,
        List<String> path,
        QueryStringDecoder uri,
        HttpHeaders headers,
        InputStream body,
        String from,
        InetSocketAddress at,
        boolean encrypted,
        Cancellation cancellation,
        Consumer<Duration> allowSilence)
        implements Options {
    /** The first of some headers that is there. Clients send their values as UTF-8. */
    Optional<String> header(String... names) {
        return Stream.of(names)
                .map(headers::get)
                .filter(Objects::nonNull)
                .findFirst()
                .map(value -> new String(value.getBytes(StandardCharsets.ISO_8859_1), UTF_8));
    }

    @Override
    public Optional<String> text(String... names) {
        return header(names);
    }

    boolean onlyReads() {
        return method.equals(HttpMethod.GET) || method.equals(HttpMethod.HEAD);
    }

    /** What follows the name of a scheme in the Authorization header. */
    Optional<String> credentials(String scheme) {
        return header("Authorization")
                .filter(value -> value.regionMatches(true, 0, scheme + " ", 0, scheme.length() + 1))
                .map(value -> value.substring(scheme.length()).strip());
    }

    Optional<String> parameter(String name) {
        return uri.parameters().getOrDefault(name, List.of()).stream().findFirst();
    }

    @Override
    public String required(String header) {
        return header(header).orElseThrow(() -> ErrorCode.INVALID.error("The header " + header + " is missing"));
    }
}
