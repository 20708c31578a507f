package dev.varve.frontend.statement;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.client.Result;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The one handler of each kind of statement. A kind is a leaf of the sealed interface {@link Statement}, or a {@link Command}. */
public final class Handlers {
    private record Entry<S extends Statement>(Class<S> kind, Handler<S> handler) {
        Result run(Statement statement, Scope scope) {
            return handler.run(kind.cast(statement), scope);
        }

        List<ResultColumn> describe(Statement statement, Scope scope) {
            return handler.describe(kind.cast(statement), scope);
        }
    }

    private final Map<Class<?>, Entry<?>> byKind;

    private final List<Command.Syntax<?>> commands;

    private Handlers(Builder builder) {
        this.byKind = Map.copyOf(builder.byKind);
        this.commands = List.copyOf(builder.commands);
    }

    /** A parser for the statements that these handlers run. */
    public StatementParser parser(Planner planner) {
        return new StatementParser(planner, commands);
    }

    public Result run(Statement statement, Scope scope) {
        return entryFor(statement).run(statement, scope);
    }

    public List<ResultColumn> describe(Statement statement, Scope scope) {
        return entryFor(statement).describe(statement, scope);
    }

    /** A kind is a record, or an interface that the planner implements. */
    private Entry<?> entryFor(Statement statement) {
        Entry<?> exact = byKind.get(statement.getClass());
        return exact != null
                ? exact
                : byKind.values().stream()
                        .filter(entry -> entry.kind().isInstance(statement))
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.INTERNAL.error(
                                "No handler runs " + statement.getClass().getName()));
    }

    public static final class Builder {
        private final Map<Class<?>, Entry<?>> byKind = new HashMap<>();
        private final List<Command.Syntax<?>> commands = new ArrayList<>();

        /** A command can be parsed only once it has its handler. */
        public <C extends Command> void add(Command.Syntax<C> syntax, Handler<C> handler) {
            add(syntax.kind(), handler);
            commands.add(syntax);
        }

        /** For a command with several spellings, which are tried in their order. */
        public <C extends Command> void add(List<Command.Syntax<C>> spellings, Handler<C> handler) {
            add(spellings.get(0).kind(), handler);
            commands.addAll(spellings);
        }

        public <S extends Statement> void add(Class<S> kind, Handler<S> handler) {
            if (kind.isSealed() || byKind.putIfAbsent(kind, new Entry<>(kind, handler)) != null) {
                throw new IllegalArgumentException(kind.getName() + " has a handler already, or is more than one kind");
            }
        }

        /** A parser for a handler of statements that hold others. It also reads the commands that are added later. */
        public StatementParser parser(Planner planner) {
            return new StatementParser(planner, Collections.unmodifiableList(commands));
        }

        /** Fails unless every kind has a handler, so a server that lacks one does not start. */
        public Handlers build() {
            List<String> missing = kindsOf(Statement.class)
                    .filter(kind -> kind != Command.class && !byKind.containsKey(kind))
                    .map(Class::getName)
                    .toList();
            if (!missing.isEmpty()) {
                throw new IllegalStateException("These kinds of statement have no handler: " + missing);
            }
            return new Handlers(this);
        }

        private static Stream<Class<?>> kindsOf(Class<?> type) {
            return type.isSealed()
                    ? Stream.of(type.getPermittedSubclasses()).flatMap(Builder::kindsOf)
                    : Stream.of(type);
        }
    }
}
