package dev.varve.client;

import java.io.EOFException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;

/** Ends a command. Its message is one line for the user. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_QUOTE = 80;

    /** The body of a command. */
    public interface Work {
        void run() throws IOException, SQLException;
    }

    public Failure(String message) {
        super(message);
    }

    public Failure(String message, Throwable cause) {
        super(message, cause);
    }

    /** Runs a command, prints why it failed if it did, and returns its exit code. */
    public static int exitCode(PrintWriter errors, Work work) {
        try {
            work.run();
            return 0;
        } catch (Failure | IOException | SQLException failure) {
            errors.println("varve: " + printable(reason(failure)));
            errors.flush();
            return 1;
        }
    }

    public static String reason(Throwable failure) {
        if (failure instanceof NoSuchFileException) {
            return "there is no such file or folder";
        } else if (failure instanceof AccessDeniedException) {
            return "permission is denied";
        } else if (failure instanceof EOFException) {
            return "it is cut short";
        } else if (failure instanceof SQLException sql && isLostConnection(sql)) {
            return "The connection to the server was lost";
        }
        return Objects.toString(failure.getMessage(), failure.toString());
    }

    /** What is at the bottom of a failure to connect. */
    public static String rootCause(Throwable failure) {
        return failure.getCause() == null
                ? Objects.toString(failure.getMessage(), failure.toString())
                : rootCause(failure.getCause());
    }

    public static boolean isLostConnection(SQLException failure) {
        return Objects.toString(failure.getSQLState(), "").startsWith("08");
    }

    /** A value as a message shows it. */
    public static String quote(String value) {
        return "'" + (value.length() > LONGEST_QUOTE ? value.substring(0, LONGEST_QUOTE) + "..." : value) + "'";
    }

    /** Keeps a file's text from breaking the line or steering the terminal. */
    public static String printable(String text) {
        return Pattern.compile("\\p{Cc}")
                .matcher(text)
                .replaceAll(control -> control.group().equals("\n")
                        ? "\\\\n"
                        : "\\\\x%02X".formatted((int) control.group().charAt(0)));
    }
}
