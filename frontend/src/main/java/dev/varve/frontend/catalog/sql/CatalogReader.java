package dev.varve.frontend.catalog.sql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Collation;
import dev.varve.frontend.base.client.InsertId;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.catalog.PartitionEvent;
import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.frontend.catalog.account.StoredPassword;
import dev.varve.frontend.catalog.userjob.UserJobs;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.Totals;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;
import org.pcollections.TreePVector;

/**
 * Builds a catalog state from the stored rows, leaves first: from all of them, or from an earlier state and the rows that have been
 * touched since. For that, whatever was touched is first taken out, so a row that is no longer found is gone.
 */
final class CatalogReader {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final Statements sql;
    private final CatalogState base;
    private final Touched touched;
    private final boolean whole;
    private final Map<String, Rowset> knownRowsets = new HashMap<>();
    private final Map<Long, List<Rowset>> rowsetsByPartition = new HashMap<>();
    private final Map<Long, Partitions> partitionsByTable = new HashMap<>();
    private final Map<Long, Database> databases = new HashMap<>();
    private final Map<Long, List<Partition>> piecesByTransaction = new HashMap<>();
    private final StoredVectors vectors = new StoredVectors();
    private PSortedMap<Long, Dropped> bin;
    private PSortedMap<Long, PartitionEvent> events;
    private Accounts accounts;
    private UserJobs jobs;

    private CatalogReader(Statements sql, CatalogState base, Touched touched, boolean whole) {
        this.sql = sql;
        this.base = base;
        this.touched = touched;
        this.whole = whole;
        base.snapshot().databases().values().forEach(database -> databases.put(database.id(), database));
        bin = base.bin();
        jobs = base.jobs();
        events = base.events().minusAll(touched.events());
        accounts = new Accounts(base.accounts().byName().minusAll(touched.accounts()));
    }

    static CatalogState whole(Statements sql) throws SQLException, IOException {
        return new CatalogReader(sql, CatalogState.empty("UTC"), Touched.nothing(), true).read();
    }

    static CatalogState after(CatalogState base, Touched touched, Statements sql) throws SQLException, IOException {
        return new CatalogReader(sql, base, touched, false).read();
    }

    private CatalogState read() throws SQLException, IOException {
        List<Table> kept = takeOutTouched();
        Set<Long> partitions = touched.partitions().keySet();
        each(
                "SELECT * FROM (SELECT * FROM dead_rows WHERE commit_number > ?) later",
                List.of(base.commit()),
                new Keys("partition_id", partitions),
                "",
                vectors::read);
        // Of a rowset that the earlier state has, only the place and the delete vector can have changed.
        String isNew = "CASE WHEN commit_number > ? THEN ";
        each(
                "SELECT partition_id, place, id, schema_version, row_count, bytes, path, checksum, " + isNew
                        + "column_stats END AS column_stats, " + isNew + "inline_rows END AS inline_rows FROM rowsets",
                List.of(base.commit(), base.commit()),
                new Keys("partition_id", partitions),
                " ORDER BY partition_id, place",
                this::readRowset);
        each("SELECT * FROM parts", List.of(), new Keys("id", partitions), " ORDER BY id", this::readPartition);
        readDatabases();
        for (Table table : kept) {
            databases.compute(
                    base.snapshot().database(table.database()).id(), (id, database) -> requireNonNull(database)
                            .with(table.with(requireNonNull(partitionsByTable.get(table.id())))));
        }
        each("tbls", new Keys("id", touched.tables()), this::readTable);
        each(
                "views",
                Keys.pairs("db_id, name", touched.views(), Touched.ViewKey::databaseId, Touched.ViewKey::name),
                this::readView);
        each(
                "accounts",
                Keys.pairs("name, host", touched.accounts(), AccountName::user, AccountName::host),
                this::readAccount);
        each("partition_events", new Keys("number", touched.events()), this::readEvent);
        each("dropped_dbs", new Keys("id", List.of()), row -> {
            long order = row.getLong("drop_order");
            bin = bin.plus(
                    order,
                    new Dropped.OfDatabase(
                            order, instant(row, "dropped_at"), requireNonNull(databases.remove(row.getLong("id")))));
        });
        readJobs();
        Ledger ledger = readLedger();
        SqlDialect dialect = sql
                .list(
                        "SELECT setting FROM global_variables WHERE name = 'sql_dialect'",
                        row -> SqlDialect.valueOf(row.getString(1)))
                .stream()
                .findFirst()
                .orElse(SqlDialect.MYSQL);
        PSortedMap<String, Database> byName = TreePMap.from(
                databases.values().stream().collect(Collectors.toMap(Database::name, database -> database)));
        return sql.list(
                        "SELECT * FROM head",
                        row -> new CatalogState(
                                new CatalogSnapshot(row.getLong("last_commit"), byName),
                                bin,
                                ledger,
                                row.getLong("next_id"),
                                row.getString("time_zone"),
                                dialect,
                                accounts,
                                events,
                                jobs))
                .get(0);
    }

    /** A database that was only altered keeps its tables and views. */
    private void readDatabases() throws SQLException, IOException {
        Keys ids = new Keys("id", touched.databases());
        Set<Long> gone = new HashSet<>(touched.databases());
        each("dbs", ids, row -> {
            gone.remove(row.getLong("id"));
            databases.putIfAbsent(row.getLong("id"), Database.empty(row.getLong("id"), row.getString("name")));
        });
        databases.keySet().removeAll(gone);
        each("db_collations", ids, row -> {
            Collation collation = Collation.valueOf(row.getString("name"));
            databases.computeIfPresent(row.getLong("id"), (id, database) -> database.with(collation));
        });
    }

    /** Returns the tables of which only partitions were touched. */
    private List<Table> takeOutTouched() {
        Set<Long> owners = new HashSet<>(touched.partitions().values());
        Predicate<Table> affected =
                table -> owners.contains(table.id()) || touched.tables().contains(table.id());
        List<Table> live = base.snapshot().withStores().filter(affected).toList();
        for (Table table : live) {
            partitionsByTable.put(table.id(), table.partitions());
            databases.compute(
                    base.snapshot().database(table.database()).id(),
                    (id, database) -> requireNonNull(database).without(table.name()));
        }
        boolean onlyLive = touched.tables().isEmpty()
                && touched.partitions().entrySet().stream().allMatch(key -> partitionsByTable
                        .getOrDefault(key.getValue(), Partitions.EMPTY)
                        .find(key.getKey())
                        .isPresent());
        if (!onlyLive) {
            takeOutOfBin();
        }
        touched.partitions()
                .forEach((id, tableId) -> partitionsByTable.computeIfPresent(tableId, (same, partitions) -> {
                    partitions.find(id).ifPresent(this::remember);
                    return partitions.find(id).isPresent() ? partitions.without(id) : partitions;
                }));
        for (Touched.ViewKey view : touched.views()) {
            databases.computeIfPresent(
                    view.databaseId(),
                    (id, database) ->
                            database.views().containsKey(view.name()) ? database.without(view.name()) : database);
        }

        return live.stream()
                .filter(table -> !touched.tables().contains(table.id()))
                .toList();
    }

    /** The partitions of a table in the bin change only when that table is touched too. */
    private void takeOutOfBin() {
        for (Dropped dropped : base.bin().values()) {
            if (dropped instanceof Dropped.OfTable entry
                    && touched.tables().contains(entry.table().id())) {
                partitionsByTable.put(entry.table().id(), entry.table().partitions());
                bin = bin.minus(dropped.order());
            } else if (dropped instanceof Dropped.OfPartition entry
                    && touched.partitions().containsKey(entry.partition().id())) {
                remember(entry.partition());
                bin = bin.minus(dropped.order());
            }
        }
    }

    private void remember(Partition partition) {
        partition.rowsets().forEach(rowset -> knownRowsets.put(rowset.id(), rowset));
    }

    /** The values of some columns, row after row. */
    private record Keys(String columns, Collection<?> values) {
        static <T> Keys pairs(String columns, Set<T> keys, Function<T, Object> first, Function<T, Object> second) {
            return new Keys(
                    columns,
                    keys.stream()
                            .flatMap(key -> Stream.of(first.apply(key), second.apply(key)))
                            .toList());
        }

        String condition() {
            boolean paired = columns.contains(",");
            return " WHERE (" + columns + ") IN ("
                    + String.join(", ", Collections.nCopies(values.size() / (paired ? 2 : 1), paired ? "(?, ?)" : "?"))
                    + ")";
        }
    }

    private void each(String table, Keys keys, Statements.RowHandler<IOException> handler)
            throws SQLException, IOException {
        each("SELECT * FROM " + table, List.of(), keys, "", handler);
    }

    private void each(
            String select, List<Long> parameters, Keys keys, String order, Statements.RowHandler<IOException> handler)
            throws SQLException, IOException {
        if (whole || !keys.values().isEmpty()) {
            sql.each(
                    select + (whole ? "" : keys.condition()) + order,
                    handler,
                    Stream.concat(parameters.stream(), keys.values().stream()).toArray());
        }
    }

    private void readRowset(ResultSet row) throws SQLException, IOException {
        String stats = row.getString("column_stats");
        rowsetsByPartition
                .computeIfAbsent(row.getLong("partition_id"), id -> new ArrayList<>())
                .add(vectors.applyTo(
                        row.getLong("partition_id"),
                        stats == null
                                ? requireNonNull(knownRowsets.get(row.getString("id")))
                                : rowset(row, MAPPER.readTree(stats))));
    }

    private static Rowset rowset(ResultSet row, JsonNode columns) throws SQLException {
        String path = row.getString("path");
        return new Rowset(
                        row.getString("id"),
                        path != null
                                ? new Rowset.Parquet(path, row.getLong("checksum"))
                                : new Rowset.Inline(ByteString.wrap(row.getBytes("inline_rows"))),
                        row.getInt("schema_version"),
                        row.getLong("row_count"),
                        row.getLong("bytes"),
                        ValueCodec.stats(columns),
                        ValueCodec.weakColumns(columns))
                .withCondition(ValueCodec.condition(columns));
    }

    private void readPartition(ResultSet row) throws SQLException, IOException {
        List<Rowset> rowsets = rowsetsByPartition.getOrDefault(row.getLong("id"), List.of());
        JsonNode bounds = MAPPER.readTree(row.getString("bounds"));
        Partition partition = new Partition(
                row.getLong("id"),
                row.getString("name"),
                ValueCodec.bounds(bounds),
                row.getBoolean("made_by_load"),
                row.getLong("version"),
                instant(row, "updated_at"),
                TreePVector.from(rowsets),
                Totals.EMPTY.plus(rowsets),
                ValueCodec.isTemporary(bounds));
        long tableId = row.getLong("table_id");
        long dropOrder = row.getLong("drop_order");
        if (tableId < 0) {
            piecesByTransaction
                    .computeIfAbsent(-tableId, id -> new ArrayList<>())
                    .add(partition);
        } else if (row.wasNull()) {
            partitionsByTable.put(
                    tableId,
                    partitionsByTable.getOrDefault(tableId, Partitions.EMPTY).with(partition));
        } else {
            bin = bin.plus(
                    dropOrder, new Dropped.OfPartition(dropOrder, instant(row, "dropped_at"), tableId, partition));
        }
    }

    private void readTable(ResultSet row) throws SQLException, IOException {
        Database database = requireNonNull(databases.get(row.getLong("db_id")));
        Table table = new Table(
                row.getLong("id"),
                database.name(),
                row.getString("name"),
                instant(row, "created_at"),
                DefinitionCodec.definition(MAPPER.readTree(row.getString("definition"))),
                partitionsByTable.getOrDefault(row.getLong("id"), Partitions.EMPTY));
        long dropOrder = row.getLong("drop_order");
        if (row.wasNull()) {
            databases.put(database.id(), database.with(table));
        } else {
            bin = bin.plus(dropOrder, new Dropped.OfTable(dropOrder, instant(row, "dropped_at"), database.id(), table));
        }
    }

    private void readView(ResultSet row) throws SQLException, IOException {
        Database database = requireNonNull(databases.get(row.getLong("db_id")));
        databases.put(
                database.id(),
                database.with(ViewCodec.view(
                        database.name(),
                        row.getString("name"),
                        instant(row, "created_at"),
                        MAPPER.readTree(row.getString("definition")))));
    }

    private void readAccount(ResultSet row) throws SQLException, IOException {
        accounts = accounts.with(GrantCodec.account(
                new AccountName(row.getString("name"), row.getString("host")),
                StoredPassword.decode(row.getString("password_hash")),
                MAPPER.readTree(row.getString("grants"))));
    }

    private void readEvent(ResultSet row) throws SQLException {
        events = events.plus(
                row.getLong("number"),
                new PartitionEvent(
                        row.getLong("number"),
                        instant(row, "happened_at"),
                        new PartitionEvent.Subject(
                                row.getLong("table_id"), row.getString("db_name"), row.getString("table_name")),
                        row.getString("partition_name"),
                        row.getString("bounds"),
                        PartitionEvent.Action.valueOf(row.getString("action")),
                        new PartitionEvent.Cause(row.getString("cause"), row.getString("account")),
                        row.getLong("row_count"),
                        row.getLong("bytes")));
    }

    private void readJobs() throws SQLException, IOException {
        touched.jobs().forEach(id -> jobs = jobs.without(id));
        touched.notes().forEach(note -> jobs = jobs.without(note.jobId(), note.number()));
        each(
                "user_jobs",
                new Keys("id", touched.jobs()),
                row -> jobs = jobs.with(UserJobCodec.job(
                        row.getLong("id"),
                        row.getLong("db_id"),
                        row.getString("name"),
                        MAPPER.readTree(row.getString("job")))));
        each(
                "job_notes",
                Keys.pairs("job_id, number", touched.notes(), Touched.NoteKey::jobId, Touched.NoteKey::number),
                row -> jobs = jobs.with(
                        row.getLong("job_id"),
                        row.getLong("number"),
                        UserJobCodec.note(MAPPER.readTree(row.getString("note")))));
    }

    private Ledger readLedger() throws SQLException, IOException {
        Map<Label, Ledger.Committed> labels = new HashMap<>();
        Map<Long, Ledger.Prepared> prepared = new HashMap<>();
        Map<String, Ledger.Receipt> receipts = new HashMap<>();
        each(
                "labels",
                Keys.pairs("db_id, name", touched.labels(), Label::databaseId, Label::name),
                row -> labels.put(
                        new Label(row.getLong("db_id"), row.getString("name")),
                        new Ledger.Committed(row.getLong("transaction_id"), instant(row, "committed_at"))));
        each("prepared_loads", new Keys("transaction_id", touched.prepared()), row -> {
            long id = row.getLong("transaction_id");
            prepared.put(
                    id,
                    new Ledger.Prepared(
                            id,
                            new Label(row.getLong("db_id"), row.getString("label")),
                            row.getLong("table_id"),
                            instant(row, "expires_at"),
                            List.copyOf(piecesByTransaction.getOrDefault(id, List.of()))));
        });
        each(
                "receipts LEFT JOIN insert_ids USING (client, sequence)",
                new Keys("client", touched.receipts()),
                row -> receipts.put(
                        row.getString("client"),
                        new Ledger.Receipt(
                                row.getString("client"),
                                row.getLong("sequence"),
                                row.getLong("affected_rows"),
                                row.getLong("matched_rows"),
                                new InsertId(row.getLong("insert_id"), row.getBoolean("remembered")),
                                instant(row, "written_at"))));
        Map<Long, Ledger.Publication> publications = new HashMap<>();
        each(
                "publications",
                new Keys("id", touched.publications()),
                row -> publications.put(
                        row.getLong("id"),
                        new Ledger.Publication(
                                row.getLong("id"),
                                row.getLong("table_id"),
                                row.getLong("commit_number"),
                                instant(row, "expires_at"))));
        Ledger before = base.ledger();
        return new Ledger(
                before.labels().minusAll(touched.labels()).plusAll(labels),
                before.prepared().minusAll(touched.prepared()).plusAll(prepared),
                before.receipts().minusAll(touched.receipts()).plusAll(receipts),
                before.publications().minusAll(touched.publications()).plusAll(publications));
    }

    private static Instant instant(ResultSet row, String column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }
}
