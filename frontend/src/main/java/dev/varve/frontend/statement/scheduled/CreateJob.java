package dev.varve.frontend.statement.scheduled;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Words;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.Timetable;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import java.util.List;

/** Doris' {@code CREATE JOB name ON SCHEDULE ... DO statement}. */
record CreateJob(TableName job, WrittenSchedule schedule, String comment, List<String> body) implements Command {
    static final Syntax<CreateJob> SYNTAX = new Syntax<>(CreateJob.class, List.of("CREATE", "JOB"), CreateJob::read);

    private static CreateJob read(Words in) {
        TableName job = in.tableName();
        if (in.at("PROPERTIES") || in.accept("ON", "STREAMING")) {
            throw VarveException.notSupported(
                    "CREATE JOB with PROPERTIES or ON STREAMING; use a pipe, or varve import --follow");
        }
        in.expect("ON", "SCHEDULE");
        WrittenSchedule schedule = WrittenSchedule.read(in);
        String comment = in.accept("COMMENT") ? in.string() : "";
        in.expect("DO");
        return new CreateJob(job, schedule, comment, Bodies.read(in));
    }

    static ControlHandler<CreateJob> handler(Definitions definitions) {
        return (statement, scope) -> {
            Request request = scope.beforeDefinition();
            String database = Definitions.authorize(statement.job, request);
            Timetable timetable = definitions.times().of(statement.schedule, true, request);
            if (timetable.isOver(Times.now(request))) {
                throw ErrorCode.WRONG_VALUE.error(
                        "The job's time is in the past; to run it now, write AT CURRENT_TIMESTAMP");
            }
            ScheduledSql sql = definitions.task(statement.body, timetable, true, statement.comment, request);
            if (!definitions.create(database, statement.job.name(), request.asOwner(), sql, true)) {
                throw Definitions.taken(statement.job.name());
            }
        };
    }
}
