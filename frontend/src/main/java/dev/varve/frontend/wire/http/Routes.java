package dev.varve.frontend.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.session.Caller;
import dev.varve.frontend.session.Sessions;
import dev.varve.frontend.wire.metrics.Metrics;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends each request to its endpoint, once it is known who asks and that no other site's page is behind it. */
public final class Routes {
    private final Sessions sessions;
    private final SiteGuard guard;
    private final Health health;
    private final Metrics metrics;
    private final ConsoleRoutes console;
    private final LoadApi loads;
    private final SchemaApi schemas;
    private final Supplier<IcebergRoutes> makeIceberg;

    /** Made when first used, since Iceberg's classes take long to load. */
    private @Nullable IcebergRoutes iceberg;

    public Routes(
            Sessions sessions,
            Settings settings,
            Health health,
            Metrics metrics,
            ConsoleRoutes console,
            LoadApi loads,
            SchemaApi schemas,
            Supplier<IcebergRoutes> makeIceberg) {
        this.sessions = sessions;
        this.guard = new SiteGuard(settings::httpHosts);
        this.health = health;
        this.metrics = metrics;
        this.console = console;
        this.loads = loads;
        this.schemas = schemas;
        this.makeIceberg = makeIceberg;
    }

    Reply answer(Call call, boolean tlsRequired) {
        return guard.refusal(call)
                .map(reason -> Reply.error(HttpResponseStatus.FORBIDDEN, reason))
                .orElseGet(() -> route(call, tlsRequired));
    }

    private Reply route(Call call, boolean tlsRequired) {
        List<String> path = call.path();
        if (Health.PATHS.contains(call.uri().rawPath()) && call.onlyReads()) {
            return health.answer(call.uri().rawPath());
        } else if (tlsRequired && !call.encrypted()) {
            return Reply.error(HttpResponseStatus.FORBIDDEN, "this server requires TLS: use https");
        } else if (path.equals(List.of("metrics")) && call.onlyReads()) {
            return Reply.of(
                    HttpResponseStatus.OK,
                    Metrics.CONTENT_TYPE,
                    metrics.scrape().getBytes(UTF_8));
        } else if (path.isEmpty() || path.get(0).equals("console")) {
            return console.answer(call);
        } else if (path.get(0).equals("iceberg")) {
            return forProgram(call, caller -> iceberg().answer(call, caller));
        }
        Function<Caller, Reply> endpoint =
                path.size() > 1 && path.get(0).equals("api") ? api(call, path.subList(1, path.size())) : null;
        return endpoint == null ? Reply.notFound() : forProgram(call, endpoint);
    }

    private @Nullable Function<Caller, Reply> api(Call call, List<String> path) {
        Function<Caller, Reply> load = loads.endpoint(call, path);
        return load != null ? load : schemas.endpoint(call, path);
    }

    private synchronized IcebergRoutes iceberg() {
        if (iceberg == null) {
            iceberg = makeIceberg.get();
        }
        return iceberg;
    }

    /** A browser may remember Basic credentials and send them for any page, so no page may call these endpoints. */
    private Reply forProgram(Call call, Function<Caller, Reply> endpoint) {
        if (isFromPage(call.headers())) {
            return Reply.error(HttpResponseStatus.FORBIDDEN, "requests from web pages are refused");
        }
        return login(call)
                .flatMap(parts -> ProxyGuard.refusal(call, parts[1])
                        .or(() -> sessions.authenticate(parts[0], parts[1], call.from())
                                .map(endpoint)))
                .orElseGet(() -> Reply.error(
                                HttpResponseStatus.UNAUTHORIZED,
                                "Access denied: send a user and its password by Basic authentication")
                        .with(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"Varve\""));
    }

    static boolean isFromPage(HttpHeaders headers) {
        return headers.contains("Origin")
                || !headers.get("Sec-Fetch-Site", "none").equals("none");
    }

    /** The user and the password. Some clients can send only a token, which is then the same text as Basic has. */
    private static Optional<String[]> login(Call call) {
        return call.credentials("Basic")
                .or(() -> call.credentials("Bearer"))
                .map(encoded -> new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2))
                .filter(parts -> parts.length == 2);
    }
}
