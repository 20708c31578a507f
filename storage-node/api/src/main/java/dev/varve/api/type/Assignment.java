package dev.varve.api.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stores values in a column as MySQL's strict mode does: a value is converted without losing more than rounding loses,
 * or the statement fails. Literals, defaults, partition bounds and the rows of queries all pass through here.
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
    private static final long FIRST_MICROS =
            Value.of(LocalDateTime.of(0, 1, 1, 0, 0)).micros();
    private static final long END_MICROS =
            Value.of(LocalDateTime.of(10_000, 1, 1, 0, 0)).micros();
    private static final long LONGEST_TIME = (839 * 3600L - 1) * Value.MICROS_PER_SECOND;
    private static final long END_TIMESTAMP = (1L << 31) * Value.MICROS_PER_SECOND;
    private static final long[] MICROS_AT_SCALE = {1_000_000, 100_000, 10_000, 1000, 100, 10, 1};

    /** Converts a value. {@code row} counts from 1 and appears only in errors. */
    public Value convert(Value value, long row) {
        if (value.isNull()) {
            if (!nullable) {
                throw ErrorCode.NULL_NOT_ALLOWED.error("Column '" + column + "' cannot be null at row " + row);
            }
            return value;
        } else if (type.flavor() instanceof Flavor.Enumerated choice) {
            return member(choice.members(), value, row);
        } else if (type.flavor() instanceof Flavor.Bits bits) {
            return bits(bits.width(), value, row);
        } else if (type.flavor() instanceof Flavor.Year) {
            return year(value, row);
        }
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, LARGEINT -> integer(value, row);
            case DECIMAL -> decimal(value, row);
            case FLOAT, DOUBLE -> real(value, row);
            case CHAR, VARCHAR, TEXT -> text(value, row);
            case VARBINARY, BLOB -> bytes(value, row);
            case DATE -> new Value.Date((int) Math.floorDiv(dateTime(value, 0, row), Value.MICROS_PER_DAY));
            case DATETIME -> new Value.DateTime(dateTime(value, type.scale(), row));
            case TIMESTAMP -> timestamp(value, row);
            case TIME -> time(value, row);
            case JSON -> json(value, row);
            case NULL -> throw new IllegalStateException("no column has the type of NULL");
        };
    }

    /** Converts a value that a query computed: its type decides how it reads as text. A TIMESTAMP comes in UTC. */
    public Value convert(Value value, DataType source, long row) {
        boolean toString = type.kind().isText() || type.kind().isBinary();
        if (value.isNull() || (source.kind().isNumeric() && type.flavor() instanceof Flavor.Enumerated)) {
            return convert(value, row);
        } else if (source.kind() == TypeKind.TIMESTAMP) {
            return type.kind() == TypeKind.TIMESTAMP
                    ? ofMoments().convert(value, row)
                    : convert(Value.of(shown(value)), DataType.datetime(source.scale()), row);
        } else if (source.flavor() instanceof Flavor.Enumerated choice
                && type.kind().isNumeric()) {
            return convert(Value.of(choice.members().indexOf(ValueText.of(value)) + 1L), row);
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

    /** The same for values that are in UTC already. */
    public Assignment ofMoments() {
        return new Assignment(column, type, nullable, ZoneOffset.UTC);
    }

    private LocalDateTime shown(Value utc) {
        return LocalDateTime.ofInstant(utc.asDateTime().toLocalDateTime().toInstant(ZoneOffset.UTC), zone);
    }

    /** A number counts the members from 1, and so does a text of digits that is none of them. */
    private Value member(List<String> members, Value value, long row) {
        String text = withoutTrailingSpaces(
                value instanceof Value.Bytes bytes ? decode(bytes.value(), row) : ValueText.of(value));
        double place = isNumber(value) ? value.asDecimal().doubleValue() : members.indexOf(text) + 1;
        if (place == 0 && !isNumber(value)) {
            String letters = type.collation().letters(text);
            place = members.stream().map(type.collation()::letters).toList().indexOf(letters) + 1;
            place = place == 0 && text.matches("\\d{1,5}") ? Integer.parseInt(text) : place;
        }
        if (place < 1 || place >= members.size() + 1) {
            throw truncated(row);
        }
        return Value.of(members.get((int) place - 1));
    }

    private Value bits(int width, Value value, long row) {
        BigInteger number = isNumber(value)
                ? number(value, "integer", row)
                        .setScale(0, RoundingMode.HALF_UP)
                        .toBigInteger()
                : new BigInteger(1, bytesOf(value).toArray());
        // A negative number stands for its 64 bits.
        number = number.signum() < 0 && number.bitLength() < Long.SIZE
                ? number.add(BigInteger.ONE.shiftLeft(Long.SIZE))
                : number;
        if (number.bitLength() > width) {
            throw tooLong(row);
        }
        return integer(new Value.Decimal(new BigDecimal(number)), row);
    }

    private Value year(Value value, long row) {
        long given = value instanceof Value.Date || value instanceof Value.DateTime
                ? value.asDateTime().toLocalDateTime().getYear()
                : ((Value.Int) integer(value, row)).value();
        long year =
                given == 0 && value instanceof Value.Text text && text.value().length() != 4
                        ? 2000
                        : Flavor.Year.inFull(given);
        if (year != 0 && (year < 1901 || year > 2155)) {
            throw outOfRange(row);
        }
        return Value.of(year);
    }

    private Value integer(Value value, long row) {
        int magnitudeBits = type.unsigned() ? type.bits() : type.bits() - 1;
        if (value instanceof Value.Int number && magnitudeBits < Long.SIZE) {
            long above = number.value() >> magnitudeBits;
            if (above == 0 || (above == -1 && !type.unsigned())) {
                return value;
            }
            throw outOfRange(row);
        }
        RoundingMode rounding = value instanceof Value.Real ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
        BigDecimal given = value instanceof Value.Real real && Double.isFinite(real.value())
                ? new BigDecimal(real.value())
                : number(value, "integer", row);
        BigInteger whole = given.setScale(0, rounding).toBigInteger();
        boolean negative = whole.signum() < 0
                || (value instanceof Value.Decimal exact && exact.value().signum() < 0);
        if (whole.bitLength() > magnitudeBits || (type.unsigned() && negative)) {
            throw outOfRange(row);
        }
        return magnitudeBits < Long.SIZE ? new Value.Int(whole.longValue()) : new Value.Decimal(new BigDecimal(whole));
    }

    private Value decimal(Value value, long row) {
        BigDecimal given = number(value, "decimal", row);
        BigDecimal number = given.setScale(type.scale(), RoundingMode.HALF_UP);
        if (number.precision() > type.length() || (type.unsigned() && given.signum() < 0)) {
            throw outOfRange(row);
        }
        return new Value.Decimal(number);
    }

    private Value real(Value value, long row) {
        double number = value instanceof Value.Real real
                ? real.value()
                : number(value, "double", row).doubleValue();
        double stored = type.kind() == TypeKind.FLOAT ? (float) number : number;
        if (!Double.isFinite(stored) || (type.unsigned() && stored < 0)) {
            throw outOfRange(row);
        }
        return new Value.Real(stored + 0.0);
    }

    private BigDecimal number(Value value, String wanted, long row) {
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

    private Value text(Value value, long row) {
        String text = value instanceof Value.Bytes bytes ? decode(bytes.value(), row) : ValueText.of(value);
        if (3L * text.length() > type.mostBytes() && text.getBytes(UTF_8).length > type.mostBytes()) {
            throw tooLong(row);
        }
        int limit = type.length();
        if (type.kind() != TypeKind.TEXT && text.length() > limit && text.codePointCount(0, text.length()) > limit) {
            int cut = text.offsetByCodePoints(0, limit);
            if (withoutTrailingSpaces(text).length() > cut) {
                throw tooLong(row);
            }
            text = text.substring(0, cut);
        }
        return new Value.Text(type.kind() == TypeKind.CHAR ? withoutTrailingSpaces(text) : text);
    }

    private static String withoutTrailingSpaces(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private String decode(ByteString bytes, long row) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toArray())).toString();
        } catch (CharacterCodingException notUtf8) {
            throw incorrect(ErrorCode.BAD_VALUE, "string", Value.of("0x" + bytes), row);
        }
    }

    private Value bytes(Value value, long row) {
        ByteString bytes = bytesOf(value);
        if (bytes.size() > (type.kind() == TypeKind.VARBINARY ? type.length() : type.mostBytes())) {
            throw tooLong(row);
        }
        return new Value.Bytes(
                type.flavor() instanceof Flavor.Padded
                        ? ByteString.wrap(Arrays.copyOf(bytes.toArray(), type.length()))
                        : bytes);
    }

    private static ByteString bytesOf(Value value) {
        return value instanceof Value.Bytes given
                ? given.value()
                : ByteString.wrap(ValueText.of(value).getBytes(UTF_8));
    }

    private long dateTime(Value value, int scale, long row) {
        Value.DateTime time = value instanceof Value.Date || value instanceof Value.DateTime
                ? value.asDateTime()
                : TemporalText.dateTime(
                        isNumber(value) ? withLeadingZeros(ValueText.of(value)) : ValueText.of(value), zone);
        long micros = time == null ? END_MICROS : round(time.micros(), scale);
        if (micros < FIRST_MICROS || micros >= END_MICROS) {
            throw incorrect(
                    ErrorCode.BAD_TEMPORAL_VALUE, type.kind() == TypeKind.DATE ? "date" : "datetime", value, row);
        }
        return micros;
    }

    /** The number 10102 is the date 01-01-02. */
    private static String withLeadingZeros(String number) {
        int digits = number.contains(".") ? number.indexOf('.') : number.length();
        int wanted = digits <= 6 ? 6 : digits <= 8 ? 8 : 12;
        return "0".repeat(Math.max(0, wanted - digits)) + number;
    }

    private static boolean isNumber(Value value) {
        return value instanceof Value.Int || value instanceof Value.Decimal || value instanceof Value.Real;
    }

    private static boolean hasOffset(Value value) {
        return value instanceof Value.Text text && TemporalText.hasOffset(text.value());
    }

    private Value timestamp(Value value, long row) {
        if (!zone.equals(ZoneOffset.UTC) && hasOffset(value)) {
            // By way of local time, the hour that repeats would lose its moment.
            return ofMoments().timestamp(value, row);
        }
        LocalDateTime local = new Value.DateTime(dateTime(value, type.scale(), row)).toLocalDateTime();
        Value.DateTime utc = Value.of(LocalDateTime.ofInstant(local.atZone(zone).toInstant(), ZoneOffset.UTC));
        if (zone.getRules().getValidOffsets(local).isEmpty()
                || utc.micros() < Value.MICROS_PER_SECOND
                || utc.micros() >= END_TIMESTAMP) {
            throw incorrect(ErrorCode.BAD_TEMPORAL_VALUE, "datetime", value, row);
        }
        return utc;
    }

    private Value time(Value value, long row) {
        Value.Time time = value instanceof Value.Date || value instanceof Value.DateTime
                ? new Value.Time(Math.floorMod(value.asDateTime().micros(), Value.MICROS_PER_DAY))
                : TemporalText.time(ValueText.of(value));
        if (time == null || Math.abs(time.micros()) > LONGEST_TIME) {
            throw incorrect(ErrorCode.BAD_TEMPORAL_VALUE, "time", value, row);
        }
        return new Value.Time(Long.signum(time.micros()) * round(Math.abs(time.micros()), type.scale()));
    }

    private static long round(long micros, int scale) {
        long step = MICROS_AT_SCALE[scale];
        return Math.floorDiv(micros + step / 2, step) * step;
    }

    private Value json(Value value, long row) {
        String normal = value instanceof Value.Text text ? JsonText.normalize(text.value()) : null;
        if (normal == null) {
            throw incorrect(ErrorCode.INVALID_JSON, "JSON", value, row);
        }
        return new Value.Text(normal);
    }

    private VarveException outOfRange(long row) {
        return ErrorCode.OUT_OF_RANGE.error("Out of range value" + place(row));
    }

    private VarveException truncated(long row) {
        return ErrorCode.DATA_TRUNCATED.error("Data truncated" + place(row));
    }

    private VarveException tooLong(long row) {
        return ErrorCode.DATA_TOO_LONG.error("Data too long" + place(row));
    }

    private VarveException incorrect(ErrorCode code, String wanted, Value value, long row) {
        String text = ValueText.of(value);
        return code.error("Incorrect " + wanted + " value: '"
                + text.substring(0, Math.min(text.length(), LONGEST_QUOTE)) + "'" + place(row));
    }

    private String place(long row) {
        return " for column '" + column + "' at row " + row;
    }
}
