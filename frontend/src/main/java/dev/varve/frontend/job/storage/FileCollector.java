package dev.varve.frontend.job.storage;

import dev.varve.api.node.StorageNode;
import dev.varve.api.table.FileNames;
import dev.varve.frontend.base.Futures;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.version.VersionLog;
import dev.varve.frontend.job.Job;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TemporaryTables;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the files that nothing pins. It is the only code that deletes a file which was ever committed.
 *
 * <p>Tables and their earlier versions may share a file, so a commit that lets go of one only makes it a candidate. If the stored catalog
 * is then seen to hold it nowhere, it is <em>retired</em> at a commit that is no older than that sight. It goes when no reader on any
 * frontend, and no publication that could name it, is older than that commit, unless such a reader has brought it back by a restore.
 *
 * <p>A sweep retires <em>orphans</em>, which a crash or a commit in doubt
 * has left. It reads in this order: the files, the writers that can still commit, the settled catalog. A listed file whose
 * writer cannot commit was therefore committed before the catalog was read, or never will be.
 *
 * <p>Each of these facts stays true once it is, so a frontend that is paused at any point deletes nothing wrongly when it wakes.
 */
public record FileCollector(Catalog catalog, Cluster cluster) {
    private static final Logger LOG = LoggerFactory.getLogger(FileCollector.class);

    /** Deletes retired files soon after their last reader has gone. */
    public Job collection() {
        return Job.of(
                Job.Schedule.every(Duration.ofMillis(250), "collection", Job.Trait.NEEDS_NODE), this::deleteRetired);
    }

    /** Looks through the whole store for orphans. */
    public Job sweep() {
        return Job.of(Job.Schedule.every(Duration.ofMinutes(10), "sweep", Job.Trait.NEEDS_NODE), this::sweepOrphans);
    }

    /** Drops the temporary tables whose connections have ended, by the same reasoning as a sweep. */
    public Job temporaryTables() {
        return Job.of(Job.Schedule.every(Duration.ofSeconds(5), "temporary_tables"), this::dropAbandoned);
    }

    private void dropAbandoned() {
        List<Table> temporary = catalog.current().snapshot().databases().values().stream()
                .flatMap(database -> database.stores().values().stream())
                .filter(table -> TemporaryTables.writerOf(table).isPresent())
                .toList();
        if (!temporary.isEmpty()) {
            Set<String> running = catalog.pins().writerIds();
            Predicate<String> ended = catalog.peers().sweptWriters().and(writer -> !running.contains(writer));
            temporary.stream()
                    .filter(table ->
                            TemporaryTables.writerOf(table).filter(ended).isPresent())
                    .forEach(table -> catalog.change(
                            editor -> editor.find(table).ifPresent(current -> editor.dropTable(current, true))));
        }
    }

    private void deleteRetired() {
        Pins pins = catalog.pins();
        long oldest = Math.min(
                pins.oldest(catalog.current().commit()), catalog.peers().horizon());
        // Read second, since a publisher keeps its reader's pin until its publication is committed.
        CatalogState state = catalog.current();
        List<Pins.Retired> due = pins.retired().stream()
                .filter(files -> files.commit() <= oldest
                        && state.ledger().publications().values().stream()
                                .noneMatch(publication -> mayName(publication, files, state)))
                .toList();
        if (due.isEmpty()) {
            return;
        }
        Set<String> unheld = Set.copyOf(
                unheld(due.stream().flatMap(files -> files.paths().stream()).toList()));
        // A file that left one table long ago may have left another just now. Readers of that one may still need it.
        long now = catalog.refreshed().commit();
        for (Pins.Retired files : due) {
            List<String> paths = files.paths().stream().filter(unheld::contains).toList();
            if (!files.isUnheld()) {
                pins.retireUnheld(now, paths);
            } else if (!paths.isEmpty()) {
                Futures.get(cluster.any().deleteFiles(paths));
            }
            pins.deleted(files);
        }
        if (due.stream().anyMatch(files -> !files.isUnheld())) {
            deleteRetired();
        }
    }

    private static boolean mayName(Ledger.Publication publication, Pins.Retired files, CatalogState state) {
        return publication.commit() < files.commit()
                && (files.paths().get(0).startsWith(FileNames.folder(publication.tableId()) + "/")
                        || state.stored(publication.tableId())
                                .filter(table -> !table.definition().lineage().borrows())
                                .isEmpty());
    }

    private List<String> unheld(List<String> paths) {
        catalog.certain();
        try (VersionLog log = catalog.versions()) {
            return log.unheld(paths);
        }
    }

    private void sweepOrphans() {
        List<StorageNode.StoredFile> files = Futures.get(cluster.any().listFiles());
        Set<String> running = catalog.pins().writerIds();
        Predicate<String> swept = catalog.peers().sweptWriters();
        CatalogState state = catalog.settled();
        Set<String> known = Pins.filesOf(state);
        catalog.pins().retired().forEach(retired -> known.addAll(retired.paths()));
        List<String> orphans = unheld(files.stream()
                .filter(file -> swept.test(file.writerId())
                        && !running.contains(file.writerId())
                        && !known.contains(file.path()))
                .map(StorageNode.StoredFile::path)
                .toList());
        if (!orphans.isEmpty()) {
            LOG.info("Deleting {} file(s) that no commit holds", orphans.size());
            catalog.pins().retireUnheld(catalog.refreshed().commit(), orphans);
            deleteRetired();
        }
    }
}
