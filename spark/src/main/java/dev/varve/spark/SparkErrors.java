package dev.varve.spark;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one place where Spark's errors get MySQL's numbers. */
final class SparkErrors {
    private static final Pattern CONDITION = Pattern.compile("\\[([A-Z_]+)[A-Z_.]*]");
    private static final Pattern RAISED = Pattern.compile("VARVE:([A-Z_]+):(.*?)(?: SQLSTATE.*)?$");

    private SparkErrors() {}

    /** Spark throws checked exceptions that it does not declare. */
    static <T> T translating(Callable<T> call) {
        try {
            return call.call();
        } catch (VarveException ours) {
            throw ours;
        } catch (Exception failure) {
            throw translate(failure);
        }
    }

    private static VarveException translate(Exception failure) {
        String message = firstLine(failure);
        Matcher named = CONDITION.matcher(message);
        String condition = named.find() ? named.group(1) : "";
        Matcher raised = RAISED.matcher(message);
        if (condition.equals("USER_RAISED_EXCEPTION") && raised.find()) {
            return ErrorCode.valueOf(raised.group(1)).error(raised.group(2), failure);
        }
        return switch (condition) {
            case "ARITHMETIC_OVERFLOW", "BINARY_ARITHMETIC_OVERFLOW", "CAST_OVERFLOW", "NUMERIC_VALUE_OUT_OF_RANGE" ->
                ErrorCode.VALUE_OUT_OF_RANGE.error(
                        "Value is out of range on Spark: "
                                + message.replaceFirst("(?: Use '| If necessary| SQLSTATE).*", ""),
                        failure);
            case "SCALAR_SUBQUERY_TOO_MANY_ROWS" ->
                ErrorCode.SUBQUERY_ROWS.error("Subquery returns more than 1 row", failure);
            case "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY" ->
                VarveException.notSupported("this correlated subquery on Spark");
            default -> ErrorCode.STORAGE_FAILURE.error("Spark failed: " + message + cause(failure), failure);
        };
    }

    private static String cause(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root.equals(failure) ? "" : " (" + firstLine(root) + ")";
    }

    private static String firstLine(Throwable failure) {
        return String.valueOf(failure.getMessage()).strip().lines().findFirst().orElse("");
    }
}
