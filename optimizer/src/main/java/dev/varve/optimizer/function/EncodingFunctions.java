package dev.varve.optimizer.function;

import static dev.varve.optimizer.function.Parameter.BYTES;
import static dev.varve.optimizer.function.Parameter.INTEGER;
import static dev.varve.optimizer.function.Parameter.TEXT;

import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.rex.Comparisons;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Texts;
import dev.varve.optimizer.rex.Types;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.calcite.rex.RexNode;

/** Character sets, collations, encodings and hashes. */
final class EncodingFunctions {
    private static final DataType STRING = DataType.TEXT;

    private static final String DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

    /** A byte at a time, from a table of what each byte does to the remainder. */
    private static final String CRC32 =
            "xor(4294967295, list_reduce(list_transform(regexp_extract_all(hex($0), '..'), lambda pair: CAST('0x' || pair AS BIGINT)), "
                    + "lambda crc, byte: xor(crc >> 8, " + crcTable() + "[(xor(crc, byte) & 255) + 1]), 4294967295))";

    private EncodingFunctions() {}

    static void declare(Functions all) {
        all.scalar("CONVERT", 2, 2, EncodingFunctions::convert);
        all.scalar("COLLATE", 2, 2, EncodingFunctions::collate);
        all.scalar(
                "HEX",
                1,
                1,
                call -> call.type(0).kind().isNumeric()
                        ? call.sql(STRING, "hex(CAST($0 AS UBIGINT))", Numbers.bits(call.get(0), true))
                        : call.sql(STRING, "hex($0)", call.get(0, BYTES)));
        all.scalar("BIN", 1, 1, call -> inBase(call.get(0), 10, 2));
        all.scalar("OCT", 1, 1, call -> inBase(call.get(0), 10, 8));
        all.scalar("CONV", 3, 3, call -> inBase(call.get(0), call.constantInteger(1), call.constantInteger(2)));
        all.plain("CRC32", DataType.BIGINT, CRC32, BYTES);
        all.plain("UNHEX", Types.BLOB, "TRY(unhex($0))", TEXT);
        all.plain("ASCII", DataType.BIGINT, "CAST('0x0' || left(hex($0), 2) AS INTEGER)", BYTES);
        all.plain("ORD", DataType.BIGINT, "CAST('0x0' || hex(left($0, 1)) AS BIGINT)", TEXT);
        all.scalar(
                "CHAR",
                1,
                Functions.MANY,
                call -> StringFunctions.concat(call.as(INTEGER).stream()
                        .map(code -> call.sql(Types.BLOB, "unhex(coalesce(hex($0 & 4294967295), ''))", code))
                        .toList()));
        all.plain("MD5", STRING, "md5($0)", BYTES);
        all.plain("SHA, SHA1", STRING, "sha1($0)", BYTES);
        all.scalar("SHA2", 2, 2, call -> {
            if (call.constantInteger(1) != 256 && call.constantInteger(1) != 0) {
                throw VarveException.notSupported("SHA2 of other than 256 bits");
            }
            return call.sql(STRING, "sha256($0)", call.get(0, BYTES));
        });
        all.plain(
                "TO_BASE64",
                STRING,
                "rtrim(regexp_replace(to_base64($0), '(.{76})', '\\1' || chr(10), 'g'), chr(10))",
                BYTES);
        all.plain("FROM_BASE64", Types.BLOB, "TRY(from_base64(regexp_replace($0, '\\s', '', 'g')))", TEXT);
        all.plain("INET_ATON", DataType.BIGINT, """
                CASE WHEN regexp_full_match($0, '(?:(?:25[0-5]|2[0-4]\\d|[01]?\\d?\\d)\\.){0,3}(?:25[0-5]|2[0-4]\\d|[01]?\\d?\\d)') \
                THEN list_reduce(list_resize(CAST(string_split($0, '.')[:-2] AS BIGINT[]), 3, 0), lambda high, low: high * 256 + low) * 256 \
                + CAST(string_split($0, '.')[-1] AS BIGINT) END""", TEXT);
        all.plain(
                "INET_NTOA",
                STRING,
                "CASE WHEN $0 BETWEEN 0 AND 4294967295 THEN printf('%d.%d.%d.%d', $0 >> 24, ($0 >> 16) & 255, ($0 >> 8) & 255, $0 & 255) END",
                INTEGER);
        all.scalar("UUID", 0, 0, call -> Rex.random("UUID", STRING, "uuid()"));
    }

    /** Reads the leading digits of a value's text as 64 unsigned bits, and prints them in another base. */
    private static RexNode inBase(RexNode value, long from, long to) {
        if (from < 0 || to < 0) {
            throw VarveException.notSupported("CONV with a negative base");
        } else if (Math.min(from, to) < Character.MIN_RADIX || Math.max(from, to) > Character.MAX_RADIX) {
            return Rex.of(null);
        }
        RexNode text = Texts.text(Rex.kind(value).isBinary() ? Numbers.number(value) : value);
        String digits = "regexp_extract(upper($0), '^\\s*[+-]?([" + DIGITS.substring(0, (int) from) + "]*)', 1)";
        RexNode number = Rex.call(
                "CONV",
                Types.LARGEINT,
                "CASE WHEN $0 <> '' THEN CASE WHEN ltrim($0) LIKE '-%' THEN -1 ELSE 1 END * list_reduce(list_transform(string_split('0' || "
                        + digits + ", ''), lambda digit: CAST(strpos('" + DIGITS
                        + "', digit) - 1 AS HUGEINT)), lambda high, low: least(high * " + from
                        + " + low, 18446744073709551615)) END",
                text);
        String places = "list_transform(range(63, -1, -1), lambda place: CASE WHEN place * log2(" + to + ") < 65 THEN '"
                + DIGITS + "'[CAST($0 // list_reduce(list_resize([CAST(1 AS HUGEINT)], place + 1, " + to
                + "), lambda power, base: power * base) % " + to + " AS INTEGER) + 1] END)";
        return Rex.strict(
                "CONV",
                STRING,
                "regexp_replace(array_to_string(" + places + ", ''), '^0+(.)', '\\1')",
                List.of(Numbers.whole(Numbers.bits(number, true))));
    }

    private static List<Long> crcTable() {
        return LongStream.range(0, 256)
                .map(start -> {
                    long remainder = start;
                    for (int bit = 0; bit < Byte.SIZE; bit++) {
                        remainder = (remainder >> 1) ^ ((remainder & 1) * 0xEDB88320L);
                    }
                    return remainder;
                })
                .boxed()
                .toList();
    }

    private static RexNode convert(Arguments call) {
        String charset = call.constantText(1);
        if (!charset.equals("binary") && !charset.startsWith("utf8")) {
            throw VarveException.notSupported("character set " + charset);
        }
        return charset.equals("binary") ? call.get(0, BYTES) : Texts.text(call.get(0));
    }

    private static RexNode collate(Arguments call) {
        String collation = call.constantText(1);
        RexNode text = Texts.text(call.get(0));
        if (collation.equals("binary") || collation.matches("utf8\\w*_bin")) {
            return text;
        } else if (!collation.matches("utf8(mb[34])?_(general|unicode|0900_ai)_ci")) {
            throw VarveException.notSupported("collation " + collation);
        }
        return Rex.call(Comparisons.CASELESS, STRING, "$0", text);
    }
}
