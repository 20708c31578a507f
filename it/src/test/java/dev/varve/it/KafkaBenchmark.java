package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Loads the same rows from a topic and by Stream Load, and times single messages. It asserts answers, never times. */
@Tag("programs")
@Timeout(value = 1, unit = TimeUnit.HOURS)
class KafkaBenchmark {
    private static final int ROWS = 5_000_000;
    private static final int ROUNDS = 4;
    private static final int SINGLE_MESSAGES = 40;
    private static final String COLUMNS =
            " (at DATETIME NOT NULL, id BIGINT, visitor INT, page VARCHAR(64), country CHAR(2), ms INT, price DECIMAL(9,2)) PARTITION BY date_trunc('day', at)";

    @Test
    void routineLoadAgainstStreamLoad(@TempDir Path folder) throws Throwable {
        try (KafkaProcess kafka = new KafkaProcess(folder);
                VarveProcess varve = VarveProcess.serve(folder);
                Sql sql = varve.connect()) {
            sql.run("CREATE DATABASE bench", "USE bench");
            for (String format : List.of("csv", "json")) {
                Path file = folder.resolve(format);
                send(kafka, format, file);
                List<Double> streamed = new ArrayList<>();
                List<Double> routine = new ArrayList<>();
                for (int round = 0; round < ROUNDS; round++) {
                    sql.run("CREATE TABLE streamed" + COLUMNS, "CREATE TABLE routine" + COLUMNS);
                    streamed.add(Figures.seconds(() -> assertThat(Program.run(
                                            "curl",
                                            "-s",
                                            "-u",
                                            "root:",
                                            "-H",
                                            "format: " + format,
                                            "-T",
                                            file.toString(),
                                            "http://127.0.0.1:" + varve.httpPort() + "/api/bench/streamed/_stream_load")
                                    .output())
                            .contains("Success")));
                    routine.add(Figures.seconds(() -> {
                        sql.run("CREATE ROUTINE LOAD job ON routine PROPERTIES ('format' = '" + format + "')"
                                + kafka.source(format) + ", 'property.kafka_default_offsets' = 'OFFSET_BEGINNING')");
                        untilCount(sql, "routine", ROWS);
                    }));
                    String digest = "SELECT COUNT(*), SUM(id), SUM(price), COUNT(DISTINCT page), MAX(at) FROM ";
                    assertThat(sql.lines(digest + "routine")).isEqualTo(sql.lines(digest + "streamed"));
                    sql.run("STOP ROUTINE LOAD FOR job", "DROP TABLE streamed, routine FORCE");
                }
                System.out.printf(
                        Locale.ROOT,
                        "%s, seconds: Stream Load %s, Routine Load %s, share of the rate %.2f%n",
                        format,
                        Figures.spread(streamed),
                        Figures.spread(routine),
                        Figures.median(streamed.subList(1, ROUNDS)) / Figures.median(routine.subList(1, ROUNDS)));
            }
            timeSingleMessages(kafka, sql);
        }
    }

    private static void send(KafkaProcess kafka, String format, Path file) throws Exception {
        kafka.createTopic(format, 3);
        Random random = new Random(1);
        String pattern = format.equals("csv")
                ? "%s\t%d\t%d\t/item/%d\t%s\t%d\t%d.%02d"
                : "{'at':'%s','id':%d,'visitor':%d,'page':'/item/%d','country':'%s','ms':%d,'price':%d.%02d}"
                        .replace('\'', '"');
        try (Producer<String, String> producer = kafka.producer(Map.of());
                Writer lines = Files.newBufferedWriter(file)) {
            for (int id = 0; id < ROWS; id++) {
                String row = String.format(
                        Locale.ROOT,
                        pattern,
                        LocalDateTime.of(2025, 3, 1, 0, 0)
                                .plusSeconds(id / 20)
                                .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME),
                        id,
                        random.nextInt(1_000_000),
                        random.nextInt(5000),
                        List.of("DE", "US", "JP", "BR").get(random.nextInt(4)),
                        random.nextInt(2000),
                        random.nextInt(500),
                        random.nextInt(100));
                lines.append(row).append('\n');
                Future<RecordMetadata> unused = producer.send(new ProducerRecord<>(format, row));
            }
        }
    }

    private static void timeSingleMessages(KafkaProcess kafka, Sql sql) throws Throwable {
        kafka.createTopic("single", 1);
        sql.run("CREATE TABLE single (n INT)", "CREATE ROUTINE LOAD single ON single" + kafka.source("single") + ")");
        List<Double> waits = new ArrayList<>();
        Random random = new Random(1);
        try (Producer<String, String> producer = kafka.producer(Map.of())) {
            for (int n = 1; n <= SINGLE_MESSAGES; n++) {
                int count = n;
                Thread.sleep(random.nextInt(1500));
                waits.add(Figures.seconds(() -> {
                    producer.send(new ProducerRecord<>("single", "" + count)).get();
                    untilCount(sql, "single", count);
                }));
            }
        }
        System.out.printf(
                Locale.ROOT,
                "From send to readable, seconds: median %.2f, longest %.2f%n",
                Figures.median(waits),
                Collections.max(waits));
    }

    private static void untilCount(Sql sql, String table, long rows) {
        await().atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(50))
                .until(() -> sql.number("SELECT COUNT(*) FROM " + table) == rows);
    }
}
