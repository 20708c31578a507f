package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.ValueCodec.JSON;
import static dev.varve.frontend.catalog.sql.ValueCodec.array;
import static dev.varve.frontend.catalog.sql.ValueCodec.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.optimizer.parse.StoredViews;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.CalendarUnit;
import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** The stored JSON form of a view's definition. */
final class ViewCodec {
    private ViewCodec() {}

    static JsonNode encode(View view) {
        ObjectNode json = JSON.objectNode()
                .put("sql", view.sql())
                .put("definerUser", view.definer().user())
                .put("definerHost", view.definer().host())
                .put("asInvoker", view.asInvoker())
                .put("collation", view.collation().name())
                .put("dialect", view.dialect().name());
        json.set("columns", array(view.columns(), JSON::textNode));
        json.set("selected", array(view.selected(), JSON::textNode));
        json.set("sources", array(List.copyOf(view.sources().entrySet()), source -> JSON.objectNode()
                .put("database", source.getKey().database())
                .put("name", source.getKey().name())
                .set("columns", array(source.getValue(), JSON::textNode))));
        if (view.isMaterialized()) {
            json.set("materialization", encode(view.materialized()));
        }
        return json;
    }

    static View view(String database, String name, Instant created, JsonNode json) {
        String stored = json.get("sql").textValue();
        String sql = json.has("collation") ? stored : StoredViews.upgraded(stored);
        // An upgraded query has other labels of its own.
        return new View(
                database,
                name,
                created,
                sql,
                list(json.get("columns"), JsonNode::textValue),
                sql.equals(stored) ? list(json.get("selected"), JsonNode::textValue) : List.of(),
                list(
                                json.path("sources"),
                                source -> Map.entry(
                                        new TableName(
                                                source.get("database").textValue(),
                                                source.get("name").textValue()),
                                        list(source.get("columns"), JsonNode::textValue)))
                        .stream()
                        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)),
                new AccountName(
                        json.get("definerUser").textValue(),
                        json.get("definerHost").textValue()),
                json.get("asInvoker").booleanValue(),
                TypeCodec.collation(json),
                SqlDialect.valueOf(json.path("dialect").asText(SqlDialect.MYSQL.name())),
                json.has("materialization") ? materialization(json.get("materialization")) : null);
    }

    private static JsonNode encode(Materialization how) {
        ObjectNode json = JSON.objectNode()
                .put("id", how.id())
                .put("lags", how.lags())
                .put("timeZone", how.timeZone())
                .put("active", how.active())
                .put("comment", how.comment())
                .put("clauses", how.clauses())
                .put("rollupOf", how.rollupOf());
        Optional.ofNullable(how.refreshed()).ifPresent(time -> json.put("refreshed", time.toEpochMilli()));
        if (how.refresh() instanceof Materialization.Every every) {
            json.putObject("every")
                    .put("count", every.count())
                    .put("unit", every.unit().name())
                    .put("start", Objects.toString(every.start(), null));
        }
        return json.set("properties", array(how.properties(), property -> JSON.objectNode()
                .put("name", property.name())
                .put("value", property.value())));
    }

    private static Materialization materialization(JsonNode json) {
        JsonNode every = json.path("every");
        Materialization.Refresh refresh = json.has("every")
                ? new Materialization.Every(
                        every.get("count").intValue(),
                        CalendarUnit.valueOf(every.get("unit").textValue()),
                        every.hasNonNull("start")
                                ? LocalDateTime.parse(every.get("start").textValue())
                                : null)
                : json.get("lags").booleanValue() ? new Materialization.Manual() : new Materialization.Always();
        return new Materialization(
                json.get("id").longValue(),
                refresh,
                json.get("timeZone").textValue(),
                json.get("active").booleanValue(),
                json.has("refreshed")
                        ? Instant.ofEpochMilli(json.get("refreshed").longValue())
                        : null,
                list(
                        json.get("properties"),
                        property -> new Property(
                                property.get("name").textValue(),
                                property.get("value").textValue())),
                json.get("comment").textValue(),
                json.get("clauses").textValue(),
                json.get("rollupOf").textValue());
    }
}
