package dev.varve.client.read;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the header among a file's first records, where no table says what the columns are called. Lines are passed over only
 * where the file shows that they are no header: taking a row for the header would lose it.
 *
 * @param width the commonest number of fields
 */
record HeaderSearch(List<Row> rows, int width) {
    /** {@code certain} is false if a line above it may as well be the header. */
    record Found(Row row, boolean certain) {}

    Found find() {
        long used = Math.min(
                width, rows.stream().mapToLong(HeaderSearch::filled).max().orElse(0));
        int first = IntStream.range(0, rows.size())
                .filter(i -> !isComment(rows.get(i)) && mayBeHeader(rows.get(i), used))
                .findFirst()
                .orElse(0);
        if (first > 0 && isComment(rows.get(first - 1)) && !headsValues(first)) {
            // Some programs write their header as a comment.
            boolean fits = rows.get(first - 1).cells().size() == width;
            return fits && !readsAsNames(rows.get(first))
                    ? new Found(rows.get(first - 1), true)
                    : new Found(rows.get(first), !fits || followsGap(first));
        }
        for (int i = first; i < rows.size() && !isWhole(rows.get(i), used); i++) {
            if (i + 1 < rows.size() && isWhole(rows.get(i + 1), used) && headsValues(i + 1)) {
                return new Found(rows.get(i + 1), true);
            } else if (i + 1 < rows.size() && !readsAsNames(rows.get(i + 1))) {
                break;
            }
        }
        return new Found(
                rows.get(first),
                first == 0
                        || headsValues(first)
                        || followsGap(first)
                        || (width > 2 && rows.get(first - 1).cells().size() == width));
    }

    private boolean mayBeHeader(Row row, long used) {
        return 2 * filled(row) > used || isWhole(row, used);
    }

    /** A data frame's index has no name. */
    private boolean isWhole(Row row, long used) {
        return filled(row) >= used
                || (row.cells().size() == width && row.cells().get(0).isBlank() && filled(row) == used - 1);
    }

    private boolean followsGap(int index) {
        return rows.get(index).line() > rows.get(index - 1).line() + 1;
    }

    /** Whether the record has names above a column of numbers or dates. */
    private boolean headsValues(int index) {
        Row row = rows.get(index);
        return readsAsNames(row)
                && IntStream.range(0, row.cells().size()).anyMatch(column -> {
                    List<Cell> below = rows.stream()
                            .skip(index + 1L)
                            .filter(other -> column < other.cells().size())
                            .map(other -> other.cells().get(column))
                            .filter(cell -> !cell.isMissing())
                            .toList();
                    return !row.cells().get(column).isMissing()
                            && 2 * below.stream().filter(HeaderSearch::isValue).count() > below.size();
                });
    }

    /** A lone {@code #} names a column of row numbers. */
    static boolean isComment(Row row) {
        String start = row.cells().get(0).text().strip();
        return start.startsWith("#") && (start.length() > 1 || row.cells().size() == 1);
    }

    static boolean readsAsNames(Row row) {
        return row.cells().stream().noneMatch(HeaderSearch::isValue);
    }

    private static boolean isValue(Cell cell) {
        String text = cell.text().strip();
        return Numbers.looksLikeOne(text) || Dates.looksLikeOne(text);
    }

    private static long filled(Row row) {
        return row.cells().stream().filter(cell -> !cell.isBlank()).count();
    }
}
