import dev.varve.jdbc.RowAppender;
import dev.varve.jdbc.VarveConnection;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;

public class Consumer {
    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:varve://127.0.0.1:" + arguments[0] + "/", "root", "");
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE db");
            statement.execute("CREATE TABLE db.days (day DATE NOT NULL) PARTITION BY date_trunc('day', day)");
            VarveConnection varve = connection.unwrap(VarveConnection.class);
            try (RowAppender rows = varve.appender("db", "days")) {
                for (int day = 1; day <= 3; day++) {
                    rows.append(LocalDate.of(2031, 1, day));
                }
                rows.finish("three_days");
            }
            try (ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM db.days")) {
                count.next();
                System.out.println(count.getLong(1) + " rows in " + varve.partitions("db", "days").size() + " partitions");
            }
        }
    }
}
