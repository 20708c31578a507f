package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.ValueCodec.JSON;
import static dev.varve.frontend.catalog.sql.ValueCodec.array;
import static dev.varve.frontend.catalog.sql.ValueCodec.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The stored JSON form of a routine load and of its bad messages. */
final class RoutineLoadCodec {
    private RoutineLoadCodec() {}

    static JsonNode encode(RoutineLoad load) {
        RoutineLoad.Progress progress = load.progress();
        ObjectNode json = JSON.objectNode()
                .put("tableId", load.tableId())
                .put("table", load.table())
                .put("comment", load.comment())
                .put("topicId", progress.topicId());
        ObjectNode clauses = json.putObject("clauses");
        load.clauses().forEach((clause, text) -> clauses.put(clause.name(), text));
        json.set("properties", array(load.properties(), DefinitionCodec::encode));
        json.set("source", array(load.source(), DefinitionCodec::encode));
        json.set("partitions", array(progress.partitions().entrySet(), each -> JSON.arrayNode()
                .add(each.getKey())
                .add(each.getValue().next())
                .add(each.getValue().end())
                .add(each.getValue().sentMillis())));
        json.set("total", encode(progress.total()));
        return json.set("window", encode(progress.window()));
    }

    static RoutineLoad task(JsonNode json) {
        Map<RoutineLoad.Clause, String> clauses = new EnumMap<>(RoutineLoad.Clause.class);
        json.get("clauses")
                .forEachEntry((clause, text) -> clauses.put(RoutineLoad.Clause.valueOf(clause), text.textValue()));
        SortedMap<Integer, RoutineLoad.Place> partitions = new TreeMap<>();
        json.get("partitions")
                .forEach(each -> partitions.put(
                        each.get(0).intValue(),
                        new RoutineLoad.Place(
                                each.get(1).longValue(),
                                each.get(2).longValue(),
                                each.get(3).longValue())));
        return new RoutineLoad(
                json.get("tableId").longValue(),
                json.get("table").textValue(),
                clauses,
                list(json.get("properties"), DefinitionCodec::property),
                list(json.get("source"), DefinitionCodec::property),
                json.get("comment").textValue(),
                new RoutineLoad.Progress(
                        json.get("topicId").textValue(),
                        partitions,
                        counts(json.get("total")),
                        counts(json.get("window"))));
    }

    private static JsonNode encode(RoutineLoad.Counts counts) {
        return JSON.arrayNode()
                .add(counts.commits())
                .add(counts.messages())
                .add(counts.bytes())
                .add(counts.loadedRows())
                .add(counts.unselectedRows())
                .add(counts.badMessages());
    }

    private static RoutineLoad.Counts counts(JsonNode json) {
        List<Long> all = list(json, JsonNode::longValue);
        return new RoutineLoad.Counts(all.get(0), all.get(1), all.get(2), all.get(3), all.get(4), all.get(5));
    }

    static JsonNode encode(JobNote.BadMessage bad) {
        return JSON.objectNode()
                .put("partition", bad.partition())
                .put("offset", bad.offset())
                .put("error", bad.errorNumber())
                .put("cause", bad.cause())
                .put("start", ValueCodec.base64(bad.start()));
    }

    static JobNote.BadMessage badMessage(Instant at, JsonNode json) {
        return new JobNote.BadMessage(
                at,
                json.get("partition").intValue(),
                json.get("offset").longValue(),
                json.get("error").intValue(),
                json.get("cause").textValue(),
                ValueCodec.bytes(json.get("start")));
    }
}
