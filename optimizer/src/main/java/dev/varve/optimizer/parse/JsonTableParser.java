package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.api.routine.JsonPath;
import dev.varve.api.routine.JsonTable;
import dev.varve.api.routine.Routine;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.JsonText;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.parse.Syntax.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Reads JSON_TABLE, as a lateral table over the rows that its routine gives, and JSON_VALUE, as one cell of such a table. */
final class JsonTableParser {
    private static final JsonTable.Fallback NULL = new JsonTable.Fallback(false, null);
    private static final Syntax ROW = new Syntax.Name(List.of("row"));
    private static final int LONGEST_VALUE = 512;

    private final Tokens in;
    private final ExpressionParser expressions;
    private final List<Syntax> items = new ArrayList<>();

    JsonTableParser(Tokens in, ExpressionParser expressions) {
        this.in = in;
        this.expressions = expressions;
    }

    Syntax table() {
        in.expect("(");
        Syntax document = expressions.expression();
        in.expect(",");
        Syntax rows =
                Call.of("JSON ROWS", document, ExpressionParser.text(columns().encode()));
        in.expect(")");
        in.accept("AS");
        SqlNode source =
                GrammarActions.select(List.of(new Syntax.SelectItem(rows, "row", true)), new Syntax.Dual(), null);
        // The filter keeps the rows when no column of theirs is used.
        SqlNode query = GrammarActions.select(
                items,
                new Syntax.DerivedTable(source, "rows", List.of(), false),
                new SyntaxNode(Call.of("NOT", Call.of("IS NULL", ROW))));
        return new Syntax.DerivedTable(query, in.name(), List.of(), true);
    }

    /** The inside of JSON_VALUE's parentheses. */
    Syntax value() {
        Syntax document = expressions.expression();
        in.expect(",");
        String path = path();
        if (in.at(")")) {
            return Call.of("JSON_VALUE", document, ExpressionParser.text(path));
        }
        DataType type = in.accept("RETURNING") ? expressions.calls().type() : DataType.varchar(LONGEST_VALUE);
        JsonTable table = new JsonTable(
                "$",
                List.of(extracted("json_value", type, path, () -> JsonText.quote(ValueText.of(Literals.signed(in))))));
        return cell(Call.of("JSON ROW", document, ExpressionParser.text(table.encode())), type);
    }

    private JsonTable columns() {
        in.enter();
        String path = path();
        in.expect("COLUMNS");
        JsonTable table = new JsonTable(path, in.parenthesizedList(this::column));
        in.leave();
        return table;
    }

    private JsonTable.Part column() {
        if (in.accept("NESTED", "PATH") || (in.peek(1).type == Lexeme.Type.STRING && in.accept("NESTED"))) {
            return new JsonTable.Nested(columns());
        }
        String name = in.name();
        boolean ordinal = in.accept("FOR", "ORDINALITY");
        DataType type = ordinal ? DataType.INT.asUnsigned() : collated(columnType());
        items.add(new Syntax.SelectItem(cell(ROW, type), name, true));
        if (ordinal || in.accept("EXISTS", "PATH")) {
            return ordinal ? new JsonTable.Ordinal() : new JsonTable.Exists(path());
        }
        in.expect("PATH");
        return extracted(name, type, path(), () -> Routine.JSON_PARSE.apply(List.of(in.string())));
    }

    private DataType collated(DataType type) {
        if (in.accept("CHARACTER", "SET") || in.accept("CHARSET")) {
            String charset = in.charset();
            if (!charset.startsWith("utf8")) {
                throw VarveException.notSupported("character set " + charset);
            }
        }
        return in.accept("COLLATE") ? type.with(Collation.named(in.charset())) : type;
    }

    private DataType columnType() {
        if (in.acceptAny("TEXT", "TINYTEXT", "MEDIUMTEXT", "LONGTEXT")) {
            return DataType.TEXT;
        } else if (in.accept("TIMESTAMP")) {
            return DataType.datetime(in.at("(") ? Math.min(in.parenthesized(in::unsignedInt), 6) : 0);
        } else if (!in.acceptAny("BOOL", "BOOLEAN", "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "BIGINT")) {
            return expressions.calls().type();
        }
        String name = in.last().keyword;
        DataType type = name.startsWith("BOOL")
                ? DataType.BOOLEAN
                : DataType.of(TypeKind.valueOf(name.replace("INTEGER", "INT")));
        if (in.at("(")) {
            in.parenthesized(in::unsignedInt);
        }
        return in.accept("UNSIGNED") ? type.asUnsigned() : type;
    }

    private JsonTable.Extracted extracted(
            String name, DataType type, String path, Supplier<@Nullable String> defaultDocument) {
        Map<String, JsonTable.Fallback> fallbacks = new HashMap<>();
        while (in.acceptAny("NULL", "ERROR", "DEFAULT")) {
            JsonTable.Fallback fallback = new JsonTable.Fallback(
                    in.last().is("ERROR"), in.last().is("DEFAULT") ? defaultDocument.get() : null);
            in.expect("ON");
            if (!in.acceptAny("EMPTY", "ERROR") || fallbacks.put(in.last().keyword, fallback) != null) {
                throw in.unexpected();
            }
        }
        return new JsonTable.Extracted(
                name, type, path, fallbacks.getOrDefault("EMPTY", NULL), fallbacks.getOrDefault("ERROR", NULL));
    }

    private Syntax cell(Syntax row, DataType type) {
        return new Syntax.Cast(Call.of("JSON CELL", row, Syntax.Literal.of(Value.of(items.size()))), type);
    }

    private String path() {
        String path = in.string();
        JsonPath.parse(path);
        return path;
    }
}
