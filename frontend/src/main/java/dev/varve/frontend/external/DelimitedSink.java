package dev.varve.frontend.external;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.client.export.RowSink;
import dev.varve.optimizer.statement.Dialect;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes delimited text that a load with the same properties reads back. A value that it could not read back fails the statement. */
final class DelimitedSink implements RowSink {
    private static final String NULL = "\\N";

    private final OutputStream out;
    private final Dialect dialect;
    private final String separator;
    private final String lineEnd;
    private List<String> header;

    /** With no {@code header}, none is written. */
    DelimitedSink(OutputStream out, Dialect dialect, List<String> header) {
        this.header = header;
        this.out = out;
        this.dialect = dialect;
        separator = bytewise(dialect.fieldEnd().toArray());
        lineEnd = dialect.lineEnd() == null ? "\n" : bytewise(dialect.lineEnd().toArray());
    }

    /** Each char stands for a byte, since a separator need not be text. */
    private static String bytewise(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    @Override
    public void write(List<@Nullable String> values) throws IOException {
        if (!header.isEmpty()) {
            writeLine(new ArrayList<>(header));
            header = List.of();
        }
        writeLine(values);
    }

    private void writeLine(List<@Nullable String> values) throws IOException {
        StringJoiner line = new StringJoiner(separator, "", lineEnd);
        values.forEach(value -> line.add(value == null ? NULL : field(bytewise(value.getBytes(UTF_8)))));
        out.write(line.toString().getBytes(ISO_8859_1));
    }

    private String field(String value) {
        boolean escapes = dialect.escape() != Dialect.NONE && dialect.escape() != dialect.quote();
        String escape = escapes ? Character.toString(dialect.escape()) : "";
        String text = escapes ? value.replace(escape, escape + escape) : value;
        if (dialect.quote() != Dialect.NONE) {
            String quote = Character.toString(dialect.quote());
            return quote + text.replace(quote, (escapes ? escape : quote) + quote) + quote;
        } else if (value.equals(NULL)
                || endsEarly(value, separator)
                || endsEarly(value, lineEnd)
                || (dialect.lineEnd() == null && value.endsWith("\r"))) {
            throw ErrorCode.BAD_VALUE.error(
                    "A value holds the separator or a line end, or is \\N, and would be read back wrongly; give \"csv.enclose\" = '\"'");
        }
        return text;
    }

    private static boolean endsEarly(String value, String end) {
        return (value + end).indexOf(end) < value.length();
    }

    @Override
    public void finish() throws IOException {
        out.flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
