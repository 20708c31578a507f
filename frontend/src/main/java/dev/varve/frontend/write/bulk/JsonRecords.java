package dev.varve.frontend.write.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.varve.api.VarveException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CodingErrorAction;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of JSON text, read by Jackson one object at a time.
 *
 * <p>Malformed text is one bad record where it is certain to be no more than one: it runs to the end of its line, and over the
 * lines that continue that one. Inside an array, or before another object on its line, it fails the load.
 */
final class JsonRecords implements Records {
    private static final JsonMapper MAPPER = JsonFields.MAPPER;

    /** Stands for bytes that are not UTF-8. No valid text has it alone. */
    private static final String NOT_UTF_8 = "\uDC00";

    private final Format.Json format;
    private final JsonFields record;
    private final RereadableText text;

    private JsonParser parser;

    /** Where the parser began. */
    private long firstChar;

    private long linesBefore;

    /** Where the last whole document ended. */
    private long end;

    private long endLine;

    private final boolean atStart;

    /** What is left of a document's array at {@code json_root}. */
    private Iterator<JsonNode> pending = Collections.emptyIterator();

    private long line;

    /** {@code marks} are the fields that only say whether a row is a delete. */
    JsonRecords(InputStream in, Format.Json format, List<String> names, BitSet marks, long linesBefore)
            throws IOException {
        this.linesBefore = linesBefore;
        endLine = linesBefore + 1;
        atStart = linesBefore == 0;
        this.format = format;
        record = new JsonFields(format, names, marks);
        text = new RereadableText(new InputStreamReader(
                in,
                UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith(NOT_UTF_8)));
        parser = MAPPER.createParser(text);
    }

    @Override
    public @Nullable Fields next() throws IOException {
        try {
            return read();
        } catch (RereadableText.TooLong tooLong) {
            throw unreadable("it is longer than " + Format.LONGEST_RECORD + " bytes");
        }
    }

    private @Nullable Fields read() throws IOException {
        while (!pending.hasNext()) {
            text.forget(end);
            boolean amongOthers = !parser.getParsingContext().inRoot()
                    || (format.inArrays() && !format.root().matches());
            try {
                JsonToken token = parser.nextToken();
                line = linesBefore + parser.currentTokenLocation().getLineNr();
                if (token == null) {
                    line = linesBefore + parser.currentLocation().getLineNr();
                    return null;
                } else if (token.isScalarValue() && !amongOthers) {
                    return skipMalformed("it is not an object");
                }
                boolean flat = token == JsonToken.START_OBJECT
                        && format.root().matches()
                        && format.paths().isEmpty();
                if (flat) {
                    record.readByName(parser);
                } else {
                    pending = documents(token);
                }
                JsonLocation after = parser.currentLocation();
                end = firstChar + after.getCharOffset();
                endLine = linesBefore + after.getLineNr();
                if (flat) {
                    return record.filled(line);
                }
            } catch (JsonProcessingException malformed) {
                if (amongOthers) {
                    line = linesBefore + parser.currentLocation().getLineNr();
                    throw unreadable(malformed.getOriginalMessage());
                }
                return skipMalformed(malformed.getOriginalMessage());
            }
        }
        return record.fill(pending.next(), line);
    }

    @Override
    public long lines() {
        return line - 1;
    }

    private Iterator<JsonNode> documents(JsonToken token) throws IOException {
        boolean outerBracket = token == JsonToken.END_ARRAY
                || (token == JsonToken.START_ARRAY
                        && parser.getParsingContext().getParent().inRoot());
        if (format.inArrays() && outerBracket) {
            return Collections.emptyIterator();
        }
        JsonNode found = MAPPER.<JsonNode>readTree(parser).at(format.root());
        if (found.isArray()
                && !format.inArrays()
                && !record.readsArrays()
                && ((atStart && end == 0) || found.valueStream().anyMatch(JsonNode::isObject))) {
            throw unreadable("it is an array; set strip_outer_array to load its objects");
        }
        return format.inArrays() && found.isArray() && !format.root().matches()
                ? found.iterator()
                : List.of(found).iterator();
    }

    /** Lets a new parser begin after the record that follows the last whole document. */
    private Fields skipMalformed(String reason) throws IOException {
        long at = end;
        long lineStart = at;
        for (; Character.isWhitespace(text.charAt(at)); at++) {
            if (text.charAt(at) == '\n') {
                endLine++;
                lineStart = at + 1;
            }
        }
        line = endLine;
        long indent = at - lineStart;
        do {
            at = pastLine(at, reason);
            endLine++;
        } while (continues(at, indent));
        end = at;
        firstChar = at;
        linesBefore = endLine - 1;
        text.seek(at);
        parser = MAPPER.createParser(text);
        return record.flawed(line, reason);
    }

    private long pastLine(long from, String reason) throws IOException {
        long at = from;
        int previous = 0;
        for (int c = text.charAt(at); c >= 0; c = text.charAt(at)) {
            at++;
            if (c == '\n') {
                break;
            } else if (c == '{' && previous == '}') {
                throw unreadable(reason);
            }
            previous = Character.isWhitespace(c) ? previous : c;
        }
        return at;
    }

    /** Whether a line belongs to an object that is printed over several, with the first at some indent. */
    private boolean continues(long lineStart, long indent) throws IOException {
        long at = lineStart;
        while (text.charAt(at) == ' ' || text.charAt(at) == '\t') {
            at++;
        }
        int c = text.charAt(at);
        return c >= 0 && (at - lineStart > indent || c == '}' || c == ']');
    }

    private VarveException unreadable(String reason) {
        return JsonFields.unreadable(line, reason);
    }
}
