package dev.varve.optimizer.function;

import static dev.varve.optimizer.function.Parameter.BYTES;
import static dev.varve.optimizer.function.Parameter.COUNT;
import static dev.varve.optimizer.function.Parameter.TEXT;
import static java.util.Objects.requireNonNull;

import dev.varve.api.routine.Routine;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.rex.Collations;
import dev.varve.optimizer.rex.Flavors;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Routines;
import dev.varve.optimizer.rex.Template;
import dev.varve.optimizer.rex.Texts;
import dev.varve.optimizer.rex.Types;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** Functions that measure, cut, join and search strings. Positions count characters from 1. */
final class StringFunctions {
    /** A longer result is NULL, as it is past MySQL's default max_allowed_packet. */
    private static final int LONGEST_RESULT = Routine.LONGEST_RESULT;

    private static final DataType STRING = DataType.TEXT;
    private static final DataType NUMBER = DataType.BIGINT;

    private static final Template BYTE_COUNT = Template.of("strlen($0)", "octet_length($0)");

    private StringFunctions() {}

    static void declare(Functions all) {
        all.scalar("LENGTH, OCTET_LENGTH", "text", call -> length(call, BYTE_COUNT, ""));
        all.scalar("BIT_LENGTH", "text", call -> length(call, BYTE_COUNT, " * 8"));
        all.scalar(
                "CHAR_LENGTH, CHARACTER_LENGTH",
                "text",
                call -> length(call, Template.of("length($0)", "char_length($0)"), ""));
        all.scalar("CONCAT", "text, ...", call -> concat(call.values()));
        all.scalar(
                "CONCAT_WS",
                "separator, text, ...",
                call -> Rex.call(
                        "CONCAT_WS",
                        STRING,
                        "concat_ws(" + Rex.placeholders(0, call.size(), ", ") + ")",
                        call.as(TEXT)));
        all.scalar("UPPER, UCASE", "text", call -> recased(call, "replace(upper($0), 'ẞ', 'ß')"));
        all.scalar("LOWER, LCASE", "text", call -> recased(call, "lower($0)"));
        all.scalar("SUBSTRING", "text, start, [count]", StringFunctions::substring);
        all.plain(
                "LEFT",
                STRING,
                Template.of(
                        "left($0, CASE WHEN $1 < 0 THEN 0 ELSE $1 END)",
                        "left($0, CAST(CASE WHEN $1 < 0 THEN 0 ELSE $1 END AS INT))"),
                TEXT,
                COUNT);
        all.plain("RIGHT", STRING, "right($0, CASE WHEN $1 < 0 THEN 0 ELSE $1 END)", TEXT, COUNT);
        all.strict("SUBSTRING_INDEX", STRING, """
                CASE WHEN $2 = 0 OR $1 = '' THEN '' ELSE list_reduce(CASE WHEN $2 > 0 THEN string_split($0, $1)[:$2] \
                ELSE string_split($0, $1)[greatest($2, -len(string_split($0, $1))):] END, lambda joined, part: joined || $1 || part) END""", TEXT, TEXT, COUNT);

        all.scalar("NULL_OR_EMPTY", "text", call -> call.sql(NUMBER, "coalesce($0, '') = ''", call.get(0, TEXT)))
                .fromDoris("whether the text is NULL or empty.");
        all.plain("INSTR", NUMBER, "strpos($0, $1)", TEXT, TEXT);
        all.scalar(
                "LOCATE",
                "part, text, [start]",
                call -> call.size() == 2
                        ? Rex.call("LOCATE", NUMBER, "strpos($1, $0)", call.as(TEXT))
                        : Rex.strict(
                                "LOCATE",
                                NUMBER,
                                "CASE WHEN $2 BETWEEN 1 AND length($1) + 1 AND contains(substring($1, $2), $0) THEN strpos(substring($1, $2), $0) + $2 - 1 ELSE 0 END",
                                call.as(TEXT, TEXT, COUNT)));
        all.plain("LTRIM", STRING, "ltrim($0, ' ')", TEXT);
        all.plain("RTRIM", STRING, "rtrim($0, ' ')", TEXT);
        all.operator("TRIM", 3, 3, StringFunctions::trim);
        for (String name : List.of("LPAD", "RPAD")) {
            all.strict(
                    name,
                    STRING,
                    "CASE WHEN $1 NOT BETWEEN 0 AND " + LONGEST_RESULT
                            + " THEN NULL WHEN $1 <= length($0) THEN left($0, $1) WHEN $2 = '' THEN $0 ELSE " + name
                            + "($0, CAST($1 AS INTEGER), $2) END",
                    TEXT,
                    COUNT,
                    TEXT);
        }
        all.plain("REPLACE", STRING, "replace($0, $1, $2)", TEXT, TEXT, TEXT);
        all.plain("REVERSE", STRING, "array_to_string(list_reverse(string_split($0, '')), '')", TEXT);
        all.plain(
                "REPEAT",
                STRING,
                "CASE WHEN strlen($0) * $1 <= " + LONGEST_RESULT + " THEN repeat($0, $1) END",
                TEXT,
                COUNT);
        all.plain("SPACE", STRING, "CASE WHEN $0 <= " + LONGEST_RESULT + " THEN repeat(' ', $0) END", COUNT);
        all.strict(
                "INSERT",
                STRING,
                "CASE WHEN $1 BETWEEN 1 AND length($0) THEN left($0, $1 - 1) || $3 || CASE WHEN $2 < 0 THEN '' ELSE substring($0, $1 + $2) END ELSE $0 END",
                TEXT,
                COUNT,
                COUNT,
                TEXT);
        all.strict(
                "FIND_IN_SET",
                NUMBER,
                "CASE WHEN $1 = '' THEN 0 ELSE coalesce(list_position(string_split($1, ','), $0), 0) END",
                TEXT,
                TEXT);
        all.scalar(
                "STRCMP",
                "bytes, bytes",
                call -> Rex.strict(
                        "STRCMP",
                        NUMBER,
                        "CASE WHEN $0 < $1 THEN -1 WHEN $0 > $1 THEN 1 ELSE 0 END",
                        !Collations.among(call.values()).isBytes() && !Texts.areBinary(call.values())
                                ? Collations.keys(call.as(TEXT))
                                : call.as(BYTES)));
        all.plain("STARTS_WITH", NUMBER, "starts_with($0, $1)", TEXT, TEXT)
                .fromDoris("whether the first text starts with the second.");
        all.plain("ENDS_WITH", NUMBER, "ends_with($0, $1)", TEXT, TEXT)
                .fromDoris("whether the first text ends with the second.");
        all.scalar("QUOTE", "text", call -> call.sql(STRING, """
                coalesce('''' || replace(replace(regexp_replace($0, '([''\\\\])', '\\\\\\1', 'g'), chr(0), '\\0'), chr(26), '\\Z') || '''', 'NULL')""", call.get(0, TEXT)));
        all.syntax("TRIM", "[[LEADING, TRAILING or BOTH] [text] FROM] text");
        all.syntax("SUBSTR, MID", "text, start, [count]");
        all.syntax("POSITION", "part IN text");
        all.routine("SOUNDEX", Routine.SOUNDEX, STRING, TEXT);
        all.scalar("MAKE_SET", "bits, text, ...", StringFunctions::makeSet);
        all.scalar(
                "EXPORT_SET",
                "bits, on, off, [separator], [count]",
                call -> Rex.strict(
                        "EXPORT_SET",
                        STRING,
                        "CASE WHEN $4 = 0 THEN '' ELSE list_reduce(list_transform(range(CASE WHEN $4 BETWEEN 0 AND 64 THEN $4 ELSE 64 END), lambda place: CASE WHEN (CAST($0 AS HUGEINT) >> place) & 1 = 1 THEN $1 ELSE $2 END), lambda joined, part: joined || $3 || part) END",
                        List.of(
                                Arithmetic.bits(call.get(0)),
                                call.get(1, TEXT),
                                call.get(2, TEXT),
                                call.optional(3, TEXT, Rex.of(",")),
                                call.optional(4, COUNT, Rex.of(Long.SIZE)))));
        all.bytewise(
                "SUBSTRING, LEFT, RIGHT, SUBSTRING_INDEX, INSTR, LTRIM, RTRIM, TRIM, LPAD, RPAD, REPLACE, REVERSE, REPEAT, INSERT",
                0);
        all.bytewise("LOCATE", 1);
        all.bytewise("CONCAT_WS, FIND_IN_SET", Functions.ANY);
        all.searchByCollation("STARTS_WITH, ENDS_WITH", null);
        all.searchByCollation(
                "INSTR",
                (call, collation) -> Routines.call(
                        Routine.LOCATE, NUMBER, call.get(1, TEXT), call.get(0, TEXT), Rex.of(1), collation));
        all.searchByCollation(
                "LOCATE",
                (call, collation) -> Routines.call(
                        Routine.LOCATE,
                        NUMBER,
                        call.get(0, TEXT),
                        call.get(1, TEXT),
                        call.optional(2, COUNT, Rex.of(1)),
                        collation));
        all.searchByCollation(
                "FIND_IN_SET",
                (call, collation) ->
                        Routines.call(Routine.FIND_IN_SET, NUMBER, call.get(0, TEXT), call.get(1, TEXT), collation));
        all.refine(
                "FIND_IN_SET",
                (call, found) -> Rex.isFixed(call.get(0)) ? Flavors.placeAmongMembers(found, call.get(1)) : found);
        all.keepCollation("CONCAT, CONCAT_WS", Arguments::values);
        all.keepCollation("MAKE_SET, EXPORT_SET, ELT", call -> call.from(1));
        all.keepCollation(
                "UPPER, UCASE, LOWER, LCASE, SUBSTRING, LEFT, RIGHT, SUBSTRING_INDEX, LTRIM, RTRIM, TRIM, LPAD, RPAD,"
                        + " REPLACE, REVERSE, REPEAT, INSERT, QUOTE, SOUNDEX",
                call -> List.of(call.get(0)));
    }

    /** Runs a function of characters on a text that has one for each byte of its strings. */
    static RexNode onBytes(Arguments call, Function<Arguments, RexNode> ofText) {
        RexNode result = ofText.apply(new Arguments(
                call.name(),
                call.values().stream().map(StringFunctions::characterPerByte).toList(),
                call.context()));
        return !Rex.isPredicate(result) && Rex.kind(result).isText()
                ? Routines.call(Routine.CHARACTERS_AS_BYTES, Types.BLOB, result)
                : result;
    }

    private static RexNode characterPerByte(RexNode value) {
        return Rex.kind(value).isNumeric() && !Texts.isBinary(value)
                ? value
                : Routines.call(Routine.BYTES_AS_CHARACTERS, STRING, Texts.bytes(value));
    }

    private static RexNode makeSet(Arguments call) {
        RexNode bits = Numbers.whole(Arithmetic.bits(call.get(0)));
        List<RexNode> chosen = IntStream.range(1, Math.min(call.size(), Long.SIZE + 1))
                .mapToObj(i -> call.sql(
                        STRING, "CASE WHEN ($0 >> " + (i - 1) + ") & 1 = 1 THEN $1 END", bits, call.get(i, TEXT)))
                .toList();
        return Rex.strict(
                "MAKE_SET",
                STRING,
                "$1",
                List.of(
                        bits,
                        Rex.call(
                                "CONCAT_WS",
                                STRING,
                                "concat_ws(',', " + Rex.placeholders(0, chosen.size(), ", ") + ")",
                                chosen)));
    }

    static RexNode concat(List<RexNode> values) {
        boolean binary = Texts.areBinary(values);
        List<RexNode> parts =
                values.stream().map(binary ? Texts::bytes : Texts::text).toList();
        if (!binary && parts.stream().allMatch(part -> Rex.valueOf(part) instanceof Value.Text)) {
            return Rex.of(parts.stream()
                    .map(part -> ValueText.of(requireNonNull(Rex.valueOf(part))))
                    .collect(Collectors.joining()));
        }
        String joined = Rex.placeholders(0, parts.size(), " || ");
        return Rex.call(
                "CONCAT",
                binary ? Types.BLOB : STRING,
                parts.size() == 1 ? Template.CAST : Template.of(joined, binary ? null : joined),
                parts);
    }

    private static RexNode length(Arguments call, Template ofText, String factor) {
        return Texts.areBinary(call.values())
                ? call.sql(NUMBER, "octet_length($0)" + factor, call.get(0, BYTES))
                : call.sql(
                        NUMBER, factor.isEmpty() ? ofText : Template.of(ofText.engine() + factor), call.get(0, TEXT));
    }

    private static RexNode substring(Arguments call) {
        List<RexNode> operands =
                List.of(call.get(0, TEXT), call.get(1, COUNT), call.optional(2, COUNT, Rex.of(Integer.MAX_VALUE)));
        boolean ordinary = operands.stream()
                .skip(1)
                .allMatch(number -> Rex.valueOf(number) instanceof Value.Int known && known.value() > 0);
        return ordinary
                ? Rex.call(
                        "SUBSTRING",
                        STRING,
                        Template.of("substring($0, $1, $2)", "substring($0, CAST($1 AS INT), CAST($2 AS INT))"),
                        operands)
                : Rex.strict(
                        "SUBSTRING",
                        STRING,
                        "CASE WHEN $1 = 0 OR $2 <= 0 OR $1 < -length($0) THEN '' ELSE substring($0, $1, $2) END",
                        operands);
    }

    /** MySQL removes whole repeats of a string, where the engine removes any of its characters. */
    private static RexNode trim(Arguments call) {
        String side = call.constantText(2);
        RexNode removed = call.get(1, TEXT);
        boolean oneCharacter =
                Rex.valueOf(removed) instanceof Value.Text text && text.value().length() == 1;
        String template = "$0";
        if (!side.equals("TRAILING")) {
            template = oneCharacter ? "ltrim($0, $1)" : "regexp_replace($0, '^(?:' || regexp_escape($1) || ')*', '')";
        }
        if (!side.equals("LEADING")) {
            template = oneCharacter
                    ? "rtrim(" + template + ", $1)"
                    : "regexp_replace(" + template + ", '(?:' || regexp_escape($1) || ')*\\z', '')";
        }
        return call.sql(STRING, template, call.get(0, TEXT), removed);
    }

    private static RexNode recased(Arguments call, String template) {
        return Texts.isBinary(call.get(0)) ? call.get(0, BYTES) : call.sql(STRING, template, call.get(0, TEXT));
    }
}
