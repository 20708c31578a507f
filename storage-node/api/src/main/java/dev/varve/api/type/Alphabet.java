package dev.varve.api.type;

import java.nio.charset.StandardCharsets;

/**
 * The characters that some texts may hold. It can overstate, and never understates.
 *
 * <p>A text is <em>plain</em> if it holds only printable ASCII and white space. Two plain texts are equal under a collation that
 * ignores case just if their lower cases are, so an alphabet tells how little a comparison must compute.
 *
 * @param low a bit for each of the characters 0 to 63
 * @param high a bit for each of the characters 64 to 127
 * @param beyondAscii whether there may be any other
 */
public record Alphabet(long low, long high, boolean beyondAscii, boolean trailingSpace) {
    public static final Alphabet EMPTY = new Alphabet(0, 0, false, false);
    public static final Alphabet UNKNOWN = new Alphabet(-1, -1, true, true);

    /** Matches a plain text, in the engine's syntax and in Java's. */
    static final String PLAIN = "[\\t-\\r -~]*";

    private static final long LOW_CONTROLS = 0xFFFF_C1FFL;
    private static final long HIGH_CONTROLS = 1L << 63;
    private static final long CAPITALS = ((1L << 26) - 1) << 1;

    /** Collects the alphabet of texts in UTF-8. */
    public static final class Builder {
        private final boolean[] seen = new boolean[256];
        private boolean trailingSpace;

        public Builder add(byte[] bytes, int from, int to) {
            for (int i = from; i < to; i++) {
                seen[bytes[i] & 0xFF] = true;
            }
            trailingSpace |= to > from && bytes[to - 1] == ' ';
            return this;
        }

        public Alphabet build() {
            return new Alphabet(bits(0), bits(64), (bits(128) | bits(192)) != 0, trailingSpace);
        }

        private long bits(int first) {
            long bits = 0;
            for (int i = 0; i < Long.SIZE; i++) {
                bits |= seen[first + i] ? 1L << i : 0;
            }
            return bits;
        }
    }

    public static Alphabet of(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return new Builder().add(bytes, 0, bytes.length).build();
    }

    public Alphabet union(Alphabet other) {
        if (equals(other)) {
            return this;
        }
        return new Alphabet(
                low | other.low,
                high | other.high,
                beyondAscii || other.beyondAscii,
                trailingSpace || other.trailingSpace);
    }

    public boolean has(char character) {
        return character < 128 ? ((character < 64 ? low : high) >>> (character % 64) & 1) != 0 : beyondAscii;
    }

    /** Whether there may be ASCII characters that Unicode's collations pass over. */
    public boolean hasControls() {
        return (low & LOW_CONTROLS) != 0 || (high & HIGH_CONTROLS) != 0;
    }

    public boolean hasCapitals() {
        return (high & CAPITALS) != 0;
    }

    /** Whether some letter may occur in both cases. */
    public boolean hasBothCases() {
        return (high & (high >>> 32) & CAPITALS) != 0;
    }

    public boolean onlyPlain() {
        return !beyondAscii && !hasControls();
    }
}
