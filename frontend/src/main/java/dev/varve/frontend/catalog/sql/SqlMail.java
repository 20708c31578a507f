package dev.varve.frontend.catalog.sql;

import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.catalog.Mail;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.catalog.Pins;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/**
 * The table {@code mail}: a row for each question and recipient, which the recipient fills with its answer.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>It takes neither the {@link HeadLock} nor the connections of commits and reads, so it holds up no statement.
 *   <li>A row lasts only while its sender waits. One that its sender could not delete goes at that frontend's next round, or at any
 *       other's once the sender is no member.
 * </ul>
 */
final class SqlMail implements Mail, AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(10);

    private record Letter(String id, String recipient, String sender, boolean open, boolean orphaned) {}

    private final CatalogConnection connection;
    private final Pins pins;
    private final AtomicLong numbers = new AtomicLong();
    private final Set<String> awaited = ConcurrentHashMap.newKeySet();

    /** Takes over the connection. */
    SqlMail(CatalogConnection connection, Pins pins) {
        this.connection = connection;
        this.pins = pins;
    }

    @Override
    public List<Answer> ask(ByteString question, Duration patience, Runnable check) {
        String self = pins.term();
        List<Peers.Member> others =
                with(sql -> sql.list("SELECT * FROM frontends WHERE id <> ? ORDER BY slot", Membership::member, self));
        if (others.isEmpty()) {
            return List.of();
        }
        String id = self + "-" + numbers.incrementAndGet();
        Map<String, ByteString> answers = new HashMap<>();
        awaited.add(id);
        try {
            for (Peers.Member other : others) {
                with(sql -> sql.update(
                        "REPLACE INTO mail VALUES (?, ?, ?, ?, NULL)", id, other.id(), self, question.toArray()));
            }
            long deadline = System.nanoTime() + patience.toNanos();
            while (answers.size() < others.size() && System.nanoTime() - deadline < 0) {
                LockSupport.parkNanos(POLL.toNanos());
                check.run();
                for (String from : with(sql -> sql.list(
                        "SELECT recipient FROM mail WHERE id = ? AND answer IS NOT NULL",
                        row -> row.getString(1),
                        id))) {
                    if (!answers.containsKey(from)) {
                        read("answer", id, from).ifPresent(answer -> answers.put(from, answer));
                    }
                }
            }
        } finally {
            awaited.remove(id);
            delete(id);
        }
        return others.stream()
                .map(other -> new Answer(other, Optional.ofNullable(answers.get(other.id()))))
                .toList();
    }

    @Override
    public void answer(UnaryOperator<ByteString> answerer) {
        String self = pins.term();
        for (Letter letter : with(sql -> sql.list(
                "SELECT id, recipient, sender, answer IS NULL, sender NOT IN (SELECT id FROM frontends) FROM mail",
                row -> new Letter(
                        row.getString(1), row.getString(2), row.getString(3), row.getBoolean(4), row.getBoolean(5))))) {
            if (letter.orphaned() || (letter.sender().equals(self) && !awaited.contains(letter.id()))) {
                delete(letter.id());
            } else if (letter.open() && letter.recipient().equals(self)) {
                read("question", letter.id(), self)
                        .map(answerer)
                        .ifPresent(answer -> with(sql -> sql.update(
                                "UPDATE mail SET answer = ? WHERE id = ? AND recipient = ?",
                                answer.toArray(),
                                letter.id(),
                                self)));
            }
        }
    }

    private Optional<ByteString> read(String column, String id, String recipient) {
        return with(sql -> sql.list(
                        "SELECT " + column + " FROM mail WHERE id = ? AND recipient = ?",
                        row -> ByteString.wrap(row.getBytes(1)),
                        id,
                        recipient))
                .stream()
                .findFirst();
    }

    private void delete(String id) {
        try {
            with(sql -> sql.update("DELETE FROM mail WHERE id = ?", id));
        } catch (VarveException unreachable) {
            LoggerFactory.getLogger(SqlMail.class).debug("A question stays until the next round", unreachable);
        }
    }

    /** All work here can be repeated, so a connection that was lost while idle is replaced. */
    private synchronized <T> T with(Membership.Work<T> work) {
        for (int attempt = 1; ; attempt++) {
            try (Statements sql = new Statements(connection.get())) {
                return work.with(sql);
            } catch (SQLException failure) {
                connection.discard();
                if (attempt == 2) {
                    throw Statements.failed("reach other frontends through", failure);
                }
            }
        }
    }

    @Override
    public void close() {
        connection.close();
    }
}
