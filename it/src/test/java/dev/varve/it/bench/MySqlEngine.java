package dev.varve.it.bench;

import dev.varve.it.MySqlProcess;
import java.io.IOException;
import java.sql.SQLException;

/** MySQL with a buffer pool that holds the data. Each table's first column is its primary key, and there is no other index. */
final class MySqlEngine extends WireEngine {
    private final Workspace workspace;
    private final MySqlProcess server;

    private MySqlEngine(Workspace workspace, MySqlProcess server) throws SQLException {
        super(server.port(), server.process().pid());
        this.workspace = workspace;
        this.server = server;
    }

    static MySqlEngine start(Workspace workspace) throws IOException, InterruptedException, SQLException {
        MySqlProcess server = MySqlProcess.start(
                workspace.folder("mysql"),
                "--innodb-buffer-pool-size=3G",
                "--innodb-redo-log-capacity=2G",
                "--local-infile");
        try {
            return new MySqlEngine(workspace, server);
        } catch (SQLException failure) {
            server.close();
            throw failure;
        }
    }

    @Override
    public String name() {
        return "MySQL";
    }

    @Override
    public void use(Dataset data) throws Exception {
        workspace.once("mysql-" + data.name(), () -> {
            recreate(data.name());
            for (Dataset.Table table : data.tables()) {
                run("CREATE TABLE " + table.name() + " (" + table.columns().replaceFirst(",", " PRIMARY KEY,") + ")");
                load(table.name(), workspace.csv(data, table));
            }
        });
        run("USE " + data.name());
        // Reads every page into the buffer pool.
        for (Dataset.Table table : data.tables()) {
            query("CHECKSUM TABLE " + table.name());
        }
    }

    /** Shuts down cleanly, or a later run would begin with a recovery. */
    @Override
    public void close() throws SQLException {
        try (server) {
            sql().close();
            server.process().destroy();
            server.process().onExit().join();
        }
    }
}
