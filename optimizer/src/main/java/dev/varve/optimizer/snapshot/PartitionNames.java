package dev.varve.optimizer.snapshot;

import java.util.List;

/** The names of a {@code [TEMPORARY] PARTITION (p, ...)} clause; none where there is no clause. */
public record PartitionNames(List<String> names, boolean temporary) {
    public boolean isEmpty() {
        return names.isEmpty();
    }
}
