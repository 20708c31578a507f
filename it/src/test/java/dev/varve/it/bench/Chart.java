package dev.varve.it.bench;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/**
 * Draws comparisons as panels of dots, two abreast, on one logarithmic scale. Engines differ in shape as well as in colour.
 * The chart has a background of its own, so it reads the same on light and dark pages.
 */
final class Chart {
    private static final int PANEL_WIDTH = 460;
    private static final int LABEL_WIDTH = 70;
    private static final int PLOT_WIDTH = 360;
    private static final int ROW_HEIGHT = 18;
    private static final int LEGEND_HEIGHT = 36;
    private static final int LEGEND_STEP = 120;

    /** For the title, the geometric mean, the scale and a gap. */
    private static final int EXTRA_ROWS = 5;

    private record Marker(String colour, String outline) {}

    private static final List<Marker> MARKERS = List.of(
            new Marker("#0072b2", "m-6 0l6 -6l6 6l-6 6z"),
            new Marker("#e69f00", "m-4 -4h8v8h-8z"),
            new Marker("#009e73", "m-5 4l5 -9l5 9z"),
            new Marker("#cc79a7", "m-5 -4l5 9l5 -9z"));

    private final StringBuilder svg = new StringBuilder();
    private final List<String> engines;
    private final int lowestPower;
    private final int highestPower;

    private Chart(List<Comparison> panels) {
        List<Comparison.Series> series =
                panels.stream().flatMap(panel -> panel.engines().stream()).toList();
        engines = series.stream().map(Comparison.Series::name).distinct().toList();
        DoubleSummaryStatistics powers = series.stream()
                .flatMap(engine -> engine.millis().stream())
                .mapToDouble(Math::log10)
                .summaryStatistics();
        lowestPower = (int) Math.floor(powers.getMin());
        highestPower = (int) Math.floor(powers.getMax()) + 1;
    }

    static String svg(List<Comparison> panels) {
        return new Chart(panels).draw(panels);
    }

    private String draw(List<Comparison> panels) {
        int panelHeight = ROW_HEIGHT
                * (EXTRA_ROWS
                        + panels.stream()
                                .mapToInt(panel -> panel.labels().size())
                                .max()
                                .orElseThrow());
        int width = 2 * PANEL_WIDTH;
        int height = LEGEND_HEIGHT + (panels.size() + 1) / 2 * panelHeight;
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
                width, height);
        add("<rect width='%d' height='%d' rx='6' fill='#ffffff'/>", width, height);
        for (int i = 0; i < engines.size(); i++) {
            marker(engines.get(i), LABEL_WIDTH + i * LEGEND_STEP, ROW_HEIGHT);
            text(engines.get(i), LABEL_WIDTH + i * LEGEND_STEP + 12, ROW_HEIGHT, "start");
        }
        text(
                "Milliseconds, on a log scale. Left is faster.",
                width - PANEL_WIDTH + LABEL_WIDTH + PLOT_WIDTH,
                ROW_HEIGHT,
                "end");
        for (int i = 0; i < panels.size(); i++) {
            panel(panels.get(i), i % 2 * PANEL_WIDTH + LABEL_WIDTH, LEGEND_HEIGHT + i / 2 * panelHeight + ROW_HEIGHT);
        }
        return svg.append("</svg>\n").toString();
    }

    private void panel(Comparison panel, int left, int top) {
        add("<text x='%d' y='%d' font-weight='bold' fill='#1f2328'>%s</text>", left, top, panel.title());
        int queries = panel.labels().size();
        int bottom = top + (queries + 2) * ROW_HEIGHT;
        for (int power = lowestPower; power <= highestPower; power++) {
            double millis = Math.pow(10, power);
            line(left + offset(millis), top + ROW_HEIGHT / 2, left + offset(millis), bottom - ROW_HEIGHT / 2);
            text(MarkdownTable.number(millis), left + offset(millis), bottom, "middle");
        }
        for (int row = 0; row <= queries; row++) {
            int y = top + (row + 1) * ROW_HEIGHT;
            line(left, y, left + PLOT_WIDTH, y);
            text(row < queries ? panel.labels().get(row) : "geomean", left - 10, y, "end");
            // Backwards, so that Varve's marker lies on top.
            for (int i = panel.engines().size() - 1; i >= 0; i--) {
                Comparison.Series engine = panel.engines().get(i);
                marker(
                        engine.name(),
                        left + offset(row < queries ? engine.millis().get(row) : engine.geometricMean()),
                        y);
            }
        }
    }

    private int offset(double millis) {
        return (int) Math.round(PLOT_WIDTH * (Math.log10(millis) - lowestPower) / (highestPower - lowestPower));
    }

    private void marker(String engine, int x, int y) {
        Marker marker = MARKERS.get(engines.indexOf(engine));
        add("<path d='M%d %d%s' fill='%s'/>", x, y, marker.outline(), marker.colour());
    }

    private void line(int x1, int y1, int x2, int y2) {
        add("<path d='M%d %dL%d %d' stroke='#e1e4e8'/>", x1, y1, x2, y2);
    }

    private void text(String text, int x, int y, String anchor) {
        add("<text x='%d' y='%d' text-anchor='%s' fill='#1f2328'>%s</text>", x, y + 4, anchor, text);
    }

    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
    private void add(String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }
}
