package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.FileStatement;
import java.util.Arrays;
import java.util.List;

/** Reads the calls and statements that name files outside the store. */
public final class FileParser {
    private final Tokens in;

    FileParser(Tokens in) {
        this.in = in;
    }

    /** A list of names and types, such as {@code a INT, b ARRAY<TEXT>}. */
    public static List<ResultColumn> columns(String text) {
        Tokens in = new Tokens(text);
        List<ResultColumn> columns = in.list(() -> {
            String name = in.peek().type == Lexeme.Type.RESERVED_WORD ? in.next().image : in.name();
            return ResultColumn.of(name, new TypeParser(in).type().resolve(name));
        });
        in.take(Lexeme.Type.END);
        return columns;
    }

    /** The equals sign tells a call from a table of that name with a list of columns. */
    boolean atCall(int ahead) {
        return Arrays.stream(FileCall.Function.values())
                        .anyMatch(function -> in.peek(ahead).is(function.name()))
                && in.peek(ahead + 1).is("(")
                && in.peek(ahead + 3).is("=");
    }

    FileCall call() {
        return new FileCall(FileCall.Function.valueOf(in.word()), DdlParser.properties(in));
    }

    /** What follows INSERT INTO. */
    FileStatement unload() {
        FileCall call = call();
        if (call.function() != FileCall.Function.FILES) {
            throw VarveException.notSupported("INSERT INTO " + call.function() + "(); use INSERT INTO FILES()");
        }
        return new FileStatement.Unload(call, in.actions().wholeQuery(false));
    }
}
