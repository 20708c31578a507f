package dev.varve.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.function.Executable;

/** What the benchmarks measure with. */
public final class Figures {
    private Figures() {}

    static double seconds(Executable work) throws Throwable {
        long start = System.nanoTime();
        work.execute();
        return (System.nanoTime() - start) / 1e9;
    }

    public static double median(List<Double> values) {
        return quantile(values, 0.5);
    }

    public static double quantile(List<Double> values, double share) {
        return values.stream().sorted().toList().get((int) (values.size() * share));
    }

    public static double mean(List<Double> values) {
        return values.stream().mapToDouble(value -> value).average().orElseThrow();
    }

    public static double geometricMean(List<Double> values) {
        return Math.exp(mean(values.stream().map(Math::log).toList()));
    }

    /** The median, and then every run. */
    static String spread(List<Double> values) {
        return values.stream()
                .map(value -> String.format(Locale.ROOT, "%.2f", value))
                .collect(Collectors.joining(", ", String.format(Locale.ROOT, "%.2f (", median(values)), ")"));
    }

    /** The most resident memory that a process has had, as Linux counts it. */
    static double peakMegabytes(long pid) throws IOException {
        return megabytes(pid, "VmHWM");
    }

    public static double residentMegabytes(long pid) throws IOException {
        return megabytes(pid, "VmRSS");
    }

    public static double processorSeconds(long pid) {
        return ProcessHandle.of(pid)
                        .flatMap(process -> process.info().totalCpuDuration())
                        .orElseThrow()
                        .toMillis()
                / 1e3;
    }

    private static double megabytes(long pid, String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
                .filter(line -> line.startsWith(field))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                .sum();
    }
}
