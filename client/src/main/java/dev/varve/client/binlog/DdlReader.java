package dev.varve.client.binlog;

import dev.varve.sql.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds what a statement that MySQL has run did to one database.
 *
 * <p>It must find every table that the statement changed. It need not understand the change: that is {@link Ddl.Opaque}.
 */
public final class DdlReader {
    private final String database;
    private final UnaryOperator<String> stored;

    /** {@code stored} gives the name of a database or table as the server keeps it, which may be in lower case. */
    public DdlReader(String database, UnaryOperator<String> stored) {
        this.database = stored.apply(database);
        this.stored = stored;
    }

    /** {@code current} is the session's database. */
    public Ddl read(String sql, String current) {
        Words in = Words.of(sql);
        boolean isHere = isOurs(current);
        if (in.take("SET STATEMENT")) {
            in.skipTo("FOR");
            in.next();
        }
        if (in.isAtOneOf("CREATE ALTER")) {
            return definition(in, isHere, sql);
        } else if (in.take("DROP")) {
            return drop(in, isHere);
        } else if (in.take("TRUNCATE")) {
            in.take("TABLE");
            return name(in, isHere).<Ddl>map(Ddl.Truncate::new).orElse(Ddl.Plain.NOTHING);
        } else if (in.take("RENAME") && in.takeOneOf("TABLE TABLES")) {
            return rename(in, isHere);
        } else if (in.isAtOneOf("INSERT REPLACE UPDATE DELETE LOAD SELECT WITH DO CALL")
                && (isHere
                        || in.rest().stream()
                                .anyMatch(word -> word.kind() != TokenKind.STRING && isOurs(word.value())))) {
            return Ddl.Plain.WRITES_ROWS;
        }
        return Ddl.Plain.NOTHING;
    }

    private Ddl definition(Words in, boolean isHere, String sql) {
        boolean alters = in.next().keyword().equals("ALTER");
        boolean replaces = in.take("OR REPLACE");
        // A backslash means what the session's mode says, and IGNORE deletes rows.
        boolean isClear = sql.indexOf('\\') < 0;
        while (in.isAtOneOf("ONLINE IGNORE")) {
            isClear &= !in.next().keyword().equals("IGNORE");
        }
        if (in.takeOneOf("DATABASE SCHEMA")) {
            return replaces && isOurs(in.next().value()) ? Ddl.Plain.DROPS_DATABASE : Ddl.Plain.NOTHING;
        } else if (in.isAtOneOf("ALGORITHM DEFINER SQL")) {
            in.skipTo("VIEW TRIGGER PROCEDURE FUNCTION EVENT PACKAGE");
        }
        boolean isTable = in.isAtOneOf("TABLE");
        if (!in.takeOneOf("TABLE VIEW")) {
            return Ddl.Plain.NOTHING;
        }
        boolean unlessThere = in.take("IF NOT EXISTS");
        in.take("IF EXISTS");
        Optional<String> name = name(in, isHere);
        if (unlessThere && name.isPresent()) {
            return new Ddl.Ensure(name.get());
        }
        return alters && isTable ? alter(name, in, isHere, isClear) : opaque(name.stream());
    }

    private Ddl drop(Words in, boolean isHere) {
        if (in.takeOneOf("DATABASE SCHEMA")) {
            in.take("IF EXISTS");
            return isOurs(in.next().value()) ? Ddl.Plain.DROPS_DATABASE : Ddl.Plain.NOTHING;
        } else if (in.take("INDEX")) {
            in.take("IF EXISTS");
            return in.next().value().equalsIgnoreCase("PRIMARY") && in.take("ON")
                    ? opaque(name(in, isHere).stream())
                    : Ddl.Plain.NOTHING;
        } else if (!in.takeOneOf("TABLE TABLES VIEW")) {
            return Ddl.Plain.NOTHING;
        }
        in.take("IF EXISTS");
        Set<String> names =
                in.items().stream().flatMap(item -> name(item, isHere).stream()).collect(Collectors.toSet());
        return names.isEmpty() ? Ddl.Plain.NOTHING : new Ddl.Drop(names);
    }

    private Ddl rename(Words in, boolean isHere) {
        boolean isClear = !in.take("IF EXISTS");
        List<Ddl.Move> moves = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Words item : in.items()) {
            Optional<String> from = name(item, isHere);
            item.skipTo("TO");
            item.next();
            Optional<String> to = name(item, isHere);
            from.ifPresent(names::add);
            to.ifPresent(names::add);
            isClear &= from.isPresent() == to.isPresent();
            if (from.isPresent() && to.isPresent()) {
                moves.add(new Ddl.Move(from.get(), to.get()));
            }
        }
        return isClear && !moves.isEmpty() ? new Ddl.Rename(moves) : opaque(names.stream());
    }

    private Ddl alter(Optional<String> table, Words in, boolean isHere, boolean isClear) {
        if (in.take("WAIT")) {
            in.next();
        }
        in.take("NOWAIT");
        AlterActions actions = new AlterActions();
        List<String> others = new ArrayList<>();
        List<Words> items = in.items();
        boolean understood = isClear;
        for (Words action : items) {
            if (action.isAtOneOf("RENAME") && !action.has("COLUMN INDEX KEY")) {
                action.next();
                action.takeOneOf("TO AS =");
                Optional<String> to = name(action, isHere);
                if (items.size() == 1 && table.isPresent() && to.isPresent() && !to.equals(table)) {
                    return new Ddl.Rename(List.of(new Ddl.Move(table.get(), to.get())));
                }
                to.ifPresent(others::add);
                understood = false;
            } else if (action.has("TABLE")) {
                // A partition is exchanged with it, or converted.
                action.skipTo("TABLE");
                action.next();
                name(action, isHere).ifPresent(others::add);
                understood = false;
            } else {
                understood &= actions.add(action);
            }
        }
        return understood && table.isPresent()
                ? actions.of(table.get())
                : opaque(Stream.concat(table.stream(), others.stream()));
    }

    private static Ddl opaque(Stream<String> names) {
        Set<String> all = names.collect(Collectors.toSet());
        return all.isEmpty() ? Ddl.Plain.NOTHING : new Ddl.Opaque(all);
    }

    /** Empty if it is in another database. */
    private Optional<String> name(Words in, boolean isHere) {
        String first = in.next().value();
        if (!in.take(".")) {
            return isHere ? Optional.of(stored.apply(first)) : Optional.empty();
        }
        String table = stored.apply(in.next().value());
        return isOurs(first) ? Optional.of(table) : Optional.empty();
    }

    private boolean isOurs(String name) {
        return stored.apply(name).equals(database);
    }
}
