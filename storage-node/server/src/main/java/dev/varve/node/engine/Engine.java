package dev.varve.node.engine;

import dev.varve.api.ErrorCode;
import dev.varve.node.sql.EngineSql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's one DuckDB instance. It stores nothing, so after a fatal error it is simply replaced. */
public final class Engine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    /** An idle instance is replaced once this part of its memory holds the footers of deleted files. */
    private static final int WASTED_PART = 32;

    /** One that is never idle is replaced at this part. Its running work goes on in the old one. */
    private static final int WASTED_PART_WHEN_BUSY = 16;

    private final Footers footers = new Footers();
    private final Links links = new Links();
    private final Interrupts interrupts = new Interrupts();
    private final SpareWorker spareWorker = new SpareWorker();
    private final LentRows lentRows = new LentRows();
    private final LiveRows liveRows = new LiveRows();
    private final InlineRows inlineRows = new InlineRows();
    private final AtomicLong names = new AtomicLong();
    private final Path store;
    private final Path scratch;
    private final long memoryLimit;
    private final BufferAllocator allocator;
    private final Set<EngineSession> sessions = ConcurrentHashMap.newKeySet();

    // Guarded by this.
    private @Nullable DuckDBConnection instance;
    private final List<String> undropped = new ArrayList<>();
    private int generation;
    private boolean closed;

    public Engine(Path store, Path scratch, long memoryLimit, BufferAllocator allocator) {
        this.store = store;
        this.scratch = scratch;
        this.memoryLimit = memoryLimit;
        this.allocator = allocator;
        try {
            instance = start();
        } catch (SQLException failure) {
            throw EngineErrors.translate(failure);
        }
    }

    public static void load() {
        try {
            new DuckDBDriver().connect("jdbc:duckdb:", new Properties()).close();
        } catch (SQLException failure) {
            LOG.debug("The engine cannot start; a node will say why", failure);
        }
    }

    public BufferAllocator allocator() {
        return allocator;
    }

    /** A session of its own for one job. It costs nothing until its first statement. */
    public EngineSession session() {
        return new EngineSession(this);
    }

    synchronized Link connect(EngineSession session) throws SQLException {
        if (closed) {
            throw ErrorCode.SHUTTING_DOWN.error("The storage node is shutting down");
        }
        Link shared = session.linkOfParent();
        if (shared != null && shared.generation() != generation) {
            Link link = open(shared.connection(), shared.generation());
            sessions.add(session);
            return link;
        }
        if (shared == null
                && footers.wastedBytes() > memoryLimit / (sessions.isEmpty() ? WASTED_PART : WASTED_PART_WHEN_BUSY)) {
            generation++;
            stop();
        }
        if (instance == null) {
            instance = start();
        }
        spareWorker.review(instance, sessions);
        Link link = links.take().orElse(null);
        link = link != null ? link : links.adopt(open(instance, generation));
        sessions.add(session);
        return link;
    }

    private Link open(DuckDBConnection sibling, int itsGeneration) throws SQLException {
        DuckDBConnection connection = sibling.duplicate();
        try (Statement statement = connection.createStatement()) {
            statement.execute(EngineSql.profile(false));
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
        return new Link(names.incrementAndGet(), connection, itsGeneration);
    }

    /** Lets go of what prepared queries hold of some files, by their paths in the store, or of some databases. */
    public void forget(Collection<String> sources) {
        links.forget(Set.copyOf(sources));
    }

    Links links() {
        return links;
    }

    /** Whether no session has a connection. */
    public boolean isIdle() {
        return sessions.isEmpty();
    }

    /** A name that no relation has. */
    String newName() {
        return "varve_relation_" + names.incrementAndGet();
    }

    Footers footers() {
        return footers;
    }

    InlineRows inlineRows() {
        return inlineRows;
    }

    LiveRows liveRows() {
        return liveRows;
    }

    LentRows lentRows() {
        return lentRows;
    }

    Interrupts interrupts() {
        return interrupts;
    }

    /** Notes a table that its session could not drop. One of an instance that was given up goes with that. */
    synchronized void dropLater(String table, Link link) {
        if (link.generation() == generation) {
            undropped.add(table);
        }
    }

    synchronized List<String> takeUndropped(Link link) {
        List<String> taken = link.generation() == generation ? List.copyOf(undropped) : List.of();
        undropped.removeAll(taken);
        return taken;
    }

    void forget(EngineSession session) {
        sessions.remove(session);
    }

    /** Gives up the instance of this link, unless that has been done. Its memory goes with its last connection. */
    synchronized void invalidate(Link link) {
        if (link.generation() == generation) {
            LOG.warn("Replacing the query engine after a fatal error");
            generation++;
            stop();
        }
    }

    private DuckDBConnection start() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("allocator_background_threads", "true");
        settings.setProperty("threads", Integer.toString(Runtime.getRuntime().availableProcessors()));

        settings.setProperty("memory_limit", memoryLimit + "B");
        // An instance that was given up may still be spilling, so each has a folder of its own.
        settings.setProperty(
                "temp_directory", scratch.resolve("engine-" + generation).toString());
        DuckDBConnection connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        try (Statement statement = connection.createStatement()) {
            Routines.register(connection);
            lentRows.register(connection);
            liveRows.register(connection);
            for (String setting : EngineSql.settings(store)) {
                statement.execute(setting);
            }
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
        return connection;
    }

    private void stop() {
        try {
            if (instance != null) {
                instance.close();
            }
        } catch (SQLException failure) {
            LOG.warn("Cannot close the query engine", failure);
        }
        footers.clear();
        links.clear();
        spareWorker.forget();
        instance = null;
    }

    /** Cancels every session. Their owners still close them. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            stop();
        }
        sessions.forEach(EngineSession::cancel);
    }
}
