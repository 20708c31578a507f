package dev.varve.optimizer.function;

import dev.varve.api.VarveException;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.rex.Notation;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.statement.Statement;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** Functions that tell of the session. They are constants by the time a query is bound. */
final class SessionFunctions {
    private SessionFunctions() {}

    static void declare(Functions all) {
        declare(all, "DATABASE, SCHEMA", session -> Rex.of(session.database()));
        declare(all, "USER, SESSION_USER, SYSTEM_USER", session -> Rex.of(session.user()));
        declare(all, "CURRENT_USER", session -> Rex.of(session.account()));
        declare(
                all,
                "VERSION, CURRENT_VERSION",
                session -> Rex.constant(session.systemVariable("version", true), Notation.PLAIN));
        declare(all, "CONNECTION_ID", session -> Rex.of(session.connectionId()));
        declare(all, "ROW_COUNT", session -> Rex.of(session.lastRowCount()));
        declare(all, "FOUND_ROWS", session -> Rex.of(session.foundRows()));
        for (Statement.Effect.Kind kind : Statement.Effect.Kind.values()) {
            // The parser takes these calls out of a statement.
            all.scalar(
                            kind.name(),
                            kind == Statement.Effect.Kind.SLEEP
                                    ? "seconds"
                                    : List.of("", "name", "name, seconds").get(kind.arguments),
                            call -> {
                                throw VarveException.notSupported(kind + " here");
                            })
                    .note("Only in a SELECT, DO or SET without tables.");
        }
        declare(all, "CURRENT_ROLE", session -> Rex.of(session.roles()));
        all.scalar("LAST_INSERT_ID", "[column]", call -> {
                    if (call.size() > 0) {
                        throw VarveException.notSupported(
                                "LAST_INSERT_ID(value), other than as id = LAST_INSERT_ID(id) in ON DUPLICATE KEY UPDATE");
                    }
                    return Rex.constant(
                            call.context().session().systemVariable("last_insert_id", false), Notation.PLAIN);
                })
                .note("With a column only as `id = LAST_INSERT_ID(id)` in `ON DUPLICATE KEY UPDATE`.");
    }

    private static void declare(Functions all, String names, Function<PlanContext, RexNode> answer) {
        all.scalar(names, "", call -> answer.apply(call.context().session()));
    }
}
