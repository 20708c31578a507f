package dev.varve.client.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts UTF-8 text into statements at each {@code ;}, {@code \g} and {@code \G} outside MySQL's quotes and comments.
 *
 * <p>It reads nothing past a statement's end, so one that comes through a pipe runs at once. It works on bytes, since
 * every mark is ASCII, so text that is not UTF-8 fails at its own statement.
 */
final class Script {
    /** The server's limit. */
    static final int LONGEST_STATEMENT = 64 << 20;

    private static final int END = -1;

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

    private final PushbackInputStream in;
    private final UnsynchronizedByteArrayOutputStream text =
            UnsynchronizedByteArrayOutputStream.builder().get();
    private long line = 1;
    private long firstLine;
    private boolean begun;

    Script(InputStream in) throws IOException {
        this.in = new PushbackInputStream(
                new UnsynchronizedBufferedInputStream.Builder()
                        .setInputStream(in)
                        .get(),
                2);
    }

    static Script of(String text) throws IOException {
        return new Script(new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    /** Null at the end. Empty statements are skipped. */
    @Nullable
    Entry next() throws IOException {
        text.reset();
        begun = false;
        while (true) {
            firstLine = begun ? firstLine : line;
            int next = read();
            if (next == END) {
                return begun ? entry(Ending.MISSING) : null;
            }
            Ending ending = ending(next);
            if (ending != null && begun) {
                return entry(ending);
            } else if (ending == null) {
                token(next);
            }
        }
    }

    private @Nullable Ending ending(int first) throws IOException {
        if (first == ';' || (first == '\\' && accept('g'))) {
            return Ending.PLAIN;
        }
        return first == '\\' && accept('G') ? Ending.VERTICAL : null;
    }

    private void token(int first) throws IOException {
        if (first == '#' || (first == '-' && atSecondDashOfComment())) {
            for (int next = first; next != END; next = next == '\n' ? END : read()) {
                keep(next);
            }
        } else if (first == '/' && accept('*')) {
            blockComment();
        } else if (!begun && first == 0xEF && atRestOfByteOrderMark()) {
            in.skipNBytes(2);
        } else {
            begun |= first > ' ';
            keep(first);
            if (first == '\'' || first == '"' || first == '`') {
                quoted(first);
            }
        }
    }

    /** A doubled quote reads as the end of one string and the start of another, which cuts in the same places. */
    private void quoted(int quote) throws IOException {
        boolean escaped = false;
        for (int next = read(); next != END; next = read()) {
            keep(next);
            if (next == quote && !escaped) {
                return;
            }
            escaped = !escaped && next == '\\' && quote != '`';
        }
    }

    /** What follows an exclamation mark is code, and is read as such. A comment left open is the server's to refuse. */
    private void blockComment() throws IOException {
        boolean wasBegun = begun;
        begun = true;
        keep('/');
        keep('*');
        if (accept('!')) {
            keep('!');
            return;
        }
        for (int next = read(); next != END; next = read()) {
            keep(next);
            if (next == '*' && accept('/')) {
                keep('/');
                begun = wasBegun;
                break;
            }
        }
        if (!begun) {
            text.reset();
        }
    }

    private boolean atSecondDashOfComment() throws IOException {
        if (!accept('-')) {
            return false;
        }
        int after = peek();
        in.unread('-');
        return after <= ' ';
    }

    private boolean atRestOfByteOrderMark() throws IOException {
        if (!accept(0xBB)) {
            return false;
        }
        int after = peek();
        in.unread(0xBB);
        return after == 0xBF;
    }

    private void keep(int next) {
        if (text.size() == LONGEST_STATEMENT) {
            throw new Failure("The statement at line " + firstLine + " is longer than 64 MiB");
        } else if (begun) {
            text.write(next);
        }
    }

    private Entry entry(Ending ending) {
        try {
            return new Entry(
                    UTF_8.newDecoder()
                            .decode(ByteBuffer.wrap(text.toByteArray()))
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

    private int read() throws IOException {
        int next = in.read();
        line += next == '\n' ? 1 : 0;
        return next;
    }

    private int peek() throws IOException {
        int next = in.read();
        if (next != END) {
            in.unread(next);
        }
        return next;
    }

    private boolean accept(int wanted) throws IOException {
        return peek() == wanted && read() == wanted;
    }
}
