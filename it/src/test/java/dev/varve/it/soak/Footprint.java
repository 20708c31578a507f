package dev.varve.it.soak;

import dev.varve.it.Figures;
import dev.varve.it.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a server holds at one moment. It reads {@code /proc}, so it needs Linux. */
record Footprint(double heap, double outsideHeap, double threads, double descriptors, double disk) {
    record Measure(String name, ToDoubleFunction<Footprint> of, double noise) {}

    static final List<Measure> MEASURES = List.of(
            new Measure("heap after a full collection, MB", Footprint::heap, 4),
            new Measure("resident outside the heap, MB", Footprint::outsideHeap, 16),
            new Measure("threads", Footprint::threads, 8),
            new Measure("descriptors", Footprint::descriptors, 8),
            new Measure("data folder, MB", Footprint::disk, 8));

    private static final Pattern HEAP = Pattern.compile("heap\\s+total .*?(\\d+)K, used");
    private static final Pattern LIVE = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

    static Footprint of(long pid, Path data) throws IOException, InterruptedException {
        // The histogram counts during its own collection; a second command would also see what was allocated since.
        MatchResult live = LIVE.matcher(jcmd(pid, "GC.class_histogram"))
                .results()
                .findFirst()
                .orElseThrow();
        MatchResult heap =
                HEAP.matcher(jcmd(pid, "GC.heap_info")).results().findFirst().orElseThrow();
        return new Footprint(
                Long.parseLong(live.group(1)) / (double) (1 << 20),
                Figures.residentMegabytes(pid) - Long.parseLong(heap.group(1)) / 1024.0,
                entries("/proc/" + pid + "/task"),
                entries("/proc/" + pid + "/fd"),
                bytes(data.toFile()) / (double) (1 << 20));
    }

    private static String jcmd(long pid, String command) throws IOException, InterruptedException {
        return Program.run(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), "" + pid, command)
                .succeeded();
    }

    private static long entries(String folder) throws IOException {
        try (Stream<Path> all = Files.list(Path.of(folder))) {
            return all.count();
        }
    }

    /** A file that goes meanwhile counts as empty. */
    private static long bytes(File file) {
        File[] inside = file.listFiles();
        return inside == null
                ? file.length()
                : Stream.of(inside).mapToLong(Footprint::bytes).sum();
    }
}
