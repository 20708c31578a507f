package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.Version;
import dev.varve.frontend.config.Charsets;
import dev.varve.frontend.protocol.MySqlServer;
import dev.varve.optimizer.TypedValue;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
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

    private static final Check ANY = (value, warnings) -> value;
    private static final Value NO_LIMIT = new Value.Decimal(new BigDecimal("18446744073709551615"));
    private static final String DEFAULT_SQL_MODE =
            "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION";

    /** Modes that Varve always follows, or that concern only what it refuses anyway. */
    private static final Set<String> HARMLESS_MODES = Set.of(
            (DEFAULT_SQL_MODE + ",STRICT_ALL_TABLES,TRADITIONAL,NO_AUTO_VALUE_ON_ZERO,NO_DIR_IN_CREATE").split(","));

    private static final SortedMap<String, SystemVariable> ALL = declare();

    private static SortedMap<String, SystemVariable> declare() {
        List<SystemVariable> all = new ArrayList<>(List.of(
                fixed("version", Value.of(Version.SERVER)),
                fixed("version_comment", Value.of("Varve")),
                fixed("protocol_version", Value.of(10)),
                fixed("license", Value.of("Apache-2.0")),
                fixed("lower_case_table_names", Value.of(0)),
                fixed("init_connect", Value.of("")),
                fixed("max_allowed_packet", Value.of(MySqlServer.MAX_ALLOWED_PACKET)),
                fixed("net_buffer_length", Value.of(16_384)),
                fixed("system_time_zone", Value.of(ZoneId.systemDefault().getId())),
                fixed("gtid_mode", Value.of("OFF")),
                fixed("character_set_system", Value.of(Charsets.CHARSET)),
                fixed("default_storage_engine", Value.of("InnoDB")),
                new SystemVariable("performance_schema", Value.of(0), Kind.SWITCH, readOnly("performance_schema")),
                new SystemVariable("read_only", Value.of(0), Kind.SWITCH, readOnly("read_only")),
                text(TIME_ZONE, "+00:00", (value, warnings) -> timeZone(value)),
                text(ISOLATION, "READ-COMMITTED", (value, warnings) -> isolation(value)),
                text("sql_mode", DEFAULT_SQL_MODE, SystemVariable::sqlMode),
                text(
                        "session_track_system_variables",
                        "time_zone,autocommit,character_set_client,character_set_results,character_set_connection",
                        ANY),
                new SystemVariable(SELECT_LIMIT, NO_LIMIT, Kind.NUMBER, ANY),
                new SystemVariable("max_join_size", NO_LIMIT, Kind.NUMBER, ANY),
                number(MAX_EXECUTION_TIME, 0),
                number("auto_increment_increment", 1),
                number("auto_increment_offset", 1),
                number("group_concat_max_len", 1024),
                number("interactive_timeout", 28_800),
                number("wait_timeout", 28_800),
                number("net_read_timeout", 30),
                number("net_write_timeout", 60),
                number("information_schema_stats_expiry", 0),
                onlyDefault("div_precision_increment", Value.of(4), Kind.NUMBER),
                onlyDefault("lc_time_names", Value.of("en_US"), Kind.TEXT),
                onlyDefault("sql_auto_is_null", Value.of(0), Kind.SWITCH)));
        for (String name : List.of(
                AUTOCOMMIT,
                "unique_checks",
                "foreign_key_checks",
                "sql_notes",
                "sql_quote_show_create",
                "session_track_schema",
                "sql_log_bin")) {
            all.add(new SystemVariable(name, Value.of(1), Kind.SWITCH, ANY));
        }
        for (String name :
                List.of(READ_ONLY, DYNAMIC_OVERWRITE, "enable_auto_create_when_overwrite", "sql_safe_updates")) {
            all.add(new SystemVariable(name, Value.of(0), Kind.SWITCH, ANY));
        }
        for (String part : List.of("client", "connection", "results", "server", "database")) {
            all.add(text("character_set_" + part, Charsets.CHARSET, (value, warnings) -> {
                // Both NULL and binary ask for results as they are stored, which is UTF-8.
                boolean unconverted = part.equals("results")
                        && (value.isNull() || ValueText.of(value).equalsIgnoreCase("binary"));
                Charsets.check(unconverted ? null : ValueText.of(value), null, warnings);
                return value;
            }));
        }
        for (String part : List.of("connection", "server", "database")) {
            all.add(text("collation_" + part, Charsets.COLLATION, (value, warnings) -> {
                Charsets.check(null, ValueText.of(value), warnings);
                return value;
            }));
        }
        SortedMap<String, SystemVariable> byName = new TreeMap<>();
        all.forEach(variable -> byName.put(variable.name(), variable));
        return Collections.unmodifiableSortedMap(byName);
    }

    public static Collection<SystemVariable> all() {
        return ALL.values();
    }

    public static SystemVariable named(String name) {
        SystemVariable variable = ALL.get(name.toLowerCase(Locale.ROOT));
        if (variable == null) {
            throw ErrorCode.UNKNOWN_VARIABLE.error("Unknown system variable '" + name + "'");
        }
        return variable;
    }

    /** What SET stores for a given value. */
    Value accept(Value given, Consumer<String> warnings) {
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

    /** A stored value as a query sees it. */
    TypedValue typed(Value value) {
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

    private static SystemVariable text(String name, String defaultValue, Check check) {
        return new SystemVariable(name, Value.of(defaultValue), Kind.TEXT, check);
    }

    private static SystemVariable number(String name, long defaultValue) {
        return new SystemVariable(name, Value.of(defaultValue), Kind.NUMBER, ANY);
    }

    private static SystemVariable fixed(String name, Value value) {
        return new SystemVariable(name, value, value instanceof Value.Text ? Kind.TEXT : Kind.NUMBER, readOnly(name));
    }

    private static Check readOnly(String name) {
        return (value, warnings) -> {
            throw ErrorCode.READ_ONLY_VARIABLE.error("Variable '" + name + "' is a read only variable");
        };
    }

    private static SystemVariable onlyDefault(String name, Value defaultValue, Kind kind) {
        return new SystemVariable(name, defaultValue, kind, (value, warnings) -> {
            if (!value.equals(defaultValue)) {
                throw VarveException.notSupported(name + " = " + ValueText.of(value));
            }
            return value;
        });
    }

    private static Value timeZone(Value value) {
        String text = ValueText.of(value).replaceFirst("^([+-])(\\d):", "$10$2:");
        if (text.equalsIgnoreCase("SYSTEM")) {
            return Value.of(ZoneId.systemDefault().getId());
        }
        if (text.matches("[+-](0\\d|1[0-3]):[0-5]\\d|\\+14:00")) {
            return Value.of(text);
        }
        return Value.of(ZoneId.getAvailableZoneIds().stream()
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(
                        () -> ErrorCode.UNKNOWN_TIME_ZONE.error("Unknown or incorrect time zone: '" + text + "'")));
    }

    private static Value isolation(Value value) {
        String level = ValueText.of(value).toUpperCase(Locale.ROOT);
        return switch (level) {
            case "READ-UNCOMMITTED", "READ-COMMITTED", "REPEATABLE-READ" -> Value.of(level);
            case "SERIALIZABLE" -> throw VarveException.notSupported("the isolation level SERIALIZABLE");
            default -> throw wrongValue(ISOLATION, value);
        };
    }

    private static Value sqlMode(Value value, Consumer<String> warnings) {
        List<String> modes = Arrays.stream(
                        ValueText.of(value).toUpperCase(Locale.ROOT).split(","))
                .map(String::strip)
                .filter(mode -> !mode.isEmpty())
                .distinct()
                .toList();
        for (String mode : modes) {
            if (!HARMLESS_MODES.contains(mode)) {
                throw VarveException.notSupported("sql_mode " + mode);
            }
        }
        if (modes.stream().noneMatch(mode -> mode.startsWith("STRICT_") || mode.equals("TRADITIONAL"))) {
            warnings.accept("Varve always checks values as MySQL's strict mode does");
        }
        return Value.of(String.join(",", modes));
    }

    private static VarveException wrongValue(String name, Value value) {
        return ErrorCode.WRONG_VARIABLE_VALUE.error(
                "Variable '" + name + "' can't be set to the value of '" + ValueText.of(value) + "'");
    }
}
