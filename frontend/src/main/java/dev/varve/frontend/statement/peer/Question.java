package dev.varve.frontend.statement.peer;

import dev.varve.frontend.base.history.AuditLog;
import dev.varve.frontend.base.history.Ended;
import dev.varve.frontend.base.history.History;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.statement.Connections;
import dev.varve.optimizer.snapshot.AccountName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one frontend asks of all. Each crosses as JSON, and so does its answer; all frontends run one version. */
sealed interface Question<A> {
    /** What a frontend answers from. */
    record Here(String id, Connections connections, History history, Adjustments adjustments) {}

    A answer(Here here);

    Class<A> answerType();

    record Processes() implements Question<Processes.Open> {
        record Open(List<Frontends.Client> all) {}

        @Override
        public Open answer(Here here) {
            return new Open(here.connections().activities().stream()
                    .map(item -> new Frontends.Client(item.session().origin(), item.sql(), item.since()))
                    .toList());
        }

        @Override
        public Class<Open> answerType() {
            return Open.class;
        }
    }

    /** For each frontend, the asker says which of its ended operations is the last that it has. */
    record Operations(Map<String, Long> known) implements Question<Operations.News> {
        record News(List<Operation.Report> running, List<Ended.Entry> ended) {}

        @Override
        public News answer(Here here) {
            return new News(here.history().running(), here.history().ended().after(known.getOrDefault(here.id(), 0L)));
        }

        @Override
        public Class<News> answerType() {
            return News.class;
        }
    }

    record Audit() implements Question<AuditLog.Newest> {
        @Override
        public AuditLog.Newest answer(Here here) {
            return here.history().audit().newest();
        }

        @Override
        public Class<AuditLog.Newest> answerType() {
            return AuditLog.Newest.class;
        }
    }

    /** Asks it to make the adjustments that are stored. */
    record Follow() implements Question<Boolean> {
        @Override
        public Boolean answer(Here here) {
            here.adjustments().follow();
            return true;
        }

        @Override
        public Class<Boolean> answerType() {
            return Boolean.class;
        }
    }

    /** It stops only the work of {@code owner}, unless that is null. */
    record KillConnection(
            long id, boolean queryOnly, @Nullable AccountName owner) implements Question<Frontends.Killed> {
        @Override
        public Frontends.Killed answer(Here here) {
            return kill(
                    here.connections().find(id),
                    victim -> victim.activity().session().account(),
                    owner,
                    victim -> {
                        victim.cancel();
                        if (!queryOnly) {
                            victim.disconnect();
                        }
                    });
        }

        @Override
        public Class<Frontends.Killed> answerType() {
            return Frontends.Killed.class;
        }
    }

    record KillOperation(String id, @Nullable AccountName owner) implements Question<Frontends.Killed> {
        @Override
        public Frontends.Killed answer(Here here) {
            return kill(here.history().running(id), victim -> victim.origin().account(), owner, Operation::cancel);
        }

        @Override
        public Class<Frontends.Killed> answerType() {
            return Frontends.Killed.class;
        }
    }

    private static <V> Frontends.Killed kill(
            Optional<V> found, Function<V, AccountName> ownerOf, @Nullable AccountName owner, Consumer<V> stop) {
        if (found.isEmpty()) {
            return Frontends.Killed.UNKNOWN;
        } else if (owner != null && !owner.equals(ownerOf.apply(found.get()))) {
            return Frontends.Killed.NOT_OWNER;
        }
        stop.accept(found.get());
        return Frontends.Killed.DONE;
    }
}
