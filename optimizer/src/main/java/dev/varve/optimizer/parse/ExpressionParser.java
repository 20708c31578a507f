package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.parse.Syntax.Call;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads expressions, by MySQL's operator precedence. */
final class ExpressionParser {
    private static final String MATCHES =
            "MATCH MATCH_ANY MATCH_ALL MATCH_PHRASE MATCH_PHRASE_PREFIX MATCH_PHRASE_EDGE MATCH_REGEXP";

    /** Loosest first. */
    private enum Level {
        OR("OR ||"),
        XOR("XOR"),
        AND("AND &&"),
        NOT(""),
        COMPARISON("= <=> <> != < <= > >= IS"),
        PREDICATE("NOT IN BETWEEN LIKE REGEXP RLIKE MEMBER SOUNDS " + MATCHES),
        BIT_OR("|"),
        BIT_AND("&"),
        SHIFT("<< >>"),
        SUM("+ -"),
        PRODUCT("* / % DIV MOD"),
        BIT_XOR("^"),
        PREFIX(""),
        SUFFIX("COLLATE -> ->> [ .");

        private final String operators;

        Level(String operators) {
            this.operators = operators;
        }

        Level tighter() {
            return Arrays.stream(values())
                    .filter(level -> level.compareTo(this) > 0)
                    .findFirst()
                    .orElseThrow();
        }
    }

    private static final Map<String, Level> LEVELS = new HashMap<>();
    private static final Set<String> NEGATABLE = Keywords.words("IN BETWEEN LIKE REGEXP RLIKE " + MATCHES);
    private static final Set<String> QUERY_CONTINUATIONS = Keywords.words("UNION EXCEPT INTERSECT ORDER LIMIT )");

    static {
        for (Level level : Level.values()) {
            Keywords.words(level.operators).forEach(operator -> LEVELS.put(operator, level));
        }
        LEVELS.remove("");
    }

    private final Tokens in;
    private final CallParser calls;

    ExpressionParser(Tokens in) {
        this.in = in;
        calls = new CallParser(in, this);
    }

    CallParser calls() {
        return calls;
    }

    Syntax expression() {
        return startingWith(in.next());
    }

    /** The expression whose first token has been taken. */
    Syntax startingWith(Lexeme first) {
        return read(first, Level.OR);
    }

    /** An expression that stops before IN and the comparisons. */
    Syntax arithmetic() {
        return read(in.next(), Level.BIT_OR);
    }

    private Syntax read(Lexeme first, Level loosest) {
        in.enter();
        Syntax left = operand(first);
        for (Level level = nextLevel(); level != null && level.compareTo(loosest) >= 0; level = nextLevel()) {
            left = switch (level) {
                case OR, AND -> chain(left, level);
                case COMPARISON -> comparison(left);
                case PREDICATE -> in.accept("NOT") ? Call.of("NOT", predicate(left)) : predicate(left);
                case SUFFIX -> suffix(left);
                default -> Call.of(in.next().keyword, left, read(in.next(), level.tighter()));
            };
        }

        in.leave();
        return left;
    }

    private @Nullable Level nextLevel() {
        boolean onlyAWord = (in.at("NOT") && !NEGATABLE.contains(in.peek(1).keyword))
                || (in.at("MEMBER") && !in.peek(1).is("OF"))
                || (in.at("SOUNDS") && !in.peek(1).is("LIKE"))
                || (in.peek().keyword.startsWith("MATCH_")
                        && in.peek(1).type != Lexeme.Type.STRING
                        && in.peek(1).type != Lexeme.Type.PARAMETER
                        && !in.peek(1).is("?"));
        return onlyAWord ? null : LEVELS.get(in.peek().keyword);
    }

    private Syntax chain(Syntax first, Level level) {
        List<Syntax> operands = new ArrayList<>(List.of(first));
        while (nextLevel() == level) {
            in.next();
            operands.add(read(in.next(), level.tighter()));
        }
        return Call.of(level.name(), operands);
    }

    private Syntax comparison(Syntax left) {
        String operator = in.next().keyword.replace("!=", "<>");
        if (operator.equals("IS")) {
            boolean negated = in.accept("NOT");
            if (!in.acceptAny("NULL", "UNKNOWN", "TRUE", "FALSE")) {
                throw in.unexpected();
            }
            Call test = Call.of("IS " + in.last().keyword.replace("UNKNOWN", "NULL"), left);
            return negated ? Call.of("NOT", test) : test;
        } else if (!operator.equals("<=>") && in.peek(1).is("(") && in.acceptAny("ANY", "SOME", "ALL")) {
            return new Syntax.Quantified(left, operator, in.last().is("ALL"), in.parenthesized(in.actions()::query));
        }
        return Call.of(operator, left, read(in.next(), Level.PREDICATE));
    }

    private Syntax predicate(Syntax left) {
        if (in.accept("IN")) {
            return in.parenthesized(() -> atQuery()
                    ? new Syntax.Quantified(left, "=", false, in.actions().query())
                    : new Syntax.InList(left, in.list(this::expression)));
        } else if (in.accept("BETWEEN")) {
            Syntax low = arithmetic();
            in.expect("AND");
            return Call.of("BETWEEN", left, low, read(in.next(), Level.PREDICATE));
        } else if (in.accept("MEMBER", "OF")) {
            return Call.of("MEMBER OF", left, in.parenthesized(this::expression));
        } else if (in.accept("SOUNDS", "LIKE")) {
            return Call.of("=", Call.of("SOUNDEX", left), Call.of("SOUNDEX", arithmetic()));
        } else if (in.peek().keyword.startsWith("MATCH")) {
            in.refuseAny("", "MATCH_PHRASE_EDGE", "MATCH_REGEXP");
            return Call.of(in.next().is("MATCH") ? "MATCH_ANY" : in.last().keyword, left, arithmetic());
        } else if (in.accept("LIKE")) {
            Syntax pattern = arithmetic();
            return in.accept("ESCAPE") ? Call.of("LIKE", left, pattern, arithmetic()) : Call.of("LIKE", left, pattern);
        }
        in.next();
        return Call.of("REGEXP_LIKE", left, arithmetic());
    }

    private Syntax suffix(Syntax left) {
        if (in.accept("COLLATE")) {
            return Call.of("COLLATE", left, text(in.charset()));
        } else if (in.accept(".")) {
            return Call.of("STRUCT_ELEMENT", left, text(in.peek().isName() ? in.name() : in.word()));
        } else if (in.accept("[")) {
            Syntax place = expression();
            Syntax part = !in.accept(":")
                    ? Call.of("ELEMENT_AT", left, place)
                    : in.at("]")
                            ? Call.of("ARRAY_SLICE", left, place)
                            : Call.of("ARRAY_SLICE", left, place, expression());
            in.expect("]");
            return part;
        }
        boolean unquote = in.next().is("->>");
        Call extracted = Call.of("->", left, text(in.string()));
        return unquote ? Call.of("JSON_UNQUOTE", extracted) : extracted;
    }

    private Syntax operand(Lexeme first) {
        Syntax literal = Literals.read(first, in);
        if (literal != null) {
            return literal;
        } else if (first.type == Lexeme.Type.USER_VARIABLE) {
            return in.accept(":=")
                    ? in.actions().assignments().written(first.image, expression())
                    : in.actions().assignments().read(first.image);
        } else if (first.type == Lexeme.Type.SYSTEM_VARIABLE) {
            return systemVariable(first);
        }
        return switch (first.keyword) {
            case "(" -> parenthesized();
            case "{" ->
                in.peek().type == Lexeme.Type.WORD
                                && !in.peek(1).is(":")
                                && !in.peek(1).is(",")
                        ? odbcEscape()
                        : braces();
            case "[" -> brackets();
            case "ARRAY", "MAP" -> collection(first);
            case "+" -> read(in.next(), Level.PREFIX);
            case "-" ->
                in.peek().isNumber()
                        ? Syntax.Literal.of(Literals.number(in.next(), true))
                        : Call.of("UNARY -", read(in.next(), Level.PREFIX));
            case "~" -> Call.of("~", read(in.next(), Level.PREFIX));
            case "!" -> Call.of("NOT", read(in.next(), Level.PREFIX));
            case "NOT" -> Call.of("NOT", read(in.next(), Level.NOT));
            case "BINARY" -> new Syntax.Cast(read(in.next(), Level.PREFIX), DataType.of(TypeKind.BLOB));
            case "ROW" -> new Syntax.Row(in.parenthesizedList(this::expression), true);
            case "EXISTS" -> new Syntax.Exists(in.parenthesized(in.actions()::query));
            case "INTERVAL" -> interval();
            case "CASE" -> caseExpression();
            default -> calls.startsCall(first) ? in.actions().effects().taken(calls.call(first), first) : name(first);
        };
    }

    static Syntax.SystemVariable systemVariable(Lexeme token) {
        String name = token.image.toLowerCase(Locale.ROOT);
        if (name.startsWith("persist.") || name.startsWith("persist_only.")) {
            throw VarveException.notSupported("SET PERSIST");
        }
        return new Syntax.SystemVariable(
                name.replaceFirst("^(global|session|local)\\.", ""), name.startsWith("global."));
    }

    private Syntax name(Lexeme first) {
        if (!first.isName()) {
            throw in.errorAt(first);
        }
        List<String> parts = new ArrayList<>(List.of(first.image));
        while (in.accept(".")) {
            parts.add(in.name());
        }
        if (in.at("(")) {
            throw VarveException.notSupported("function " + String.join(".", parts));
        }
        return new Syntax.Name(
                parts.size() > 3 && Tokens.isOwnCatalog(parts.get(0)) ? parts.subList(1, parts.size()) : parts);
    }

    private Syntax parenthesized() {
        List<Syntax> items =
                atQuery() ? List.of(new Syntax.Subquery(in.actions().query())) : in.list(this::expression);
        in.expect(")");
        return items.size() == 1 ? items.get(0) : new Syntax.Row(items, false);
    }

    /** Whether a query starts here, rather than an expression or a join that only begins with one in parentheses. */
    boolean atQuery() {
        Lexeme token = in.peek();
        int open = 0;
        for (; token.is("(") && open <= Tokens.MAX_NESTING; token = in.after(token)) {
            open++;
        }
        if (!token.is("SELECT")
                && !token.is("WITH")
                && !(token.is("TABLE") && in.after(token).isName())
                && !(token.is("VALUES") && !in.after(token).is("("))) {
            return false;
        }
        for (int depth = open; open > 0 && token.type != Lexeme.Type.END; token = in.after(token)) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth < open) {
                open--;
                if (!QUERY_CONTINUATIONS.contains(in.after(token).keyword)) {
                    return false;
                }
            }
        }
        return true;
    }

    private Syntax interval() {
        return atList()
                ? Call.of("INTERVAL", in.parenthesizedList(this::expression))
                : new Syntax.Interval(expression(), calls.unit());
    }

    /** Whether a parenthesis opens here that holds a comma of its own, and no query. */
    private boolean atList() {
        if (!in.at("(") || atQuery()) {
            return false;
        }
        Lexeme token = in.peek(1);
        for (int depth = 1; depth > 0 && token.type != Lexeme.Type.END; token = in.after(token)) {
            if (depth == 1 && token.is(",")) {
                return true;
            }
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
        return false;
    }

    /** The arguments are each WHEN and its THEN, and last the ELSE; the value of a simple CASE comes first. */
    private Syntax caseExpression() {
        boolean simple = !in.at("WHEN");
        List<Syntax> arguments = new ArrayList<>(simple ? List.of(expression()) : List.of());
        do {
            in.expect("WHEN");
            arguments.add(expression());
            in.expect("THEN");
            arguments.add(expression());
        } while (in.at("WHEN"));
        arguments.add(in.accept("ELSE") ? expression() : Syntax.Literal.of(Value.NULL));
        in.expect("END");
        return Call.of(simple ? "CASE OF" : "CASE", arguments);
    }

    /** What starts with ARRAY or MAP: a literal, perhaps with its type, or else a call or a column. */
    private Syntax collection(Lexeme first) {
        DataType type = TypeParser.startsNested(first, in)
                ? new TypeParser(in).after(first.keyword).resolve(first.keyword)
                : null;
        if (in.accept(first.is("MAP") ? "{" : "[")) {
            Syntax literal = first.is("MAP") ? braces() : brackets();
            return type == null ? literal : new Syntax.Cast(literal, type);
        } else if (type != null) {
            throw in.unexpected();
        }
        return calls.startsCall(first) ? in.actions().effects().taken(calls.call(first), first) : name(first);
    }

    private Syntax brackets() {
        List<Syntax> items = in.at("]") ? List.of() : in.list(this::expression);
        in.expect("]");
        return Call.of("ARRAY", items);
    }

    /** A map or, as in Doris, a struct if there are no colons. */
    private Syntax braces() {
        List<Syntax> parts = new ArrayList<>();
        boolean map = true;
        while (!in.accept("}")) {
            if (!parts.isEmpty()) {
                in.expect(",");
            }
            parts.add(expression());
            map = parts.size() == 1 ? in.at(":") : map;
            if (map) {
                in.expect(":");
                parts.add(expression());
            }
        }
        return Call.of(map ? "MAP" : "STRUCT", parts);
    }

    /** An argument of a function that takes a lambda, where an arrow after a name is never JSON's. */
    Syntax lambdaOrExpression() {
        int last = 0;
        if (in.at("(")) {
            do {
                last += 2;
            } while (in.peek(last - 1).isName() && in.peek(last).is(","));
        }
        if (!in.peek(last + 1).is("->") || !in.peek(Math.max(0, last - 1)).isName()) {
            return expression();
        }
        List<String> parameters = last == 0 ? List.of(in.name()) : in.names();
        in.expect("->");
        return new Syntax.Lambda(parameters, expression());
    }

    private Syntax odbcEscape() {
        String kind = Map.of("D", "DATE", "T", "TIME", "TS", "TIMESTAMP").get(in.word());
        Syntax inner = kind == null ? expression() : Literals.temporal(kind, in.string());
        in.expect("}");
        return inner;
    }

    static Syntax text(String value) {
        return Syntax.Literal.of(Value.of(value));
    }
}
