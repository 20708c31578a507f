package dev.varve.api.type;

import java.util.HexFormat;
import java.util.stream.IntStream;

/** Reads the engine's Unicode sort keys back as plain text, so that {@code é} gets the identity that {@code e} has without ICU. */
public final class AsciiWeights {
    /** The primary weight, in the engine's ICU, of each plain character that is no letter or digit. A test holds them to it. */
    private static final String MARKS =
            "\t0304,\n0306,\u000B0308,\f030A,\r030C, 04,!075A,\"0978,#0A96,$0D8A,%0A98,&0A90,'096A,(098E,"
                    + ")0990,*0A80,+0C79,-050E,.08,/0A8A,:0736,;072A,<0C81,=0C83,>0C85,?0762,@0A7E,[0992,\\0A8C,]0994,^0C0A,_050A,`0C04,"
                    + "{0996,|0C89,}0998,~0C8D";

    /** By weight, of one byte or two. No weight is the start of another. 0 where there is none. */
    private static final byte[] CHARACTERS = new byte[1 << 16];

    static {
        for (String mark : MARKS.split(",", -1)) {
            CHARACTERS[Integer.parseInt(mark.substring(1), 16)] = (byte) mark.charAt(0);
        }
        CHARACTERS[0x06] = ',';
        IntStream.range(0, 10).forEach(i -> CHARACTERS[0x13 + 2 * i] = (byte) ('0' + i));
        IntStream.range(0, 26).forEach(i -> CHARACTERS[0x2A + 2 * i] = (byte) ('a' + i));
    }

    private AsciiWeights() {}

    /**
     * The plain text in lower case that has a primary key, which is in hexadecimal. If none has, the key after a capital, which
     * no such text holds.
     */
    public static String identity(String key) {
        StringBuilder text = new StringBuilder(key.length() / 2);
        for (int at = 0; at < key.length(); at += 2) {
            byte character = CHARACTERS[HexFormat.fromHexDigits(key, at, at + 2)];
            if (character == 0 && at + 4 <= key.length()) {
                character = CHARACTERS[HexFormat.fromHexDigits(key, at, at + 4)];
                at += 2;
            }
            if (character == 0) {
                return "X" + key;
            }
            text.append((char) character);
        }
        return text.toString();
    }
}
