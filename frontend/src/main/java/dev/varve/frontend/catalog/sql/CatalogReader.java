package dev.varve.frontend.catalog.sql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.account.Accounts;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.catalog.PartitionEvent;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.Totals;
import dev.varve.optimizer.statement.AccountName;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.pcollections.HashTreePMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;
import org.pcollections.TreePVector;

/** Builds a catalog state from the stored rows, leaves first. */
final class CatalogReader {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final Statements sql;
    private final Map<Long, List<Rowset>> rowsetsByPartition = new HashMap<>();
    private final Map<Long, Partitions> partitionsByTable = new HashMap<>();
    private final Map<Long, Database> databases = new HashMap<>();
    private final Map<Long, Dropped> bin = new HashMap<>();
    private final Map<Long, List<Partition>> piecesByTransaction = new HashMap<>();
    private final Map<Long, PartitionEvent> events = new HashMap<>();
    private Accounts accounts = Accounts.INITIAL;

    CatalogReader(Statements sql) {
        this.sql = sql;
    }

    CatalogState read() throws SQLException, IOException {
        sql.each("SELECT * FROM rowsets ORDER BY partition_id, place", this::readRowset);
        sql.each("SELECT * FROM parts ORDER BY id", this::readPartition);
        sql.each(
                "SELECT * FROM dbs",
                row -> databases.put(row.getLong("id"), Database.empty(row.getLong("id"), row.getString("name"))));
        sql.each("SELECT * FROM tbls", this::readTable);
        sql.each("SELECT * FROM views", this::readView);
        sql.each("SELECT * FROM accounts", this::readAccount);
        sql.each("SELECT * FROM partition_events", this::readEvent);
        Ledger ledger = readLedger();
        PSortedMap<String, Database> byName = TreePMap.from(
                databases.values().stream().collect(Collectors.toMap(Database::name, database -> database)));
        List<CatalogState> head = new ArrayList<>();
        sql.each(
                "SELECT * FROM head",
                row -> head.add(new CatalogState(
                        new CatalogSnapshot(row.getLong("last_commit"), byName),
                        TreePMap.from(bin),
                        ledger,
                        row.getLong("next_id"),
                        row.getString("time_zone"),
                        accounts,
                        TreePMap.from(events))));
        return head.get(0);
    }

    private void readRowset(ResultSet row) throws SQLException, IOException {
        String path = row.getString("path");
        JsonNode columns = MAPPER.readTree(row.getString("column_stats"));
        rowsetsByPartition
                .computeIfAbsent(row.getLong("partition_id"), id -> new ArrayList<>())
                .add(new Rowset(
                        row.getString("id"),
                        path != null
                                ? new Rowset.Parquet(path, row.getLong("checksum"))
                                : new Rowset.Inline(ByteString.wrap(row.getBytes("inline_rows"))),
                        row.getInt("schema_version"),
                        row.getLong("row_count"),
                        row.getLong("bytes"),
                        ValueCodec.stats(columns),
                        ValueCodec.weakColumns(columns)));
    }

    private void readPartition(ResultSet row) throws SQLException, IOException {
        List<Rowset> rowsets = rowsetsByPartition.getOrDefault(row.getLong("id"), List.of());
        Partition partition = new Partition(
                row.getLong("id"),
                row.getString("name"),
                ValueCodec.bounds(MAPPER.readTree(row.getString("bounds"))),
                row.getBoolean("made_by_load"),
                row.getLong("version"),
                instant(row, "updated_at"),
                TreePVector.from(rowsets),
                Totals.EMPTY.plus(rowsets));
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
            bin.put(dropOrder, new Dropped.OfPartition(dropOrder, instant(row, "dropped_at"), tableId, partition));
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
            bin.put(dropOrder, new Dropped.OfTable(dropOrder, instant(row, "dropped_at"), database.id(), table));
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
                ByteString.wrap(HexFormat.of().parseHex(row.getString("password_hash"))),
                MAPPER.readTree(row.getString("grants"))));
    }

    private void readEvent(ResultSet row) throws SQLException {
        events.put(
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

    private Ledger readLedger() throws SQLException {
        Map<Label, Ledger.Committed> labels = new HashMap<>();
        Map<Long, Ledger.Prepared> prepared = new HashMap<>();
        Map<String, Ledger.Receipt> receipts = new HashMap<>();
        sql.each(
                "SELECT * FROM labels",
                row -> labels.put(
                        new Label(row.getLong("db_id"), row.getString("name")),
                        new Ledger.Committed(row.getLong("transaction_id"), instant(row, "committed_at"))));
        sql.each("SELECT * FROM prepared_loads", row -> {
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
        sql.each(
                "SELECT * FROM receipts",
                row -> receipts.put(
                        row.getString("client"),
                        new Ledger.Receipt(
                                row.getString("client"),
                                row.getLong("sequence"),
                                row.getLong("affected_rows"),
                                row.getLong("matched_rows"),
                                instant(row, "written_at"))));
        return new Ledger(HashTreePMap.from(labels), TreePMap.from(prepared), HashTreePMap.from(receipts));
    }

    private static Instant instant(ResultSet row, String column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }
}
