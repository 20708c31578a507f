package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import java.util.List;

/** The statements about files outside the store. */
public sealed interface FileStatement extends Statement {
    /** {@code DESC FILES(...)} and {@code DESC FUNCTION S3(...)}. */
    record Describe(FileCall files) implements FileStatement {}

    /** {@code INSERT INTO FILES(...) SELECT ...}. */
    record Unload(FileCall files, Query query) implements FileStatement {}

    /**
     * {@code CREATE PIPE name AS INSERT ... SELECT ... FROM FILES(...)}.
     *
     * @param files the one call in its query
     * @param text the whole statement, with its secrets
     */
    record CreatePipe(
            TableName pipe,
            boolean orReplace,
            boolean ifNotExists,
            List<TableDefinition.Property> properties,
            Insert insert,
            FileCall files,
            String text)
            implements FileStatement {
        @Override
        public String toString() {
            return "CREATE PIPE " + pipe;
        }
    }
}
