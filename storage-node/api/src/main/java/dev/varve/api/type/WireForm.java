package dev.varve.api.type;

/**
 * How a type is described to MySQL's clients, which choose their own types from these fields.
 *
 * @param text whether its values are characters in the connection's character set
 * @param length the most bytes that a value prints as
 * @param flags those of the protocol's column flags that follow from the type
 */
public record WireForm(WireType type, boolean text, long length, int decimals, int flags) {
    static final int BLOB = 16;
    static final int UNSIGNED = 32;
    static final int ZEROFILL = 64;
    static final int BINARY = 128;
    static final int ENUM = 256;
    static final int SET = 2048;

    static WireForm number(WireType wire, int length, int decimals, DataType type) {
        return new WireForm(wire, false, length, decimals, type.unsigned() ? UNSIGNED : 0);
    }

    static WireForm binary(WireType wire, int length, int decimals) {
        return new WireForm(wire, false, length, decimals, BINARY);
    }

    static WireForm characters(WireType wire, long characters, int flags) {
        return new WireForm(wire, true, characters * StringType.BYTES_PER_CHARACTER, 0, flags);
    }

    /** The room that a minus sign takes. */
    static int sign(DataType type) {
        return type.unsigned() ? 0 : 1;
    }
}
