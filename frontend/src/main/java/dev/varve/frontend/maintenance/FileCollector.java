package dev.varve.frontend.maintenance;

import dev.varve.api.StorageNode;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.cluster.Cluster;
import dev.varve.frontend.cluster.Futures;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the files that nothing pins. It is the only code that deletes a file which was ever committed.
 *
 * <p>There are two kinds. A <em>retired</em> file left the catalog at a known commit, and goes when no reader is older
 * than that. An <em>orphan</em> was left by a crash or by a commit in doubt, and is found by listing the store. A sweep
 * reads in this order: the files, the running writers, the settled catalog, the retired files. A listed file whose
 * writer is no longer running was therefore committed before the catalog was read, or never will be; and if it has left
 * the catalog since, it was recorded as retired first.
 */
public record FileCollector(Catalog catalog, Cluster cluster) {
    private static final Logger LOG = LoggerFactory.getLogger(FileCollector.class);

    public void deleteRetired() {
        for (Pins.Retired files : catalog.pins().unreachable(catalog.current().commit())) {
            Futures.get(cluster.any().deleteFiles(files.paths()));
            catalog.pins().deleted(files);
        }
    }

    public void sweepOrphans() {
        StorageNode node = cluster.any();
        List<StorageNode.StoredFile> files = Futures.get(node.listFiles());
        Set<String> writers = catalog.pins().writerIds();
        Set<String> held = Pins.filesOf(catalog.settled());
        catalog.pins().retired().forEach(retired -> held.addAll(retired.paths()));
        List<String> orphans = files.stream()
                .filter(file -> !writers.contains(file.writerId()) && !held.contains(file.path()))
                .map(StorageNode.StoredFile::path)
                .toList();
        if (!orphans.isEmpty()) {
            Futures.get(node.deleteFiles(orphans));
            LOG.info("Deleted {} file(s) that no commit holds", orphans.size());
        }
    }
}
