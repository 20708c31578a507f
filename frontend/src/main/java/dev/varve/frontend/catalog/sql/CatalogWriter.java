package dev.varve.frontend.catalog.sql;

import dev.varve.api.table.Rowset;
import dev.varve.frontend.base.client.InsertId;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.Edit;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.catalog.PartitionEvent;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.View;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the edits of a commit into changes of the stored rows. */
final class CatalogWriter {
    private CatalogWriter() {}

    static void write(Statements sql, long previousCommit, CatalogState next, List<Edit> edits) throws SQLException {
        if (sql.update(
                        "UPDATE head SET last_commit = ?, next_id = ?, time_zone = ? WHERE last_commit = ?",
                        next.commit(),
                        next.nextId(),
                        next.timeZone(),
                        previousCommit)
                != 1) {
            throw new SQLException("another process has changed it since commit " + previousCommit);
        }
        for (Edit edit : edits) {
            apply(sql, edit, next.commit());
        }
        sql.flush();
    }

    private static void apply(Statements sql, Edit edit, long commit) throws SQLException {
        if (edit instanceof Edit.SpliceRowsets splice) {
            splice(sql, splice, commit);
        } else if (edit instanceof Edit.MarkRows marks) {
            StoredVectors.mark(sql, marks, commit);
        } else if (edit instanceof Edit.PutPartition put) {
            Partition partition = put.partition();
            sql.add(
                    "REPLACE INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    partition.id(),
                    put.tableId(),
                    partition.name(),
                    ValueCodec.encodeBounds(partition).toString(),
                    partition.madeByLoad(),
                    partition.version(),
                    partition.updated().toEpochMilli(),
                    order(put.dropped()),
                    time(put.dropped()));
        } else if (edit instanceof Edit.DeletePartition delete) {
            sql.update("DELETE FROM rowsets WHERE partition_id = ?", delete.id());
            sql.update("DELETE FROM dead_rows WHERE partition_id = ?", delete.id());
            sql.update("DELETE FROM parts WHERE id = ?", delete.id());
        } else if (edit instanceof Edit.PutTable put) {
            Table table = put.table();
            sql.add(
                    "REPLACE INTO tbls VALUES (?, ?, ?, ?, ?, ?, ?)",
                    table.id(),
                    put.databaseId(),
                    table.name(),
                    table.created().toEpochMilli(),
                    DefinitionCodec.encode(table.definition()).toString(),
                    order(put.dropped()),
                    time(put.dropped()));
        } else if (edit instanceof Edit.DeleteTable delete) {
            sql.update("DELETE FROM tbls WHERE id = ?", delete.id());
        } else if (edit instanceof Edit.PutView put) {
            View view = put.view();
            sql.add(
                    "REPLACE INTO views VALUES (?, ?, ?, ?)",
                    put.databaseId(),
                    view.name(),
                    view.created().toEpochMilli(),
                    ViewCodec.encode(view).toString());
        } else if (edit instanceof Edit.DeleteView delete) {
            sql.update("DELETE FROM views WHERE db_id = ? AND name = ?", delete.databaseId(), delete.name());
        } else if (edit instanceof Edit.PutVersion put) {
            SqlVersionLog.put(sql, put.version(), put.undo());
        } else if (edit instanceof Edit.CutVersions cut) {
            SqlVersionLog.cut(sql, cut.cut());
        } else if (edit instanceof Edit.BinDatabase move) {
            sql.update("DELETE FROM dropped_dbs WHERE id = ?", move.id());
            if (move.dropped() != null) {
                sql.add(
                        "INSERT INTO dropped_dbs VALUES (?, ?, ?)",
                        move.id(),
                        order(move.dropped()),
                        time(move.dropped()));
            }
        } else if (edit instanceof Edit.PutDialect put) {
            sql.add(
                    "REPLACE INTO global_variables VALUES ('sql_dialect', ?)",
                    put.dialect().name());
        } else if (edit instanceof Edit.PutAccount put) {
            Account account = put.account();
            sql.add(
                    "REPLACE INTO accounts VALUES (?, ?, ?, ?)",
                    account.name().user(),
                    account.name().host(),
                    account.password().encode(),
                    GrantCodec.encode(account).toString());
        } else if (edit instanceof Edit.DeleteAccount delete) {
            sql.update(
                    "DELETE FROM accounts WHERE name = ? AND host = ?",
                    delete.name().user(),
                    delete.name().host());
        } else if (edit instanceof Edit.PutDatabase put) {
            sql.add("REPLACE INTO dbs VALUES (?, ?)", put.id(), put.name());
            sql.add(
                    "REPLACE INTO db_collations VALUES (?, ?)",
                    put.id(),
                    put.collation().name());
        } else if (edit instanceof Edit.DeleteDatabase delete) {
            sql.update("DELETE FROM dbs WHERE id = ?", delete.id());
            sql.update("DELETE FROM dropped_dbs WHERE id = ?", delete.id());
            sql.update("DELETE FROM db_collations WHERE id = ?", delete.id());
        } else if (edit instanceof Edit.PutLabel put) {
            sql.add(
                    "REPLACE INTO labels VALUES (?, ?, ?, ?)",
                    put.label().databaseId(),
                    put.label().name(),
                    put.committed().transactionId(),
                    put.committed().at().toEpochMilli());
        } else if (edit instanceof Edit.PutReceipt put) {
            Ledger.Receipt receipt = put.receipt();
            sql.add(
                    "REPLACE INTO receipts VALUES (?, ?, ?, ?, ?)",
                    receipt.client(),
                    receipt.sequence(),
                    receipt.affectedRows(),
                    receipt.matchedRows(),
                    receipt.at().toEpochMilli());
            if (!receipt.insertId().equals(InsertId.NONE)) {
                sql.add(
                        "REPLACE INTO insert_ids VALUES (?, ?, ?, ?)",
                        receipt.client(),
                        receipt.sequence(),
                        receipt.insertId().value(),
                        receipt.insertId().remembered());
            }
        } else if (edit instanceof Edit.DeleteReceipt delete) {
            sql.update("DELETE FROM receipts WHERE client = ?", delete.client());
            sql.update("DELETE FROM insert_ids WHERE client = ?", delete.client());
        } else if (edit instanceof Edit.PutPublication put) {
            Ledger.Publication publication = put.publication();
            sql.add(
                    "REPLACE INTO publications VALUES (?, ?, ?, ?)",
                    publication.id(),
                    publication.tableId(),
                    publication.commit(),
                    publication.expires().toEpochMilli());
        } else if (edit instanceof Edit.DeletePublication delete) {
            sql.update("DELETE FROM publications WHERE id = ?", delete.id());
        } else if (edit instanceof Edit.PutEvent put) {
            PartitionEvent event = put.event();
            sql.add(
                    "INSERT INTO partition_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    event.number(),
                    event.at().toEpochMilli(),
                    event.subject().tableId(),
                    event.subject().database(),
                    event.subject().table(),
                    event.partition(),
                    event.bounds(),
                    event.action().name(),
                    event.cause().text(),
                    event.cause().account(),
                    event.rows(),
                    event.bytes());
        } else if (edit instanceof Edit.DeleteEvent delete) {
            sql.update("DELETE FROM partition_events WHERE number = ?", delete.number());
        } else if (edit instanceof Edit.PutJob put) {
            UserJob job = put.job();
            sql.add(
                    "REPLACE INTO user_jobs VALUES (?, ?, ?, ?)",
                    job.id(),
                    job.databaseId(),
                    job.name(),
                    UserJobCodec.encode(job).toString());
        } else if (edit instanceof Edit.DeleteJob delete) {
            sql.update("DELETE FROM user_jobs WHERE id = ?", delete.id());
        } else if (edit instanceof Edit.PutNote put) {
            sql.add(
                    "REPLACE INTO job_notes VALUES (?, ?, ?)",
                    put.jobId(),
                    put.number(),
                    UserJobCodec.encode(put.note()).toString());
        } else if (edit instanceof Edit.DeleteNote delete) {
            sql.update("DELETE FROM job_notes WHERE job_id = ? AND number = ?", delete.jobId(), delete.number());
        } else if (edit instanceof Edit.PutPrepared put) {
            prepare(sql, put.load(), commit);
        } else if (edit instanceof Edit.DeletePrepared delete) {
            sql.update(
                    "DELETE FROM prepared_loads WHERE transaction_id = ?",
                    delete.load().transactionId());
            for (Partition piece : delete.load().pieces()) {
                apply(sql, new Edit.DeletePartition(-delete.load().transactionId(), piece.id()), commit);
            }
        } else {
            Label label = ((Edit.DeleteLabel) edit).label();
            sql.update("DELETE FROM labels WHERE db_id = ? AND name = ?", label.databaseId(), label.name());
        }
    }

    /** Its pieces are stored as the partitions of a table whose id is its transaction's, negated. */
    private static void prepare(Statements sql, Ledger.Prepared load, long commit) throws SQLException {
        sql.add(
                "INSERT INTO prepared_loads VALUES (?, ?, ?, ?, ?)",
                load.transactionId(),
                load.label().databaseId(),
                load.label().name(),
                load.tableId(),
                load.expires().toEpochMilli());
        for (Partition piece : load.pieces()) {
            apply(sql, new Edit.PutPartition(-load.transactionId(), piece, null), commit);
            splice(sql, new Edit.SpliceRowsets(piece.id(), 0, 0, piece.rowsets()), commit);
        }
    }

    private static void splice(Statements sql, Edit.SpliceRowsets splice, long commit) throws SQLException {
        if (splice.removed() > 0) {
            int end = splice.from() + splice.removed();
            StoredVectors.delete(sql, splice.partitionId(), splice.from(), end);
            sql.update(
                    "DELETE FROM rowsets WHERE partition_id = ? AND place >= ? AND place < ?",
                    splice.partitionId(),
                    splice.from(),
                    end);
            sql.update(
                    "UPDATE rowsets SET place = place + ? WHERE partition_id = ? AND place >= ?",
                    splice.added().size() - splice.removed(),
                    splice.partitionId(),
                    end);
        }
        int place = splice.from();
        for (Rowset rowset : splice.added()) {
            StoredVectors.insert(sql, splice.partitionId(), rowset, commit);
            sql.add(
                    "INSERT INTO rowsets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    splice.partitionId(),
                    place++,
                    rowset.id(),
                    commit,
                    rowset.schemaVersion(),
                    rowset.rowCount(),
                    rowset.bytes(),
                    rowset.data() instanceof Rowset.Parquet file ? file.path() : null,
                    rowset.data() instanceof Rowset.Parquet file ? file.checksum() : null,
                    ValueCodec.encodeColumns(rowset).toString(),
                    rowset.data() instanceof Rowset.Inline inline
                            ? inline.arrow().toArray()
                            : null);
        }
    }

    private static @Nullable Long order(@Nullable Dropped dropped) {
        return dropped == null ? null : dropped.order();
    }

    private static @Nullable Long time(@Nullable Dropped dropped) {
        return dropped == null ? null : dropped.at().toEpochMilli();
    }
}
