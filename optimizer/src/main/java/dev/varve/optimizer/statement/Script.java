package dev.varve.optimizer.statement;

import java.util.Iterator;

/** The statements of one text. Each is read when it is asked for, and an error in one ends the iteration. */
public interface Script extends Iterator<Statement> {
    /** Where the next statement's text begins, with the comments before it. */
    int position();

    /** The text of the statement that was read last, without its semicolon. */
    String lastText();
}
