package dev.varve.frontend.catalog;

import dev.varve.api.table.Positions;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.Collation;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.catalog.version.Cut;
import dev.varve.frontend.catalog.version.Undo;
import dev.varve.frontend.catalog.version.Version;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One change to the stored catalog. A commit is a list of these, so that it costs what it changes. */
public sealed interface Edit {
    record PutDatabase(long id, String name, Collation collation) implements Edit {}

    record DeleteDatabase(long id) implements Edit {}

    /** Stores a table without its partitions. */
    record PutTable(long databaseId, Table table, @Nullable Dropped dropped) implements Edit {}

    record DeleteTable(long id) implements Edit {}

    record PutView(long databaseId, View view) implements Edit {}

    record DeleteView(long databaseId, String name) implements Edit {}

    /** Stores a partition without its rowsets. */
    record PutPartition(
            long tableId, Partition partition, @Nullable Dropped dropped) implements Edit {}

    /** Deletes a partition and its rowsets. */
    record DeletePartition(long tableId, long id) implements Edit {}

    /** Replaces {@code removed} rowsets of a partition's list, starting at {@code from}. */
    record SpliceRowsets(long partitionId, int from, int removed, List<Rowset> added) implements Edit {}

    /** Gives a stored rowset the delete vector that it has now. {@code before} is the one that it had. */
    record MarkRows(long partitionId, Rowset rowset, Positions before) implements Edit {}

    /** Moves a database with all that it holds to the recycle bin, or back from it if {@code dropped} is null. */
    record BinDatabase(long id, @Nullable Dropped dropped) implements Edit {}

    record PutVersion(Version version, Undo undo) implements Edit {}

    /** {@code scrub} asks that no trace of them stays in the catalog's own files. */
    record CutVersions(Cut cut, boolean scrub) implements Edit {}

    record PutDialect(SqlDialect dialect) implements Edit {}

    record PutAccount(Account account) implements Edit {}

    record DeleteAccount(AccountName name) implements Edit {}

    record PutPrepared(Ledger.Prepared load) implements Edit {}

    record DeletePrepared(Ledger.Prepared load) implements Edit {}

    record PutReceipt(Ledger.Receipt receipt) implements Edit {}

    record DeleteReceipt(String client) implements Edit {}

    record PutLabel(Label label, Ledger.Committed committed) implements Edit {}

    record DeleteLabel(Label label) implements Edit {}

    record PutPublication(Ledger.Publication publication) implements Edit {}

    record DeletePublication(long id) implements Edit {}

    record PutEvent(PartitionEvent event) implements Edit {}

    record DeleteEvent(long number) implements Edit {}

    record PutJob(UserJob job) implements Edit {}

    record DeleteJob(long id) implements Edit {}

    record PutNote(long jobId, long number, JobNote note) implements Edit {}

    record DeleteNote(long jobId, long number) implements Edit {}
}
