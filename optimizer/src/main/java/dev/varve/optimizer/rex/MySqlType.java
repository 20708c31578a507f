package dev.varve.optimizer.rex;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** A MySQL type inside Calcite. It is always nullable, so no rule can reason from a NOT NULL that it was never promised. */
final class MySqlType extends RelDataTypeImpl {
    private final DataType type;

    MySqlType(DataType type) {
        this.type = type;
        computeDigest();
    }

    DataType type() {
        return type;
    }

    /** Calcite takes types with one text for one, in every statement, so no two may have the same. */
    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
        spell(type, text);
    }

    private static void spell(DataType type, StringBuilder text) {
        text.append(type.kind().name())
                .append('(')
                .append(type.length())
                .append(',')
                .append(type.scale())
                .append(type.unsigned() ? ",unsigned" : "")
                .append(type.hidesZeroFraction() ? ",loose" : "")
                .append(',')
                .append(type.collation().name())
                .append(',')
                .append(type.flavor().getClass().getName());
        if (type.flavor() instanceof Flavor.Enumerated choice) {
            choice.members().forEach(member -> spell(member, text));
        } else if (type.flavor() instanceof Flavor.Subset set) {
            set.members().forEach(member -> spell(member, text));
        } else if (type.flavor() instanceof Flavor.FixedReal || type.flavor() instanceof Flavor.ZeroFilled) {
            text.append(type.flavor());
        } else if (type.flavor() instanceof Flavor.Bits bits) {
            text.append(',').append(bits.width());
        } else if (type.flavor() instanceof Flavor.Sized sized) {
            text.append(',').append(sized.size().name());
        }
        for (DataType.Element element : type.elements()) {
            spell(element.name(), text);
            spell(element.type(), text);
        }
        text.append(')');
    }

    private static void spell(String name, StringBuilder text) {
        text.append(',').append(name.length()).append(':').append(name);
    }

    @Override
    public boolean isNullable() {
        return true;
    }

    @Override
    public SqlTypeName getSqlTypeName() {
        return SqlTypeName.OTHER;
    }
}
