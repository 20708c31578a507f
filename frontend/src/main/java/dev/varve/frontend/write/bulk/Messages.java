package dev.varve.frontend.write.bulk;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.optimizer.statement.Dialect;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.jspecify.annotations.Nullable;

/**
 * Gives a load its records in messages, each of which stands alone. The nth message counts as line n, however many rows it has.
 *
 * <p>Invariant: no message can change how another is read, and one that is malformed fails only itself. Most messages can be seen to be one
 * whole line. Runs of those are joined, and read as a file is, on all cores. Any other is read alone, to its end, before a row of it is taken.
 */
public final class Messages {
    private static final int LONGEST_JOINED = 64 << 10;
    /** A shorter run is not worth the buffers of a file's reader. */
    private static final int FEWEST_JOINED = 8;

    private static final byte[] BYTE_ORDER_MARK = ByteOrderMark.UTF_8.getBytes();

    private final BulkLoad load;
    private final Format format;
    private final int fields;
    private final @Nullable JsonFields json;
    private final byte[] lineEnd;
    private final List<byte[]> run = new ArrayList<>();
    /** The messages that have been read, which leaves out the run. */
    private long read;

    Messages(BulkLoad load, Format format, Sources sources) {
        this.load = load;
        this.format = format;
        fields = sources.fields().size();
        json = format instanceof Format.Json objects
                ? new JsonFields(objects, sources.fields(), sources.marks())
                : null;
        lineEnd = format instanceof Format.Delimited delimited
                ? PlainCsv.lineEnd(delimited.dialect())
                : new byte[] {'\n'};
    }

    /** The JSON values of a message. Fails if it is malformed. */
    public static List<JsonNode> documents(byte[] message) {
        try (JsonParser parser = JsonFields.MAPPER.createParser(message)) {
            List<JsonNode> documents = new ArrayList<>();
            while (parser.nextToken() != null) {
                documents.add(JsonFields.MAPPER.readTree(parser));
            }
            return documents;
        } catch (IOException malformed) {
            throw ErrorCode.INVALID_JSON.error(
                    "Cannot read the JSON record: "
                            + (malformed instanceof JsonProcessingException known
                                    ? known.getOriginalMessage()
                                    : malformed.getMessage()),
                    malformed);
        }
    }

    /** A message in the load's format. */
    public void add(byte[] message) {
        byte[] line = message.length > 0 && message[message.length - 1] == '\n' && lineEnd[0] == '\n'
                ? Arrays.copyOf(message, message.length - 1)
                : message;
        if (line.length > 0 && line.length <= LONGEST_JOINED && isJoinable(line)) {
            run.add(line);
        } else {
            endRun();
            readAlone(message);
        }
    }

    /** A message whose rows someone else decodes, for a load of JSON. If that fails through the message's fault, it is bad. */
    public void add(Supplier<List<JsonNode>> decoder) {
        endRun();
        readTrees(decoder);
    }

    /** The caller must commit or discard what this returns. */
    public List<WrittenLoad> finish() {
        endRun();
        return load.finish();
    }

    /** A malformed object then ends with its line, unless another could be taken to follow it there. */
    private static boolean isOneObject(byte[] line, Format.Json format) {
        byte previous = 0;
        for (byte b : line) {
            if (b == '\n' || b == '\r' || (b == '{' && previous == '}')) {
                return false;
            }
            previous = b > ' ' ? b : previous;
        }
        return line[0] == '{' && line[line.length - 1] == '}' && format.root().matches() && !format.inArrays();
    }

    private boolean isOneLine(byte[] line, Dialect dialect) {
        int quote = dialect.quote();
        int escape = dialect.escape();
        int end = lineEnd[0] & 0xFF;
        boolean quotes = false;
        for (byte each : line) {
            int b = each & 0xFF;
            if (b == '\n' || b == '\r' || b == end || b == escape) {
                return false;
            }
            quotes |= b == quote;
        }
        return line[0] != BYTE_ORDER_MARK[0]
                && (!quotes
                        || (dialect.fieldEnd().size() == 1
                                && quotesOnlyWholeFields(
                                        line, (byte) quote, dialect.fieldEnd().toArray()[0])));
    }

    /** A doubled quote closes its field and opens it again. */
    private static boolean quotesOnlyWholeFields(byte[] line, byte quote, byte separator) {
        boolean open = false;
        for (int i = 0; i < line.length; i++) {
            if (line[i] == quote) {
                int outside = open ? i + 1 : i - 1;
                if (outside >= 0 && outside < line.length && line[outside] != separator && line[outside] != quote) {
                    return false;
                }
                open = !open;
            }
        }
        return !open;
    }

    private void endRun() {
        if (run.size() < FEWEST_JOINED) {
            run.forEach(this::readAlone);
        } else {
            ByteBuffer text = ByteBuffer.allocate(
                    run.stream().mapToInt(line -> line.length + lineEnd.length).sum());
            run.forEach(line -> text.put(line).put(lineEnd));
            load.read(new ByteArrayInputStream(text.array()), read);
            read += run.size();
        }
        run.clear();
    }

    private void readAlone(byte[] message) {
        if (format instanceof Format.Json objects) {
            readTrees(() -> documents(message).stream()
                    .flatMap(document -> rowsOf(document, objects))
                    .toList());
            return;
        }
        long line = ++read;
        if (decoded(() -> each(message, record -> {}), line).isPresent()) {
            each(message, record -> {
                record.moveTo(line);
                load.take(record);
            });
        }
    }

    private Stream<JsonNode> rowsOf(JsonNode document, Format.Json objects) {
        JsonNode found = document.at(objects.root());
        if (objects.inArrays() && found.isArray()) {
            return found.valueStream();
        } else if (objects.inArrays() && document.isArray()) {
            return document.valueStream().flatMap(element -> rowsOf(element, objects));
        } else if (found.isArray() && !requireNonNull(json).readsArrays()) {
            throw ErrorCode.INVALID_JSON.error(
                    "Cannot read the JSON record: it is an array; set strip_outer_array to load its objects");
        }
        return Stream.of(found);
    }

    private void readTrees(Supplier<List<JsonNode>> decoder) {
        long line = ++read;
        decoded(decoder, line)
                .ifPresent(rows ->
                        rows.forEach(row -> load.take(requireNonNull(json).fill(row, line))));
    }

    private <T> Optional<T> decoded(Supplier<T> decoder, long line) {
        try {
            return Optional.of(decoder.get());
        } catch (VarveException bad) {
            if (bad.code().kind() != ErrorCode.Kind.USER
                    || bad.code() == ErrorCode.SOURCE_REFUSED
                    || bad.code() == ErrorCode.NOT_SUPPORTED) {
                throw bad;
            }
            load.skip(bad, line);
            return Optional.empty();
        }
    }

    /** Returns the number of lines. */
    private long each(byte[] message, Consumer<Fields> action) {
        int start = Arrays.mismatch(message, BYTE_ORDER_MARK) == BYTE_ORDER_MARK.length ? BYTE_ORDER_MARK.length : 0;
        Records records = new DelimitedRecords(
                new ByteArrayInputStream(message, start, message.length - start),
                (Format.Delimited) format,
                fields,
                skipped -> {},
                0);
        try {
            for (Fields record = records.next(); record != null; record = records.next()) {
                action.accept(record);
            }
            return records.lines();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private boolean isJoinable(byte[] line) {
        if (format instanceof Format.Json json) {
            return isOneObject(line, json);
        }
        return format instanceof Format.Delimited delimited && isOneLine(line, delimited.dialect());
    }
}
