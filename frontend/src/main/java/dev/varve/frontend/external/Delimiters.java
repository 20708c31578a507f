package dev.varve.frontend.external;

import dev.varve.api.type.ByteString;
import dev.varve.frontend.base.config.Options;
import dev.varve.frontend.write.bulk.Format;
import dev.varve.frontend.write.bulk.LoadOptions;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.statement.Dialect;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the properties that say how delimited text is written. They are a Stream Load's, with {@code csv.} before them in StarRocks' FILES. */
final class Delimiters {
    private static final Set<String> NAMES = Set.of(
            "column_separator",
            "line_delimiter",
            "row_delimiter",
            "enclose",
            "escape",
            "skip_lines",
            "skip_header",
            "trim_space",
            "trim_double_quotes");

    private Delimiters() {}

    static Format.Delimited of(CheckedOptions options, Planner planner) {
        Options ofText = names -> options.text(Stream.of(names)
                .filter(NAMES::contains)
                .flatMap(name -> Stream.of(name, "csv." + name))
                .toArray(String[]::new));
        return (Format.Delimited) new LoadOptions(withUsualLineEnd(ofText), planner).format();
    }

    /** A line feed that is spelled out also takes a carriage return before it, as the default does. */
    static Options withUsualLineEnd(Options given) {
        return names -> given.text(names)
                .filter(value ->
                        !(List.of(names).contains("row_delimiter") && (value.equals("\n") || value.equals("\\n"))));
    }

    /** The same, with another separator and after other lines. */
    static Format.Delimited changed(Format.Delimited format, ByteString separator, long skipLines) {
        Dialect given = format.dialect();
        return new Format.Delimited(
                new Dialect(separator, given.lineStart(), given.lineEnd(), given.quote(), given.escape(), false),
                skipLines,
                format.trimsSpaces(),
                format.trimsQuotes());
    }
}
