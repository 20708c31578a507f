package dev.varve.optimizer.function;

import static dev.varve.optimizer.function.Functions.MANY;
import static dev.varve.optimizer.function.Parameter.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.JsonValues;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Texts;
import dev.varve.optimizer.rex.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** Functions that read and build JSON. Paths, and the keys of JSON_OBJECT, must be constants. */
final class JsonFunctions {
    private static final Pattern STEP = Pattern.compile(
            "\\G\\s*(?:\\.\\s*(?<key>[\\p{L}_$][\\p{L}\\d_$]*+|\"[^\"\\\\]*+\"|\\*)|\\[\\s*(?:(?<index>\\d{1,9}|\\*)|last(?:\\s*-\\s*(?<back>\\d{1,9}))?)\\s*])");

    /** A path in the engine's spelling. With a wildcard, the engine answers a list. */
    private record Path(RexNode text, boolean wildcard) {}

    private JsonFunctions() {}

    static void declare(Functions all) {
        all.scalar("JSON_EXTRACT", 2, MANY, JsonFunctions::extract);
        all.scalar(
                "JSON_UNQUOTE",
                1,
                1,
                call -> call.sql(
                        DataType.TEXT,
                        "CASE WHEN $0 LIKE '\"%\"' THEN json_extract_string($0, '$') ELSE $0 END",
                        call.get(0, Parameter.TEXT)));
        all.scalar(
                "JSON_VALUE",
                2,
                2,
                call -> call.sql(
                        DataType.TEXT,
                        "CASE WHEN $0 LIKE '\"%' THEN json_extract_string($0, '$') ELSE nullif($0, 'null') END",
                        part(call, 1)));
        all.plain("JSON_QUOTE", DataType.TEXT, "to_json($0)", Parameter.TEXT);
        all.scalar(
                "JSON_VALID",
                1,
                1,
                call -> Rex.strict(
                        "JSON_VALID",
                        DataType.BIGINT,
                        call.type(0).kind().isText() || call.type(0).kind() == TypeKind.JSON ? "json_valid($0)" : "0",
                        List.of(Texts.text(call.get(0)))));
        all.plain(
                "JSON_TYPE",
                DataType.TEXT,
                "CASE json_type($0) WHEN 'VARCHAR' THEN 'STRING' WHEN 'BIGINT' THEN 'INTEGER' WHEN 'UBIGINT' THEN 'INTEGER' ELSE json_type($0) END",
                JSON);
        all.scalar(
                "JSON_LENGTH",
                1,
                2,
                call -> Rex.strict(
                        "JSON_LENGTH",
                        DataType.BIGINT,
                        "CASE left($0, 1) WHEN '[' THEN json_array_length($0) WHEN '{' THEN len(json_keys($0)) ELSE 1 END",
                        List.of(part(call, 1))));
        all.scalar(
                "JSON_KEYS",
                1,
                2,
                call -> JsonValues.spaced(call.sql(
                        DataType.TEXT, "CASE WHEN $0 LIKE '{%' THEN to_json(json_keys($0)) END", part(call, 1))));
        all.scalar("JSON_CONTAINS", 2, 3, call -> JsonContainment.test(part(call, 2), call.constantText(1)));
        all.scalar("JSON_CONTAINS_PATH", 3, MANY, JsonFunctions::containsPath);
        all.scalar(
                "JSON_ARRAY",
                0,
                MANY,
                call -> enclosed(
                        "[", call.values().stream().map(JsonFunctions::member).toList(), "]"));
        all.scalar("JSON_OBJECT", 0, MANY, JsonFunctions::object);
        all.scalar(
                "MEMBER OF",
                2,
                2,
                call -> overlap(
                        enclosed("[", List.of(JsonValues.scalar(call.get(0))), "]"), call.get(1, JSON), call.get(0)));
        all.scalar("JSON_OVERLAPS", 2, 2, call -> overlap(call.get(0, JSON), call.get(1, JSON), call.get(0)));
    }

    /** A value inside an array or object, where SQL's NULL is JSON's. */
    static RexNode member(RexNode value) {
        return Rex.call("JSON_MEMBER", DataType.TEXT, "coalesce($0, 'null')", JsonValues.scalar(value));
    }

    private static Path path(Arguments call, int index) {
        String written = call.constantText(index).strip();
        StringBuilder path = new StringBuilder("$");
        boolean wildcard = false;
        Matcher step = STEP.matcher(written).region(Math.min(1, written.length()), written.length());
        int end = 1;
        for (; step.find(); end = step.end()) {
            String key = step.group("key");
            wildcard |= "*".equals(key) || "*".equals(step.group("index"));
            if (key != null) {
                path.append('.').append(key.equals("*") || key.startsWith("\"") ? key : '"' + key + '"');
            } else {
                path.append('[')
                        .append(
                                step.group("index") != null
                                        ? step.group("index")
                                        : "#-" + (1 + Integer.parseInt(Objects.toString(step.group("back"), "0"))))
                        .append(']');
            }
        }
        if (!written.startsWith("$") || end < written.length()) {
            throw written.matches("(?s)\\$.*(\\*\\*| to |\\\\).*")
                    ? VarveException.notSupported("JSON paths with ranges, ** or escapes")
                    : ErrorCode.INVALID_JSON_PATH.error("Invalid JSON path expression '" + written + "'");
        }
        return new Path(Rex.of(path.toString()), wildcard);
    }

    /** The document, or what is at a path without wildcards if the call has one. */
    private static RexNode part(Arguments call, int index) {
        if (index >= call.size()) {
            return call.get(0, JSON);
        } else if (path(call, index).wildcard()) {
            throw call.incorrect();
        }
        return JsonValues.spaced(call.sql(
                DataType.TEXT,
                "json_extract($0, $1)",
                call.get(0, JSON),
                path(call, index).text()));
    }

    private static RexNode extract(Arguments call) {
        List<Path> paths =
                IntStream.range(1, call.size()).mapToObj(i -> path(call, i)).toList();
        if (paths.size() == 1 && !paths.get(0).wildcard()) {
            return part(call, 1);
        }
        List<RexNode> operands = new ArrayList<>(List.of(call.get(0, JSON)));
        paths.forEach(path -> operands.add(path.text()));
        String lists = IntStream.range(0, paths.size())
                .mapToObj(i -> paths.get(i).wildcard()
                        ? "json_extract($0, $" + (i + 1) + ")"
                        : "[json_extract($0, $" + (i + 1) + ")]")
                .collect(Collectors.joining(", "));
        return JsonValues.spaced(Rex.call(
                "JSON_EXTRACT",
                DataType.TEXT,
                "'[' || list_aggregate(CAST(flatten([" + lists + "]) AS VARCHAR[]), 'string_agg', ',') || ']'",
                operands));
    }

    private static RexNode containsPath(Arguments call) {
        String mode = call.constantText(1).toLowerCase(Locale.ROOT);
        if (!mode.equals("one") && !mode.equals("all")) {
            throw call.incorrect();
        }
        List<RexNode> found = call.from(2).stream()
                .map(path -> Rex.not(
                        Rex.isNull(extract(new Arguments(call.name(), List.of(call.get(0), path), call.context())))))
                .toList();
        return call.sql(
                DataType.BIGINT,
                "CASE WHEN $0 IS NOT NULL THEN $1 END",
                call.get(0),
                mode.equals("one") ? Rex.or(found) : Rex.and(found));
    }

    /** Whether two documents share an item: an array's element, an object's member, or else the whole. 1.0 equals 1. */
    private static RexNode overlap(RexNode left, RexNode right, RexNode first) {
        UnaryOperator<String> items = side ->
                "list_transform(CAST(CASE WHEN $0 LIKE '{%' AND $1 LIKE '{%' THEN list_transform(list_zip(json_keys("
                        + side + "), json_extract(" + side
                        + ", '$.*')), lambda pair: to_json(pair[1]) || pair[2]) WHEN " + side
                        + " LIKE '[%' THEN CAST(json_extract(" + side + ", '$[*]') AS VARCHAR[]) ELSE [CAST(json("
                        + side
                        + ") AS VARCHAR)] END AS VARCHAR[]), lambda item: regexp_replace(item, '\\.0+$', ''))";
        return Rex.strict(
                "JSON_OVERLAPS",
                DataType.BIGINT,
                "list_has_any(" + items.apply("$0") + ", " + items.apply("$1") + ")",
                List.of(left, right, first));
    }

    private static RexNode object(Arguments call) {
        if (call.size() % 2 != 0) {
            throw Functions.wrongCount(call.name());
        }
        Map<String, RexNode> members = new TreeMap<>(Comparator.<String>comparingInt(key -> key.getBytes(UTF_8).length)
                .thenComparing(Value.Text::new));
        for (int i = 0; i < call.size(); i += 2) {
            members.put(
                    call.constantText(i),
                    StringFunctions.concat(
                            List.of(member(Rex.of(call.constantText(i))), Rex.of(": "), member(call.get(i + 1)))));
        }
        return enclosed("{", List.copyOf(members.values()), "}");
    }

    private static RexNode enclosed(String open, List<RexNode> members, String close) {
        String inside = members.isEmpty() ? "''" : "concat_ws(', ', " + Rex.placeholders(0, members.size(), ", ") + ")";
        return Rex.call("JSON", Types.JSON, "'" + open + "' || " + inside + " || '" + close + "'", members);
    }
}
