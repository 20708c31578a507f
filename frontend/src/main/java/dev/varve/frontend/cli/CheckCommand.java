package dev.varve.frontend.cli;

import static java.util.Objects.requireNonNull;

import dev.varve.api.table.Rowset;
import dev.varve.client.Failure;
import dev.varve.client.Progress;
import dev.varve.client.Scratch;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import dev.varve.frontend.catalog.sql.CatalogFile;
import dev.varve.frontend.job.backup.Holding;
import dev.varve.frontend.write.constraint.Breaches;
import dev.varve.frontend.write.constraint.ConstraintAudit;
import dev.varve.node.LocalNode;
import dev.varve.node.NodeLimits;
import dev.varve.node.store.Disk;
import dev.varve.node.store.FileStore;
import dev.varve.node.store.FolderFiles;
import dev.varve.node.store.FolderStore;
import dev.varve.node.store.RowsetAudit;
import dev.varve.node.store.Store;
import dev.varve.optimizer.planner.CalcitePlanner;
import dev.varve.optimizer.snapshot.Table;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code varve check}: verifies a stopped server's data, or a backup, and changes nothing. */
@Command(
        name = "check",
        description =
                "Verify the catalog, every file against its checksum and row count, and every row against its constraints.",
        sortOptions = false)
final class CheckCommand implements Callable<Integer> {
    /** The most that is kept of files from S3, in the temporary folder. */
    private static final long CACHE_BYTES = 1L << 30;

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder of a stopped server, or a backup.")
    private @Nullable Path data;

    @Mixin
    private final StoreOptions storeOptions = new StoreOptions();

    @Mixin
    private final CatalogOption catalogOption = new CatalogOption();

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        return Failure.exitCode(spec.commandLine().getErr(), () -> {
            Optional<CatalogDatabase> shared = catalogOption.shared(storeOptions);
            if (shared.isPresent() == (data != null)) {
                throw new Failure("Give either --data, or a cluster's --catalog and --store");
            }
            try (Scratch scratch = new Scratch(PathUtils.getTempDirectory())) {
                if (data == null) {
                    try (Store store = storeOptions.open().orElseThrow()) {
                        audit(CatalogCopy.of(shared.orElseThrow(), scratch), store, scratch, out);
                    }
                } else if (BackupFolder.isOne(data)) {
                    if (storeOptions.open().isPresent()) {
                        throw new Failure(data + " is a backup, which holds its own files; leave out --store");
                    }
                    try (BackupFolder backup = BackupFolder.lockToRead(data)) {
                        audit(
                                backup.catalog().state(),
                                new FolderStore(backup.files().root()),
                                scratch,
                                out);
                    }
                } else {
                    try (DataFolder folder = DataFolder.lockToRead(data);
                            Store store = storeOptions.open().orElse(new FolderStore(folder.store()))) {
                        audit(CatalogCopy.of(folder, scratch), store, scratch, out);
                    }
                }
            }
        });
    }

    private static void audit(CatalogFile catalog, Store store, Scratch scratch, PrintWriter out) throws SQLException {
        if (!store.mark().equals(Optional.of(catalog.storeId()))) {
            throw new Failure("The store " + store
                    + " is missing, or its store-id is not this catalog's; give the server's --store");
        }
        audit(catalog.state(), store, scratch, out);
    }

    private static void audit(CatalogState state, Store store, Scratch scratch, PrintWriter out) throws SQLException {
        List<Holding> holdings = Holding.of(state);
        // Tables may share a file. It is read and counted once, and each of them is named.
        Map<String, Optional<String>> verdicts = new HashMap<>();
        long rows = 0;
        try (RowsetAudit audit = new RowsetAudit(store, scratch.resolve("copy"))) {
            for (Holding held : holdings) {
                Rowset rowset = held.rowset();
                String place = rowset.data() instanceof Rowset.Parquet file ? file.path() : rowset.id();
                rows += verdicts.containsKey(place) ? 0 : rowset.rowCount();
                Optional<String> damage = verdicts.computeIfAbsent(place, unread -> audit.damage(rowset));
                if (damage.isPresent()) {

                    out.println(Failure.printable("The " + held.describe() + " " + damage.get()));
                    out.flush();
                }
            }
        }
        long damaged = verdicts.values().stream().filter(Optional::isPresent).count();
        long inFiles = Pins.filesOf(state).size();
        String all =
                Progress.count(inFiles, "file") + " and " + Progress.count(verdicts.size() - inFiles, "inline rowset");
        if (damaged > 0) {
            throw new Failure("Found damage in " + damaged + " of " + all);
        }

        out.println("No damage in the catalog, " + all + ", which hold " + Progress.count(rows, "row") + ".");
        out.flush();
        auditConstraints(state, store, scratch, out);
    }

    private static void auditConstraints(CatalogState state, Store store, Scratch scratch, PrintWriter out) {
        List<Table> tables =
                state.snapshot().tables().filter(ConstraintAudit::appliesTo).toList();
        if (tables.isEmpty()) {
            return;
        }
        List<ConstraintAudit.Finding> findings;
        try (LocalNode node = LocalNode.open(
                0,
                filesOf(store, scratch),
                scratch.resolve("spill"),
                id -> {
                    throw new IllegalStateException("a check uses one node");
                },
                (load, values) -> {
                    throw new IllegalStateException("a check loads nothing");
                },
                NodeLimits.standard())) {
            ConstraintAudit audit = new ConstraintAudit(
                    state.snapshot(),
                    new Breaches(new CalcitePlanner(), node, Instant.now(), ZoneId.of(state.timeZone())));
            findings =
                    tables.stream().flatMap(table -> audit.of(table).stream()).toList();
        }
        for (ConstraintAudit.Finding finding : findings) {
            out.println(Failure.printable("Table " + finding.table().database() + "."
                    + finding.table().name() + " " + finding.problem()));
            finding.rows().forEach(row -> out.println("  " + Failure.printable(row)));
            if (finding.more()) {
                out.println("  and more than these " + ConstraintAudit.MOST_ROWS);
            }
        }
        if (findings.isEmpty()) {
            out.println("Every row meets its constraints.");
        }
        out.flush();
        if (!findings.isEmpty()) {
            throw new Failure(
                    "Found " + Progress.count(findings.size(), "constraint") + " that the stored rows do not meet");
        }
    }

    private static FileStore filesOf(Store store, Scratch scratch) {
        if (store instanceof FolderStore folder) {
            return new FolderFiles(
                    Files.isDirectory(folder.root()) ? folder.root() : scratch.resolve("empty"), unchanged -> {});
        }
        Path cache = Disk.folder(scratch.resolve("cache"));
        return store.files(cache, Math.min(CACHE_BYTES, cache.toFile().getUsableSpace() / 2));
    }
}
