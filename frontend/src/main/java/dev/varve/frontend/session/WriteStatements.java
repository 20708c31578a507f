package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.load.InsertPlanner;
import dev.varve.frontend.load.LoadRequest;
import dev.varve.frontend.load.WrittenLoad;
import dev.varve.frontend.protocol.ClientSession.Done;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.Write;
import java.util.List;

/** Runs a statement that changes rows: into the open transaction, or else as a commit of its own. */
record WriteStatements(Services services, Transactions transactions, StatementScope scope) {
    private static final int LOAD_ATTEMPTS = 3;

    Done run(Write write) {
        Insert insert = (Insert) write;
        for (int attempt = 1; ; attempt++) {
            StatementContext context = scope.context();
            transactions.checkWritable(context.variables(false));
            LoadRequest request = new InsertPlanner(insert, context, services.planner(), services.allocator())
                    .plan(context.variables(false).isOn(SystemVariable.DYNAMIC_OVERWRITE));
            WrittenLoad load =
                    services.loads().write(request, context.cancellation().signal());
            Done done = new Done(
                    load.rows(),
                    load.rows() == 1 && insert.source() instanceof Insert.Rows
                            ? ""
                            : "Records: " + load.rows() + "  Duplicates: 0  Warnings: 0");
            if (transactions.isOpen()) {
                transactions.add(load);
                return done;
            }
            try {
                services.loads().commit(List.of(load));
                return done;
            } catch (VarveException failure) {
                if (failure.code() != ErrorCode.CONFLICT || attempt == LOAD_ATTEMPTS) {
                    throw failure;
                }
                scope.repin();
            }
        }
    }
}
