package dev.varve.frontend.statement.system;

import static java.util.Objects.requireNonNull;

import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.userjob.JobNote.Run;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.statement.Privilege;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listings of scheduled SQL and of its runs, with StarRocks' columns and with Doris'. */
record TaskTables(Request request) {
    /** A run that is {@code pending} is due, and has not begun. */
    private record Listed(NamedSchedule of, long number, Run run, boolean pending) {
        @Nullable
        Instant ended() {
            return run.state() == Run.State.RUNNING ? null : run.at();
        }
    }

    MemoryTable tasks() {
        ZoneId zone = request.planning().zone();
        return new TableBuilder<NamedSchedule>()
                .text("TASK_NAME", each -> each.job().name())
                .time("CREATE_TIME", zone, each -> each.job().created())
                .text("SCHEDULE", NamedSchedule::schedule)
                .always("default_catalog", "CATALOG")
                .text("DATABASE", each -> each.database().name())
                .longText("DEFINITION", NamedSchedule::definition)
                .text("CREATOR", NamedSchedule::definer)
                .text("STATE", each -> state(each, "ACTIVE", "PAUSE"))
                .number("JOB_ID", each -> each.job().id())
                .text("REASON", each -> each.job().status().reason())
                .time(
                        "NEXT_RUN_TIME",
                        zone,
                        each -> each.job().state() == UserJob.State.RUNNING
                                ? each.sql().progress().next()
                                : null)
                .time("LAST_RUN_TIME", zone, each -> each.lastRun()
                        .map(Run::began)
                        .orElse(null))
                .text(
                        "LAST_RUN_STATE",
                        each -> each.lastRun().map(run -> state(run, "FAILED")).orElse(null))
                .time("LAST_ERROR_TIME", zone, each -> lastFailure(each)
                        .map(Run::at)
                        .orElse(null))
                .longText(
                        "LAST_ERROR", each -> lastFailure(each).map(this::error).orElse(null))
                .build(all());
    }

    MemoryTable taskRuns() {
        ZoneId zone = request.planning().zone();
        return new TableBuilder<Listed>()
                .text("QUERY_ID", each -> each.of().job().id() + "-" + each.number())
                .text("TASK_NAME", each -> each.of().job().name())
                .time("CREATE_TIME", zone, each -> each.run().due())
                .time("FINISH_TIME", zone, Listed::ended)
                .text("STATE", each -> each.pending() ? "PENDING" : state(each.run(), "FAILED"))
                .always("default_catalog", "CATALOG")
                .text("DATABASE", each -> each.of().database().name())
                .longText(
                        "DEFINITION",
                        each -> each.run().began().isBefore(each.of().sql().altered())
                                ? null
                                : each.of().definition())
                .number("ERROR_CODE", each -> each.run().errorNumber())
                .longText("ERROR_MESSAGE", each -> error(each.run()))
                .text("PROGRESS", each -> each.run().state() == Run.State.SUCCEEDED ? "100%" : "0%")
                .number("JOB_ID", each -> each.of().job().id())
                .time(
                        "PROCESS_TIME",
                        zone,
                        each -> each.pending() ? null : each.run().began())
                .number(
                        "AFFECTED_ROWS",
                        each -> each.run().state() == Run.State.SUCCEEDED
                                ? each.run().rows()
                                : null)
                .build(Stream.concat(runs(), pending()));
    }

    MemoryTable insertJobs() {
        return new TableBuilder<NamedSchedule>()
                .number("Id", each -> each.job().id())
                .text("Name", each -> each.job().name())
                .text("Definer", each -> each.job().owner().account().user())
                .text("ExecuteType", each -> each.sql().timetable().every() == null ? "ONE_TIME" : "RECURRING")
                .text("RecurringStrategy", each -> each.schedule().replace("'", ""))
                .text("Status", each -> state(each, "RUNNING", "PAUSED"))
                .longText("ExecuteSql", NamedSchedule::definition)
                .time("CreateTime", request.planning().zone(), each -> each.job()
                        .created())
                .number("SucceedTaskCount", each -> each.sql().progress().succeeded())
                .number("FailedTaskCount", each -> each.sql().progress().failed())
                .number("CanceledTaskCount", each -> each.sql().progress().cutOff())
                .text("Comment", each -> each.sql().comment())
                .build(all());
    }

    MemoryTable insertTasks() {
        ZoneId zone = request.planning().zone();
        return new TableBuilder<Listed>()
                .number("TaskId", Listed::number)
                .number("JobId", each -> each.of().job().id())
                .text("JobName", each -> each.of().job().name())
                .always(null, "Label")
                .text("Status", each -> state(each.run(), "CANCELED"))
                .longText("ErrorMsg", each -> error(each.run()))
                .time("CreateTime", zone, each -> each.run().due())
                .time("StartTime", zone, each -> each.run().began())
                .time("FinishTime", zone, Listed::ended)
                .always(null, "TrackingUrl")
                .text(
                        "LoadStatistic",
                        each -> each.run().state() == Run.State.SUCCEEDED
                                ? "{\"AffectedRows\":" + each.run().rows() + "}"
                                : null)
                .text("User", each -> each.run().account().user())
                .build(runs());
    }

    private Stream<NamedSchedule> all() {
        return NamedSchedule.all(request.view().state(), request.view().access());
    }

    /** Whoever submits a task and finds no run of it would take it for gone, and not wait for it. */
    private Stream<Listed> pending() {
        Instant now = request.planning().now();
        return all().filter(each -> each.job().state() == UserJob.State.RUNNING
                        && each.sql().timetable().every() == null
                        && each.sql().isDue(now))
                .map(each -> new Listed(
                        each,
                        0,
                        new Run(
                                now,
                                requireNonNull(each.sql().progress().next()),
                                now,
                                each.job().owner().account(),
                                Run.State.RUNNING,
                                0,
                                0,
                                ""),
                        true));
    }

    private Stream<Listed> runs() {
        return all().flatMap(each -> each.notes().entrySet().stream()
                .map(note -> new Listed(each, note.getKey(), (Run) note.getValue(), false)));
    }

    private static Optional<Run> lastFailure(NamedSchedule each) {
        return each.notes().values().stream()
                .map(Run.class::cast)
                .filter(run -> run.errorNumber() != 0)
                .reduce((earlier, later) -> later);
    }

    /** A message may quote rows that only the run's account could read. */
    private @Nullable String error(Run run) {
        Access access = request.view().access();
        if (run.errorNumber() == 0) {
            return null;
        }
        return run.account().equals(access.name()) || access.has(Privilege.SUPER)
                ? run.error()
                : "Error " + run.errorNumber() + "; only the run's own account and SUPER see its message";
    }

    private static String state(NamedSchedule each, String active, String paused) {
        return each.sql().isFinished() ? "FINISHED" : each.job().state() == UserJob.State.RUNNING ? active : paused;
    }

    private static String state(Run run, String cutOff) {
        return switch (run.state()) {
            case RUNNING -> "RUNNING";
            case SUCCEEDED -> "SUCCESS";
            case FAILED -> "FAILED";
            case CUT_OFF -> cutOff;
        };
    }
}
