package dev.varve.frontend.wire.http;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.session.Caller;
import dev.varve.frontend.write.Loads;
import dev.varve.frontend.write.NamedLoads;
import dev.varve.frontend.write.bulk.BulkLoads;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.TableName;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The endpoints under /api, through which the clients of Doris and StarRocks load rows. */
public record LoadApi(Catalog catalog, Planner planner, Clock clock, Loads loads, BulkLoads files, NamedLoads named) {
    /** Null if the path names none. */
    @Nullable
    Function<Caller, Reply> endpoint(Call call, List<String> path) {

        String first = path.get(0);
        String last = path.get(path.size() - 1);
        if (call.method().equals(HttpMethod.GET)) {
            return path.equals(List.of("backends"))
                    ? caller -> Reply.ok(Lookups.backends(call))
                    : path.size() == 2 && last.equals("get_load_state")
                            ? caller -> Reply.ok(Lookups.loadState(call, caller, first, named))
                            : path.size() == 3 && last.equals("_schema")
                                    ? caller -> Reply.ok(Lookups.schema(caller, new TableName(first, path.get(1))))
                                    : null;
        } else if (!call.method().equals(HttpMethod.PUT) && !call.method().equals(HttpMethod.POST)) {
            return null;
        } else if (path.size() == 3 && last.equals("_stream_load")) {
            return caller -> Reply.ok(new StreamLoad(call, new LoadRequests(call, caller, this), named)
                    .load(new TableName(first, path.get(1))));
        } else if (path.size() <= 3 && path.size() > 1 && last.equals("_stream_load_2pc")) {
            return caller -> Reply.ok(new StreamLoad(call, new LoadRequests(call, caller, this), named).decide(first));
        }
        return path.size() == 2 && first.equals("transaction") && TransactionApi.STEPS.contains(last)
                ? caller -> new TransactionApi(call, new LoadRequests(call, caller, this), named).run(last)
                : null;
    }
}
