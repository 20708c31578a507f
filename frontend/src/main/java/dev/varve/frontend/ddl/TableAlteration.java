package dev.varve.frontend.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.load.Pending;
import dev.varve.frontend.load.WrittenLoad;
import dev.varve.frontend.session.Services;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.statement.Alteration;
import dev.varve.optimizer.statement.Ddl;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * ALTER TABLE, as one commit. Most changes only swap the definition.
 *
 * <p>One that stored rows may not fit copies them into a new table, which takes the name in that commit. Other writers wait
 * meanwhile, and queries do not. The old table goes to the recycle bin whole, with its dropped partitions, so no file is ever
 * read under a definition that it was not checked against.
 *
 * @param onRewrite is told of a table and its successor's id before the rewrite waits for anything, and may refuse it
 */
public record TableAlteration(
        Ddl.AlterTable statement, Services services, TableLocks.Asker asker, ObjLongConsumer<Table> onRewrite) {
    private static final int ATTEMPTS = 3;

    /**
     * Returns the number of rows copied.
     *
     * @param newest pins the newest commit
     * @param inTurn runs heavy work when the queue lets it
     */
    public long run(
            Supplier<StatementContext> newest, Function<Supplier<List<WrittenLoad>>, List<WrittenLoad>> inTurn) {
        // Another rewrite may come first. Retention takes no lock, so a partition may go while it is copied.
        for (int attempt = 1; ; attempt++) {
            StatementContext context = newest.get();
            Table table = context.writableTable(statement.table());
            DefinitionEditor.Altered altered = attempt == 1
                    ? new DefinitionEditor(table, context, context::warn).apply(statement.alterations())
                    : alter(table, context);
            tables(context).checkRules(table.with(altered.definition()).with(Partitions.EMPTY));
            try {
                if (services.catalog().commit(editor -> inPlace(editor, table, context))) {
                    return 0;
                }
                long id = services.catalog().commit(CatalogEditor::reserveId);
                onRewrite.accept(table, id);
                TableLocks.Hold alone = services.catalog()
                        .locks()
                        .acquire(asker, List.of(new TableLocks.Lock(table.id(), TableLocks.Mode.EXCLUSIVE)));
                try (alone) {
                    return rewrite(table, id, newest.get(), inTurn);
                }
            } catch (VarveException failure) {
                if (failure.code() != ErrorCode.CONFLICT || attempt == ATTEMPTS) {
                    throw failure;
                }
            }
        }
    }

    private boolean inPlace(CatalogEditor editor, Table handle, StatementContext context) {
        Table table = editor.current(handle);
        DefinitionEditor.Altered altered = alter(table, context);
        if (altered.rewrites() && hasRows(table, editor.state())) {
            return false;
        }
        editor.redefine(table, altered.definition());
        rename(editor, table, context);
        return true;
    }

    private static boolean hasRows(Table table, CatalogState state) {
        return !versions(table).isEmpty()
                || state.ledger().preparedFor(table.id()).findAny().isPresent()
                || state.bin().values().stream()
                        .anyMatch(dropped ->
                                dropped instanceof Dropped.OfPartition partition && partition.tableId() == table.id());
    }

    private long rewrite(
            Table handle,
            long id,
            StatementContext context,
            Function<Supplier<List<WrittenLoad>>, List<WrittenLoad>> inTurn) {
        CatalogEditor trial = new CatalogEditor(context.state(), context.now());
        Table old = trial.current(handle);
        checkSettled(old, context.state());
        TableDefinition definition = alter(old, context).definition();
        Table next = trial.succeed(old, id, definition, false);
        tables(context).checkRules(next.with(Partitions.EMPTY));
        rename(trial, next, context);
        List<WrittenLoad> loads = inTurn.apply(() -> new TableCopy(old, next, services, context).write());
        List<Pending> work = new ArrayList<>(List.of(new Pending.Step(next, editor -> {
            Table now = editor.current(old);
            checkSettled(now, editor.state());
            if (!versions(now).equals(versions(old))
                    || !now.definition()
                            .withNextNumber(1)
                            .equals(old.definition().withNextNumber(1))) {
                throw ErrorCode.CONFLICT.error(
                        "Table '" + old.name() + "' changed while it was rewritten; try restarting transaction");
            }
            editor.because(context.cause("ALTER TABLE"));
            rename(editor, editor.succeed(now, id, alter(now, context).definition(), false), context);
        })));
        work.addAll(loads);
        services.loads().commit(work, asker);
        return loads.stream().mapToLong(WrittenLoad::rows).sum();
    }

    private static void checkSettled(Table table, CatalogState state) {
        if (table.partitions().temporary().size() > 0
                || state.ledger().preparedFor(table.id()).findAny().isPresent()) {
            throw ErrorCode.INVALID.error("This change rewrites table '" + table.name()
                    + "', which has temporary partitions or prepared loads; finish or drop those first");
        }
    }

    /** Of the partitions that have rows, by id. */
    private static Map<Long, Long> versions(Table table) {
        return table.partitions().stored().stream()
                .filter(partition -> !partition.rowsets().isEmpty())
                .collect(Collectors.toMap(Partition::id, Partition::version));
    }

    private DefinitionEditor.Altered alter(Table table, StatementContext context) {
        return new DefinitionEditor(table, context, warning -> {}).apply(statement.alterations());
    }

    private void rename(CatalogEditor editor, Table table, StatementContext context) {
        for (Alteration alteration : statement.alterations()) {
            if (alteration instanceof Alteration.RenameTo to
                    && !(to.name().name().equals(table.name())
                            && context.databaseOf(to.name()).equals(table.database()))) {
                editor.rename(
                        table,
                        tables(context).freeName(editor, to.name()),
                        to.name().name());
            }
        }
    }

    private TableDdl tables(StatementContext context) {
        return new TableDdl(services.catalog(), services.settings(), services.planner(), context);
    }
}
