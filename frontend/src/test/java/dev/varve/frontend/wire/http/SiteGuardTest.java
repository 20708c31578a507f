package dev.varve.frontend.wire.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.base.Cancellation;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row is the address that a request arrived at, its path, its Host and its Origin. No socket is opened. */
class SiteGuardTest {
    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, console, 127.0.0.1:8030,",
        "127.0.0.1, console, LOCALHOST,",
        "127.0.0.1, console, [::1]:8030, http://[::1]:8030",
        "127.0.0.1, console, localhost:8030, https://localhost:8030",
        "127.0.0.1, console, Varve.example:8030, http://varve.example:8030",
        "127.0.0.1, console, 127.0.0.1:8030, https://varve.example",
        "127.0.0.1, api, ,",
        "192.0.2.1, console, 192.0.2.1:8030, http://192.0.2.1:8030",
        "192.0.2.1, api, any-name:8030,",
        "192.0.2.1, health, any-name,"
    })
    void allows(String at, String path, @Nullable String host, @Nullable String origin) {
        assertThat(refusal(at, path, host, origin)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, console, other.example:8030,",
        "127.0.0.1, console, other.example:8030, http://other.example:8030",
        "127.0.0.1, console, localhost.other.example,",
        "127.0.0.1, console, 127.0.0.1.other.example,",
        "127.0.0.1, api, other.example,",
        "127.0.0.1, console, localhost:8030, http://localhost:3000",
        "127.0.0.1, console, localhost:8030, http://192.0.2.7:8030",
        "127.0.0.1, console, localhost:8030, https://varve.example.other.example",
        "127.0.0.1, console, localhost:8030, null",
        "127.0.0.1, console, , http://localhost:8030",
        "192.0.2.1, console, other.example,",
        "192.0.2.1, metrics, other.example,",
        "192.0.2.1, api, other.example, http://other.example"
    })
    void refusesAndNamesTheSetting(String at, String path, @Nullable String host, @Nullable String origin) {
        assertThat(refusal(at, path, host, origin).orElseThrow()).contains("--http-host");
    }

    private static Optional<String> refusal(String at, String path, @Nullable String host, @Nullable String origin) {
        HttpHeaders headers = new DefaultHttpHeaders();
        Optional.ofNullable(host).ifPresent(value -> headers.set("Host", value));
        Optional.ofNullable(origin).ifPresent(value -> headers.set("Origin", value));
        return new SiteGuard(() -> Set.of("varve.example"))
                .refusal(new Call(
                        HttpMethod.POST,
                        HttpVersion.HTTP_1_1,
                        List.of(path),
                        new QueryStringDecoder("/" + path),
                        headers,
                        InputStream.nullInputStream(),
                        at,
                        new InetSocketAddress(at, 8030),
                        false,
                        new Cancellation(),
                        silence -> {}));
    }
}
