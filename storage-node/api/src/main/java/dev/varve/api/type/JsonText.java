package dev.varve.api.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** JSON in MySQL's normal form: keys sorted by length and then bytes, the last of a repeated key, fixed spacing. */
public final class JsonText {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
            .build();
    private static final Comparator<Map.Entry<String, JsonNode>> KEY_ORDER = Map.Entry.comparingByKey(
            Comparator.<String>comparingInt(key -> key.getBytes(UTF_8).length).thenComparing(Value.Text::new));

    private JsonText() {}

    /** The normal form of a document, or null if the text is not JSON. */
    public static @Nullable String normalize(String text) {
        try {
            JsonNode document = MAPPER.readTree(text);
            return document.isMissingNode() ? null : print(document);
        } catch (JsonProcessingException | IllegalArgumentException malformed) {
            return null;
        }
    }

    private static String print(JsonNode node) {
        if (node.isObject()) {
            return node.propertyStream()
                    .sorted(KEY_ORDER)
                    .map(member -> quote(member.getKey()) + ": " + print(member.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (node.isArray()) {
            return node.valueStream().map(JsonText::print).collect(Collectors.joining(", ", "[", "]"));
        } else if (node.isTextual()) {
            return quote(node.textValue());
        } else if (node.isDouble() || (node.isBigInteger() && !isUnsigned64(node.bigIntegerValue()))) {
            if (!Double.isFinite(node.doubleValue())) {
                throw new IllegalArgumentException("a number is too big");
            } else if (node.doubleValue() == 0) {
                return node.toString();
            }
            String number = ValueText.of(new Value.Real(node.doubleValue()));
            return number.contains(".") || number.contains("e") ? number : number + ".0";
        }
        return node.toString();
    }

    private static boolean isUnsigned64(BigInteger number) {
        return number.signum() >= 0 && number.bitLength() <= Long.SIZE;
    }

    private static String quote(String text) {
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw new IllegalArgumentException("half of a surrogate pair");
        }
        try {
            return MAPPER.writeValueAsString(text);
        } catch (JsonProcessingException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
