package dev.varve.optimizer.statement;

import dev.varve.api.VarveException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** The types of Doris and StarRocks that Varve lacks, with the names of their functions and what to use instead. */
public enum MissingType {
    BITMAP("(\\w+_)?BITMAP(_\\w+|64)?|INTERSECT_COUNT", "keep the values in rows, and use COUNT(DISTINCT ...)"),
    HLL("(DS_)?HLL_\\w+", "keep the values in rows, and use COUNT(DISTINCT ...) or APPROX_COUNT_DISTINCT"),
    ARRAY(
            "ARRAY(_\\w+|S_OVERLAP)?|EXPLODE(_\\w+)?|UNNEST|COLLECT_(LIST|SET)|GROUP_ARRAY|ELEMENT_AT|CARDINALITY|SPLIT(_BY_\\w+)?",
            "use JSON, with JSON_ARRAYAGG and JSON_TABLE, or SPLIT_PART");

    private final Pattern functions;
    private final String instead;

    MissingType(String functions, String instead) {
        this.functions = Pattern.compile(functions);
        this.instead = instead;
    }

    /** The type that a function or an aggregation type works on, by its name in upper case. */
    public static Optional<MissingType> ofFunction(String name) {
        return Arrays.stream(values())
                .filter(type -> type.functions.matcher(name).matches())
                .findFirst();
    }

    public VarveException refusal(String subject) {
        return VarveException.notSupported(subject + ": there is no " + this + " type; " + instead);
    }
}
