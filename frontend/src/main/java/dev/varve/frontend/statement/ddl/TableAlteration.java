package dev.varve.frontend.statement.ddl;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.frontend.base.client.Warnings;
import dev.varve.frontend.base.history.SchemaChanges;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.Transactions;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.constraint.ConstraintCheck;
import dev.varve.frontend.write.rows.RowWriters;
import dev.varve.frontend.write.rows.TableShadow;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Alteration;
import dev.varve.optimizer.statement.Ddl;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * ALTER TABLE, as one commit. Most changes only swap the definition. A new CHECK or foreign key first reads the rows.
 *
 * <p>One that stored rows may not fit copies them into a new table, which takes the name in that commit. Queries and
 * writers go on meanwhile ({@link TableRewrite}). The old table goes to the recycle bin whole, with its dropped partitions, so no file is ever
 * read under a definition that it was not checked against.
 */
record TableAlteration(
        Ddl.AlterTable statement,
        Catalog catalog,
        Commits commits,
        RowWriters writers,
        DefinitionChecks checks,
        Scope scope,
        SchemaChanges.Change change) {
    private static final int ATTEMPTS = 3;

    /** Returns the number of rows copied. */
    long run() {
        // Another ALTER may come first.
        for (int attempt = 1; ; attempt++) {
            Request request = newest();
            Table table = request.view().writableTable(statement.table());
            DefinitionEditor.Altered altered = attempt == 1
                    ? new DefinitionEditor(
                                    table,
                                    request.planning(),
                                    request.variables().checksForeignKeys(),
                                    request.warnings())
                            .apply(statement.alterations())
                    : alter(table, request);
            MaterializedViews.checkColumnsKept(table, altered.definition().schema(), checks.planner(), request);
            change.leadsTo(altered.definition().schema().version());
            checks.checkRules(table.with(altered.definition()).with(Partitions.EMPTY), request.planning());
            checks.checkConditions(altered.unproven(), altered.definition().schema(), request.planning());
            try {
                if (catalog.commit(editor -> atOnce(editor, table, request))) {
                    return 0;
                } else if (!altered.rewrites()) {
                    transactions().lockSuccessor(table, table.id(), request);
                    commits.commit(
                            List.of(new Pending.Declaration(table, editor -> proving(editor, table, request))),
                            transactions().asker(request));
                    return 0;
                }
                if (table.isStore()) {
                    throw VarveException.notSupported("an ALTER TABLE that copies the rows of a temporary table");
                }
                long id = catalog.commit(CatalogEditor::reserveId);
                transactions().lockSuccessor(table, id, request);
                return rewrite(table, id, altered, request);
            } catch (VarveException failure) {
                if (failure.code() != ErrorCode.CONFLICT || attempt == ATTEMPTS) {
                    throw failure;
                }
            }
        }
    }

    /** False if the stored rows have a say. */
    private boolean atOnce(CatalogEditor editor, Table handle, Request request) {
        Table table = editor.current(handle);
        DefinitionEditor.Altered altered = alter(table, request);
        if ((altered.rewrites() || !altered.unproven().isEmpty()) && hasRows(table, editor.state())) {
            return false;
        }
        put(editor, table, request, () -> editor.redefine(table, altered.definition()));
        return true;
    }

    private List<ConstraintCheck.Proof> proving(CatalogEditor editor, Table handle, Request request) {
        Table table = editor.current(handle);
        DefinitionEditor.Altered altered = alter(table, request);
        if (altered.rewrites()) {
            throw changed(table);
        }
        Table next = put(editor, table, request, () -> editor.redefine(table, altered.definition()));
        return proofs(altered, next);
    }

    private static List<ConstraintCheck.Proof> proofs(DefinitionEditor.Altered altered, Table next) {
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
    private Table put(CatalogEditor editor, Table old, Request request, Supplier<Table> successor) {
        editor.because(request.view().cause("ALTER TABLE"));
        CatalogSnapshot before = editor.snapshot();
        ForeignKeys keys = new ForeignKeys(editor, request.variables().checksForeignKeys());
        Ledger ledger = editor.ledger().current();
        Table next = successor.get();
        ledger.preparedFor(old.id()).forEach(load -> checkConditionKept(load, old, next));
        keys.followColumns(before, old, next.schema());
        keys.keepSound(before, next);
        rename(editor, next, request);
        return editor.current(next);
    }

    /** A prepared load has been promised its commit, so the change gives way. */
    private static void checkConditionKept(Ledger.Prepared load, Table old, Table next) {
        load.pieces().stream()
                .flatMap(piece -> piece.rowsets().stream())
                .filter(rowset -> !rowset.keepsConditionIn(next.schema()))
                .findFirst()
                .ifPresent(rowset -> {
                    Column column = old.schema().column(requireNonNull(rowset.condition()));
                    throw ErrorCode.INVALID.error("Column '" + column.name()
                            + "' is the merge_condition of the prepared load '"
                            + load.label().name()
                            + "', so it must stay a number, a date or a time; commit or abort that load first");
                });
    }

    private static VarveException changed(Table table) {
        return ErrorCode.CONFLICT.error(
                "Table '" + table.name() + "' changed while it was altered; try restarting transaction");
    }

    private static boolean hasRows(Table table, CatalogState state) {
        return table.partitions().stored().stream()
                        .anyMatch(partition -> !partition.rowsets().isEmpty())
                || state.ledger().preparedFor(table.id()).findAny().isPresent()
                || state.bin().values().stream()
                        .anyMatch(dropped ->
                                dropped instanceof Dropped.OfPartition partition && partition.tableId() == table.id());
    }

    private long rewrite(Table old, long id, DefinitionEditor.Altered altered, Request request) {
        Function<CatalogEditor, Table> succeed = editor -> {
            Table now = TableRewrite.unchanged(editor, old);
            return put(editor, now, request, () -> {
                Table next = editor.succeed(
                        now,
                        id,
                        editor(now, request)
                                .rewriting()
                                .apply(statement.alterations())
                                .definition());
                now.partitions()
                        .all()
                        .forEach(partition -> editor.addPartition(
                                next, partition.name(), partition.bounds(), partition.madeByLoad()));
                return editor.current(next);
            });
        };
        Table trial = succeed.apply(
                new CatalogEditor(catalog.current(), request.planning().now()));
        checks.checkRules(trial.with(Partitions.EMPTY), request.planning());
        try (TableShadow shadow = writers.shadow(old, false, request.writing())) {
            change.copies(id, shadow::copied, old.partitions().rows());
            // The copy's CHECKs have been met round by round.
            new TableRewrite(
                            old,
                            succeed,
                            next -> proofs(altered, next).stream()
                                    .filter(proof -> proof.constraint() instanceof Constraint.ForeignKey)
                                    .toList(),
                            shadow,
                            catalog.locks(),
                            transactions().asker(request),
                            scope)
                    .run(change::waitsForWriters);
            catalog.current().snapshot().findTable(id).ifPresent(commits::announce);
            return shadow.rows();
        }
    }

    private DefinitionEditor.Altered alter(Table table, Request request) {
        return editor(table, request).apply(statement.alterations());
    }

    private static DefinitionEditor editor(Table table, Request request) {
        return new DefinitionEditor(
                table, request.planning(), request.variables().checksForeignKeys(), Warnings.unread());
    }

    private void rename(CatalogEditor editor, Table table, Request request) {
        for (Alteration alteration : statement.alterations()) {
            if (alteration instanceof Alteration.RenameTo to
                    && !(to.name().name().equals(table.name())
                            && request.view().databaseOf(to.name()).equals(table.database()))) {
                new ForeignKeys(editor, request.variables().checksForeignKeys())
                        .rename(
                                table,
                                TableNames.free(editor, request.view(), to.name()),
                                to.name().name());
            }
        }
    }

    private Request newest() {
        scope.repin();
        return scope.committed();
    }

    private Transactions transactions() {
        return scope.connection().transactions();
    }
}
