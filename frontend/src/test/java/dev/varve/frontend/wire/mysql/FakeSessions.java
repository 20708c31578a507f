package dev.varve.frontend.wire.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.client.Encryption;
import dev.varve.frontend.base.client.LocalFiles;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.client.Result.Done;
import dev.varve.frontend.base.client.WriteId;
import dev.varve.frontend.catalog.access.PasswordCheck;
import dev.varve.frontend.catalog.account.Scramble;
import dev.varve.frontend.session.ClientSession;
import dev.varve.frontend.session.SessionFactory;
import dev.varve.optimizer.ResultColumn;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sessions that answer a few statements from a script. Users: root has no password, ann has "secret". */
final class FakeSessions implements SessionFactory {
    final Map<String, Supplier<Result>> script = new ConcurrentHashMap<>();
    final List<Session> opened = new CopyOnWriteArrayList<>();
    final AtomicInteger openResults = new AtomicInteger();

    FakeSessions() {
        script.put("fail", () -> {
            throw ErrorCode.SYNTAX.error("no good");
        });
        script.put("insert", () -> new Result.Done(300, "Records: 300"));
        script.put(
                "select one",
                () -> rows(
                        List.of(ResultColumn.of("1", DataType.INT)),
                        List.of(List.of(Value.of(1))).iterator()));
    }

    Result.Rows rows(List<ResultColumn> columns, Iterator<List<Value>> rows) {
        openResults.incrementAndGet();
        return new Result.Rows() {
            @Override
            public List<ResultColumn> columns() {
                return columns;
            }

            @Override
            public List<Value> next() {
                return rows.hasNext() ? rows.next() : null;
            }

            @Override
            public void pause() {}

            @Override
            public void close() {
                openResults.decrementAndGet();
            }
        };
    }

    private final AtomicInteger ids = new AtomicInteger();

    @Override
    public long newConnectionId() {
        return ids.incrementAndGet();
    }

    @Override
    public void loginEnded(long connectionId, String user, String host, ErrorCode refusal) {}

    @Override
    public String serverVersion() {
        return "8.4.0-Varve-test";
    }

    @Override
    public PasswordCheck password(String user, String host) {
        return new PasswordCheck() {
            private final byte[] secret = "secret".getBytes(UTF_8);

            @Override
            public boolean isEmpty() {
                return user.equals("root");
            }

            @Override
            public boolean isOutdated() {
                return false;
            }

            @Override
            public boolean acceptsAnswer(ByteString answer, String nonce) {
                return user.equals("ann")
                        && answer.equals(ByteString.wrap(Scramble.answer(Scramble.sha256(secret), nonce)));
            }

            @Override
            public boolean accepts(byte[] password) {
                return user.equals("ann") && MessageDigest.isEqual(password, secret);
            }

            @Override
            public String salt() {
                return "s".repeat(20);
            }

            @Override
            public boolean acceptsAnswers(ByteString answer, String nonce, ByteString toSalt) {
                return false;
            }
        };
    }

    @Override
    public ClientSession open(long connectionId, String user, String host, Runnable disconnect) {
        Session session = new Session(user, disconnect);
        opened.add(session);
        return session;
    }

    @Override
    public String statistics() {
        return "Uptime: 1";
    }

    final class Session implements ClientSession {
        @Override
        public void collateBy(Collation collation) {}

        final String user;
        final Runnable disconnect;
        final CompletableFuture<Void> blocked = new CompletableFuture<>();
        final CompletableFuture<Void> cancelled = new CompletableFuture<>();
        volatile List<Value> bound = List.of();
        volatile String database = "";
        volatile boolean autocommit = true;
        volatile boolean closed;

        Session(String user, Runnable disconnect) {
            this.user = user;
            this.disconnect = disconnect;
        }

        @Override
        public Iterator<Result> execute(String sql, boolean allowMany) {
            List<String> statements = allowMany ? Arrays.asList(sql.split(";", -1)) : List.of(sql);
            Iterator<String> waiting = statements.stream()
                    .filter(statement -> !statement.startsWith("--"))
                    .iterator();
            return new Iterator<>() {
                @Override
                public boolean hasNext() {
                    return waiting.hasNext();
                }

                @Override
                public Result next() {
                    return run(waiting.next());
                }
            };
        }

        private Result run(String sql) {
            if (sql.contains("@@session.auto_increment_increment")) {
                Map<String, String> variables = Map.of(
                        "auto_increment_increment",
                        "1",
                        "max_allowed_packet",
                        "1000000000",
                        "transaction_isolation",
                        "READ-COMMITTED",
                        "character_set_server",
                        "utf8mb4",
                        "time_zone",
                        "UTC");
                return rows(
                        variables.keySet().stream()
                                .map(name -> ResultColumn.of(name, DataType.TEXT))
                                .toList(),
                        List.of(variables.values().stream().map(Value::of).toList())
                                .iterator());
            } else if (sql.contains("@@session.transaction_read_only")) {
                return run("select echo 0");
            } else if (sql.startsWith("SET ")) {
                autocommit &= !sql.equals("SET autocommit=0");
                return new Done(0, "");
            } else if (sql.startsWith("select echo ")) {
                return rows(
                        List.of(ResultColumn.of("echo", DataType.TEXT)),
                        List.of(List.of(Value.of(sql.substring("select echo ".length()))))
                                .iterator());
            } else if (sql.equals("block")) {
                blocked.complete(null);
                cancelled.join();
                throw ErrorCode.INTERRUPTED.error("Query execution was interrupted");
            }
            return script.getOrDefault(sql, script.get("fail")).get();
        }

        @Override
        public void useDatabase(String name) {
            if (name.equals("missing")) {
                throw ErrorCode.UNKNOWN_DATABASE.error("Unknown database 'missing'");
            }
            database = name;
        }

        @Override
        public List<ResultColumn> fields(String table) {
            return Stream.of("id", "user_id", "userXid")
                    .map(name -> ResultColumn.of(name, DataType.INT))
                    .toList();
        }

        @Override
        public Prepared prepare(String sql) {
            openResults.incrementAndGet();
            return new Prepared() {
                @Override
                public int parameterCount() {
                    return (int) sql.chars().filter(c -> c == '?').count();
                }

                @Override
                public List<ResultColumn> columns() {
                    return List.of();
                }

                @Override
                public Result execute(List<Value> parameters) {
                    bound = parameters;
                    return run(sql);
                }

                @Override
                public void close() {
                    openResults.decrementAndGet();
                }
            };
        }

        @Override
        public Duration idleLimit() {
            return Duration.ofHours(8);
        }

        @Override
        public void encryptedWith(Encryption encryption) {}

        @Override
        public void reset() {
            autocommit = true;
        }

        @Override
        public Status status() {
            return new Status(autocommit, !autocommit, 0);
        }

        @Override
        public void readsFilesThrough(LocalFiles client) {}

        @Override
        public void identifyNext(WriteId id) {}

        @Override
        public void cancel() {
            cancelled.complete(null);
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
