package dev.varve.client.read;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.varve.client.Failure;
import dev.varve.client.TextGuard;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.input.SequenceReader;
import org.jspecify.annotations.Nullable;

/** The records of delimited text that are not blank, split by FastCSV. They have no names yet. */
final class CsvRecords extends AbstractBaseCsvCallbackHandler<List<Cell>> implements Closeable {
    /** Half a surrogate pair, which no decoder yields. As a last record it shows that no open quote swallowed the file's end. */
    private static final String END = String.valueOf((char) 0xDFFF);

    private static final char NO_QUOTE = (char) 0xDFFE;
    private static final char NO_COMMENT = (char) 0xDFFD;
    private static final int LONGEST_FIELD = 40 << 20;

    private final Reader text;
    private final Iterator<List<Cell>> records;
    private final boolean padded;
    private final ReadOptions options;
    private List<Cell> cells = new ArrayList<>();
    private boolean blank;

    /** The text cannot be split any further. */
    static final class Malformed extends IOException {
        private static final long serialVersionUID = 1;

        Malformed(long line, String reason) {
            super(
                    "line " + line + " " + reason
                            + "; give --backslash-escapes if a quote inside a field is written \\\", or --no-quotes if quotes are ordinary characters");
        }
    }

    /** With {@code padded}, the spaces around a field are not part of it. */
    CsvRecords(Reader text, char separator, boolean padded, ReadOptions options) {
        this.text = text;
        this.padded = padded;
        this.options = options;
        records = CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(options.noQuotes ? NO_QUOTE : '"')
                .commentCharacter(NO_COMMENT)
                .trimWhitespacesAroundQuotes(padded)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(LONGEST_FIELD)
                .build(
                        this,
                        new SequenceReader(
                                options.backslashEscapes ? new BackslashEscapes(text) : text,
                                new StringReader("\n" + END)))
                .iterator();
    }

    @Nullable
    Row next() throws IOException {
        try {
            while (records.hasNext()) {
                List<Cell> record = records.next();
                String last = record.get(record.size() - 1).text();
                if (last.equals(END)) {
                    return null;
                } else if (last.endsWith("\n" + END)) {
                    throw new Malformed(getStartingLineNumber(), "opens a quote that is never closed");
                } else if (!blank) {
                    return new Row(getStartingLineNumber(), List.of(), record, null);
                }
            }
            return null;
        } catch (UncheckedIOException unreadable) {
            throw new IOException(unreadable.getCause());
        } catch (CsvParseException malformed) {
            String reason = Failure.reason(Objects.requireNonNullElse(malformed.getCause(), malformed));
            throw new Malformed(
                    getStartingLineNumber(),
                    reason.contains("closing quote")
                            ? "has text after a closing quote"
                            : "is too long, or opens a quote that is never closed");
        }
    }

    @Override
    protected void handleBegin(long line) {
        cells = new ArrayList<>(cells.size());
        blank = true;
    }

    @Override
    protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
        String field = new String(chars, offset, length);
        blank &= !quoted && field.isBlank();
        cells.add(quoted ? quoted(field) : bare(padded ? field.strip() : field));
    }

    private Cell quoted(String field) {
        return !options.verbatim && TextGuard.isOn(field)
                ? new Cell(Cell.Kind.STRING, field.substring(1))
                : options.cell(Cell.Kind.UNTYPED, field);
    }

    private Cell bare(String field) {
        return field.isEmpty() ? Cell.EMPTY : field.equals("\\N") ? Cell.NULL : options.cell(Cell.Kind.UNTYPED, field);
    }

    @Override
    protected List<Cell> buildRecord() {
        return cells;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
