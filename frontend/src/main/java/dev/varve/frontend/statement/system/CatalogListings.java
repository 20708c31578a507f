package dev.varve.frontend.statement.system;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.config.Charsets;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.version.VersionLog;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.ddl.DdlPrinter;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Show;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The SHOW statements that describe databases, tables and partitions. */
record CatalogListings(Show show, Request request, Views views) {
    MemoryTable databases() {
        return new TableBuilder<String>()
                .text(withPattern("Database"), name -> name)
                .build(schema().databaseNames());
    }

    MemoryTable tables() {
        String database = request.view().databaseOr(show.database());
        boolean system = Names.isInformationSchema(database);
        TableBuilder<Table> columns = new TableBuilder<Table>().text(withPattern("Tables_in_" + database), Table::name);
        if (show.full()) {
            columns.text("Table_type", table -> system ? "SYSTEM VIEW" : InformationSchema.type(table));
        }
        return columns.build(
                system
                        ? InformationSchema.tableNames()
                                .map(name -> Shells.of(
                                        database, name, request.planning().now(), List.of()))
                        : Shells.withViews(database(), view -> List.of()));
    }

    MemoryTable tableStatus() {
        String database = request.view().databaseOr(show.database());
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
                                : Shells.withViews(database(), view -> List.of()));
    }

    MemoryTable columns() {
        TableBuilder<ColumnInfo> columns =
                new TableBuilder<ColumnInfo>().text("Field", ColumnInfo::name).text("Type", ColumnInfo::type);
        if (show.full()) {
            columns.text("Collation", ColumnInfo::collation);
        }
        columns.text("Null", ColumnInfo::nullable)
                .text("Key", ColumnInfo::key)
                .text(
                        "Default",
                        info -> DdlPrinter.defaultText(
                                info.column(), request.planning().zone()))
                .text("Extra", ColumnInfo::extra);
        if (show.full()) {
            columns.text("Privileges", info -> info.privileges(request.view().access()))
                    .text("Comment", info -> info.column().comment());
        }
        return columns.build(ColumnInfo.of(visibleTable()));
    }

    MemoryTable keys() {
        return new TableBuilder<KeyInfo>()
                .text("Table", info -> info.table().name())
                .number("Non_unique", KeyInfo::nonUnique)
                .text("Key_name", KeyInfo::name)
                .number("Seq_in_index", KeyInfo::position)
                .text("Column_name", info -> info.column().name())
                .always("A", "Collation")
                .number("Cardinality", info -> info.table().partitions().rows())
                .number("Sub_part", KeyInfo::subPart)
                .always(null, "Packed")
                .text("Null", KeyInfo::nullable)
                .always("BTREE", "Index_type")
                .always("", "Comment", "Index_comment")
                .always("YES", "Visible")
                .always(null, "Expression")
                .build(KeyInfo.of(visibleTable()));
    }

    MemoryTable partitions(boolean temporary) {
        Table table = table();
        TableDefinition.Distribution distribution = table.definition().distribution();
        int buckets = Objects.requireNonNullElse(distribution == null ? null : distribution.buckets(), 1);
        List<Integer> hashed = table.schema().hashColumns();
        return new TableBuilder<PartitionInfo>()
                .number("PartitionId", info -> info.partition().id())
                .text("PartitionName", info -> info.partition().name())
                .number("VisibleVersion", info -> info.partition().version())
                .time("VisibleVersionTime", request.planning().zone(), info -> info.partition()
                        .updated())
                .always("NORMAL", "State")
                .text("PartitionKey", info -> info.key())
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
                .build(PartitionInfo.of(table.with(table.partitions().ofKind(temporary))));
    }

    MemoryTable data(Catalog catalog) {
        record Size(String name, long bytes, long rows, long history) {}
        List<Size> sizes;
        try (VersionLog log = catalog.versions()) {
            sizes = subjects()
                    .map(table -> new Size(
                            table.name(),
                            table.partitions().bytes(),
                            table.partitions().rows(),
                            log.bytes(table.id())))
                    .toList();
        }
        Size total = new Size(
                "Total",
                sizes.stream().mapToLong(Size::bytes).sum(),
                sizes.stream().mapToLong(Size::rows).sum(),
                sizes.stream().mapToLong(Size::history).sum());
        return new TableBuilder<Size>()
                .text("TableName", Size::name)
                .text("Size", each -> size(each.bytes()))
                .number("ReplicaCount", each -> 1)
                .number("RowCount", Size::rows)
                .text("HistorySize", each -> size(each.history()))
                .build(Stream.concat(sizes.stream(), Stream.of(total)));
    }

    MemoryTable analysis() {
        return new TableBuilder<Table>()
                .text("Table", table -> table.database() + "." + table.name())
                .always("analyze", "Op")
                .always("status", "Msg_type")
                .always("OK", "Msg_text")
                .build(subjects());
    }

    /** The table that is named, or all those of the database. */
    private Stream<Table> subjects() {
        return show.table() != null ? Stream.of(table()) : database().tables().values().stream();
    }

    MemoryTable createView() {
        View view = view().orElseThrow(() ->
                ErrorCode.WRONG_OBJECT.error("'" + table().database() + "." + table().name() + "' is not VIEW"));
        if (!request.view().access().seesDefinition(view)) {
            throw Privilege.SHOW_VIEW.deniedOn(view.name(), request.planning().user());
        }
        return new TableBuilder<View>()
                .text("View", View::name)
                .longText("Create View", shown -> DdlPrinter.view(shown, views.queryOf(shown)))
                .always(Charsets.CHARSET, "character_set_client")
                .text("collation_connection", shown -> shown.collation().sql())
                .build(Stream.of(view));
    }

    MemoryTable createTable() {
        boolean temporary = request.view().isTemporary(requireNonNull(show.table()));
        if (view().isPresent() && !temporary) {
            return createView();
        }
        return new TableBuilder<Table>()
                .text("Table", Table::name)
                .longText("Create Table", table -> new DdlPrinter(
                                table, request.planning().zone())
                        .print()
                        .replaceFirst("CREATE", temporary ? "CREATE TEMPORARY" : "CREATE"))
                .build(Stream.of(table()));
    }

    MemoryTable createDatabase() {
        return new TableBuilder<Database>()
                .text("Database", Database::name)
                .text(
                        "Create Database",
                        shown -> "CREATE DATABASE " + (show.full() ? "IF NOT EXISTS " : "")
                                + DdlPrinter.name(shown.name()) + " DEFAULT CHARACTER SET "
                                + shown.collation().charset() + " COLLATE "
                                + shown.collation().sql())
                .build(Stream.of(database()));
    }

    private Database database() {
        String name = request.view().databaseOr(show.database());
        request.view().access().requireSight(name);
        return request.view().visible().database(name);
    }

    /** The subject, of which the account may see only some columns. */
    private Table visibleTable() {
        TableName name = requireNonNull(show.table());
        String database = request.view().databaseOf(name);
        return request.view().isTemporary(name) || Names.isInformationSchema(database)
                ? table()
                : FieldList.visibleTable(database, name.name(), views, request);
    }

    private Optional<View> view() {
        TableName name = requireNonNull(show.table());
        request.view().access().requireSight(request.view().databaseOf(name), name.name());
        return request.view().snapshot().findView(request.view().databaseOf(name), name.name());
    }

    /** The subject, which may be a view or a system table. */
    private Table table() {
        TableName name = requireNonNull(show.table());
        String database = request.view().databaseOf(name);
        Optional<MemoryTable> system =
                Names.isInformationSchema(database) ? request.planning().systemTable(name.name()) : Optional.empty();
        if (request.view().isTemporary(name)) {
            return request.view().table(name).named(database, name.name());
        }
        return system.map(rows ->
                        Shells.of(database, name.name(), request.planning().now(), rows.columns()))
                .or(() -> view().map(view -> Shells.of(view, views.columnsOf(view))))
                .orElseGet(() -> request.view().table(name));
    }

    private InformationSchema schema() {
        return new InformationSchema(request, views);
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
