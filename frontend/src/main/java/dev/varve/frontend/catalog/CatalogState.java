package dev.varve.frontend.catalog;

import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.frontend.catalog.userjob.UserJobs;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.snapshot.Table;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * Everything that a commit stores: the snapshot that statements read, and what only the frontend needs.
 *
 * @param bin what can still be recovered, by a number that grows with each drop
 *
 * @param nextId the next id for a database, table, partition or drop
 * @param timeZone the server's global time zone, as it was written
 * @param dialect the server's global sql_dialect
 * @param events the partition history, by number
 */
public record CatalogState(
        CatalogSnapshot snapshot,
        PSortedMap<Long, Dropped> bin,
        Ledger ledger,
        long nextId,
        String timeZone,
        SqlDialect dialect,
        Accounts accounts,
        PSortedMap<Long, PartitionEvent> events,
        UserJobs jobs) {
    public static CatalogState empty(String timeZone) {
        return new CatalogState(
                CatalogSnapshot.EMPTY,
                TreePMap.empty(),
                Ledger.EMPTY,
                1,
                timeZone,
                SqlDialect.MYSQL,
                Accounts.INITIAL,
                TreePMap.empty(),
                UserJobs.NONE);
    }

    public CatalogState with(CatalogSnapshot next) {
        return new CatalogState(next, bin, ledger, nextId, timeZone, dialect, accounts, events, jobs);
    }

    public long commit() {
        return snapshot.commit();
    }

    public ZoneId zone() {
        return ZoneId.of(timeZone);
    }

    /** The entry of the recycle bin that was dropped last, among those that match. */
    public <T extends Dropped> Optional<T> latestDropped(Class<T> kind, Predicate<T> test) {
        return bin.descendingMap().values().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .filter(test)
                .findFirst();
    }

    /** Those in the recycle bin too. */
    public Stream<Table> tables() {
        return Stream.concat(snapshot.tables(), bin.values().stream().flatMap(dropped -> dropped.tables().stream()));
    }

    /** A table as it now is, or as the recycle bin has it. */
    public Optional<Table> stored(Table handle) {
        return snapshot.findTable(handle.database(), handle.name())
                .filter(table -> table.id() == handle.id())
                .or(() -> stored(handle.id()));
    }

    /** The entries of the recycle bin that rewrites of a table have left. They hold its past, under the names that it had then. */
    public List<Dropped.OfTable> formers(Table table) {
        List<Long> ids = table.definition().lineage().formerIds();
        List<Dropped.OfTable> found = ids.isEmpty()
                ? List.of()
                : bin.values().stream()
                        .flatMap(dropped -> dropped instanceof Dropped.OfTable entry
                                        && ids.contains(entry.table().id())
                                ? Stream.of(entry)
                                : Stream.empty())
                        .toList();
        // A lineage lists only the latest.
        return found.isEmpty()
                ? found
                : Stream.concat(formers(found.get(0).table()).stream(), found.stream())
                        .distinct()
                        .toList();
    }

    public Optional<Table> stored(long tableId) {
        return tables().filter(table -> table.id() == tableId).findFirst();
    }

    /** Every partition that holds files: live, in the recycle bin, or prepared. */
    public Stream<Partition> partitions() {
        return Stream.of(
                        snapshot.withStores().map(table -> table.partitions().stored()),
                        bin.values().stream().map(Dropped::partitions),
                        ledger.prepared().values().stream().map(Ledger.Prepared::pieces))
                .flatMap(lists -> lists)
                .flatMap(List::stream);
    }

    /** The same, as the commit after this one. */
    CatalogState numbered() {
        return with(snapshot.at(commit() + 1));
    }

    public CatalogState with(UserJobs other) {
        return new CatalogState(snapshot, bin, ledger, nextId, timeZone, dialect, accounts, events, other);
    }
}
