package dev.varve.frontend.write.rows;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.statement.Insert;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What becomes of the columns that an INSERT leaves out.
 *
 * @param kept the ids of those that keep their stored values
 * @param storedKeysOnly whether a new key fails the statement
 */
public record PartialInsert(Set<Integer> kept, boolean storedKeysOnly) {
    static PartialInsert of(Insert insert, TableSchema schema, List<Column> omitted, WriteOptions options) {
        Set<Integer> values = omitted.stream()
                .filter(column -> !column.isRenewed() && !column.isGenerated())
                .map(Column::id)
                .filter(id -> !schema.keyColumns().contains(id))
                .collect(Collectors.toSet());
        boolean primary = schema.keyModel() == KeyModel.PRIMARY;
        if (!options.partialUpdate()
                || insert.overwrite()
                || !(insert.onRepeat() instanceof Insert.Fail)
                || omitted.isEmpty()
                || !schema.keyModel().replaces()) {
            if (options.needsSequence()) {
                omitted.forEach(column -> checkMayOmit(column, schema));
            }
            return new PartialInsert(primary ? values : Set.of(), false);
        }
        for (Column column : omitted) {
            if (schema.keyColumns().contains(column.id()) && !column.isGenerated()) {
                throw ErrorCode.INVALID.error(
                        "A partial update must name every key column, and '" + column.name() + "' is missing");
            }
        }

        return new PartialInsert(
                values, options.refusesNewKeys() || omitted.stream().anyMatch(Column::lacksDefault));
    }

    /** A row with no sequence value would lose to every other, so only one that the server makes up may be left out. */
    public static void checkMayOmit(Column column, TableSchema schema) {
        if (Objects.equals(schema.sequenceColumn(), column.id())
                && !(column.defaultValue() instanceof Column.Default.CurrentTimestamp)
                && !column.isAutoIncrement()
                && !column.isGenerated()) {
            throw ErrorCode.NO_DEFAULT.error(
                    "The table has the sequence column '" + column.name() + "', which every write must give");
        }
    }

    /** Whether the column needs a {@link #filler}. */
    boolean fills(Column column) {
        return storedKeysOnly && kept.contains(column.id()) && column.lacksDefault();
    }

    /** Any value of the column's type. No query sees it, since every key has a stored row whose value wins. */
    public static Value filler(Column column) {
        TypeKind kind = column.type().kind();
        if (kind.isComposite()) {
            return column.type().declaration().empty(column.type());
        }
        String text = kind.hasDate() ? "2000-01-01" : kind.isText() || kind.isBinary() ? "" : "0";
        return column.assignment(ZoneOffset.UTC).convert(text.equals("0") ? Value.of(0) : Value.of(text), 1);
    }
}
