package dev.varve.api.type;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** What one of MySQL's column types adds to the ordinary type that stores its values. */
public sealed interface Flavor {
    Flavor PLAIN = new Plain();

    record Plain() implements Flavor {}

    /** ENUM, over VARCHAR. A row stores its member's text, so members can be added and moved without a rewrite. */
    record Enumerated(List<String> members) implements Flavor {
        public Enumerated {
            members = List.copyOf(members);
        }
    }

    /** SET, over VARCHAR. A row stores the texts of its members, in this order and with commas between them. */
    record Subset(List<String> members) implements Flavor {
        public Subset {
            members = List.copyOf(members);
        }
    }

    /** FLOAT(M,D) or DOUBLE(M,D), over DECIMAL(M,D). MySQL compares and prints these as it does decimals. */
    record FixedReal(boolean single) implements Flavor {}

    /** ZEROFILL, over an unsigned integer or decimal, whose text has zeros in front up to a width. */
    record ZeroFilled(int width) implements Flavor {}

    /** YEAR, over an integer that is 0 or from 1901 to 2155. */
    record Year() implements Flavor {
        /** The year that a number of one or two digits stands for; any other number as it is. */
        public static long inFull(long year) {
            return year <= 0 || year > 99 ? year : year + (year < 70 ? 2000 : 1900);
        }
    }

    /** BIT, over an unsigned integer. As a string it is that number's bytes. */
    record Bits(int width) implements Flavor {
        public int byteCount() {
            return (width + Byte.SIZE - 1) / Byte.SIZE;
        }

        public ByteString bytesOf(Value number) {
            byte[] all = ByteBuffer.allocate(Long.BYTES)
                    .putLong(number.asDecimal().longValue())
                    .array();
            return ByteString.wrap(Arrays.copyOfRange(all, Long.BYTES - byteCount(), Long.BYTES));
        }
    }

    /** BINARY, over VARBINARY. Values are filled up with zero bytes. */
    record Padded() implements Flavor {}

    /** Of a result's BLOB, whose bytes the client is told are characters. No column has it. */
    record Characters() implements Flavor {}

    /** TINYTEXT, MEDIUMBLOB and their like, over TEXT or BLOB. */
    record Sized(Size size) implements Flavor {}

    enum Size {
        TINY(0xFFL),
        MEDIUM(0xFF_FFFFL),
        LONG(0xFFFF_FFFFL);

        private final long bytes;

        Size(long bytes) {
            this.bytes = bytes;
        }

        public long bytes() {
            return bytes;
        }
    }
}
