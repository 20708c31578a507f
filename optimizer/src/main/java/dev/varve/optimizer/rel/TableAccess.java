package dev.varve.optimizer.rel;

import dev.varve.api.query.Fragment;
import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.Table;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table a query wants. It names the table rather than holding it, so it serves any snapshot in which the
 * table has the same schema.
 *
 * @param partitions of a PARTITION clause; empty for all
 * @param condition over the schema's columns, by position
 * @param wanted if known, the only keys whose rows can change the query's answer
 * @param partitionKey the schema's partition expressions over its columns, if it has any
 * @param coverage null unless a materialized view shares the table's rows with it
 * @param past the earlier version, or the rows of files, that is read in place of the snapshot's table. No plan that has one is cached
 */
public record TableAccess(
        String database,
        String name,
        TableSchema schema,
        PartitionNames partitions,
        RexNode condition,
        List<Link> links,
        Fragment.@Nullable Keys wanted,
        List<RexNode> partitionKey,
        @Nullable Table past,
        @Nullable Coverage coverage) {
    /**
     * A row whose {@code key} equals the {@code otherKey} of no row of {@code other} cannot change the query's answer. A
     * scan may return such rows or leave them out.
     *
     * @param other has no links of its own
     */
    public record Link(RexNode key, TableAccess other, RexNode otherKey) {}

    public TableAccess(String database, String name, TableSchema schema, PartitionNames partitions, RexNode condition) {
        this(database, name, schema, partitions, condition, List.of(), null, List.of(), null, null);
    }

    public TableAccess of(List<RexNode> expressions, @Nullable Table version) {
        return new TableAccess(
                database, name, schema, partitions, condition, links, wanted, expressions, version, coverage);
    }

    public TableAccess within(Coverage share) {
        return new TableAccess(database, name, schema, partitions, condition, links, wanted, partitionKey, past, share);
    }

    public TableAccess wanting(Fragment.@Nullable Keys keys) {
        return new TableAccess(
                database, name, schema, partitions, condition, links, keys, partitionKey, past, coverage);
    }

    public Table table(CatalogSnapshot snapshot) {
        return past != null
                ? past
                : snapshot.findWithStores(database, name).orElseGet(() -> snapshot.table(database, name));
    }

    /** This access, with a shuttle applied to every expression that it holds. */
    public TableAccess map(RexShuttle shuttle) {
        List<Link> mapped = links.stream()
                .map(link -> new Link(
                        link.key().accept(shuttle),
                        link.other().map(shuttle),
                        link.otherKey().accept(shuttle)))
                .toList();
        return new TableAccess(
                database,
                name,
                schema,
                partitions,
                condition.accept(shuttle),
                mapped,
                wanted,
                partitionKey,
                past,
                coverage);
    }

    public TableAccess withCondition(RexNode replacement) {
        return new TableAccess(
                database, name, schema, partitions, replacement, links, wanted, partitionKey, past, coverage);
    }

    public TableAccess linked(Link link) {
        List<Link> all =
                Stream.concat(links.stream(), Stream.of(link)).distinct().toList();
        return new TableAccess(
                database, name, schema, partitions, condition, all, wanted, partitionKey, past, coverage);
    }

    public TableAccess unlinked() {
        return links.isEmpty()
                ? this
                : new TableAccess(
                        database, name, schema, partitions, condition, List.of(), wanted, partitionKey, past, coverage);
    }
}
