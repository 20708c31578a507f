package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.ColumnFormula;
import dev.varve.api.type.TypeName;
import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.statement.CreateTable;
import dev.varve.optimizer.statement.Ddl;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the definition of a column. */
final class ColumnParser {
    private static final Set<String> NOW = Keywords.words("CURRENT_TIMESTAMP NOW LOCALTIME LOCALTIMESTAMP");
    private static final Set<String> TODAY = Keywords.words("CURRENT_DATE CURDATE");
    private static final Set<String> MERGES = Keywords.words(
            "SUM MIN MAX REPLACE REPLACE_IF_NOT_NULL BITMAP_UNION HLL_UNION PERCENTILE_UNION QUANTILE_UNION");

    private final Tokens in;

    ColumnParser(Tokens in) {
        this.in = in;
    }

    /** {@code keys} gets the keys and constraints among its attributes. */
    CreateTable.ColumnSpec column(KeyParser keys) {
        String name = in.name();
        boolean serial = in.accept("SERIAL");
        TypeName type = serial ? new TypeName("BIGINT", List.of(), List.of(), true) : new TypeParser(in).type();
        if (serial) {
            keys.constraints.add(new Constraint.Unique("", List.of(name)));
        }
        TextOptionsParser columnText = new TextOptionsParser(in);
        Column.Merge merge = null;
        Boolean nullable = null;
        Column.Default defaultValue = new Column.Default.None();
        String columnComment = "";
        OptionalInt onUpdate = OptionalInt.empty();
        boolean numbered = serial;
        boolean binary = false;
        Column.Default generated = null;
        while (!in.at(",") && !in.at(")") && !in.atStatementEnd() && !in.at("FIRST") && !in.at("AFTER")) {
            in.refuseAny("", "INVISIBLE", "ASCII", "UNICODE", "BYTE");
            if (in.accept("GENERATED", "ALWAYS", "AS") || in.accept("AS")) {
                ColumnFormula formula = formula();
                generated = new Column.Default.Generated(
                        formula, !in.accept("VIRTUAL") && in.acceptAny("STORED", "PERSISTENT"));
            } else if (in.accept("ON", "UPDATE")) {
                onUpdate = OptionalInt.of(clock());
            } else if (in.accept("AUTO_INCREMENT")) {
                numbered = true;
                keys.firstNumber = in.at("(") ? in.parenthesized(in::unsignedLong) : keys.firstNumber;
            } else if (in.accept("SERIAL", "DEFAULT", "VALUE")) {
                numbered = true;
                keys.constraints.add(new Constraint.Unique("", List.of(name)));
            } else if (in.accept("BINARY")) {
                binary = true;
            } else if (MERGES.contains(in.peek().keyword)) {
                merge = Column.Merge.valueOf(in.word().replace("QUANTILE", "PERCENTILE"));
            } else if (in.accept("NOT", "NULL")) {
                nullable = false;
            } else if (in.accept("NULL")) {
                nullable = true;
            } else if (in.accept("DEFAULT")) {
                defaultValue = defaultValue(type.name());
            } else if (in.accept("COMMENT")) {
                columnComment = in.string();
            } else if (!keys.acceptAttribute(name)
                    && !columnText.accept()
                    && !in.acceptAny("VISIBLE", "NONE")
                    && !EngineOptions.skip(in)) {
                throw in.unexpected();
            }
        }
        boolean hasDefault = defaultValue instanceof Column.Default.Constant given
                ? !given.value().isNull()
                : !(defaultValue instanceof Column.Default.None);
        if (generated != null && (hasDefault || numbered || onUpdate.isPresent())) {
            throw ErrorCode.WRONG_USAGE.error("Incorrect usage of "
                    + (numbered ? "AUTO_INCREMENT" : hasDefault ? "DEFAULT" : "ON UPDATE") + " and generated column");
        } else if (numbered && hasDefault) {
            throw ErrorCode.INVALID_DEFAULT.error("Invalid default value for '" + name + "'");
        }
        return new CreateTable.ColumnSpec(
                name,
                type,
                merge,
                nullable,
                numbered ? new Column.Default.AutoIncrement() : Objects.requireNonNullElse(generated, defaultValue),
                onUpdate,
                binary
                        ? new Ddl.TextOptions(columnText.options().charset(), Ddl.TextOptions.BINARY)
                        : columnText.options(),
                columnComment);
    }

    /** Reads CURRENT_TIMESTAMP or one of its other names, and returns its precision. */
    private int clock() {
        if (!NOW.contains(in.peek().keyword)) {
            throw in.unexpected();
        }
        in.next();
        return in.at("(")
                ? in.possiblyEmptyList(in::unsignedInt).stream().findFirst().orElse(0)
                : 0;
    }

    Column.Default defaultValue(String type) {
        // The clock alone, in parentheses.
        int end = in.peek(2).is("(") ? (in.peek(3).is(")") ? 4 : 5) : 2;
        if (in.at("(")
                && in.peek(end).is(")")
                && ((NOW.contains(in.peek(1).keyword) && type.matches("DATETIME.*|TIMESTAMP"))
                        || (TODAY.contains(in.peek(1).keyword) && type.matches("DATE(V2)?")))) {
            return in.parenthesized(() -> defaultValue(type));
        }
        boolean today = TODAY.contains(in.peek().keyword);
        if (today && !type.equals("DATE") && !type.equals("DATEV2")) {
            throw VarveException.notSupported("DEFAULT CURRENT_DATE, other than in the definition of a DATE column");
        } else if (today || NOW.contains(in.peek().keyword)) {
            in.next();
            if (in.at("(")) {
                in.possiblyEmptyList(in::unsignedInt);
            }
            return new Column.Default.CurrentTimestamp();
        } else if (in.acceptAny("BITMAP_EMPTY", "HLL_EMPTY")) {
            return new Column.Default.Constant(Value.of(""));
        } else if (!in.at("(") && !(in.peek().isName() && in.peek(1).is("("))) {
            return new Column.Default.Constant(Literals.signed(in));
        }
        ColumnFormula formula = formula();
        return Parser.expression(formula.sql()) instanceof Syntax.Literal literal
                ? new Column.Default.Constant(literal.value().value())
                : new Column.Default.Computed(formula);
    }

    /** MySQL's stands in parentheses, which are not kept. Whoever defines the column adds the dialect and the zone. */
    private ColumnFormula formula() {
        Lexeme close = in.peek();
        for (int depth = close.is("(") ? 1 : 0;
                depth > 0 && close.type != Lexeme.Type.END;
                depth += close.is("(") ? 1 : close.is(")") ? -1 : 0) {
            close = in.after(close);
        }
        boolean enclosed = close.is(")")
                && (in.after(close).isName()
                        || in.after(close).type == Lexeme.Type.RESERVED_WORD
                        || in.after(close).type == Lexeme.Type.END
                        || Stream.of(",", ")", ";").anyMatch(in.after(close)::is))
                && in.accept("(");
        Lexeme first = in.peek();
        String sql = in.expressionText();
        List<String> words = new ArrayList<>();
        for (Lexeme token = first; token.start < in.peek().start; token = in.after(token)) {
            if (token.isName() && !in.after(token).is("(")) {
                words.add(token.image);
            }
        }
        if (enclosed) {
            in.expect(")");
        }
        return new ColumnFormula(sql, words, "", "");
    }
}
