package dev.varve.frontend.statement.system;

import dev.varve.frontend.base.client.Encryption;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.statement.Connection;
import dev.varve.frontend.statement.Connections;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.statement.Privilege;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What SHOW and information_schema say about the running server rather than the catalog. */
public record ServerTables(Connections connections, Frontends frontends, Request request) {
    private static final int SHORT_STATEMENT = 100;
    private static final int FULL_STATEMENT = 4096;

    private static final Map<String, Function<ServerTables, MemoryTable>> TABLES = Map.of(
            "PROCESSLIST", server -> server.processes(true, ServerTables::upper),
            "ENGINES", server -> engines(ServerTables::upper),
            "PLUGINS",
                    server ->
                            plugins("PLUGIN_NAME", "PLUGIN_STATUS", "PLUGIN_TYPE", "PLUGIN_LIBRARY", "PLUGIN_LICENSE"));

    private static String upper(String label) {
        return label.toUpperCase(Locale.ROOT);
    }

    static Stream<String> names() {
        return TABLES.keySet().stream();
    }

    public Optional<MemoryTable> table(String name) {
        return Optional.ofNullable(TABLES.get(upper(name))).map(table -> table.apply(this));
    }

    MemoryTable processes(boolean full, UnaryOperator<String> label) {
        int longest = full ? FULL_STATEMENT : SHORT_STATEMENT;
        Access access = request.view().access();
        Instant now = request.planning().now();
        return new TableBuilder<Frontends.Client>()
                .number(label.apply("Id"), item -> item.origin().connectionId())
                .text(label.apply("User"), item -> item.origin().account().user())
                .text(label.apply("Host"), item -> item.origin().host())
                .text(label.apply("db"), item -> item.origin().database())
                .text(label.apply("Command"), item -> item.sql() == null ? "Sleep" : "Query")
                .number(
                        label.apply("Time"),
                        item -> Math.max(0, Duration.between(item.since(), now).toSeconds()))
                .text(label.apply("State"), item -> item.sql() == null ? "" : "executing")
                .text(label.apply("Info"), item -> Optional.ofNullable(item.sql())
                        .map(sql -> start(sql, longest))
                        .orElse(null))
                .build(frontends
                        .processes(request)
                        .filter(item ->
                                item.origin().account().equals(access.name()) || access.has(Privilege.PROCESS)));
    }

    private static String start(String sql, int longest) {
        return sql.substring(0, Math.min(sql.length(), longest));
    }

    Stream<Map.Entry<String, String>> status(long connectionId) {
        List<Connection.Activity> all = connections.activities();
        Encryption encryption = all.stream()
                .filter(item -> item.session().connectionId() == connectionId)
                .map(Connection.Activity::encryption)
                .findFirst()
                .orElse(Encryption.NONE);
        return Stream.of(
                Map.entry("Prepared_stmt_count", "" + connections.preparedCount()),
                Map.entry("Questions", "" + connections.statementCount()),
                Map.entry("Ssl_cipher", encryption.cipher()),
                Map.entry("Ssl_version", encryption.version()),
                Map.entry("Threads_connected", "" + all.size()),
                Map.entry(
                        "Threads_running",
                        "" + all.stream().filter(item -> item.sql() != null).count()),
                Map.entry("Uptime", "" + connections.uptime().toSeconds()));
    }

    static MemoryTable engines(UnaryOperator<String> label) {
        return new TableBuilder<String>()
                .text(label.apply("Engine"), name -> name)
                .always("DEFAULT", label.apply("Support"))
                .always("Varve's Parquet storage, under the name that tools expect", label.apply("Comment"))
                .always("YES", label.apply("Transactions"))
                .always("NO", label.apply("XA"))
                .always("YES", label.apply("Savepoints"))
                .build(Stream.of("InnoDB"));
    }

    static MemoryTable plugins(String name, String status, String type, String library, String license) {
        return new TableBuilder<Map.Entry<String, String>>()
                .text(name, Map.Entry::getKey)
                .always("ACTIVE", status)
                .text(type, Map.Entry::getValue)
                .always(null, library)
                .always("Apache-2.0", license)
                .build(Stream.of(
                        Map.entry("caching_sha2_password", "AUTHENTICATION"), Map.entry("InnoDB", "STORAGE ENGINE")));
    }
}
