package dev.varve.frontend.write.bulk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.BinaryNode;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.io.IOException;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Gives the values of one JSON record to the fields that their keys or paths name. */
final class JsonFields {
    /** Numbers keep their digits. */
    static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private static final int MOST_PLAIN_DECIMALS = 65;
    private static final int MOST_KEYS_KNOWN = 8192;
    private static final int LONGEST_KEY_KNOWN = 256;

    private enum Kind {
        ABSENT,
        NULL,
        NUMBER,
        TEXT,
        /** Only a tree that was not read from JSON has these. Each char of the value is one byte. */
        BYTES
    }

    private final CharsetEncoder encoder = UTF_8.newEncoder();
    private final Format.Json format;
    private final List<String> names;
    private final BitSet marks;
    private final Fields fields;
    private final Map<String, int[]> placesByKey = new HashMap<>();
    /** What the current record gives each field. */
    private final Kind[] kinds;

    private final String[] values;
    private boolean brokenKey;

    /** {@code marks} are the fields that only say whether a row is a delete. */
    JsonFields(Format.Json format, List<String> names, BitSet marks) {
        this.format = format;
        this.names = names.stream().map(Sources::fold).toList();
        this.marks = marks;
        fields = new Fields(names.size());
        kinds = new Kind[names.size()];
        values = new String[names.size()];
    }

    /** Reads the rest of an object that is the record itself, without making a tree of it. */
    void readByName(JsonParser parser) throws IOException {
        clear();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            int[] places = placesOf(key);
            if (token == JsonToken.VALUE_STRING || (token.isNumeric() && isPlainNumber(parser))) {
                String spelled = parser.getText();
                for (int place : places) {
                    values[place] = spelled;
                    kinds[place] = token == JsonToken.VALUE_STRING ? Kind.TEXT : Kind.NUMBER;
                }
            } else {
                JsonNode value = MAPPER.readTree(parser);
                IntStream.of(places).forEach(place -> set(place, value));
            }
        }
    }

    /** Whether the number is written just as {@link #spelled} would. */
    private static boolean isPlainNumber(JsonParser parser) throws IOException {
        char[] chars = parser.getTextCharacters();
        int from = parser.getTextOffset();
        int length = parser.getTextLength();
        for (int i = from; i < from + length; i++) {
            if (chars[i] > '9') {
                return false;
            }
        }
        return length <= MOST_PLAIN_DECIMALS && !(chars[from] == '-' && chars[from + 1] == '0');
    }

    /** The fields that a key gives, of those that have no path. */
    private int[] placesOf(String key) {
        int[] places = placesByKey.get(key);
        if (places == null) {
            places = IntStream.range(format.paths().size(), names.size())
                    .filter(i -> names.get(i).equals(Sources.fold(key)))
                    .toArray();
            if (!isWhole(key)) {
                brokenKey = true;
            } else if (placesByKey.size() < MOST_KEYS_KNOWN && key.length() <= LONGEST_KEY_KNOWN) {
                placesByKey.put(key, places);
            }
        }
        return places;
    }

    private void clear() {
        Arrays.fill(kinds, Kind.ABSENT);
        brokenKey = false;
    }

    private void set(int field, JsonNode value) {
        if (value instanceof BinaryNode binary) {
            values[field] = new String(binary.binaryValue(), ISO_8859_1);
            kinds[field] = Kind.BYTES;
            return;
        }
        values[field] = spelled(value);
        kinds[field] = value.isMissingNode()
                ? Kind.ABSENT
                : value.isNull() ? Kind.NULL : value.isNumber() ? Kind.NUMBER : Kind.TEXT;
    }

    private boolean isWhole(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return encoder.canEncode(text);
            }
        }
        return true;
    }

    boolean readsArrays() {
        return format.paths().stream().anyMatch(path -> path.matches() || path.mayMatchElement());
    }

    Fields fill(JsonNode record, long line) {
        if (record.isMissingNode()) {
            return flawed(line, "it has nothing at json_root");
        } else if (!record.isObject() && !(record.isArray() && readsArrays())) {
            return flawed(line, "it is not an object");
        }
        clear();
        record.properties().forEach(entry -> IntStream.of(placesOf(entry.getKey()))
                .forEach(place -> set(place, entry.getValue())));
        IntStream.range(0, format.paths().size())
                .forEach(i -> set(i, record.at(format.paths().get(i))));
        return filled(line);
    }

    Fields filled(long line) {
        fields.begin(line);
        boolean matched = false;
        for (int i = 0; i < names.size(); i++) {
            if (kinds[i] == Kind.ABSENT) {
                fields.add(Fields.Kind.ABSENT);
                continue;
            }
            matched |= !marks.get(i);
            if (kinds[i] == Kind.NULL) {
                fields.add(Fields.Kind.NULL);
            } else if (kinds[i] == Kind.BYTES) {
                fields.add(values[i].getBytes(ISO_8859_1));
                fields.setNumber(false);
            } else if (kinds[i] == Kind.NUMBER || isWhole(values[i])) {
                fields.add(values[i].getBytes(UTF_8));
                fields.setNumber(kinds[i] == Kind.NUMBER);
            } else {
                return flawed(
                        line, "the value for '" + names.get(i) + "' is not UTF-8, or has half of a surrogate pair");
            }
        }
        if (brokenKey) {
            return flawed(line, "a key is not UTF-8, or has half of a surrogate pair");
        }
        return matched
                ? fields
                : flawed(
                        line,
                        format.paths().isEmpty()
                                ? "none of its keys matches a column"
                                : "none of the jsonpaths matches");
    }

    private static String spelled(JsonNode value) {
        return value.isTextual()
                ? value.textValue()
                : value.isBigDecimal()
                                && value.decimalValue().scale() >= 0
                                && value.decimalValue().scale() <= MOST_PLAIN_DECIMALS
                        ? value.decimalValue().toPlainString()
                        : value.toString();
    }

    Fields flawed(long line, String reason) {
        fields.begin(line);
        fields.reject(unreadable(line, reason));
        return fields;
    }

    static VarveException unreadable(long line, String reason) {
        return ErrorCode.INVALID_JSON.error("Cannot read the JSON record at line " + line + ": " + reason);
    }
}
