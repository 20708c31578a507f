package dev.varve.optimizer.statement;

/** One SQL statement. An empty list of names means that the clause was left out. */
public sealed interface Statement
        permits Statement.Select, Statement.Explain, Statement.Nothing, Insert, Ddl, Show, SessionStatement {
    record Select(Query query) implements Statement {}

    record Explain(Query query) implements Statement {}

    /** Only a comment. */
    record Nothing() implements Statement {}
}
