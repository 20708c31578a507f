package dev.varve.client.binlog;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a statement in the binlog does to the tables and views of one database. */
public sealed interface Ddl {
    /** The tables and views whose rows or columns it may change. */
    default Set<String> names() {
        return Set.of();
    }

    enum Plain implements Ddl {
        NOTHING,
        DROPS_DATABASE,
        /** An INSERT or the like, which is logged in place of its rows. */
        WRITES_ROWS
    }

    /** Only MySQL knows what these are afterwards. */
    record Opaque(@Override Set<String> names) implements Ddl {}

    record Drop(@Override Set<String> names) implements Ddl {}

    /** CREATE TABLE IF NOT EXISTS, which MySQL logs even if it does nothing. */
    record Ensure(String table) implements Ddl {
        @Override
        public Set<String> names() {
            return Set.of(table);
        }
    }

    record Truncate(String table) implements Ddl {
        @Override
        public Set<String> names() {
            return Set.of(table);
        }
    }

    /** One after the other. */
    record Rename(List<Move> moves) implements Ddl {
        @Override
        public Set<String> names() {
            return moves.stream()
                    .flatMap(move -> Stream.of(move.from(), move.to()))
                    .collect(Collectors.toSet());
        }
    }

    record Move(String from, String to) {}

    /** Changes of columns, and dropped constraints, which may be foreign keys. */
    record Alter(String table, List<ColumnChange> columns, Set<String> droppedConstraints) implements Ddl {
        @Override
        public Set<String> names() {
            return Set.of(table);
        }
    }

    /**
     * An action that gives stored rows the same values in Varve as in MySQL, provided that it does not convert them.
     *
     * @param from the column's name before; null if it is added
     * @param to its name after; null if it is dropped
     */
    record ColumnChange(
            String sql, @Nullable String from, @Nullable String to) {}
}
