package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.KeyModel;
import dev.varve.frontend.bulk.BulkLoad;
import dev.varve.frontend.bulk.BulkRequest;
import dev.varve.frontend.bulk.Format;
import dev.varve.frontend.bulk.Tally;
import dev.varve.frontend.config.Charsets;
import dev.varve.frontend.load.Outcome;
import dev.varve.frontend.load.WrittenLoad;
import dev.varve.frontend.protocol.ClientSession;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.LoadData;
import dev.varve.optimizer.statement.Mapping;
import java.util.List;
import java.util.stream.Stream;

/** Writes the rows of a LOAD DATA LOCAL statement. The statement is checked before the client is asked for its file. */
record LoadDataStatement(LoadData statement, Table table, Services services, StatementContext context) {
    Outcome write(ClientSession.LocalFiles files, Tally tally) {
        if (!"binary".equals(statement.charset())) {
            Charsets.check(statement.charset());
        }
        Stream.concat(
                        statement.mapping().fields().stream().filter(name -> !name.startsWith("@")),
                        statement.mapping().derived().stream().map(Mapping.Derived::name))
                .filter(name -> table.schema().find(name).isEmpty())
                .findFirst()
                .ifPresent(name -> {
                    throw ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in 'field list'");
                });
        BulkRequest request = new BulkRequest(
                table,
                new PartitionNames(statement.partitions(), false),
                statement.label(),
                new Format.Delimited(statement.dialect(), statement.skipLines(), false, false),
                statement.mapping(),
                table.schema().keyModel() == KeyModel.PRIMARY ? BulkRequest.Keeps.DEFAULTED : BulkRequest.Keeps.NONE,
                statement.option() == LoadData.Option.IGNORE);
        try (BulkLoad load = new BulkLoad(request, services, context, tally);
                ClientSession.LocalFile file = files.open(statement.file(), context.cancellation()::check)) {
            List<WrittenLoad> written = load.write(file);
            tally.errors().forEach(context::warn);
            return new Outcome(
                    new ClientSession.Done(
                            tally.loaded(),
                            tally.loaded(),
                            "Records: " + tally.total() + "  Deleted: 0  Skipped: " + tally.bad() + "  Warnings: "
                                    + tally.bad(),
                            load.insertId()),
                    List.copyOf(written));
        }
    }
}
