package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.ValueCodec.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.table.Column;
import dev.varve.api.table.ColumnFormula;
import dev.varve.api.type.DataType;

/** The stored JSON form of a column, within a {@link DefinitionCodec definition}. */
final class ColumnCodec {
    private ColumnCodec() {}

    static JsonNode encode(Column column) {

        ObjectNode json = JSON.objectNode().put("id", column.id()).put("name", column.name());
        TypeCodec.put(column.type(), json).put("nullable", column.nullable()).put("comment", column.comment());
        json.set("fill", ValueCodec.encode(column.fill()));
        Column.Merge merge = column.merge();
        if (merge != null) {
            json.put("merge", merge.name());
        }
        if (column.defaultValue() instanceof Column.Default.Constant constant) {
            json.set("default", ValueCodec.encode(constant.value()));
        } else if (column.defaultValue() instanceof Column.Default.CurrentTimestamp) {
            json.put("defaultNow", true);
        } else if (column.defaultValue() instanceof Column.Default.ZeroDate) {
            json.put("defaultZeroDate", true);
        } else if (column.isAutoIncrement()) {
            json.put("autoIncrement", true);
        } else if (column.defaultValue() instanceof Column.Default.Computed computed) {
            json.set("computedDefault", encode(computed.formula()));
        } else if (column.defaultValue() instanceof Column.Default.Generated generated) {
            json.set("generated", encode(generated.formula()).put("stored", generated.stored()));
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
        DataType type = TypeCodec.type(json);
        Column.Default defaultValue = json.has("defaultNow")
                ? new Column.Default.CurrentTimestamp()
                : json.has("autoIncrement") ? new Column.Default.AutoIncrement() : new Column.Default.None();
        if (json.has("default")) {
            defaultValue = new Column.Default.Constant(ValueCodec.value(json.get("default")));
        } else if (json.has("defaultZeroDate")) {
            defaultValue = new Column.Default.ZeroDate();
        } else if (json.has("computedDefault")) {
            defaultValue = new Column.Default.Computed(formula(json.get("computedDefault")));
        } else if (json.has("generated")) {
            defaultValue = new Column.Default.Generated(
                    formula(json.get("generated")),
                    json.get("generated").get("stored").booleanValue());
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

    private static ObjectNode encode(ColumnFormula formula) {
        return JSON.objectNode()
                .put("sql", formula.sql())
                .put("dialect", formula.dialect())
                .put("zone", formula.zoneId())
                .set("words", ValueCodec.array(formula.words(), JSON::textNode));
    }

    private static ColumnFormula formula(JsonNode json) {
        return new ColumnFormula(
                json.get("sql").textValue(),
                ValueCodec.list(json.get("words"), JsonNode::textValue),
                json.get("dialect").textValue(),
                json.get("zone").textValue());
    }
}
