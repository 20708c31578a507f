package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.ValueCodec.JSON;
import static dev.varve.frontend.catalog.sql.ValueCodec.array;
import static dev.varve.frontend.catalog.sql.ValueCodec.list;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.Pipe;
import java.time.Instant;

/** The stored JSON form of a pipe and of the files that it has met. */
final class PipeCodec {
    private PipeCodec() {}

    static JsonNode encode(Pipe pipe) {
        return JSON.objectNode()
                .put("sql", pipe.sql())
                .put("table", pipe.table())
                .put("rest", pipe.rest().name())
                .set("properties", array(pipe.properties(), DefinitionCodec::encode));
    }

    static Pipe task(JsonNode json) {
        return new Pipe(
                json.get("sql").textValue(),
                json.get("table").textValue(),
                list(json.get("properties"), DefinitionCodec::property),
                Pipe.Rest.valueOf(json.get("rest").textValue()));
    }

    static JsonNode encode(JobNote.PipeFile file) {
        return JSON.objectNode()
                .put("url", file.url())
                .put("version", file.version())
                .put("size", file.size())
                .put("modified", file.modified().toEpochMilli())
                .put("began", file.began().toEpochMilli())
                .put("error", file.error())
                .put("wasLoaded", file.wasLoaded());
    }

    static JobNote.PipeFile file(Instant at, JsonNode json) {
        return new JobNote.PipeFile(
                at,
                json.get("url").textValue(),
                json.get("version").textValue(),
                json.get("size").longValue(),
                UserJobCodec.instant(json.get("modified")),
                UserJobCodec.instant(json.get("began")),
                json.get("error").textValue(),
                json.get("wasLoaded").booleanValue());
    }
}
