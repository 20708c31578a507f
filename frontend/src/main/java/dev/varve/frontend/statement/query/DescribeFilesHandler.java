package dev.varve.frontend.statement.query;

import dev.varve.api.table.Column;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.FileTable;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.FileStatement;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.stream.Stream;

/** DESC FILES and DESC FUNCTION: the columns that a star stands for. */
public record DescribeFilesHandler(Results results) implements Handler<FileStatement.Describe> {
    @Override
    public Result run(FileStatement.Describe statement, Scope scope) {
        return results.open(scope, request -> {
            request.view().access().require(Privilege.FILE);
            FileTable files = request.queries().files(statement.files(), false);
            return new QueryPlan.Constant(
                    listing(statement, files.table().schema().columns().stream().limit(files.starred())));
        });
    }

    @Override
    public List<ResultColumn> describe(FileStatement.Describe statement, Scope scope) {
        return listing(statement, Stream.empty()).columns();
    }

    private static MemoryTable listing(FileStatement.Describe statement, Stream<Column> columns) {
        TableBuilder<Column> table = new TableBuilder<Column>()
                .text("Field", Column::name)
                .text("Type", column -> column.type().sql())
                .always("YES", "Null");
        return (statement.files().function() == FileCall.Function.FILES
                        ? table
                        : table.always("", "Key").always(null, "Default").always("", "Extra"))
                .build(columns);
    }
}
