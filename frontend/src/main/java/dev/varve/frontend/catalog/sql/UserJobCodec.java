package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.ValueCodec.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.Pipe;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.time.Instant;

/** The stored JSON form of users' jobs and their notes. Each kind of task has a codec of its own. */
final class UserJobCodec {
    private UserJobCodec() {}

    static JsonNode encode(UserJob job) {
        ObjectNode json = JSON.objectNode()
                .put("user", job.owner().account().user())
                .put("host", job.owner().account().host())
                .put("zone", job.owner().timeZone())
                .put("dialect", job.owner().dialect().name())
                .put("created", job.created().toEpochMilli())
                .put("revision", job.revision())
                .put("version", job.version())
                .put("state", job.state().name())
                .put("since", job.status().since().toEpochMilli())
                .put("reason", job.status().reason());
        if (job.task() instanceof ScheduledSql sql) {
            return json.set("scheduledSql", ScheduledSqlCodec.encode(sql));
        }
        return job.task() instanceof Pipe pipe
                ? json.set("pipe", PipeCodec.encode(pipe))
                : json.set("routineLoad", RoutineLoadCodec.encode((RoutineLoad) job.task()));
    }

    static UserJob job(long id, long databaseId, String name, JsonNode json) {
        return new UserJob(
                id,
                databaseId,
                name,
                new UserJob.Owner(
                        new AccountName(
                                json.get("user").textValue(), json.get("host").textValue()),
                        json.get("zone").textValue(),
                        SqlDialect.valueOf(json.get("dialect").textValue())),
                instant(json.get("created")),
                json.get("revision").longValue(),
                json.get("version").longValue(),
                new UserJob.Status(
                        UserJob.State.valueOf(json.get("state").textValue()),
                        instant(json.get("since")),
                        json.get("reason").textValue()),
                task(json));
    }

    private static UserJob.Task task(JsonNode json) {
        if (json.has("scheduledSql")) {
            return ScheduledSqlCodec.task(json.get("scheduledSql"));
        }
        return json.has("pipe") ? PipeCodec.task(json.get("pipe")) : RoutineLoadCodec.task(json.get("routineLoad"));
    }

    static JsonNode encode(JobNote note) {
        ObjectNode json = JSON.objectNode().put("at", note.at().toEpochMilli());
        if (note instanceof JobNote.Run run) {
            return json.set("run", ScheduledSqlCodec.encode(run));
        }
        return note instanceof JobNote.PipeFile file
                ? json.set("pipeFile", PipeCodec.encode(file))
                : json.set("badMessage", RoutineLoadCodec.encode((JobNote.BadMessage) note));
    }

    static JobNote note(JsonNode json) {
        Instant at = instant(json.get("at"));
        if (json.has("run")) {
            return ScheduledSqlCodec.run(at, json.get("run"));
        }
        return json.has("pipeFile")
                ? PipeCodec.file(at, json.get("pipeFile"))
                : RoutineLoadCodec.badMessage(at, json.get("badMessage"));
    }

    static Instant instant(JsonNode millis) {
        return Instant.ofEpochMilli(millis.longValue());
    }
}
