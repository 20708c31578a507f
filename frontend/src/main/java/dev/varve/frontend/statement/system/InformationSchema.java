package dev.varve.frontend.statement.system;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Collation;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.config.Charsets;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.ddl.DdlPrinter;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.parse.Keywords;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Privilege;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables of information_schema, with MySQL's columns, computed when they are asked for from the part of a snapshot that the account sees. */
public record InformationSchema(Request request, Views views, CatalogSnapshot snapshot, ZoneId zone) {
    private static final String CATALOG = "def";

    private static final SortedMap<String, Function<InformationSchema, MemoryTable>> TABLES =
            new TreeMap<>(Map.ofEntries(
                    Map.entry("SCHEMATA", InformationSchema::schemata),
                    Map.entry("TABLES", InformationSchema::tables),
                    Map.entry("COLUMNS", InformationSchema::columns),
                    Map.entry("PARTITIONS", InformationSchema::partitions),
                    Map.entry("PARTITIONS_META", InformationSchema::partitionsMeta),
                    Map.entry("PARTITION_BOUNDS", InformationSchema::partitionBounds),
                    Map.entry("MATERIALIZED_VIEWS", schema -> new ViewListing(schema.views.planner(), schema.request)
                            .all()),
                    Map.entry("VIEWS", InformationSchema::viewList),
                    Map.entry("EVENTS", schema -> new EventTables(schema.request).events()),
                    Map.entry("TASKS", schema -> new TaskTables(schema.request).tasks()),
                    Map.entry("TASK_RUNS", schema -> new TaskTables(schema.request).taskRuns()),
                    Map.entry("INSERT_JOBS", schema -> new TaskTables(schema.request).insertJobs()),
                    Map.entry("INSERT_TASKS", schema -> new TaskTables(schema.request).insertTasks()),
                    Map.entry("PIPES", schema -> new PipeTables(schema.request).pipes()),
                    Map.entry("PIPE_FILES", schema -> new PipeTables(schema.request).files()),
                    Map.entry("ROUTINE_LOAD_JOBS", schema -> new RoutineTables(schema.request).jobs()),
                    Map.entry("ROUTINE_LOAD_ERRORS", schema -> new RoutineTables(schema.request).errors()),
                    Map.entry(
                            "USER_PRIVILEGES",
                            schema -> new PrivilegeTables(schema.request.view().access()).at(Privilege.Depth.SERVER)),
                    Map.entry(
                            "SCHEMA_PRIVILEGES",
                            schema -> new PrivilegeTables(schema.request.view().access()).at(Privilege.Depth.DATABASE)),
                    Map.entry(
                            "TABLE_PRIVILEGES",
                            schema -> new PrivilegeTables(schema.request.view().access()).at(Privilege.Depth.TABLE)),
                    Map.entry(
                            "COLUMN_PRIVILEGES",
                            schema -> new PrivilegeTables(schema.request.view().access()).at(Privilege.Depth.COLUMN)),
                    Map.entry(
                            "USER_LIMITS",
                            schema -> new PrivilegeTables(schema.request.view().access()).limits()),
                    Map.entry("TABLE_PROPERTIES", InformationSchema::properties),
                    Map.entry("TABLES_CONFIG", schema -> new KeyTables(schema.snapshot).config()),
                    Map.entry("STATISTICS", schema -> new KeyTables(schema.snapshot).statistics()),
                    Map.entry("KEY_COLUMN_USAGE", schema -> new KeyTables(schema.snapshot).columnUsage()),
                    Map.entry("TABLE_CONSTRAINTS", schema -> new KeyTables(schema.snapshot).constraints()),
                    Map.entry("REFERENTIAL_CONSTRAINTS", schema -> new KeyTables(schema.snapshot).references()),
                    Map.entry("CHECK_CONSTRAINTS", schema -> new KeyTables(schema.snapshot).checks()),
                    Map.entry("KEYWORDS", schema -> new TableBuilder<String>()
                            .text("WORD", word -> word)
                            .number("RESERVED", word -> 1)
                            .build(Keywords.RESERVED.stream().sorted())),
                    Map.entry(
                            "COLLATIONS",
                            schema -> CollationInfo.collations(
                                    "COLLATION_NAME",
                                    "CHARACTER_SET_NAME",
                                    "ID",
                                    "IS_DEFAULT",
                                    "IS_COMPILED",
                                    "SORTLEN",
                                    "PAD_ATTRIBUTE")),
                    Map.entry("COLLATION_CHARACTER_SET_APPLICABILITY", schema -> CollationInfo.applicability()),
                    Map.entry(
                            "CHARACTER_SETS",
                            schema -> CollationInfo.characterSets(
                                    "CHARACTER_SET_NAME", "DEFAULT_COLLATE_NAME", "DESCRIPTION", "MAXLEN"))));

    InformationSchema(Request request, Views views) {
        this(request, views, request.view().visible(), request.planning().zone());
    }

    static Stream<String> tableNames() {
        return Stream.of(
                        TABLES.keySet().stream(),
                        EmptyTables.names(),
                        ServerTables.names(),
                        HistoryTables.names(),
                        Stream.of(JobTable.NAME))
                .flatMap(names -> names)
                .sorted();
    }

    public Optional<MemoryTable> table(String name) {
        String key = name.toUpperCase(Locale.ROOT);
        return Optional.ofNullable(TABLES.get(key))
                .map(table -> table.apply(this))
                .or(() -> EmptyTables.table(key));
    }

    Stream<String> databaseNames() {
        return Stream.concat(Stream.of(Names.INFORMATION_SCHEMA), snapshot.databases().keySet().stream())
                .sorted();
    }

    private static <T> TableBuilder<T> about(Function<T, Table> table) {
        return new TableBuilder<T>()
                .always(CATALOG, "TABLE_CATALOG")
                .text("TABLE_SCHEMA", item -> table.apply(item).database())
                .text("TABLE_NAME", item -> table.apply(item).name());
    }

    private Collation collationOf(String database) {
        return Optional.ofNullable(snapshot.databases().get(database))
                .map(Database::collation)
                .orElse(Collation.BYTES);
    }

    private MemoryTable schemata() {
        return new TableBuilder<String>()
                .always(CATALOG, "CATALOG_NAME")
                .text("SCHEMA_NAME", name -> name)
                .text("DEFAULT_CHARACTER_SET_NAME", name -> collationOf(name).charset())
                .text("DEFAULT_COLLATION_NAME", name -> collationOf(name).sql())
                .always(null, "SQL_PATH")
                .always("NO", "DEFAULT_ENCRYPTION")
                .build(databaseNames());
    }

    private MemoryTable tables() {
        return status(
                        InformationSchema.<Table>about(table -> table).text("TABLE_TYPE", InformationSchema::type),
                        List.of(
                                "ENGINE",
                                "VERSION",
                                "ROW_FORMAT",
                                "TABLE_ROWS",
                                "AVG_ROW_LENGTH",
                                "DATA_LENGTH",
                                "MAX_DATA_LENGTH",
                                "INDEX_LENGTH",
                                "DATA_FREE",
                                "AUTO_INCREMENT",
                                "CREATE_TIME",
                                "UPDATE_TIME",
                                "CHECK_TIME",
                                "TABLE_COLLATION",
                                "CHECKSUM",
                                "CREATE_OPTIONS",
                                "TABLE_COMMENT"))
                .build(withViews(view -> List.of()));
    }

    static String type(Table table) {
        return Shells.isShell(table) ? "VIEW" : "BASE TABLE";
    }

    private Stream<Table> withViews(Function<View, List<ResultColumn>> columns) {
        return snapshot.databases().values().stream().flatMap(database -> Shells.withViews(database, columns));
    }

    /** One view that no longer works must not hide every other table's columns. */
    private List<ResultColumn> columnsUnlessBroken(View view) {
        try {
            return views.columnsOf(view);
        } catch (VarveException broken) {
            request.warnings().failUnless(broken.code().kind() == ErrorCode.Kind.USER, broken);
            return List.of();
        }
    }

    private MemoryTable viewList() {
        return new TableBuilder<View>()
                .always(CATALOG, "TABLE_CATALOG")
                .text("TABLE_SCHEMA", View::database)
                .text("TABLE_NAME", View::name)
                .longText(
                        "VIEW_DEFINITION",
                        view -> request.view().access().seesDefinition(view) ? views.queryOf(view) : "")
                .always("NONE", "CHECK_OPTION")
                .always("NO", "IS_UPDATABLE")
                .text(
                        "DEFINER",
                        view -> view.definer().user() + "@" + view.definer().host())
                .text("SECURITY_TYPE", view -> view.asInvoker() ? "INVOKER" : "DEFINER")
                .always(Charsets.CHARSET, "CHARACTER_SET_CLIENT")
                .text("COLLATION_CONNECTION", view -> view.collation().sql())
                .build(snapshot.databases().values().stream().flatMap(database -> database.views().values().stream()));
    }

    /** The columns that TABLES shares with SHOW TABLE STATUS, under the names that each gives them. */
    TableBuilder<Table> status(TableBuilder<Table> first, List<String> labels) {
        Iterator<String> label = labels.iterator();
        return first.nullFor(Shells::isShell)
                .always("InnoDB", label.next())
                .number(label.next(), table -> 10)
                .always("Compressed", label.next())
                .number(label.next(), table -> table.partitions().rows())
                .number(
                        label.next(),
                        table -> table.partitions().bytes()
                                / Math.max(1, table.partitions().rows()))
                .number(label.next(), table -> table.partitions().bytes())
                .number(label.next(), table -> 0)
                .number(label.next(), table -> 0)
                .number(label.next(), table -> 0)
                .number(label.next(), table -> table.schema()
                        .autoIncrement()
                        .map(column -> table.definition().nextNumber())
                        .orElse(null))
                .time(label.next(), zone, Table::created)
                .time(label.next(), zone, table -> table.partitions().all().stream()
                        .map(Partition::updated)
                        .max(Comparator.naturalOrder())
                        .orElse(null))
                .time(label.next(), zone, table -> null)
                .text(label.next(), table -> table.definition().collation().sql())
                .number(label.next(), table -> null)
                .text(label.next(), table -> table.isPartitioned() ? "partitioned" : "")
                .nullFor(table -> false)
                .text(
                        label.next(),
                        table -> Shells.isShell(table)
                                ? "VIEW"
                                : table.definition().comment());
    }

    private MemoryTable columns() {
        return about(ColumnInfo::table)
                .text("COLUMN_NAME", ColumnInfo::name)
                .number("ORDINAL_POSITION", ColumnInfo::position)
                .text("COLUMN_DEFAULT", info -> DdlPrinter.defaultText(info.column(), zone))
                .text("IS_NULLABLE", ColumnInfo::nullable)
                .text("DATA_TYPE", ColumnInfo::typeName)
                .number("CHARACTER_MAXIMUM_LENGTH", ColumnInfo::length)
                .number("CHARACTER_OCTET_LENGTH", ColumnInfo::octets)
                .number("NUMERIC_PRECISION", ColumnInfo::precision)
                .number("NUMERIC_SCALE", ColumnInfo::scale)
                .number("DATETIME_PRECISION", ColumnInfo::timePrecision)
                .text("CHARACTER_SET_NAME", ColumnInfo::charset)
                .text("COLLATION_NAME", ColumnInfo::collation)
                .text("COLUMN_TYPE", ColumnInfo::type)
                .text("COLUMN_KEY", ColumnInfo::key)
                .text("EXTRA", ColumnInfo::extra)
                .text("PRIVILEGES", info -> info.privileges(request.view().access()))
                .text("COLUMN_COMMENT", info -> info.column().comment())
                .longText("GENERATION_EXPRESSION", ColumnInfo::generation)
                .number("SRS_ID", info -> null)
                .number("COLUMN_SIZE", ColumnInfo::size)
                .number("DECIMAL_DIGITS", ColumnInfo::fractionDigits)
                .build(withViews(this::columnsUnlessBroken)
                        .map(request.view().access()::visible)
                        .flatMap(ColumnInfo::of));
    }

    private MemoryTable partitions() {
        return about(PartitionInfo::table)
                .text(
                        "PARTITION_NAME",
                        info -> info.ifPartitioned(info.partition().name()))
                .always(null, "SUBPARTITION_NAME")
                .number("PARTITION_ORDINAL_POSITION", info -> info.ifPartitioned(info.position()))
                .number("SUBPARTITION_ORDINAL_POSITION", info -> null)
                .text("PARTITION_METHOD", info -> info.ifPartitioned(info.method()))
                .always(null, "SUBPARTITION_METHOD")
                .text("PARTITION_EXPRESSION", info -> info.ifPartitioned(info.key()))
                .always(null, "SUBPARTITION_EXPRESSION")
                .text("PARTITION_DESCRIPTION", info -> info.ifPartitioned(info.description()))
                .number("TABLE_ROWS", PartitionInfo::rows)
                .number("AVG_ROW_LENGTH", info -> info.bytes() / Math.max(1, info.rows()))
                .number("DATA_LENGTH", PartitionInfo::bytes)
                .number("MAX_DATA_LENGTH", info -> 0)
                .number("INDEX_LENGTH", info -> 0)
                .number("DATA_FREE", info -> 0)
                .time("CREATE_TIME", zone, info -> info.table().created())
                .time("UPDATE_TIME", zone, info -> info.partition().updated())
                .time("CHECK_TIME", zone, info -> null)
                .number("CHECKSUM", info -> null)
                .always("", "PARTITION_COMMENT", "NODEGROUP")
                .always(null, "TABLESPACE_NAME")
                .build(snapshot.tables().flatMap(PartitionInfo::of));
    }

    /** For programs, which cannot take PARTITION_DESCRIPTION apart: its strings have no quotes. */
    /** StarRocks' table, with the columns that have a meaning here. */
    private MemoryTable partitionsMeta() {
        return new TableBuilder<PartitionInfo>()
                .text("DB_NAME", info -> info.table().database())
                .text("TABLE_NAME", info -> info.table().name())
                .text("PARTITION_NAME", info -> info.partition().name())
                .number("PARTITION_ID", info -> info.partition().id())
                .number("VISIBLE_VERSION", info -> info.partition().version())
                .time("VISIBLE_VERSION_TIME", zone, info -> info.partition().updated())
                .text("PARTITION_KEY", PartitionInfo::key)
                .text("PARTITION_VALUE", PartitionInfo::description)
                .number("DATA_SIZE", PartitionInfo::bytes)
                .number("ROW_COUNT", PartitionInfo::rows)
                .build(snapshot.tables().flatMap(PartitionInfo::of));
    }

    private MemoryTable partitionBounds() {
        return about((BoundInfo info) -> info.partition().table())
                .text("PARTITION_NAME", info -> info.partition().partition().name())
                .number("PARTITION_ORDINAL_POSITION", info -> info.partition().position())
                .number("TABLE_ROWS", info -> info.partition().rows())
                .number("DATA_LENGTH", info -> info.partition().bytes())
                .text("BOUND", BoundInfo::bound)
                .number("TUPLE_POSITION", info -> info.tuplePosition() + 1)
                .number("COLUMN_POSITION", info -> info.column().position())
                .text("COLUMN_NAME", info -> info.column().name())
                .text("COLUMN_TYPE", info -> info.column().type())
                .longText("COLUMN_VALUE", BoundInfo::value)
                .build(snapshot.tables().flatMap(PartitionInfo::of).flatMap(BoundInfo::of));
    }

    private MemoryTable properties() {
        record Item(Table table, TableDefinition.Property property) {}
        return new TableBuilder<Item>()
                .text("TABLE_SCHEMA", item -> item.table().database())
                .text("TABLE_NAME", item -> item.table().name())
                .text("PROPERTY_NAME", item -> item.property().name())
                .text("PROPERTY_VALUE", item -> item.property().value())
                .build(snapshot.tables().flatMap(table -> table.definition().properties().stream()
                        .map(property -> new Item(table, property))));
    }
}
