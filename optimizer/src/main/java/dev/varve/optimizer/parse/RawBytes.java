package dev.varve.optimizer.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;

/**
 * SQL is UTF-8, but mysqldump and some drivers write binary values between quotes as they are. Each byte that is not part
 * of a character is kept as an unpaired low surrogate, which no UTF-8 decodes to, until the lexer makes it a byte again.
 */
public final class RawBytes {
    private RawBytes() {}

    public static String decode(ByteBuffer bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        CharBuffer text = CharBuffer.allocate(bytes.remaining());
        while (decoder.decode(bytes, text, true).isError()) {
            text.put((char) (Character.MIN_LOW_SURROGATE | (bytes.get() & 0xFF)));
        }
        return text.flip().toString();
    }

    static boolean occurIn(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isLowSurrogate(text.charAt(i))
                    && (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1)))) {
                return true;
            }
        }
        return false;
    }

    /** The bytes that a text was decoded from, in hexadecimal. */
    static String hex(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        text.codePoints().forEach(c -> {
            if (c < 0x80 || Character.getType(c) == Character.SURROGATE) {
                bytes.write(c);
            } else {
                bytes.writeBytes(Character.toString(c).getBytes(UTF_8));
            }
        });
        return HexFormat.of().formatHex(bytes.toByteArray());
    }
}
