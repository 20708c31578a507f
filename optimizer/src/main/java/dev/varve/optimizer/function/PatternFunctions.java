package dev.varve.optimizer.function;

import static dev.varve.optimizer.function.Parameter.TEXT;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Comparisons;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;

/** LIKE and regular expressions. The engine's are RE2's, which fail on the back references and look-around of MySQL's. */
final class PatternFunctions {
    private PatternFunctions() {}

    static void declare(Functions all) {
        all.scalar("LIKE", 2, 3, PatternFunctions::like);
        all.scalar(
                "REGEXP_LIKE",
                2,
                3,
                call -> Rex.predicate(
                        "REGEXP", "regexp_matches($0, $1)", List.of(Texts.text(call.get(0)), pattern(call, 2))));
        all.scalar(
                "REGEXP_SUBSTR",
                2,
                5,
                call -> call.sql(
                        DataType.TEXT,
                        "regexp_extract_all(substring($0, $2), $1)[$3]",
                        call.get(0, TEXT),
                        pattern(call, 4),
                        position(call, 2),
                        Rex.of(Math.max(1, call.constantInteger(3, 1)))));
        all.scalar("REGEXP_INSTR", 2, 6, PatternFunctions::find);
        all.scalar("REGEXP_REPLACE", 3, 6, PatternFunctions::replace);
    }

    private static RexNode like(Arguments call) {
        String escape = call.size() > 2 ? call.constantText(2) : "\\";
        if (escape.length() > 1) {
            throw ErrorCode.WRONG_ARGUMENTS.error("Incorrect arguments to ESCAPE");
        }
        List<RexNode> operands =
                new ArrayList<>(Comparisons.collated(List.of(Texts.text(call.get(0)), Texts.text(call.get(1)))));
        if (escape.isEmpty()
                || (Rex.valueOf(operands.get(1)) instanceof Value.Text pattern
                        && !pattern.value().contains(escape))) {
            return Rex.predicate("LIKE", "$0 LIKE $1", operands);
        }
        // An escape at the very end stands for itself in MySQL and is an error in the engine, so both sides get a last
        // character.
        operands.add(Rex.of(escape));
        return Rex.predicate(
                "LIKE",
                "($0 || chr(1)) LIKE (CASE WHEN (length($1) - length(rtrim($1, $2))) % 2 = 1 THEN $1 || $2 ELSE $1 END || chr(1)) ESCAPE $2",
                operands);
    }

    /** The second argument, with the flags of the match type in front. */
    private static RexNode pattern(Arguments call, int matchType) {
        StringBuilder flags = new StringBuilder();
        for (String flag : matchType < call.size()
                ? call.constantText(matchType)
                        .chars()
                        .mapToObj(Character::toString)
                        .toList()
                : List.<String>of()) {
            flags.append(
                    switch (flag) {
                        case "c" -> "(?-i)";
                        case "i", "m" -> "(?" + flag + ")";
                        case "n" -> "(?s)";
                        case "u" -> "";
                        default -> throw call.incorrect();
                    });
        }
        return StringFunctions.concat(List.of(Rex.of(flags.toString()), call.get(1, TEXT)));
    }

    private static RexNode position(Arguments call, int index) {
        long position = call.constantInteger(index, 1);
        if (position < 1 || position > Integer.MAX_VALUE) {
            throw call.incorrect();
        }
        return Rex.of(position);
    }

    private static RexNode find(Arguments call) {
        if (call.constantInteger(3, 1) > 1) {
            throw VarveException.notSupported("REGEXP_INSTR of a later occurrence");
        }
        String upTo =
                call.constantInteger(4, 0) == 0 ? "'^((?s:.*?))(?:' || $1 || ')'" : "'^((?s:.*?)(?:' || $1 || '))'";
        return Rex.strict(
                "REGEXP_INSTR",
                DataType.BIGINT,
                "CASE WHEN regexp_matches(substring($0, $2), $1) THEN $2 + length(regexp_extract(substring($0, $2), "
                        + upTo + ", 1)) ELSE 0 END",
                List.of(call.get(0, TEXT), pattern(call, 5), position(call, 2)));
    }

    private static RexNode replace(Arguments call) {
        long occurrence = call.constantInteger(4, 0);
        if (occurrence > 1) {
            throw VarveException.notSupported("REGEXP_REPLACE of a later occurrence");
        }
        String replacement = Pattern.compile("\\$(\\d)|\\\\(.?)")
                .matcher(call.constantText(2))
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) != null
                                ? "\\" + match.group(1)
                                : match.group(2).replace("\\", "\\\\")));
        return call.sql(
                DataType.TEXT,
                "left($0, $3 - 1) || regexp_replace(substring($0, $3), $1, $2" + (occurrence == 1 ? ")" : ", 'g')"),
                call.get(0, TEXT),
                pattern(call, 5),
                Rex.of(replacement),
                position(call, 3));
    }
}
