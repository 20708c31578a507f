package dev.varve.frontend.catalog.account;

import dev.varve.frontend.base.Names;
import dev.varve.optimizer.statement.Privilege.Depth;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a grant covers, by name: the server, a database, a table or view of one, or a column of that, whose name is in lower case. */
public record Level(
        @Nullable String database,
        @Nullable String table,
        @Nullable String column) implements Comparable<Level> {
    public static final Level SERVER = new Level(null, null);

    private static final Comparator<Level> ORDER = Comparator.comparing(Level::depth)
            .thenComparing(Level::sql)
            .thenComparing(Level::column, Comparator.nullsFirst(Comparator.naturalOrder()));

    public Level(@Nullable String database, @Nullable String table) {
        this(database, table, null);
    }

    /** A column of this table. */
    public Level ofColumn(String name) {
        return new Level(database, table, name.toLowerCase(Locale.ROOT));
    }

    /** For a column, its table. Any other stays as it is. */
    public Level whole() {
        return column == null ? this : new Level(database, table);
    }

    public Depth depth() {
        return database == null
                ? Depth.SERVER
                : table == null ? Depth.DATABASE : column == null ? Depth.TABLE : Depth.COLUMN;
    }

    /** This level and those that enclose it. */
    Stream<Level> withEnclosing() {
        return Stream.of(this, whole(), new Level(database, null), SERVER);
    }

    public String sql() {
        return (database == null ? "*" : Names.quoted(database)) + "." + (table == null ? "*" : Names.quoted(table));
    }

    @Override
    public int compareTo(Level other) {
        return ORDER.compare(this, other);
    }
}
