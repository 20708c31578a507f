package dev.varve.frontend.model;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a table (d DATE, k INT, v INT), partitioned by day, should hold, written as plainly as it can be. Days are numbers
 * counted from the clock's start.
 */
final class Model {
    enum Keys {
        DUPLICATE,
        UNIQUE,
        PRIMARY,
        AGGREGATE,
        CHECKED
    }

    /** A null {@code v} is a column left out of the INSERT. */
    record Row(int day, int k, Integer v) {}

    static final int DEFAULT_V = 7;

    private record Binned(int day, int droppedOn, List<Row> rows) {}

    final Keys keys;
    final SortedMap<Integer, List<Row>> partitions = new TreeMap<>();
    private final List<Binned> bin = new ArrayList<>();
    int today;
    int liveNumber = -1;

    Model(Keys keys) {
        this.keys = keys;
    }

    /** False if the load must fail. */
    boolean load(List<Row> rows, boolean replaceAll, boolean replaceTouched) {
        SortedMap<Integer, List<Row>> next = new TreeMap<>();
        partitions.forEach((day, stored) -> {
            boolean replaced = replaceAll || (replaceTouched && rows.stream().anyMatch(row -> row.day() == day));
            next.put(day, replaced ? new ArrayList<>() : new ArrayList<>(stored));
        });
        for (Row row : rows) {
            List<Row> stored = next.computeIfAbsent(row.day(), day -> new ArrayList<>());
            Row old = keys == Keys.DUPLICATE
                    ? null
                    : stored.stream()
                            .filter(other -> other.k() == row.k())
                            .findFirst()
                            .orElse(null);
            int v = row.v() == null ? DEFAULT_V : row.v();
            if (old != null) {
                if (keys == Keys.CHECKED) {
                    return false;
                }
                stored.remove(old);
                v = keys == Keys.AGGREGATE ? old.v() + v : keys == Keys.PRIMARY && row.v() == null ? old.v() : v;
            }
            stored.add(new Row(row.day(), row.k(), v));
        }
        partitions.putAll(next);
        return true;
    }

    boolean drop(int day, boolean force) {
        List<Row> rows = partitions.remove(day);
        if (rows != null && !force) {
            bin.add(0, new Binned(day, today, rows));
        }
        return rows != null;
    }

    boolean truncate(int day) {
        return partitions.replace(day, List.of()) != null;
    }

    /** The bin keeps things for a day. */
    boolean recover(int day) {
        Binned latest = bin.stream()
                .filter(entry -> entry.day() == day && entry.droppedOn() == today)
                .findFirst()
                .orElse(null);
        if (latest == null || partitions.containsKey(day)) {
            return false;
        }
        bin.remove(latest);
        partitions.put(day, latest.rows());
        return true;
    }

    void pass() {
        while (liveNumber > 0 && partitions.headMap(today + 1).size() > liveNumber) {
            drop(partitions.firstKey(), false);
        }
    }
}
