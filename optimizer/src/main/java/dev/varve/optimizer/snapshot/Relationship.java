package dev.varve.optimizer.snapshot;

import dev.varve.api.table.Column;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A foreign key in one snapshot. Each row of the child that has no NULL in its columns needs a row of the parent with equal values.
 * The parent is found by name, and may be missing: a dump makes its tables in any order.
 */
public record Relationship(Table child, Constraint.ForeignKey key, Optional<Table> parent) {
    public static Relationship of(CatalogSnapshot snapshot, Table child, Constraint.ForeignKey key) {
        return new Relationship(
                child,
                key,
                snapshot.findTable(parentDatabase(child, key), key.parent().name()));
    }

    /** The foreign keys that a table declares. */
    public static List<Relationship> from(CatalogSnapshot snapshot, Table child) {
        return child.definition().foreignKeys().stream()
                .map(key -> of(snapshot, child, key))
                .toList();
    }

    /** The foreign keys that name a table, its own too. */
    public static List<Relationship> to(CatalogSnapshot snapshot, Table parent) {
        return snapshot.tables()
                .filter(child -> !child.definition().constraints().isEmpty())
                .flatMap(child -> child.definition().foreignKeys().stream()
                        .filter(key -> key.parent().name().equals(parent.name())
                                && parentDatabase(child, key).equals(parent.database()))
                        .map(key -> of(snapshot, child, key)))
                .toList();
    }

    private static String parentDatabase(Table child, Constraint.ForeignKey key) {
        return Objects.requireNonNullElse(key.parent().database(), child.database());
    }

    public List<Column> childColumns() {
        return key.columns().stream()
                .map(name -> child.schema().find(name).orElseThrow())
                .toList();
    }

    /** Fewer than the child's if the parent lacks some, or is missing. No row is a parent then. */
    public List<Column> parentColumns() {
        return parent.stream()
                .flatMap(table -> key.parentColumns().stream().flatMap(name -> table.schema().find(name).stream()))
                .toList();
    }

    public boolean isResolved() {
        return parentColumns().size() == key.columns().size();
    }

    public boolean isWithinOneTable() {
        return parent.filter(table -> table.id() == child.id()).isPresent();
    }
}
