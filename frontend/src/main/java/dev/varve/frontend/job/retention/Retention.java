package dev.varve.frontend.job.retention;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Bounds;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.PartitionEvent;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.catalog.partition.PartitionMerge;
import dev.varve.frontend.job.Job;
import dev.varve.frontend.job.view.Refresher;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Pending;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.rex.Aggregator.Trait;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Relationship;
import dev.varve.optimizer.snapshot.Table;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One retention pass: each table's rules, then the expiry of the recycle bin and of the ledger.
 *
 * <p>Rules choose on a snapshot, outside the commit path, since a condition may need the planner and a node. The commit
 * then drops the choice only if the table's definition is the one that it was made for, and drops all of it at once.
 * Partitions added meanwhile can only make more expire. One dropped meanwhile can make fewer expire under a count rule,
 * so those rules, which need no I/O, choose again inside the commit.
 */
public record Retention(
        Catalog catalog,
        Settings settings,
        Planner planner,
        Commits commits,
        RowExpiry rows,
        Refresher refresher,
        Function<CatalogState, Planning> contexts)
        implements Job {
    public static final String NAME = "retention";

    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);

    @Override
    public Schedule schedule() {
        return new Schedule(
                NAME,
                () -> Duration.ofSeconds(settings.get(Setting.PASS_INTERVAL_SECONDS)),
                Set.of(Trait.LEASED),
                List.of(Setting.PASS_INTERVAL_SECONDS, Setting.DYNAMIC_PARTITIONS_ENABLED, Setting.BIN_EXPIRY_SECONDS));
    }

    @Override
    public void run(Problems problems) {
        for (Table table : catalog.current().snapshot().tables().toList()) {
            try {
                List<Rule> rules = Rules.inForce(table.definition(), settings);
                drop(table, rules);
                create(table, rules);
                merge(table);
                Stores.keepersOf(table, catalog.current().snapshot())
                        .forEach(keeper -> Keepers.checkNoRowExpires(table.definition(), keeper));
                rows.run(table);
            } catch (RuntimeException failure) {
                // Whatever is wrong with one table must not hold back the others, or the expiry of the bin.
                problems.report("table " + table.database() + "." + table.name(), failure);
            }
        }
        catalog.change(this::expire);
    }

    private void drop(Table table, List<Rule> rules) {
        CatalogState state = catalog.current();
        Planning context = contexts.apply(state);
        Map<Rule, List<Partition>> chosen = new LinkedHashMap<>();
        rules.forEach(rule -> chosen.put(rule, rule.expired(table, planner, context)));
        if (chosen.values().stream().allMatch(List::isEmpty)) {
            return;
        }
        Keepers keepers = new Keepers(table, state, refresher);
        if (isReferenced(context.snapshot(), table)) {
            chosen.forEach((rule, partitions) ->
                    partitions.forEach(partition -> dropUnlessReferenced(table, rule, partition, keepers)));
            return;
        }
        List<String> dropped = catalog.commit(editor -> {
            List<String> names = new ArrayList<>();
            unchanged(editor, table)
                    .filter(current -> !isReferenced(editor.snapshot(), current))
                    .ifPresent(current -> chosen.forEach((rule, earlier) -> {
                        List<Partition> expired =
                                rule instanceof Rule.Condition ? earlier : rule.expired(current, planner, context);
                        for (Partition partition : keepers.keep(
                                editor,
                                expired.stream()
                                        .flatMap(seen -> editor.current(table).partitions().find(seen.id()).stream())
                                        .toList())) {
                            editor.because(new PartitionEvent.Cause(rule.describe()));
                            editor.dropPartition(table, partition.id(), false);
                            names.add(partition.name());
                        }
                    }));
            return names;
        });
        if (!dropped.isEmpty()) {
            LOG.info(
                    "Retention moved {} partition(s) of {}.{} to the recycle bin, from {} to {}",
                    dropped.size(),
                    table.database(),
                    table.name(),
                    dropped.get(0),
                    dropped.get(dropped.size() - 1));
        }
    }

    private static boolean isReferenced(CatalogSnapshot snapshot, Table table) {
        return !Relationship.to(snapshot, table).isEmpty();
    }

    /** No DDL makes a foreign key to a table that expires, but a catalog of format 2 may hold one. */
    private void dropUnlessReferenced(Table table, Rule rule, Partition partition, Keepers keepers) {
        Pending drop = new Pending.Rearrangement(table, editor -> unchanged(editor, table)
                .flatMap(current -> current.partitions().find(partition.id()))
                .filter(still -> !keepers.keep(editor, List.of(still)).isEmpty())
                .ifPresent(still -> {
                    editor.because(new PartitionEvent.Cause(rule.describe()));
                    editor.dropPartition(table, still.id(), false);
                }));
        try {
            commits.commit(List.of(drop), TableLocks.Asker.anonymous(Duration.ofSeconds(1)));
        } catch (VarveException failure) {
            if (failure.code() != ErrorCode.ROW_IS_REFERENCED) {
                throw failure;
            }
            LOG.warn(
                    "Retention keeps partition {} of {}.{}: {}",
                    partition.name(),
                    table.database(),
                    table.name(),
                    failure.getMessage());
        }
    }

    private void merge(Table table) {
        MergeRule.of(table.definition()).ifPresent(rule -> {
            for (List<PartitionMerge> due = due(table, rule); !due.isEmpty(); due = due(table, rule)) {
                for (PartitionMerge merge : due) {
                    catalog.change(new PartitionEvent.Cause(rule.describe()), editor -> unchanged(editor, table)
                            .ifPresent(current -> merge.apply(editor, current, settings)));
                }
                catalog.current().stored(table).ifPresent(commits::announce);
            }
        });
    }

    private List<PartitionMerge> due(Table table, MergeRule rule) {
        CatalogState state = catalog.current();
        Planning context = contexts.apply(state);
        return state.snapshot()
                .follow(table.id(), table.database(), table.name())
                .filter(current -> isAsDefined(current, table))
                .map(current ->
                        rule.due(current, LocalDateTime.ofInstant(context.now(), Rule.zoneOf(table, context.zone()))))
                .orElse(List.of());
    }

    private static boolean isAsDefined(Table current, Table seen) {
        return current.definition().withNextNumber(1).equals(seen.definition().withNextNumber(1));
    }

    private void create(Table table, List<Rule> rules) {
        for (Rule rule : rules) {
            if (rule instanceof DynamicRule dynamic) {
                Set<Bounds> skipped = rules.size() == 1 ? Set.of() : expiredIfCreated(table, dynamic, rules);
                catalog.change(editor -> unchanged(editor, table)
                        .ifPresent(current -> dynamic.createPartitions(editor, current, settings, skipped)));
            }
        }
    }

    /**
     * The periods that another rule would drop as soon as the dynamic one had made them. Making them in every pass would
     * fill the bin with empty partitions, and RECOVER would find those in place of the one that holds the rows.
     */
    private Set<Bounds> expiredIfCreated(Table table, DynamicRule dynamic, List<Rule> rules) {
        CatalogState state = catalog.current();
        Planning context = contexts.apply(state);
        CatalogEditor trial = new CatalogEditor(state, context.now());
        if (unchanged(trial, table).isEmpty()) {
            return Set.of();
        }
        dynamic.createPartitions(trial, table, settings);
        return rules.stream()
                .flatMap(rule -> rule.expired(trial.current(table), planner, context).stream())
                .map(Partition::bounds)
                .collect(Collectors.toSet());
    }

    private Optional<Table> unchanged(CatalogEditor editor, Table table) {
        catalog.checkLease();
        return editor.find(table).filter(current -> isAsDefined(current, table));
    }

    /** A rewritten table's earlier versions are those of the table that it left in the bin. */
    private boolean isPastOfAnother(Dropped dropped, CatalogEditor editor) {
        return dropped instanceof Dropped.OfTable entry
                && editor.snapshot()
                        .heirOf(entry.table())
                        .filter(heir -> HistoryTtl.oldestKept(heir.definition(), settings, editor.now())
                                .isBefore(entry.at()))
                        .isPresent();
    }

    private void expire(CatalogEditor editor) {
        catalog.checkLease();
        CatalogState state = editor.state();
        state.snapshot().materializedViews().forEach(view -> Keepers.expire(view, editor, state.zone()));
        editor.because(new PartitionEvent.Cause(
                Setting.BIN_EXPIRY_SECONDS.key() + " = " + settings.get(Setting.BIN_EXPIRY_SECONDS)));
        state.bin().values().stream()
                .filter(dropped -> settings.hasExpired(Setting.BIN_EXPIRY_SECONDS, dropped.at(), editor.now())
                        && !isPastOfAnother(dropped, editor))
                .forEach(editor::purge);
        state.ledger().labels().forEach((label, committed) -> {
            if (settings.hasExpired(Setting.LABEL_EXPIRY_SECONDS, committed.at(), editor.now())) {
                editor.ledger().forget(label);
            }
        });
        state.ledger().prepared().values().stream()
                .filter(load -> !load.expires().isAfter(editor.now()))
                .forEach(editor.ledger()::abort);

        state.ledger().receipts().values().stream()
                .filter(receipt -> settings.hasExpired(Setting.RECEIPT_EXPIRY_SECONDS, receipt.at(), editor.now()))
                .forEach(receipt -> editor.ledger().forgetReceipt(receipt.client()));
    }
}
