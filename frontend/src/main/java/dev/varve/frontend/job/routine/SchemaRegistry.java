package dev.varve.frontend.job.routine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A registry with Confluent's REST interface. Its address may hold a user and a password, which no message shows. */
final class SchemaRegistry {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int LONGEST_ANSWER = 4 << 20;
    private static final int MOST_KEPT = 1000;
    private static final int DEEPEST_REFERENCE = 32;
    private static final Pattern ADDRESS = Pattern.compile("(https?://)(?:(.*)@)?([\\w.\\[\\]:-]+(?:/[\\w./~-]*?)?)/*");

    private final String base;
    private final @Nullable String login;
    private final Cache<Integer, Optional<Schema>> schemas =
            Caffeine.newBuilder().maximumSize(MOST_KEPT).executor(Runnable::run).build();

    SchemaRegistry(String url) {
        Matcher address = ADDRESS.matcher(url);
        if (!address.matches()) {
            throw ErrorCode.INVALID.error("confluent.schema.registry.url must be http[s]://[KEY:SECRET@]HOST[:PORT]");
        }
        base = address.group(1) + address.group(3);
        // A secret is base 64, in which a plus is no space.
        login = address.group(2) == null
                ? null
                : address.group(2).matches("([^%]|%\\p{XDigit}{2})*+")
                        ? URLDecoder.decode(address.group(2).replace("+", "%2B"), UTF_8)
                        : address.group(2);
    }

    /** An id that the registry does not know is the message's fault. */
    Schema schema(int id) {
        return schemas.get(id, unknown -> get("/schemas/ids/" + id)
                        .map(answer -> parsed(
                                answer,
                                new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false),
                                new HashSet<>(),
                                0)))
                .orElseThrow(() -> ErrorCode.BAD_VALUE.error("The schema registry has no schema with the id " + id));
    }

    private Schema parsed(JsonNode answer, Schema.Parser parser, Set<String> seen, int depth) {
        if (!answer.path("schemaType").asText("AVRO").equals("AVRO") || depth > DEEPEST_REFERENCE) {
            throw VarveException.notSupported(
                    depth > DEEPEST_REFERENCE
                            ? "schemas that refer to each other so deeply"
                            : "a schema of the type "
                                    + answer.path("schemaType").asText());
        }
        for (JsonNode reference : answer.path("references")) {
            String path = "/subjects/"
                    + URLEncoder.encode(reference.path("subject").asText(), UTF_8)
                            .replace("+", "%20") + "/versions/"
                    + reference.path("version").asInt();
            if (seen.add(path)) {
                parsed(
                        get(path).orElseThrow(() -> refused("lacks a schema that another refers to")),
                        parser,
                        seen,
                        depth + 1);
            }
        }
        try {
            return parser.parse(answer.path("schema").asText());
        } catch (AvroRuntimeException malformed) {
            throw refused("gave something that is no Avro schema");
        }
    }

    private Optional<JsonNode> get(String path) {
        try {
            HttpURLConnection request = (HttpURLConnection) new URL(base + path).openConnection();
            request.setInstanceFollowRedirects(false);
            request.setConnectTimeout((int) PATIENCE.toMillis());
            request.setReadTimeout((int) PATIENCE.toMillis());
            request.setRequestProperty("Accept", "application/vnd.schemaregistry.v1+json, application/json");
            if (login != null) {
                request.setRequestProperty(
                        "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
            }
            int status = request.getResponseCode();
            if (status >= 500 || status == 429) {
                throw new IOException("HTTP " + status);
            }
            try (InputStream body = Objects.requireNonNullElse(
                    status < 400 ? request.getInputStream() : request.getErrorStream(),
                    InputStream.nullInputStream())) {
                JsonNode answer = json(body.readNBytes(LONGEST_ANSWER));
                // Any other 404 is from a wrong address.
                if (status == 404 && answer.path("error_code").asInt() / 100 == 404) {
                    return Optional.empty();
                } else if (status != 200) {
                    throw refused("answered with HTTP " + status);
                }
                return Optional.of(answer);
            }
        } catch (IOException failure) {
            throw ErrorCode.SOURCE_UNREACHABLE.error(
                    "Cannot reach the schema registry at " + base + ": " + failure.getMessage(), failure);
        }
    }

    private static JsonNode json(byte[] body) {
        try {
            return new ObjectMapper().readTree(body);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    private VarveException refused(String what) {
        return ErrorCode.SOURCE_REFUSED.error("The schema registry at " + base + " " + what);
    }
}
