package dev.varve.optimizer.function;

import static dev.varve.optimizer.function.Parameter.REAL;

import dev.varve.api.VarveException;
import dev.varve.api.routine.Routine;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Routines;
import dev.varve.optimizer.rex.Types;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Rounding, and the functions of real numbers. Outside its domain a function is NULL. */
final class MathFunctions {
    private static final int MOST_DOUBLE_DIGITS = 308;

    private MathFunctions() {}

    static void declare(Functions all) {
        all.scalar("ROUND", "number, [digits]", call -> round(call, "round", "round_even(%s, 0)"));
        all.scalar("TRUNCATE", "number, digits", call -> round(call, "trunc", "trunc(%s)"));
        all.scalar("FLOOR", "number", call -> toWhole(call, "floor($0)"));
        all.scalar("CEIL, CEILING", "number", call -> toWhole(call, "ceil($0)"));
        all.plain("SIGN", DataType.BIGINT, "sign($0)", REAL);
        all.plain("PI", DataType.DOUBLE, "pi()");
        all.plain("POW, POWER", DataType.DOUBLE, "pow($0, $1)", REAL, REAL);
        all.plain("SQRT", DataType.DOUBLE, "CASE WHEN $0 >= 0 THEN sqrt($0) END", REAL);
        for (String name : List.of("EXP", "SIN", "COS", "TAN", "COT", "DEGREES", "RADIANS")) {
            all.plain(name, DataType.DOUBLE, name + "($0)", REAL);
        }
        for (String name : List.of("LN", "LOG2", "LOG10")) {
            all.plain(name, DataType.DOUBLE, "CASE WHEN $0 > 0 THEN " + name + "($0) END", REAL);
        }
        for (String name : List.of("ASIN", "ACOS")) {
            all.plain(name, DataType.DOUBLE, "CASE WHEN abs($0) <= 1 THEN " + name + "($0) END", REAL);
        }
        all.scalar(
                "ATAN, ATAN2",
                "y, [x]",
                call -> Rex.call(
                        "ATAN", DataType.DOUBLE, call.size() == 1 ? "atan($0)" : "atan2($0, $1)", call.as(REAL)));
        all.scalar(
                "LOG",
                "[base], real",
                call -> Rex.call(
                        "LOG",
                        DataType.DOUBLE,
                        call.size() == 1
                                ? "CASE WHEN $0 > 0 THEN ln($0) END"
                                : "CASE WHEN $0 > 0 AND $0 <> 1 AND $1 > 0 THEN ln($1) / ln($0) END",
                        call.as(REAL)));
        all.scalar("RAND", "[seed]", call -> {
                    if (call.size() > 0) {
                        throw VarveException.notSupported("RAND with a seed");
                    }
                    return Rex.random("RAND", DataType.DOUBLE, "random()");
                })
                .note("A seed is refused.");
        all.scalar("FORMAT", "number, digits, [locale]", MathFunctions::format).note("The locale is `en_US`.");
    }

    private static RexNode toWhole(Arguments call, String template) {
        RexNode number = Numbers.number(call.get(0));
        DataType type = Rex.type(number);
        if (type.kind() != TypeKind.DECIMAL) {
            return type.kind().isInteger() ? number : call.sql(type, template, number);
        }
        int digits = Types.wholeDigits(number) + 1;
        return call.sql(digits < 19 ? DataType.BIGINT : Types.decimal(digits, 0), template, number);
    }

    /** Exact numbers round half away from zero, and doubles half to even. */
    private static RexNode round(Arguments call, String exact, String real) {
        RexNode number = Numbers.number(call.get(0));
        DataType type = Rex.type(number);
        if (call.size() > 1 && Value.NULL.equals(Rex.valueOf(call.get(1)))) {
            return Rex.constant(Value.NULL, type);
        } else if (!Types.isExact(type)) {
            RexNode places = call.optional(1, Parameter.COUNT, Rex.of(0));
            String template = "CASE WHEN $1 < -" + MOST_DOUBLE_DIGITS + " THEN $0 * 0 WHEN $1 < 0 THEN "
                    + real.replace("%s", "$0 / pow(10, -$1)") + " * pow(10, -$1)"
                    + " WHEN NOT isfinite($0 * pow(10, $1)) THEN $0 ELSE " + real.replace("%s", "$0 * pow(10, $1)")
                    + " / pow(10, $1) END";
            return call.sql(type, template, number, places);
        }
        int places = (int) Math.max(-DataType.MAX_PRECISION, Math.min(call.constantInteger(1, 0), type.scale()));
        if (places == type.scale()) {
            return number;
        }
        DataType roomy = Types.decimal(Types.wholeDigits(number) + 1, type.scale());
        boolean integer = type.kind().isInteger();
        DataType result = !integer
                ? Types.decimal(Types.wholeDigits(number) + 1, Math.max(places, 0))
                : type.bits() < Long.SIZE ? DataType.BIGINT : type;
        return call.sql(result, exact + "($0, " + places + ")", Numbers.widen(number, roomy));
    }

    private static RexNode format(Arguments call) {
        if (call.size() > 2 && !call.constantText(2).equalsIgnoreCase("en_US")) {
            throw VarveException.notSupported("FORMAT in a locale other than en_US");
        }
        RexNode number = Numbers.number(call.get(0));
        RexNode places = call.get(1, Parameter.COUNT);
        RexNode capped = call.sql(DataType.BIGINT, "least(greatest($0, 0), 30)", places);
        return Routines.call(
                Routine.FORMAT,
                DataType.TEXT,
                Types.isExact(Rex.type(number))
                        ? number
                        : round(
                                new Arguments("ROUND", List.of(number, capped), call.context()),
                                "round",
                                "round_even(%s, 0)"),
                places);
    }
}
