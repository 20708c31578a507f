package dev.varve.it;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A column of each type, with values at its edges, and what another engine should read from it. */
final class EveryType {
    /** {@code shown} is Varve's expression of the value as Trino's protocol spells it, with {@code @} for the column. */
    private record Kind(String name, String type, String first, String second, String shown) {
        Kind(String name, String type, String first, String second) {
            this(name, type, first, second, "@");
        }
    }

    private static final String MOMENT = "DATE_FORMAT(@, '%Y-%m-%d %H:%i:%s.%f')";

    private static final List<Kind> KINDS = List.of(
            new Kind("flag", "BOOLEAN", "TRUE", "FALSE", "@ + 0"),
            new Kind("tiny", "TINYINT", "-128", "127"),
            new Kind("small", "SMALLINT", "-32768", "32767"),
            new Kind("medium", "MEDIUMINT", "-8388608", "8388607"),
            new Kind("big", "BIGINT", "-9223372036854775808", "9223372036854775807"),
            new Kind("utiny", "TINYINT UNSIGNED", "0", "255"),
            new Kind("usmall", "SMALLINT UNSIGNED", "0", "65535"),
            new Kind("uint", "INT UNSIGNED", "0", "4294967295"),
            new Kind("ubig", "BIGINT UNSIGNED", "0", "18446744073709551615"),
            new Kind(
                    "huge",
                    "LARGEINT",
                    "'-170141183460469231731687303715884105727'",
                    "'170141183460469231731687303715884105727'"),
            new Kind("f", "FLOAT", "1.5", "-2.25"),
            new Kind("x", "DOUBLE", "0.1", "-1e300"),
            new Kind("cents", "DECIMAL(4, 2)", "-99.99", "0.05"),
            new Kind("money", "DECIMAL(18, 2)", "-0.05", "9999999999999999.99"),
            new Kind("wide", "DECIMAL(38, 0)", "-" + "9".repeat(38), "9".repeat(38)),
            new Kind(
                    "fine",
                    "DECIMAL(38, 30)",
                    "-0." + "0".repeat(29) + "1",
                    "99999999." + "9".repeat(30),
                    "CAST(@ AS CHAR)"),
            new Kind("padded", "CHAR(4)", "'a'", "''"),
            new Kind("words", "VARCHAR(40)", "'é😀''\"\\\\ and more than twelve bytes'", "'a\\0b'"),
            new Kind("folded", "VARCHAR(8) COLLATE utf8mb4_0900_ai_ci", "'a'", "'B'"),
            new Kind("choice", "ENUM('z', 'a')", "'z'", "'a'"),
            new Kind("choices", "SET('z', 'a')", "'z,a'", "''"),
            new Kind("bytes", "VARBINARY(8)", "x'00ff'", "''", "TO_BASE64(@)"),
            new Kind("bits", "BIT(10)", "b'1000000001'", "b'0'", "@ + 0"),
            new Kind("yr", "YEAR", "1901", "2155", "@ + 0"),
            new Kind("doc", "JSON", "'{\"a\": [1, \"é\", null]}'", "'null'"),
            new Kind("dt", "DATE", "'0001-01-01'", "'9999-12-31'", "CAST(@ AS CHAR)"),
            new Kind("moment", "DATETIME(6)", "'1582-10-10 00:00:00.5'", "'9999-12-31 23:59:59.999999'", MOMENT),
            new Kind("stamp", "TIMESTAMP(3) NULL", "'1970-01-01 00:00:01'", "'2038-01-19 03:14:07.999'", MOMENT),
            new Kind(
                    "span",
                    "TIME(6)",
                    "'-838:59:59'",
                    "'25:00:00.000001'",
                    "TIME_TO_SEC(@) * 1000000 + MICROSECOND(@)"),
            new Kind("list", "ARRAY<INT>", "[1, NULL]", "[]"),
            new Kind("lists", "ARRAY<ARRAY<TEXT>>", "[['a]', NULL, 'NULL'], NULL, []]", "[['''', '\\\\', ' ']]"),
            new Kind(
                    "pairs",
                    "MAP<TEXT, INT>",
                    "map{'up': 3}",
                    "map{NULL: 1}",
                    "IF(@ IS NULL, NULL, JSON_ARRAY(JSON_ARRAY(MAP_KEYS(@)[1], MAP_VALUES(@)[1])))"),
            new Kind(
                    "person",
                    "STRUCT<name TEXT, born DATE, worth DECIMAL(30, 2)>",
                    "ROW('Ada', '1815-12-10', 1.5)",
                    "ROW(NULL, NULL, NULL)",
                    "IF(@ IS NULL, NULL, JSON_ARRAY(@.name, CAST(@.born AS CHAR), CAST(@.worth AS CHAR)))"),
            new Kind("ids", "BITMAP", "BITMAP_FROM_STRING('1,4294967296')", "BITMAP_EMPTY()", "TO_BASE64(@)"),
            new Kind("guests", "HLL", "HLL_HASH('ada')", "HLL_EMPTY()", "TO_BASE64(@)"),
            new Kind("waits", "PERCENTILE", "PERCENTILE_HASH(0.25)", "NULL", "TO_BASE64(@)"));

    /** The definitions, after that of {@code k}. */
    static final String COLUMNS = list("k INT NOT NULL", kind -> kind.name() + " " + kind.type());

    static final String SHOWN = list("k", kind -> kind.shown().replace("@", kind.name()));

    private EveryType() {}

    /** Three rows, the last of NULLs. Each begins with {@code before}. */
    static String rows(String before) {
        return "(" + list(before + 1, Kind::first) + "), (" + list(before + 2, Kind::second) + "), ("
                + list(before + 3, kind -> "NULL") + ")";
    }

    private static String list(String first, Function<Kind, String> item) {
        return KINDS.stream().map(item).collect(Collectors.joining(", ", first + ", ", ""));
    }

    /** Of a column among all, from 0. */
    static int place(String name) {
        return 1 + KINDS.stream().map(Kind::name).toList().indexOf(name);
    }
}
