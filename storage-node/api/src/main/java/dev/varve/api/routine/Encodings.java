package dev.varve.api.routine;

import dev.varve.api.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Hashes, and spellings of numbers and names, that the engine lacks. */
final class Encodings {
    private static final BigInteger TWO_TO_THE_64 = BigInteger.ONE.shiftLeft(Long.SIZE);

    /** The digit of each letter from A to Z. */
    private static final String SOUNDEX = "01230120022455012623010202";

    private Encodings() {}

    static @Nullable String sha2(Operands in) {
        long bits = in.integer(1) == 0 ? 256 : in.integer(1);
        try {
            return !List.of(224L, 256L, 384L, 512L).contains(bits)
                    ? null
                    : HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-" + bits).digest(in.bytes(0)));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    static long crc32(Operands in) {
        CRC32 checksum = new CRC32();
        checksum.update(in.bytes(0));
        return checksum.getValue();
    }

    /** Reads a text's leading digits as 64 bits, and prints them in another base. A negative base is a signed one. */
    static @Nullable String convertBase(Operands in) {
        String text = in.text(0).stripLeading();
        long from = Math.abs(in.integer(1));
        long to = Math.abs(in.integer(2));
        if (in.text(0).isEmpty()
                || Math.min(from, to) < Character.MIN_RADIX
                || Math.max(from, to) > Character.MAX_RADIX) {
            return null;
        }
        boolean negative = text.startsWith("-");
        BigInteger magnitude = BigInteger.ZERO;
        for (int i = negative || text.startsWith("+") ? 1 : 0;
                i < text.length() && text.charAt(i) <= 'z' && Character.digit(text.charAt(i), (int) from) >= 0;
                i++) {
            magnitude = magnitude
                    .multiply(BigInteger.valueOf(from))
                    .add(BigInteger.valueOf(Character.digit(text.charAt(i), (int) from)))
                    .min(TWO_TO_THE_64);
        }
        BigInteger number = negative ? magnitude.negate() : magnitude;
        long bits = in.integer(1) < 0
                ? number.max(BigInteger.valueOf(Long.MIN_VALUE))
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .longValue()
                : magnitude.equals(TWO_TO_THE_64) ? -1 : number.longValue();
        return (in.integer(2) < 0 ? Long.toString(bits, (int) to) : Long.toUnsignedString(bits, (int) to))
                .toUpperCase(Locale.ROOT);
    }

    /** The original algorithm, as MySQL has it: vowels go first and repeats second, and the code has no greatest length. */
    static String soundex(Operands in) {
        StringBuilder code = new StringBuilder();
        char last = '0';
        for (int point : in.text(0).codePoints().toArray()) {
            int letter = point >= 'a' && point <= 'z' ? point - 'a' + 'A' : point;
            boolean latin = letter >= 'A' && letter <= 'Z';
            char digit = latin ? SOUNDEX.charAt(letter - 'A') : '0';
            if (code.isEmpty() && (latin || letter >= 'À')) {
                code.appendCodePoint(letter);
                last = digit;
            } else if (digit != '0' && digit != last) {
                code.append(digit);
                last = digit;
            }
        }
        return code.isEmpty() ? "" : code + "0".repeat(Math.max(0, 4 - code.codePointCount(0, code.length())));
    }

    /** Takes a decimal number and its places. */
    static String formatNumber(Operands in) {
        BigDecimal number = in.number(0);
        int places = (int) Math.max(0, Math.min(in.integer(1), 30));
        return String.format(Locale.US, "%,." + places + "f", number.setScale(places, RoundingMode.HALF_UP));
    }

    /** Takes an exact number, the places to keep and the name of a rounding mode. */
    static String round(Operands in) {
        BigDecimal number = in.number(0);
        int places = (int) Math.max(-DataType.MAX_PRECISION - 1, Math.min(in.integer(1), number.scale()));
        return number.setScale(places, RoundingMode.valueOf(in.text(2))).toPlainString();
    }

    /** Capped at a size that is past every 64-bit integer. */
    static BigInteger wholeQuotient(Operands in) {
        return in.number(0)
                .divideToIntegralValue(in.number(1))
                .toBigInteger()
                .min(TWO_TO_THE_64)
                .max(TWO_TO_THE_64.negate());
    }
}
