package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.ValueCodec.JSON;
import static dev.varve.frontend.catalog.sql.ValueCodec.array;
import static dev.varve.frontend.catalog.sql.ValueCodec.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.TypeKind;

/** The stored JSON form of a type: the name of its kind, its parameters, and the types that it holds. A new kind needs nothing here. */
final class TypeCodec {
    private TypeCodec() {}

    /** Adds a type's fields to those of a column or an element. */
    static ObjectNode put(DataType type, ObjectNode json) {
        json.put("type", type.kind().name())
                .put("length", type.length())
                .put("scale", type.scale())
                .put("unsigned", type.unsigned())
                .put("hidesZeroFraction", type.hidesZeroFraction());
        put(type.flavor(), json);
        if (!type.collation().isBytes()) {
            json.put("collation", type.collation().name());
        }
        if (!type.elements().isEmpty()) {
            json.set(
                    "elements",
                    array(
                            type.elements(),
                            element -> put(element.type(), JSON.objectNode().put("name", element.name()))));
        }
        return json;
    }

    static DataType type(JsonNode json) {
        return new DataType(
                TypeKind.valueOf(json.get("type").textValue()),
                json.get("length").intValue(),
                json.get("scale").intValue(),
                json.get("unsigned").booleanValue(),
                json.get("hidesZeroFraction").booleanValue(),
                collation(json),
                flavor(json),
                list(
                        json.path("elements"),
                        element -> new DataType.Element(element.get("name").textValue(), type(element))));
    }

    static Collation collation(JsonNode owner) {
        return owner.has("collation") ? Collation.valueOf(owner.get("collation").textValue()) : Collation.BYTES;
    }

    private static void put(Flavor flavor, ObjectNode json) {
        if (flavor instanceof Flavor.Enumerated choice) {
            json.put("flavor", "enum").set("members", array(choice.members(), JSON::textNode));
        } else if (flavor instanceof Flavor.Subset set) {
            json.put("flavor", "set").set("members", array(set.members(), JSON::textNode));
        } else if (flavor instanceof Flavor.FixedReal real) {
            json.put("flavor", real.single() ? "float" : "double");
        } else if (flavor instanceof Flavor.ZeroFilled filled) {
            json.put("flavor", "zerofill").put("width", filled.width());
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
            case "set" -> new Flavor.Subset(list(json.get("members"), JsonNode::textValue));
            case "float" -> new Flavor.FixedReal(true);
            case "double" -> new Flavor.FixedReal(false);
            case "zerofill" -> new Flavor.ZeroFilled(json.get("width").intValue());
            case "year" -> new Flavor.Year();
            case "padded" -> new Flavor.Padded();
            default -> throw new IllegalArgumentException("unknown type: " + json);
        };
    }
}
