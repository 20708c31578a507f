package dev.varve.it.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The folder of generated files and loaded databases. It remembers what was finished, so a later run can reuse that. */
record Workspace(Path root) {
    interface Work {
        void run() throws Exception;
    }

    Path folder(String name) throws IOException {
        return Files.createDirectories(root.resolve(name));
    }

    /** Does the work unless some run has finished it. It must cope with what an interrupted run left. */
    void once(String name, Work work) throws Exception {
        Path mark = folder("done").resolve(name);
        if (Files.notExists(mark)) {
            System.out.println("Making " + name);
            long start = System.nanoTime();
            work.run();
            Files.createFile(mark);
            System.out.println("Made " + name + " in "
                    + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s");
        }
    }

    Path csv(Dataset data, Dataset.Table table) throws Exception {
        String name = data.name() + "-" + table.name() + ".csv";
        Path file = folder("csv").resolve(name);
        once(name, () -> table.rows().writeCsv(file));
        return file;
    }
}
