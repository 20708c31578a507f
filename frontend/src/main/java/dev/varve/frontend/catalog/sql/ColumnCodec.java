package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.ValueCodec.JSON;
import static dev.varve.frontend.catalog.sql.ValueCodec.array;
import static dev.varve.frontend.catalog.sql.ValueCodec.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.table.Column;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.TypeKind;

/** The stored JSON form of a column, within a {@link DefinitionCodec definition}. */
final class ColumnCodec {
    private ColumnCodec() {}

    static JsonNode encode(Column column) {
        DataType type = column.type();
        ObjectNode json = JSON.objectNode()
                .put("id", column.id())
                .put("name", column.name())
                .put("type", type.kind().name())
                .put("length", type.length())
                .put("scale", type.scale())
                .put("unsigned", type.unsigned())
                .put("hidesZeroFraction", type.hidesZeroFraction())
                .put("nullable", column.nullable())
                .put("comment", column.comment());
        json.set("fill", ValueCodec.encode(column.fill()));
        Column.Merge merge = column.merge();
        if (merge != null) {
            json.put("merge", merge.name());
        }
        if (column.defaultValue() instanceof Column.Default.Constant constant) {
            json.set("default", ValueCodec.encode(constant.value()));
        } else if (column.defaultValue() instanceof Column.Default.CurrentTimestamp) {
            json.put("defaultNow", true);
        } else if (column.isAutoIncrement()) {
            json.put("autoIncrement", true);
        }
        put(type.flavor(), json);
        if (!type.collation().isBytes()) {
            json.put("collation", type.collation().name());
        }
        if (column.stampsUpdates()) {
            json.put("stampsUpdates", true);
        }
        if (column.widenedAt() > 0) {
            json.put("widenedAt", column.widenedAt());
        }
        return json;
    }

    static Column column(JsonNode json) {
        DataType type = new DataType(
                TypeKind.valueOf(json.get("type").textValue()),
                json.get("length").intValue(),
                json.get("scale").intValue(),
                json.get("unsigned").booleanValue(),
                json.get("hidesZeroFraction").booleanValue(),
                collation(json),
                flavor(json));
        Column.Default defaultValue = json.has("defaultNow")
                ? new Column.Default.CurrentTimestamp()
                : json.has("autoIncrement") ? new Column.Default.AutoIncrement() : new Column.Default.None();
        if (json.has("default")) {
            defaultValue = new Column.Default.Constant(ValueCodec.value(json.get("default")));
        }
        return new Column(
                json.get("id").intValue(),
                json.get("name").textValue(),
                type,
                json.get("nullable").booleanValue(),
                defaultValue,
                json.has("merge") ? Column.Merge.valueOf(json.get("merge").textValue()) : null,
                ValueCodec.value(json.get("fill")),
                json.get("comment").textValue(),
                json.has("stampsUpdates"),
                json.path("widenedAt").asInt(0));
    }

    static Collation collation(JsonNode owner) {
        return owner.has("collation") ? Collation.valueOf(owner.get("collation").textValue()) : Collation.BYTES;
    }

    private static void put(Flavor flavor, ObjectNode json) {
        if (flavor instanceof Flavor.Enumerated choice) {
            json.put("flavor", "enum").set("members", array(choice.members(), JSON::textNode));
        } else if (flavor instanceof Flavor.Bits bits) {
            json.put("flavor", "bit").put("width", bits.width());
        } else if (flavor instanceof Flavor.Sized sized) {
            json.put("flavor", "sized").put("size", sized.size().name());
        } else if (!(flavor instanceof Flavor.Plain)) {
            json.put("flavor", flavor instanceof Flavor.Year ? "year" : "padded");
        }
    }

    private static Flavor flavor(JsonNode json) {
        return switch (json.path("flavor").asText("plain")) {
            case "plain" -> Flavor.PLAIN;
            case "enum" -> new Flavor.Enumerated(list(json.get("members"), JsonNode::textValue));
            case "bit" -> new Flavor.Bits(json.get("width").intValue());
            case "sized" ->
                new Flavor.Sized(Flavor.Size.valueOf(json.get("size").textValue()));
            case "year" -> new Flavor.Year();
            case "padded" -> new Flavor.Padded();
            default -> throw new IllegalArgumentException("unknown type: " + json);
        };
    }
}
