package dev.varve.frontend.system;

import static java.util.Objects.requireNonNull;

import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.frontend.catalog.Names;
import dev.varve.frontend.config.Charsets;
import dev.varve.frontend.ddl.DdlPrinter;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.statement.Show;
import dev.varve.optimizer.statement.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The SHOW statements that describe databases, tables and partitions. */
record CatalogListings(Show show, StatementContext context) {
    MemoryTable databases() {
        return new TableBuilder<String>()
                .text(withPattern("Database"), name -> name)
                .build(schema().databaseNames());
    }

    MemoryTable tables() {
        String database = context.databaseOr(show.database());
        boolean system = Names.isInformationSchema(database);
        TableBuilder<String> columns =
                new TableBuilder<String>().text(withPattern("Tables_in_" + database), name -> name);
        if (show.full()) {
            columns.always(system ? "SYSTEM VIEW" : "BASE TABLE", "Table_type");
        }
        return columns.build(
                system
                        ? InformationSchema.tableNames()
                        : context.snapshot().database(database).tables().keySet().stream());
    }

    MemoryTable tableStatus() {
        String database = context.databaseOr(show.database());
        return schema().status(
                        new TableBuilder<Table>().text("Name", Table::name),
                        List.of(
                                "Engine",
                                "Version",
                                "Row_format",
                                "Rows",
                                "Avg_row_length",
                                "Data_length",
                                "Max_data_length",
                                "Index_length",
                                "Data_free",
                                "Auto_increment",
                                "Create_time",
                                "Update_time",
                                "Check_time",
                                "Collation",
                                "Checksum",
                                "Create_options",
                                "Comment"))
                .build(
                        Names.isInformationSchema(database)
                                ? Stream.of()
                                : context.snapshot().database(database).tables().values().stream());
    }

    MemoryTable columns() {
        TableBuilder<ColumnInfo> columns =
                new TableBuilder<ColumnInfo>().text("Field", ColumnInfo::name).text("Type", ColumnInfo::type);
        if (show.full()) {
            columns.text("Collation", info -> info.ifText(Charsets.COLLATION));
        }
        columns.text("Null", ColumnInfo::nullable)
                .text("Key", ColumnInfo::key)
                .text("Default", info -> DdlPrinter.defaultText(info.column(), context.zone()))
                .text("Extra", ColumnInfo::extra);
        if (show.full()) {
            columns.always("select,insert", "Privileges")
                    .text("Comment", info -> info.column().comment());
        }
        return columns.build(ColumnInfo.of(table()));
    }

    MemoryTable keys() {
        return new TableBuilder<ColumnInfo>()
                .text("Table", info -> info.table().name())
                .number("Non_unique", info -> 0)
                .always("PRIMARY", "Key_name")
                .number("Seq_in_index", ColumnInfo::position)
                .text("Column_name", ColumnInfo::name)
                .always("A", "Collation")
                .number("Cardinality", info -> info.table().partitions().rows())
                .number("Sub_part", info -> null)
                .always(null, "Packed")
                .text("Null", info -> info.column().nullable() ? "YES" : "")
                .always("BTREE", "Index_type")
                .always("", "Comment", "Index_comment")
                .always("YES", "Visible")
                .always(null, "Expression")
                .build(ColumnInfo.ofPrimaryKey(table()));
    }

    MemoryTable partitions() {
        Table table = table();
        TableDefinition.Distribution distribution = table.definition().distribution();
        int buckets = Objects.requireNonNullElse(distribution == null ? null : distribution.buckets(), 1);
        List<Integer> hashed = table.schema().hashColumns();
        return new TableBuilder<PartitionInfo>()
                .number("PartitionId", info -> info.partition().id())
                .text("PartitionName", info -> info.partition().name())
                .number("VisibleVersion", info -> info.partition().version())
                .time("VisibleVersionTime", context.zone(), info -> info.partition()
                        .updated())
                .always("NORMAL", "State")
                .text("PartitionKey", info -> info.columns(table.schema().partitionColumns()))
                .text("Range", PartitionInfo::description)
                .text("DistributionKey", info -> hashed.isEmpty() ? "RANDOM" : info.columns(hashed))
                .number("Buckets", info -> buckets)
                .number("ReplicationNum", info -> 1)
                .always(table.definition().property("storage_medium").orElse("HDD"), "StorageMedium")
                .always(null, "CooldownTime")
                .always("", "RemoteStoragePolicy")
                .always(null, "LastConsistencyCheckTime")
                .text("DataSize", info -> size(info.bytes()))
                .always("false", "IsInMemory")
                .always("tag.location.default: 1", "ReplicaAllocation")
                .always("true", "IsMutable")
                .number("RowCount", PartitionInfo::rows)
                .build(PartitionInfo.of(table));
    }

    MemoryTable createTable() {
        return new TableBuilder<Table>()
                .text("Table", Table::name)
                .longText("Create Table", table -> new DdlPrinter(table, context.zone()).print())
                .build(Stream.of(table()));
    }

    MemoryTable createDatabase() {
        return new TableBuilder<String>()
                .text("Database", name -> name)
                .text(
                        "Create Database",
                        name -> "CREATE DATABASE " + (show.full() ? "IF NOT EXISTS " : "") + DdlPrinter.name(name)
                                + " DEFAULT CHARACTER SET " + Charsets.CHARSET + " COLLATE " + Charsets.COLLATION)
                .build(Stream.of(context.snapshot()
                        .database(context.databaseOr(show.database()))
                        .name()));
    }

    /** The subject. A system table is described as an empty table with its columns. */
    private Table table() {
        TableName name = requireNonNull(show.table());
        String database = context.databaseOr(show.database() != null ? show.database() : name.database());
        MemoryTable system = Names.isInformationSchema(database)
                ? context.systemTable(name.name()).orElse(null)
                : null;
        if (system == null) {
            return context.snapshot().table(database, name.name());
        }
        List<Column> columns = IntStream.range(0, system.columns().size())
                .mapToObj(i -> Column.of(
                        i,
                        system.columns().get(i).label(),
                        system.columns().get(i).type(),
                        true))
                .toList();
        TableSchema schema = new TableSchema(
                1,
                columns,
                KeyModel.DUPLICATE,
                List.of(),
                null,
                List.of(),
                List.of(),
                List.of(),
                TableSchema.Compression.NONE);
        return new Table(
                0,
                database,
                name.name(),
                context.now(),
                new TableDefinition(schema, new Partitioning.None(), false, null, false, List.of(), List.of(), ""),
                Partitions.EMPTY);
    }

    private InformationSchema schema() {
        return new InformationSchema(context.snapshot(), context.zone());
    }

    private String withPattern(String label) {
        return show.like() == null ? label : label + " (" + show.like() + ")";
    }

    private static String size(long bytes) {
        List<String> units = List.of("B", "KB", "MB", "GB", "TB");
        int unit = Math.min(units.size() - 1, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        return String.format(Locale.ROOT, "%.3f %s", bytes / Math.pow(1024, unit), units.get(unit));
    }
}
