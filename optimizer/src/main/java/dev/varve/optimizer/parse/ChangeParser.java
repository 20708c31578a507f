package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.optimizer.statement.Statement;

/** Reads UPDATE and DELETE. */
final class ChangeParser {
    private final Tokens in;

    ChangeParser(Tokens in) {
        this.in = in;
    }

    Statement change() {
        throw VarveException.notSupported(in.last().keyword);
    }
}
