package dev.varve.frontend.write.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** The records of delimited text as a load splits them, for a reader that has no table. */
public final class DelimitedText {
    private final DelimitedRecords records;
    private final CharsetDecoder decoder = UTF_8.newDecoder();

    /**
     * One record.
     *
     * @param count all the fields that it has
     * @param values of the first ones, with null for NULL
     */
    public record Line(long number, int count, List<@Nullable String> values) {}

    /** Of each record, it gives at most {@code width} values. */
    public DelimitedText(InputStream in, Format.Delimited format, int width) throws IOException {
        records = new DelimitedRecords(
                BOMInputStream.builder().setInputStream(in).get(), format, width, skipped -> {}, 0);
    }

    /** Fails for a format in which the same bytes could mean two things. */
    public static void check(Format.Delimited format) {
        DelimitedRecords.separator(format.dialect());
    }

    /** Null at the end. */
    public @Nullable Line next() throws IOException {
        Fields fields = records.next();
        if (fields == null) {
            return null;
        }
        List<@Nullable String> values = new ArrayList<>();
        for (int i = 0; i < Math.min(fields.count(), fields.expected()); i++) {
            values.add(
                    fields.kind(i) != Fields.Kind.TEXT
                            ? null
                            : fields.isAscii(i)
                                    ? fields.text(i)
                                    : decoder.decode(ByteBuffer.wrap(
                                                    fields.bytes(), fields.start(i), fields.end(i) - fields.start(i)))
                                            .toString());
        }
        return new Line(fields.line(), fields.count(), values);
    }
}
