package dev.varve.frontend.wire.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.cluster.FrontendAddress;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.write.NamedLoads;
import dev.varve.frontend.write.RunningLabels.Holder;
import dev.varve.optimizer.snapshot.TableName;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** The transaction interface of StarRocks: one labelled load over several requests. */
record TransactionApi(Call call, LoadRequests request, NamedLoads loads) {
    static final Set<String> STEPS = Set.of("begin", "load", "prepare", "commit", "rollback");

    Reply run(String step) {
        ObjectNode answer = Reply.object()
                .put("Status", "OK")
                .put("Message", "")
                .put("Label", call.header("label").orElse(""));

        try {
            if (step.equals("begin")) {
                NamedLoads.Open load = request.beginTransaction(
                        new TableName(call.required("db"), call.required("table")),
                        call.header("label").orElseGet(() -> UUID.randomUUID().toString()));
                return Reply.ok(answer.put("Label", load.label().name())
                        .put("TxnId", load.transactionId())
                        .put("BeginTxnTimeMs", 0));
            }
            Label label = request.label(call.required("db"), call.required("label"));
            Optional<FrontendAddress> other = loads.holder(label).isPresent()
                    ? Optional.empty()
                    : loads.elsewhere(label).flatMap(member -> FrontendAddress.parse(member.address()));
            if (other.isPresent()) {
                return Reply.redirect(other.get().url(call.encrypted(), "/api/transaction/" + step));
            }
            // Asked again, since the other frontend may have prepared it just now.
            Holder holder = loads.holder(label).orElse(null);
            if (holder == null) {
                return Reply.ok(answer.put("Status", "TXN_NOT_EXISTS")
                        .put("Message", "Transaction with label " + label.name() + " not exists"));
            }
            answer.put("TxnId", holder.transactionId());
            Optional<NamedLoads.Open> open = loads.open(label);
            Optional<Ledger.Prepared> prepared = loads.prepared(label);
            if (prepared.isPresent()) {
                onPrepared(step, prepared.get(), request);
            } else if (open.isPresent()) {
                onOpen(step, open.get(), request);
                answer.setAll(request.counters(open.get().tally(), !step.equals("rollback")));
            } else if (holder.state() != Holder.State.FINISHED || !step.equals("commit")) {
                throw holder.refusal(label);
            }
            return Reply.ok(answer);
        } catch (NamedLoads.Taken taken) {
            return Reply.ok(answer.put("Status", "LABEL_ALREADY_EXISTS")
                    .put("ExistingJobStatus", taken.holder().state().name())
                    .put("Message", taken.getMessage()));
        } catch (RuntimeException failure) {
            return Reply.ok(answer.put("Status", "FAILED").put("Message", LoadRequests.message(failure)));
        }
    }

    private void onOpen(String step, NamedLoads.Open load, LoadRequests request) {
        request.requireControlOf(load.table());
        if (call.header("table")
                .filter(table -> !table.equals(load.table().name()))
                .isPresent()) {
            throw VarveException.notSupported("a transaction that loads several tables");
        }
        switch (step) {
            case "load" -> request.write(load);
            case "prepare" -> load.prepare(request.preparedLife());
            case "commit" -> request.commit(load);
            default -> rollBack(load, request);
        }
    }

    /** A prepare or a commit may be running, and end first. */
    private void rollBack(NamedLoads.Open load, LoadRequests request) {
        if (!load.abort("The load was rolled back")) {
            loads.prepared(load.label())
                    .filter(prepared -> prepared.transactionId() == load.transactionId())
                    .ifPresent(prepared -> onPrepared("rollback", prepared, request));
            loads.holder(load.label()).ifPresent(holder -> {
                throw holder.refusal(load.label());
            });
        }
    }

    /** Preparing it again changes nothing. */
    private void onPrepared(String step, Ledger.Prepared load, LoadRequests request) {
        request.requireControlOf(loads.tableOf(load));
        switch (step) {
            case "load" ->
                throw ErrorCode.INVALID.error(
                        "The load '" + load.label().name() + "' is prepared, and takes no more rows");
            case "commit" -> loads.commit(load, request.asker(), request.origin());
            case "rollback" -> loads.abort(load, request.origin());
            default -> {}
        }
    }
}
