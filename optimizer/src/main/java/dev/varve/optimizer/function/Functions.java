package dev.varve.optimizer.function;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.rex.Rex;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;

/** Every function, by name. */
public final class Functions {
    static final int MANY = Integer.MAX_VALUE;

    /** Functions that MySQL has and Varve does not. */
    private static final Pattern NOT_BUILT = Pattern.compile("""
            (JSON|ST|MBR|AES|INET6|IS|UUID|GTID|PS|RELEASE|STATEMENT|VECTOR|UNCOMPRESSED)_\\w+|BENCHMARK|BIN_TO_UUID|CHARSET|\
            COERCIBILITY|COLLATION|COMPRESS|CURRENT_ROLE|EXPORT_SET|EXTRACTVALUE|FORMAT_BYTES|FORMAT_PICO_TIME|FOUND_ROWS|GET_LOCK|\
            LOAD_FILE|MAKE_SET|NAME_CONST|POINT|RANDOM_BYTES|SLEEP|SOUNDEX|UNCOMPRESS|UPDATEXML|WEIGHT_STRING""");

    private static final Functions ALL = new Functions();

    static {
        ControlFunctions.declare(ALL);
        Arithmetic.declare(ALL);
        MathFunctions.declare(ALL);
        StringFunctions.declare(ALL);
        EncodingFunctions.declare(ALL);
        PatternFunctions.declare(ALL);
        DateParts.declare(ALL);
        DateArithmetic.declare(ALL);
        ClockFunctions.declare(ALL);
        DateFormats.declare(ALL);
        DateParsing.declare(ALL);
        JsonFunctions.declare(ALL);
        SessionFunctions.declare(ALL);
        AggregateFunctions.declare(ALL);
    }

    private final Map<String, Definition> byName = new TreeMap<>();

    private Functions() {}

    public static Definition named(String name, int arguments) {
        Definition definition = ALL.byName.get(name);
        if (definition == null) {
            throw NOT_BUILT.matcher(name).matches()
                    ? VarveException.notSupported("function " + name)
                    : ErrorCode.UNKNOWN_FUNCTION.error("FUNCTION " + name + " does not exist");
        } else if (arguments < definition.fewest() || arguments > definition.most()) {
            throw wrongCount(name);
        }
        return definition;
    }

    public static Set<String> names() {
        return Collections.unmodifiableSet(ALL.byName.keySet());
    }

    static VarveException wrongCount(String name) {
        return ErrorCode.WRONG_ARGUMENT_COUNT.error(
                "Incorrect parameter count in the call to native function '" + name + "'");
    }

    /** {@code names} are separated by commas, here and below. */
    void scalar(String names, int fewest, int most, Function<Arguments, RexNode> body) {
        add(names, new Definition(Definition.Kind.SCALAR, fewest, most, (arguments, unused) -> body.apply(arguments)));
    }

    /** A function that is one template, which itself gives NULL for a NULL argument. */
    void plain(String names, DataType type, String template, Parameter... parameters) {
        scalar(
                names,
                parameters.length,
                parameters.length,
                call -> Rex.call(call.name(), type, template, call.as(parameters)));
    }

    /** A function that is one template, which is not reached when an argument is NULL. */
    void strict(String names, DataType type, String template, Parameter... parameters) {
        scalar(
                names,
                parameters.length,
                parameters.length,
                call -> Rex.strict(call.name(), type, template, call.as(parameters)));
    }

    void aggregate(String names, int fewest, int most, BiFunction<Arguments, Aggregation, RexNode> body) {
        add(names, new Definition(Definition.Kind.AGGREGATE, fewest, most, body));
    }

    void window(String names, int fewest, int most, BiFunction<Arguments, Aggregation, RexNode> body) {
        add(names, new Definition(Definition.Kind.WINDOW, fewest, most, body));
    }

    private void add(String names, Definition definition) {
        for (String name : names.split(", ", -1)) {
            if (byName.put(name, definition) != null) {
                throw new IllegalStateException(name + " is declared twice");
            }
        }
    }
}
