package dev.varve.optimizer.function;

import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Rex;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;

/**
 * Date formats in Java's style. Doris and StarRocks take three of them. Any other would print as itself in every row, there
 * as in MySQL, which nobody wants, so it is refused.
 */
final class JavaPatterns {
    static final String NOTE =
            "The format may also be `yyyyMMdd`, `yyyy-MM-dd` or `yyyy-MM-dd HH:mm:ss`, as in Doris and StarRocks. Other constants of that style, such as `yyyy-MM`, are refused.";

    private static final Map<String, String> TAKEN = new TreeMap<>(
            Map.of("yyyyMMdd", "%Y%m%d", "yyyy-MM-dd", "%Y-%m-%d", "yyyy-MM-dd HH:mm:ss", "%Y-%m-%d %H:%i:%s"));

    /** A word made only of the letters of such patterns, or a year or an hour inside a longer one. */
    private static final Pattern FIELD = Pattern.compile("(?i)yy|hh|(?<![a-z])[ymdhse]++(?![a-z])");

    private JavaPatterns() {}

    /** A format in MySQL's style. */
    static String translated(String format) {
        if (!TAKEN.containsKey(format)
                && !format.contains("%")
                && FIELD.matcher(format).find()) {
            throw VarveException.notSupported(
                    "the date format " + format + "; use specifiers, as in %Y-%m-%d %H:%i:%s");
        }
        return TAKEN.getOrDefault(format, format);
    }

    static RexNode translated(RexNode format) {
        if (Rex.valueOf(format) instanceof Value.Text known) {
            return Rex.of(translated(known.value()));
        }
        String arms = TAKEN.entrySet().stream()
                .map(pair -> " WHEN '" + pair.getKey() + "' THEN '" + pair.getValue() + "'")
                .collect(Collectors.joining());
        return Rex.call("FORMAT_OF", DataType.TEXT, "CASE $0" + arms + " ELSE $0 END", format);
    }
}
