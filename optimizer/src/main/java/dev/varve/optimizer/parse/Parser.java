package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.FileStatement;
import dev.varve.optimizer.statement.Materializing;
import dev.varve.optimizer.statement.Script;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Show;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.TransactionStatement;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import org.apache.calcite.sql.SqlNodeList;

/** Reads the statements of one text. */
public final class Parser implements Script {
    /** First words of statements that MySQL, Doris or StarRocks has and Varve does not. */
    private static final Set<String> NOT_BUILT = Keywords.words("""
            CALL OPTIMIZE CHECK CHECKSUM REPAIR HANDLER XA RESET INSTALL UNINSTALL SHUTDOWN RESTART CHANGE STOP EXPORT
            HELP CLEAN PAUSE RESUME WARM COPY MERGE LIST REMOVE ADD PLAN REPLAY""");

    private final Tokens in;
    private final boolean allowMany;
    private final List<Command.Syntax<?>> commands;
    private boolean more = true;
    private int position;
    private String lastText = "";

    public Parser(String text, boolean allowMany) {
        this(text, allowMany, List.of());
    }

    public Parser(String text, boolean allowMany, List<Command.Syntax<?>> commands) {
        this(new Tokens(text), allowMany, commands);
    }

    private Parser(Tokens in, boolean allowMany, List<Command.Syntax<?>> commands) {
        this.commands = commands;
        this.in = in;
        this.allowMany = allowMany;
    }

    /** How many question marks a text has, outside its strings and comments. */
    public static int countParameters(String text) {
        Lexer lexer = new Lexer(text);
        int count = 0;
        for (Lexeme token = lexer.next(); token.type != Lexeme.Type.END; token = lexer.next()) {
            count += token.is("?") ? 1 : 0;
        }
        return count;
    }

    /** One statement, with a value for each of its question marks. */
    public static Statement bound(String text, List<Value> parameters, List<Command.Syntax<?>> commands) {
        Tokens in = new Tokens(text, parameters);
        // Definitions other than tables' are stored as text, which would keep the marks and lose the values.
        if (in.hasParameters()
                && (in.at("CREATE") || in.at("ALTER"))
                && !in.peek(1).is("TABLE")
                && !in.peek(1).is("USER")) {
            throw VarveException.notSupported("parameters in " + in.peek().keyword + " " + in.peek(1).keyword);
        }
        return new Parser(in, false, commands).next();
    }

    /** A text that is one expression. */
    public static Syntax expression(String text) {
        Tokens in = new Tokens(text);
        Syntax expression = in.actions().expressions().expression();
        in.take(Lexeme.Type.END);
        in.actions().effects().refuseAny();
        return expression;
    }

    @Override
    public boolean hasNext() {
        return more;
    }

    @Override
    public Statement next() {
        if (!more) {
            throw new NoSuchElementException();
        }
        more = false;
        in.startStatement();
        Lexeme first = in.peek();
        Statement statement = in.atStatementEnd() ? empty() : hinted(statement());
        statement = in.actions().effects().around(statement, first, in);
        if (!in.atStatementEnd()) {
            throw in.unexpected();
        }
        lastText = in.textBetween(position, in.peek().start).strip();
        while (in.at(";")) {
            position = in.next().end;
        }
        if (!in.atStatementEnd() && !allowMany) {
            throw in.unexpected();
        }
        more = !in.atStatementEnd();
        return statement;
    }

    @Override
    public int position() {
        return position;
    }

    @Override
    public String lastText() {
        return lastText;
    }

    private Statement empty() {
        if (!in.sawComment()) {
            throw ErrorCode.EMPTY_QUERY.error("Query was empty");
        }
        return new Statement.Nothing();
    }

    private Statement hinted(Statement statement) {
        if (in.hinted().isEmpty()) {
            return statement;
        } else if (statement instanceof Ddl.CreateView
                || statement instanceof Materializing
                || statement instanceof SessionStatement
                || statement instanceof TransactionStatement
                || statement instanceof Show) {
            throw VarveException.notSupported(
                    "the hint SET_VAR in a view, or in a statement that uses no table's rows");
        }
        return new Statement.Hinted(statement, new SessionStatement.SetVariables(in.hinted()));
    }

    private Statement statement() {
        for (Command.Syntax<?> command : commands) {
            if (in.acceptStart(command.start())) {
                return command.rest().apply(in);
            }
        }
        if (new FileParser(in).atCreatePipe()) {
            return new FileParser(in).createPipe();
        }
        MissingObjects.refuse(in);
        if (in.at("WITH") && isWithBeforeChange()) {
            SqlNodeList with = in.read(QueryGrammar::WithList);
            in.next();
            return new ChangeParser(in).change().with(with);
        }
        if (atQuery()) {
            long millis = in.timeLimitAfter(in.peek());
            Statement select = in.actions().selectStatement();
            return millis == 0 ? select : new Statement.Timed(select, millis);
        }
        Lexeme first = in.next();
        in.readHintsAfter(first);
        return switch (first.keyword) {
            case "INSERT" ->
                atUnload() && in.accept("INTO") ? new FileParser(in).unload() : new InsertParser(in).insert();
            case "REPLACE" -> new InsertParser(in).insert();
            case "CREATE" -> new DdlParser(in).create();
            case "DROP" -> in.at("PREPARE") ? new SessionParser(in).deallocate() : new DdlParser(in).drop();
            case "ALTER" -> new DdlParser(in).alter();
            case "TRUNCATE" -> new DdlParser(in).truncate();
            case "DO" ->
                new Statement.Do(in.list(
                        () -> new ParsedExpression(in.actions().expressions().expression(), false)));

            case "REFRESH" -> new MaterializedParser(in).refreshView();
            case "CANCEL" ->
                throw VarveException.notSupported(
                        in.at("REFRESH")
                                ? "CANCEL REFRESH; a refresh runs within its statement, which KILL QUERY ends"
                                : "CANCEL");
            case "TRACE" -> new MaterializedParser(in).trace();
            case "RECOVER" -> new UndoParser(in).recover();
            case "RESTORE" -> new UndoParser(in).restore();
            case "PURGE" -> new UndoParser(in).purge();
            case "SHOW" -> new ShowParser(in).show();
            case "EXPLAIN", "DESCRIBE", "DESC" -> explain();
            // Doris waits with this for other frontends' commits, which every statement here sees anyway.
            case "SYNC" -> new Statement.Nothing();
            case "BACKUP" -> backup();
            case "ANALYZE" -> new ShowParser(in).analyze();
            case "SWITCH" -> new SessionParser(in).useCatalog();
            case "ADMIN" -> admin();
            case "SET" -> new SessionParser(in).set();
            case "UPDATE", "DELETE" -> new ChangeParser(in).change();
            case "GRANT" -> new AccountParser(in).grant();
            case "REVOKE" -> new AccountParser(in).revoke();
            case "LOAD" -> new LoadParser(in).load();
            case "RENAME" -> new DdlParser(in).rename();
            case "USE" -> new SessionParser(in).use();
            case "PREPARE" -> new SessionParser(in).prepare();
            case "EXECUTE" -> new SessionParser(in).execute();
            case "DEALLOCATE" -> new SessionParser(in).deallocate();
            case "FLUSH" -> new SessionParser(in).flush();
            case "KILL" -> new SessionParser(in).kill();
            case "BEGIN", "START", "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE", "LOCK", "UNLOCK" ->
                new TransactionParser(in).control(first);
            default ->
                throw NOT_BUILT.contains(first.keyword)
                        ? VarveException.notSupported(first.keyword)
                        : in.errorAt(first);
        };
    }

    /** The statement's own verb is the first one outside parentheses. */
    private boolean isWithBeforeChange() {
        int depth = 0;
        for (Lexeme token = in.peek();
                token.type != Lexeme.Type.END && !token.is(";") && !(depth == 0 && token.is("SELECT"));
                token = in.after(token)) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && (token.is("UPDATE") || token.is("DELETE"))) {
                return true;
            }
        }
        return false;
    }

    private boolean atUnload() {
        return in.at("INTO") && new FileParser(in).atCall(1);
    }

    private boolean atQuery() {
        return in.at("SELECT") || in.at("WITH") || in.at("(") || in.at("VALUES") || in.at("TABLE");
    }

    private Statement explain() {
        FileParser files = new FileParser(in);
        if (files.atCall(0) || (files.atCall(1) && in.accept("FUNCTION"))) {
            return new FileStatement.Describe(files.call());
        }
        boolean analyze = in.accept("ANALYZE");
        // Doris and StarRocks choose among forms of a plan with these. Varve has one, which shows all that it knows.
        if (in.peek(1).is("SELECT")
                || in.peek(1).is("WITH")
                || in.peek(1).is("PLAN")
                || in.peek(1).is("(")) {
            if (in.acceptAny(
                    "VERBOSE", "COSTS", "LOGICAL", "PHYSICAL", "OPTIMIZED", "SHAPE", "TREE", "GRAPH", "EXTENDED")) {
                in.accept("PLAN");
            }
        }
        in.refuseAny("EXPLAIN", "INSERT", "UPDATE", "DELETE", "REPLACE", "FOR");
        if (in.accept("FORMAT", "=") && !in.acceptAny("TREE", "TRADITIONAL")) {
            throw VarveException.notSupported("EXPLAIN FORMAT=" + in.nameOrString());
        }
        return analyze || atQuery()
                ? new Statement.Explain(in.actions().wholeQuery(false), analyze)
                : new ShowParser(in).describe();
    }

    private Statement backup() {
        if (in.accept("CATALOG")) {
            return new Statement.Backup(null);
        } else if (in.accept("FILE")) {
            return new Statement.Backup(in.string());
        }
        throw VarveException.notSupported("BACKUP to a repository; use the command varve backup");
    }

    private Statement admin() {
        if (in.accept("SHOW")) {
            return new ShowParser(in).show();
        } else if (in.accept("SET", "FRONTEND", "CONFIG") || in.accept("SET", "ALL", "FRONTENDS", "CONFIG")) {
            return new SessionStatement.SetConfig(DdlParser.properties(in));
        }
        throw VarveException.notSupported("ADMIN " + in.word());
    }

    /** A name as a statement's text has it. */
    public static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
