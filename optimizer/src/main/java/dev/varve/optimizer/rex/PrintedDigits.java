package dev.varve.optimizer.rex;

import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;

/**
 * Texts of digits and the marks between them, such as printed numbers and dates. They have no case, so they need no collation
 * among themselves, and a comparison of {@code DATE_FORMAT} with a constant still prunes.
 */
final class PrintedDigits {
    private static final Pattern SHAPE = Pattern.compile("[-0:./ ]*(?<! )");

    private PrintedDigits() {}

    static boolean areEqualAsBytes(List<RexNode> texts) {
        return texts.stream().allMatch(text -> shape(text).isPresent());
    }

    /** Unicode sorts a colon before the digits and the other marks, so one must meet only its like. */
    static boolean areOrderedAsBytes(List<RexNode> texts) {
        List<String> shapes =
                texts.stream().flatMap(text -> shape(text).stream()).toList();
        String longest =
                shapes.stream().max(Comparator.comparing(String::length)).orElse("");
        return shapes.size() == texts.size()
                && (shapes.stream().noneMatch(shape -> shape.contains(":"))
                        || (shapes.stream().allMatch(longest::startsWith)
                                && texts.stream().noneMatch(PrintedDigits::isNumber)));
    }

    /** The text with 0 for each digit. */
    private static Optional<String> shape(RexNode text) {
        if (Rex.isCall(text, "CAST") && Rex.kind(Rex.operand(text, 0)).isText() && Rex.kind(text) == TypeKind.TEXT) {
            return shape(Rex.operand(text, 0));
        } else if (isNumber(text)) {
            return Optional.of("0");
        }
        boolean formatted = Rex.isCall(text, "DATE_FORMAT") && Rex.formulaOf(text) != null;
        if (!(Rex.valueOf(formatted ? Rex.operand(text, 1) : text) instanceof Value.Text known)) {
            return Optional.empty();
        }
        String digits = formatted
                ? known.value().replace("%Y", "0000").replace("%f", "000000").replaceAll("%[mdHMS]", "00")
                : known.value();
        return Optional.of(digits.replaceAll("\\d", "0"))
                .filter(shape -> SHAPE.matcher(shape).matches());
    }

    private static boolean isNumber(RexNode text) {
        return Rex.isCall(text, "TO_TEXT") && Types.isExact(Rex.type(Rex.operand(text, 0)));
    }
}
