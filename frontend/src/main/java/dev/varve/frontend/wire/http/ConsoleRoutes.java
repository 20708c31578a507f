package dev.varve.frontend.wire.http;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.varve.api.VarveException;
import dev.varve.client.read.ReadChoices;
import dev.varve.frontend.base.Version;
import dev.varve.frontend.wire.console.Asset;
import dev.varve.frontend.wire.console.Recall;
import dev.varve.frontend.wire.console.Report;
import dev.varve.frontend.wire.console.ResultMemory;
import dev.varve.frontend.wire.console.Runs;
import dev.varve.frontend.wire.console.Script;
import dev.varve.frontend.wire.console.SignIns;
import dev.varve.frontend.wire.console.Uploads;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The console's files, which anyone may read, and the actions of its page. */
public final class ConsoleRoutes {
    private static final int LONGEST_REQUEST = 256 << 10;

    /** Holds the mapper, so that a server whose console is not used never sets one up. */
    private static final class Json {
        static final ObjectMapper MAPPER = new ObjectMapper()
                .enable(
                        DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL));
    }

    record Credentials(String user, String password) {}

    record Named(String id) {}

    record Reading(String id, ReadChoices reading) {}

    record Recalled(List<Recall.Entry> runs) {}

    private final SignIns signIns;
    private final Runs runs;
    private final ResultMemory memory;
    private final Recall recall;
    private final Uploads uploads;

    public ConsoleRoutes(SignIns signIns, Runs runs, ResultMemory memory, Recall recall, Uploads uploads) {
        this.signIns = signIns;
        this.runs = runs;
        this.memory = memory;
        this.recall = recall;
        this.uploads = uploads;
    }

    Reply answer(Call call) {
        List<String> path = call.path();
        String name = path.size() < 2 ? "index.html" : String.join("/", path.subList(1, path.size()));
        if (call.onlyReads() && name.equals("index.html") && !path.isEmpty()) {
            // The page names its files relative to the root, so that a proxy can put it under any path.
            return Reply.redirect(URI.create(call.uri().rawPath().equals("/console") ? "./" : "../"));
        } else if (call.onlyReads()) {
            return Asset.named(name).map(asset -> file(call, asset)).orElseGet(Reply::notFound);
        } else if (!call.method().equals(HttpMethod.POST)) {
            return Reply.notFound();
        } else if (!Set.of("same-origin", "none")
                .contains(call.header("Sec-Fetch-Site").orElse("none"))) {
            return Reply.error(HttpResponseStatus.FORBIDDEN, SiteGuard.OTHER_SITES);
        }
        return name.equals("sign-in")
                ? withBody(call, Credentials.class, given -> ProxyGuard.refusal(call, given.password())
                        .orElseGet(() -> signIn(call, given)))
                : signedIn(call, who -> {
                    try {
                        return act(name, call, who);
                    } catch (Uploads.Gone gone) {
                        return Reply.error(HttpResponseStatus.GONE, Objects.requireNonNull(gone.getMessage()));
                    } catch (VarveException refused) {
                        return json(Report.refusing(refused));
                    }
                });
    }

    private Reply act(String action, Call call, SignIns.SignIn who) {
        return switch (action) {
            case "sign-out" -> signOut(who);
            case "sql" -> withBody(call, Script.class, script -> withMemory(share -> run(call, who, script, share)));
            case "cancel" ->
                withBody(call, Named.class, run -> Reply.ok(Reply.object().put("found", runs.cancel(who, run.id()))));
            case "history" -> json(new Recalled(recall.of(who)));
            case "history/clear" -> done(() -> recall.clear(who));
            case "upload/begin" ->
                withBody(call, Uploads.Start.class, start -> json(new Named(uploads.begin(who, start))));
            case "upload/part" ->
                done(() -> uploads.append(
                        who,
                        call.parameter("id").orElse(""),
                        Long.parseLong(call.parameter("offset").orElse("")),
                        call.body()));
            case "upload/preview" ->
                withBody(
                        call,
                        Reading.class,
                        asked -> json(uploads.preview(who, asked.id(), asked.reading(), call.cancellation())));
            case "upload/load" ->
                withBody(
                        call,
                        Uploads.Load.class,
                        load -> withMemory(share -> uploads.load(who, call.from(), load, share, call.cancellation())));
            case "upload/discard" ->
                withBody(call, Named.class, upload -> done(() -> uploads.discard(who, upload.id())));
            default -> Reply.notFound();
        };
    }

    private static Reply done(Runnable action) {
        action.run();
        return Reply.ok(Reply.object());
    }

    private static Reply file(Call call, Asset asset) {
        String tag = '"' + asset.checksum() + '"';
        boolean known = call.header("If-None-Match").equals(Optional.of(tag));
        return Reply.of(known ? HttpResponseStatus.NOT_MODIFIED : HttpResponseStatus.OK, asset.type(), asset.bytes())
                .with(HttpHeaderNames.ETAG, tag)
                .with(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_CACHE);
    }

    private Reply signIn(Call call, Credentials given) {
        return signIns.begin(given.user(), given.password(), call.from())
                .map(who -> Reply.ok(Reply.object()
                        .put("token", who.token())
                        .put("user", who.user())
                        .put("version", Version.NUMBER)))
                .orElseGet(() -> unauthorized("Access denied for user '" + given.user() + "'@'" + call.from() + "'"));
    }

    private Reply signOut(SignIns.SignIn who) {
        signIns.end(who);
        runs.cancelAll(who);
        uploads.discardAll(who);
        return Reply.ok(Reply.object());
    }

    private Report run(Call call, SignIns.SignIn who, Script script, ResultMemory.Share share) {
        Report report = runs.run(who, call.from(), script, share, call.cancellation());
        if (script.purpose() == Script.Purpose.EDITOR) {
            recall.add(who, script, report);
        }
        return report;
    }

    private Reply withMemory(Function<ResultMemory.Share, Report> run) {
        ResultMemory.Share share = memory.open();
        try {
            return json(run.apply(share)).whenSent(share::release);
        } catch (RuntimeException | Error failure) {
            share.release();
            throw failure;
        }
    }

    private static Reply json(Record answer) {
        try {
            return Reply.of(
                    HttpResponseStatus.OK, HttpHeaderValues.APPLICATION_JSON, Json.MAPPER.writeValueAsBytes(answer));
        } catch (JsonProcessingException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Reply signedIn(Call call, Function<SignIns.SignIn, Reply> action) {
        return call.credentials("Bearer")
                .flatMap(token -> signIns.find(token, call.from()))
                .map(action)
                .orElseGet(() -> unauthorized("Your sign-in has ended. Sign in again."));
    }

    private static Reply unauthorized(String message) {
        return Reply.error(HttpResponseStatus.UNAUTHORIZED, message).with(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer");
    }

    private static <T> Reply withBody(Call call, Class<T> type, Function<T, Reply> action) {
        T request;
        try {
            byte[] body = call.body().readNBytes(LONGEST_REQUEST + 1);
            if (body.length > LONGEST_REQUEST) {
                return Reply.error(
                        HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
                        "The console takes at most 256 KiB at a time. Use a MySQL client or 'varve load' for more.");
            }
            request = Json.MAPPER.readValue(body, type);
        } catch (JsonProcessingException malformed) {
            return Reply.error(HttpResponseStatus.BAD_REQUEST, "malformed request: " + malformed.getOriginalMessage());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return request == null
                ? Reply.error(HttpResponseStatus.BAD_REQUEST, "malformed request: the body must be an object")
                : action.apply(request);
    }
}
