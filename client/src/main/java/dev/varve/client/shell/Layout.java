package dev.varve.client.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Prints one result as its rows arrive. A row holds the bytes that the server sent, and null for NULL. */
sealed interface Layout {
    void row(List<byte @Nullable []> values) throws IOException;

    default void finish() throws IOException {}

    record Column(String name, Kind kind) {
        private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

        enum Kind {
            TEXT,
            NUMBER,
            BYTES
        }

        String heading() {
            return visible(name);
        }

        /** A value for people to read, which cannot steer their terminal. */
        String show(byte @Nullable [] value) {
            if (value == null) {
                return "NULL";
            }
            return kind == Kind.BYTES
                    ? "0x" + HexFormat.of().withUpperCase().formatHex(value)
                    : visible(new String(value, UTF_8));
        }

        private static String visible(String text) {
            return CONTROL.matcher(text).replaceAll(control -> "\\\\x%02X"
                    .formatted((int) control.group().charAt(0)));
        }

        /** In a terminal's cells. */
        static int width(String text) {
            return text.codePoints()
                    .map(point -> Math.max(0, WCWidth.wcwidth(point)))
                    .sum();
        }
    }

    /** For programs, as {@code mysql --batch} writes it. */
    final class Tabs implements Layout {
        private static final byte[] NULL = "NULL".getBytes(UTF_8);

        private final OutputStream out;

        Tabs(List<Column> columns, boolean header, OutputStream out) throws IOException {
            this.out = out;
            if (header) {
                row(columns.stream()
                        .map(column -> column.name().getBytes(UTF_8))
                        .toList());
            }
        }

        @Override
        public void row(List<byte @Nullable []> values) throws IOException {
            for (int i = 0; i < values.size(); i++) {
                byte[] value = values.get(i);
                escape(value == null ? NULL : value);
                out.write(i == values.size() - 1 ? '\n' : '\t');
            }
        }

        private void escape(byte[] value) throws IOException {
            int written = 0;
            for (int i = 0; i < value.length; i++) {
                int special = "\0\t\n\\".indexOf(value[i]);
                if (special >= 0) {
                    out.write(value, written, i - written);
                    out.write('\\');
                    out.write("0tn\\".charAt(special));
                    written = i + 1;
                }
            }
            out.write(value, written, value.length - written);
        }
    }

    /** One line for each value. */
    final class Vertical implements Layout {
        private final List<Column> columns;
        private final OutputStream out;
        private final int width;
        private long count;

        Vertical(List<Column> columns, OutputStream out) {
            this.columns = columns;
            this.out = out;
            width = columns.stream()
                    .mapToInt(column -> Column.width(column.heading()))
                    .max()
                    .orElse(0);
        }

        @Override
        public void row(List<byte @Nullable []> values) throws IOException {
            count++;
            StringBuilder text = new StringBuilder("*".repeat(27) + " " + count + ". row " + "*".repeat(27) + "\n");
            for (int i = 0; i < values.size(); i++) {
                String heading = columns.get(i).heading();
                text.append(" ".repeat(width - Column.width(heading)))
                        .append(heading)
                        .append(": ")
                        .append(columns.get(i).show(values.get(i)))
                        .append('\n');
            }
            out.write(text.toString().getBytes(UTF_8));
        }
    }

    /** A ruled table. Rows are held a page at a time to measure them, and columns only ever widen. No value is cut. */
    final class Grid implements Layout {
        private static final int PAGE_ROWS = 1000;
        private static final int PAGE_CHARACTERS = 1 << 20;
        /** One longer value would otherwise pad every row to its length. */
        private static final int WIDEST_PADDING = 200;

        private final List<Column> columns;
        private final boolean header;
        private final OutputStream out;
        private final int[] widths;
        private final List<List<String>> page = new ArrayList<>();
        private long characters;
        private boolean begun;

        Grid(List<Column> columns, boolean header, OutputStream out) {
            this.columns = columns;
            this.header = header;
            this.out = out;
            widths = new int[columns.size()];
            if (header) {
                measure(headings());
            }
        }

        @Override
        public void row(List<byte @Nullable []> values) throws IOException {
            List<String> cells = new ArrayList<>(values.size());
            for (int i = 0; i < values.size(); i++) {
                cells.add(columns.get(i).show(values.get(i)));
            }
            measure(cells);
            page.add(cells);
            if (page.size() == PAGE_ROWS || characters >= PAGE_CHARACTERS) {
                printPage();
            }
        }

        @Override
        public void finish() throws IOException {
            if (begun || !page.isEmpty()) {
                printPage();
                rule();
            }
        }

        private List<String> headings() {
            return columns.stream().map(Column::heading).toList();
        }

        private void measure(List<String> cells) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.min(WIDEST_PADDING, Math.max(widths[i], Column.width(cells.get(i))));
                characters += cells.get(i).length();
            }
        }

        private void printPage() throws IOException {
            if (!begun) {
                begun = true;
                rule();
                if (header) {
                    line(headings(), false);
                    rule();
                }
            }
            for (List<String> cells : page) {
                line(cells, true);
            }
            page.clear();
            characters = 0;
        }

        private void line(List<String> cells, boolean numbersRight) throws IOException {
            StringBuilder text = new StringBuilder("|");
            for (int i = 0; i < widths.length; i++) {
                String cell = cells.get(i);
                String padding = " ".repeat(Math.max(0, widths[i] - Column.width(cell)));
                boolean right = numbersRight && columns.get(i).kind() == Column.Kind.NUMBER;
                text.append(' ').append(right ? padding + cell : cell + padding).append(" |");
            }
            out.write(text.append('\n').toString().getBytes(UTF_8));
        }

        private void rule() throws IOException {
            StringBuilder text = new StringBuilder("+");
            for (int width : widths) {
                text.append("-".repeat(width + 2)).append('+');
            }
            out.write(text.append('\n').toString().getBytes(UTF_8));
        }
    }
}
