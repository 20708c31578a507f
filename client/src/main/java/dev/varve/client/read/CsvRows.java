package dev.varve.client.read;

import dev.varve.client.Failure;
import dev.varve.client.Progress;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows below a delimited file's header. */
final class CsvRows implements RowReader {
    private final CsvRecords records;
    private final CsvLayout layout;
    private final List<String> names;
    private long rows;

    CsvRows(Reader text, CsvLayout layout, ReadOptions options) {
        this.layout = layout;
        records = new CsvRecords(text, layout.separator(), layout.padded(), options);
        int width = layout.names().size();
        while (width > 0 && layout.names().get(width - 1).isEmpty()) {
            width--;
        }
        names = List.copyOf(layout.names().subList(0, width));
    }

    @Override
    public List<String> header() {
        return names;
    }

    @Override
    public @Nullable Row next() throws IOException {
        Row record = records.next();
        while (record != null && record.line() <= layout.headerLine()) {
            record = records.next();
        }
        if (record == null) {
            return null;
        }
        boolean isFirst = rows++ == 0;
        List<Cell> cells = record.cells();
        int width = cells.size();
        while (width > names.size() && cells.get(width - 1).isBlank()) {
            width--;
        }
        if (width != names.size()) {
            return Row.bad(
                    record.line(),
                    "it has " + Progress.count(width, "field") + " where the header names " + names.size()
                            + ", and starts with " + Failure.quote(cells.get(0).text())
                            + (names.size() == 1 ? "; --separator chooses what splits fields" : "")
                            + (isFirst ? "; if this line is the header, give --header-line " + record.line() : ""));
        }
        return new Row(record.line(), names, width == cells.size() ? cells : cells.subList(0, width), null);
    }

    @Override
    public void close() throws IOException {
        records.close();
    }
}
