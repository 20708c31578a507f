package dev.varve.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.client.Failure;
import dev.varve.client.Progress;
import dev.varve.client.ServerOptions;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import dev.varve.frontend.catalog.sql.CatalogFile;
import dev.varve.frontend.catalog.sql.SharedJournal;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.retention.Rules;
import dev.varve.node.store.Disk;
import dev.varve.node.store.FileTarget;
import dev.varve.node.store.FolderStore;
import dev.varve.node.store.Store;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * {@code varve restore}: makes a new installation from a backup.
 *
 * <p>The data folder is marked before anything is copied, and no server opens it until the mark is gone. A run that
 * finds the mark carries on. The installation gets a store id of its own: with the old one, it could be given the
 * original's store, and would delete every file that is newer than the backup.
 */
@Command(
        name = "restore",
        description = "Make a new data folder from a backup, or restore one table or database into a running server.",
        footer = ServerOptions.PASSWORD_HELP,
        defaultValueProvider = SettingSources.class,
        sortOptions = false)
final class RestoreCommand implements Callable<Integer> {
    private static final int MOST_TABLES_NAMED = 10;

    @Option(names = "--from", required = true, paramLabel = "DIR", description = "The backup.")
    private @Nullable Path from;

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder to make. It must be missing or empty.")
    private @Nullable Path data;

    @Option(names = SettingSources.CONFIG, paramLabel = "FILE", description = SettingSources.CONFIG_DESCRIPTION)
    @Nullable
    Path config;

    @Mixin
    private final StoreOptions storeOptions = new StoreOptions();

    @Mixin
    private final CatalogOption catalog = new CatalogOption();

    @Option(
            names = "--skip-damaged",
            description = "Restore the rest if files of the backup are damaged, and name those.")
    private boolean skipDamaged;

    @Mixin(name = SettingSources.FLAGS_ONLY)
    private final LiveRestore live = new LiveRestore();

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        checkOptions(spec);
        if (live.isWanted()) {
            return Failure.exitCode(spec.commandLine().getErr(), () -> live.run(requireNonNull(from), out));
        }
        return Failure.exitCode(spec.commandLine().getErr(), () -> {
            Optional<CatalogDatabase> shared = catalog.shared(storeOptions);
            try (BackupFolder backup = BackupFolder.lockToRead(requireNonNull(from));
                    Store store = storeOptions.open().orElse(new FolderStore(DataFolder.store(requireNonNull(data))))) {
                CatalogState state = backup.catalog().state();
                if (store instanceof FolderStore files) {
                    BackupFolder.refuseInside(files.root());
                }
                try (DataFolder folder = DataFolder.lockToRestore(requireNonNull(data))) {
                    restore(state.with(state.jobs().restored(Instant.now())), backup, folder, store, shared);
                    report(state, folder, out);
                }
            }
        });
    }

    private void restore(
            CatalogState state, BackupFolder backup, DataFolder folder, Store store, Optional<CatalogDatabase> shared)
            throws IOException {
        if (!Files.exists(folder.restoreMark())) {
            Disk.replace(
                    folder.restoreMark(),
                    out -> out.write(UUID.randomUUID().toString().getBytes(UTF_8)));
        }
        String storeId = Files.readString(folder.restoreMark());
        Runnable copyFiles = () -> backup.copyFiles(state, claim(store, storeId, folder), this::damaged);
        if (shared.isPresent()) {
            SharedJournal.fill(shared.get(), state, storeId, copyFiles);
        } else {
            copyFiles.run();
            Path draft = Disk.emptyFolder(folder.scratch()).resolve("catalog.db");
            new CatalogFile(state, storeId).write(draft);
            Disk.replace(folder.catalog(), out -> Files.copy(draft, out));
            Disk.delete(draft);
        }
        Disk.delete(folder.restoreMark());
        Disk.sync(folder.root());
    }

    private void damaged(String fault) {
        if (!skipDamaged) {
            throw ErrorCode.DAMAGED_FILE.error(fault + "; --skip-damaged restores the rest");
        }
        PrintWriter errors = requireNonNull(spec).commandLine().getErr();
        errors.println(Failure.printable("Warning: " + fault + ", and is left out"));
        errors.flush();
    }

    private static FileTarget claim(Store store, String storeId, DataFolder folder) {
        if (store.mark().filter(found -> !found.equals(storeId)).isPresent()) {
            throw ErrorCode.INVALID.error(
                    "The store " + store + " belongs to another installation; choose an empty one with --store");
        }
        FileTarget target = store.target(folder.scratch());
        store.claim(storeId, false);
        return target;
    }

    private static void report(CatalogState state, DataFolder folder, PrintWriter out) {
        out.println(Failure.printable("Restored "
                + Progress.count(state.snapshot().tables().count(), "table") + " and "
                + Progress.count(state.accounts().all().count(), "account") + " to " + folder.root() + "."));
        List<String> ruled = state.snapshot()
                .tables()
                .filter(table -> !Rules.of(table.definition()).isEmpty())
                .map(table -> table.database() + "." + table.name())
                .toList();
        if (!ruled.isEmpty()) {
            int named = Math.min(ruled.size(), MOST_TABLES_NAMED);
            out.println(
                    Failure.printable("Warning: retention rules apply to " + String.join(", ", ruled.subList(0, named))
                            + (named < ruled.size() ? " and " + (ruled.size() - named) + " more." : ".")));
            out.println("The server will move the partitions that have expired since the backup to the recycle bin.");
            out.println("To keep one, change the table's rule, then RECOVER PARTITION.");
        }
        state.jobs()
                .ofKind(ScheduledSql.class)
                .filter(job -> job.state() == UserJob.State.RUNNING)
                .forEach(job -> state.snapshot()
                        .findDatabase(job.databaseId())
                        .ifPresent(database -> out.println(LiveRestore.pauseWarning(database.name(), job))));
        out.flush();
    }

    /** Each kind of restore refuses the flags of the other. */
    private void checkOptions(CommandSpec command) {
        CommandSpec ofLive = requireNonNull(command.mixins().get(SettingSources.FLAGS_ONLY));
        for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
            String name = option.longestName();
            if (!name.equals("--from") && (ofLive.findOption(name) != null) != live.isWanted()) {
                throw new ParameterException(
                        command.commandLine(),
                        name + (live.isWanted() ? " does not go with" : " needs") + " --table or --database");
            }
        }
        if (!live.isWanted() && data == null) {
            throw new ParameterException(
                    command.commandLine(), "Missing required option: '--data=DIR', or else --table or --database");
        }
    }
}
