package dev.varve.optimizer.function;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.rex.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** JSON_CONTAINS. The candidate is a constant, so its shape becomes the shape of the test, with a lambda for each level. */
final class JsonContainment {
    private static final int MAX_DEPTH = 20;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final List<RexNode> operands = new ArrayList<>();

    private JsonContainment() {}

    static RexNode test(RexNode document, String candidate) {
        JsonContainment containment = new JsonContainment();
        String target = containment.operand(document);
        try {
            return Rex.strict(
                    "JSON_CONTAINS",
                    DataType.BIGINT,
                    containment.contains(target, JSON.readTree(candidate), 0),
                    containment.operands);
        } catch (JsonProcessingException malformed) {
            throw ErrorCode.INVALID_JSON_ARGUMENT.error(
                    "Invalid JSON text in argument 2 to function json_contains", malformed);
        }
    }

    /** SQL for an item's minified text, in which 1.0 is 1. */
    private static String canonical(String item) {
        return "regexp_replace(CAST(json(" + item + ") AS VARCHAR), '\\.0+$', '')";
    }

    /** An array is searched for anything that is not an array itself. */
    private String contains(String target, JsonNode candidate, int depth) {
        String items = "CASE WHEN json_type(" + target + ") = 'ARRAY' THEN " + elements(target) + " ELSE [json("
                + target + ")] END";
        return candidate.isArray() ? matches(target, candidate, depth) : any(items, candidate, depth);
    }

    private String any(String items, JsonNode candidate, int depth) {
        if (depth > MAX_DEPTH) {
            throw VarveException.notSupported("JSON_CONTAINS of a candidate more than " + MAX_DEPTH + " levels deep");
        }
        String item = "item" + depth;
        return "len(list_filter(" + items + ", lambda " + item + ": " + matches(item, candidate, depth + 1) + ")) > 0";
    }

    private String matches(String target, JsonNode candidate, int depth) {
        if (!candidate.isContainerNode()) {
            return canonical(target) + " = " + canonical(operand(Rex.of(candidate.toString())));
        }
        Stream<String> parts = candidate.isArray()
                ? candidate.valueStream().map(element -> any(elements(target), element, depth))
                : candidate
                        .propertyStream()
                        .map(member -> contains(
                                "json_extract(" + target + ", " + pointer(member.getKey()) + ")",
                                member.getValue(),
                                depth));
        return "json_type(" + target + ") = '" + candidate.getNodeType() + "'"
                + parts.map(part -> " AND " + part).collect(Collectors.joining());
    }

    private String pointer(String key) {
        return operand(Rex.of(JsonPointer.empty().appendProperty(key).toString()));
    }

    private static String elements(String array) {
        return "json_extract(" + array + ", '$[*]')";
    }

    private String operand(RexNode value) {
        operands.add(value);
        return "$" + (operands.size() - 1);
    }
}
