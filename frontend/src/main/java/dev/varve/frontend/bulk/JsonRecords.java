package dev.varve.frontend.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharsetEncoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** The records of JSON text, read by Jackson one object at a time. Numbers keep their digits. */
final class JsonRecords implements Records {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private static final int MOST_PLAIN_DECIMALS = 65;

    private final CharsetEncoder encoder = UTF_8.newEncoder();
    private final Format.Json format;
    private final List<String> names;
    private final Fields fields;
    private final JsonParser parser;

    /** What is left of a document's array at {@code json_root}. */
    private Iterator<JsonNode> pending = Collections.emptyIterator();

    private long line;
    private long bytesOfRecord;

    JsonRecords(InputStream in, Format.Json format, List<String> names) throws IOException {
        this.format = format;
        this.names = names.stream().map(JsonRecords::fold).toList();
        this.fields = new Fields(names.size());
        this.parser = MAPPER.createParser(new ProxyInputStream(in) {
            @Override
            protected void afterRead(int bytes) {
                bytesOfRecord += bytes;
                if (bytesOfRecord > Format.LONGEST_RECORD) {
                    throw unreadable("it is longer than " + Format.LONGEST_RECORD + " bytes");
                }
            }
        });
    }

    @Override
    public @Nullable Fields next() throws IOException {
        try {
            while (!pending.hasNext()) {
                bytesOfRecord = 0;
                JsonToken token = parser.nextToken();
                line = parser.currentTokenLocation().getLineNr();
                if (token == null) {
                    return null;
                }
                boolean outerBracket = token == JsonToken.END_ARRAY
                        || (token == JsonToken.START_ARRAY
                                && parser.getParsingContext().getParent().inRoot());
                if (!(format.inArrays() && outerBracket)) {
                    JsonNode found = MAPPER.<JsonNode>readTree(parser).at(format.root());
                    pending = format.inArrays()
                                    && found.isArray()
                                    && !format.root().matches()
                            ? found.iterator()
                            : List.of(found).iterator();
                }
            }
        } catch (JsonProcessingException malformed) {
            throw unreadable(malformed.getOriginalMessage());
        }
        return fill(pending.next());
    }

    private Fields fill(JsonNode record) {
        if (record.isMissingNode()) {
            throw unreadable("it has nothing at json_root");
        } else if (!record.isObject()
                && !(record.isArray()
                        && format.paths().stream().anyMatch(path -> path.matches() || path.mayMatchElement()))) {
            throw unreadable(
                    record.isArray()
                            ? "it is an array; set strip_outer_array to load its objects"
                            : "it is not an object");
        }
        fields.begin(line);
        Map<String, JsonNode> byName = new HashMap<>();
        record.properties().forEach(entry -> byName.put(fold(entry.getKey()), entry.getValue()));
        for (int i = 0;
                i < (format.paths().isEmpty() ? names.size() : format.paths().size());
                i++) {
            JsonNode value = format.paths().isEmpty()
                    ? byName.get(names.get(i))
                    : record.at(format.paths().get(i));
            if (value == null || value.isMissingNode() || value.isNull()) {
                fields.add(value != null && value.isNull() ? Fields.Kind.NULL : Fields.Kind.ABSENT);
            } else {
                fields.add(bytes(value));
                fields.setNumber(value.isNumber());
            }
        }
        return fields;
    }

    private byte[] bytes(JsonNode value) {
        String text = value.isTextual()
                ? value.textValue()
                : value.isBigDecimal()
                                && value.decimalValue().scale() >= 0
                                && value.decimalValue().scale() <= MOST_PLAIN_DECIMALS
                        ? value.decimalValue().toPlainString()
                        : value.toString();
        if (!encoder.canEncode(text)) {
            throw unreadable("a string has half of a surrogate pair");
        }
        return text.getBytes(UTF_8);
    }

    private VarveException unreadable(String reason) {
        return ErrorCode.INVALID_JSON.error("Cannot read the JSON record at line " + line + ": " + reason);
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
