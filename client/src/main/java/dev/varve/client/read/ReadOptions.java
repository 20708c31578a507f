package dev.varve.client.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.Failure;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the user says about how the files are written. */
public final class ReadOptions {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "csv, tsv, jsonl, json or parquet, if the extension does not say.")
    @Nullable
    String format;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The encoding of text files that have no byte-order mark.")
    Charset encoding = UTF_8;

    @Option(
            names = "--separator",
            paramLabel = "CHAR",
            description = "The separator of fields, or 'tab'. Without it, the first lines decide.")
    @Nullable
    String separator;

    @Option(names = "--no-quotes", description = "Read double quotes as ordinary characters.")
    boolean noQuotes;

    @Option(names = "--backslash-escapes", description = "Inside quotes, read \\\" as a quote and \\\\ as a backslash.")
    boolean backslashEscapes;

    @Option(
            names = "--header-line",
            paramLabel = "N",
            description = "The line that names the columns. Lines above it are left out.")
    @Nullable
    Integer headerLine;

    @Option(
            names = "--columns",
            paramLabel = "NAME",
            split = ",",
            description = "The columns of files that have no header, or in place of --header-line's.")
    @Nullable
    List<String> columns;

    @Option(
            names = "--null",
            paramLabel = "TEXT",
            description = "A value that means NULL, such as n/a. May be repeated.")
    @Nullable
    List<String> nulls;

    @Option(names = "--decimal", paramLabel = "point|comma", description = "The decimal mark of numbers.")
    @Nullable
    String decimal;

    @Option(names = "--date-order", paramLabel = "dmy|mdy", description = "How to read 01/02/2024.")
    @Nullable
    String dateOrder;

    @Option(names = "--verbatim", description = "Keep the apostrophe that guards text from spreadsheets.")
    boolean verbatim;

    /** For a program that reads files on behalf of others. */
    public static ReadOptions inEncoding(Charset encoding) {
        ReadOptions options = new ReadOptions();
        options.encoding = encoding;
        return options;
    }

    Cell cell(Cell.Kind kind, String text) {
        return nulls != null && nulls.contains(text.strip()) ? Cell.NULL : new Cell(kind, text);
    }

    @Nullable
    Character chosenSeparator() {
        if (separator == null) {
            return null;
        } else if (separator.equalsIgnoreCase("tab") || separator.equals("\\t")) {
            return '\t';
        } else if (!separator.matches("[^\"\\r\\n]") || separator.length() > 1) {
            throw new Failure("--separator must be 'tab', or one character other than a quote or a line end");
        }
        return separator.charAt(0);
    }

    static <E extends Enum<E>> @Nullable E choice(String option, @Nullable String given, List<E> choices) {
        return given == null
                ? null
                : choices.stream()
                        .filter(choice -> choice.name().equalsIgnoreCase(given))
                        .findFirst()
                        .orElseThrow(() -> new Failure(
                                option + " must be one of " + choices.toString().toLowerCase(Locale.ROOT)));
    }
}
