package dev.varve.frontend.base.history;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The operations that have ended on one frontend, in bounded memory. Those that failed or were slow have a list of their own, so that a
 * flood of quick ones does not push them out. Entries are numbered, so another frontend keeps a copy by asking for what it lacks.
 */
public final class Ended {
    /** It is notable if it failed or was slow. */
    public record Entry(long number, Operation.Report report, boolean notable) {}

    private final Recent<Entry> statements = new Recent<>(History.MOST_KEPT);
    private final Recent<Entry> loads = new Recent<>(History.MOST_KEPT);
    private final Recent<Entry> notable = new Recent<>(History.MOST_KEPT);
    private long last;

    synchronized void add(Operation.Report report, boolean isNotable) {
        add(new Entry(last + 1, report, isNotable));
    }

    /** Entries come in their order. One that it has had is passed over. */
    public synchronized void add(Entry entry) {
        if (entry.number() <= last) {
            return;
        }
        last = entry.number();
        if (entry.report().statement() != null) {
            statements.add(entry);
        }
        if (entry.report().load() != null) {
            loads.add(entry);
        }
        if (entry.notable()) {
            notable.add(entry);
        }
    }

    public synchronized long last() {
        return last;
    }

    public synchronized List<Entry> after(long number) {
        SortedMap<Long, Entry> all = new TreeMap<>();
        Stream.of(statements, loads, notable)
                .flatMap(list -> list.all().stream())
                .forEach(entry -> all.put(entry.number(), entry));
        return List.copyOf(all.tailMap(number + 1).values());
    }

    /** With those that were running a moment before. Oldest first. */
    public Stream<Operation.Report> of(Operation.Kind kind, List<Operation.Report> running) {
        Map<String, Operation.Report> byId = new LinkedHashMap<>();
        Stream.concat(
                        Stream.of(notable, kind == Operation.Kind.LOAD ? loads : statements)
                                .flatMap(list -> list.all().stream())
                                .map(Entry::report),
                        running.stream())
                .filter(report -> kind == Operation.Kind.LOAD ? report.load() != null : report.statement() != null)
                .forEach(report -> byId.putIfAbsent(report.id(), report));
        return byId.values().stream().sorted(Comparator.comparing(Operation.Report::start));
    }
}
