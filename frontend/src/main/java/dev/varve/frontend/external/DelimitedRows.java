package dev.varve.frontend.external;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import dev.varve.client.read.Cell;
import dev.varve.client.read.Contents;
import dev.varve.client.read.Row;
import dev.varve.client.read.RowReader;
import dev.varve.frontend.write.bulk.DelimitedText;
import dev.varve.frontend.write.bulk.Format;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of delimited text, split as a load would split them. */
final class DelimitedRows implements RowReader {
    private static final int MOST_COLUMNS = 4096;

    private final InputStream in;
    private final DelimitedText text;
    private final List<String> names;

    private DelimitedRows(InputStream in, Format.Delimited format, List<String> names) throws IOException {
        this.in = in;
        this.names = names;
        text = new DelimitedText(in, format, Math.max(1, names.size()));
    }

    /**
     * The first record says how many columns there are.
     *
     * @param mayHaveCommas whether they are the separator if that record is one field
     * @param headerLines if there are any, the first names the columns
     * @param nameAt otherwise names a column, from 0
     */
    static Contents.Opener<RowReader> opener(
            Contents.Opener<InputStream> bytes,
            Format.Delimited given,
            boolean mayHaveCommas,
            int headerLines,
            IntFunction<String> nameAt)
            throws IOException {
        long above = headerLines > 0 ? 0 : given.skipLines();
        ByteString usual = given.dialect().fieldEnd();
        ByteString separator = mayHaveCommas
                        && first(bytes, Delimiters.changed(given, usual, above)).size() == 1
                ? ByteString.wrap(new byte[] {','})
                : usual;
        List<@Nullable String> first = first(bytes, Delimiters.changed(given, separator, above));
        List<String> names = IntStream.range(0, first.size())
                .mapToObj(i ->
                        headerLines > 0 ? Objects.toString(first.get(i), "").strip() : nameAt.apply(i))
                .toList();
        Format.Delimited format = Delimiters.changed(given, separator, above + headerLines);
        return () -> new DelimitedRows(bytes.open(), format, names);
    }

    private static List<@Nullable String> first(Contents.Opener<InputStream> bytes, Format.Delimited format)
            throws IOException {
        try (InputStream in = bytes.open()) {
            DelimitedText.Line line = next(new DelimitedText(in, format, MOST_COLUMNS + 1));
            return line == null ? List.of() : line.values();
        }
    }

    /** The splitter's errors name the line, and the caller names the file. */
    private static DelimitedText.@Nullable Line next(DelimitedText text) throws IOException {
        try {
            return text.next();
        } catch (UncheckedIOException unreadable) {
            throw requireNonNull(unreadable.getCause());
        } catch (VarveException failure) {
            if (failure.code() != ErrorCode.BAD_VALUE) {
                throw failure;
            }
            throw new IOException(failure.getMessage(), failure);
        }
    }

    @Override
    public List<String> header() {
        return names;
    }

    @Override
    public @Nullable Row next() throws IOException {
        DelimitedText.Line line = names.isEmpty() ? null : next(text);
        if (line == null) {
            return null;
        } else if (line.count() != names.size()) {
            return Row.bad(
                    line.number(),
                    "it has " + line.count() + " fields where the first record has " + names.size()
                            + "; check the properties for the separator and the enclosing quote");
        }
        return new Row(
                line.number(),
                names,
                line.values().stream()
                        .map(value -> value == null ? Cell.NULL : new Cell(Cell.Kind.UNTYPED, value))
                        .toList(),
                null);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
