package dev.varve.api.type;

import org.jspecify.annotations.Nullable;

/** FLOAT and DOUBLE, without infinities, NaN or a negative zero. */
final class RealType extends TypeDeclaration {
    /** FLOAT(p) with more bits than this is a DOUBLE. */
    private static final int FLOAT_BITS = 24;
    /** The number of decimals by which the protocol says that they vary. */
    private static final int ANY_DECIMALS = 31;

    private final boolean single;

    RealType(boolean single, String... names) {
        super(names);
        this.single = single;
    }

    @Override
    DataType resolve(TypeName name, String column) {
        if (name.sizes().size() > 1) {
            return TypeKind.DECIMAL.declaration().resolve(name, column).with(new Flavor.FixedReal(single));
        }
        return single && name.size(0, FLOAT_BITS) <= FLOAT_BITS ? DataType.of(TypeKind.FLOAT) : DataType.DOUBLE;
    }

    @Override
    @Nullable
    DataType castTarget(TypeName name) {
        return names().contains(name.name()) ? DataType.of(single ? TypeKind.FLOAT : TypeKind.DOUBLE) : null;
    }

    @Override
    boolean takesUnsigned() {
        return true;
    }

    @Override
    public Measures measures(DataType type) {
        return Measures.ofNumber(width(), null);
    }

    @Override
    Layout layout(DataType type) {
        return single ? Layout.FLOAT : Layout.DOUBLE;
    }

    @Override
    public WireForm wire(DataType type) {
        return WireForm.number(single ? WireType.FLOAT : WireType.DOUBLE, width(), ANY_DECIMALS, type);
    }

    private int width() {
        return single ? 12 : 22;
    }

    @Override
    Value assign(Assignment target, Value value, long row) {
        DataType type = target.type();
        double number = value instanceof Value.Real real
                ? real.value()
                : target.number(value, "double", row).doubleValue();
        double stored = single ? (float) number : number;
        if (!Double.isFinite(stored) || (type.unsigned() && stored < 0)) {
            throw target.outOfRange(row);
        }
        return new Value.Real(stored + 0.0);
    }

    @Override
    public Accepted accepted(DataType type) {
        return Accepted.REALS;
    }

    @Override
    boolean holds(DataType from, DataType to) {
        return !single && (from.kind() == TypeKind.FLOAT || from.kind() == TypeKind.DOUBLE);
    }

    @Override
    String text(Value value, DataType type) {
        return single && value instanceof Value.Real real ? ValueText.ofFloat(real) : super.text(value, type);
    }
}
