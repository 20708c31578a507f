package dev.varve.client.shell;

import dev.varve.client.Failure;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.Reference;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Size;
import org.jline.terminal.Sized;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The shell at a terminal: line editing, history and Ctrl-C. */
final class Prompt {
    private static final Pattern EXIT = Pattern.compile("(?i)\\s*(exit|quit|\\\\q)\\s*;?\\s*");
    private static final Pattern SECRET = Pattern.compile("(?i)IDENTIFIED|PASSWORD");
    private static final Sized ASSUMED_SIZE = Size.of(80, 24);

    private Prompt() {}

    /** Returns false if the connection was lost. A new one would silently lack the transaction and the variables. */
    static boolean converse(Shell shell, PrintWriter errors) throws IOException, SQLException {
        try (Terminal terminal =
                TerminalBuilder.builder().provider(SqlCommand.TERMINALS).build()) {
            // A serial line, or a terminal that a program made, may have no size; the reader would then show no prompt.
            if (terminal.getColumns() == 0 || terminal.getRows() == 0) {
                terminal.setSize(ASSUMED_SIZE);
            }
            AtomicReference<Script> last = new AtomicReference<>(Script.of(""));
            LineReader reader = reader(terminal, errors, () -> Objects.requireNonNull(last.get()));
            // While a line is edited, the reader has a handler of its own.
            terminal.handle(Terminal.Signal.INT, signal -> shell.cancel());
            terminal.writer().println("End a statement with ; or \\G. Ctrl-C cancels it, and exit or Ctrl-D leaves.");
            while (shell.isConnected()) {
                try {
                    String text = reader.readLine("varve> ");
                    if (EXIT.matcher(text).matches()) {
                        return true;
                    }
                    Script script = Objects.requireNonNull(last.get()).followedBy(text);
                    last.set(script);
                    shell.run(script);
                } catch (UserInterruptException discarded) {
                    // The line is dropped, and the prompt comes again.
                } catch (Failure bad) {
                    errors.println("varve: " + bad.getMessage());
                    errors.flush();
                } catch (EndOfFileException left) {
                    return true;
                }
            }
            return false;
        }
    }

    private static LineReader reader(Terminal terminal, PrintWriter errors, Supplier<Script> last) {
        LineReader reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser((text, cursor, context) -> parse(text, cursor, context, last.get()))
                .history(new DefaultHistory() {
                    @Override
                    public void add(Instant time, String text) {
                        if (!SECRET.matcher(text).find()) {
                            super.add(time, text);
                        }
                    }
                })
                // Or the reader would take ! and backslashes for its own.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "    -> ")
                .build();
        Objects.requireNonNull(reader.getKeyMaps().get(LineReader.MAIN))
                .bind(new Reference(LineReader.SELF_INSERT), "\t");
        Path file = Path.of(Objects.requireNonNullElse(
                System.getenv("VARVE_HISTORY"), System.getProperty("user.home") + "/.varve_history"));
        try {
            if (!Files.exists(file)) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            }
            if (Files.isRegularFile(file)) {
                reader.setVariable(LineReader.HISTORY_FILE, file);
            }
        } catch (IOException failure) {
            errors.println(
                    "varve: history is not saved, since " + file + " cannot be made: " + Failure.reason(failure));
            errors.flush();
        }
        return reader;
    }

    /** Enter runs the text if its last statement has ended, and otherwise starts another line. */
    private static ParsedLine parse(String text, int cursor, Parser.ParseContext context, Script last) {
        if (context == Parser.ParseContext.ACCEPT_LINE && !EXIT.matcher(text).matches() && isUnfinished(text, last)) {
            throw new EOFError(-1, -1, "The statement has no end");
        }
        return new DefaultParser().parse(text, cursor, Parser.ParseContext.COMPLETE);
    }

    private static boolean isUnfinished(String text, Script last) {
        try {
            Script script = last.followedBy(text);
            for (Script.Entry entry = script.next(); entry != null; entry = script.next()) {
                if (entry.ending() == Script.Ending.MISSING) {
                    return true;
                }
            }
            return false;
        } catch (Failure bad) {
            // Running it reports the cause.
            return false;
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
