package dev.varve.optimizer.function;

import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.rex.Notation;
import dev.varve.optimizer.rex.Rex;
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
        // There are no roles.
        declare(all, "CURRENT_ROLE", session -> Rex.of("NONE"));
        // No column can be AUTO_INCREMENT, so no id has ever been generated.
        declare(all, "LAST_INSERT_ID", session -> Rex.of(0));
    }

    private static void declare(Functions all, String names, Function<PlanContext, RexNode> answer) {
        all.scalar(names, "", call -> answer.apply(call.context().session()));
    }
}
