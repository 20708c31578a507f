package dev.varve.optimizer.statement;

import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.type.TypeName;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.TableDefinition.Index;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * CREATE TABLE, in the syntax of Doris, StarRocks or MySQL.
 *
 * @param keys every key written: the clause after the columns, and as {@link KeyModel#CHECKED} each PRIMARY KEY inside
 *     the parentheses or on a column
 * @param indexes INDEX and plain KEY items
 * @param firstNumber of the AUTO_INCREMENT column; 0 if none was given
 * @param query of CREATE TABLE ... AS
 */
public record CreateTable(
        TableName table,
        boolean ifNotExists,
        List<ColumnSpec> columns,
        List<Key> keys,
        List<Index> indexes,
        List<Constraint> constraints,
        long firstNumber,

        @Nullable String engine,
        Ddl.TextOptions text,
        String comment,
        @Nullable PartitionBy partitionBy,
        @Nullable DistributedBy distributedBy,
        List<String> orderBy,
        List<Property> properties,
        List<Materializing.Rollup> rollups,
        @Nullable Query query)
        implements Ddl {
    /**
     * A column as written.
     *
     * @param nullable null when neither NULL nor NOT NULL was written
     * @param defaultValue a constant here is the literal, not yet converted
     * @param onUpdate the precision in ON UPDATE CURRENT_TIMESTAMP, if that was written
     */
    public record ColumnSpec(
            String name,
            TypeName type,
            Column.@Nullable Merge merge,
            @Nullable Boolean nullable,
            Column.Default defaultValue,
            OptionalInt onUpdate,
            Ddl.TextOptions text,
            String comment) {}

    public record Key(KeyModel model, List<String> columns) {}

    public record PartitionBy(Partitioning partitioning, List<Operand> operands, List<PartitionSpec> partitions) {}

    /** An expression as it was written. {@code column} is null unless it is only a column's name. */
    public record Operand(String sql, @Nullable String column) {}

    /** No columns is RANDOM; a null count is {@code auto} or left out. */
    public record DistributedBy(
            List<String> columns, @Nullable Integer buckets, boolean auto) {}

    public CreateTable named(TableName other) {
        return new CreateTable(
                other,
                ifNotExists,
                columns,
                keys,
                indexes,
                constraints,
                firstNumber,
                engine,
                text,
                comment,
                partitionBy,
                distributedBy,
                orderBy,
                properties,
                rollups,
                query);
    }
}
