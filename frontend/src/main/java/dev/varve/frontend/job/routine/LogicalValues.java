package dev.varve.frontend.job.routine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.varve.api.ErrorCode;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** Spells the logical types of Avro, Kafka Connect and Debezium, which send times as counts and decimals as bytes. */
final class LogicalValues {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final int LARGEST_SCALE = 1000;

    private LogicalValues() {}

    /** A value of any other type stays as it is. */
    static JsonNode of(String type, JsonNode value, int scale) {
        if (value.isNull()) {
            return value;
        }
        return switch (type) {
            case "decimal", "org.apache.kafka.connect.data.Decimal" -> decimal(value, scale);
            case "io.debezium.data.VariableScaleDecimal" ->
                decimal(value.path("value"), value.path("scale").asInt());
            case "io.debezium.data.Bits" -> JSON.numberNode(new BigInteger(1, reversed(bytes(value))));
            case "uuid" ->
                value.isBinary() && bytes(value).length == 2 * Long.BYTES ? uuid(ByteBuffer.wrap(bytes(value))) : value;
            default ->
                value.isIntegralNumber()
                        ? time(type, value.longValue())
                                .<JsonNode>map(JSON::textNode)
                                .orElse(value)
                        : value;
        };
    }

    private static Optional<String> time(String type, long count) {
        return Optional.ofNullable(
                switch (type) {
                    case "date", "org.apache.kafka.connect.data.Date", "io.debezium.time.Date" ->
                        LocalDate.ofEpochDay(count).toString();
                    case "time-millis", "org.apache.kafka.connect.data.Time", "io.debezium.time.Time" ->
                        clock(Math.multiplyExact(count, 1000));
                    case "time-micros", "io.debezium.time.MicroTime" -> clock(count);
                    case "io.debezium.time.NanoTime" -> clock(count / 1000);
                    case "timestamp-millis" -> local(count, ChronoUnit.MILLIS) + "Z";
                    case "timestamp-micros" -> local(count, ChronoUnit.MICROS) + "Z";
                    case "timestamp-nanos" -> local(count, ChronoUnit.NANOS) + "Z";
                    case "local-timestamp-millis",
                            "org.apache.kafka.connect.data.Timestamp",
                            "io.debezium.time.Timestamp" -> local(count, ChronoUnit.MILLIS);
                    case "local-timestamp-micros", "io.debezium.time.MicroTimestamp" -> local(count, ChronoUnit.MICROS);
                    case "local-timestamp-nanos", "io.debezium.time.NanoTimestamp" -> local(count, ChronoUnit.NANOS);
                    default -> null;
                });
    }

    private static String clock(long micros) {
        return ValueText.of(new Value.Time(micros));
    }

    private static String local(long count, ChronoUnit unit) {
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC));
    }

    private static JsonNode decimal(JsonNode value, int scale) {
        if (scale < -LARGEST_SCALE
                || scale > LARGEST_SCALE
                || (!value.isNumber() && bytes(value).length > LARGEST_SCALE)) {
            throw new NumberFormatException("a decimal has too many digits");
        }
        return value.isNumber() ? value : DecimalNode.valueOf(new BigDecimal(new BigInteger(bytes(value)), scale));
    }

    /** JSON has them in base 64. */
    static byte[] bytes(JsonNode value) {
        try {
            return Objects.requireNonNullElse(value.binaryValue(), new byte[0]);
        } catch (IOException malformed) {
            throw ErrorCode.BAD_VALUE.error("A binary value is not base 64", malformed);
        }
    }

    private static byte[] reversed(byte[] bytes) {
        byte[] reversed = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            reversed[i] = bytes[bytes.length - 1 - i];
        }
        return reversed;
    }

    private static JsonNode uuid(ByteBuffer bytes) {
        return JSON.textNode(new UUID(bytes.getLong(), bytes.getLong()).toString());
    }
}
