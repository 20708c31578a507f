package dev.varve.it.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.varve.it.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What was written to {@code events}, by day. A batch goes to one day, and a day is closed only between batches, so a
 * closed day's rows are known: every acknowledged batch, whole, and of those that were cut off each one whole or not at all.
 */
final class Ledger {
    enum Outcome {
        ACKNOWLEDGED,
        ROLLED_BACK,
        CUT_OFF
    }

    record Batch(long id, LocalDate day, int rows) {
        String line(int row) {
            return day + "," + id + "," + row + "," + rows + ",text " + (id * 31 + row) % 1000;
        }

        String csv() {
            return IntStream.range(0, rows).mapToObj(row -> line(row) + "\n").collect(Collectors.joining());
        }

        String insert() {
            return IntStream.range(0, rows)
                    .mapToObj(row -> "('" + line(row).replace(",", "','") + "')")
                    .collect(Collectors.joining(",", "INSERT INTO events VALUES ", ""));
        }
    }

    interface Write {
        Outcome of(Batch batch) throws Exception;
    }

    private final ReadWriteLock dayChange = new ReentrantReadWriteLock(true);
    private final AtomicLong ids = new AtomicLong();
    private final Map<Batch, Outcome> open = new ConcurrentHashMap<>();
    private final Map<String, Long> closed = new TreeMap<>();
    private LocalDate day = LocalDate.of(2001, 1, 1);

    void write(int rows, Write write) throws Exception {
        dayChange.readLock().lock();
        try {
            Batch batch = new Batch(ids.incrementAndGet(), day, rows);
            open.put(batch, write.of(batch));
        } finally {
            dayChange.readLock().unlock();
        }
    }

    /** Checks the day batch by batch, and then the size of every earlier one, as stored or as retention dropped it. */
    void closeDay(Sql sql) throws SQLException {
        dayChange.writeLock().lock();
        try {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> sql.number(
                                    "SELECT COUNT(*) FROM information_schema.loads WHERE table_name = 'events' AND state = 'RUNNING'")
                            == 0);
            Map<Long, Integer> stored = new HashMap<>();
            sql.rows("SELECT batch, COUNT(*) FROM events WHERE d = '" + day + "' GROUP BY batch")
                    .forEach(row -> stored.put(Long.valueOf(row.get(0)), Integer.valueOf(row.get(1))));
            Map<Long, Integer> expected = new HashMap<>();
            open.forEach((batch, outcome) -> {
                if (outcome == Outcome.ACKNOWLEDGED || (outcome == Outcome.CUT_OFF && stored.containsKey(batch.id()))) {
                    expected.put(batch.id(), batch.rows());
                }
            });
            assertThat(stored).isEqualTo(expected);
            if (!stored.isEmpty()) {
                closed.put(
                        "p" + day.format(DateTimeFormatter.BASIC_ISO_DATE),
                        stored.values().stream().mapToLong(rows -> rows).sum());
            }
            open.clear();
            day = day.plusDays(1);
            checkClosedDays(sql);
        } finally {
            dayChange.writeLock().unlock();
        }
    }

    void checkClosedDays(Sql sql) throws SQLException {
        assertThat(
                        sql.lines(
                                "SELECT DATE_FORMAT(d, 'p%Y%m%d'), COUNT(*) FROM events WHERE text LIKE 'text%' GROUP BY 1 UNION ALL"
                                        + " SELECT partition_name, table_rows FROM information_schema.partition_history WHERE action = 'DROPPED' ORDER BY 1"))
                .isEqualTo(closed.entrySet().stream()
                        .map(entry -> entry.getKey() + " " + entry.getValue())
                        .toList());
    }

    long rows() {
        return closed.values().stream().mapToLong(rows -> rows).sum();
    }
}
