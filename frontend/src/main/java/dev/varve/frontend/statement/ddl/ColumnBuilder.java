package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.ColumnFormula;
import dev.varve.api.table.KeyModel;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.config.Charsets;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.catalog.partition.DeclaredValues;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.statement.CreateTable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Checks the definition of a column, in CREATE TABLE or ALTER TABLE.
 *
 * @param keepsFraction see {@link BareDatetime}
 */
record ColumnBuilder(
        KeyModel model, boolean keepsFraction, Collation tableCollation, Planning context, Consumer<String> warnings) {
    static final int MOST_COLUMNS = 4096;

    static void checkCount(int columns) {
        if (columns > MOST_COLUMNS) {
            throw ErrorCode.TOO_MANY_COLUMNS.error("Too many columns: a table can have " + MOST_COLUMNS);
        }
    }

    static void checkNumbered(List<Column> columns) {
        if (columns.stream().filter(Column::isAutoIncrement).count() > 1) {
            throw ErrorCode.WRONG_AUTO_KEY.error("Incorrect table definition; there can be only one auto column");
        }
    }

    Column build(int id, CreateTable.ColumnSpec spec, boolean inKey) {

        DataType named = (context.dialect() == SqlDialect.MYSQL
                        ? spec.type()
                        : spec.type().asInStarRocks())
                .resolve(spec.name());
        boolean loose = (keepsFraction || context.dialect() == SqlDialect.STARROCKS)
                && named.kind() == TypeKind.DATETIME
                && spec.type().sizes().isEmpty();
        DataType type = (loose ? DataType.LOOSE_DATETIME : named)
                .with(Charsets.declared(spec.text(), tableCollation, warnings));
        boolean numbered = spec.defaultValue() instanceof Column.Default.AutoIncrement;
        if (numbered
                && (!type.kind().isInteger()
                        || !(type.flavor() instanceof Flavor.Plain || type.flavor() instanceof Flavor.ZeroFilled)
                        || spec.merge() != null)) {
            throw ErrorCode.WRONG_COLUMN_SPECIFIER.error("Incorrect column specifier for column '" + spec.name()
                    + "': only an integer can be AUTO_INCREMENT");
        }
        if (spec.onUpdate().isPresent()
                && (!type.kind().hasDate()
                        || type.kind() == TypeKind.DATE
                        || (spec.onUpdate().getAsInt() != type.scale() && !type.hidesZeroFraction()))) {
            throw ErrorCode.INVALID_ON_UPDATE.error("Invalid ON UPDATE clause for '" + spec.name() + "' column");
        }
        boolean nullable = allowsNull(inKey) && !numbered && !Boolean.FALSE.equals(spec.nullable());
        return checked(
                new Column(
                        id,
                        spec.name(),
                        type,
                        nullable,
                        defaultValue(spec.defaultValue(), spec.name(), type, nullable),
                        model.replaces() && spec.merge() == Column.Merge.REPLACE ? null : spec.merge(),
                        Value.NULL,
                        spec.comment(),
                        spec.onUpdate().isPresent(),
                        0),
                inKey);
    }

    /** A column that a query describes. */
    Column adopt(int id, Column column, boolean inKey) {
        return checked(
                new Column(
                        id,
                        column.name(),
                        column.type(),
                        allowsNull(inKey) && column.nullable(),
                        column.defaultValue(),
                        null,
                        Value.NULL,
                        column.comment(),
                        column.stampsUpdates(),
                        0),
                inKey);
    }

    private boolean allowsNull(boolean inKey) {
        return !inKey || (model != KeyModel.PRIMARY && model != KeyModel.CHECKED);
    }

    Column.Default defaultValue(Column.Default written, String name, DataType type, boolean nullable) {
        String invalid = "Invalid default value for '" + name + "'";
        if (written instanceof Column.Default.Constant constant) {
            try {
                Value value = new Assignment(name, type, nullable, context.zone())
                        .convert(DeclaredValues.unquoted(constant.value(), type), 1);
                return value.isNull() ? new Column.Default.None() : new Column.Default.Constant(value);
            } catch (VarveException unfit) {
                if (!type.kind().hasDate() || !ValueText.of(constant.value()).matches("0|0000-00-00[ 0:.]*")) {
                    throw ErrorCode.INVALID_DEFAULT.error(invalid, unfit);
                } else if (ValueText.of(
                                context.systemVariable("sql_mode", false).value())
                        .matches(".*(NO_ZERO_DATE|TRADITIONAL).*")) {
                    throw ErrorCode.INVALID_DEFAULT.error(invalid + ": there is no zero date", unfit);
                }
                warnings.accept("Every new row must give '" + name + "' a value, since Varve has no zero date");
                return new Column.Default.ZeroDate();
            }
        }
        if (written instanceof Column.Default.Generated generated) {
            return new Column.Default.Generated(here(generated.formula()), generated.stored());
        } else if (written instanceof Column.Default.Computed computed) {
            return new Column.Default.Computed(here(computed.formula()));
        } else if (written instanceof Column.Default.CurrentTimestamp
                && !type.kind().hasDate()) {
            throw ErrorCode.INVALID_DEFAULT.error(invalid);
        }

        return written;
    }

    private ColumnFormula here(ColumnFormula written) {
        return new ColumnFormula(
                written.sql(),
                written.words(),
                context.dialect().name(),
                context.zone().getId());
    }

    private Column checked(Column column, boolean inKey) {
        Names.check(column.name(), "column", ErrorCode.WRONG_COLUMN_NAME);
        boolean needed = model == KeyModel.AGGREGATE && !inKey;
        if (needed && column.merge() == null) {
            throw ErrorCode.INVALID.error("Column '" + column.name()
                    + "' of an AGGREGATE KEY table needs SUM, MIN, MAX, REPLACE, REPLACE_IF_NOT_NULL or a union");
        }
        if (!needed && column.merge() != null) {
            throw ErrorCode.INVALID.error("Column '" + column.name() + "' cannot have " + column.merge()
                    + ": only non-key columns of an AGGREGATE KEY table can");
        }
        TypeKind kind = column.type().kind();
        if (column.merge() == Column.Merge.SUM && !kind.isNumeric()) {
            throw ErrorCode.INVALID.error("Column '" + column.name() + "' cannot have SUM: it is not a number");
        }
        checkMerge(column);
        checkMembers(column);
        if (inKey && model.merges() && column.stampsUpdates()) {
            throw VarveException.notSupported(
                    "ON UPDATE for the key column '" + column.name() + "' of a " + model + " KEY table");
        }
        if (inKey && kind.isComposite()) {
            throw ErrorCode.INVALID.error("The " + kind + " column '" + column.name() + "' cannot be part of a key");
        }
        return column;
    }

    static void checkMembers(Column column) {
        Flavor flavor = column.type().flavor();
        Set<String> seen = new HashSet<>();
        for (String member : flavor instanceof Flavor.Enumerated choice
                ? choice.members()
                : flavor instanceof Flavor.Subset set ? set.members() : List.<String>of()) {
            if (!seen.add(column.type().collation().letters(member))) {
                throw ErrorCode.MEMBER_REPEATED.error("Column '" + column.name() + "' has duplicated value '" + member
                        + "' in " + (flavor instanceof Flavor.Subset ? "SET" : "ENUM"));
            }
        }
    }

    static void checkMerge(Column column) {
        Column.Merge merge = column.merge();
        TypeKind kind = column.type().kind();
        if (merge != null
                && (merge.isUnion()
                        ? !kind.isSketch() || merge != Column.Merge.unionOf(kind)
                        : (kind.isNested() || kind.isSketch())
                                && (merge == Column.Merge.MIN || merge == Column.Merge.MAX))) {
            throw ErrorCode.INVALID.error("Column '" + column.name() + "' cannot have " + merge + ": its type is "
                    + column.type().sql());
        }
        if ((column.merge() == Column.Merge.MIN || column.merge() == Column.Merge.MAX)
                && !column.type().collation().isBytes()) {
            throw VarveException.notSupported(column.merge() + " of text of the collation "
                    + column.type().collation().sql() + "; declare '" + column.name()
                    + "' with COLLATE utf8mb4_0900_bin");
        }
    }
}
