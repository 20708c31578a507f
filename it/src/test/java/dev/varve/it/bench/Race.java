package dev.varve.it.bench;

import dev.varve.it.Agreement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** Times queries on engines that take turns, so that a slow spell of the machine meets all alike. The first is Varve. */
final class Race {
    private record Entry(String label, String engine) {}

    private final Set<String> labels = new LinkedHashSet<>();
    private final Set<String> names = new LinkedHashSet<>();
    private final Map<Entry, List<Double>> millis = new HashMap<>();

    /** One round that fills the engines' caches of data, and then the timed ones. */
    static Race of(List<? extends Contestant> engines, List<Query> queries, int rounds) throws Exception {
        new Race().round(engines, queries);
        Race race = new Race();
        for (int round = 0; round < rounds; round++) {
            race.round(engines, queries);
        }
        return race;
    }

    /** Runs each query once on each engine, and checks every answer against the first engine's. */
    void round(List<? extends Contestant> engines, List<Query> queries) throws Exception {
        for (Query query : queries) {
            List<List<String>> ours = time(engines.get(0), query);
            for (Contestant peer : engines.subList(1, engines.size())) {
                List<List<String>> theirs = time(peer, query);
                try {
                    Agreement.assertSameRows(ours, theirs);
                } catch (AssertionError different) {
                    throw new AssertionError(peer.name() + " disagrees on " + query, different);
                }
            }
        }
    }

    private List<List<String>> time(Contestant engine, Query query) throws Exception {
        Timed answer = engine.query(query.sql());
        labels.add(query.label());
        names.add(engine.name());
        millis.computeIfAbsent(new Entry(query.label(), engine.name()), entry -> new ArrayList<>())
                .add(answer.millis());
        return answer.rows();
    }

    Comparison result(String title, ToDoubleFunction<List<Double>> summary) {
        return new Comparison(
                title,
                List.copyOf(labels),
                names.stream()
                        .map(engine -> new Comparison.Series(
                                engine,
                                labels.stream()
                                        .map(label -> summary.applyAsDouble(millis.get(new Entry(label, engine))))
                                        .toList()))
                        .toList());
    }
}
