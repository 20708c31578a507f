package dev.varve.client.read;

import dev.varve.client.Failure;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a form says about how a file is written. An empty text leaves the matter to the file. */
public record ReadChoices(
        String format,
        String encoding,
        String separator,
        Quotes quotes,
        String headerLine,
        String columns,
        String nulls,
        String decimal,
        String dateOrder) {
    /** How a quote inside a quoted field is written. */
    public enum Quotes {
        DOUBLED,
        BACKSLASH,
        NONE
    }

    public ReadOptions options() {
        ReadOptions options = new ReadOptions();
        try {
            options.encoding = encoding.isEmpty() ? options.encoding : Charset.forName(encoding);
        } catch (IllegalArgumentException unknown) {
            throw new Failure(Failure.quote(encoding) + " is not an encoding, such as windows-1252", unknown);
        }
        if (!headerLine.matches("|[1-9]\\d{0,8}")) {
            throw new Failure("--header-line must be the number of a line");
        }
        options.headerLine = headerLine.isEmpty() ? null : Integer.valueOf(headerLine);
        options.separator = orNull(separator);
        options.noQuotes = quotes == Quotes.NONE;
        options.backslashEscapes = quotes == Quotes.BACKSLASH;
        options.columns = listed(columns);
        options.nulls = listed(nulls);
        options.decimal = orNull(decimal);
        options.dateOrder = orNull(dateOrder);
        return options;
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }

    private static @Nullable List<String> listed(String text) {
        return text.isBlank()
                ? null
                : Stream.of(text.split(",", -1)).map(String::strip).toList();
    }
}
