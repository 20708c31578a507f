package dev.varve.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a SET statement sets. */
record SetText(List<Item> items, boolean isConstant, boolean isForNextTransaction) {
    sealed interface Item {}

    /** A variable of the session, as a query would name it. */
    record Variable(String reference) implements Item {}

    /** NAMES, CHARACTER SET or SESSION TRANSACTION, with what follows. */
    record Clause(String text) implements Item {}

    /** A global variable or a password. */
    record Shared() implements Item {}

    static SetText of(SqlText statement) {
        List<Token> tokens = statement.tokens();
        if (tokens.size() > 2
                && (tokens.get(1).is("TRANSACTION") || tokens.get(2).is("TRANSACTION"))) {
            Item all =
                    isShared(tokens.get(1)) ? new Shared() : new Clause(Token.join(tokens.subList(1, tokens.size())));
            return new SetText(List.of(all), true, tokens.get(1).is("TRANSACTION"));
        }
        List<Item> items = new ArrayList<>();
        boolean constant = true;
        boolean shared = false;
        for (List<Token> item : Token.split(tokens.subList(1, tokens.size()), ",")) {
            // A scope holds for the later items that have none.
            boolean scoped =
                    item.size() > 1 && (isShared(item.get(0)) || item.get(0).is("SESSION", "LOCAL"));
            shared = scoped ? isShared(item.get(0)) : shared;
            List<Token> rest = item.subList(scoped ? 1 : 0, item.size());
            if (!rest.isEmpty()) {
                items.add(item(rest, shared));
                constant &= rest.stream().skip(1).noneMatch(SetText::varies);
            }
        }
        return new SetText(items, constant, false);
    }

    private static Item item(List<Token> tokens, boolean shared) {
        Token target = tokens.get(0);
        if (target.type() == Token.Type.USER_VARIABLE) {
            return new Variable(target.text());
        } else if (target.type() == Token.Type.SYSTEM_VARIABLE) {
            return target.folded().matches("@@(GLOBAL|PERSIST|PERSIST_ONLY)\\..*")
                    ? new Shared()
                    : new Variable(target.text());
        } else if (target.is("NAMES", "CHARACTER", "CHARSET")) {
            return new Clause(Token.join(tokens));
        }
        return shared || target.is("PASSWORD", "ROLE", "DEFAULT", "PROPERTY")
                ? new Shared()
                : new Variable("@@session." + target.value());
    }

    private static boolean isShared(Token scope) {
        return scope.is("GLOBAL", "PERSIST", "PERSIST_ONLY");
    }

    private static boolean varies(Token token) {
        return token.is("(", "?", "{")
                || token.type() == Token.Type.USER_VARIABLE
                || token.type() == Token.Type.SYSTEM_VARIABLE
                || (token.type() == Token.Type.WORD && token.folded().matches("(CURRENT_|UTC_|LOCALTIME).*"));
    }

    boolean reachesBeyondSession() {
        return items.contains(new Shared());
    }

    /** The same for two statements if the later undoes all that the earlier did. */
    String targets() {
        return items.toString().toUpperCase(Locale.ROOT);
    }
}
