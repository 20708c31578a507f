package dev.varve.frontend.statement.state;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.TypedValue;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;

/**
 * A system variable: its default, and what SET may make of it. A value that would change a behaviour which Varve does not
 * have is refused by name; variables that only tune MySQL's own engine are kept and shown.
 */
public record SystemVariable(String name, Value defaultValue, Kind kind, Check check) {
    public enum Kind {
        TEXT,
        NUMBER,
        SWITCH
    }

    /** Checks a value that has the variable's kind, and returns it as stored. */
    public interface Check {
        Value apply(Value value, Consumer<String> warnings);
    }

    public static final String TIME_ZONE = "time_zone";
    public static final String AUTOCOMMIT = "autocommit";
    public static final String ISOLATION = "transaction_isolation";
    public static final String READ_ONLY = "transaction_read_only";
    public static final String SELECT_LIMIT = "sql_select_limit";
    public static final String MAX_EXECUTION_TIME = "max_execution_time";
    public static final String DYNAMIC_OVERWRITE = "dynamic_overwrite";
    public static final String PARTIAL_UPDATE = "enable_unique_key_partial_update";
    public static final String INSERT_STRICT = "enable_insert_strict";
    public static final String SEQUENCE_REQUIRED = "require_sequence_in_insert";
    public static final String NEW_KEYS = "partial_update_new_key_behavior";
    public static final String ENGINE = "engine";
    public static final String DIALECT = "sql_dialect";
    public static final String DIVISION_DIGITS = "div_precision_increment";
    public static final String RECURSION_LIMIT = "cte_max_recursion_depth";
    public static final String LOG_OFF = "sql_log_off";
    public static final String QUERY_CACHE = "enable_query_cache";
    public static final String VIEW_REWRITE = "enable_materialized_view_rewrite";
    public static final String VIEW_REWRITE_MODE = "materialized_view_rewrite_mode";
    public static final String PAGE_CACHE = "enable_page_cache";
    public static final String QUERY_TIMEOUT = "query_timeout";
    public static final String WAIT_TIMEOUT = "wait_timeout";
    static final String MAX_CONNECTIONS = "max_connections";
    public static final String MAX_PREPARED = "max_prepared_stmt_count";
    static final String WARNING_COUNT = "warning_count";
    static final String ERROR_COUNT = "error_count";

    static final Value NO_LIMIT = new Value.Decimal(new BigDecimal("18446744073709551615"));

    private static final SortedMap<String, SystemVariable> ALL = VariableDeclarations.declare();

    public static Collection<SystemVariable> all() {
        return ALL.values();
    }

    public static SystemVariable named(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        return Optional.ofNullable(ALL.get(key))
                .or(() -> ForeignVariables.named(key))
                .orElseThrow(() -> ErrorCode.UNKNOWN_VARIABLE.error("Unknown system variable '" + name + "'"));
    }

    /** Whether it has one value for the whole server. */
    public boolean isGlobal() {
        return name.equals(MAX_CONNECTIONS) || name.equals(MAX_PREPARED);
    }

    /** What SET stores for a given value. */
    public Value accept(Value given, Consumer<String> warnings) {
        Value value =
                switch (kind) {
                    case TEXT -> given.isNull() ? given : Value.of(ValueText.of(given));
                    case SWITCH ->
                        switch (ValueText.of(given).toUpperCase(Locale.ROOT)) {
                            case "1", "ON", "TRUE" -> Value.of(1);
                            case "0", "OFF", "FALSE" -> Value.of(0);
                            default -> throw wrongValue(name, given);
                        };
                    case NUMBER -> {
                        if (!(given instanceof Value.Int || given instanceof Value.Decimal)
                                || given.asDecimal().signum() < 0
                                || given.asDecimal().scale() > 0) {
                            throw wrongValue(name, given);
                        }
                        yield given.asDecimal().toBigInteger().bitLength() < Long.SIZE
                                ? Value.of(given.asDecimal().longValue())
                                : NO_LIMIT;
                    }
                };
        return check.apply(value, warnings);
    }

    /** A stored value, from its text. */
    public Value parse(String text) {
        if (kind == Kind.TEXT) {
            return Value.of(text);
        }
        return text.equals(ValueText.of(NO_LIMIT)) ? NO_LIMIT : Value.of(Long.parseLong(text));
    }

    /** A stored value as a query sees it. */
    public TypedValue typed(Value value) {
        return new TypedValue(
                value,
                kind == Kind.TEXT
                        ? DataType.varchar(1024)
                        : value instanceof Value.Decimal ? DataType.BIGINT.asUnsigned() : DataType.BIGINT);
    }

    /** A stored value as SHOW VARIABLES prints it. */
    public String show(Value value) {
        if (kind == Kind.SWITCH) {
            return value.equals(Value.of(0)) ? "OFF" : "ON";
        }
        return value.isNull() ? "" : ValueText.of(value);
    }

    static VarveException wrongValue(String name, Value value) {
        return ErrorCode.WRONG_VARIABLE_VALUE.error(
                "Variable '" + name + "' can't be set to the value of '" + ValueText.of(value) + "'");
    }
}
