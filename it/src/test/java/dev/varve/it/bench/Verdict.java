package dev.varve.it.bench;

import static dev.varve.it.bench.MarkdownTable.number;

import java.util.List;

/** A row of the summary: a figure beside its bar, and beside its aim if it has one. */
record Verdict(String work, String measured, String bar, String aim, String met) {
    static final List<String> HEADER = List.of("work", "measured", "bar", "aim", "met");

    static Verdict reported(String work, String measured) {
        return new Verdict(work, measured, "", "", "");
    }

    static Verdict atMost(String work, double value, String unit, double bar) {
        return new Verdict(work, number(value) + unit, number(bar) + unit, "", value <= bar ? "bar" : "no");
    }

    /** A ratio that has an aim but no bar. */
    static Verdict aimedAt(String work, double ratio, double aim) {
        return new Verdict(work, number(ratio) + "x", "", number(aim) + "x", ratio <= aim ? "aim" : "no");
    }

    /** A ratio that is better the further it lies from the bar on the side of the aim. */
    static Verdict ratio(String work, double ratio, double bar, double aim) {
        double better = Math.signum(aim - bar);
        String met = (ratio - aim) * better >= 0 ? "aim" : (ratio - bar) * better >= 0 ? "bar" : "no";
        return new Verdict(work, number(ratio) + "x", number(bar) + "x", number(aim) + "x", met);
    }

    List<String> cells() {
        return List.of(work, measured, bar, aim, met);
    }
}
