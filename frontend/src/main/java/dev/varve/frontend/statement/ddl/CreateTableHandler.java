package dev.varve.frontend.statement.ddl;

import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.frontend.write.rows.RowWriters;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.statement.CreateTable;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** CREATE TABLE, also with a query. A table, its partitions and its first rows come to be in one commit. */
public record CreateTableHandler(Catalog catalog, Commits commits, RowWriters writers, DefinitionChecks checks)
        implements DdlHandler<CreateTable> {
    @Override
    public void authorize(CreateTable statement, CatalogView view) {
        view.require(statement.table(), Privilege.CREATE);
        if (statement.query() != null) {
            view.require(statement.table(), Privilege.INSERT);
        }
        statement.constraints().forEach(constraint -> DefinitionChecks.authorize(statement.table(), constraint, view));
    }

    @Override
    public long define(CreateTable statement, Request request, Scope scope) {
        Query query = statement.query();
        if (!statement.rollups().isEmpty()) {
            if (query != null) {
                throw VarveException.notSupported("ROLLUP in CREATE TABLE ... AS");
            }
            NewTable plan = plan(statement, List.of(), request);
            try {
                catalog.change(editor -> TableRollups.add(
                        editor,
                        plan.create(editor, editor.reserveId()),
                        statement.rollups(),
                        checks.planner(),
                        request));
            } catch (VarveException failure) {
                NewTable.excuse(failure, statement.ifNotExists(), request.warnings());
            }
            return 0;
        } else if (query == null) {
            plan(statement, List.of(), request).createEmpty(catalog, statement.ifNotExists(), request.warnings());
            return 0;
        }
        scope.operation()
                .loads(new Operation.Load(
                        Operation.Load.Type.CREATE_TABLE_AS,
                        request.view().databaseOf(statement.table()),
                        statement.table().name(),
                        null));
        return scope.inTurn(() -> createAndFill(
                statement, query, request, scope.connection().transactions().asker(request)));
    }

    private long createAndFill(CreateTable statement, Query query, Request request, TableLocks.Asker asker) {
        // A column that is made of literals has the table's collation, whatever the connection's is.
        Collation literals = DefinitionBuilder.collation(statement, request.view(), warning -> {});
        List<ResultColumn> selected = checks.planner()
                .plan(query, request.with(literals).planning(), OptionalLong.empty())
                .complete(request.planning()::evaluate)
                .columns();
        NewTable plan = plan(statement, selected, request);
        try {
            long id = catalog.commit(CatalogEditor::reserveId);
            Table table = plan.create(
                    new CatalogEditor(catalog.current(), request.planning().now()), id);
            Insert insert = new Insert(
                    statement.table(),
                    false,
                    new Insert.WholeTable(),
                    null,
                    selected.stream().map(ResultColumn::label).toList(),
                    new Insert.FromQuery(query, false),
                    new Insert.Fail(),
                    null);
            List<WrittenLoad> loads =
                    writers.insert(insert, table, request.writing()).write();
            List<Pending> work = new ArrayList<>(List.of(new Pending.Step(table, editor -> plan.create(editor, id))));
            work.addAll(loads);
            if (!request.variables().checksForeignKeys()) {
                work.add(new Pending.Unchecked(table));
            }
            commits.commit(work, asker);
            return loads.stream().mapToLong(WrittenLoad::rows).sum();
        } catch (VarveException failure) {
            NewTable.excuse(failure, statement.ifNotExists(), request.warnings());
            return 0;
        }
    }

    private NewTable plan(CreateTable statement, List<ResultColumn> selected, Request request) {
        TableDefinition definition = new DefinitionBuilder(
                        statement,
                        selected.stream()
                                .map(column -> columnFor(column, request.view().snapshot()))
                                .toList(),
                        request.view(),
                        checks.planner(),
                        request.planning(),
                        request.warnings()::warn)
                .build();
        CreateTable.PartitionBy partitionBy = statement.partitionBy();
        NewTable plan = NewTable.of(
                statement.table(),
                definition,
                adder -> {
                    if (partitionBy != null) {
                        partitionBy.partitions().forEach(adder::add);
                    }
                },
                checks.settings(),
                request);
        checks.checkConditions(definition.checks(), definition.schema(), request.planning());
        checks.checkRules(
                new Table(0, plan.database(), plan.name(), request.planning().now(), definition, Partitions.EMPTY),
                request.planning());
        return plan;
    }

    /** A table's column keeps its type and default. A computed string has no limit of length. */
    private static Column columnFor(ResultColumn selected, CatalogSnapshot snapshot) {
        Optional<Column> source = Optional.ofNullable(selected.origin())
                .flatMap(origin -> snapshot.findTable(origin.database(), origin.table())
                        .flatMap(table -> table.schema().find(origin.column())))
                .filter(column -> column.type().equals(selected.type()));
        TypeKind kind = selected.type().kind();
        DataType type = selected.origin() != null
                ? selected.type()
                : kind.isBinary()
                        ? DataType.of(TypeKind.BLOB)
                        : kind.isText() || kind == TypeKind.NULL
                                ? DataType.TEXT.with(selected.type().collation())
                                : selected.type();
        return new Column(
                0,
                selected.label(),
                type,
                selected.nullable(),
                source.filter(column -> !column.isAutoIncrement() && !column.isGenerated())
                        .map(Column::defaultValue)
                        .orElse(new Column.Default.None()),
                null,
                Value.NULL,
                source.map(Column::comment).orElse(""),
                source.filter(Column::stampsUpdates).isPresent(),
                0);
    }
}
