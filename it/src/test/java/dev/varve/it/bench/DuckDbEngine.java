package dev.varve.it.bench;

import dev.varve.it.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;

/** DuckDB in this process, on a checkpointed database file. It works on a copy, so added rows leave no trace in what is kept. */
final class DuckDbEngine implements Engine, AutoCloseable {
    private final Workspace workspace;
    private Sql sql;

    DuckDbEngine(Workspace workspace) throws SQLException {
        this.workspace = workspace;
        sql = open("");
    }

    @Override
    public String name() {
        return "DuckDB";
    }

    @Override
    public void use(Dataset data) throws Exception {
        Path kept = workspace.folder("duckdb").resolve(data.name() + ".db");
        workspace.once("duckdb-" + data.name(), () -> {
            delete(kept);
            try (Sql loading = open(kept.toString())) {
                for (Dataset.Table table : data.tables()) {
                    loading.run(
                            table.create(),
                            "COPY " + table.name() + " FROM '" + workspace.csv(data, table) + "' (HEADER false)");
                }
                loading.run("CHECKPOINT");
            }
        });
        sql.close();
        Path copy = kept.resolveSibling("current.db");
        delete(copy);
        sql = open(Files.copy(kept, copy).toString());
    }

    private static Sql open(String file) throws SQLException {
        return new Sql(DriverManager.getConnection("jdbc:duckdb:" + file));
    }

    private static void delete(Path database) throws IOException {
        Files.deleteIfExists(database);
        Files.deleteIfExists(Path.of(database + ".wal"));
    }

    @Override
    public void run(String statement) throws SQLException {
        sql.run(statement);
    }

    @Override
    public Timed query(String query) throws SQLException {
        return Timed.of(sql, query);
    }

    @Override
    public void close() throws SQLException {
        sql.close();
    }
}
