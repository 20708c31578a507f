package dev.varve.frontend.wire.http;

import dev.varve.api.VarveException;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.catalog.Catalog;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Set;

/** Whether a frontend can serve: it has a storage node, and reaches its catalog. */
public record Health(Catalog catalog, Cluster cluster) {
    private static final String OWN_PATH = "/health";

    /** The second is where the operators and load balancers of Doris and StarRocks ask. */
    static final Set<String> PATHS = Set.of(OWN_PATH, "/api/bootstrap");

    /** Doris' clients read {@code code}, and StarRocks' read {@code status}. */
    Reply answer(String path) {
        boolean good = isGood();
        return Reply.json(
                good ? HttpResponseStatus.OK : HttpResponseStatus.SERVICE_UNAVAILABLE,
                path.equals(OWN_PATH)
                        ? Reply.object().put("status", good ? "ok" : "unavailable")
                        : Reply.object()
                                .put("code", good ? 0 : 1)
                                .put("status", good ? "OK" : "FAILED")
                                .put("msg", good ? "success" : "unavailable"));
    }

    private boolean isGood() {
        if (cluster.members().isEmpty()) {
            return false;
        }
        try {
            catalog.refreshed();
            return true;
        } catch (VarveException unreachable) {
            return false;
        }
    }
}
