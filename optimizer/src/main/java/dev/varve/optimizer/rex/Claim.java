package dev.varve.optimizer.rex;

import dev.varve.api.type.TypeKind;
import java.util.Comparator;
import java.util.stream.Stream;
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
 * How firmly a text holds to its collation, weakest first. A value keeps its claim when it is read from a derived table, a
 * subquery or an enclosing query.
 */
public enum Claim {
    /** A number, or a literal that compares as bytes. */
    NONE,
    /** A text with the connection's collation, or one taken from JSON. */
    LITERAL,
    /** A column, or a JSON value as its own text. */
    COLUMN,
    /** With COLLATE after it. */
    EXPLICIT;

    /** A field with another claim than a column's. It equals the ordinary reference, and only binding tells them apart. */
    private static final class Field extends RexInputRef {
        private final Claim claim;

        Field(int index, RelDataType type, Claim claim) {
            super(index, type);
            this.claim = claim;
        }
    }

    public static Claim of(RexNode value) {
        if (Rex.isPredicate(value) || !Rex.kind(value).isText()) {
            return isJson(value) ? COLUMN : NONE;
        } else if (!(value instanceof RexCall call)) {
            return value instanceof Field field ? field.claim : COLUMN;
        } else if (Collations.isExplicit(call)) {
            return EXPLICIT;
        } else if (Rex.isCall(call, Collations.OF_JSON)) {
            return LITERAL;
        } else if (call.getOperator() instanceof OuterValue outer) {
            return outer.claim();
        } else if (call.getOperator() instanceof Subquery subquery) {
            return of(subquery.query(), 0);
        } else {
            Claim made = firmest(call.getOperands().stream()
                    .filter(operand -> Collations.of(operand) == Collations.of(call))
                    .map(operand -> isJson(operand) && !Rex.isCall(call, Texts.TO_TEXT) ? LITERAL : of(operand)));
            return made == NONE && !Collations.of(call).isBytes() ? LITERAL : made;
        }
    }

    private static boolean isJson(RexNode value) {
        return !Rex.isPredicate(value) && Rex.kind(value) == TypeKind.JSON;
    }

    private static Claim of(RelNode query, int index) {
        if (query instanceof Project project) {
            return of(project.getProjects().get(index));
        }
        boolean passesOn = query instanceof SetOp
                || query instanceof Sort
                || (query instanceof Aggregate distinct
                        && distinct.getGroupCount()
                                == distinct.getInput().getRowType().getFieldCount()
                        && index < distinct.getGroupCount());
        return passesOn ? firmest(query.getInputs().stream().map(input -> of(input, index))) : COLUMN;
    }

    static Claim firmest(Stream<Claim> claims) {
        return claims.max(Comparator.naturalOrder()).orElse(NONE);
    }

    /** A reference to a query's field, with the claim of what the query selects there. */
    public static RexNode field(RelNode query, int index) {
        RexInputRef field = RexInputRef.of(index, query.getRowType());
        return of(field) != COLUMN ? field : reference(index, field.getType(), of(query, index));
    }

    /** A reference to the field that will hold a value. */
    public static RexNode field(int index, RexNode value) {
        return reference(index, value.getType(), of(value));
    }

    /** A value whose fields come {@code offset} places later. */
    public static RexNode shifted(RexNode value, int offset) {
        return value instanceof Field field ? field(field.getIndex() + offset, field) : RexUtil.shift(value, offset);
    }

    private static RexNode reference(int index, RelDataType type, Claim claim) {
        RexInputRef plain = new RexInputRef(index, type);
        return of(plain) == claim ? plain : new Field(index, type, claim);
    }
}
