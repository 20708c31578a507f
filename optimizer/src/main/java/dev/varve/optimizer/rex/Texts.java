package dev.varve.optimizer.rex;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Prints any value as text or bytes, in the engine, exactly as {@link ValueText} does here. */
public final class Texts {
    static final String TO_TEXT = "TO_TEXT";

    private static final int SECONDS_LENGTH = "0000-00-00 00:00:00".length();

    /** $0 is the number, $2 the error for an overflow, and $1 the engine's own shortest text for it, which turns to an exponent at other sizes. */
    private static final String REAL = """
            CASE WHEN NOT isfinite($0) THEN $2 WHEN abs($0) >= 1e-15 AND abs($0) < 1e-4 \
            THEN regexp_extract($1, '^-?') || '0.' || repeat('0', CAST(right($1, 2) AS INTEGER) - 1) || regexp_replace($1, '^-|\\.|e.*', '', 'g') \
            WHEN abs($0) >= 1e15 AND abs($0) < 1e16 AND $0 = trunc($0) \
            THEN rtrim(regexp_replace($1, '(\\d)(\\d*?)0*\\.0$', '\\1.\\2'), '.') || 'e15' \
            ELSE regexp_replace(replace($1, '+', ''), '\\.0$', '') END""";

    private Texts() {}

    public static RexNode text(RexNode value) {
        DataType type = Rex.type(value);
        Value known = Rex.valueOf(value);
        if (type.kind().isText()) {
            return value;
        } else if (type.kind().isSketch()) {
            throw Nested.unfit(type, DataType.TEXT);
        } else if (type.kind().isNested()) {
            return Nested.text(value);
        } else if (WideDecimals.isWide(value)) {
            return WideDecimals.behind(value);
        } else if (type.flavor() instanceof Flavor.ZeroFilled filled) {
            return Rex.call(
                    "ZERO_FILLED",
                    DataType.TEXT,
                    "repeat('0', greatest(0, " + filled.width() + " - length($0))) || $0",
                    text(Rex.call("CAST", type.plain(), Template.CAST, value)));
        } else if (type.flavor() instanceof Flavor.Bits) {
            return text(bytes(value));
        } else if (known != null && type.kind() != TypeKind.JSON) {
            return Rex.of(known.isNull() ? null : ValueText.of(known, type));
        }
        return switch (type.kind()) {
            case DECIMAL -> print("regexp_replace(CAST($0 AS VARCHAR), '^(-?)\\.', '\\10.')", value);
            case FLOAT -> text(Rex.call("SIX_DIGITS", DataType.DOUBLE, "printf('%.6g', $0)", value));
            case DOUBLE ->
                Rex.call(
                        TO_TEXT,
                        DataType.TEXT,
                        REAL.replace("$1", "CAST($0 AS VARCHAR)")
                                .replace(
                                        "$2",
                                        SqlText.error(ErrorCode.VALUE_OUT_OF_RANGE, "DOUBLE value is out of range")),
                        value);
            case DATETIME, TIMESTAMP -> print(dateTime(type), value);
            case TIME -> print(time(type.scale()), value);
            case VARBINARY, BLOB -> print("TRY(decode($0))", value);
            default ->
                type.flavor() instanceof Flavor.Year
                        ? print("printf('%04d', $0)", value)
                        : Rex.call(TO_TEXT, DataType.TEXT, Template.CAST, value);
        };
    }

    /** Whether the value, as a string, is a binary one. */
    public static boolean isBinary(RexNode value) {
        return Rex.kind(value).isBinary() || Rex.type(value).flavor() instanceof Flavor.Bits;
    }

    /** Whether strings that meet make a binary one. A binary literal, unless cast, gives way to the character set of a column. */
    public static boolean areBinary(List<RexNode> values) {
        boolean textColumn = values.stream().anyMatch(value -> Rex.kind(value).isText() && !Rex.isFixed(value));
        return values.stream()
                .anyMatch(value -> Rex.type(value).flavor() instanceof Flavor.Bits
                        || (Rex.kind(value).isBinary()
                                && !(textColumn && isUtf8Literal(value) && !Collations.isExplicit(value))));
    }

    public static boolean isUtf8Literal(RexNode value) {
        return Rex.valueOf(value) instanceof Value.Bytes bytes
                && Arrays.equals(
                        ValueText.of(bytes).getBytes(UTF_8), bytes.value().toArray());
    }

    public static RexNode bytes(RexNode value) {
        if (Rex.type(value).flavor() instanceof Flavor.Bits bits) {
            return Rex.call(
                    "BITS_TO_BYTES",
                    Types.BLOB,
                    "unhex(lpad(hex(CAST($0 AS UBIGINT)), " + 2 * bits.byteCount() + ", '0'))",
                    value);
        }
        if (Rex.kind(value).isSketch()) {
            return Conversions.relabel(value, Types.BLOB);
        }
        return Rex.kind(value).isBinary()
                ? value
                : Rex.rising(
                        "TO_BYTES",
                        Types.BLOB,
                        "encode($0)",
                        text -> new Value.Bytes(
                                ByteString.wrap(ValueText.of(text).getBytes(UTF_8))),
                        text(value));
    }

    private static RexNode print(String template, RexNode value) {
        return Rex.call(TO_TEXT, DataType.TEXT, template, value);
    }

    private static String dateTime(DataType type) {
        String full = "strftime($0, '%Y-%m-%d %H:%M:%S.%f')";
        return type.hidesZeroFraction()
                ? "replace(" + full + ", '.000000', '')"
                : "left(" + full + ", " + (SECONDS_LENGTH + (type.scale() == 0 ? 0 : 1 + type.scale())) + ")";
    }

    private static String time(int scale) {
        String whole =
                "printf('%s%02d:%02d:%02d', CASE WHEN $0 < 0 THEN '-' ELSE '' END, abs($0) // 3600000000, abs($0) // 60000000 % 60, abs($0) // 1000000 % 60)";
        return scale == 0 ? whole : whole + " || left(printf('.%06d', abs($0) % 1000000), " + (1 + scale) + ")";
    }
}
