package dev.varve.client;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the server said about one line of a load. */
public record RefusedLine(long number, String reason) {
    private static final Pattern LOCATED =
            Pattern.compile("(?s)(.*?)(?: at row \\d+)? \\(line (\\d+)(?:, value ('.*'))?\\)");
    private static final Pattern UNREADABLE = Pattern.compile("(?s)Cannot read the record at line (\\d+): (.*)");

    /** Empty for a message that names no line. */
    public static Optional<RefusedLine> of(String message) {
        Matcher located = LOCATED.matcher(message.replaceFirst("^Data truncation: ", ""));
        Matcher unreadable = UNREADABLE.matcher(message);
        if (unreadable.matches()) {
            return Optional.of(new RefusedLine(Long.parseLong(unreadable.group(1)), unreadable.group(2)));
        } else if (!located.matches()) {
            return Optional.empty();
        }
        String value = located.group(3);
        return Optional.of(new RefusedLine(
                Long.parseLong(located.group(2)),
                located.group(1) + (value == null || located.group(1).contains(value) ? "" : ": " + value)));
    }
}
