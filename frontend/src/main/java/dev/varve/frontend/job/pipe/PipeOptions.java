package dev.varve.frontend.job.pipe;

import dev.varve.frontend.external.CheckedOptions;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What a pipe's properties ask for. One that does not {@code watch} finishes when it has loaded the files that are there. */
public record PipeOptions(boolean watches, Duration interval, long batchBytes, int batchFiles) {
    public static PipeOptions of(List<Property> properties) {
        CheckedOptions given = new CheckedOptions(properties);
        PipeOptions options = new PipeOptions(
                given.flag(true, "auto_ingest"),
                Duration.ofSeconds(given.number(10, 1, "poll_interval")),
                given.bytes(1L << 30, "batch_size"),
                given.number(256, 1, "batch_files"));
        given.refuseRest("a pipe");
        return options;
    }

    /** Later properties take the place of earlier ones. Fails if one is unknown or has a bad value. */
    public static List<Property> merged(List<Property> earlier, List<Property> later) {
        List<Property> all = Stream.concat(
                        earlier.stream().filter(old -> later.stream()
                                .noneMatch(next -> next.name().equalsIgnoreCase(old.name()))),
                        later.stream())
                .toList();
        of(all);
        return all;
    }
}
