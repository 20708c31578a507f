package dev.varve.frontend.external;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.ErrorCode;
import dev.varve.client.read.Rationed;
import dev.varve.frontend.write.bulk.Format;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What {@code json_root} and {@code jsonpaths} pick from JSON documents, as one object for each row. A path's last key names its column. */
final class PickedJson extends ChunkedStream {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private final Rationed in;
    private final JsonParser parser;
    private final Format.Json format;
    private final List<String> names;

    PickedJson(InputStream bytes, Format.Json format) throws IOException {
        this.format = format;
        names = namesOf(format);
        in = new Rationed(bytes);
        parser = MAPPER.createParser(in);
    }

    /** Fails if two paths end alike. */
    static List<String> namesOf(Format.Json format) {
        List<String> names = format.paths().stream()
                .map(path -> path.matches() ? "$" : path.last().getMatchingProperty())
                .toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw ErrorCode.DUPLICATE_COLUMN.error(
                    "Two of the jsonpaths end in the same key, which names their columns");
        }
        return names;
    }

    @Override
    byte @Nullable [] nextChunk() throws IOException {
        in.nextRecord();
        JsonToken token = parser.nextToken();
        // The items of an outer array are documents, unless the root is one of them.
        while (token == JsonToken.END_ARRAY
                || (token == JsonToken.START_ARRAY && !format.root().mayMatchElement())) {
            token = parser.nextToken();
        }
        if (token == null) {
            return null;
        }
        JsonNode found = MAPPER.<JsonNode>readTree(parser).at(format.root());
        if (found.isMissingNode()) {
            throw new IOException("the document that ends at line "
                    + parser.currentLocation().getLineNr() + " has nothing at the json_root");
        }
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (JsonNode row : found.isArray() ? found : List.of(found)) {
            lines.write(MAPPER.writeValueAsBytes(names.isEmpty() ? row : picked(row)));
            lines.write('\n');
        }
        return lines.toByteArray();
    }

    private JsonNode picked(JsonNode row) {
        ObjectNode picked = MAPPER.createObjectNode();
        for (int i = 0; i < names.size(); i++) {
            JsonNode value = row.at(format.paths().get(i));
            picked.set(names.get(i), value.isMissingNode() ? picked.nullNode() : value);
        }
        return picked;
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
