package dev.varve.it.bench;

import dev.varve.it.Sql;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A server that speaks MySQL's protocol. Both are reached through Connector/J on loopback, without TLS. */
abstract class WireEngine implements Engine, AutoCloseable {
    private final int port;
    private final long pid;
    private final Sql sql;

    WireEngine(int port, long pid) throws SQLException {
        this.port = port;
        this.pid = pid;
        sql = connect("");
    }

    final Sql connect(String database) throws SQLException {
        return new Sql(DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + port + "/" + database
                        + "?sslMode=DISABLED&allowPublicKeyRetrieval=true&allowLoadLocalInfile=true",
                "root",
                ""));
    }

    final long pid() {
        return pid;
    }

    final Sql sql() {
        return sql;
    }

    /** Makes an empty database the current one. */
    final void recreate(String database) throws SQLException {
        sql.run("DROP DATABASE IF EXISTS " + database, "CREATE DATABASE " + database, "USE " + database);
    }

    final void load(String table, Path csv) throws SQLException {
        run("LOAD DATA LOCAL INFILE '" + csv + "' INTO TABLE " + table + " FIELDS TERMINATED BY ',' ENCLOSED BY '\"'");
    }

    @Override
    public final void run(String statement) throws SQLException {
        sql.run(statement);
    }

    @Override
    public final Timed query(String query) throws SQLException {
        return Timed.of(sql, query);
    }

    @Override
    public abstract void close() throws SQLException;
}
