package dev.varve.frontend.statement.system;

import static java.util.Objects.requireNonNull;

import dev.varve.api.table.TableSchema;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Table;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of information_schema about keys and constraints. */
record KeyTables(CatalogSnapshot snapshot) {
    private static final String CATALOG = "def";

    /** A table's primary key is listed as if it were a UNIQUE of that name. */
    private record Item(Table table, Constraint constraint, boolean primary) {
        String type() {
            return primary
                    ? "PRIMARY KEY"
                    : constraint instanceof Constraint.Unique
                            ? "UNIQUE"
                            : constraint instanceof Constraint.Check ? "CHECK" : "FOREIGN KEY";
        }

        boolean isEnforced() {
            return constraint.isEnforced();
        }

        Optional<Constraint.ForeignKey> foreign() {
            return constraint instanceof Constraint.ForeignKey key ? Optional.of(key) : Optional.empty();
        }

        <T> @Nullable T ifForeign(Function<Constraint.ForeignKey, T> part) {
            return foreign().map(part).orElse(null);
        }

        @Nullable
        String parentDatabase() {
            return ifForeign(key -> Objects.requireNonNullElse(key.parent().database(), table.database()));
        }
    }

    private record Part(Item item, int index) {}

    /** StarRocks' listing of each table's model and keys. */
    MemoryTable config() {
        return new TableBuilder<Table>()
                .text("TABLE_SCHEMA", Table::database)
                .text("TABLE_NAME", Table::name)
                .always("OLAP", "TABLE_ENGINE")
                .text("TABLE_MODEL", table -> switch (table.schema().keyModel()) {
                    case DUPLICATE, CHECKED -> "DUP_KEYS";
                    case AGGREGATE -> "AGG_KEYS";
                    case UNIQUE -> "UNIQUE_KEYS";
                    case PRIMARY -> "PRIMARY_KEYS";
                })
                .text(
                        "PRIMARY_KEY",
                        table -> names(
                                table,
                                table.schema().keyModel().replaces()
                                        ? table.schema().keyColumns()
                                        : List.of()))
                .text("PARTITION_KEY", table -> names(table, table.schema().partitionColumns()))
                .text("DISTRIBUTE_KEY", table -> names(table, table.schema().hashColumns()))
                .text("SORT_KEY", table -> names(table, table.schema().sortColumns()))
                .number("TABLE_ID", Table::id)
                .build(snapshot.tables());
    }

    private static String names(Table table, List<Integer> ids) {
        return table.schema().columns(ids).stream()
                .map(column -> "`" + column.name().replace("`", "``") + "`")
                .collect(Collectors.joining(", "));
    }

    MemoryTable statistics() {
        return new TableBuilder<KeyInfo>()
                .always(CATALOG, "TABLE_CATALOG")
                .text("TABLE_SCHEMA", info -> info.table().database())
                .text("TABLE_NAME", info -> info.table().name())
                .number("NON_UNIQUE", KeyInfo::nonUnique)
                .text("INDEX_SCHEMA", info -> info.table().database())
                .text("INDEX_NAME", KeyInfo::name)
                .number("SEQ_IN_INDEX", KeyInfo::position)
                .text("COLUMN_NAME", info -> info.column().name())
                .always("A", "COLLATION")
                .number("CARDINALITY", info -> info.table().partitions().rows())
                .number("SUB_PART", KeyInfo::subPart)
                .always(null, "PACKED")
                .text("NULLABLE", KeyInfo::nullable)
                .always("BTREE", "INDEX_TYPE")
                .always("", "COMMENT", "INDEX_COMMENT")
                .always("YES", "IS_VISIBLE")
                .always(null, "EXPRESSION")
                .build(snapshot.tables().flatMap(KeyInfo::of));
    }

    MemoryTable columnUsage() {
        return about(Part::item)
                .always(CATALOG, "TABLE_CATALOG")
                .text("TABLE_SCHEMA", part -> part.item().table().database())
                .text("TABLE_NAME", part -> part.item().table().name())
                .text("COLUMN_NAME", part -> part.item().constraint().columns().get(part.index()))
                .number("ORDINAL_POSITION", part -> part.index() + 1)
                .number("POSITION_IN_UNIQUE_CONSTRAINT", part -> part.item().ifForeign(key -> part.index() + 1))
                .text("REFERENCED_TABLE_SCHEMA", part -> part.item().parentDatabase())
                .text("REFERENCED_TABLE_NAME", part -> part.item()
                        .ifForeign(key -> key.parent().name()))
                .text("REFERENCED_COLUMN_NAME", part -> part.item()
                        .ifForeign(key -> key.parentColumns().get(part.index())))
                .build(items().filter(item -> !(item.constraint() instanceof Constraint.Check))
                        .flatMap(item -> IntStream.range(
                                        0, item.constraint().columns().size())
                                .mapToObj(i -> new Part(item, i))));
    }

    MemoryTable constraints() {
        return about((Item item) -> item)
                .text("TABLE_SCHEMA", item -> item.table().database())
                .text("TABLE_NAME", item -> item.table().name())
                .text("CONSTRAINT_TYPE", Item::type)
                .text("ENFORCED", item -> item.isEnforced() ? "YES" : "NO")
                .build(items());
    }

    MemoryTable references() {
        return about((Item item) -> item)
                .always(CATALOG, "UNIQUE_CONSTRAINT_CATALOG")
                .text("UNIQUE_CONSTRAINT_SCHEMA", Item::parentDatabase)
                .text("UNIQUE_CONSTRAINT_NAME", this::parentKey)
                .always("NONE", "MATCH_OPTION")
                .text(
                        "UPDATE_RULE",
                        item -> item.ifForeign(key -> key.onUpdate().sql()))
                .text(
                        "DELETE_RULE",
                        item -> item.ifForeign(key -> key.onDelete().sql()))
                .text("TABLE_NAME", item -> item.table().name())
                .text(
                        "REFERENCED_TABLE_NAME",
                        item -> item.ifForeign(key -> key.parent().name()))
                .build(items().filter(item -> item.foreign().isPresent()));
    }

    MemoryTable checks() {
        return about((Item item) -> item)
                .longText("CHECK_CLAUSE", item -> ((Constraint.Check) item.constraint()).condition())
                .build(items().filter(item -> item.constraint() instanceof Constraint.Check));
    }

    private @Nullable String parentKey(Item child) {
        Constraint.ForeignKey key = child.foreign().orElseThrow();
        return snapshot
                .findTable(requireNonNull(child.parentDatabase()), key.parent().name())
                .stream()
                .flatMap(KeyInfo::of)
                .filter(part -> part.position() == 1
                        && part.column()
                                .name()
                                .equalsIgnoreCase(key.parentColumns().get(0)))
                .map(KeyInfo::name)
                .findFirst()
                .orElse(null);
    }

    private static <T> TableBuilder<T> about(Function<T, Item> item) {
        return new TableBuilder<T>()
                .always(CATALOG, "CONSTRAINT_CATALOG")
                .text("CONSTRAINT_SCHEMA", row -> item.apply(row).table().database())
                .text("CONSTRAINT_NAME", row -> item.apply(row).constraint().name());
    }

    private Stream<Item> items() {
        return snapshot.tables().flatMap(table -> {
            List<String> primary = KeyInfo.of(table)
                    .filter(part -> part.kind() == KeyInfo.Kind.PRIMARY)
                    .map(part -> part.column().name())
                    .toList();
            return Stream.concat(
                    primary.isEmpty()
                            ? Stream.empty()
                            : Stream.of(new Item(table, new Constraint.Unique(TableSchema.PRIMARY, primary), true)),
                    table.definition().constraints().stream().map(constraint -> new Item(table, constraint, false)));
        });
    }
}
