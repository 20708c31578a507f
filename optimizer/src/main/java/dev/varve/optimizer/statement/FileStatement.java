package dev.varve.optimizer.statement;

/** The statements about files outside the store. */
public sealed interface FileStatement extends Statement {
    /** {@code DESC FILES(...)} and {@code DESC FUNCTION S3(...)}. */
    record Describe(FileCall files) implements FileStatement {}

    /** {@code INSERT INTO FILES(...) SELECT ...}. */
    record Unload(FileCall files, Query query) implements FileStatement {}
}
