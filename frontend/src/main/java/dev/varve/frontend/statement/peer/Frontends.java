package dev.varve.frontend.statement.peer;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.cluster.FrontendAddress;
import dev.varve.frontend.base.history.AuditEntry;
import dev.varve.frontend.base.history.AuditLog;
import dev.varve.frontend.base.history.Ended;
import dev.varve.frontend.base.history.History;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.Adjustment;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Mail;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.job.Job;
import dev.varve.frontend.statement.Connections;
import dev.varve.frontend.statement.Request;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.Privilege;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All frontends as one server: their connections, their work and their settings. This one answers directly, and the others by {@link Mail}.
 * A frontend that stays silent is named: in a warning if the rest still has a use, and otherwise in the error.
 */
public final class Frontends {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** A connection; {@code sql} is null while it is idle. */
    public record Client(Operation.Origin origin, @Nullable String sql, Instant since) {}

    public enum Killed {
        DONE,
        NOT_OWNER,
        UNKNOWN
    }

    /** An item with the address of its frontend, which is null if that is alone. */
    public record On<T>(@Nullable String frontend, T item) {}

    private final Catalog catalog;
    private final Connections connections;
    private final History history;
    private final Adjustments adjustments;

    /** Copies of what has ended on the others, by their ids. */
    private final Map<String, Ended> copies = new ConcurrentHashMap<>();

    public Frontends(Catalog catalog, Connections connections, History history, Adjustments adjustments) {
        this.catalog = catalog;
        this.connections = connections;
        this.history = history;
        this.adjustments = adjustments;
    }

    /** Answers the others' questions. */
    public Job answering() {
        return Job.of(
                Job.Schedule.every(Duration.ofMillis(100), "mail", Job.Trait.VITAL),
                () -> catalog.peers().mail().answer(letter -> Letters.answer(letter, here())));
    }

    /** By their ids. */
    public Stream<Client> processes(Request request) {
        Question.Processes question = new Question.Processes();
        return Stream.concat(Stream.of(question.answer(here())), listed(question, request).values().stream())
                .flatMap(open -> open.all().stream())
                .sorted(Comparator.comparingLong(process -> process.origin().connectionId()));
    }

    /** Running and recent, oldest first. */
    public Stream<On<Operation.Report>> operations(Operation.Kind kind, Request request) {
        // Whatever another statement does to the copies meanwhile, the answers continue these.
        Map<String, Ended> known = Map.copyOf(copies);
        Question.Operations question = new Question.Operations(
                known.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, copy -> copy.getValue()
                        .last())));
        String own = ownAddress();
        List<On<Operation.Report>> all = new ArrayList<>();
        listed(question, request).forEach((member, news) -> {
            Ended copy = Objects.requireNonNullElseGet(known.get(member.id()), Ended::new);
            news.ended().forEach(copy::add);
            copies.put(member.id(), copy);
            copy.of(kind, news.running()).forEach(report -> all.add(new On<>(addressOf(member), report)));
        });
        copies.keySet()
                .retainAll(
                        catalog.peers().members().stream().map(Peers.Member::id).toList());
        history.ended().of(kind, history.running()).forEach(report -> all.add(new On<>(own, report)));
        return all.stream().sorted(Comparator.comparing(report -> report.item().start()));
    }

    /** The newest entries of each, oldest first. */
    public Stream<On<AuditEntry>> audit(Request request) {
        List<On<AuditLog.Newest>> logs =
                new ArrayList<>(List.of(new On<>(ownAddress(), history.audit().newest())));
        listed(new Question.Audit(), request)
                .forEach((member, newest) -> logs.add(new On<>(addressOf(member), newest)));
        if (!logs.stream().allMatch(log -> log.item().whole())) {
            request.warnings()
                    .warn(
                            "Only the newest entries of the audit log are listed; the folder audit in the data folder has all");
        }
        return logs.stream()
                .flatMap(log -> log.item().entries().stream().map(entry -> new On<>(log.frontend(), entry)))
                .sorted(Comparator.comparing(entry -> entry.item().time()));
    }

    public Killed killConnection(long id, boolean queryOnly, Request request) {
        return kill(new Question.KillConnection(id, queryOnly, ownerFor(request)), request);
    }

    public Killed killOperation(String id, Request request) {
        return kill(new Question.KillOperation(id, ownerFor(request)), request);
    }

    private static @Nullable AccountName ownerFor(Request request) {
        Access access = request.view().access();
        return access.has(Privilege.SUPER) ? null : access.name();
    }

    /** Work on this frontend is stopped without the catalog. */
    private Killed kill(Question<Killed> question, Request request) {
        Killed local = question.answer(here());
        if (local != Killed.UNKNOWN) {
            return local;
        }
        List<String> silent = new ArrayList<>();
        Killed best = ask(question, request, silent::add).values().stream()
                .min(Comparator.naturalOrder())
                .orElse(Killed.UNKNOWN);
        if (best == Killed.UNKNOWN && !silent.isEmpty()) {
            throw ErrorCode.STORAGE_FAILURE.error(
                    "The frontend at " + String.join(", ", silent) + " does not answer, and no other has that id");
        }
        return best;
    }

    /** Returns when every frontend that answers has made them. */
    public void adjust(List<Adjustment> changes, Request request) {
        adjustments.make(changes);
        ask(new Question.Follow(), request, silent -> request.warnings()
                .warn("The frontend at " + silent + " does not answer; it makes the change when it is back"));
    }

    /** A statement that only describes a listing asks nobody. */
    private <A> Map<Peers.Member, A> listed(Question<A> question, Request request) {
        return request.view().lists()
                ? ask(question, request, silent -> request.warnings()
                        .warn("The frontend at " + silent + " does not answer, so its rows are missing"))
                : Map.of();
    }

    private <A> Map<Peers.Member, A> ask(Question<A> question, Request request, Consumer<String> silent) {
        Map<Peers.Member, A> answers = new LinkedHashMap<>();
        if (catalog.peers().arePossible()) {
            for (Mail.Answer answer :
                    catalog.peers().mail().ask(Letters.of(question), PATIENCE, request.cancellation()::check)) {
                String address = addressOf(answer.from());
                answer.bytes()
                        .ifPresentOrElse(
                                letter -> answers.put(answer.from(), Letters.answerTo(question, letter, address)),
                                () -> silent.accept(address));
            }
        }
        return answers;
    }

    private Question.Here here() {
        return new Question.Here(catalog.pins().term(), connections, history, adjustments);
    }

    private @Nullable String ownAddress() {
        return catalog.peers().members().stream()
                .filter(member -> member.id().equals(catalog.pins().term()))
                .findFirst()
                .map(Frontends::addressOf)
                .orElse(null);
    }

    /** Where clients connect to it. */
    public static String addressOf(Peers.Member member) {
        return FrontendAddress.parse(member.address())
                .map(at -> at.host() + ":" + at.port())
                .orElse(member.address());
    }
}
