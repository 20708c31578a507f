package dev.varve.frontend.statement.system;

import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.job.JobStatus;
import dev.varve.frontend.job.Jobs;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.statement.Privilege;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Function;

/** The table of information_schema with a row for each background job. Errors name tables, so its rows take the PROCESS privilege. */
final class JobTable {
    static final String NAME = "BACKGROUND_JOBS";

    private JobTable() {}

    static MemoryTable of(Jobs jobs, Access access, ZoneId zone) {
        return new TableBuilder<JobStatus>()
                .text("JOB_NAME", JobStatus::name)
                .text("STATE", job -> job.state().name())
                .text("RUNS_ON", job -> job.leased() ? "LEADER" : "EACH FRONTEND")
                .number("INTERVAL_MS", job -> job.interval().toMillis())
                .number("RUNS", JobStatus::runs)
                .number("FAILURES_IN_A_ROW", JobStatus::failuresInARow)
                .time("LAST_START_TIME", zone, JobStatus::lastStart)
                .time("LAST_SUCCESS_TIME", zone, JobStatus::lastSuccess)
                .time("NEXT_RUN_TIME", zone, job -> isScheduled(job) ? job.nextRun() : null)
                .time("LAST_ERROR_TIME", zone, ofFailure(JobStatus.Failure::at))
                .number("LAST_ERROR_CODE", ofFailure(failure -> failure.code().number()))
                .longText("LAST_ERROR_MESSAGE", ofFailure(JobStatus.Failure::message))
                .build(jobs.statuses().stream().filter(job -> access.has(Privilege.PROCESS)));
    }

    private static boolean isScheduled(JobStatus job) {
        return job.state() == JobStatus.State.IDLE || job.state() == JobStatus.State.BACKING_OFF;
    }

    private static <V> TableBuilder.Cell<JobStatus, V> ofFailure(Function<JobStatus.Failure, V> part) {
        return job -> Optional.ofNullable(job.lastFailure()).map(part).orElse(null);
    }
}
