package dev.varve.optimizer.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Dialect;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.LoadData;
import dev.varve.optimizer.statement.Mapping;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Reads LOAD DATA, and the headers of a Stream Load that hold SQL. */
public final class LoadParser {
    private final Tokens in;

    LoadParser(Tokens in) {
        this.in = in;
    }

    /** A {@code columns} header, and a {@code where} header; either may be blank. */
    public static Mapping mapping(String columns, String where) {
        Tokens in = new Tokens(columns);
        Mapping listed = columns.isBlank() ? new Mapping(List.of(), List.of(), null) : columns(in);
        in.take(Lexeme.Type.END);
        return new Mapping(
                listed.fields(),
                listed.derived(),
                where.isBlank() ? null : new ParsedExpression(Parser.expression(where), true));
    }

    /** Names of fields, and items of the form {@code column = expression}. */
    static Mapping columns(Tokens in) {
        List<String> fields = new ArrayList<>();
        List<Mapping.Derived> derived = new ArrayList<>();
        do {
            String name = in.peek().type == Lexeme.Type.RESERVED_WORD ? in.next().image : in.name();
            if (in.accept("=")) {
                derived.add(new Mapping.Derived(name, InsertParser.cell(in, true)));
            } else {
                fields.add(name);
            }
        } while (in.accept(","));
        return new Mapping(fields, derived, null);
    }

    LoadData load() {
        if (!in.accept("DATA")) {
            throw VarveException.notSupported("LOAD " + in.word());
        }
        in.acceptAny("LOW_PRIORITY", "CONCURRENT");
        if (!in.accept("LOCAL")) {
            throw VarveException.notSupported("LOAD DATA without LOCAL, which would read a file of the server");
        }
        in.expect("INFILE");
        String file = in.string();
        LoadData.Option option =
                in.acceptAny("REPLACE", "IGNORE") ? LoadData.Option.valueOf(in.last().keyword) : LoadData.Option.NONE;
        in.expect("INTO", "TABLE");
        TableName table = in.tableName();
        List<String> partitions = GrammarActions.partitionList(in);
        String label = in.accept("WITH", "LABEL") ? in.nameOrString() : null;
        String charset = in.accept("CHARACTER", "SET") || in.accept("CHARSET") ? in.charset() : null;
        boolean arrow = in.accept("FORMAT", "AS");
        if (arrow && !in.accept("ARROW")) {
            throw VarveException.notSupported("LOAD DATA with FORMAT AS " + in.word());
        }
        Dialect dialect = arrow ? null : dialect();
        long skipLines = 0;
        if (!arrow && in.accept("IGNORE")) {
            skipLines = in.unsignedLong();
            in.expect(in.at("ROWS") ? "ROWS" : "LINES");
        }
        List<String> fields = in.at("(")
                ? in.possiblyEmptyList(
                        () -> in.peek().type == Lexeme.Type.USER_VARIABLE ? "@" + in.next().image : in.name())
                : List.of();
        List<Mapping.Derived> derived = in.accept("SET") ? in.list(() -> assignment(fields)) : List.of();
        return new LoadData(
                file,
                option,
                table,
                partitions,
                label,
                charset,
                dialect,
                skipLines,
                new Mapping(fields, derived, null));
    }

    private Dialect dialect() {
        ByteString fieldEnd = ByteString.wrap(new byte[] {'\t'});
        ByteString lineStart = ByteString.wrap(new byte[0]);
        ByteString lineEnd = null;
        int quote = Dialect.NONE;
        int escape = '\\';
        for (boolean more = in.acceptAny("FIELDS", "COLUMNS"); more; ) {
            if (in.accept("TERMINATED", "BY")) {
                fieldEnd = terminator();
            } else if (in.accept("OPTIONALLY", "ENCLOSED", "BY") || in.accept("ENCLOSED", "BY")) {
                quote = oneByte();
            } else if (in.accept("ESCAPED", "BY")) {
                escape = oneByte();
            } else {
                more = false;
            }
        }
        for (boolean more = in.accept("LINES"); more; ) {
            if (in.accept("TERMINATED", "BY")) {
                lineEnd = terminator();
            } else if (in.accept("STARTING", "BY")) {
                lineStart = bytes();
            } else {
                more = false;
            }
        }
        return new Dialect(fieldEnd, lineStart, lineEnd, quote, escape, true);
    }

    private ByteString terminator() {
        ByteString bytes = bytes();
        if (bytes.size() == 0) {
            throw VarveException.notSupported("an empty terminator in LOAD DATA");
        }
        return bytes;
    }

    private int oneByte() {
        byte[] bytes = bytes().toArray();
        if (bytes.length > 1) {
            throw ErrorCode.WRONG_TERMINATORS.error("ENCLOSED BY and ESCAPED BY take one byte at most");
        }
        return bytes.length == 0 ? Dialect.NONE : bytes[0] & 0xFF;
    }

    private ByteString bytes() {
        Lexeme token = in.next();
        Value value = Literals.of(token);
        if (value instanceof Value.Text text) {
            return ByteString.wrap(text.value().getBytes(UTF_8));
        } else if (token.type == Lexeme.Type.HEX) {
            return ByteString.wrap(
                    HexFormat.of().parseHex(token.image.length() % 2 == 0 ? token.image : "0" + token.image));
        }
        throw in.errorAt(token);
    }

    /** The variables that hold fields are read again as names, which is what they are to the planner. */
    private Mapping.Derived assignment(List<String> fields) {
        String column = in.name();
        in.expect(in.at(":=") ? ":=" : "=");
        Lexeme first = in.peek();
        Expression value = InsertParser.cell(in, true);
        if (!(value instanceof Expression.Computed)) {
            return new Mapping.Derived(column, value);
        }
        String text = in.uncommentedFrom(
                first,
                token -> token.type == Lexeme.Type.USER_VARIABLE
                                && fields.stream().anyMatch(("@" + token.image)::equalsIgnoreCase)
                        ? Optional.of("`@" + token.image.replace("`", "``") + "`")
                        : Optional.empty());
        return new Mapping.Derived(column, new ParsedExpression(Parser.expression(text), true));
    }
}
