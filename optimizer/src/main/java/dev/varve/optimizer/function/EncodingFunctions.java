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
import org.apache.calcite.rex.RexNode;

/** Character sets, collations, encodings and hashes. */
final class EncodingFunctions {
    private static final DataType STRING = DataType.TEXT;

    private EncodingFunctions() {}

    static void declare(Functions all) {
        all.scalar("CONVERT", 2, 2, EncodingFunctions::convert);
        all.scalar("COLLATE", 2, 2, EncodingFunctions::collate);
        all.scalar(
                "HEX",
                1,
                1,
                call -> call.type(0).kind().isNumeric()
                        ? inBase(call, "hex")
                        : call.sql(STRING, "hex($0)", call.get(0, BYTES)));
        all.scalar("BIN", 1, 1, call -> inBase(call, "bin"));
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

    private static RexNode inBase(Arguments call, String function) {
        return call.sql(STRING, function + "(CAST($0 AS UBIGINT))", Numbers.bits(call.get(0), true));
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
