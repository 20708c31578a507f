package dev.varve.frontend.job.routine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Decodes messages in Confluent's framing: a zero byte, the id of a schema, and a record.
 *
 * <p>It walks the schema itself, since Avro's own reader trusts the sizes in a message, and loads classes that a schema names.
 */
final class AvroMessages {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final int HEADER_BYTES = 1 + Integer.BYTES;
    private static final int DEEPEST = 100;
    /** A null takes no bytes, so a short message could have any number of them. */
    private static final int SPARE_VALUES = 100_000;

    private final SchemaRegistry registry;
    private @Nullable BinaryDecoder reused;
    private int length;
    private long valuesLeft;

    AvroMessages(SchemaRegistry registry) {
        this.registry = registry;
    }

    JsonNode decode(byte[] message) {
        if (message.length < HEADER_BYTES || message[0] != 0) {
            throw ErrorCode.BAD_VALUE.error("The message is not Avro with the id of a registered schema");
        }
        Schema schema = registry.schema(ByteBuffer.wrap(message).getInt(1));
        length = message.length;
        valuesLeft = SPARE_VALUES + 4L * length;
        BinaryDecoder in =
                DecoderFactory.get().binaryDecoder(message, HEADER_BYTES, message.length - HEADER_BYTES, reused);
        reused = in;
        try {
            JsonNode record = read(schema, in, 0);
            if (!in.isEnd()) {
                throw new IOException("bytes follow the record");
            }
            return record;
        } catch (IOException
                | AvroRuntimeException
                | IndexOutOfBoundsException
                | UnsupportedOperationException
                | ArithmeticException
                | DateTimeException
                | NumberFormatException malformed) {
            throw ErrorCode.BAD_VALUE.error(
                    "The message does not fit its Avro schema: "
                            + Objects.requireNonNullElse(malformed.getMessage(), "it is cut short"),
                    malformed);
        }
    }

    private JsonNode read(Schema schema, BinaryDecoder in, int depth) throws IOException {
        if (depth > DEEPEST || --valuesLeft < 0) {
            throw new IOException("it has too many values, or nests them too deeply");
        }
        JsonNode plain =
                switch (schema.getType()) {
                    case NULL -> JSON.nullNode();
                    case BOOLEAN -> JSON.booleanNode(in.readBoolean());
                    case INT -> JSON.numberNode(in.readInt());
                    case LONG -> JSON.numberNode(in.readLong());
                    case FLOAT -> JSON.numberNode(in.readFloat());
                    case DOUBLE -> JSON.numberNode(in.readDouble());
                    case STRING -> JSON.textNode(text(in));
                    case BYTES -> JSON.binaryNode(bytes(in, in.readLong()));
                    case FIXED -> JSON.binaryNode(bytes(in, schema.getFixedSize()));
                    case ENUM -> JSON.textNode(schema.getEnumSymbols().get(in.readEnum()));
                    case UNION -> read(schema.getTypes().get(in.readIndex()), in, depth + 1);
                    case ARRAY, MAP -> collection(schema, in, depth);
                    case RECORD -> {
                        ObjectNode record = JSON.objectNode();
                        for (Schema.Field field : schema.getFields()) {
                            record.set(field.name(), read(field.schema(), in, depth + 1));
                        }
                        yield record;
                    }
                };
        String meaning = !schema.hasProps()
                ? null
                : Optional.ofNullable(schema.getProp("logicalType")).orElseGet(() -> schema.getProp("connect.name"));
        return meaning == null
                ? plain
                : LogicalValues.of(
                        meaning, plain, schema.getObjectProp("scale") instanceof Number scale ? scale.intValue() : 0);
    }

    private JsonNode collection(Schema schema, BinaryDecoder in, int depth) throws IOException {
        ArrayNode array = JSON.arrayNode();
        ObjectNode map = JSON.objectNode();
        boolean isMap = schema.getType() == Schema.Type.MAP;
        for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
            for (long i = 0; i < count; i++) {
                if (isMap) {
                    map.set(text(in), read(schema.getValueType(), in, depth + 1));
                } else {
                    array.add(read(schema.getElementType(), in, depth + 1));
                }
            }
        }
        return isMap ? map : array;
    }

    private String text(BinaryDecoder in) throws IOException {
        return UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(bytes(in, in.readLong())))
                .toString();
    }

    private byte[] bytes(BinaryDecoder in, long count) throws IOException {
        if (count < 0 || count > length) {
            throw new IOException("it is cut short");
        }
        byte[] bytes = new byte[(int) count];
        in.readFixed(bytes);
        return bytes;
    }
}
