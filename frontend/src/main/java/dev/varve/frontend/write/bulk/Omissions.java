package dev.varve.frontend.write.bulk;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Value;
import dev.varve.frontend.write.rows.ComputedDefaults;
import dev.varve.frontend.write.rows.MergeCondition;
import dev.varve.frontend.write.rows.PartialInsert;
import dev.varve.frontend.write.rows.WriteContext;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** What becomes of a column that a row of a bulk load gives no value. Making one fails if the mapping leaves out too much. */
final class Omissions {
    private final Sources sources;
    private final TableSchema schema;
    private final BulkRequest.Keeps keeps;
    private final @Nullable Integer condition;
    private final ComputedDefaults defaults;
    /** Several threads may ask. */
    private final AtomicReferenceArray<@Nullable Value> values;

    private final boolean[] inKey;
    private final boolean needsSequence;
    private final boolean partial;

    Omissions(Sources sources, BulkRequest.Keeps keeps, @Nullable Integer condition, WriteContext context) {
        this.condition = condition;
        this.sources = sources;
        this.keeps = keeps;

        needsSequence = context.options().needsSequence();
        schema = sources.table().schema();
        defaults = new ComputedDefaults(schema, context.queries());
        values = new AtomicReferenceArray<>(schema.columns().size());
        inKey = new boolean[values.length()];
        schema.keyColumns().forEach(id -> inKey[schema.position(id)] = true);
        boolean keepsAny = false;
        for (int column = 0; column < values.length(); column++) {
            if (sources.isUnmapped(column)) {
                keepsAny |= isKept(column);
                // A file of deletes needs no more than their keys.
                if (schema.identifies(column(column)) || !sources.hasDeletes()) {
                    value(column, false);
                }
            }
        }
        partial = keepsAny || condition != null || (keeps == BulkRequest.Keeps.ABSENT && canKeep());
        if ((partial || sources.hasDeletes())
                && schema.columns().stream().anyMatch(column -> column.isGenerated() && schema.identifies(column))) {
            throw VarveException.notSupported(
                    "deletes and partial updates in a load, of a table whose key or sequence column is generated");
        }
    }

    /** Whether any row may keep a stored value, or leave the whole stored row. */
    boolean isPartial() {
        return partial;
    }

    /** Whether the stored value stays, for a row that gives the column none. */
    boolean isKept(int column) {
        return (keeps == BulkRequest.Keeps.ABSENT || (keeps != BulkRequest.Keeps.NONE && sources.isUnmapped(column)))
                && !inKey[column]
                && !column(column).isRenewed()
                && !column(column).isGenerated();
    }

    /** The position of the column by which an older row loses, if there is one. */
    OptionalInt rankColumn() {
        Integer id = condition != null ? condition : schema.sequenceColumn();
        return id == null ? OptionalInt.empty() : OptionalInt.of(schema.position(id));
    }

    /** What the row stores in the column's place. Fails if it may not leave the column out. */
    Value value(int column, boolean deleted) {
        Column own = column(column);
        boolean namesStoredRow = deleted || keeps == BulkRequest.Keeps.ABSENT;
        if (inKey[column] && namesStoredRow && own.defaultValue() instanceof Column.Default.None) {
            throw ErrorCode.NO_DEFAULT.error(
                    (deleted ? "A delete" : "A partial update") + " must give the key column '" + own.name() + "'");
        }
        Value known = values.get(column);
        if (known == null) {
            if (Objects.equals(condition, own.id())) {
                throw MergeCondition.notGiven(own);
            } else if (needsSequence && !isKept(column)) {
                PartialInsert.checkMayOmit(own, schema);
            }
            if (isKept(column) && !canKeep()) {
                throw VarveException.notSupported(
                        "a partial update of a table without a UNIQUE KEY or PRIMARY KEY clause");
            }
            known = isKept(column) && own.lacksDefault() && keeps != BulkRequest.Keeps.DEFAULTED
                    ? PartialInsert.filler(own)
                    : defaults.next(own);
            values.set(column, defaults.varies(own) ? null : known);
        }
        return known;
    }

    private boolean canKeep() {
        return schema.keyModel().replaces();
    }

    private Column column(int position) {
        return schema.columns().get(position);
    }
}
