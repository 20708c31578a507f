package dev.varve.frontend.catalog.sql;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.Edit;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.optimizer.snapshot.AccountName;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the rows that some commits put or deleted. Another frontend follows those commits by reading just these rows again.
 *
 * @param partitions for each, the id of its table
 */
record Touched(
        Set<Long> databases,
        Set<Long> tables,
        Map<Long, Long> partitions,
        Set<ViewKey> views,
        Set<AccountName> accounts,
        Set<Label> labels,
        Set<Long> prepared,
        Set<String> receipts,
        Set<Long> publications,
        Set<Long> events,
        Set<Long> jobs,
        Set<NoteKey> notes) {
    /** Past this many keys, reading everything is as good. */
    static final int MOST_KEYS = 10_000;

    /** The first two come with a put of their partition. The others are read always, or only on demand, or with everything. */
    private static final Set<Class<? extends Edit>> UNNAMED = Set.of(
            Edit.SpliceRowsets.class,
            Edit.MarkRows.class,
            Edit.PutDialect.class,
            Edit.PutVersion.class,
            Edit.CutVersions.class,
            Edit.BinDatabase.class);

    private static final ObjectMapper MAPPER = new ObjectMapper();

    record ViewKey(long databaseId, String name) {}

    record NoteKey(long jobId, long number) {}

    /** An empty one, to add to. */
    static Touched nothing() {
        return new Touched(
                new HashSet<>(),
                new HashSet<>(),
                new HashMap<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashSet<>());
    }

    /** The stored form of what edits touch. Null stands for everything. */
    static @Nullable String encode(List<Edit> edits) {
        Touched touched = nothing();
        edits.forEach(touched::add);
        // A database takes all its rows to the recycle bin and back, and they are deleted there.
        boolean whole = edits.stream()
                .anyMatch(edit -> edit instanceof Edit.BinDatabase || edit instanceof Edit.DeleteDatabase);
        return whole || touched.size() > MOST_KEYS
                ? null
                : MAPPER.valueToTree(touched).toString();
    }

    void addEncoded(String json) throws IOException {
        Touched other = MAPPER.readValue(json, Touched.class);
        databases.addAll(other.databases);
        tables.addAll(other.tables);
        partitions.putAll(other.partitions);
        views.addAll(other.views);
        accounts.addAll(other.accounts);
        labels.addAll(other.labels);
        prepared.addAll(other.prepared);
        receipts.addAll(other.receipts);
        events.addAll(other.events);
        jobs.addAll(other.jobs);
        notes.addAll(other.notes);
        publications.addAll(other.publications);
    }

    int size() {
        return Stream.of(
                        databases,
                        tables,
                        partitions.keySet(),
                        views,
                        accounts,
                        labels,
                        prepared,
                        receipts,
                        publications,
                        events,
                        jobs,
                        notes)
                .mapToInt(Set::size)
                .sum();
    }

    private void add(Edit edit) {
        if (edit instanceof Edit.PutPartition put) {
            partitions.put(put.partition().id(), put.tableId());
        } else if (edit instanceof Edit.DeletePartition delete) {
            partitions.put(delete.id(), delete.tableId());
        } else if (edit instanceof Edit.PutTable put) {
            tables.add(put.table().id());
        } else if (edit instanceof Edit.DeleteTable delete) {
            tables.add(delete.id());
        } else if (edit instanceof Edit.PutDatabase put) {
            databases.add(put.id());
        } else if (edit instanceof Edit.DeleteDatabase delete) {
            databases.add(delete.id());
        } else if (edit instanceof Edit.PutView put) {
            views.add(new ViewKey(put.databaseId(), put.view().name()));
        } else if (edit instanceof Edit.DeleteView delete) {
            views.add(new ViewKey(delete.databaseId(), delete.name()));
        } else if (edit instanceof Edit.PutAccount put) {
            accounts.add(put.account().name());
        } else if (edit instanceof Edit.DeleteAccount delete) {
            accounts.add(delete.name());
        } else if (edit instanceof Edit.PutLabel put) {
            labels.add(put.label());
        } else if (edit instanceof Edit.DeleteLabel delete) {
            labels.add(delete.label());
        } else if (edit instanceof Edit.PutPrepared put) {
            add(put.load());
        } else if (edit instanceof Edit.DeletePrepared delete) {
            add(delete.load());
        } else if (edit instanceof Edit.PutReceipt put) {
            receipts.add(put.receipt().client());
        } else if (edit instanceof Edit.DeleteReceipt delete) {
            receipts.add(delete.client());
        } else if (edit instanceof Edit.PutPublication put) {
            publications.add(put.publication().id());
        } else if (edit instanceof Edit.DeletePublication delete) {
            publications.add(delete.id());
        } else if (edit instanceof Edit.PutEvent put) {
            events.add(put.event().number());
        } else if (edit instanceof Edit.DeleteEvent delete) {
            events.add(delete.number());
        } else if (edit instanceof Edit.PutJob put) {
            jobs.add(put.job().id());
        } else if (edit instanceof Edit.DeleteJob delete) {
            jobs.add(delete.id());
        } else if (edit instanceof Edit.PutNote put) {
            notes.add(new NoteKey(put.jobId(), put.number()));
        } else if (edit instanceof Edit.DeleteNote delete) {
            notes.add(new NoteKey(delete.jobId(), delete.number()));
        } else if (!UNNAMED.contains(edit.getClass())) {
            throw ErrorCode.INTERNAL.error(
                    "other frontends cannot follow " + edit.getClass().getSimpleName());
        }
    }

    private void add(Ledger.Prepared load) {
        prepared.add(load.transactionId());
        load.pieces().forEach(piece -> partitions.put(piece.id(), -load.transactionId()));
    }
}
