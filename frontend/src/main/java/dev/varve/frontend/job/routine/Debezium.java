package dev.varve.frontend.job.routine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.ErrorCode;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import java.time.DateTimeException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Takes the row out of one of Debezium's changes, and marks it if it is a delete. */
final class Debezium {
    /** What stands for a large value of PostgreSQL's that an update has left alone. */
    private static final String UNAVAILABLE = "__debezium_unavailable_value";
    /** As milliseconds, it would be after the year 9999. */
    private static final long FEWEST_SURE_MICROS = 260_000_000_000_000L;

    private final TableSchema table;

    Debezium(TableSchema table) {
        this.table = table;
    }

    /** {@code spelled} says that its logical values have been converted. */
    List<JsonNode> rows(JsonNode message, boolean spelled) {
        JsonNode change = message.has("payload") && message.has("schema") ? message.get("payload") : message;
        if (change.isNull()) {
            return List.of();
        }
        String operation = change.path("op").asText();
        String side = operation.equals("d") ? "before" : "after";
        if (!operation.matches("[crud]") || !(change.get(side) instanceof ObjectNode row)) {
            throw ErrorCode.BAD_VALUE.error(
                    operation.equals("t")
                            ? "The source table was truncated; do the same here"
                            : "The message is not a change in Debezium's envelope, with op and " + side);
        }
        try {
            if (message.path("schema").isObject()) {
                message.get("schema")
                        .path("fields")
                        .valueStream()
                        .filter(field -> field.path("field").asText().equals(side))
                        .forEach(schema -> spell(row, schema));
            } else if (!spelled) {
                row.properties().forEach(field -> field.setValue(byColumn(field.getKey(), field.getValue())));
            }
        } catch (ArithmeticException | DateTimeException | NumberFormatException malformed) {
            throw ErrorCode.BAD_VALUE.error("The change does not fit its schema: " + malformed.getMessage(), malformed);
        }
        row.forEachEntry((name, value) -> {
            if (side.equals("after")
                    && UNAVAILABLE.equals(value.textValue())
                    && table.find(name).isPresent()) {
                throw ErrorCode.BAD_VALUE.error("The change lacks the value of column '" + name
                        + "'; give the source table REPLICA IDENTITY FULL");
            }
        });
        return List.of(row.put(TableSchema.DELETED.name(), side.equals("before") ? 1 : 0));
    }

    /** By a schema of Kafka Connect's. */
    private static JsonNode spell(JsonNode value, JsonNode schema) {
        if (value instanceof ObjectNode struct) {
            for (JsonNode field : schema.path("fields")) {
                String name = field.path("field").asText();
                Optional.ofNullable(struct.get(name)).ifPresent(inner -> struct.set(name, spell(inner, field)));
            }
        } else if (value instanceof ArrayNode array) {
            IntStream.range(0, array.size()).forEach(i -> array.set(i, spell(array.get(i), schema.path("items"))));
        }
        JsonNode plain = value.isTextual() && schema.path("type").asText().equals("bytes")
                ? BinaryNode.valueOf(LogicalValues.bytes(value))
                : value;
        return LogicalValues.of(
                schema.path("name").asText(),
                plain,
                schema.path("parameters").path("scale").asInt());
    }

    /** Without a schema, the column tells what a count or a text stands for. Debezium chooses a time's unit by its digits. */
    private JsonNode byColumn(String name, JsonNode value) {
        DataType type = table.find(name).map(Column::type).orElse(DataType.TEXT);
        if (value.isTextual() && type.kind().isBinary()) {
            return BinaryNode.valueOf(LogicalValues.bytes(value));
        } else if (value.isTextual()
                && type.kind() == TypeKind.DECIMAL
                && !value.textValue().matches("[-+.\\deE]*")) {
            throw ErrorCode.BAD_VALUE.error(
                    "Column '" + name
                            + "' came as bytes without their scale; set the connector's decimal.handling.mode to string, or schemas.enable to true");
        } else if (!value.isIntegralNumber() || !(type.kind().hasDate() || type.kind() == TypeKind.TIME)) {
            return value;
        }
        boolean micros = type.scale() > 3 || Math.abs((double) value.longValue()) >= FEWEST_SURE_MICROS;
        return LogicalValues.of(
                type.kind() == TypeKind.DATE
                        ? "date"
                        : type.kind() == TypeKind.TIME
                                ? "time-micros"
                                : micros ? "local-timestamp-micros" : "local-timestamp-millis",
                value,
                0);
    }
}
