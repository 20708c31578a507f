package dev.varve.api.table;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A table's column.
 *
 * @param id names the column in files and statistics; never reused within a table
 * @param merge how rows with an equal key combine, in an AGGREGATE table; otherwise null
 * @param fill what the column reads as in rowsets written before it was added
 * @param stampsUpdates ON UPDATE CURRENT_TIMESTAMP
 * @param widenedAt rowsets of an earlier schema version than this hold the column in another layout, which readers must convert
 */
public record Column(
        int id,
        String name,
        DataType type,
        boolean nullable,
        Default defaultValue,
        @Nullable Merge merge,
        Value fill,
        String comment,
        boolean stampsUpdates,
        int widenedAt) {
    public enum Merge {
        SUM,
        MIN,
        MAX,
        REPLACE,
        REPLACE_IF_NOT_NULL,
        BITMAP_UNION,
        HLL_UNION,
        PERCENTILE_UNION;

        /** The union of a sketch's values. */
        public static Merge unionOf(TypeKind sketch) {
            return valueOf(sketch + "_UNION");
        }

        public boolean isUnion() {
            return compareTo(BITMAP_UNION) >= 0;
        }
    }

    /** What a row gets when a load leaves the column out. */
    public sealed interface Default {
        /** NULL if the column allows it, otherwise an error. */
        record None() implements Default {}

        /** A value that already has the column's type, as stored. */
        record Constant(Value value) implements Default {}

        record CurrentTimestamp() implements Default {}

        /** MySQL's zero date, which old schemas declare and no row can hold. A row that would get it is refused. */
        record ZeroDate() implements Default {}

        /** The table's next number. Whoever writes rows draws it, in place of the NULL that {@link #defaultAt} gives. */
        record AutoIncrement() implements Default {}

        /** An expression of no column, which whoever writes rows computes. */
        record Computed(ColumnFormula formula) implements Default {}

        /**
         * The row's only possible value. The sink computes it, in place of the NULL that {@link #defaultAt} gives.
         *
         * @param stored as it was declared. A virtual column is stored too
         */
        record Generated(ColumnFormula formula, boolean stored) implements Default {}
    }

    public static Column of(int id, String name, DataType type, boolean nullable) {
        return new Column(id, name, type, nullable, new Default.None(), null, Value.NULL, "", false, 0);
    }

    public Assignment assignment(ZoneId zone) {
        return new Assignment(name, type, nullable, zone);
    }

    public Column named(String newName) {
        return new Column(id, newName, type, nullable, defaultValue, merge, fill, comment, stampsUpdates, widenedAt);
    }

    public Column withDefault(Default value) {
        return new Column(id, name, type, nullable, value, merge, fill, comment, stampsUpdates, widenedAt);
    }

    public Column withFill(Value value) {
        return new Column(id, name, type, nullable, defaultValue, merge, value, comment, stampsUpdates, widenedAt);
    }

    /** What a row stores when a statement at some moment leaves the column out. */
    public Value defaultAt(Instant moment, ZoneId zone) {
        if (defaultValue instanceof Default.Constant constant) {
            return constant.value();
        } else if (defaultValue instanceof Default.CurrentTimestamp) {
            return clockAt(moment, zone);
        } else if (isGenerated()) {
            return Value.NULL;
        } else if (defaultValue instanceof Default.Computed) {
            throw VarveException.notSupported("the computed default of '" + name + "' here; give it a value");
        } else if (!nullable && type.flavor() instanceof Flavor.Enumerated choice) {
            return Value.of(choice.members().get(0));
        } else if (defaultValue instanceof Default.ZeroDate) {
            throw VarveException.notSupported(
                    "the zero date, which is the default of '" + name + "'; give it a value or another default");
        } else if (lacksDefault()) {
            throw ErrorCode.NO_DEFAULT.error("Field '" + name + "' doesn't have a default value");
        }
        return nullable || !type.kind().isSketch()
                ? Value.NULL
                : type.declaration().empty(type);
    }

    public Column withId(int newId) {
        return new Column(newId, name, type, nullable, defaultValue, merge, fill, comment, stampsUpdates, widenedAt);
    }

    public Column notNull() {
        return new Column(id, name, type, false, defaultValue, merge, fill, comment, stampsUpdates, widenedAt);
    }

    public Column withWidenedAt(int version) {
        return new Column(id, name, type, nullable, defaultValue, merge, fill, comment, stampsUpdates, version);
    }

    public boolean isAutoIncrement() {
        return defaultValue instanceof Default.AutoIncrement;
    }

    public boolean isGenerated() {
        return defaultValue instanceof Default.Generated;
    }

    /** Whether equal values can differ as bytes. An ENUM stores each member in one spelling. */
    public boolean isCollated() {
        return !type.collation().isBytes() && !(type.flavor() instanceof Flavor.Enumerated);
    }

    /** What tells its values apart in a key. */
    public Collation comparedBy() {
        return isCollated() ? type.collation() : Collation.BYTES;
    }

    /** As {@link #assignment}, for a new row: a NULL that asks for the next number passes. */
    public Assignment insertion(ZoneId zone) {
        return new Assignment(name, type, nullable || isAutoIncrement() || isGenerated(), zone);
    }

    /** A moment as the column stores it: cut to its precision, where a given value would be rounded. */
    public Value clockAt(Instant moment, ZoneId zone) {
        LocalDateTime now = LocalDateTime.ofInstant(moment, zone);
        long step = BigInteger.TEN
                .pow(6 - (type.hidesZeroFraction() ? 0 : type.scale()))
                .longValue();
        return assignment(zone)
                .convert(new Value.DateTime(Math.floorDiv(Value.of(now).micros(), step) * step), 1);
    }

    public Column withType(DataType other) {
        return new Column(id, name, other, nullable, defaultValue, merge, fill, comment, stampsUpdates, widenedAt);
    }

    /** Whether every new row must give it a value. */
    public boolean lacksDefault() {
        return !type.kind().isSketch()
                && (defaultValue instanceof Default.ZeroDate
                        || (!nullable
                                && defaultValue instanceof Default.None
                                && !(type.flavor() instanceof Flavor.Enumerated)));
    }

    /** Whether a partial update that leaves it out sets it all the same, to its default. */
    public boolean isRenewed() {
        return stampsUpdates && defaultValue instanceof Default.CurrentTimestamp;
    }

    public Column withComment(String text) {
        return new Column(id, name, type, nullable, defaultValue, merge, fill, text, stampsUpdates, widenedAt);
    }

    /** For a statement that gives a generated column a value. */
    public VarveException valueNotAllowed(String table) {
        return ErrorCode.VALUE_FOR_GENERATED.error(
                "The value specified for generated column '" + name + "' in table '" + table + "' is not allowed.");
    }
}
