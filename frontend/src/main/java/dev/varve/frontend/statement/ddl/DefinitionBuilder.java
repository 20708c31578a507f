package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Collation;
import dev.varve.frontend.base.config.Charsets;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.statement.CreateTable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a CREATE TABLE statement on its own, and turns it into a definition. */
final class DefinitionBuilder {

    private final CreateTable statement;
    private final List<Column> selected;
    private final CatalogView view;
    private final Planner planner;
    private final Planning context;
    private final Consumer<String> warnings;
    private final CreateTable.@Nullable Key key;
    private final KeyModel model;
    private final Partitioning partitioning;
    private final Map<String, Column> columns = new LinkedHashMap<>();

    /** {@code selected} describes the columns of the statement's query, if it has one. */
    DefinitionBuilder(
            CreateTable statement,
            List<Column> selected,
            CatalogView view,
            Planner planner,
            Planning context,
            Consumer<String> warnings) {
        this.planner = planner;
        if (statement.keys().size() > 1) {
            throw ErrorCode.MULTIPLE_PRIMARY_KEYS.error("Multiple primary key defined for table '"
                    + statement.table().name() + "'");
        }
        this.statement = statement;
        this.selected = selected;
        this.view = view;
        this.context = context;
        this.warnings = warnings;
        this.key = statement.keys().isEmpty()
                ? impliedKey(statement)
                : statement.keys().get(0);
        this.model = key == null ? KeyModel.DUPLICATE : key.model();
        CreateTable.PartitionBy partitionBy = statement.partitionBy();
        this.partitioning = partitionBy == null ? new Partitioning.None() : partitionBy.partitioning();
    }

    /** As in Doris and StarRocks, columns that say how they merge make the others an AGGREGATE KEY. */
    private static CreateTable.@Nullable Key impliedKey(CreateTable statement) {
        List<String> plain = statement.columns().stream()
                .takeWhile(column -> column.merge() == null)
                .map(CreateTable.ColumnSpec::name)
                .toList();
        return plain.isEmpty() || plain.size() == statement.columns().size()
                ? null
                : new CreateTable.Key(KeyModel.AGGREGATE, plain);
    }

    /** The collation of the text columns that name none. */
    static Collation collation(CreateTable statement, CatalogView view, Consumer<String> warnings) {
        Database database = view.snapshot().databases().get(view.databaseOf(statement.table()));
        return Charsets.declared(statement.text(), database == null ? Collation.BYTES : database.collation(), warnings);
    }

    TableDefinition build() {

        checkEngine();
        Collation collation = collation(statement, view, warnings);
        addColumns(collation);
        List<Column> keyColumns = resolve(key == null ? List.of() : key.columns(), this::unknownKeyColumn);
        CreateTable.PartitionBy partitionBy = statement.partitionBy();

        CreateTable.DistributedBy distributedBy = statement.distributedBy();
        List<Column> hashColumns = resolve(
                distributedBy == null ? List.of() : distributedBy.columns(), name -> unknown(name, "DISTRIBUTED BY"));
        List<Column> orderBy = resolve(statement.orderBy(), name -> unknown(name, "ORDER BY"));

        Stream.concat(hashColumns.stream(), orderBy.stream())
                .filter(column ->
                        column.type().kind().isNested() || column.type().kind().isSketch())
                .findFirst()
                .ifPresent(column -> {
                    throw ErrorCode.INVALID.error("The " + column.type().kind() + " column '" + column.name()
                            + "' cannot distribute or order a table");
                });
        if (model != KeyModel.DUPLICATE) {

            requireInKey(hashColumns, keyColumns, "distribution");
        }

        Integer buckets = distributedBy == null ? null : distributedBy.buckets();
        if (buckets != null && buckets <= 0) {
            throw ErrorCode.INVALID.error("BUCKETS must be positive, or AUTO");
        }
        TableSchema whole = new TableSchema(
                1,
                List.copyOf(columns.values()),
                model,
                ids(keyColumns),
                null,
                ids(orderBy.isEmpty() ? keyColumns : orderBy),
                List.of(),
                ids(hashColumns),
                TableSchema.Compression.LZ4);
        TableSchema schema = PartitionKeys.declared(
                whole, partitionBy, PartitionKeys.zone(statement.properties()).orElse(context.zone()), planner);
        ColumnBuilder.checkNumbered(schema.columns());
        Constraints constraints = new Constraints(
                view.databaseOf(statement.table()), statement.table().name(), List.of(), List.of(), context, warnings);
        statement.indexes().forEach(index -> constraints.add(index, schema));
        statement.constraints().forEach(constraint -> constraints.add(constraint, schema));
        constraints.fitPrefixes(schema);
        TableDefinition bare = new TableDefinition(
                schema,
                partitioning,
                key != null,
                distributedBy == null ? null : new TableDefinition.Distribution(buckets),
                !orderBy.isEmpty(),
                constraints.indexes(),
                List.of(),
                statement.comment(),
                constraints.constraints(),
                collation,
                Math.max(1, statement.firstNumber()));
        return TableProperties.apply(
                bare,
                statement.properties().stream()
                        .filter(property -> !PartitionKeys.isZone(property))
                        .toList(),
                warnings);
    }

    private void checkEngine() {
        String engine = statement.engine();
        if (engine != null) {
            checkEngine(engine, warnings);
        }
    }

    /** These engines only say how MySQL or MariaDB stores the same rows. */
    static void checkEngine(String engine, Consumer<String> warnings) {
        if (engine.matches("(?i)MyISAM|Aria|MEMORY")) {
            warnings.accept("ENGINE=" + engine + " has no effect in Varve");
        } else if (!engine.equalsIgnoreCase("OLAP") && !engine.equalsIgnoreCase("InnoDB")) {
            throw VarveException.notSupported("ENGINE=" + engine);
        }
    }

    /** As in MySQL, a query's columns come last, and a declared column with one's name says what that one is. */
    private void addColumns(Collation collation) {
        ColumnBuilder builder =
                new ColumnBuilder(model, BareDatetime.keepsFraction(statement), collation, context, warnings);
        Set<String> selectedNames =
                selected.stream().map(column -> fold(column.name())).collect(Collectors.toSet());
        Map<String, CreateTable.ColumnSpec> overriding = new HashMap<>();
        for (CreateTable.ColumnSpec spec : statement.columns()) {
            if (!selectedNames.contains(fold(spec.name())) || overriding.putIfAbsent(fold(spec.name()), spec) != null) {
                add(builder.build(columns.size() + 1, spec, inKey(spec.name())));
            }
        }
        for (Column column : selected) {
            CreateTable.ColumnSpec spec = overriding.get(fold(column.name()));
            add(
                    spec != null
                            ? builder.build(columns.size() + 1, spec, inKey(column.name()))
                            : builder.adopt(columns.size() + 1, column, inKey(column.name())));
        }
        if (columns.isEmpty()) {
            throw ErrorCode.INVALID.error("A table must have at least 1 column");
        }
        TableProperties.hiddenSequence(statement.properties(), columns.size() + 1)
                .ifPresent(this::add);
    }

    private boolean inKey(String column) {
        return key != null && key.columns().stream().anyMatch(column::equalsIgnoreCase);
    }

    private void add(Column column) {
        ColumnBuilder.checkCount(columns.size() + 1);
        if (columns.putIfAbsent(fold(column.name()), column) != null) {
            throw ErrorCode.DUPLICATE_COLUMN.error("Duplicate column name '" + column.name() + "'");
        }
    }

    static void requireInKey(List<Column> used, List<Column> keyColumns, String role) {
        for (Column column : used) {
            if (!keyColumns.contains(column)) {
                throw ErrorCode.PARTITION_COLUMN_NOT_IN_KEY.error(
                        "The key must include the " + role + " column '" + column.name() + "'");
            }
        }
    }

    private List<Column> resolve(List<String> names, Function<String, VarveException> ifUnknown) {
        Set<Column> found = new LinkedHashSet<>();
        for (String name : names) {
            Column column = columns.get(fold(name));
            if (column == null) {
                throw ifUnknown.apply(name);
            }
            if (!found.add(column)) {
                throw ErrorCode.DUPLICATE_COLUMN.error("Duplicate column name '" + name + "'");
            }
        }
        return List.copyOf(found);
    }

    private VarveException unknownKeyColumn(String name) {
        return ErrorCode.UNKNOWN_KEY_COLUMN.error("Key column '" + name + "' doesn't exist in table");
    }

    private static VarveException unknown(String name, String clause) {
        return ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in '" + clause + "'");
    }

    private static List<Integer> ids(List<Column> columns) {
        return columns.stream().map(Column::id).toList();
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
