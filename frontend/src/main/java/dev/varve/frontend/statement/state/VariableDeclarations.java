package dev.varve.frontend.statement.state;

import static dev.varve.frontend.statement.state.SystemVariable.AUTOCOMMIT;
import static dev.varve.frontend.statement.state.SystemVariable.DYNAMIC_OVERWRITE;
import static dev.varve.frontend.statement.state.SystemVariable.ERROR_COUNT;
import static dev.varve.frontend.statement.state.SystemVariable.ISOLATION;
import static dev.varve.frontend.statement.state.SystemVariable.MAX_CONNECTIONS;
import static dev.varve.frontend.statement.state.SystemVariable.MAX_EXECUTION_TIME;
import static dev.varve.frontend.statement.state.SystemVariable.MAX_PREPARED;
import static dev.varve.frontend.statement.state.SystemVariable.NO_LIMIT;
import static dev.varve.frontend.statement.state.SystemVariable.QUERY_TIMEOUT;
import static dev.varve.frontend.statement.state.SystemVariable.READ_ONLY;
import static dev.varve.frontend.statement.state.SystemVariable.SELECT_LIMIT;
import static dev.varve.frontend.statement.state.SystemVariable.TIME_ZONE;
import static dev.varve.frontend.statement.state.SystemVariable.WAIT_TIMEOUT;
import static dev.varve.frontend.statement.state.SystemVariable.WARNING_COUNT;
import static dev.varve.frontend.statement.state.SystemVariable.wrongValue;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Collation;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.base.Version;
import dev.varve.frontend.base.client.Limits;
import dev.varve.frontend.base.client.Warnings;
import dev.varve.frontend.base.config.Charsets;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.statement.state.SystemVariable.Check;
import dev.varve.frontend.statement.state.SystemVariable.Kind;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Every system variable, with its default and its check. */
final class VariableDeclarations {
    private static final Check ANY = (value, warnings) -> value;
    private static final String DEFAULT_SQL_MODE =
            "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION";

    /** Modes that Varve always follows, or that concern only what it refuses anyway. */
    private static final Set<String> HARMLESS_MODES = Set.of(
            (DEFAULT_SQL_MODE + ",STRICT_ALL_TABLES,TRADITIONAL,NO_AUTO_VALUE_ON_ZERO,NO_DIR_IN_CREATE").split(","));

    private static final Set<String> REFUSED_MODES = Set.of(
            "ALLOW_INVALID_DATES",
            "ANSI",
            "ANSI_QUOTES",
            "HIGH_NOT_PRECEDENCE",
            "IGNORE_SPACE",
            "NO_BACKSLASH_ESCAPES",
            "NO_UNSIGNED_SUBTRACTION",
            "PAD_CHAR_TO_FULL_LENGTH",
            "PIPES_AS_CONCAT",
            "REAL_AS_FLOAT",
            "TIME_TRUNCATE_FRACTIONAL",
            "ALLOW_THROW_EXCEPTION",
            "DOUBLE_LITERAL",
            "ERROR_IF_OVERFLOW",
            "GROUP_CONCAT_LEGACY",
            "SORT_NULLS_LAST",
            "STRUCT_CAST_BY_NAME",
            "FORBID_INVALID_DATE");

    private VariableDeclarations() {}

    static SortedMap<String, SystemVariable> declare() {
        List<SystemVariable> all = new ArrayList<>(List.of(
                fixed("version", Value.of(Version.SERVER)),
                fixed("version_comment", Value.of("Varve")),
                fixed("protocol_version", Value.of(10)),
                fixed("license", Value.of("Apache-2.0")),
                fixed("lower_case_table_names", Value.of(0)),
                fixed("init_connect", Value.of("")),
                fixed("max_allowed_packet", Value.of(Limits.MAX_ALLOWED_PACKET)),
                fixed("net_buffer_length", Value.of(16_384)),
                fixed("system_time_zone", Value.of(ZoneId.systemDefault().getId())),
                fixed("gtid_mode", Value.of("OFF")),
                text("event_scheduler", "ON", (value, warnings) -> eventScheduler(value)),
                // A dump sets it, for replicas.
                text("gtid_purged", "", (value, warnings) -> {
                    warnings.accept("The variable 'gtid_purged' has no effect in Varve");
                    return Value.of("");
                }),
                fixed("character_set_system", Value.of(Charsets.CHARSET)),
                fixed("default_storage_engine", Value.of("InnoDB")),
                text(TIME_ZONE, "+00:00", (value, warnings) -> timeZone(value)),
                text(ISOLATION, "READ-COMMITTED", (value, warnings) -> isolation(value)),
                text(SystemVariable.VIEW_REWRITE_MODE, "default", (value, warnings) -> rewriteMode(value)),
                text(SystemVariable.ENGINE, "auto", (value, warnings) -> engine(value)),
                text("sql_mode", DEFAULT_SQL_MODE, VariableDeclarations::sqlMode),
                text(
                        "session_track_system_variables",
                        "time_zone,autocommit,character_set_client,character_set_results,character_set_connection",
                        ANY),
                new SystemVariable(SELECT_LIMIT, NO_LIMIT, Kind.NUMBER, ANY),
                new SystemVariable("max_join_size", NO_LIMIT, Kind.NUMBER, ANY),
                number(MAX_EXECUTION_TIME, 0),
                within("auto_increment_increment", 1, 1, 65_535),
                within("auto_increment_offset", 1, 1, 65_535),
                number("last_insert_id", 0),
                number("identity", 0),
                number("group_concat_max_len", 1024),
                number("interactive_timeout", 28_800),
                within(WAIT_TIMEOUT, 28_800, 1, 31_536_000),
                within(MAX_CONNECTIONS, Setting.MAX_CONNECTIONS.defaultValue(), 1, 100_000),
                within(MAX_PREPARED, Setting.MAX_PREPARED.defaultValue(), 0, 4_194_304),
                number(QUERY_TIMEOUT, 0),
                within("lock_wait_timeout", 31_536_000, 1, 31_536_000),
                number("innodb_lock_wait_timeout", 50),
                fixed(WARNING_COUNT, Value.of(0)),
                fixed(ERROR_COUNT, Value.of(0)),
                fixed("max_error_count", Value.of(Warnings.MOST)),
                fixed("version_compile_os", Value.of(System.getProperty("os.name"))),
                fixed("version_compile_machine", Value.of(System.getProperty("os.arch"))),
                fixed("character_set_filesystem", Value.of("binary")),
                onlyDefault("default_week_format", Value.of(0), Kind.NUMBER),
                onlyDefault("explicit_defaults_for_timestamp", Value.of(1), Kind.SWITCH),
                new SystemVariable("sql_safe_updates", Value.of(0), Kind.SWITCH, ANY),
                onlyDefault("local_infile", Value.of(1), Kind.SWITCH),
                new SystemVariable(SystemVariable.INSERT_STRICT, Value.of(1), Kind.SWITCH, (value, warnings) -> {
                    if (value.equals(Value.of(0))) {
                        warnings.accept(
                                "enable_insert_strict = false lets a partial update add keys; a bad value still fails its INSERT");
                    }
                    return value;
                }),
                text(SystemVariable.NEW_KEYS, "", (value, warnings) -> {
                    String word = ValueText.of(value).toUpperCase(Locale.ROOT);
                    if (!List.of("", "APPEND", "ERROR").contains(word)) {
                        throw wrongValue(SystemVariable.NEW_KEYS, value);
                    }
                    return Value.of(word);
                }),
                text("terminology_use_previous", "NONE", ANY),
                number("net_read_timeout", 30),
                number("net_write_timeout", 60),
                number("information_schema_stats_expiry", 0),
                within(SystemVariable.DIVISION_DIGITS, 4, 0, 30),
                within(SystemVariable.RECURSION_LIMIT, 1000, 0, 4_294_967_295L),
                text(SystemVariable.DIALECT, "mysql", (value, warnings) -> dialect(value)),
                onlyDefault("lc_time_names", Value.of("en_US"), Kind.TEXT),
                onlyDefault("sql_auto_is_null", Value.of(0), Kind.SWITCH)));
        for (String name : List.of(
                "performance_schema",
                "read_only",
                "super_read_only",
                "innodb_read_only",
                "log_bin",
                "lower_case_file_system")) {
            all.add(new SystemVariable(name, Value.of(0), Kind.SWITCH, readOnly(name)));
        }
        for (String name : List.of(
                AUTOCOMMIT,
                SystemVariable.QUERY_CACHE,
                SystemVariable.PAGE_CACHE,
                SystemVariable.VIEW_REWRITE,
                SystemVariable.SEQUENCE_REQUIRED,
                "sql_big_selects",
                "unique_checks",
                "foreign_key_checks",
                "sql_notes",
                "sql_quote_show_create",
                "session_track_schema",
                "sql_log_bin")) {
            all.add(new SystemVariable(name, Value.of(1), Kind.SWITCH, ANY));
        }
        for (String name : List.of(
                READ_ONLY,
                DYNAMIC_OVERWRITE,
                SystemVariable.PARTIAL_UPDATE,
                SystemVariable.LOG_OFF,
                "enable_auto_create_when_overwrite")) {
            all.add(new SystemVariable(name, Value.of(0), Kind.SWITCH, ANY));
        }
        for (String part : List.of("client", "connection", "results", "server", "database")) {
            all.add(text("character_set_" + part, Charsets.CHARSET, (value, warnings) -> {
                // Both NULL and binary ask for results as they are stored, which is UTF-8.
                // For the database, binary asks the same of the files that mysqlimport sends.
                boolean unconverted = value.isNull()
                        ? part.equals("results")
                        : ValueText.of(value).equalsIgnoreCase("binary")
                                && (part.equals("results") || part.equals("database"));
                Charsets.check(unconverted ? null : ValueText.of(value));
                return value;
            }));
        }
        for (String part : List.of("connection", "server", "database")) {
            all.add(text(
                    "collation_" + part,
                    Charsets.COLLATION,
                    (value, warnings) ->
                            Value.of(Collation.named(ValueText.of(value)).sql())));
        }
        SortedMap<String, SystemVariable> byName = new TreeMap<>();
        all.forEach(variable -> byName.put(variable.name(), variable));
        return Collections.unmodifiableSortedMap(byName);
    }

    private static SystemVariable text(String name, String defaultValue, Check check) {
        return new SystemVariable(name, Value.of(defaultValue), Kind.TEXT, check);
    }

    private static SystemVariable number(String name, long defaultValue) {
        return new SystemVariable(name, Value.of(defaultValue), Kind.NUMBER, ANY);
    }

    /** As in MySQL, a number outside the range becomes its nearest end. */
    private static SystemVariable within(String name, long defaultValue, long least, long greatest) {
        return new SystemVariable(name, Value.of(defaultValue), Kind.NUMBER, (value, warnings) -> {
            Value kept = Value.of(
                    value instanceof Value.Int number ? Math.max(least, Math.min(greatest, number.value())) : greatest);
            if (!kept.equals(value)) {
                warnings.accept("Truncated incorrect " + name + " value: '" + ValueText.of(value) + "'");
            }
            return kept;
        });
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

    private static Value eventScheduler(Value value) {
        return switch (ValueText.of(value).toUpperCase(Locale.ROOT)) {
            case "ON", "1" -> Value.of("ON");
            case "OFF", "0" -> throw VarveException.notSupported("event_scheduler = OFF; disable each event");
            default -> throw wrongValue("event_scheduler", value);
        };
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
                throw REFUSED_MODES.contains(mode)
                        ? VarveException.notSupported("sql_mode " + mode)
                        : wrongValue("sql_mode", Value.of(mode));
            }
        }
        if (modes.stream().noneMatch(mode -> mode.startsWith("STRICT_") || mode.equals("TRADITIONAL"))) {
            warnings.accept("Varve always checks values as MySQL's strict mode does");
        }
        return Value.of(String.join(",", modes));
    }

    private static Value dialect(Value given) {
        String name = ValueText.of(given).toLowerCase(Locale.ROOT);
        if (Stream.of(SqlDialect.values()).noneMatch(dialect -> dialect.name().equalsIgnoreCase(name))) {
            throw VarveException.notSupported("sql_dialect = " + ValueText.of(given));
        }
        return Value.of(name);
    }

    private static Value rewriteMode(Value given) {
        String name = ValueText.of(given).toLowerCase(Locale.ROOT);
        if (!List.of("default", "disable", "force", "force_or_error", "default_or_error")
                .contains(name)) {
            throw SystemVariable.wrongValue(SystemVariable.VIEW_REWRITE_MODE, given);
        }
        return Value.of(name);
    }

    private static Value engine(Value given) {
        String name = ValueText.of(given).toLowerCase(Locale.ROOT);
        if (!List.of("auto", "local", "spark").contains(name)) {
            throw SystemVariable.wrongValue(SystemVariable.ENGINE, given);
        }
        return Value.of(name);
    }
}
