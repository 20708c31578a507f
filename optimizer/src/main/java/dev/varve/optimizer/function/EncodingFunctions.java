package dev.varve.optimizer.function;

import static dev.varve.optimizer.function.Parameter.BYTES;
import static dev.varve.optimizer.function.Parameter.INTEGER;
import static dev.varve.optimizer.function.Parameter.TEXT;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.routine.Routine;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Collations;
import dev.varve.optimizer.rex.Conversions;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Routines;
import dev.varve.optimizer.rex.SqlText;
import dev.varve.optimizer.rex.Texts;
import dev.varve.optimizer.rex.Types;
import org.apache.calcite.rex.RexNode;

/** Character sets, collations, encodings and hashes. */
final class EncodingFunctions {
    private static final DataType STRING = DataType.TEXT;

    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|[01]?\\d?\\d)";
    private static final String DASHED = "[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}";
    private static final String IS_UUID =
            "regexp_full_match($0, '[[:xdigit:]]{32}|" + DASHED + "|\\{" + DASHED + "\\}')";

    private EncodingFunctions() {}

    static void declare(Functions all) {
        all.operator("CONVERT", 2, 2, EncodingFunctions::convert);
        all.operator("COLLATE", 2, 2, EncodingFunctions::collate);
        all.scalar(
                "HEX",
                "value",
                call -> call.type(0).kind().isNumeric()
                        ? call.sql(STRING, "hex(CAST($0 AS UBIGINT))", Numbers.bits(call.get(0), true))
                        : call.sql(STRING, "hex($0)", call.get(0, BYTES)));
        all.scalar("BIN", "integer", call -> inBase(call.get(0), Rex.of(10), Rex.of(2)));
        all.scalar("OCT", "integer", call -> inBase(call.get(0), Rex.of(10), Rex.of(8)));
        all.scalar(
                "CONV",
                "text, from, to",
                call -> inBase(call.get(0), call.get(1, Parameter.COUNT), call.get(2, Parameter.COUNT)));
        all.routine("CRC32", Routine.CRC32, DataType.INT.asUnsigned(), BYTES);
        all.plain("UNHEX", Types.BLOB, "TRY(unhex($0))", TEXT);
        all.plain("ASCII", DataType.BIGINT, "CAST('0x0' || left(hex($0), 2) AS INTEGER)", BYTES);
        all.scalar(
                "ORD",
                "text",
                call -> call.sql(
                        DataType.BIGINT,
                        Texts.isBinary(call.get(0))
                                ? "CAST('0x0' || left(hex($0), 2) AS BIGINT)"
                                : "CAST('0x0' || hex(left($0, 1)) AS BIGINT)",
                        call.get(0, Texts.isBinary(call.get(0)) ? BYTES : TEXT)));
        all.scalar(
                "CHAR",
                "code, ...",
                call -> StringFunctions.concat(call.as(INTEGER).stream()
                        .map(code -> call.sql(Types.BLOB, "unhex(coalesce(hex($0 & 4294967295), ''))", code))
                        .toList()));
        all.plain("MD5", STRING, "md5($0)", BYTES);
        all.plain("SHA, SHA1", STRING, "sha1($0)", BYTES);
        all.scalar(
                "SHA2",
                "bytes, bits",
                call -> Value.of(256).equals(Rex.valueOf(call.get(1)))
                        ? call.sql(STRING, "sha256($0)", call.get(0, BYTES))
                        : Routines.call(Routine.SHA2, STRING, call.as(BYTES, INTEGER)));
        all.plain(
                "TO_BASE64",
                STRING,
                "rtrim(regexp_replace(to_base64($0), '(.{76})', '\\1' || chr(10), 'g'), chr(10))",
                BYTES);
        all.plain("FROM_BASE64", Types.BLOB, "TRY(from_base64(regexp_replace($0, '\\s', '', 'g')))", TEXT);
        all.plain("INET_ATON", DataType.INT.asUnsigned(), """
                CASE WHEN regexp_full_match($0, '(?:(?:25[0-5]|2[0-4]\\d|[01]?\\d?\\d)\\.){0,3}(?:25[0-5]|2[0-4]\\d|[01]?\\d?\\d)') \
                THEN list_reduce(list_resize(CAST(string_split($0, '.')[:-2] AS BIGINT[]), 3, 0), lambda high, low: high * 256 + low) * 256 \
                + CAST(string_split($0, '.')[-1] AS BIGINT) END""", TEXT);
        all.plain(
                "INET_NTOA",
                STRING,
                "CASE WHEN $0 BETWEEN 0 AND 4294967295 THEN printf('%d.%d.%d.%d', $0 >> 24, ($0 >> 16) & 255, ($0 >> 8) & 255, $0 & 255) END",
                INTEGER);
        all.scalar(
                "IS_IPV4",
                "text",
                call -> Rex.predicate(
                        "IS_IPV4", "regexp_full_match($0, '(?:" + OCTET + "\\.){3}" + OCTET + "')", call.as(TEXT)));
        all.scalar("IS_UUID", "text", call -> Rex.predicate("IS_UUID", IS_UUID, call.as(TEXT)));
        all.scalar(
                "UUID_TO_BIN",
                "text, [swap]",
                call -> call.sql(
                        Types.BLOB,
                        "CASE WHEN NOT " + IS_UUID + " THEN "
                                + SqlText.error(
                                        ErrorCode.WRONG_ARGUMENT_VALUE,
                                        "Incorrect string value for function uuid_to_bin")
                                + " ELSE unhex(regexp_replace(regexp_replace($0, '[-{}]', '', 'g'), '^(.{8})(.{4})(.{4})', '"
                                + (call.constantInteger(1, 0) == 0 ? "\\0" : "\\3\\2\\1") + "')) END",
                        call.get(0, TEXT)));
        all.scalar(
                "BIN_TO_UUID",
                "bytes, [swap]",
                call -> call.sql(
                        STRING,
                        "CASE WHEN octet_length($0) <> 16 THEN "
                                + SqlText.error(
                                        ErrorCode.WRONG_ARGUMENT_VALUE,
                                        "Incorrect string value for function bin_to_uuid")
                                + " ELSE regexp_replace(lower(hex($0)), "
                                + (call.constantInteger(1, 0) == 0
                                        ? "'^(.{8})(.{4})(.{4})(.{4})', '\\1-\\2-\\3-\\4-'"
                                        : "'^(.{4})(.{4})(.{8})(.{4})', '\\3-\\2-\\1-\\4-'")
                                + ") END",
                        call.get(0, BYTES)));
        all.scalar(
                "CHARSET",
                "value",
                call -> Rex.of(hasCharacters(call) ? call.type(0).collation().charset() : "binary"));
        all.scalar(
                "COLLATION",
                "value",
                call -> Rex.of(hasCharacters(call) ? call.type(0).collation().sql() : "binary"));
        all.syntax("CONVERT", "value USING charset")
                .note("Or `value, type`. The character set is `utf8mb4`, `utf8mb3` or `binary`.");
        all.scalar("UUID", "", call -> Rex.random("UUID", STRING, "uuid()"));
    }

    /** A hexadecimal literal or a BIT is a number already. */
    private static RexNode inBase(RexNode value, RexNode from, RexNode to) {
        boolean literal = Texts.isBinary(value) && Types.isExact(Rex.type(Numbers.number(value)));
        return Routines.call(
                Routine.CONV,
                STRING,
                Texts.text(literal || Rex.kind(value).isInteger() ? Numbers.number(value) : value),
                literal ? Rex.of(10) : from,
                to);
    }

    private static RexNode convert(Arguments call) {
        String charset = call.constantText(1);
        if (!charset.equals("binary") && !charset.startsWith("utf8")) {
            throw VarveException.notSupported("character set " + charset);
        }
        return charset.equals("binary")
                ? Conversions.cast(call.get(0), Types.BLOB)
                : Conversions.to(
                        call.get(0), Rex.type(Texts.text(call.get(0))).plain().with(Collation.ofCharset(charset)));
    }

    private static RexNode collate(Arguments call) {
        return Collations.explicit(Texts.text(call.get(0)), Collation.named(call.constantText(1)));
    }

    private static boolean hasCharacters(Arguments call) {
        return call.type(0).kind().isText() || call.type(0).kind() == TypeKind.JSON;
    }
}
