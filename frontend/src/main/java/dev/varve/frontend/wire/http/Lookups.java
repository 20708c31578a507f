package dev.varve.frontend.wire.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.session.Caller;
import dev.varve.frontend.write.NamedLoads;
import dev.varve.optimizer.snapshot.TableName;
import java.util.Objects;
import java.util.function.Supplier;

/** What connectors ask before and after a load, in Doris' envelope. */
final class Lookups {
    private Lookups() {}

    /** Every load is served where it arrives, so the one backend is this server, as the client reached it. */
    static ObjectNode backends(Call call) {
        return wrapped(() -> {
            ObjectNode data = Reply.object();
            data.putArray("backends")
                    .addObject()
                    .put("ip", call.at().getAddress().getHostAddress())
                    .put("http_port", call.at().getPort())
                    .put("is_alive", true);
            return data;
        });
    }

    /** Doris' clients read {@code data}, and StarRocks' read {@code state}. */
    static ObjectNode loadState(Call call, Caller caller, String database, NamedLoads loads) {
        ObjectNode answer = wrapped(() -> {
            CatalogView view = caller.view();
            view.access().requireSight(database);
            Label label = new Label(
                    view.snapshot().database(database).id(),
                    call.parameter("label")
                            .orElseThrow(() -> ErrorCode.INVALID.error("The parameter label is missing")));
            // In this order, a transaction that is prepared meanwhile is not missed.
            boolean elsewhere = loads.elsewhere(label).isPresent();
            return Reply.object()
                    .textNode(loads.holder(label)
                            .map(holder -> switch (holder.state()) {
                                case RUNNING -> "PREPARE";
                                case PRECOMMITTED -> "PREPARED";
                                case FINISHED -> "VISIBLE";
                            })
                            .orElse(elsewhere ? "PREPARE" : loads.wasAborted(label) ? "ABORTED" : "UNKNOWN"));
        });
        return answer.has("data")
                ? answer.put("status", "OK").set("state", answer.get("data"))
                : answer.put("status", "FAILED");
    }

    static ObjectNode schema(Caller caller, TableName name) {
        return wrapped(() -> {
            CatalogView view = caller.view();
            view.access().requireSight(view.databaseOf(name), name.name());
            TableSchema schema = view.table(name).schema();
            ObjectNode data = Reply.object()
                    .put("status", 200)
                    .put(
                            "keysType",
                            switch (schema.keyModel()) {
                                case UNIQUE, PRIMARY -> "UNIQUE_KEYS";
                                case AGGREGATE -> "AGG_KEYS";
                                case DUPLICATE, CHECKED -> "DUP_KEYS";
                            });
            ArrayNode columns = data.putArray("properties");
            for (Column column : schema.visibleColumns()) {
                DataType type = column.type();
                ObjectNode field = columns.addObject()
                        .put("name", column.name())
                        .put("type", dorisName(type))
                        .put("comment", column.comment())
                        .put("aggregation_type", Objects.toString(column.merge(), ""))
                        .put("is_nullable", column.nullable() ? "Yes" : "No")
                        .put("is_key", schema.keyColumns().contains(column.id()) ? "Yes" : "No");
                if (type.kind() == TypeKind.DECIMAL) {
                    field.put("precision", Integer.toString(type.length()))
                            .put("scale", Integer.toString(type.scale()));
                }
            }
            return data;
        });
    }

    /** The type of Doris' that holds every value of one of ours. Connectors know no other names. */
    private static String dorisName(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> type.unsigned() ? "SMALLINT" : "TINYINT";
            case SMALLINT -> type.unsigned() ? "INT" : "SMALLINT";
            case MEDIUMINT -> "INT";
            case INT -> type.unsigned() ? "BIGINT" : "INT";
            case BIGINT -> type.unsigned() ? "LARGEINT" : "BIGINT";
            case DECIMAL -> type.length() <= 9 ? "DECIMAL32" : type.length() <= 18 ? "DECIMAL64" : "DECIMAL128";
            case TEXT, VARBINARY, BLOB, TIME -> "STRING";
            case DATE -> "DATEV2";
            case DATETIME, TIMESTAMP -> "DATETIMEV2";
            case PERCENTILE -> "QUANTILE_STATE";
            case NULL, BOOLEAN, LARGEINT, FLOAT, DOUBLE, CHAR, VARCHAR, JSON, ARRAY, MAP, STRUCT, BITMAP, HLL ->
                type.kind().name();
        };
    }

    static ObjectNode wrapped(Supplier<JsonNode> data) {
        try {
            return Reply.object().put("code", 0).put("msg", "success").set("data", data.get());
        } catch (VarveException failure) {
            return Reply.object().put("code", 1).put("msg", failure.getMessage());
        }
    }
}
