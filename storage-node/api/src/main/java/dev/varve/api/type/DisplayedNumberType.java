package dev.varve.api.type;

import dev.varve.api.VarveException;
import java.math.BigDecimal;
import java.util.Locale;

/** A number that is stored as its kind says, and declared or printed otherwise: {@link Flavor.FixedReal} and {@link Flavor.ZeroFilled}. */
final class DisplayedNumberType extends TypeDeclaration {
    static final DisplayedNumberType INSTANCE = new DisplayedNumberType();

    private static TypeDeclaration stored(DataType type) {
        return type.kind().declaration();
    }

    /** {@code width} is the one that an integer was declared with, or 0. */
    static DataType zeroFilled(DataType type, int width, String column) {
        if (type.kind() == TypeKind.DECIMAL && type.flavor() instanceof Flavor.Plain) {
            return type.with(new Flavor.ZeroFilled(type.length() + Math.min(type.scale(), 1)));
        } else if (!type.kind().isInteger()) {
            throw VarveException.notSupported("ZEROFILL for the " + type.sql() + " column '" + column + "'");
        }
        return type.with(
                new Flavor.ZeroFilled(width > 0 ? TypeName.precision(width, 255, column) : IntegerType.digits(type)));
    }

    @Override
    DataType resolve(TypeName name, String column) {
        throw new IllegalStateException("it has no name");
    }

    @Override
    String sql(DataType type) {
        String sizes = type.kind() == TypeKind.DECIMAL
                ? "(" + type.length() + "," + type.scale() + ")"
                : "(" + ((Flavor.ZeroFilled) type.flavor()).width() + ")";
        return type.flavor() instanceof Flavor.FixedReal real
                ? (real.single() ? "float" : "double") + sizes + (type.unsigned() ? " unsigned" : "")
                : type.kind().name().toLowerCase(Locale.ROOT) + sizes + " unsigned zerofill";
    }

    @Override
    public Measures measures(DataType type) {
        return stored(type).measures(type);
    }

    @Override
    Layout layout(DataType type) {
        return stored(type).layout(type);
    }

    @Override
    public WireForm wire(DataType type) {
        if (type.flavor() instanceof Flavor.FixedReal real) {
            return WireForm.number(real.single() ? WireType.FLOAT : WireType.DOUBLE, type.length(), type.scale(), type);
        }
        WireForm plain = stored(type).wire(type);
        return new WireForm(
                plain.type(),
                false,
                ((Flavor.ZeroFilled) type.flavor()).width(),
                plain.decimals(),
                plain.flags() | WireForm.ZEROFILL);
    }

    @Override
    Value assign(Assignment target, Value value, long row) {
        boolean binary = target.type().flavor() instanceof Flavor.FixedReal;
        return stored(target.type())
                .assign(
                        target,
                        binary
                                ? rounded(
                                        target.number(value, "decimal", row),
                                        target.type().scale())
                                : value,
                        row);
    }

    @Override
    boolean holds(DataType from, DataType to) {
        return stored(to).holds(from, to);
    }

    @Override
    Value widened(Value value, DataType type) {
        return stored(type).widened(value, type);
    }

    @Override
    public Value ofLong(long number, DataType type) {
        return stored(type).ofLong(number, type);
    }

    @Override
    String text(Value value, DataType type) {
        String text = super.text(value, type);
        return type.flavor() instanceof Flavor.ZeroFilled filled
                ? "0".repeat(Math.max(0, filled.width() - text.length())) + text
                : text;
    }

    /** MySQL rounds the fraction of the nearest double, and a tie goes to the even digit. So 1.005 becomes 1.00. */
    private static Value rounded(BigDecimal number, int scale) {
        double near = number.doubleValue();
        if (number.scale() <= scale || Math.abs(near) >= 0x1p52) {
            return new Value.Decimal(number);
        }
        double whole = Math.floor(near);
        return new Value.Decimal(BigDecimal.valueOf(whole)
                .add(BigDecimal.valueOf(Math.rint((near - whole) * Math.pow(10, scale)))
                        .movePointLeft(scale)));
    }
}
