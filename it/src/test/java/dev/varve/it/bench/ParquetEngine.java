package dev.varve.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.it.Sql;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** DuckDB in this process, with views over the Parquet files in Varve's store. It keeps their footers in memory. */
final class ParquetEngine implements Engine, AutoCloseable {
    private final VarveEngine varve;
    private final Sql sql;

    ParquetEngine(VarveEngine varve) throws SQLException {
        this.varve = varve;
        sql = new Sql(DriverManager.getConnection("jdbc:duckdb:"));
        sql.run("SET parquet_metadata_cache = true");
    }

    @Override
    public String name() {
        return "DuckDB on Varve's files";
    }

    /** Files name their columns by id, in the table's order. Equal counts show that the folder holds just the live files. */
    @Override
    public void use(Dataset data) throws Exception {
        varve.use(data);
        for (Dataset.Table table : data.tables()) {
            List<String> names = varve.sql().rows("DESCRIBE " + table.name()).stream()
                    .map(row -> row.get(0))
                    .toList();
            run("CREATE OR REPLACE VIEW " + table.name() + " (" + String.join(", ", names) + ") AS FROM read_parquet('"
                    + varve.folderOf(table.name()) + "/*.parquet')");
            String count = "SELECT COUNT(*) FROM " + table.name();
            assertThat(sql.number(count)).as(count).isEqualTo(varve.sql().number(count));
        }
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
