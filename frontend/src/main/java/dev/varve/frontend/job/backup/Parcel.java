package dev.varve.frontend.job.backup;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.Rowset;
import dev.varve.client.Scratch;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.frontend.catalog.sql.CatalogFile;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.catalog.userjob.UserJobs;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TemporaryTables;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.pcollections.TreePMap;

/**
 * Tables, views and scheduled SQL of one database, on their way from a backup into a running server. The stream holds the length of a
 * {@link PackedCatalog} with only that database, the catalog, and then the bytes of its {@link #files}.
 */
public record Parcel(CatalogState state) {
    /** Without accounts, labels or anything else of the backup's state. */
    public static Parcel of(Database database, List<UserJob> scheduled, CatalogState backup) {
        UserJobs jobs = UserJobs.NONE;
        for (UserJob job : scheduled) {
            jobs = jobs.with(job);
        }

        Database lasting = database;
        for (Table hidden : database.stores().values()) {
            lasting = TemporaryTables.writerOf(hidden).isPresent() ? lasting.without(hidden.name()) : lasting;
        }
        return new Parcel(new CatalogState(
                CatalogSnapshot.EMPTY.with(lasting).at(backup.commit()),
                TreePMap.empty(),
                Ledger.EMPTY,
                backup.nextId(),
                backup.timeZone(),
                backup.dialect(),
                Accounts.INITIAL,
                TreePMap.empty(),
                jobs));
    }

    /** Reads up to the first file. */
    public static Parcel read(InputStream in) throws IOException {
        long length = new DataInputStream(in).readLong();
        try (Scratch scratch = new Scratch(PathUtils.getTempDirectory())) {
            Path packed = scratch.resolve("catalog.db.gz");
            try (OutputStream out = Files.newOutputStream(packed)) {
                IOUtils.copyLarge(in, out, 0, Math.max(0, length));
            }
            CatalogState state = PackedCatalog.unpack(packed).state();
            if (state.snapshot().databases().size() != 1
                    || !state.bin().isEmpty()
                    || !state.ledger().prepared().isEmpty()) {
                throw ErrorCode.INVALID.error(
                        "RESTORE LOCAL takes one database and nothing else; use the command varve restore");
            }
            return new Parcel(state);
        }
    }

    public Database database() {
        return state.snapshot().databases().values().iterator().next();
    }

    /** By path, each once, however many tables share it. */
    public SortedMap<String, Holding> files() {
        return new TreeMap<>(Holding.byFile(state));
    }

    /** The whole stream. It opens each file only when its turn comes. */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes only an Enumeration.
    public InputStream open(Function<Rowset.Parquet, InputStream> opener) throws IOException {
        byte[] catalog;
        try (InputStream packed = PackedCatalog.pack(new CatalogFile(state, "parcel"))) {
            catalog = packed.readAllBytes();
        }
        InputStream head = new ByteArrayInputStream(ByteBuffer.allocate(Long.BYTES + catalog.length)
                .putLong(catalog.length)
                .put(catalog)
                .array());
        Iterator<Holding> files = files().values().iterator();
        return new SequenceInputStream(head, new SequenceInputStream(new Enumeration<InputStream>() {
            @Override
            public boolean hasMoreElements() {
                return files.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return opener.apply((Rowset.Parquet) files.next().rowset().data());
            }
        }));
    }
}
