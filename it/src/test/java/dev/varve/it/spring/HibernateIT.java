package dev.varve.it.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.varve.it.Sql;
import dev.varve.it.VarveProcess;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.domain.EntityScan;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.query.Param;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Data JPA on Hibernate and HikariCP, with the schema that Hibernate generates. */
@Tag("programs")
@Timeout(300)
class HibernateIT {
    private static final LocalDateTime START = LocalDateTime.parse("2031-01-15T10:00:00.123456");

    private static VarveProcess server;
    private static ConfigurableApplicationContext application;
    private static Sql sql;

    private final Customers customers = application.getBean(Customers.class);
    private final Purchases purchases = application.getBean(Purchases.class);
    private final TransactionTemplate transaction = application.getBean(TransactionTemplate.class);

    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        HibernateJpaAutoConfiguration.class,
        TransactionAutoConfiguration.class
    })
    @EntityScan(basePackageClasses = Purchase.class)
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Shop {}

    interface Customers extends JpaRepository<Customer, Long> {
        @Modifying
        @Query(
                "insert into Customer (email, active) values (:email, false) on conflict (email) do update set active = excluded.active")
        int deactivate(@Param("email") String email);
    }

    interface Purchases extends JpaRepository<Purchase, Long> {
        Page<Purchase> findByCustomerEmailAndPlacedAfter(String email, LocalDateTime after, Pageable page);

        @Query("select p.state, sum(p.total) from Purchase p group by p.state order by 2")
        List<Object[]> totals();

        @Modifying
        @Query("update Purchase p set p.state = :state where p.total > :least")
        int mark(@Param("state") Purchase.State state, @Param("least") BigDecimal least);
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = VarveProcess.serve(folder);
        sql = server.connect();
        sql.run("CREATE DATABASE shop", "USE shop");
        application = boot("create");
    }

    @AfterAll
    static void stop() throws SQLException {
        try (VarveProcess unusedServer = server;
                Sql unusedSql = sql) {
            application.close();
        }
    }

    private static ConfigurableApplicationContext boot(String ddl) {
        return Applications.start(
                Shop.class,
                server,
                "spring.jpa.hibernate.ddl-auto=" + ddl,
                "spring.jpa.properties.hibernate.hbm2ddl.halt_on_error=" + !ddl.equals("create"),
                "spring.jpa.properties.hibernate.jdbc.batch_size=20");
    }

    @BeforeEach
    void empty() {
        purchases.deleteAllInBatch();
        customers.deleteAllInBatch();
    }

    @Test
    void theSchemaIsMadeValidatedAndUpdated() throws SQLException {
        assertThat(application.getBean(DataSource.class)).isInstanceOf(HikariDataSource.class);
        assertThat(definition("orders"))
                .contains(
                        "AUTO_INCREMENT",
                        "enum('NEW','PAID','SHIPPED')",
                        "decimal(12,2)",
                        "REFERENCES `customers` (`id`)");
        List<String> made = List.of(definition("orders"), definition("customers"));
        assertThat(made.get(1)).contains("UNIQUE KEY");
        boot("validate").close();
        boot("update").close();
        assertThat(List.of(definition("orders"), definition("customers"))).isEqualTo(made);

        purchases.save(new Purchase(customers.save(new Customer("ann@example.com")), "1.00", START));
        sql.run("ALTER TABLE orders DROP COLUMN note");
        assertThatThrownBy(() -> boot("validate")).rootCause().hasMessageContaining("missing column [note]");
        boot("update").close();
        assertThat(purchases.findAll()).singleElement().satisfies(kept -> assertThat(kept.note)
                .isNull());

        boot("create").close();
        assertThat(purchases.count()).isZero();
    }

    @Test
    void anOrderIsReadAsItWasWritten() {
        Purchase written = new Purchase(customers.save(new Customer("ann@example.com")), "19.90", START);
        written.note = "杭州 '\\ 😀";
        purchases.save(written);
        Purchase next = purchases.save(new Purchase(written.customer, "5.00", START));
        assertThat(next.id).isEqualTo(written.id + 1);
        assertThat(purchases.findById(written.id).orElseThrow())
                .usingRecursiveComparison()
                .isEqualTo(written);
    }

    @Test
    void changesAreVersionedAndARollbackLeavesNothing() {
        Customer ann = customers.save(new Customer("ann@example.com"));
        Purchase stale = purchases.save(new Purchase(ann, "19.90", START));
        transaction.executeWithoutResult(
                status -> purchases.findById(stale.id).orElseThrow().state = Purchase.State.PAID);
        stale.note = "late";
        assertThatThrownBy(() -> purchases.save(stale)).isInstanceOf(OptimisticLockingFailureException.class);

        transaction.executeWithoutResult(status -> {
            purchases.save(new Purchase(customers.save(new Customer("bo@example.com")), "1.00", START));
            purchases.deleteById(stale.id);
            assertThat(purchases.findAll())
                    .extracting(seen -> seen.customer.email)
                    .containsExactly("bo@example.com");
            status.setRollbackOnly();
        });
        assertThat(customers.count()).isOne();
        assertThat(purchases.findAll())
                .singleElement()
                .extracting("state", "version", "note")
                .containsExactly(Purchase.State.PAID, 1, null);
    }

    @Test
    void aUniqueKeyRefusesARepeatAndServesAnUpsert() {
        Customer ann = customers.save(new Customer("ann@example.com"));
        assertThatThrownBy(() -> customers.save(new Customer("ann@example.com")))
                .isInstanceOf(DataIntegrityViolationException.class)
                .hasMessageContaining("Duplicate entry 'ann@example.com'");
        transaction.executeWithoutResult(status -> {
            assertThat(customers.deactivate("ann@example.com")).isEqualTo(2);
            assertThat(customers.deactivate("bo@example.com")).isOne();
        });
        assertThat(customers.findAll(Sort.by("id")))
                .hasSize(2)
                .noneMatch(customer -> customer.active)
                .first()
                .extracting("id")
                .isEqualTo(ann.id);
    }

    @Test
    void pagesTotalsAndBulkUpdates() {
        Customer ann = customers.save(new Customer("ann@example.com"));
        purchases.saveAll(IntStream.rangeClosed(1, 25)
                .mapToObj(n -> new Purchase(ann, n + ".50", START.plusDays(n)))
                .toList());
        Page<Purchase> page = purchases.findByCustomerEmailAndPlacedAfter(
                "ann@example.com",
                START.plusDays(2),
                PageRequest.of(1, 3, Sort.by("placed").descending()));
        assertThat(page.getTotalElements()).isEqualTo(23);
        assertThat(page.map(each -> each.total.toString())).containsExactly("22.50", "21.50", "20.50");

        transaction.executeWithoutResult(
                status -> assertThat(purchases.mark(Purchase.State.SHIPPED, new BigDecimal(24)))
                        .isEqualTo(2));
        assertThat(purchases.totals()).map(Arrays::toString).containsExactly("[SHIPPED, 50.00]", "[NEW, 287.50]");
    }

    private static String definition(String table) throws SQLException {
        return sql.rows("SHOW CREATE TABLE " + table).get(0).get(1);
    }
}
