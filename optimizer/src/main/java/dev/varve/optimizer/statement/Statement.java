package dev.varve.optimizer.statement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One SQL statement. An empty list of names means that the clause was left out. */
public sealed interface Statement
        permits Statement.Select,
                Statement.Assigning,
                Statement.Locking,
                Statement.Timed,
                Statement.Acting,
                Statement.Counting,
                Statement.Do,
                Statement.Temporary,
                Statement.Hinted,
                Statement.Explain,
                Statement.TraceViews,
                Statement.Nothing,
                Statement.Backup,
                Command,
                FileStatement,
                Write,
                Ddl,
                TransactionStatement,
                Show,
                SessionStatement {
    record Select(Query query) implements Statement {}

    /**
     * A query that sets user variables. Its last columns, one for each variable, are not sent: their values in the last
     * row become the variables'. With {@code into}, it has no other column, sends no result set and may give one row at most.
     */
    record Assigning(Query query, List<String> variables, boolean into) implements Statement {}

    /**
     * A query with FOR UPDATE or FOR SHARE.
     *
     * @param statement the same without that clause
     * @param waits false for NOWAIT
     */
    record Locking(Statement statement, Query query, boolean shared, boolean waits) implements Statement {}

    /** A statement of one row that calls functions with effects. They are called first, in order, and it reads each result from a variable. */
    record Acting(List<Effect> effects, Statement statement) implements Statement {}

    /** One such call. No statement can spell the name of its {@code variable}. */
    record Effect(Kind kind, List<Expression> arguments, String variable) {
        public enum Kind {
            SLEEP(1),
            GET_LOCK(2),
            RELEASE_LOCK(1),
            RELEASE_ALL_LOCKS(0),
            IS_FREE_LOCK(1),
            IS_USED_LOCK(1);

            public final int arguments;

            Kind(int arguments) {
                this.arguments = arguments;
            }
        }
    }

    /** A query with SQL_CALC_FOUND_ROWS, and that query without its LIMIT. */
    record Counting(Statement statement, Query unlimited) implements Statement {}

    /** CREATE TABLE or DROP TABLE, with the word TEMPORARY. */
    record Temporary(Ddl statement) implements Statement {}

    /** Computes some values, and sends none. */
    record Do(List<Expression> values) implements Statement {}

    /** A query with a MAX_EXECUTION_TIME hint. */
    record Timed(Statement query, long millis) implements Statement {}

    /** A statement with SET_VAR hints, which hold only while it runs. */
    record Hinted(Statement statement, SessionStatement.SetVariables settings) implements Statement {}

    /** With {@code analyze}, the query is run. */
    record Explain(Query query, boolean analyze) implements Statement {}

    /** Asks which materialized views a query would use, and why not the others. */
    record TraceViews(Query query) implements Statement {}

    /** Asks for the bytes of a file of the store, or of the catalog if {@code file} is null. */
    record Backup(@Nullable String file) implements Statement {}

    /** Only a comment, or a request for what holds anyway. */
    record Nothing() implements Statement {}
}
