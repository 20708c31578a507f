package dev.varve.frontend.statement;

import dev.varve.api.type.Value;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Script;
import dev.varve.optimizer.statement.Statement;
import java.util.List;

/** Reads the statements that clients send: the planner's own, and the commands that handlers declare. */
public record StatementParser(Planner planner, List<Command.Syntax<?>> commands) {
    /** Each statement is parsed when it is asked for. Without {@code allowMany}, a second one is a syntax error in the first. */
    public Script parse(String sql, boolean allowMany) {
        return planner.parse(sql, allowMany, commands);
    }

    Statement parse(String sql, List<Value> parameters) {
        return planner.parse(sql, parameters, commands);
    }

    int countParameters(String sql) {
        return planner.countParameters(sql);
    }
}
