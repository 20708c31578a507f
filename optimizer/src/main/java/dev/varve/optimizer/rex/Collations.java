package dev.varve.optimizer.rex;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.Value;
import dev.varve.optimizer.TypedValue;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Which collation applies where texts meet, and the forms in which the engine then compares them. As in MySQL, a COLLATE wins
 * over a column, and a column over a literal or a printed number. Between columns, comparing as bytes wins.
 */
public final class Collations {
    private static final String EXPLICIT = "COLLATE";
    private static final String KEY = "COLLATION_KEY";
    private static final Formula SAME = new Formula.Rising(UnaryOperator.identity());

    /** How firmly a text holds to its collation, weakest first. */
    private enum Claim {
        NONE,
        COLUMN,
        EXPLICIT
    }

    /** A field of a query that only gives literals there. It equals the ordinary reference, and only binding tells them apart. */
    private static final class LiteralField extends RexInputRef {
        LiteralField(int index, RelDataType type) {
            super(index, type);
        }
    }

    private Collations() {}

    /** A reference to a query's field, which claims its collation no more than what the query selects does. */
    public static RexNode field(RelNode query, int index) {
        RexInputRef field = RexInputRef.of(index, query.getRowType());
        return !Rex.isPredicate(field)
                        && Rex.kind(field).isText()
                        && !of(field).ignoresCase()
                        && givesLiterals(query, index)
                ? new LiteralField(index, field.getType())
                : field;
    }

    /** A value whose fields come {@code offset} places later. */
    public static RexNode shifted(RexNode value, int offset) {
        return value instanceof LiteralField field
                ? new LiteralField(field.getIndex() + offset, field.getType())
                : RexUtil.shift(value, offset);
    }

    private static boolean givesLiterals(RelNode query, int index) {
        if (query instanceof Project project) {
            return claim(project.getProjects().get(index)) == Claim.NONE;
        }
        return (query instanceof SetOp
                        || query instanceof Sort
                        || (query instanceof Aggregate distinct
                                && distinct.getGroupCount()
                                        == distinct.getInput().getRowType().getFieldCount()
                                && index < distinct.getGroupCount()))
                && query.getInputs().stream().allMatch(input -> givesLiterals(input, index));
    }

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

    public static Collation among(List<RexNode> values) {
        if (values.stream().noneMatch(value -> of(value).ignoresCase())) {
            return Collation.BYTES;
        }
        Claim firmest = values.stream()
                .map(Collations::claim)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        List<Collation> rivals = values.stream()
                .filter(value -> claim(value) == firmest)
                .map(Collations::of)
                .distinct()
                .sorted()
                .toList();
        // Collations are declared with the widest character set first, and that one wins.
        if (rivals.size() > 1
                && (firmest == Claim.EXPLICIT
                        || (rivals.get(0).ignoresCase()
                                && rivals.get(0).charset().equals(rivals.get(1).charset())))) {
            throw ErrorCode.COLLATIONS_MIXED.error("Illegal mix of collations ("
                    + rivals.get(0).sql() + ") and (" + rivals.get(1).sql() + "); choose one with COLLATE");
        }
        return rivals.get(0);
    }

    private static Claim claim(RexNode value) {
        if (Rex.isPredicate(value)
                || !Rex.kind(value).isText()
                || value instanceof LiteralField
                || (Rex.operator(value) instanceof Subquery subquery
                        && !of(value).ignoresCase()
                        && givesLiterals(subquery.query(), 0))) {
            return Claim.NONE;
        } else if (Rex.isCall(value, EXPLICIT)
                || (Rex.operator(value) instanceof Constant constant && constant.notation() == Notation.COLLATED)) {
            return Claim.EXPLICIT;
        } else if (!(Rex.operator(value) instanceof Scalar || Rex.operator(value) instanceof Constant)) {
            return Claim.COLUMN;
        }
        return ((RexCall) value)
                .getOperands().stream()
                        .filter(operand -> of(operand) == of(value))
                        .map(Collations::claim)
                        .max(Comparator.naturalOrder())
                        .filter(claim -> claim != Claim.NONE)
                        .orElse(of(value).ignoresCase() ? Claim.COLUMN : Claim.NONE);
    }

    /** A function's result, with the collation of the texts that it was made from. */
    public static RexNode inherited(RexNode result, List<RexNode> sources) {
        Collation collation = among(sources);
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
