package dev.varve.api.type;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.varve.api.ErrorCode;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** JSON in MySQL's normal form: keys sorted by length and then bytes, the last of a repeated key, fixed spacing. */
public final class JsonText {
    private static final int MAX_DEPTH = 100;
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();

    private JsonText() {}

    /** The normal form of a document, or null if the text is not JSON. */
    public static @Nullable String normalize(String text) {
        Json document = parse(text, JsonText::normalNumber);
        return document == null ? null : print(document);
    }

    /** Reads a text that is already in normal form. */
    public static Json read(String normal) {
        Json document = parse(normal, UnaryOperator.identity());
        if (document == null) {
            throw ErrorCode.INVALID_JSON_ARGUMENT.error("The JSON document exceeds the maximum depth");
        }
        return document;
    }

    public static String print(Json value) {
        if (value instanceof Json.Members object) {
            return object.byKey().entrySet().stream()
                    .map(member -> quote(member.getKey()) + ": " + print(member.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (value instanceof Json.Array array) {
            StringJoiner items = new StringJoiner(", ", "[", "]");
            for (Json item : array.items()) {
                items.add(print(item));
            }
            return items.toString();
        } else if (value instanceof Json.Text text) {
            return quote(text.value());
        }
        return value instanceof Json.Numeral number
                ? number.text()
                : value.toString().toLowerCase(Locale.ROOT);
    }

    /** A string without its quotes; anything else as it prints. */
    public static String unquoted(Json value) {
        return value instanceof Json.Text text ? text.value() : print(value);
    }

    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            int escape = "\"\\\b\f\n\r\t".indexOf(next);
            if (escape >= 0) {
                quoted.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (next < ' ') {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                quoted.append(next);
            }
        }
        return quoted.append('"').toString();
    }

    private static @Nullable Json parse(String text, UnaryOperator<String> numbers) {
        try (JsonParser in = FACTORY.createParser(text)) {
            Json document = in.nextToken() == null ? null : value(in, numbers);
            return in.nextToken() == null ? document : null;
        } catch (IOException | NumberFormatException malformed) {
            return null;
        }
    }

    private static Json value(JsonParser in, UnaryOperator<String> numbers) throws IOException {
        if (in.currentToken() == JsonToken.START_OBJECT) {
            Json.Members object = Json.Members.NONE;
            while (in.nextToken() != JsonToken.END_OBJECT) {
                String key = string(in);
                in.nextToken();
                object = object.with(key, value(in, numbers));
            }
            return object;
        } else if (in.currentToken() == JsonToken.START_ARRAY) {
            List<Json> items = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(in, numbers));
            }
            return new Json.Array(items);
        } else if (in.currentToken().isNumeric()) {

            return new Json.Numeral(numbers.apply(in.getText()));
        }
        return in.currentToken() == JsonToken.VALUE_STRING
                ? new Json.Text(string(in))
                : Json.Word.valueOf(in.getText().toUpperCase(Locale.ROOT));
    }

    private static String string(JsonParser in) throws IOException {
        String text = in.getText();
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw new IOException("half of a surrogate pair");
        }
        return text;
    }

    /** Integers of up to 64 bits stay exact, and every other number is a double. */
    private static String normalNumber(String written) {
        if (written.chars().allMatch(c -> c == '-' || Character.isDigit(c))) {
            BigInteger whole = new BigInteger(written);
            if (whole.bitLength() < Long.SIZE + (whole.signum() < 0 ? 0 : 1)) {
                return whole.toString();
            }
        }
        double real = Double.parseDouble(written);
        if (Double.isInfinite(real)) {
            throw new NumberFormatException("too big: " + written);
        }
        String number = real == 0 ? Double.toString(real) : ValueText.of(new Value.Real(real));
        return number.contains(".") || number.contains("e") ? number : number + ".0";
    }
}
