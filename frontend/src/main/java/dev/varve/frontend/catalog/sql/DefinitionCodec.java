package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.ValueCodec.JSON;
import static dev.varve.frontend.catalog.sql.ValueCodec.array;
import static dev.varve.frontend.catalog.sql.ValueCodec.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.PartitionExpressions;
import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.snapshot.CalendarUnit;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Lineage;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.Partitioning.Spelling;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableDefinition.Distribution;
import dev.varve.optimizer.snapshot.TableDefinition.Index;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored JSON form of a table's definition. Enum constants are stored by name, so their names are part of the format. */
final class DefinitionCodec {
    private DefinitionCodec() {}

    static JsonNode encode(TableDefinition definition) {
        ObjectNode json = JSON.objectNode()
                .put("keyClause", definition.keyClause())
                .put("orderBy", definition.orderBy())
                .put("comment", definition.comment())
                .put("collation", definition.collation().name())
                .put("nextNumber", definition.nextNumber());
        json.set("constraints", array(definition.constraints(), DefinitionCodec::encode));
        json.set("schema", encode(definition.schema()));
        json.set("partitioning", encode(definition.partitioning()));
        json.set("indexes", array(definition.indexes(), DefinitionCodec::encode));
        json.set("properties", array(definition.properties(), DefinitionCodec::encode));
        if (!definition.lineage().equals(Lineage.NONE)) {
            json.set("lineage", encode(definition.lineage()));
        }
        Distribution distribution = definition.distribution();
        if (distribution != null) {
            json.putObject("distribution").put("buckets", distribution.buckets());
        }
        return json;
    }

    static TableDefinition definition(JsonNode json) {
        return new TableDefinition(
                schema(json.get("schema")),
                partitioning(json.get("partitioning")),
                json.get("keyClause").booleanValue(),
                json.has("distribution")
                        ? new Distribution(optionalInt(json.get("distribution").get("buckets")))
                        : null,
                json.get("orderBy").booleanValue(),
                list(json.get("indexes"), DefinitionCodec::index),
                list(json.get("properties"), DefinitionCodec::property),
                json.get("comment").textValue(),
                json.has("constraints") ? list(json.get("constraints"), DefinitionCodec::constraint) : List.of(),
                TypeCodec.collation(json),
                json.path("nextNumber").asLong(1),
                json.has("lineage") ? lineage(json.get("lineage")) : Lineage.NONE);
    }

    private static JsonNode encode(Lineage lineage) {
        return JSON.objectNode()
                .put("convertedAt", lineage.convertedAt())
                .put("zone", lineage.zone().getId())
                .put("renumberedAt", lineage.renumberedAt())
                .put("borrows", lineage.borrows())
                .set("formerIds", array(lineage.formerIds(), JSON::numberNode));
    }

    private static Lineage lineage(JsonNode json) {
        return new Lineage(
                json.get("convertedAt").intValue(),
                ZoneId.of(json.get("zone").textValue()),
                json.get("renumberedAt").intValue(),
                list(json.get("formerIds"), JsonNode::longValue),
                json.path("borrows").asBoolean());
    }

    private static JsonNode encode(TableSchema schema) {
        ObjectNode json = JSON.objectNode()
                .put("version", schema.version())
                .put("keyModel", schema.keyModel().name())
                .put("sequence", schema.sequenceColumn())
                .put("compression", schema.compression().name());
        json.set("columns", array(schema.columns(), ColumnCodec::encode));
        json.set("key", array(schema.keyColumns(), JSON::numberNode));
        json.set("sort", array(schema.sortColumns(), JSON::numberNode));
        json.set("partition", array(schema.partitionColumns(), JSON::numberNode));
        json.set("hash", array(schema.hashColumns(), JSON::numberNode));
        if (!schema.partitionExpressions().isEmpty()) {
            json.set("expressions", encode(schema.partitionExpressions()));
        }
        return json;
    }

    private static TableSchema schema(JsonNode json) {
        return new TableSchema(
                json.get("version").intValue(),
                list(json.get("columns"), ColumnCodec::column),
                KeyModel.valueOf(json.get("keyModel").textValue()),
                list(json.get("key"), JsonNode::intValue),
                optionalInt(json.get("sequence")),
                list(json.get("sort"), JsonNode::intValue),
                list(json.get("partition"), JsonNode::intValue),
                list(json.get("hash"), JsonNode::intValue),
                TableSchema.Compression.valueOf(json.get("compression").textValue()),
                json.has("expressions") ? expressions(json.get("expressions")) : PartitionExpressions.NONE);
    }

    private static JsonNode encode(PartitionExpressions expressions) {
        return JSON.objectNode().put("zone", expressions.zoneId()).set("parts", array(expressions.parts(), part -> {
            ObjectNode json = TypeCodec.put(part.type(), JSON.objectNode().put("sql", part.sql()));
            PartitionExpressions.Time time = part.time();
            return time == null
                    ? json
                    : json.put("form", time.form().name())
                            .put("format", time.format())
                            .put("unit", time.unit())
                            .put("column", time.columnId());
        }));
    }

    private static PartitionExpressions expressions(JsonNode json) {
        return new PartitionExpressions(
                list(
                        json.get("parts"),
                        part -> new PartitionExpressions.Part(
                                part.get("sql").textValue(),
                                TypeCodec.type(part),
                                !part.has("form")
                                        ? null
                                        : new PartitionExpressions.Time(
                                                PartitionExpressions.Form.valueOf(
                                                        part.get("form").textValue()),
                                                part.get("format").textValue(),
                                                part.get("unit").textValue(),
                                                optionalInt(part.get("column"))))),
                json.get("zone").textValue());
    }

    private static JsonNode encode(Partitioning partitioning) {
        ObjectNode json = JSON.objectNode();
        if (partitioning instanceof Partitioning.AutoRange auto) {
            return json.put("kind", "autoRange")
                    .put("spelling", auto.spelling().name())
                    .put("unit", auto.unit().name())
                    .put("count", auto.count())
                    .put("sliced", auto.sliced());
        } else if (partitioning instanceof Partitioning.AutoList auto) {
            return json.put("kind", "autoList").put("spelling", auto.spelling().name());
        } else if (partitioning instanceof Partitioning.Hashed hashed) {
            return json.put("kind", "hashed")
                    .put("method", hashed.method())
                    .put("operands", hashed.operands())
                    .put("count", hashed.count());
        } else if (partitioning instanceof Partitioning.None) {
            return json.put("kind", "none");
        }
        return json.put("kind", partitioning.isRange() ? "range" : "list");
    }

    private static Partitioning partitioning(JsonNode json) {
        return switch (json.get("kind").textValue()) {
            case "none" -> new Partitioning.None();
            case "range" -> new Partitioning.ManualRange();
            case "list" -> new Partitioning.ManualList();
            case "hashed" ->
                new Partitioning.Hashed(
                        json.get("method").textValue(),
                        json.get("operands").textValue(),
                        json.get("count").intValue());
            case "autoList" ->
                new Partitioning.AutoList(Spelling.valueOf(json.get("spelling").textValue()));
            case "autoRange" ->
                new Partitioning.AutoRange(
                        Spelling.valueOf(json.get("spelling").textValue()),
                        CalendarUnit.valueOf(json.get("unit").textValue()),
                        json.get("count").intValue(),
                        json.get("sliced").booleanValue());
            default -> throw new IllegalArgumentException("unknown partitioning: " + json);
        };
    }

    private static JsonNode encode(Index index) {
        ObjectNode json = JSON.objectNode()
                .put("name", index.name())
                .put("using", index.using())
                .put("comment", index.comment());
        json.set("columns", array(index.columns(), JSON::textNode));
        json.set("properties", array(index.properties(), DefinitionCodec::encode));
        return json;
    }

    private static Index index(JsonNode json) {
        return new Index(
                json.get("name").textValue(),
                list(json.get("columns"), JsonNode::textValue),
                json.get("using").textValue(),
                list(json.get("properties"), DefinitionCodec::property),
                json.get("comment").textValue());
    }

    static JsonNode encode(Property property) {
        return JSON.arrayNode().add(property.name()).add(property.value());
    }

    static Property property(JsonNode json) {
        return new Property(json.get(0).textValue(), json.get(1).textValue());
    }

    private static @Nullable Integer optionalInt(JsonNode json) {
        return json.isNull() ? null : json.intValue();
    }

    private static JsonNode encode(Constraint constraint) {
        ObjectNode json = JSON.objectNode().put("name", constraint.name());
        json.set("columns", array(constraint.columns(), JSON::textNode));
        if (constraint instanceof Constraint.ForeignKey key) {
            json.set("parentColumns", array(key.parentColumns(), JSON::textNode));
            return json.put("kind", "foreign")
                    .put("database", key.parent().database())
                    .put("table", key.parent().name())
                    .put("onDelete", key.onDelete().name())
                    .put("onUpdate", key.onUpdate().name());
        }
        if (constraint instanceof Constraint.Check check) {
            return json.put("kind", "check")
                    .put("condition", check.condition())
                    .put("switchedOff", check.switchedOff());
        }
        return json.put("kind", "unique")
                .set("prefixes", array(((Constraint.Unique) constraint).prefixes(), JSON::numberNode));
    }

    private static Constraint constraint(JsonNode json) {
        String name = json.get("name").textValue();
        List<String> columns = list(json.get("columns"), JsonNode::textValue);
        return switch (json.get("kind").textValue()) {
            case "unique" ->
                json.has("prefixes")
                        ? new Constraint.Unique(name, columns, list(json.get("prefixes"), JsonNode::intValue))
                        : new Constraint.Unique(name, columns);
            case "check" ->
                new Constraint.Check(
                        name,
                        columns,
                        json.get("condition").textValue(),
                        json.get("switchedOff").booleanValue());
            case "foreign" ->
                new Constraint.ForeignKey(
                        name,
                        columns,
                        new TableName(
                                json.get("database").textValue(),
                                json.get("table").textValue()),
                        list(json.get("parentColumns"), JsonNode::textValue),
                        Constraint.Action.valueOf(json.get("onDelete").textValue()),
                        Constraint.Action.valueOf(json.get("onUpdate").textValue()));
            default -> throw new IllegalArgumentException("unknown constraint: " + json);
        };
    }
}
