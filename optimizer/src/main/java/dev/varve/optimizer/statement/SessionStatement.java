package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements about a connection or the running server. */
public sealed interface SessionStatement extends Statement {
    record Use(String database) implements SessionStatement {}

    /** SET. SET TRANSACTION arrives as assignments to transaction_isolation and transaction_read_only. */
    record SetVariables(List<SetItem> items) implements SessionStatement {}

    /** SET TRANSACTION without SESSION or GLOBAL. */
    record SetNextTransaction(SetVariables characteristics) implements SessionStatement {}

    record Kill(Expression connectionId, boolean queryOnly) implements SessionStatement {}

    /** PREPARE. Names of prepared statements are in lower case. */
    record Prepare(String name, Expression text) implements SessionStatement {}

    /** EXECUTE, with the names of the user variables after USING. */
    record Execute(String name, List<String> variables) implements SessionStatement {}

    record Deallocate(String name) implements SessionStatement {}

    /** FLUSH TABLES or PRIVILEGES. Nothing is ever waiting to be written or read again, so it only commits. */
    record Flush() implements SessionStatement {}

    /** ADMIN SET FRONTEND CONFIG. */
    record SetConfig(List<Property> settings) implements SessionStatement {}

    sealed interface SetItem {}

    /** A bare word as the value, such as ON, arrives as a text literal. */
    record SystemVariable(String name, boolean global, Expression value) implements SetItem {}

    record SetRole(RoleStatement.Selection roles) implements SessionStatement {}

    record UserVariable(String name, Expression value) implements SetItem {}

    /** SET NAMES, or SET CHARACTER SET. */
    record Names(String charset, @Nullable String collation) implements SetItem {}
}
