package dev.varve.api.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Stores values in a column as MySQL's strict mode does: a value is converted without losing more than rounding loses,
 * or the statement fails. Literals, defaults, partition bounds and the rows of queries all pass through here. The
 * type's {@link TypeDeclaration} does the converting, with the readings and errors that all types share.
 *
 * @param zone the session's zone, in which values for a TIMESTAMP column are written
 */
public record Assignment(String column, DataType type, boolean nullable, ZoneId zone) {
    private static final Pattern NUMBER =
            Pattern.compile("([+-]?(?:\\d++(?:\\.\\d*+)?|\\.\\d++))(?:[eE]([+-]?\\d++))?");
    private static final int LONGEST_NUMBER = 1024;
    /** Past this exponent a number is out of every range, or rounds to zero. */
    private static final int LARGEST_EXPONENT = 2 * LONGEST_NUMBER;

    private static final int LONGEST_QUOTE = 128;

    /** Converts a value. {@code row} counts from 1 and appears only in errors. */
    public Value convert(Value value, long row) {
        if (value.isNull()) {
            if (!nullable && type.kind().isSketch()) {
                // Doris' sketch columns are NOT NULL, and its TO_BITMAP makes an empty one of NULL.
                return type.declaration().empty(type);
            } else if (!nullable) {
                throw ErrorCode.NULL_NOT_ALLOWED.error("Column '" + column + "' cannot be null at row " + row);
            }
            return value;
        }
        return type.declaration().assign(this, value, row);
    }

    /** Converts a value that a query computed: its type decides how it reads as text. A TIMESTAMP comes in UTC. */
    public Value convert(Value value, DataType source, long row) {
        boolean toString = type.kind().isText() || type.kind().isBinary();
        if (value.isNull()
                || (source.kind().isNumeric()
                        && (type.flavor() instanceof Flavor.Enumerated || type.flavor() instanceof Flavor.Subset))) {
            return convert(value, row);
        } else if (source.kind().isNested() || source.kind().isSketch()) {
            return ofComposite(value, source, row);
        } else if (source.kind() == TypeKind.TIMESTAMP) {
            return type.kind() == TypeKind.TIMESTAMP
                    ? ofMoments().convert(value, row)
                    : convert(Value.of(shown(value)), DataType.datetime(source.scale()), row);
        } else if (source.flavor() instanceof Flavor.Enumerated choice
                && type.kind().isNumeric()) {
            return convert(Value.of(choice.members().indexOf(ValueText.of(value)) + 1L), row);
        } else if (source.flavor() instanceof Flavor.Subset set && type.kind().isNumeric()) {
            return convert(
                    new Value.Decimal(Stream.of(ValueText.of(value).split(",", -1))
                            .filter(set.members()::contains)
                            .map(member ->
                                    BigDecimal.valueOf(2).pow(set.members().indexOf(member)))
                            .reduce(BigDecimal.ZERO, BigDecimal::add)),
                    row);
        } else if (source.flavor() instanceof Flavor.Bits bits && toString) {
            return convert(new Value.Bytes(bits.bytesOf(value)), row);
        }
        return convert(
                toString && !source.kind().isBinary() ? new Value.Text(ValueText.of(value, source)) : value, row);
    }

    /**
     * As {@link #convert(Value, DataType, long)}, in the place of a stored value. A TIMESTAMP that shows as a new local time stays
     * as it is: when clocks go back, two moments look alike.
     */
    public Value convertOver(Value stored, Value value, DataType source, long row) {
        Value next = convert(value, source, row);
        return type.kind() == TypeKind.TIMESTAMP
                        && source.kind() != TypeKind.TIMESTAMP
                        && !hasOffset(value)
                        && !stored.isNull()
                        && !next.isNull()
                        && shown(stored).equals(shown(next))
                ? stored
                : next;
    }

    private Value ofComposite(Value value, DataType source, long row) {
        if (source.kind().isSketch()) {
            if (source.kind() == type.kind()) {
                return value;
            } else if (!type.kind().isBinary()) {
                throw ErrorCode.BAD_VALUE.error("A " + source.kind() + " is no value" + place(row));
            }
            return convert(value, row);
        } else if (type.kind().isNested()) {
            return NestedType.assign(this, value, source, row);
        }
        return convert(
                Value.of(
                        type.kind() == TypeKind.JSON
                                ? JsonText.print(NestedText.json(value, source))
                                : ValueText.of(value, source)),
                row);
    }

    /** The same for a part of a nested value, which may always be NULL. */
    Assignment ofPart(DataType part) {
        return new Assignment(column, part, true, zone);
    }

    /** The same for values that are in UTC already. */
    public Assignment ofMoments() {
        return new Assignment(column, type, nullable, ZoneOffset.UTC);
    }

    private LocalDateTime shown(Value utc) {
        return LocalDateTime.ofInstant(utc.asDateTime().toLocalDateTime().toInstant(ZoneOffset.UTC), zone);
    }

    BigDecimal number(Value value, String wanted, long row) {
        if ((value instanceof Value.Real real && !Double.isFinite(real.value()))
                || (value instanceof Value.Bytes binary && binary.value().size() > Long.BYTES)) {
            throw outOfRange(row);
        } else if (isNumber(value)) {
            return value.asDecimal();
        } else if (value instanceof Value.Bytes bytes) {
            return new BigDecimal(new BigInteger(1, bytes.value().toArray()));
        } else if (!(value instanceof Value.Text)) {
            return new BigDecimal(ValueText.of(value).replaceAll("(?<=.)[-: ]", ""));
        }
        String text = ValueText.of(value).strip();
        Matcher number = NUMBER.matcher(text);
        if (!number.lookingAt()) {
            throw incorrect(ErrorCode.BAD_VALUE, wanted, value, row);
        } else if (number.end() < text.length()) {
            throw wanted.equals("decimal") ? incorrect(ErrorCode.BAD_VALUE, wanted, value, row) : truncated(row);
        } else if (text.length() > LONGEST_NUMBER) {
            throw outOfRange(row);
        }
        double exponent = number.group(2) == null ? 0 : Double.parseDouble(number.group(2));
        return new BigDecimal(number.group(1))
                .scaleByPowerOfTen((int) Math.max(-LARGEST_EXPONENT, Math.min(exponent, LARGEST_EXPONENT)));
    }

    static String withoutTrailingSpaces(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    String decode(ByteString bytes, long row) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toArray())).toString();
        } catch (CharacterCodingException notUtf8) {
            throw incorrect(ErrorCode.BAD_VALUE, "string", Value.of("0x" + bytes), row);
        }
    }

    static ByteString bytesOf(Value value) {
        return value instanceof Value.Bytes given
                ? given.value()
                : ByteString.wrap(ValueText.of(value).getBytes(UTF_8));
    }

    static boolean isNumber(Value value) {
        return value instanceof Value.Int || value instanceof Value.Decimal || value instanceof Value.Real;
    }

    static boolean hasOffset(Value value) {
        return value instanceof Value.Text text && TemporalText.hasOffset(text.value());
    }

    VarveException outOfRange(long row) {
        return ErrorCode.OUT_OF_RANGE.error("Out of range value" + place(row));
    }

    VarveException truncated(long row) {
        return ErrorCode.DATA_TRUNCATED.error("Data truncated" + place(row));
    }

    VarveException tooLong(long row) {
        return ErrorCode.DATA_TOO_LONG.error("Data too long" + place(row));
    }

    VarveException incorrect(ErrorCode code, String wanted, Value value, long row) {
        String text = ValueText.of(value);
        return code.error("Incorrect " + wanted + " value: '"
                + text.substring(0, Math.min(text.length(), LONGEST_QUOTE)) + "'" + place(row));
    }

    private String place(long row) {
        return " for column '" + column + "' at row " + row;
    }
}
