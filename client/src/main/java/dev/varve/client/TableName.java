package dev.varve.client;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table and its database. */
public record TableName(String database, String table) {
    private static final String PART = "(`(?:[^`]|``)+`|[^.`]+)";
    private static final Pattern QUALIFIED = Pattern.compile(PART + "\\." + PART);

    /** Reads {@code db.t}. A part that holds a dot or a backtick is in backticks. */
    public static TableName parse(String text) {
        Matcher parts = QUALIFIED.matcher(text);
        if (!parts.matches()) {
            throw new Failure("--table must be DATABASE.TABLE, not " + Failure.quote(text));
        }
        return new TableName(unquote(parts.group(1)), unquote(parts.group(2)));
    }

    /** Any name as an identifier in the server's SQL. */
    public static String identifier(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private static String unquote(String part) {
        return part.startsWith("`") ? part.substring(1, part.length() - 1).replace("``", "`") : part;
    }

    public String sql() {
        return identifier(database) + "." + identifier(table);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
