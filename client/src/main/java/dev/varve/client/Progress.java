package dev.varve.client;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Counts rows aloud: in place on a terminal, and a line every few seconds elsewhere. */
public final class Progress implements AutoCloseable {
    private static final int ROWS_BETWEEN_LOOKS = 1024;
    private static final String CLEAR_LINE = "\r\033[K";

    private final PrintWriter out;
    private final String verb;
    private final boolean terminal = isTerminal();
    private final long interval = TimeUnit.MILLISECONDS.toNanos(terminal ? 200 : 3000);
    private long last = System.nanoTime();
    private long rows;
    private boolean shown;
    private String current = "";

    public Progress(PrintWriter out, String verb) {
        this.out = out;
        this.verb = verb;
    }

    /** From Java 22 to 24 a redirected process has a console too, so there plain lines are the safe choice. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isTerminal() {
        int java = Runtime.version().feature();
        return System.console() != null && (java < 22 || java > 24);
    }

    /** Such as "1 row" or "1,200 rows". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    public void row(Path file) {
        if (isDue()) {
            show(file + ": " + count(rows, "row") + " so far");
        }
    }

    public void rows(Path file, int count) {
        rows += count;
        if (System.nanoTime() - last >= interval) {
            show(file + ": " + count(rows, "row") + " so far");
        }
    }

    /** {@code earlier} rows were done before this count began. {@code expected} is an estimate of all. */
    public void row(String table, long earlier, long expected) {
        if (isDue()) {
            long done = earlier + rows;
            show(table + ": " + count(done, "row")
                    + (done < expected ? String.format(Locale.ROOT, " of about %,d", expected) : " so far"));
        }
    }

    /** For a state that lasts: it is shown if it has changed, and its time has come. */
    public void state(String text) {
        if (!text.equals(current) && System.nanoTime() - last >= interval) {
            show(text);
        }
    }

    private boolean isDue() {
        return ++rows % ROWS_BETWEEN_LOOKS == 0 && System.nanoTime() - last >= interval;
    }

    private void show(String state) {
        last = System.nanoTime();
        String line = Failure.printable(verb + " " + state);
        out.print(terminal ? CLEAR_LINE + line : line + System.lineSeparator());
        out.flush();
        shown = true;
        current = state;
    }

    @Override
    public void close() {
        if (terminal && shown) {
            out.print(CLEAR_LINE);
            out.flush();
        }
    }
}
