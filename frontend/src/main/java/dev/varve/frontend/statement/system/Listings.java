package dev.varve.frontend.statement.system;

import static java.util.Objects.requireNonNull;

import dev.varve.frontend.base.client.Warning;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.cluster.FrontendAddress;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.base.history.History;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.statement.Connections;
import dev.varve.frontend.statement.Forecasts;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.frontend.write.NamedLoads;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Show;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rows of each subject of SHOW. */
public record Listings(
        Planner planner,
        Settings settings,
        Catalog catalog,
        Cluster cluster,
        Connections connections,
        Frontends frontends,
        Forecasts forecasts,
        History history,
        NamedLoads loads) {

    public MemoryTable of(Show show, Request request) {
        List<Warning> warnings = request.warnings().all();
        CatalogListings listed = new CatalogListings(show, request, new Views(planner, request));
        RetentionListings retention = new RetentionListings(request, settings, forecasts);
        ServerTables server = new ServerTables(connections, frontends, request);
        if (show.subject() == Show.Subject.FRONTEND_CONFIG
                || show.subject() == Show.Subject.BACKENDS
                || show.subject() == Show.Subject.FRONTENDS) {
            request.view().access().require(Privilege.PROCESS);
        }
        return switch (show.subject()) {
            case DATABASES -> listed.databases();
            case TABLES -> listed.tables();
            case TABLE_STATUS -> listed.tableStatus();
            case COLUMNS -> listed.columns();
            case KEYS -> listed.keys();
            case PARTITIONS -> listed.partitions(false);
            case TEMPORARY_PARTITIONS -> listed.partitions(true);
            case CREATE_TABLE -> listed.createTable();
            case CREATE_VIEW -> listed.createView();
            case CREATE_DATABASE -> listed.createDatabase();
            case VARIABLES ->
                pairs(
                        "Variable_name",
                        SystemVariable.all().stream()
                                .map(variable -> Map.entry(
                                        variable.name(),
                                        variable.show(request.planning()
                                                .systemVariable(variable.name(), show.full())
                                                .value()))));
            case STATUS ->
                pairs("Variable_name", server.status(request.planning().connectionId()));
            case FRONTEND_CONFIG ->
                pairs(
                        "Key",
                        Arrays.stream(Setting.values())
                                .flatMap(setting ->
                                        setting.keys().stream().map(key -> Map.entry(key, settings.text(setting))))
                                .sorted(Map.Entry.comparingByKey()));
            case WARNINGS -> warnings(warnings.stream());
            case ERRORS -> warnings(warnings.stream().filter(warning -> warning.level() == Warning.Level.ERROR));
            case WARNING_COUNT -> count("warning", warnings.stream());
            case ERROR_COUNT ->
                count("error", warnings.stream().filter(warning -> warning.level() == Warning.Level.ERROR));
            case PROCESSLIST -> server.processes(show.full(), label -> label);
            case BACKENDS -> backends(request);
            case FRONTENDS -> frontends(request);
            case RETENTION -> show.table() == null ? retention.tables() : retention.partitions(show.table());
            case RECYCLE_BIN -> retention.bin();
            case SCHEMA_CHANGES -> SchemaChangeListing.of(history.schemaChanges(), show.database(), request);
            case TRIGGERS ->
                EmptyTables.withColumns(
                        "Trigger",
                        "Event",
                        "Table",
                        "Statement",
                        "Timing",
                        "Created",
                        "sql_mode",
                        "Definer",
                        "character_set_client",
                        "collation_connection",
                        "Database Collation");
            case ROUTINE_STATUS ->
                EmptyTables.withColumns(
                        "Db",
                        "Name",
                        "Type",
                        "Language",
                        "Definer",
                        "Modified",
                        "Created",
                        "Security_type",
                        "Comment",
                        "character_set_client",
                        "collation_connection",
                        "Database Collation");
            case COLLATION ->
                CollationInfo.collations(
                        "Collation", "Charset", "Id", "Default", "Compiled", "Sortlen", "Pad_attribute");
            case CHARSET -> CollationInfo.characterSets("Charset", "Default collation", "Description", "Maxlen");
            case ENGINES -> ServerTables.engines(label -> label);
            case PLUGINS -> ServerTables.plugins("Name", "Status", "Type", "Library", "License");

            case GRANTS -> new PrivilegeTables(request.view().access()).grants(show.account(), show.using());
            case PROPERTY -> pairs("Key", new PrivilegeTables(request.view().access()).properties(show.account()));
            case LOADS -> new HistoryTables(request, catalog, history, frontends, retention).loadJobs(show.database());
            case TRANSACTIONS -> TransactionListing.of(show.database(), request, loads, catalog);
            case DATA -> listed.data(catalog);
            case HISTORY -> VersionListing.of(requireNonNull(show.table()), request, catalog);
            case ANALYSIS -> listed.analysis();
            case CATALOGS ->
                new TableBuilder<String>()
                        .text("Catalog", name -> name)
                        .always("Internal", "Type")
                        .always("", "Comment")
                        .build(Stream.of("default_catalog"));
        };
    }

    private static MemoryTable pairs(String keyLabel, Stream<Map.Entry<String, String>> pairs) {
        return new TableBuilder<Map.Entry<String, String>>()
                .text(keyLabel, Map.Entry::getKey)
                .text("Value", Map.Entry::getValue)
                .build(pairs);
    }

    private static MemoryTable warnings(Stream<Warning> warnings) {
        return new TableBuilder<Warning>()
                .text("Level", warning -> switch (warning.level()) {
                    case NOTE -> "Note";
                    case WARNING -> "Warning";
                    case ERROR -> "Error";
                })
                .number("Code", Warning::code)
                .text("Message", Warning::message)
                .build(warnings);
    }

    private static MemoryTable count(String kind, Stream<Warning> warnings) {
        return new TableBuilder<Long>()
                .number("@@session." + kind + "_count", count -> count)
                .build(Stream.of(warnings.count()));
    }

    private MemoryTable backends(Request request) {
        return new TableBuilder<Cluster.Membership>()
                .number("BackendId", Cluster.Membership::id)
                .text("Address", Cluster.Membership::address)
                .text("Alive", node -> Boolean.toString(node.left() == null))
                .time("JoinTime", request.planning().zone(), Cluster.Membership::joined)
                .time("LeaveTime", request.planning().zone(), Cluster.Membership::left)
                .build(cluster.history().stream());
    }

    private MemoryTable frontends(Request request) {
        String self = catalog.pins().term();
        Peers peers = catalog.peers();
        return new TableBuilder<Peers.Member>()
                .text("Name", Peers.Member::id)
                .text("Address", Frontends::addressOf)
                .text("IsMaster", member -> Boolean.toString(member.leads()))
                .text("CurrentConnected", member -> member.id().equals(self) ? "Yes" : "No")
                .time("JoinTime", request.planning().zone(), Peers.Member::joined)
                .number("HttpPort", member -> FrontendAddress.parse(member.address())
                        .map(FrontendAddress::httpPort)
                        .orElse(null))
                .build(
                        peers.arePossible()
                                ? peers.members().stream()
                                : Stream.of(new Peers.Member(
                                        self,
                                        0,
                                        "this process",
                                        true,
                                        request.planning().now().minus(connections.uptime()))));
    }
}
