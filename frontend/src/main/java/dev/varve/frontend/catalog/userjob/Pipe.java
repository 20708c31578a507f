package dev.varve.frontend.catalog.userjob;

import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.util.List;

/**
 * The task of loading each new file at a path once. Its notes say which files it has met.
 *
 * @param sql its CREATE PIPE, which may hold secrets
 * @param table in the pipe's own database
 * @param properties as they are now
 * @param rest why it stands still, unless that is a failure
 */
public record Pipe(String sql, String table, List<Property> properties, Rest rest) implements UserJob.Task {
    /** The catalog stores these names. */
    public enum Rest {
        NONE,
        SUSPENDED,
        FINISHED
    }

    public Pipe with(Rest next) {
        return new Pipe(sql, table, properties, next);
    }

    @Override
    public String toString() {
        return "a pipe into " + table;
    }
}
