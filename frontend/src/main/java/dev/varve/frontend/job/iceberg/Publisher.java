package dev.varve.frontend.job.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.varve.api.ErrorCode;
import dev.varve.api.table.Column;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.read.PlainFiles;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;

/**
 * Publishes tables as Iceberg snapshots, when they are asked for.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A snapshot is given out only while its {@link Ledger.Publication} is committed and has the whole keeping time to run.
 *   <li>The state is pinned from before its files are listed until that commit, within one term.
 *   <li>The files made for one snapshot alone are retired at the commit after its state, so they go when the publication does, after a crash too.
 * </ul>
 */
public final class Publisher {
    private static final int MOST_FILES_REMEMBERED = 1_000_000;

    private record Published(Table table, long publication, Instant at, TableMetadata metadata) {}

    private final Catalog catalog;
    private final Cluster cluster;
    private final Settings settings;
    private final Clock clock;
    private final PortableCopies copies;
    private final Cache<Long, Published> newest = Caffeine.newBuilder()
            .maximumWeight(MOST_FILES_REMEMBERED)
            .<Long, Published>weigher((id, published) -> 100
                    + published.table().partitions().unordered().stream()
                            .mapToInt(partition -> partition.rowsets().size())
                            .sum())
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    public Publisher(Catalog catalog, Cluster cluster, Settings settings, Clock clock, PortableCopies copies) {
        this.copies = copies;
        this.catalog = catalog;
        this.cluster = cluster;
        this.settings = settings;
        this.clock = clock;
    }

    /** {@code choice} finds the table in a state, and checks that the caller may read it. */
    public TableMetadata publish(Function<CatalogState, Table> choice, Cancellation cancellation) {
        String term = catalog.pins().term();
        try (Pins.Reader pin = catalog.pin()) {
            Table table = choice.apply(pin.state());
            try (PortableCopies.Turn turn = copies.turn(table.id())) {
                Published last = newest.getIfPresent(table.id());
                Published given = last != null && serves(last, table) && renew(last)
                        ? last
                        : publish(table, pin.state().commit(), term, turn, cancellation);
                newest.put(table.id(), given);
                return given.metadata();
            }
        }
    }

    /** An old publication is not renewed, since it holds back all the files that its table has let go of since. */
    private boolean serves(Published last, Table table) {
        Instant now = clock.instant();
        return !settings.hasExpired(Setting.ICEBERG_KEEP_SECONDS, last.at(), now)
                && (last.table().equals(table)
                        || (last.table().schema().equals(table.schema())
                                && !settings.hasExpired(Setting.ICEBERG_REUSE_SECONDS, last.at(), now)));
    }

    /** False if the publication has ended. */
    private boolean renew(Published last) {
        return catalog.commit(editor -> {
            Ledger.Publication known = editor.ledger().current().publications().get(last.publication());
            if (known != null && known.expires().isBefore(expiry(editor))) {
                editor.ledger()
                        .publish(new Ledger.Publication(known.id(), known.tableId(), known.commit(), expiry(editor)));
            }
            return known != null;
        });
    }

    private Published publish(
            Table table, long commit, String term, PortableCopies.Turn turn, Cancellation cancellation) {

        try (PlainFiles files = new PlainFiles(catalog.pins(), cluster, cancellation)) {
            TableSchema schema = table.schema();
            List<Rowset> rows = settings.get(Setting.ICEBERG_COPY_FILES) > 0
                    ? turn.files(table, cancellation)
                    : files.of(
                            table.id(),
                            schema,
                            schema.columns().stream().map(Column::id).toList(),
                            table.partitions().all().stream()
                                    .<List<Rowset>>map(Partition::rowsets)
                                    .toList());
            TableMetadata metadata = SnapshotWriter.write(
                    table,
                    rows,
                    UUID.nameUUIDFromBytes((catalog.storeId() + table.id()).getBytes(UTF_8)),
                    files,
                    cluster);
            long id = catalog.commit(editor -> {
                if (!term.equals(catalog.pins().term())) {
                    throw ErrorCode.CONFLICT.error(
                            "This frontend was out of touch for so long that the others gave up its snapshot; try again");
                }
                Ledger.Publication publication =
                        new Ledger.Publication(editor.reserveId(), table.id(), commit, expiry(editor));
                editor.ledger().publish(publication);
                return publication.id();
            });
            files.keepForReadersBefore(commit + 1);
            return new Published(table, id, clock.instant(), metadata);
        }
    }

    private Instant expiry(CatalogEditor editor) {
        return editor.now().plusSeconds(settings.get(Setting.ICEBERG_KEEP_SECONDS));
    }
}
