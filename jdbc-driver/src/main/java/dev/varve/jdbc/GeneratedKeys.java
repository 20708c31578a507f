package dev.varve.jdbc;

import com.mysql.cj.CharsetMapping;
import com.mysql.cj.MysqlType;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.result.ResultSetImpl;
import com.mysql.cj.protocol.a.result.ByteArrayRow;
import com.mysql.cj.protocol.a.result.ResultsetRowsStatic;
import com.mysql.cj.result.DefaultColumnDefinition;
import com.mysql.cj.result.Field;
import com.mysql.cj.result.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The keys of a batch, gathered from the statements that it went as. Those may have run on different connections. */
final class GeneratedKeys {
    private static final int DIGITS = 20;

    private final List<byte[]> keys = new ArrayList<>();

    /** Adds those of a statement that has just run. An upsert's count is not a number of rows, so it gives only its first. */
    void add(Statement statement, boolean isUpsert) throws SQLException {
        try (ResultSet rows = statement.getGeneratedKeys()) {
            while (rows.next()) {
                keys.add(rows.getBytes(1));
                if (isUpsert) {
                    break;
                }
            }
        }
    }

    /** In the shape that Connector/J gives them. */
    ResultSet read(JdbcConnection connection) throws SQLException {
        Field key = new Field(
                "",
                "GENERATED_KEY",
                CharsetMapping.MYSQL_COLLATION_INDEX_binary,
                "UTF-8",
                MysqlType.BIGINT_UNSIGNED,
                DIGITS);
        List<Row> rows = keys.stream()
                .<Row>map(digits -> new ByteArrayRow(new byte[][] {digits}, connection.getExceptionInterceptor()))
                .toList();
        return new ResultSetImpl(
                new ResultsetRowsStatic(rows, new DefaultColumnDefinition(new Field[] {key})), connection, null);
    }
}
