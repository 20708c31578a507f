package dev.varve.optimizer.function;

import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * STR_TO_DATE. The format becomes a regular expression with a group for each specifier. As in MySQL, text may stop early
 * or run on, and what does not make a whole, valid date is NULL.
 */
final class DateParsing {
    private static final String MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec ";
    private static final String DAY_NAMES = "sun mon tue wed thu fri sat ";

    private final StringBuilder pattern = new StringBuilder("^");

    /** The specifier of each group. */
    private final List<String> groups = new ArrayList<>();

    private DateParsing(String format) {
        DateFormats.PIECE
                .matcher(format.replace("%T", "%H:%i:%s").replace("%r", "%h:%i:%s %p"))
                .results()
                .forEach(piece -> add(piece.group()));
    }

    static void declare(Functions all) {
        all.scalar("STR_TO_DATE", "text, format", call -> new DateParsing(call.constantText(1))
                        .parse(call.get(0, Parameter.TEXT)))
                .note("The format is a constant.");
    }

    private void add(String piece) {
        if (piece.isBlank()) {
            return;
        }
        boolean literal = !piece.startsWith("%") || piece.equals("%") || piece.equals("%%");
        String part = literal
                ? "\\x{" + Integer.toHexString(piece.codePointAt(0)) + "}"
                : switch (piece.charAt(1)) {
                    case 'Y', 'X', 'x' -> "(\\d{1,4})";
                    case 'y', 'm', 'c', 'd', 'e', 'H', 'k', 'h', 'I', 'l', 'i', 's', 'S', 'V', 'v', 'w' -> "(\\d{1,2})";
                    case 'D' -> "(\\d{1,2})[a-z]{2}";
                    case 'j' -> "(\\d{1,3})";
                    case 'f' -> "(\\d{1,6})";
                    case 'M', 'b', 'W', 'a' -> "([A-Za-z]{3})[A-Za-z]*";
                    case 'p' -> "([AaPp])[Mm]";
                    default -> throw VarveException.notSupported("STR_TO_DATE with " + piece);
                };
        pattern.append("\\s*(?:").append(part).append("|$)");
        if (!literal) {
            groups.add(piece.substring(1));
        }
    }

    /** SQL for the text of the group of one of some specifiers; null if the format has none of them. */
    private @Nullable String group(String specifiers) {
        return IntStream.range(0, groups.size())
                .filter(i -> specifiers.contains(groups.get(i)))
                .mapToObj(i -> "part['g" + i + "']")
                .findFirst()
                .orElse(null);
    }

    private boolean has(String specifiers) {
        return group(specifiers) != null;
    }

    private String number(String specifiers) {
        return has(specifiers) ? "CAST('0' || " + group(specifiers) + " AS INTEGER)" : "0";
    }

    /** The place of a name in a list, from 0. */
    private String named(String specifiers, String names) {
        return "CAST(nullif(strpos('" + names + "', nullif(lower(" + group(specifiers)
                + "), '') || ' '), 0) // 4 AS INTEGER)";
    }

    private RexNode parse(RexNode text) {
        boolean hasDate = has("YyXxmcMbdeDj");
        boolean hasTime = has("HkhIlisSf");
        if (!hasDate && !hasTime) {
            return Rex.constant(Value.NULL, DataType.DATE);
        }
        int scale = has("f") ? Types.MAX_TIME_SCALE : 0;
        String value = !hasTime ? date() : hasDate ? date() + " + to_microseconds(" + micros() + ")" : micros();
        String names =
                IntStream.range(0, groups.size()).mapToObj(i -> "'g" + i + "'").collect(Collectors.joining(", "));
        return Rex.call(
                "STR_TO_DATE",
                !hasTime ? DataType.DATE : hasDate ? DataType.datetime(scale) : Types.time(scale),
                "CASE WHEN regexp_matches($0, $1) THEN list_transform([regexp_extract($0, $1, [" + names
                        + "])], lambda part: TRY(" + value + "))[1] END",
                text,
                Rex.of(pattern.toString()));
    }

    private String date() {
        if (has("Xx") && has("Vv") && has("Waw")) {
            String weekday = has("w") ? number("w") : named("Wa", DAY_NAMES);
            String anchor = "make_date(" + number("Xx") + ", 1, " + (has("X") ? 7 : 4) + ")";
            return "(" + anchor + " + CAST((" + number("Vv") + " - 1) * 7 + "
                    + (has("X") ? weekday + " - dayofweek(" : "(" + weekday + " + 6) % 7 + 1 - isodow(") + anchor
                    + ") AS INTEGER))";
        } else if (!has("Yy")) {
            return "CAST(NULL AS DATE)";
        }
        String year = "CASE WHEN length(" + group("Yy") + ") <= 2 THEN " + DateParts.fullYear(number("Yy")) + " ELSE "
                + number("Yy") + " END";
        return has("j")
                ? "(make_date(" + year + ", 1, 1) + nullif(" + number("j") + ", 0) - 1)"
                : "make_date(" + year + ", " + (has("Mb") ? named("Mb", MONTH_NAMES) + " + 1" : number("mc")) + ", "
                        + number("deD") + ")";
    }

    private String micros() {
        String afternoon = has("p") ? " + CASE WHEN lower(" + group("p") + ") = 'p' THEN 12 ELSE 0 END" : "";
        String hour = has("hIl")
                ? "CASE WHEN " + number("hIl") + " <= 12 THEN " + number("hIl") + " % 12" + afternoon + " END"
                : number("Hk");
        String fraction = has("f") ? " + CAST(rpad(" + group("f") + ", 6, '0') AS BIGINT)" : "";
        return "CASE WHEN " + hour + " < 24 AND " + number("i") + " < 60 AND " + number("sS") + " < 60 THEN CAST(("
                + hour + ") * 3600 + " + number("i") + " * 60 + " + number("sS") + " AS BIGINT) * 1000000" + fraction
                + " END";
    }
}
