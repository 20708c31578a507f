package dev.varve.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.it.Figures;
import dev.varve.it.Sql;
import dev.varve.it.VarveProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@link Workload} for a long time, and fails if a row is lost or the server's {@link Footprint} keeps growing. */
class Soak {
    private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("minutes", 30));
    private static final Duration DAY = Duration.ofSeconds(10);
    private static final int DAYS_PER_SAMPLE = 2;
    private static final double MOST_GROWTH = 1.05;

    @TempDir
    Path folder;

    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Ledger ledger = new Ledger();
    private final List<Footprint> samples = new ArrayList<>();
    private final StringBuilder report = new StringBuilder();

    @Test
    @Timeout(value = 7, unit = TimeUnit.DAYS)
    void nothingIsLostAndNothingGrows() throws Exception {
        Workload workload;
        try (VarveProcess server = VarveProcess.serve(
                        folder,
                        "--memory",
                        "1G",
                        "--dynamic-partition-check-interval-seconds",
                        "2",
                        "--catalog-trash-expire-second",
                        "10",
                        "--label-keep-max-second",
                        "60",
                        "--write-id-keep-second",
                        "60");
                Sql sql = server.connect()) {
            sql.run("CREATE DATABASE db", "USE db");
            sql.run(Workload.SCHEMA.toArray(String[]::new));
            workload = new Workload(server, ledger);
            try {
                run(server, sql, workload);
            } finally {
                Files.writeString(Path.of("target/soak.log"), server.output());
            }
            report.append(ledger.rows())
                    .append(" rows checked, ")
                    .append(sql.number(
                            "SELECT COUNT(*) FROM information_schema.partition_history WHERE action = 'DROPPED'"))
                    .append(" partitions dropped\n");
            assertThat(sql.number("SELECT COUNT(*) FROM information_schema.compactions WHERE state = 'FINISHED'"))
                    .isPositive();
            assertThat(server.output().lines())
                    .noneMatch(line -> line.matches(".* (WARN|ERROR) .*") && !line.contains("time exceeded"));
        }
        try (VarveProcess again = VarveProcess.serve(folder);
                Sql sql = again.connect()) {
            sql.run("USE db");
            ledger.checkClosedDays(sql);
            workload.checkCounters(sql);
        }
        judge();
    }

    private void run(VarveProcess server, Sql sql, Workload workload) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        Random seeds = new Random(Long.getLong("seed", 1));
        List<Future<String>> clients = new ArrayList<>();
        for (Workload.Kind kind : workload.kinds()) {
            Random random = new Random(seeds.nextLong());
            clients.add(threads.submit(() -> repeat(server, kind, random)));
        }
        try {
            for (long day = 1;
                    day <= LENGTH.dividedBy(DAY) && !stopping.await(DAY.toSeconds(), TimeUnit.SECONDS);
                    day++) {
                ledger.closeDay(sql);
                if (day % DAYS_PER_SAMPLE == 0) {
                    samples.add(Footprint.of(server.process().pid(), folder.resolve("data")));
                    System.out.println(DAY.multipliedBy(day) + " " + samples.get(samples.size() - 1));
                }
            }
        } finally {
            stopping.countDown();
            threads.shutdown();
        }
        for (Future<String> client : clients) {
            report.append(client.get()).append(", ");
        }
        ledger.closeDay(sql);
    }

    private String repeat(VarveProcess server, Workload.Kind kind, Random random) throws Exception {
        long steps = 0;
        try (Sql sql = server.connect()) {
            sql.run("USE db");
            for (; !stopping.await(kind.pause().toMillis(), TimeUnit.MILLISECONDS); steps++) {
                kind.step().run(sql, random);
            }
            return steps + " " + kind.name();
        } finally {
            stopping.countDown();
        }
    }

    /** By the median of each third of the run. Caches fill in the first, so the last is compared with the second. */
    private void judge() throws IOException {
        List<String> growing = new ArrayList<>();
        report.append("\n| | first third | second | last |\n| --- | --- | --- | --- |\n");
        for (Footprint.Measure measure : Footprint.MEASURES) {
            List<Double> thirds = IntStream.range(0, 3)
                    .mapToObj(i -> Figures.median(
                            samples.subList(i * samples.size() / 3, (i + 1) * samples.size() / 3).stream()
                                    .map(measure.of()::applyAsDouble)
                                    .toList()))
                    .toList();
            report.append(String.format(
                    Locale.ROOT,
                    "| %s | %.0f | %.0f | %.0f |%n",
                    measure.name(),
                    thirds.get(0),
                    thirds.get(1),
                    thirds.get(2)));
            if (thirds.get(2) > thirds.get(1) * MOST_GROWTH + measure.noise()) {
                growing.add(measure.name());
            }
        }
        System.out.println(report);
        Files.writeString(Path.of("target/soak.md"), report);
        assertThat(growing).as("what kept growing").isEmpty();
    }
}
