package dev.varve.frontend.wire.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.write.NamedLoads;
import dev.varve.frontend.write.RunningLabels.Holder;
import dev.varve.frontend.write.Tally;
import dev.varve.optimizer.snapshot.TableName;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** A load in one request, and the second phase of Doris' two-phase commit. Clients read these answers by name, and parse some messages. */
record StreamLoad(Call call, LoadRequests request, NamedLoads loads) {
    /**
     * Puts a refusal in the form of a failed load. Doris' Kafka connector takes any other status than 200 for success, and drops the
     * rows. Only a web page, and a client that has yet to be asked for its password, get the refusal as it is.
     */
    static Reply asLoadersRead(HttpRequest request, Reply reply) {
        HttpHeaders headers = request.headers();
        String reason = reply.refusal();
        return reason == null
                        || !new QueryStringDecoder(request.uri()).rawPath().endsWith("/_stream_load")
                        || !headers.contains(HttpHeaderNames.AUTHORIZATION)
                        || Routes.isFromPage(headers)
                ? reply
                : Reply.ok(opening(headers.get("label", ""), headers)
                        .put("Status", "Fail")
                        .put("Message", reason));
    }

    /** Doris' Flink connector wants its {@code two_phase_commit} repeated, whatever became of the load. */
    private static ObjectNode opening(String label, HttpHeaders headers) {
        return Reply.object()
                .put("TxnId", -1L)
                .put("Label", label)
                .put("TwoPhaseCommit", Boolean.toString(headers.contains("two_phase_commit", "true", true)));
    }

    ObjectNode load(TableName table) {

        String label = call.header("label").orElseGet(() -> UUID.randomUUID().toString());
        ObjectNode answer = opening(label, call.headers());
        Tally tally = new Tally();
        try {
            NamedLoads.Open load = request.beginLoad(table, label);
            tally = load.tally();
            answer.put("TxnId", load.transactionId());
            request.write(load);
            if (call.flag("two_phase_commit")) {
                load.prepare(request.preparedLife());
            } else {
                request.commit(load);
            }
            return answer.put("Status", "Success").put("Message", "OK").setAll(request.counters(tally, true));
        } catch (NamedLoads.Taken taken) {
            answer.put("Status", "Label Already Exists")
                    .put("ExistingJobStatus", taken.holder().state().name())
                    .put("Message", taken.getMessage());
        } catch (RuntimeException failure) {
            answer.put("Status", "Fail").put("Message", LoadRequests.message(failure));
        }
        return answer.setAll(request.counters(tally, false));
    }

    ObjectNode decide(String database) {
        try {
            return Reply.object().put("status", "Success").put("msg", decision(database));
        } catch (RuntimeException failure) {
            return Reply.object().put("status", "Fail").put("msg", LoadRequests.message(failure));
        }
    }

    private String decision(String database) {
        String operation = call.required("txn_operation").toLowerCase(Locale.ROOT);
        String given = call.header("txn_id").orElseGet(() -> call.required("label"));
        boolean byId = call.header("txn_id").isPresent();
        if (!operation.equals("commit") && !operation.equals("abort")) {
            throw ErrorCode.INVALID.error("txn_operation must be commit or abort");
        }
        Label named = request.label(database, given);
        VarveException unknown = ErrorCode.INVALID.error("transaction [" + given + "] not found");
        Label label = !byId
                ? named
                : Optional.of(given)
                        .filter(id -> id.matches("\\d{1,18}"))
                        .map(Long::valueOf)
                        .flatMap(loads::labelOf)
                        .filter(found -> found.databaseId() == named.databaseId())
                        .orElseThrow(() -> unknown);
        Holder holder = loads.holder(label).orElseThrow(() -> unknown);
        String subject = "transaction [" + holder.transactionId() + "]";
        if (holder.state() == Holder.State.FINISHED) {
            throw ErrorCode.INVALID.error(subject + " is already visible, not pre-committed.");
        }
        Optional<NamedLoads.Open> open = loads.open(label);
        if (operation.equals("abort") && open.isPresent()) {
            request.requireControlOf(open.get().table());
            open.get().abort("The load was aborted");
        }
        // A load that was running may have been prepared just before the abort reached it.
        Optional<Ledger.Prepared> prepared = loads.prepared(label)
                .filter(load -> open.isEmpty() || open.get().transactionId() == load.transactionId());
        prepared.ifPresent(load -> {
            request.requireControlOf(loads.tableOf(load));
            if (operation.equals("commit")) {
                loads.commit(load, request.asker(), request.origin());
            } else {
                loads.abort(load, request.origin());
            }
        });
        if (prepared.isEmpty() && (operation.equals("commit") || !loads.wasAborted(label))) {
            throw ErrorCode.INVALID.error(subject + " is not pre-committed");
        }
        return subject + " " + operation + " successfully.";
    }
}
