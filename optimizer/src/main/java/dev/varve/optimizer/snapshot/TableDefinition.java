package dev.varve.optimizer.snapshot;

import dev.varve.api.table.TableSchema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE TABLE said, checked.
 *
 * @param keyClause whether the key was written, rather than left to default
 * @param distribution null when the clause was left out; its columns are the schema's hash columns
 * @param orderBy whether the schema's sort columns come from an ORDER BY clause
 * @param properties as written, in order
 */
public record TableDefinition(
        TableSchema schema,
        Partitioning partitioning,
        boolean keyClause,
        @Nullable Distribution distribution,
        boolean orderBy,
        List<Index> indexes,
        List<Property> properties,
        String comment) {
    /** A null count is AUTO or left out. */
    public record Distribution(@Nullable Integer buckets) {}

    /** Kept and shown; it has no effect. */
    public record Index(
            String name, List<String> columns, @Nullable String using, List<Property> properties, String comment) {}

    public record Property(String name, String value) {}

    public Optional<String> property(String name) {
        return properties.stream()
                .filter(property -> property.name().equalsIgnoreCase(name))
                .map(Property::value)
                .findFirst();
    }

    public TableDefinition with(TableSchema next) {
        return new TableDefinition(next, partitioning, keyClause, distribution, orderBy, indexes, properties, comment);
    }
}
