package dev.varve.frontend.statement.peer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.base.history.Operation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The bytes of questions and answers: compressed JSON. */
final class Letters {
    private static final ObjectMapper JSON =
            JsonMapper.builder().addModule(new JavaTimeModule()).build();

    private record Envelope(String kind, JsonNode question) {}

    /** One of the two is null. */
    private record Reply(@Nullable JsonNode answer, Operation.@Nullable Failure failure) {}

    private Letters() {}

    static ByteString of(Question<?> question) {
        return write(new Envelope(question.getClass().getSimpleName(), JSON.valueToTree(question)));
    }

    /** A failure is an answer too, or the question would be met again and again. */
    static ByteString answer(ByteString letter, Question.Here here) {
        try {
            Envelope envelope = read(letter, Envelope.class);
            Class<?> kind = Stream.of(Question.class.getPermittedSubclasses())
                    .filter(each -> each.getSimpleName().equals(envelope.kind()))
                    .findFirst()
                    .orElseThrow();
            return write(new Reply(
                    JSON.valueToTree(((Question<?>) JSON.convertValue(envelope.question(), kind)).answer(here)), null));
        } catch (RuntimeException failure) {
            VarveException error = VarveException.from(failure);
            return write(new Reply(null, new Operation.Failure(error.code(), error.getMessage())));
        }
    }

    static <A> A answerTo(Question<A> question, ByteString letter, String from) {
        Reply reply = read(letter, Reply.class);
        if (reply.failure() != null) {
            throw reply.failure()
                    .code()
                    .error("The frontend at " + from + " failed: "
                            + reply.failure().message());
        }
        return JSON.convertValue(reply.answer(), question.answerType());
    }

    private static ByteString write(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            JSON.writeValue(out, value);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return ByteString.wrap(bytes.toByteArray());
    }

    private static <T> T read(ByteString letter, Class<T> type) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(letter.toArray()))) {
            return JSON.readValue(in, type);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
