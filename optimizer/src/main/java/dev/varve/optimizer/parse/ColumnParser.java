package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.optimizer.statement.CreateTable;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the definition of a column. */
final class ColumnParser {
    private static final Set<String> NOW = Keywords.words("CURRENT_TIMESTAMP NOW LOCALTIME LOCALTIMESTAMP");
    private static final Set<String> MERGES = Keywords.words("SUM MIN MAX REPLACE REPLACE_IF_NOT_NULL");

    private final Tokens in;

    ColumnParser(Tokens in) {
        this.in = in;
    }

    /** {@code primaryKey} is told the column's name if PRIMARY KEY is among its attributes. */
    CreateTable.ColumnSpec column(Consumer<String> primaryKey) {
        String name = in.name();
        CreateTable.TypeSpec type = type();
        TextOptionsParser columnText = new TextOptionsParser(in);
        Column.Merge merge = null;
        Boolean nullable = null;
        Column.Default defaultValue = new Column.Default.None();
        String columnComment = "";
        while (!in.at(",") && !in.at(")") && !in.atStatementEnd() && !in.at("FIRST") && !in.at("AFTER")) {
            in.refuseAny(
                    "",
                    "AUTO_INCREMENT",
                    "UNIQUE",
                    "GENERATED",
                    "CHECK",
                    "REFERENCES",
                    "ZEROFILL",
                    "INVISIBLE",
                    "HLL_UNION",
                    "BITMAP_UNION");
            if (in.accept("ON", "UPDATE") || in.accept("AS")) {
                throw VarveException.notSupported(in.last().is("AS") ? "generated columns" : "ON UPDATE");
            } else if (MERGES.contains(in.peek().keyword)) {
                merge = Column.Merge.valueOf(in.word());
            } else if (in.accept("NOT", "NULL")) {
                nullable = false;
            } else if (in.accept("NULL")) {
                nullable = true;
            } else if (in.accept("DEFAULT")) {
                defaultValue = defaultValue(type.name());
            } else if (in.accept("COMMENT")) {
                columnComment = in.string();
            } else if (in.accept("PRIMARY", "KEY") || in.accept("KEY")) {
                primaryKey.accept(name);
            } else if (!columnText.accept()) {
                throw in.unexpected();
            }
        }
        return new CreateTable.ColumnSpec(
                name, type, merge, nullable, defaultValue, columnText.options(), columnComment);
    }

    private CreateTable.TypeSpec type() {
        in.refuseAny("type", "ENUM", "SET", "ARRAY", "MAP", "STRUCT", "VARIANT", "HLL", "BITMAP");
        String name = in.word();
        if (name.equals("DOUBLE")) {
            in.accept("PRECISION");
        } else if (name.equals("CHARACTER") || name.equals("CHAR")) {
            name = in.accept("VARYING") ? "VARCHAR" : "CHAR";
        }
        boolean longest = name.equals("VARCHAR") && in.accept("(", "*", ")");
        List<Integer> sizes = !longest && in.at("(") ? in.parenthesizedList(in::unsignedInt) : List.of();
        return new CreateTable.TypeSpec(name, sizes, !in.accept("SIGNED") && in.accept("UNSIGNED"));
    }

    Column.Default defaultValue(String type) {
        boolean today = in.at("CURRENT_DATE");
        if (today && !type.equals("DATE") && !type.equals("DATEV2")) {
            throw VarveException.notSupported("DEFAULT CURRENT_DATE, other than in the definition of a DATE column");
        } else if (today || NOW.contains(in.peek().keyword)) {
            in.next();
            if (in.at("(")) {
                in.possiblyEmptyList(in::unsignedInt);
            }
            return new Column.Default.CurrentTimestamp();
        } else if (!in.at("(")) {
            return new Column.Default.Constant(Literals.signed(in));
        } else if (in.parenthesized(in.actions().expressions()::expression) instanceof Syntax.Literal literal) {
            return new Column.Default.Constant(literal.value().value());
        }
        throw VarveException.notSupported("DEFAULT (expression)");
    }
}
