package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.FileStatement;
import dev.varve.optimizer.statement.Insert;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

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
        FileCall call = new FileCall(FileCall.Function.valueOf(in.word()), DdlParser.properties(in));
        in.fileCalls().add(call);
        return call;
    }

    boolean atCreatePipe() {
        return in.at("CREATE") && in.peek(in.peek(1).is("OR") ? 3 : 1).is("PIPE");
    }

    FileStatement createPipe() {
        Lexeme first = in.next();
        boolean orReplace = in.accept("OR", "REPLACE");
        in.expect("PIPE");
        boolean ifNotExists = !orReplace && in.accept("IF", "NOT", "EXISTS");
        TableName pipe = in.tableName();
        List<TableDefinition.Property> properties = in.accept("PROPERTIES") ? DdlParser.properties(in) : List.of();
        in.expect("AS", "INSERT");
        Insert insert = new InsertParser(in).insert();
        if (insert.overwrite()
                || insert.label() != null
                || !(insert.onRepeat() instanceof Insert.Fail)
                || !in.hinted().isEmpty()) {
            throw VarveException.notSupported(
                    "a pipe with OVERWRITE, IGNORE, ON DUPLICATE KEY UPDATE, a label or SET_VAR");
        } else if (!(insert.source() instanceof Insert.FromQuery)
                || in.fileCalls().size() != 1) {
            throw ErrorCode.INVALID.error("A pipe needs an INSERT ... SELECT that names FILES() once");
        }
        return new FileStatement.CreatePipe(
                pipe,
                orReplace,
                ifNotExists,
                properties,
                insert,
                in.fileCalls().get(0),
                in.uncommentedFrom(first, token -> Optional.empty()));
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
