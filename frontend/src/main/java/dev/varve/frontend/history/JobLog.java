package dev.varve.frontend.history;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.ErrorCode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs slow jobs, and those that failed through no fault of their user. Each is one line of JSON, whatever its text holds. */
final class JobLog {
    private static final Logger SLOW = LoggerFactory.getLogger("dev.varve.SlowQuery");
    private static final Logger FAILED = LoggerFactory.getLogger("dev.varve.FailedQuery");

    private JobLog() {}

    static void write(Job.Report job, boolean slow) {
        if (slow) {
            SLOW.info("{}", line(job));
        } else if (job.failure() != null && job.failure().code().kind() != ErrorCode.Kind.USER) {
            FAILED.warn("{}", line(job));
        }
    }

    private static ObjectNode line(Job.Report job) {
        ObjectNode line = JsonNodeFactory.instance
                .objectNode()
                .put("query_id", job.id())
                .put("connection_id", job.origin().connectionId())
                .put("user", job.origin().account().user())
                .put("host", job.origin().host())
                .put("db", job.origin().database())
                .put("state", job.state().name())
                .put("duration_ms", job.took().toMillis())
                .put("queued_ms", job.queued().toMillis())
                .put("rows", job.rows());
        if (job.load() != null) {
            line.put("table", job.load().database() + "." + job.load().table())
                    .put("label", job.load().label());
        }
        if (job.failure() != null) {
            line.put("error_code", job.failure().code().number())
                    .put("error", job.failure().message());
        }
        return job.statement() == null
                ? line
                : line.put("statement", job.statement().shown());
    }
}
