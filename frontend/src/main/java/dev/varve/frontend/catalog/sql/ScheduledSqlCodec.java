package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.UserJobCodec.instant;
import static dev.varve.frontend.catalog.sql.ValueCodec.JSON;
import static dev.varve.frontend.catalog.sql.ValueCodec.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.Timetable;
import dev.varve.optimizer.snapshot.AccountName;
import java.time.Instant;
import java.util.Optional;

/** The stored JSON form of scheduled SQL and of its runs. */
final class ScheduledSqlCodec {
    private ScheduledSqlCodec() {}

    static JsonNode encode(ScheduledSql sql) {
        Timetable timetable = sql.timetable();
        ScheduledSql.Progress progress = sql.progress();
        ObjectNode json = JSON.objectNode()
                .put("sqlMode", sql.body().sqlMode())
                .put("collation", sql.body().collation())
                .put("starts", timetable.starts().toEpochMilli())
                .put("preserved", sql.preserved())
                .put("comment", sql.comment())
                .put("altered", sql.altered().toEpochMilli())
                .put("running", progress.running())
                .put("succeeded", progress.succeeded())
                .put("failed", progress.failed())
                .put("cutOff", progress.cutOff());
        sql.body().statements().forEach(json.putArray("statements")::add);
        Optional.ofNullable(timetable.every()).ifPresent(every -> json.put("every", every.length())
                .put("unit", every.unit().name()));
        Optional.ofNullable(timetable.ends()).ifPresent(ends -> json.put("ends", ends.toEpochMilli()));
        Optional.ofNullable(progress.next()).ifPresent(next -> json.put("next", next.toEpochMilli()));
        return json;
    }

    static ScheduledSql task(JsonNode json) {
        return new ScheduledSql(
                new ScheduledSql.Body(
                        list(json.get("statements"), JsonNode::textValue),
                        json.get("sqlMode").textValue(),
                        json.get("collation").textValue()),
                new Timetable(
                        instant(json.get("starts")),
                        json.has("every")
                                ? new Timetable.Period(
                                        json.get("every").longValue(),
                                        Timetable.Unit.valueOf(json.get("unit").textValue()))
                                : null,
                        json.has("ends") ? instant(json.get("ends")) : null),
                json.get("preserved").booleanValue(),
                json.get("comment").textValue(),
                instant(json.get("altered")),
                new ScheduledSql.Progress(
                        json.has("next") ? instant(json.get("next")) : null,
                        json.get("running").booleanValue(),
                        json.get("succeeded").longValue(),
                        json.get("failed").longValue(),
                        json.get("cutOff").longValue()));
    }

    static JsonNode encode(JobNote.Run run) {
        return JSON.objectNode()
                .put("due", run.due().toEpochMilli())
                .put("began", run.began().toEpochMilli())
                .put("user", run.account().user())
                .put("host", run.account().host())
                .put("state", run.state().name())
                .put("rows", run.rows())
                .put("errorNumber", run.errorNumber())
                .put("error", run.error());
    }

    static JobNote.Run run(Instant at, JsonNode json) {
        return new JobNote.Run(
                at,
                instant(json.get("due")),
                instant(json.get("began")),
                new AccountName(json.get("user").textValue(), json.get("host").textValue()),
                JobNote.Run.State.valueOf(json.get("state").textValue()),
                json.get("rows").longValue(),
                json.get("errorNumber").intValue(),
                json.get("error").textValue());
    }
}
