package dev.varve.optimizer.rex;

import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Converts between ordinary values and those of ENUM, SET and YEAR columns. */
public final class Flavors {
    private static final Pattern SHORT_YEAR = Pattern.compile("\\d{1,2}(?:\\.\\d*)?");
    private static final String YEAR_IN_FULL =
            "CASE WHEN $0 BETWEEN 1 AND 69 THEN $0 + 2000 WHEN $0 BETWEEN 70 AND 99 THEN $0 + 1900 ELSE $0 END";

    private Flavors() {}

    /** Whether it is an ENUM that gives its place where a number is wanted. The MIN or MAX of one only sorts by that. */
    static boolean isReadAsPlace(RexNode value) {
        return (Rex.type(value).flavor() instanceof Flavor.Enumerated
                        || Rex.type(value).flavor() instanceof Flavor.Subset)
                && !Rex.isAggregate(value);
    }

    /** An ENUM that {@link #isReadAsPlace} as that; any other value as it is. */
    static RexNode place(RexNode value) {
        return isReadAsPlace(value) ? rank(value) : value;
    }

    /** An ENUM as its place among the members, from 1, and a SET as a bit for each; any other value as it is. */
    static RexNode rank(RexNode value) {
        if (Rex.type(value).flavor() instanceof Flavor.Subset set) {
            return Rex.strict(
                    "SET_BITS",
                    set.members().size() < Long.SIZE ? DataType.BIGINT : Types.LARGEINT,
                    IntStream.range(0, set.members().size())
                            .mapToObj(place -> "CAST(list_contains(string_split($0, ','), "
                                    + SqlText.string(set.members().get(place)).replace("$", "$$") + ") AS "
                                    + (place < Long.SIZE - 1 ? "BIGINT" : "HUGEINT") + ") * "
                                    + BigInteger.ONE.shiftLeft(place))
                            .collect(Collectors.joining(" + ")),
                    List.of(value));
        }
        return Rex.type(value).flavor() instanceof Flavor.Enumerated choice
                ? Rex.strict(
                        "ENUM_INDEX",
                        DataType.INT,
                        "list_position(" + list(choice.members().stream()) + ", $0)",
                        List.of(value))
                : value;
    }

    /** The member that storing a value chooses. NULL where storing fails. */
    public static RexNode member(RexNode value, DataType type, Flavor.Enumerated choice) {
        Collation collation = type.collation();
        RexNode place = Rex.kind(value).isNumeric()
                ? Rex.call("TRUNCATE", DataType.BIGINT, "TRY_CAST(trunc($0) AS BIGINT)", Numbers.real(value))
                : Rex.call(
                        "ENUM_INDEX",
                        DataType.BIGINT,
                        "coalesce(list_position("
                                + list(choice.members().stream().map(collation::letters)) + ", "
                                + (collation.ignoresCase() ? collation.lettersSql("$0") : "$0")
                                + "), TRY_CAST($0 AS BIGINT))",
                        Rex.call("RTRIM", DataType.TEXT, "rtrim($0, ' ')", Texts.text(value)));
        return Rex.call("ENUM_MEMBER", type, list(choice.members().stream()) + "[$0]", place);
    }

    /** The year that storing a value gives. Of the texts for 0, only one of four characters is not 2000. */
    public static RexNode year(RexNode value) {
        if (Rex.kind(value).hasDate()) {
            return Rex.call("TO_YEAR", DataType.YEAR, Template.same("year($0)"), value);
        }
        RexNode whole = Numbers.decimal(value, DataType.decimal(DataType.MAX_PRECISION, 0));
        return Rex.kind(value).isText()
                ? Rex.call(
                        "TO_YEAR",
                        DataType.YEAR,
                        "CASE WHEN $0 = 0 AND length($1) <> 4 THEN 2000 ELSE " + YEAR_IN_FULL + " END",
                        whole,
                        value)
                : Rex.call("TO_YEAR", DataType.YEAR, Template.standard(YEAR_IN_FULL), whole);
    }

    /** A value to compare with another. Beside a YEAR column, a constant of one or two digits means what it would if stored. */
    static RexNode beside(RexNode value, RexNode other) {
        boolean column = other instanceof RexInputRef || Rex.operator(other) instanceof OuterValue;
        if (!column || !(Rex.type(other).flavor() instanceof Flavor.Year) || !Rex.isFixed(value)) {
            return value;
        }
        Value known = Rex.valueOf(value);
        if (known == null) {
            return Rex.kind(value).isInteger()
                    ? Rex.call("TO_YEAR", Types.LARGEINT, Template.standard(YEAR_IN_FULL), Numbers.whole(value))
                    : value;
        } else if (known instanceof Value.Text text
                && SHORT_YEAR.matcher(text.value().strip()).matches()) {
            long year = inFull(new BigDecimal(text.value().strip()));
            return Rex.of(year == 0 ? 2000 : year);
        }
        boolean isShort = Rex.kind(value).isNumeric()
                && !known.isNull()
                && known.asDecimal().signum() > 0
                && known.asDecimal().doubleValue() < 100;
        return isShort ? Rex.of(inFull(known.asDecimal())) : value;
    }

    private static long inFull(BigDecimal year) {
        return Flavor.Year.inFull(year.setScale(0, RoundingMode.HALF_UP).longValue());
    }

    private static String list(Stream<String> texts) {
        return texts.map(SqlText::string)
                .collect(Collectors.joining(", ", "[", "]"))
                .replace("$", "$$");
    }

    /** In a SET, FIND_IN_SET of a constant counts along the declared members. {@code found} counts along the value's own. */
    public static RexNode placeAmongMembers(RexNode found, RexNode list) {
        return Rex.type(list).flavor() instanceof Flavor.Subset set
                ? Rex.strict(
                        "SET_INDEX",
                        Rex.type(found),
                        "CASE WHEN $0 = 0 THEN 0 ELSE list_position(" + list(set.members().stream())
                                + ", string_split($1, ',')[$0]) END",
                        List.of(found, list))
                : found;
    }
}
