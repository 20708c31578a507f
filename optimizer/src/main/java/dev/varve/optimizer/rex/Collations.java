package dev.varve.optimizer.rex;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.Value;
import dev.varve.optimizer.TypedValue;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * Which collation applies where texts meet, and the forms in which the engine then compares them. As in MySQL, a COLLATE wins
 * over a column, and a column over a literal or a printed number. Between columns, comparing as bytes wins.
 */
public final class Collations {
    private static final String EXPLICIT = "COLLATE";
    private static final String KEY = "COLLATION_KEY";
    private static final Formula SAME = new Formula.Rising(UnaryOperator.identity());

    private Collations() {}

    /** A text with COLLATE after it. */
    public static RexNode explicit(RexNode text, Collation collation) {
        DataType type = Rex.type(text).plain().with(collation);
        Value known = Rex.valueOf(text);
        return known != null
                ? Rex.constant(new TypedValue(known, type), Notation.COLLATED)
                : Rex.call(EXPLICIT, type, "$0", SAME, text);
    }

    public static Collation of(RexNode value) {
        return Rex.isPredicate(value) ? Collation.BYTES : Rex.type(value).collation();
    }

    /** Whether the value has COLLATE after it, or is a constant that was cast to BINARY. */
    static boolean isExplicit(RexNode value) {
        return Rex.isCall(value, EXPLICIT)
                || (Rex.operator(value) instanceof Constant constant && constant.notation() == Notation.COLLATED);
    }

    /** The collation by which values compare. */
    public static Collation among(List<RexNode> values) {
        List<Collation> rivals = rivals(values);
        if (isTie(rivals)) {
            throw mixed(rivals);
        }
        return rivals.get(0);
    }

    /** The collation of a text that is made from some values. Where they could not be compared, it compares as bytes. */
    public static Collation ofResult(List<RexNode> values) {
        List<Collation> rivals = rivals(values);
        return isTie(rivals) ? Collation.BYTES : rivals.get(0);
    }

    /** The collations with the firmest claim. They are declared with the widest character set first, and that one wins. */
    private static List<Collation> rivals(List<RexNode> values) {
        if (values.stream().noneMatch(value -> of(value).ignoresCase())) {
            return List.of(Collation.BYTES);
        }
        Claim firmest = Claim.firmest(values.stream().map(Claim::of));
        List<Collation> rivals = values.stream()
                .filter(value -> Claim.of(value) == firmest)
                .map(Collations::of)
                .distinct()
                .sorted()
                .toList();
        if (rivals.size() > 1 && firmest == Claim.EXPLICIT) {
            throw mixed(rivals);
        }
        return rivals;
    }

    private static boolean isTie(List<Collation> rivals) {
        return rivals.size() > 1
                && rivals.get(0).ignoresCase()
                && rivals.get(0).charset().equals(rivals.get(1).charset());
    }

    private static VarveException mixed(List<Collation> rivals) {
        return ErrorCode.COLLATIONS_MIXED.error("Illegal mix of collations ("
                + rivals.get(0).sql() + ") and (" + rivals.get(1).sql() + "); choose one with COLLATE");
    }

    /** A value that is looked for among candidates, in a form that meets each of them by the one collation of them all. */
    public static RexNode sought(RexNode value, List<RexNode> candidates) {
        List<RexNode> strings = Stream.concat(Stream.of(value), candidates.stream())
                .filter(string -> Rex.kind(string).isText() || Rex.kind(string).isBinary())
                .toList();
        if (!Rex.kind(value).isText()
                || strings.stream().noneMatch(string -> of(string).ignoresCase())) {
            return value;
        } else if (Texts.areBinary(strings)) {
            return Conversions.cast(value, Types.BLOB);
        }
        Collation common = among(strings);
        return strings.stream().skip(1).allMatch(other -> rivals(List.of(value, other))
                        .equals(List.of(common)))
                ? value
                : explicit(value, common);
    }

    /** A function's result, with the collation of the texts that it was made from. */
    public static RexNode inherited(RexNode result, List<RexNode> sources) {
        Collation collation = ofResult(sources);
        if (!collation.ignoresCase() || !Rex.kind(result).isText() || of(result) == collation) {
            return result;
        }
        return Rex.valueOf(result) != null
                ? explicit(result, collation)
                : Rex.BUILDER.makeCall(
                        Rex.relType(Rex.type(result).with(collation)),
                        ((RexCall) result).getOperator(),
                        ((RexCall) result).getOperands());
    }

    /** Texts in the forms that compare as bytes the way that the texts do under their common collation. */
    public static List<RexNode> keys(List<RexNode> texts) {
        Collation collation = among(texts);
        return texts.stream().map(text -> key(text, collation)).toList();
    }

    /** What tells the values of one expression apart. An ENUM's are each spelled one way. */
    public static RexNode identity(RexNode value) {
        return of(value).ignoresCase() && !(Rex.type(value).flavor() instanceof Flavor.Enumerated)
                ? key(value, of(value))
                : value;
    }

    static RexNode key(RexNode text, Collation collation) {
        return collation.ignoresCase() ? Rex.call(KEY, DataType.TEXT, collation.keySql("$0"), text) : text;
    }

    /** The text that a value is the key of, or else the value. */
    public static RexNode textOf(RexNode value) {
        return Rex.isCall(value, KEY) ? Rex.operand(value, 0) : value;
    }

    /** Texts with each character in the one form that all its equals take, under their common collation. */
    public static List<RexNode> letters(List<RexNode> texts) {
        Collation collation = among(texts);
        return !collation.ignoresCase()
                ? texts
                : texts.stream()
                        .map(text -> Rex.valueOf(text) instanceof Value.Text known
                                ? Rex.of(collation.letters(known.value()))
                                : Rex.call("LETTERS", DataType.TEXT, collation.lettersSql("$0"), text))
                        .toList();
    }
}
