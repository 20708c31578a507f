package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Routine loads of the packaged server, from Apache Kafka's own broker. */
@Tag("programs")
@Timeout(300)
class RoutineLoadIT {
    private static KafkaProcess kafka;
    private static VarveProcess server;
    private static Sql sql;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        kafka = new KafkaProcess(folder);
        server = VarveProcess.serve(folder);
        sql = server.connect();
        sql.run("CREATE DATABASE db", "USE db");
    }

    @AfterAll
    static void stop() throws Exception {
        sql.close();
        server.close();
        kafka.close();
    }

    private static void until(Sql on, String query, String... lines) {
        await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> assertThat(on.lines(query))
                .as("%s", on.lines("SELECT job_name, state, reason FROM information_schema.routine_load_jobs"))
                .containsExactly(lines));
    }

    private static String ofJob(String name, String columns) {
        return "SELECT " + columns + " FROM information_schema.routine_load_jobs WHERE job_name = '" + name + "'";
    }

    private static void send(Producer<String, String> producer, String topic, int partition, String value)
            throws Exception {
        producer.send(new ProducerRecord<>(topic, partition, null, value)).get();
    }

    @Test
    void readsCommittedMessagesInEveryCompressionAndFromNewPartitions() throws Exception {
        kafka.createTopic("mixed", 1);
        sql.run(
                "CREATE TABLE mixed (word VARCHAR(20))",
                "CREATE ROUTINE LOAD mixed ON mixed" + kafka.source("mixed") + ", 'property.group.id' = 'watched')");
        for (String codec : List.of("gzip", "lz4", "snappy", "zstd")) {
            try (Producer<String, String> producer = kafka.producer(Map.of("compression.type", codec))) {
                send(producer, "mixed", 0, codec);
            }
        }
        try (Producer<String, String> producer = kafka.producer(Map.of("transactional.id", "one"))) {
            producer.initTransactions();
            producer.beginTransaction();
            send(producer, "mixed", 0, "aborted");
            producer.abortTransaction();
            producer.beginTransaction();
            send(producer, "mixed", 0, "committed");
            producer.commitTransaction();
        }
        kafka.admin()
                .createPartitions(Map.of("mixed", NewPartitions.increaseTo(2)))
                .all()
                .get();
        try (Producer<String, String> producer = kafka.producer(Map.of())) {
            send(producer, "mixed", 1, "new");
        }
        until(sql, "SELECT word FROM mixed ORDER BY word", "committed", "gzip", "lz4", "new", "snappy", "zstd");
        until(sql, ofJob("mixed", "lag_messages"), "0");
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> kafka.admin()
                                .listConsumerGroupOffsets("watched")
                                .partitionsToOffsetAndMetadata()
                                .get()
                                .get(new TopicPartition("mixed", 0))
                                .offset()
                        == 8);
        assertThat(Program.run("curl", "-s", "http://127.0.0.1:" + server.httpPort() + "/metrics")
                        .output())
                .contains("varve_routine_load_lag_messages", "varve_routine_loads{state=\"running\"}");
    }

    @Test
    void pausesForOffsetsThatTheBrokerHasLostAndGoesOnFromATime() throws Exception {
        kafka.createTopic("lost", 1);
        sql.run(
                "CREATE TABLE lost (n INT)",
                "CREATE ROUTINE LOAD lost ON lost" + kafka.source("lost") + ")",
                "PAUSE ROUTINE LOAD FOR lost");
        Instant day = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(100);
        try (Producer<String, String> producer = kafka.producer(Map.of())) {
            for (int n = 0; n < 5; n++) {
                producer.send(new ProducerRecord<>("lost", 0, day.plusSeconds(n).toEpochMilli(), null, "" + n))
                        .get();
            }
        }
        kafka.admin()
                .deleteRecords(Map.of(new TopicPartition("lost", 0), RecordsToDelete.beforeOffset(2)))
                .all()
                .get();
        sql.run("RESUME ROUTINE LOAD FOR lost");
        until(
                sql,
                ofJob("lost", "state, reason LIKE '%no longer has offset 0 of partition 0%ALTER ROUTINE LOAD%'"),
                "PAUSED 1");
        sql.run(
                "ALTER ROUTINE LOAD FOR lost FROM KAFKA ('kafka_partitions' = '0', 'kafka_offsets' = '"
                        + day.plusSeconds(3).toString().replace('T', ' ').replace("Z", "") + "')",
                "RESUME ROUTINE LOAD FOR lost");
        until(sql, "SELECT n FROM lost ORDER BY n", "3", "4");
        assertThatThrownBy(() -> sql.run("CREATE ROUTINE LOAD missing ON lost" + kafka.source("missing") + ")"))
                .hasMessageContaining("There is no topic 'missing'");
    }

    @Test
    void theGuideWorksAsItIsWritten() throws Exception {
        kafka.createTopic("hits", 1);
        try (Producer<String, String> producer = kafka.producer(Map.of())) {
            send(producer, "hits", 0, "{\"at\": \"2025-03-02 10:00:00\", \"page\": \"/cart\", \"ms\": 90}");
        }
        sql.run(Page.under("docs/guides/kafka.md")
                .get(0)
                .blocks()
                .get(0)
                .text()
                .replace("127.0.0.1:9092", kafka.brokers())
                .strip()
                .split(";\n", -1));
        try (Sql viewer = new Sql(DriverManager.getConnection(server.url(), "viewer", "choose another"))) {
            until(viewer, "SELECT * FROM live.hits", "2025-03-02 10:00:00 /cart 90");
        }
    }

    @Test
    void signsInOverTlsAndShowsNoSecret() throws Exception {
        kafka.createTopic("secure", 1);
        String certificate = Files.readString(Path.of(kafka.certificate().file()));
        String key = Files.readString(Path.of(kafka.certificate().key()));
        String start = " ON secure FROM KAFKA ('kafka_broker_list' = '" + kafka.secureBrokers()
                + "', 'kafka_topic' = 'secure', 'property.security.protocol' = 'SASL_SSL', 'property.ssl.certificate.pem' = '"
                + certificate + "', 'property.ssl.key.pem' = '" + key + "', ";
        String trusting = start + "'property.ssl.ca.pem' = '" + certificate + "', ";
        String scram =
                "'property.sasl.mechanism' = 'SCRAM-SHA-512', 'property.sasl.username' = 'scram', 'property.sasl.password' = ";
        sql.run(
                "CREATE TABLE secure (n INT)",
                "CREATE ROUTINE LOAD scram" + trusting + scram + "'" + KafkaProcess.PASSWORD + "')",
                "CREATE ROUTINE LOAD plain" + trusting
                        + "'property.sasl.mechanism' = 'PLAIN', 'property.sasl.jaas.config' = 'org.apache.kafka.common.security.plain.PlainLoginModule required username=\"plain\" password=\"plain-secret\";')");
        assertThatThrownBy(() -> sql.run("CREATE ROUTINE LOAD wrong" + trusting + scram + "'wrong-secret')"))
                .hasMessageContaining("Authentication failed");
        assertThatThrownBy(() -> sql.run("CREATE ROUTINE LOAD wrong" + start + scram + "'wrong-secret')"))
                .hasMessageContaining("SSL handshake failed");
        try (Producer<String, String> producer = kafka.producer(Map.of())) {
            send(producer, "secure", 0, "7");
        }
        until(sql, "SELECT n FROM secure", "7", "7");
        assertThat(server.output()
                        + sql.lines("SHOW ROUTINE LOAD")
                        + sql.lines("SHOW CREATE ROUTINE LOAD FOR scram")
                        + sql.lines("SHOW CREATE ROUTINE LOAD FOR plain")
                        + sql.lines("SELECT * FROM information_schema.queries"))
                .doesNotContain(
                        "-secret", "word;", key.lines().skip(1).findFirst().orElseThrow());
    }

    @Test
    void loadsEachMessageOnceThroughKillsAFailoverAndTheBrokersRestart(@TempDir Path folder) throws Exception {
        kafka.createTopic("once", 3);
        List<VarveProcess> frontends = new ArrayList<>();
        AtomicLong sent = new AtomicLong();
        AtomicBoolean sending = new AtomicBoolean(true);
        try (MySqlProcess mysql = MySqlProcess.start(folder);
                Producer<String, String> producer = kafka.producer(Map.of())) {
            try (Sql catalog =
                    new Sql(DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + mysql.port(), "root", ""))) {
                catalog.run("CREATE DATABASE varve");
            }
            String[] shared = {
                "--catalog",
                Deployment.catalogAt("127.0.0.1:" + mysql.port()),
                "--store",
                folder.resolve("store").toString()
            };
            frontends.add(VarveProcess.serve(folder.resolve("first"), shared));
            frontends.add(VarveProcess.serve(folder.resolve("second"), shared));
            try (Sql second = frontends.get(1).connect()) {
                second.run(
                        "CREATE DATABASE db",
                        "USE db",
                        "CREATE TABLE once (n BIGINT)",
                        "CREATE ROUTINE LOAD once ON once PROPERTIES ('format' = 'json')" + kafka.source("once") + ")");
                CompletableFuture<Void> feed = CompletableFuture.runAsync(() -> {
                    while (sending.get()) {
                        Future<RecordMetadata> unused = producer.send(new ProducerRecord<>(
                                "once", "" + sent.get(), "{\"n\": " + sent.incrementAndGet() + "}"));
                        LockSupport.parkNanos(200_000);
                    }
                });
                catchUp(second, sent);
                frontends.get(0).process().kill();
                catchUp(second, sent);
                kafka.stop();
                until(second, ofJob("once", "state, reason LIKE 'No broker answers%'"), "RUNNING 1");
                kafka.start();
                catchUp(second, sent);
                frontends.get(1).process().kill();
                frontends.add(VarveProcess.serve(folder.resolve("first"), shared));
                sending.set(false);
                feed.join();
            }
            producer.flush();
            try (Sql third = frontends.get(2).connect()) {
                until(third, "SELECT COUNT(*), COUNT(DISTINCT n), MAX(n) FROM db.once", sent + " " + sent + " " + sent);
            }
        } finally {
            sending.set(false);
            frontends.forEach(frontend -> frontend.process().kill());
        }
    }

    private static void catchUp(Sql on, AtomicLong sent) {
        until(on, "SELECT COUNT(*) > " + (sent.get() + 1000) + " FROM once", "1");
    }
}
