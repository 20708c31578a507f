package dev.varve.frontend.statement.system;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.write.NamedLoads;
import dev.varve.frontend.write.RunningLabels.Holder;
import dev.varve.optimizer.MemoryTable;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** SHOW TRANSACTION: the labelled loads of a database. Doris' Kafka connector finds in them the offsets that it has stored. */
final class TransactionListing {
    private TransactionListing() {}

    /** The last two columns repeat others, under the names that the WHERE of Doris and StarRocks has for them. */
    static MemoryTable of(@Nullable String named, Request request, NamedLoads loads, Catalog catalog) {
        String database = request.view().databaseOr(named);
        request.view().access().requireSight(database);
        Map<Label, Holder> holders =
                loads.holders(request.view().snapshot().database(database).id());
        Map<Label, Ledger.Committed> commits = catalog.current().ledger().labels();
        TableBuilder.Cell<Map.Entry<Label, Holder>, Number> id =
                load -> load.getValue().transactionId();
        TableBuilder.Cell<Map.Entry<Label, Holder>, String> status =
                load -> switch (load.getValue().state()) {
                    case RUNNING -> "PREPARE";
                    case PRECOMMITTED -> "PRECOMMITTED";
                    case FINISHED -> "VISIBLE";
                };
        return new TableBuilder<Map.Entry<Label, Holder>>()
                .number("TransactionId", id)
                .text("Label", load -> load.getKey().name())
                .text("TransactionStatus", status)
                .time("CommitTime", request.planning().zone(), load -> Optional.ofNullable(commits.get(load.getKey()))
                        .filter(commit ->
                                commit.transactionId() == load.getValue().transactionId())
                        .map(Ledger.Committed::at)
                        .orElse(null))
                .number("Id", id)
                .text("Status", status)
                .build(holders.entrySet().stream()
                        .sorted(Comparator.comparingLong(load -> load.getValue().transactionId())));
    }
}
