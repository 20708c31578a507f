package dev.varve.optimizer.rex;

import dev.varve.api.type.DataType;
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

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
        text.append(type);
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
