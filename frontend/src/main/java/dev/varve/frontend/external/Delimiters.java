package dev.varve.frontend.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.write.bulk.Format;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.statement.Dialect;
import java.util.HexFormat;
import java.util.Optional;

/** Reads the properties that say how delimited text is written, in the spellings of StarRocks and of Doris. */
public final class Delimiters {
    private Delimiters() {}

    /** The separator is empty if none is given. */
    public static Format.Delimited of(CheckedOptions options) {
        Dialect dialect = new Dialect(
                bytes(options.text("csv.column_separator", "column_separator").orElse("")),
                bytes(""),
                options.text("csv.row_delimiter", "line_delimiter", "row_delimiter")
                        .map(Delimiters::bytes)
                        .filter(end -> !end.equals(bytes("\n")))
                        .orElse(null),
                oneByte(options.take("csv.enclose", "enclose")),
                oneByte(options.take("csv.escape", "escape")),
                false);
        return new Format.Delimited(
                dialect,
                options.number(0, 0, "csv.skip_header", "skip_header", "skip_lines"),
                options.flag(false, "csv.trim_space", "trim_space"),
                options.flag(false, "trim_double_quotes"));
    }

    /** The same, with a separator if it has none, and after some lines. */
    public static Format.Delimited completed(Format.Delimited format, String separator, long skipLines) {
        Dialect given = format.dialect();
        return new Format.Delimited(
                new Dialect(
                        given.fieldEnd().size() > 0 ? given.fieldEnd() : bytes(separator),
                        given.lineStart(),
                        given.lineEnd(),
                        given.quote(),
                        given.escape(),
                        false),
                skipLines,
                format.trimsSpaces(),
                format.trimsQuotes());
    }

    private static int oneByte(Optional<Property> given) {
        byte[] bytes = bytes(given.map(Property::value).orElse("")).toArray();
        if (bytes.length > 1) {
            throw ErrorCode.WRONG_TERMINATORS.error(
                    "The property '" + given.orElseThrow().name() + "' takes one byte");
        }
        return bytes.length == 0 ? Dialect.NONE : bytes[0] & 0xFF;
    }

    private static ByteString bytes(String text) {
        return ByteString.wrap(
                text.length() < 512 && text.matches("(?i)(\\\\x(\\p{XDigit}{2})+)+")
                        ? HexFormat.of().parseHex(text.replaceAll("(?i)\\\\x", ""))
                        : text.replace("\\t", "\t")
                                .replace("\\n", "\n")
                                .replace("\\r", "\r")
                                .getBytes(UTF_8));
    }
}
