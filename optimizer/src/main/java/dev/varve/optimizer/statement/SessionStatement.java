package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements about a connection or the running server. */
public sealed interface SessionStatement extends Statement {
    record Use(String database) implements SessionStatement {}

    /** SET. SET TRANSACTION arrives as assignments to transaction_isolation and transaction_read_only. */
    record SetVariables(List<SetItem> items) implements SessionStatement {}

    record Kill(long connectionId, boolean queryOnly) implements SessionStatement {}

    /** ADMIN SET FRONTEND CONFIG. */
    record SetConfig(List<Property> settings) implements SessionStatement {}

    sealed interface SetItem {}

    /** A bare word as the value, such as ON, arrives as a text literal. */
    record SystemVariable(String name, boolean global, Expression value) implements SetItem {}

    record UserVariable(String name, Expression value) implements SetItem {}

    /** SET NAMES, or SET CHARACTER SET. */
    record Names(String charset, @Nullable String collation) implements SetItem {}
}
