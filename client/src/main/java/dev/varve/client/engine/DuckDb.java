package dev.varve.client.engine;

import dev.varve.client.Failure;
import dev.varve.client.Scratch;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** The embedded engine that reads and writes Parquet on the client's side. It loads no extension. */
public final class DuckDb {

    private DuckDb() {}

    /** It spills into the scratch folder. */
    public static DuckDBConnection open(Scratch scratch) throws SQLException {
        return open(scratch, "1GB");
    }

    /** With less memory, since a server may have several open beside its own engine. */
    public static DuckDBConnection openInServer(Scratch scratch) throws SQLException {
        return open(scratch, "256MB");
    }

    private static DuckDBConnection open(Scratch scratch, String memory) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("threads", "1");
        settings.setProperty("memory_limit", memory);
        settings.setProperty("temp_directory", scratch.resolve("spill").toString());
        DuckDBConnection connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'");
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
        return connection;
    }

    /** An error without the statement that DuckDB quotes after it. */
    public static IOException failure(SQLException cause) {
        return new IOException(Failure.reason(cause).lines().findFirst().orElse(""), cause);
    }
}
