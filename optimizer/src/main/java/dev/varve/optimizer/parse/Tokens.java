package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.Query;
import dev.varve.optimizer.statement.Secrets;
import dev.varve.optimizer.statement.SessionStatement;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.jspecify.annotations.Nullable;

/** The position in a text. It is the generated grammar's own, so either reader can carry on where the other stopped. */
final class Tokens implements Command.Words {
    static final int MAX_NESTING = 100;
    /** A token can take some hundred bytes of heap by the time its statement is planned. */
    private static final long MOST_TOKENS = Runtime.getRuntime().maxMemory() / 256;

    private static final int QUOTED_IN_ERROR = 80;
    private static final Pattern TIME_LIMIT_HINT = Pattern.compile(
            "\\s*+/\\*\\+[^*]*?\\bMAX_EXECUTION_TIME\\s*+\\(\\s*+(\\d{1,10})\\s*+\\)", Pattern.CASE_INSENSITIVE);

    private static final Pattern HINT = Pattern.compile("\\s*+/\\*\\+(.*?)\\*/", Pattern.DOTALL);

    /** A production of the generated grammar. */
    interface Production<T> {
        T read(QueryGrammar grammar) throws ParseException;
    }

    private final String text;
    private final Lexer lexer;
    private final Parameters parameters;
    private final QueryGrammar grammar;
    private final GrammarActions actions = new GrammarActions(this);
    private final List<SessionStatement.SetItem> hinted = new ArrayList<>();
    private final List<FileCall> fileCalls = new ArrayList<>();
    private boolean inStatement;
    private int nesting;
    private long count;

    Tokens(String text) {
        this(text, List.of());
    }

    Tokens(String text, List<Value> values) {
        this.text = text;
        parameters = new Parameters(values);
        lexer = new Lexer(text);
        grammar = new QueryGrammar(new TokenSource());
        grammar.setUnquotedCasing(Casing.UNCHANGED);
        grammar.setIdentifierMaxLength(Integer.MAX_VALUE);
        grammar.setConformance(SqlConformanceEnum.MYSQL_5);
    }

    private final class TokenSource extends QueryGrammarTokenManager implements GrammarActions.Source {
        TokenSource() {
            super(new SimpleCharStream(Reader.nullReader(), 1, 1, 1));
        }

        @Override
        public Token getNextToken() {
            return lex();
        }

        @Override
        public GrammarActions actions() {
            return actions;
        }
    }

    /** The limit on tokens counts from here. */
    void startStatement() {
        count = 0;
        inStatement = true;
        hinted.clear();
        fileCalls.clear();
        actions.startStatement();
    }

    private Lexeme lex() {
        if (++count > MOST_TOKENS) {
            throw ErrorCode.OUT_OF_RESOURCES.error(
                    "The statement has more than " + MOST_TOKENS
                            + " words, values and signs, which is all that the server's --memory budget has room for; split it, or use LOAD DATA");
        }
        return parameters.isEmpty() ? lexer.next() : parameters.bind(lexer.next());
    }

    /** Those that the statement has made so far. */
    List<FileCall> fileCalls() {
        return fileCalls;
    }

    boolean hasParameters() {
        return !parameters.isEmpty();
    }

    /** The MAX_EXECUTION_TIME hint that follows a token, in milliseconds; 0 if there is none. */
    long timeLimitAfter(Lexeme token) {
        Matcher hint = TIME_LIMIT_HINT.matcher(text).region(token.end, text.length());
        return hint.lookingAt() ? Long.parseLong(hint.group(1)) : 0;
    }

    /** Notes the SET_VAR hints that follow a token. They hold for the whole statement, so a text that is none cannot have them. */
    void readHintsAfter(Lexeme token) {
        hintsAfter(token).forEach(hint -> hinted.addAll(VariableHints.in(hint)));
        if (!inStatement && !hinted.isEmpty()) {
            throw VarveException.notSupported("the hint SET_VAR outside a statement");
        }
    }

    List<SessionStatement.SetItem> hinted() {
        return List.copyOf(hinted);
    }

    <T> T read(Production<T> production) {
        try {
            return production.read(grammar);
        } catch (ParseException | CalciteException mismatch) {
            throw unexpected();
        }
    }

    GrammarActions actions() {
        return actions;
    }

    boolean sawComment() {
        return lexer.sawComment();
    }

    Lexeme peek() {
        return peek(0);
    }

    Lexeme peek(int ahead) {
        return (Lexeme) grammar.getToken(ahead + 1);
    }

    /** The token after one that has been seen, without moving. */
    Lexeme after(Lexeme token) {
        if (token.next == null) {
            token.next = lex();
        }
        return (Lexeme) token.next;
    }

    Lexeme last() {
        return (Lexeme) grammar.token;
    }

    Lexeme next() {
        return (Lexeme) grammar.getNextToken();
    }

    @Override
    public boolean at(String keyword) {
        return peek().is(keyword);
    }

    @Override
    public boolean atStatementEnd() {
        return at(";") || peek().type == Lexeme.Type.END;
    }

    boolean accept(String keyword) {
        boolean found = at(keyword);
        if (found) {
            next();
        }
        return found;
    }

    /** Takes all of the keywords, in order, or none. */
    @Override
    public boolean accept(String... keywords) {
        for (int i = 0; i < keywords.length; i++) {
            if (!peek(i).is(keywords[i])) {
                return false;
            }
        }
        expect(keywords);
        return true;
    }

    boolean acceptAny(String... keywords) {
        return Arrays.stream(keywords).anyMatch(this::accept);
    }

    @Override
    public void expect(String... keywords) {
        for (String keyword : keywords) {
            if (!accept(keyword)) {
                throw unexpected();
            }
        }
    }

    /** Refuses by name, as {@code context} and the keyword, if the next token is one of these. */
    void refuseAny(String context, String... keywords) {
        if (Arrays.asList(keywords).contains(peek().keyword)) {
            throw VarveException.notSupported((context + " " + peek().keyword).strip());
        }
    }

    Lexeme take(Lexeme.Type type) {
        if (peek().type != type) {
            throw unexpected();
        }
        return next();
    }

    @Override
    public String name() {
        if (!peek().isName()) {
            throw unexpected();
        }
        return next().image;
    }

    @Override
    public String nameOrString() {
        return peek().type == Lexeme.Type.STRING ? string() : name();
    }

    /** Any word, reserved or not, in upper case. */
    @Override
    public String word() {
        return take(peek().type == Lexeme.Type.RESERVED_WORD ? Lexeme.Type.RESERVED_WORD : Lexeme.Type.WORD).keyword;
    }

    /** The name of a character set or collation, in lower case. */
    String charset() {
        return (at("BINARY") || at("DEFAULT") ? word() : nameOrString()).toLowerCase(Locale.ROOT);
    }

    @Override
    public String string() {
        return take(Lexeme.Type.STRING).image;
    }

    @Override
    public long unsignedLong() {
        Lexeme number = take(Lexeme.Type.INTEGER);
        try {
            return Long.parseLong(number.image);
        } catch (NumberFormatException tooLarge) {
            throw errorAt(number);
        }
    }

    int unsignedInt() {
        return (int) Math.min(unsignedLong(), Integer.MAX_VALUE);
    }

    @Override
    public TableName tableName() {
        String first = name();
        if (peek(2).is(".") && accept(".")) {
            requireOwnCatalog(first);
            first = name();
        }
        return accept(".") ? new TableName(first, name()) : new TableName(null, first);
    }

    /** A database's name, which may follow that of the catalog. */
    String databaseName() {
        if (peek(1).is(".")) {
            requireOwnCatalog(name());
            expect(".");
        }
        return name();
    }

    static void requireOwnCatalog(String name) {
        if (!isOwnCatalog(name)) {
            throw VarveException.notSupported("the catalog " + name + "; Varve's own is internal or default_catalog");
        }
    }

    /** As Doris and StarRocks name theirs. */
    static boolean isOwnCatalog(String name) {
        return name.equalsIgnoreCase("internal") || name.equalsIgnoreCase("default_catalog");
    }

    /** Takes a hint in square brackets, if one is next. It could only steer a plan. */
    void skipHint() {
        while (accept("[")) {
            while (!accept("]")) {
                if (atStatementEnd()) {
                    throw unexpected();
                }
                next();
            }
        }
    }

    /** Takes such a hint out from behind the next token, so that the generated grammar does not meet it. */
    void dropHintAfterNext() {
        Lexeme token = peek(1);
        if (token.is("[")) {
            while (!token.is("]") && token.type != Lexeme.Type.END) {
                token = after(token);
            }
            peek().next = after(token);
        }
    }

    <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    <T> T parenthesized(Supplier<T> inner) {
        expect("(");
        T value = inner.get();
        expect(")");
        return value;
    }

    <T> List<T> parenthesizedList(Supplier<T> item) {
        return parenthesized(() -> list(item));
    }

    <T> List<T> possiblyEmptyList(Supplier<T> item) {
        return parenthesized(() -> at(")") ? List.of() : list(item));
    }

    List<String> names() {
        return parenthesizedList(this::name);
    }

    @Override
    public List<TableDefinition.Property> propertyList() {
        return DdlParser.properties(this);
    }

    @Override
    public String expressionText() {
        Lexeme first = peek();
        actions.expressions().expression();
        return uncommentedFrom(first, token -> Optional.empty());
    }

    @Override
    public @Nullable AccountName accountOrCurrent() {
        return new AccountParser(this).accountOrCurrent();
    }

    /** Takes the first words of a command, if they come next. */
    boolean acceptStart(List<String> start) {
        if (!at(start.get(0))) {
            return false;
        } else if (start.size() != 3 || !start.get(1).equals("DEFINER")) {
            return accept(start.toArray(String[]::new));
        }
        return peek(1).is("DEFINER")
                && peek(peek(4).is("(") ? 6 : peek(4).type == Lexeme.Type.USER_VARIABLE ? 5 : 4)
                        .is(start.get(2))
                && accept(start.get(0));
    }

    @Override
    public String restText() {
        Lexeme first = peek();
        do {
            if (atStatementEnd() || peek().type == Lexeme.Type.MALFORMED) {
                throw unexpected();
            }
            next();
        } while (!atStatementEnd());
        return uncommentedFrom(
                first,
                token -> Optional.of(text.substring(token.start, token.end)
                        + hintsAfter(token).stream()
                                .map(hint -> " /*+" + hint + "*/")
                                .collect(Collectors.joining())));
    }

    @Override
    public List<SessionStatement.SystemVariable> hints() {
        return hintsAfter(last()).stream()
                .flatMap(hint -> VariableHints.in(hint).stream())
                .toList();
    }

    private List<String> hintsAfter(Lexeme token) {
        List<String> found = new ArrayList<>();
        for (Matcher hint = HINT.matcher(text).region(token.end, text.length());
                hint.lookingAt();
                hint.region(hint.end(), text.length())) {
            found.add(hint.group(1));
        }
        return found;
    }

    @Override
    public String mappingText() {
        return parenthesized(() -> {
            Lexeme first = peek();
            LoadParser.columns(this);
            return uncommentedFrom(first, token -> Optional.empty());
        });
    }

    @Override
    public @Nullable Query showTail() {
        return actions.showTail();
    }

    void enter() {
        if (++nesting > MAX_NESTING) {
            throw ErrorCode.TOO_DEEP.error("Too high level of nesting: the limit is " + MAX_NESTING);
        }
    }

    void leave() {
        nesting--;
    }

    String textBetween(int start, int end) {
        return text.substring(start, end);
    }

    /** The text from a token to the last one taken. */
    String textFrom(Lexeme first) {
        return text.substring(first.start, last().end);
    }

    /** A text that is equal for two runs of tokens only if they mean the same: the key of a cached plan. */
    String meaningFrom(Lexeme first) {
        return parameters.fingerprint() + textFrom(first);
    }

    /** As {@link #textFrom}, with a space for each comment, so that the text can stand inside a versioned comment, as in a dump. */
    String uncommentedFrom(Lexeme first, Function<Lexeme, Optional<String>> replacement) {
        StringBuilder kept = new StringBuilder();
        for (Lexeme token = first; ; token = after(token)) {
            kept.append(replacement.apply(token).orElse(text.substring(token.start, token.end)));
            if (token == last()) {
                return kept.toString();
            }
            String gap = text.substring(token.end, after(token).start);
            kept.append(gap.isBlank() ? gap : " ");
        }
    }

    VarveException unexpected() {
        return errorAt(peek());
    }

    VarveException errorAt(Lexeme token) {
        if (token.is("SELECT")
                && text.substring(0, token.start)
                        .stripTrailing()
                        .toUpperCase(Locale.ROOT)
                        .endsWith(" MINUS")) {
            return VarveException.notSupported("MINUS; write EXCEPT");
        }
        long line = 1 + text.chars().limit(token.start).filter(c -> c == '\n').count();
        String near = Secrets.hiddenFrom(
                text.substring(0, Math.min(text.length(), token.start + QUOTED_IN_ERROR)), token.start);
        return ErrorCode.SYNTAX.error("You have an error in your SQL syntax near '" + near + "' at line " + line);
    }
}
