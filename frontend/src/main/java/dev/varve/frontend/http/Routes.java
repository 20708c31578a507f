package dev.varve.frontend.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.frontend.Frontend;
import dev.varve.frontend.session.Caller;
import dev.varve.frontend.session.Services;
import dev.varve.optimizer.statement.TableName;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends each request to its endpoint, once it is known who asks and that no other site's page is behind it. */
record Routes(Frontend frontend, boolean tlsRequired) {
    private static final String BASIC = "Basic ";

    Reply answer(Call call) {
        if (call.path().equals(List.of("health"))
                && (call.method().equals(HttpMethod.GET) || call.method().equals(HttpMethod.HEAD))) {
            boolean healthy = !frontend.services().cluster().members().isEmpty();
            return new Reply(
                    healthy ? HttpResponseStatus.OK : HttpResponseStatus.SERVICE_UNAVAILABLE,
                    Reply.object().put("status", healthy ? "ok" : "unavailable"));
        }
        Function<Caller, ObjectNode> endpoint =
                call.path().size() > 1 && call.path().get(0).equals("api")
                        ? endpoint(call, call.path().subList(1, call.path().size()))
                        : null;
        if (endpoint == null) {
            return Reply.error(HttpResponseStatus.NOT_FOUND, "not found");
        } else if (call.header("Origin").isPresent()
                || !call.header("Sec-Fetch-Site").orElse("none").equals("none")) {
            return Reply.error(HttpResponseStatus.FORBIDDEN, "requests from web pages are refused");
        } else if (tlsRequired && !call.encrypted()) {
            return Reply.error(HttpResponseStatus.FORBIDDEN, "this server requires TLS: use https");
        }
        return caller(call)
                .map(endpoint)
                .map(Reply::ok)
                .orElseGet(() -> Reply.error(
                        HttpResponseStatus.UNAUTHORIZED,
                        "Access denied: send a user and its password by Basic authentication"));
    }

    private @Nullable Function<Caller, ObjectNode> endpoint(Call call, List<String> path) {
        Services services = frontend.services();
        String first = path.get(0);
        String last = path.get(path.size() - 1);
        if (call.method().equals(HttpMethod.GET)) {
            return path.equals(List.of("backends"))
                    ? caller -> Lookups.backends(call)
                    : path.size() == 2 && last.equals("get_load_state")
                            ? caller -> Lookups.loadState(call, caller, first, frontend.namedLoads())
                            : path.size() == 3 && last.equals("_schema")
                                    ? caller -> Lookups.schema(caller, new TableName(first, path.get(1)))
                                    : null;
        } else if (!call.method().equals(HttpMethod.PUT) && !call.method().equals(HttpMethod.POST)) {
            return null;
        } else if (path.size() == 3 && last.equals("_stream_load")) {
            return caller -> new StreamLoad(call, caller, services, frontend.namedLoads())
                    .load(new TableName(first, path.get(1)));
        } else if (path.size() <= 3 && path.size() > 1 && last.equals("_stream_load_2pc")) {
            return caller -> new StreamLoad(call, caller, services, frontend.namedLoads()).decide(first);
        }
        return path.size() == 2 && first.equals("transaction") && TransactionApi.STEPS.contains(last)
                ? caller -> new TransactionApi(call, caller, services, frontend.namedLoads()).run(last)
                : null;
    }

    private Optional<Caller> caller(Call call) {
        return call.header("Authorization")
                .filter(header -> header.regionMatches(true, 0, BASIC, 0, BASIC.length()))
                .map(header -> new String(
                                Base64.getDecoder()
                                        .decode(header.substring(BASIC.length()).strip()),
                                UTF_8)
                        .split(":", 2))
                .filter(parts -> parts.length == 2)
                .flatMap(parts -> frontend.sessions().authenticate(parts[0], parts[1], call.from()));
    }
}
