package dev.varve.client.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.Failure;
import dev.varve.sql.TokenKind;
import dev.varve.sql.Tokenizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts UTF-8 text into statements at each {@code ;}, {@code \g} and {@code \G} outside MySQL's quotes and comments.
 * As in {@code mysql}, a line {@code DELIMITER mark} puts another mark in the place of the semicolon.
 *
 * <p>It reads nothing past a statement's end, so one that comes through a pipe runs at once. It takes each byte as a character,
 * since every mark is ASCII, so text that is not UTF-8 fails at its own statement.
 */
final class Script {
    /** The server's limit. */
    static final int LONGEST_STATEMENT = 64 << 20;

    private static final String BYTE_ORDER_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);

    /**
     * A statement without the blanks and comments before it, and without its end mark.
     *
     * @param line where it starts
     */
    record Entry(String sql, long line, Ending ending) {}

    enum Ending {
        PLAIN,
        /** Asks for one line for each value. */
        VERTICAL,
        /** The input ended first. */
        MISSING
    }

    private final InputStream in;

    /** What has been read since the last statement, or since the last comment before this one. */
    private final StringBuilder text = new StringBuilder();

    /** The line on which {@link #text} begins. */
    private long line = 1;

    /** Where in it the statement begins; negative until it has. */
    private int start;

    private String delimiter = ";";
    private boolean ended;

    Script(InputStream in) throws IOException {
        this.in = new UnsynchronizedBufferedInputStream.Builder()
                .setInputStream(in)
                .get();
    }

    static Script of(String text) throws IOException {
        return new Script(new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    /** The same, after one that may have changed the delimiter. */
    Script followedBy(String more) throws IOException {
        Script next = of(more);
        next.delimiter = delimiter;
        return next;
    }

    /** Null at the end. Empty statements are skipped. */
    @Nullable
    Entry next() throws IOException {
        try {
            Entry entry = null;
            while (entry == null && !(ended && text.isEmpty())) {
                entry = read();
            }
            return entry;
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    /** Reads a statement, or else one thing that comes before a statement and gives null. */
    private @Nullable Entry read() {
        start = -1;
        Tokenizer tokens = new Tokenizer(text, this::readByte);
        while (true) {
            TokenKind kind = tokens.next();
            int at = tokens.start();
            int mark = kind == TokenKind.STRING || kind == TokenKind.QUOTED_NAME || kind == TokenKind.COMMENT
                    ? -1
                    : delimiterIn(at, tokens.end());
            if (kind == TokenKind.END) {
                return cut(at, at, Ending.MISSING);
            } else if (mark >= 0) {
                start = start < 0 && mark > at ? at : start;
                return cut(mark, mark + delimiter.length(), Ending.PLAIN);
            } else if (text.charAt(at) == '\\'
                    && (at + 1 < text.length() || readByte())
                    && Character.toLowerCase(text.charAt(at + 1)) == 'g') {
                return cut(at, at + 2, text.charAt(at + 1) == 'G' ? Ending.VERTICAL : Ending.PLAIN);
            } else if (start < 0) {
                if (kind == TokenKind.COMMENT || text.charAt(at) < ' ') {
                    return cut(at, tokens.end(), Ending.PLAIN);
                } else if (tokens.text().startsWith(BYTE_ORDER_MARK)) {
                    return cut(at, at + BYTE_ORDER_MARK.length(), Ending.PLAIN);
                } else if (tokens.text().equalsIgnoreCase("DELIMITER")) {
                    return changeDelimiter(tokens.end());
                }
                start = at;
            }
        }
    }

    /** Where a delimiter starts within a token, which may be a word such as {@code END$$}; negative if none does. */
    private int delimiterIn(int from, int to) {
        for (int at = from; at < (delimiter.equals(";") ? Math.min(to, from + 1) : to); at++) {
            int same = 0;
            while (same < delimiter.length()
                    && (at + same < text.length() || readByte())
                    && text.charAt(at + same) == delimiter.charAt(same)) {
                same++;
            }
            if (same == delimiter.length()) {
                return at;
            }
        }
        return -1;
    }

    /** Takes the rest of the line. */
    private @Nullable Entry changeDelimiter(int from) {
        int end = from;
        while ((end < text.length() || readByte()) && text.charAt(end) != '\n') {
            end++;
        }
        String mark = text.substring(from, end).strip();
        if (!mark.matches("[!-~&&[^'\"`\\\\]]{1,15}")) {
            throw new Failure("DELIMITER at line " + lineAt(from)
                    + " must be followed by a mark such as $$, without quotes, blanks or backslashes");
        }
        delimiter = mark;
        return cut(end, end, Ending.PLAIN);
    }

    /** Gives the statement that ends at {@code end}, if one has begun, and forgets all before {@code next}. */
    private @Nullable Entry cut(int end, int next, Ending ending) {
        long firstLine = lineAt(start);
        String bytes = start < 0 ? null : text.substring(start, end);
        line = lineAt(next);
        text.delete(0, next);
        try {
            return bytes == null
                    ? null
                    : new Entry(
                            UTF_8.newDecoder()
                                    .decode(ByteBuffer.wrap(bytes.getBytes(ISO_8859_1)))
                                    .toString(),
                            firstLine,
                            ending);
        } catch (CharacterCodingException malformed) {
            throw new Failure(
                    "The statement at line " + firstLine
                            + " is not UTF-8; write bytes in hexadecimal, as mysqldump --hex-blob does",
                    malformed);
        }
    }

    private long lineAt(int position) {
        long found = line;
        for (int at = text.indexOf("\n"); at >= 0 && at < position; at = text.indexOf("\n", at + 1)) {
            found++;
        }
        return found;
    }

    private boolean readByte() {
        if (text.length() - Math.max(0, start) > LONGEST_STATEMENT) {
            throw new Failure("The statement at line " + lineAt(start) + " is longer than 64 MiB");
        }
        try {
            int next = ended ? -1 : in.read();
            ended = next < 0;
            if (!ended) {
                text.append((char) next);
            }
            return !ended;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
