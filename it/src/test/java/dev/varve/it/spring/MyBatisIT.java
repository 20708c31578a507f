package dev.varve.it.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.varve.it.Sql;
import dev.varve.it.VarveProcess;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.mybatis.spring.SqlSessionTemplate;
import org.mybatis.spring.boot.autoconfigure.MybatisAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.transaction.support.TransactionTemplate;

/** MyBatis under Spring Boot, on HikariCP. */
@Tag("programs")
@Timeout(300)
class MyBatisIT {
    private static final LocalDateTime START = LocalDateTime.parse("2031-01-15T10:00:00.125");
    private static final String INSERT =
            "INSERT INTO orders (code, state, total, placed) VALUES (#{code}, #{state}, #{total}, #{placed})";

    private static VarveProcess server;
    private static ConfigurableApplicationContext application;

    private final Orders orders = application.getBean(SqlSessionTemplate.class).getMapper(Orders.class);
    private final TransactionTemplate transaction = application.getBean(TransactionTemplate.class);

    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        DataSourceTransactionManagerAutoConfiguration.class,
        TransactionAutoConfiguration.class,
        MybatisAutoConfiguration.class
    })
    static class Shop {}

    static final class Order {
        Long id;
        String code;
        Purchase.State state = Purchase.State.NEW;
        BigDecimal total;
        LocalDateTime placed;
        Instant changed;
    }

    interface Orders {
        @Update("DROP TABLE IF EXISTS orders")
        void drop();

        @Update("""
                CREATE TABLE orders (id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY, code VARCHAR(20) NOT NULL UNIQUE,
                  state ENUM('NEW', 'PAID', 'SHIPPED') NOT NULL, total DECIMAL(12, 2) NOT NULL, placed DATETIME(3),
                  changed TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6)
                ) ENGINE=InnoDB AUTO_INCREMENT=1000 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci""")
        void create();

        @Insert(INSERT)
        @Options(useGeneratedKeys = true, keyProperty = "id")
        int insert(Order order);

        @Insert(
                "<script>INSERT INTO orders (code, state, total, placed) VALUES <foreach collection='list' item='o' separator=','>"
                        + "(#{o.code}, #{o.state}, #{o.total}, #{o.placed})</foreach></script>")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        int insertAll(List<Order> list);

        @Insert(INSERT + " ON DUPLICATE KEY UPDATE total = total + VALUES(total)")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        int add(Order order);

        @Select("SELECT * FROM orders ORDER BY placed, id LIMIT #{offset}, #{size}")
        List<Order> page(@Param("offset") int offset, @Param("size") int size);
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = VarveProcess.serve(folder);
        try (Sql sql = server.connect()) {
            sql.run("CREATE DATABASE shop");
        }
        application = Applications.start(Shop.class, server);
        application.getBean(SqlSessionFactory.class).getConfiguration().addMapper(Orders.class);
    }

    @AfterAll
    static void stop() {
        try (VarveProcess unused = server) {
            application.close();
        }
    }

    @BeforeEach
    void createTable() {
        orders.drop();
        orders.create();
    }

    @Test
    void singleRowsListsAndBatchesGetTheirKeys() {
        assertThat(application.getBean(DataSource.class)).isInstanceOf(HikariDataSource.class);
        List<Order> written = IntStream.range(0, 300).mapToObj(MyBatisIT::order).toList();
        assertThat(orders.insert(written.get(0))).isOne();
        assertThat(orders.insertAll(written.subList(1, 50))).isEqualTo(49);
        assertThat(batch(Orders::insert, written.subList(50, 300))).hasSize(250).containsOnly(1);

        assertThat(written.get(0).id).isEqualTo(1000);
        assertThat(orders.page(0, 1000))
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("changed")
                .isEqualTo(written);
        assertThat(orders.page(120, 2)).extracting("code").containsExactly("order 120", "order 121");
    }

    @Test
    void anUpsertCountsAsInMySqlAndGivesTheRowsKey() {
        Order first = order(1);
        orders.insert(first);
        Instant created = orders.page(0, 1).get(0).changed;
        List<Order> more = List.of(order(1), order(2));
        more.get(0).code = "ORDER 1";
        assertThat(batch(Orders::add, more)).containsExactly(2, 1);

        List<Order> stored = orders.page(0, 9);
        assertThat(stored)
                .extracting(order -> order.code + " " + order.total)
                .containsExactly("order 1 2.50", "order 2 2.25");
        assertThat(stored).extracting("id").containsExactly(first.id, more.get(1).id);
        assertThat(more.get(0).id).isEqualTo(first.id);
        assertThat(stored.get(0).changed).isAfter(created);
    }

    @Test
    void aRepeatedKeyRollsTheTransactionBack() {
        orders.insert(order(1));
        assertThatThrownBy(() -> transaction.executeWithoutResult(status -> {
                    orders.insert(order(2));
                    assertThat(orders.page(0, 9)).hasSize(2);
                    orders.insert(order(1));
                }))
                .isInstanceOf(DuplicateKeyException.class);
        assertThat(orders.page(0, 9)).extracting("code").containsExactly("order 1");
    }

    private int[] batch(BiConsumer<Orders, Order> write, List<Order> rows) {
        SqlSessionTemplate session =
                new SqlSessionTemplate(application.getBean(SqlSessionFactory.class), ExecutorType.BATCH);
        List<BatchResult> results = transaction.execute(status -> {
            rows.forEach(row -> write.accept(session.getMapper(Orders.class), row));
            return session.flushStatements();
        });
        assertThat(results).hasSize(1);
        return results.get(0).getUpdateCounts();
    }

    private static Order order(int n) {
        Order order = new Order();
        order.code = "order " + n;
        order.total = new BigDecimal(n + ".25");
        order.placed = START.plusHours(n);
        return order;
    }
}
