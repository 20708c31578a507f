package dev.varve.client.read;

import dev.varve.client.Failure;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a delimited file's table starts and what splits it, as its first records show.
 *
 * @param padded whether the header has a space after each separator
 * @param headerLine 0 if there is no header
 * @param hasTitle whether lines above the header were found and left out, without the user saying so
 */
record CsvLayout(char separator, boolean padded, long headerLine, List<String> names, boolean hasTitle) {
    private static final int SAMPLE = 100;

    /** Opens the file's text anew. */
    interface Text {
        Reader open() throws IOException;
    }

    /** The first records, as one separator splits them. */
    private record Sample(
            char separator, List<Row> rows, @Nullable IOException fault) {
        /** The commonest number of fields; of two as common, the greater. */
        int width() {
            return rows.stream()
                    .collect(Collectors.groupingBy(row -> row.cells().size(), Collectors.counting()))
                    .entrySet()
                    .stream()
                    .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .map(Map.Entry::getKey)
                    .orElse(0);
        }

        HeaderSearch.Found guess() {
            return new HeaderSearch(rows, width()).find();
        }

        /** The first record that names most of the known columns, or else the one that looks like a header. */
        Row header(Set<String> known) {
            Row best = guess().row();
            for (Row row : rows) {
                best = matches(row, known) > matches(best, known) ? row : best;
            }
            return best;
        }

        /** How many records are split into as many fields as the header. */
        long agreement(Set<String> known) {
            Row header = header(known);
            int width = header.cells().size();
            return width < 2 || !HeaderSearch.readsAsNames(header)
                    ? 0
                    : rows.stream().filter(row -> row.cells().size() == width).count();
        }
    }

    /** {@code known} has the keys of the table's columns, if there is a table. */
    static CsvLayout find(Text text, char usual, Set<String> known, ReadOptions options) throws IOException {
        Character chosen = options.chosenSeparator();
        List<Sample> samples = new ArrayList<>();
        for (char separator :
                chosen != null ? List.of(chosen) : new LinkedHashSet<>(List.of(usual, '\t', ';', ',', '|'))) {
            samples.add(sample(text, separator, options));
        }
        Sample best = samples.stream()
                .filter(sample -> !sample.rows().isEmpty())
                .max(Comparator.<Sample>comparingLong(sample -> matches(sample.header(known), known))
                        .thenComparing(sample -> options.columns != null && sample.width() == options.columns.size())
                        .thenComparingLong(sample -> sample.agreement(known))
                        .thenComparingInt(sample -> sample.agreement(known) > 0 ? sample.width() : 0))
                .orElse(null);
        if (best == null) {
            throw Objects.requireNonNullElse(
                    samples.get(0).fault(),
                    new IOException(options.headerLine == null ? "it is empty" : "it ends before --header-line"));
        }
        return of(best, known, options);
    }

    private static CsvLayout of(Sample sample, Set<String> known, ReadOptions options) throws IOException {
        Row first = sample.rows().get(0);
        if (options.columns != null) {
            return new CsvLayout(
                    sample.separator(),
                    false,
                    Objects.requireNonNullElse(options.headerLine, 0),
                    options.columns,
                    false);
        }
        Row header = options.headerLine == null ? sample.header(known) : first;
        if (options.headerLine == null && matches(header, known) == 0) {
            checkGuess(sample, header);
        }
        List<String> fields = header.cells().stream().map(Cell::text).toList();
        boolean padded = fields.size() > 1
                && sample.separator() != '\t'
                && fields.stream().skip(1).allMatch(field -> field.startsWith(" "));
        return new CsvLayout(
                sample.separator(),
                padded,
                header.line(),
                fields.stream()
                        .map(String::strip)
                        .map(name -> padded ? name.replaceFirst("^\"(.*)\"$", "$1") : name)
                        .toList(),
                header.line() > first.line());
    }

    private static void checkGuess(Sample sample, Row header) throws IOException {
        if (!HeaderSearch.readsAsNames(header)) {
            throw new IOException("line " + header.line() + " holds values, where a header should name the columns;"
                    + " give --header-line N, or --columns if there is no header");
        } else if (!sample.guess().certain()) {
            Row above = sample.rows().get(sample.rows().indexOf(header) - 1);
            throw new IOException("the header may be line " + above.line() + " or line " + header.line()
                    + "; give --header-line N"
                    + (above.cells().size() == 1
                            ? ", and if there is one column whose values hold " + Failure.quote("" + sample.separator())
                                    + ", a --separator that they do not hold"
                            : ""));
        }
    }

    private static Sample sample(Text text, char separator, ReadOptions options) throws IOException {
        List<Row> rows = new ArrayList<>();
        long from = Objects.requireNonNullElse(options.headerLine, 0);
        try (CsvRecords records = new CsvRecords(text.open(), separator, false, options)) {
            for (Row row = records.next(); row != null && rows.size() < SAMPLE; row = records.next()) {
                boolean hint = row.line() == 1 && row.cells().get(0).text().matches("(?i)sep=.?");
                if (row.line() >= from && !hint) {
                    rows.add(row);
                }
            }
            return new Sample(separator, rows, null);
        } catch (CsvRecords.Malformed fault) {
            // A wrong separator makes good quotes look bad. With the right one, the load meets this fault again.
            return new Sample(separator, rows, fault);
        }
    }

    private static long matches(Row row, Set<String> known) {
        return row.cells().stream()
                .map(cell -> Row.key(cell.text()))
                .distinct()
                .filter(known::contains)
                .count();
    }
}
