package dev.varve.jdbc;

import org.jspecify.annotations.Nullable;

/** Puts the application's text into SQL so that it stays text. Varve has no mode that turns backslash escapes off. */
final class Quoting {
    private Quoting() {}

    static String name(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    static String table(@Nullable String database, String table) {
        return (database == null ? "" : name(database) + ".") + name(table);
    }

    static String string(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** The byte or character that a backslash and {@code letter} stand for. */
    static int unescaped(int letter) {
        int at = "0bnrtZ".indexOf(letter);
        return at < 0 ? letter : "\0\b\n\r\t\032".charAt(at);
    }
}
