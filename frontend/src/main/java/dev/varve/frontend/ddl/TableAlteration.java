package dev.varve.frontend.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.constraint.ConstraintCheck;
import dev.varve.frontend.load.Pending;
import dev.varve.frontend.load.WrittenLoad;
import dev.varve.frontend.session.Services;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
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
 * ALTER TABLE, as one commit. Most changes only swap the definition. A new CHECK or foreign key first reads the rows.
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
            tables(context)
                    .checkConditions(altered.unproven(), altered.definition().schema());
            try {
                if (services.catalog().commit(editor -> atOnce(editor, table, context))) {
                    return 0;
                } else if (!altered.rewrites()) {
                    onRewrite.accept(table, table.id());
                    services.loads()
                            .commit(
                                    List.of(new Pending.Declaration(table, editor -> proving(editor, table, context))),
                                    asker);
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

    /** False if the stored rows have a say. */
    private boolean atOnce(CatalogEditor editor, Table handle, StatementContext context) {
        Table table = editor.current(handle);
        DefinitionEditor.Altered altered = alter(table, context);
        if ((altered.rewrites() || !altered.unproven().isEmpty()) && hasRows(table, editor.state())) {
            return false;
        }
        put(editor, table, context, () -> editor.redefine(table, altered.definition()));
        return true;
    }

    private List<ConstraintCheck.Proof> proving(CatalogEditor editor, Table handle, StatementContext context) {
        Table table = editor.current(handle);
        DefinitionEditor.Altered altered = alter(table, context);
        if (altered.rewrites()) {
            throw changed(table);
        }
        Table next = put(editor, table, context, () -> editor.redefine(table, altered.definition()));
        // A new name may have changed how a foreign key is written, but not its place.
        return altered.unproven().stream()
                .map(rule -> new ConstraintCheck.Proof(
                        next,
                        next.definition()
                                .constraints()
                                .get(altered.definition().constraints().indexOf(rule))))
                .toList();
    }

    /** Puts the altered table in the place of the old one, under its new name, with the foreign keys at both ends kept sound. */
    private Table put(CatalogEditor editor, Table old, StatementContext context, Supplier<Table> successor) {
        CatalogSnapshot before = editor.snapshot();
        ForeignKeys keys = new ForeignKeys(editor, context.checksForeignKeys());
        Table next = successor.get();
        keys.followColumns(before, old, next.schema());
        keys.keepSound(before, next);
        rename(editor, next, context);
        return editor.current(next);
    }

    private static VarveException changed(Table table) {
        return ErrorCode.CONFLICT.error(
                "Table '" + table.name() + "' changed while it was altered; try restarting transaction");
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
        DefinitionEditor.Altered altered = alter(old, context);
        Table next = put(trial, old, context, () -> trial.succeed(old, id, altered.definition(), false));
        tables(context).checkRules(next.with(Partitions.EMPTY));
        List<WrittenLoad> loads = inTurn.apply(() -> new TableCopy(old, next, services, context).write());
        List<Pending> work = new ArrayList<>(List.of(new Pending.Step(next, editor -> {
            Table now = editor.current(old);
            checkSettled(now, editor.state());
            if (!versions(now).equals(versions(old))
                    || !now.definition()
                            .withNextNumber(1)
                            .equals(old.definition().withNextNumber(1))) {
                throw changed(old);
            }
            editor.because(context.cause("ALTER TABLE"));
            put(
                    editor,
                    now,
                    context,
                    () -> editor.succeed(now, id, alter(now, context).definition(), false));
        })));
        work.addAll(loads);
        if (altered.unproven().stream().noneMatch(Constraint.ForeignKey.class::isInstance)) {
            work.add(new Pending.Unchecked(next));
        }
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
                new ForeignKeys(editor, context.checksForeignKeys())
                        .rename(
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
