package dev.varve.optimizer.rex;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.JsonText;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** JSON values. They are text in MySQL's normal form, which is also how they print. */
public final class JsonValues {
    /** Puts MySQL's spaces back into what the engine has minified. Each match ends at a separator outside a string. */
    private static final String SPACED = """
            rtrim(regexp_replace(CAST($0 AS VARCHAR), '((?:"(?:[^"\\\\]|\\\\.)*"|[^",:])*(?:[,:]|$))', '\\1 ', 'g'), ' ')""";

    /** MySQL's order: null, numbers, strings, objects, arrays, false, true. Objects and arrays then go by their text. */
    private static final String SORT_KEY = """
            create_sort_key(CASE left($0, 1) WHEN 'n' THEN 0 WHEN '"' THEN 2 WHEN '{' THEN 3 WHEN '[' THEN 4 WHEN 'f' THEN 5 \
            WHEN 't' THEN 6 ELSE 1 END, 'ASC NULLS FIRST', TRY_CAST($0 AS DOUBLE), 'ASC NULLS FIRST', TRY_CAST($0 AS HUGEINT), 'ASC NULLS FIRST', \
            CASE WHEN TRY_CAST($0 AS DOUBLE) IS NULL THEN json_extract_string($0, '$') END, 'ASC NULLS FIRST')""";

    private JsonValues() {}

    /** The engine's minified JSON, in normal form. */
    public static RexNode spaced(RexNode minified) {
        return Rex.call("JSON", Types.JSON, SPACED, minified);
    }

    /** A value where a document is wanted: text is parsed. */
    public static RexNode document(RexNode value) {
        if (!Rex.kind(value).isText()) {
            return scalar(value);
        } else if (Rex.valueOf(value) instanceof Value.Text text) {
            String normal = JsonText.normalize(text.value());
            if (normal == null) {
                throw ErrorCode.INVALID_JSON_ARGUMENT.error("Invalid JSON text in an argument: '" + text.value() + "'");
            }
            return Rex.constant(Value.of(normal), Types.JSON);
        }
        String invalid = SqlText.error(ErrorCode.INVALID_JSON_ARGUMENT, "Invalid JSON text in an argument");
        return spaced(Rex.call(
                "PARSE_JSON",
                DataType.TEXT,
                "CASE WHEN NOT json_valid($0) THEN " + invalid + " ELSE json($0) END",
                value));
    }

    /** A value as a part of a document: text becomes a string. */
    public static RexNode scalar(RexNode value) {
        DataType type = Rex.type(value);
        if (type.kind() == TypeKind.JSON) {
            return value;
        } else if (type.kind().isBinary()) {
            throw VarveException.notSupported("binary strings in JSON");
        } else if (Rex.isPredicate(Rex.unwrapPredicate(value))) {
            return Rex.call("TO_JSON", Types.JSON, "$0", Rex.unwrapPredicate(value));
        } else if (Rex.operator(value) instanceof Constant constant && constant.notation() == Notation.BOOLEAN) {
            return Rex.constant(Value.of(constant.value().equals(Value.of(1)) ? "true" : "false"), Types.JSON);
        } else if (type.kind().isNumeric()) {
            String template = Types.isExact(type) ? "$0" : "regexp_replace($0, '^(-?\\d+)$', '\\1.0')";
            return Rex.call("TO_JSON", Types.JSON, template, Texts.text(value));
        }
        boolean hasTime = Types.isTemporal(type) && type.kind() != TypeKind.DATE;
        RexNode full = hasTime ? Conversions.to(value, DataType.of(type.kind(), 0, Types.MAX_TIME_SCALE)) : value;
        return Rex.call("TO_JSON", Types.JSON, "to_json($0)", Texts.text(full));
    }

    /** Bytes that compare as the JSON values do. */
    public static RexNode sortKey(RexNode value) {
        return Rex.strict("JSON_ORDER", Types.BLOB, SORT_KEY, List.of(scalar(value)));
    }
}
