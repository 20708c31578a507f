package dev.varve.frontend.statement.ddl;

import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.statement.Ddl;
import java.util.function.BiConsumer;

/** A handler of a statement that changes a definition or an account. As in MySQL, it first commits the open transaction. */
public interface DdlHandler<S extends Ddl> extends Handler<S> {
    /** Checks privileges by name, before any look at the catalog. What a statement's query reads is checked by the planner. */
    void authorize(S statement, CatalogView view);

    /** Makes the change, as one commit. Returns the number of rows that MySQL reports as affected. */
    long define(S statement, Request request, Scope scope);

    @Override
    default Result run(S statement, Scope scope) {
        Request request = scope.beforeDefinition();
        authorize(statement, takesTemporary() ? request.view() : request.view().refusingTemporary());
        return new Result.Done(define(statement, request, scope), "");
    }

    /** Whether it finds its tables through the request's view, and so can work on a temporary one. */
    default boolean takesTemporary() {
        return false;
    }

    /** One that reports no rows. */
    static <S extends Ddl> DdlHandler<S> of(BiConsumer<S, CatalogView> authorize, BiConsumer<S, Request> define) {
        return new DdlHandler<>() {
            @Override
            public void authorize(S statement, CatalogView view) {
                authorize.accept(statement, view);
            }

            @Override
            public long define(S statement, Request request, Scope scope) {
                define.accept(statement, request);
                return 0;
            }
        };
    }
}
