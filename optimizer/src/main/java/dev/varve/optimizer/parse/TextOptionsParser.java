package dev.varve.optimizer.parse;

import dev.varve.optimizer.statement.Ddl;
import org.jspecify.annotations.Nullable;

/** Collects the CHARACTER SET and COLLATE options of a database, table or column. */
final class TextOptionsParser {
    private final Tokens in;
    private @Nullable String charset;
    private @Nullable String collation;

    TextOptionsParser(Tokens in) {
        this.in = in;
    }

    /** Takes one option, if one is next. */
    boolean accept() {
        if (in.peek(1).is("CHARSET") || in.peek(1).is("CHARACTER") || in.peek(1).is("COLLATE")) {
            in.accept("DEFAULT");
        }
        if (in.accept("CHARSET") || in.accept("CHARACTER", "SET")) {
            in.accept("=");
            charset = in.charset();
            return true;
        } else if (in.accept("COLLATE")) {
            in.accept("=");
            collation = in.charset();
            return true;
        }
        return false;
    }

    Ddl.TextOptions options() {
        return new Ddl.TextOptions(charset, collation);
    }
}
