package dev.varve.client.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.varve.client.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * JSON objects as rows, read by Jackson. Numbers keep their digits. JSON Lines are parsed one by one, so that a broken line is
 * one bad row.
 */
final class JsonRows implements RowReader {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .enable(
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(40 << 20).build())
            .build();
    private static final int LOOK_AHEAD = 4096;

    private final BufferedReader text;
    private final boolean byLine;
    private final ReadOptions options;
    private @Nullable JsonParser parser;
    private long lines;

    JsonRows(Reader reader, boolean oneForEachLine, ReadOptions options) {
        this.text = new BufferedReader(reader);
        this.byLine = oneForEachLine;
        this.options = options;
    }

    @Override
    public List<String> header() {
        return List.of();
    }

    @Override
    public @Nullable Row next() throws IOException {
        if (parser == null && lines == 0 && (!byLine || startsWithArray())) {
            parser = JSON.createParser(text);
        }
        return parser == null ? nextLine() : nextValue(parser);
    }

    private boolean startsWithArray() throws IOException {
        text.mark(LOOK_AHEAD);
        int first = text.read();
        for (int read = 1; read < LOOK_AHEAD && Character.isWhitespace(first); read++) {
            first = text.read();
        }
        text.reset();
        if (first < 0) {
            throw new IOException("it is empty");
        }
        return first == '[';
    }

    private @Nullable Row nextLine() throws IOException {
        for (String line = text.readLine(); line != null; line = text.readLine()) {
            lines++;
            try (JsonParser json = JSON.createParser(line)) {
                if (json.nextToken() != null) {
                    Row row = row(json, lines);
                    return json.nextToken() == null ? row : Row.bad(lines, "it holds more than one JSON value");
                }
            } catch (JsonProcessingException malformed) {
                return Row.bad(
                        lines,
                        Failure.quote(line) + " is not JSON: " + reason(malformed)
                                + (line.strip().equals("{") ? "; if objects span lines, give --format json" : ""));
            }
        }
        return null;
    }

    private @Nullable Row nextValue(JsonParser json) throws IOException {
        try {
            JsonToken token = json.nextToken();
            while (token == JsonToken.END_ARRAY
                    || (token == JsonToken.START_ARRAY
                            && json.getParsingContext().getParent().inRoot())) {
                token = json.nextToken();
            }
            return token == null ? null : row(json, json.currentTokenLocation().getLineNr());
        } catch (JsonProcessingException malformed) {
            throw new IOException(
                    "line " + json.currentLocation().getLineNr() + " is not JSON: " + reason(malformed), malformed);
        }
    }

    /** Jackson's words, without its advice to programmers. */
    private static String reason(JsonProcessingException malformed) {
        return malformed.getOriginalMessage().replaceFirst("(?s)(: | \\((start marker|for )).*", "");
    }

    private Row row(JsonParser json, long line) throws IOException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            return Row.bad(line, Failure.quote(cell(json).text()) + " is not a JSON object");
        }
        List<String> names = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            names.add(name);
            cells.add(cell(json));
        }
        return new Row(line, names, cells, null);
    }

    private Cell cell(JsonParser json) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return Cell.NULL;
        } else if (token.isStructStart()) {
            return new Cell(Cell.Kind.DOCUMENT, document(json));
        } else if (token.isNumeric() && !Character.isDigit(json.getText().charAt(json.getTextLength() - 1))) {
            // NaN and Infinity are not JSON, but Python writes them. As words, they can be given to --null.
            return options.cell(Cell.Kind.UNTYPED, json.getText());
        }
        return options.cell(
                token.isNumeric() ? Cell.Kind.NUMBER : token.isBoolean() ? Cell.Kind.UNTYPED : Cell.Kind.STRING,
                json.getText());
    }

    private static String document(JsonParser json) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            copy.copyCurrentEvent(json);
            while (!copy.getOutputContext().inRoot()) {
                if (json.nextToken().isNumeric()) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
            }
        }
        return text.toString();
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
