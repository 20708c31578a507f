package dev.varve.it.bench;

import dev.varve.it.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A time for each query and engine. The first engine is Varve. */
record Comparison(String title, List<String> labels, List<Series> engines) {
    record Series(String name, List<Double> millis) {
        double geometricMean() {
            return Figures.geometricMean(millis);
        }
    }

    Series varve() {
        return engines.get(0);
    }

    List<Series> peers() {
        return engines.subList(1, engines.size());
    }

    /** Varve's geometric mean as a multiple of a peer's. */
    double ratioTo(Series peer) {
        return varve().geometricMean() / peer.geometricMean();
    }

    MarkdownTable table() {
        List<String> header = new ArrayList<>(List.of("query"));
        engines.forEach(engine -> header.add(engine.name() + ", ms"));
        peers().forEach(peer -> header.add("ratio to " + peer.name()));
        List<List<String>> rows = new ArrayList<>();
        for (int i = 0; i < labels.size(); i++) {
            int query = i;
            rows.add(row(labels.get(i), engine -> engine.millis().get(query)));
        }
        if (labels.size() > 1) {
            rows.add(row("geometric mean", Series::geometricMean));
        }
        return new MarkdownTable(title, header, rows);
    }

    private List<String> row(String label, ToDoubleFunction<Series> millis) {
        List<String> row = new ArrayList<>(List.of(label));
        engines.forEach(engine -> row.add(MarkdownTable.number(millis.applyAsDouble(engine))));
        peers().forEach(peer ->
                row.add(MarkdownTable.number(millis.applyAsDouble(varve()) / millis.applyAsDouble(peer))));
        return row;
    }
}
