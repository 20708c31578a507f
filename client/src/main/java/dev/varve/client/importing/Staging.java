package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.Session;
import dev.varve.client.TableName;
import java.math.BigInteger;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Where tables are filled, and how far each has got.
 *
 * <ul>
 *   <li>Rows go only into the import's own database. The tables move to the target in one commit, by a rename that fails if a
 *       name is taken, and are never written again.
 *   <li>A chunk's rows and its checkpoint are one transaction, so whatever is interrupted, they agree.
 *   <li>A run first puts its id on every checkpoint, and changes only those that still have it. So the latest run takes over,
 *       and a commit of an earlier one either is seen by it or fails.
 * </ul>
 */
final class Staging {
    private static final String COLUMNS = "name VARCHAR(64) NOT NULL, run CHAR(36) NOT NULL, shape LONGTEXT NOT NULL,"
            + " last_key TEXT NOT NULL, row_count BIGINT NOT NULL, row_sum BIGINT NOT NULL, publishing INT NOT NULL, PRIMARY KEY (name)";
    private static final int CONFLICT = 1213;

    private final Target target;
    private final Session session;
    private final WorkDatabase database;
    private final String checkpoints;
    private final String run = UUID.randomUUID().toString();

    /** Loads a chunk, and returns the checkpoint after it. */
    interface Chunk {
        Checkpoint load(Statement statement, String table) throws SQLException;
    }

    Staging(Target target) {
        this.target = target;
        session = target.session();
        database = WorkDatabase.of(target, "_import_");
        checkpoints = database.sql(WorkDatabase.MARK);
    }

    String name() {
        return database.name();
    }

    /** What reached the target in a run that was interrupted at its very end. */
    Set<String> published() throws SQLException {
        List<String> staged = database.tables();
        if (staged.isEmpty()) {
            return Set.of();
        }
        Set<String> names = new HashSet<>(session.strings("SELECT name FROM " + checkpoints + " WHERE publishing = 1"));
        names.retainAll(session.tables(target.database()));
        staged.forEach(names::remove);
        return names;
    }

    void claim() throws SQLException {
        database.enter(COLUMNS);
        session.update("UPDATE " + checkpoints + " SET run = ?", run);
    }

    /** Empty unless an earlier run has copied rows into a table like this one, and it still has as many. */
    Optional<Checkpoint> checkpoint(SourceTable table) throws SQLException {
        List<List<String>> rows = session.rows(
                "SELECT last_key, row_count, row_sum FROM " + checkpoints
                        + " WHERE name = ? AND shape = ? AND row_count > 0",
                table.name(),
                shape(table));
        if (rows.isEmpty() || !database.tables().contains(table.name())) {
            return Optional.empty();
        }
        List<String> row = rows.get(0);
        Checkpoint checkpoint = new Checkpoint(row.get(0), Long.parseLong(row.get(1)), Long.parseLong(row.get(2)));
        return count(table) == checkpoint.rows() ? Optional.of(checkpoint) : Optional.empty();
    }

    /** Gives up whatever was copied, and makes the empty table. */
    void restart(SourceTable table) throws SQLException {
        reset(table.name(), shape(table));
        session.run("DROP TABLE IF EXISTS " + database.sql(table.name()) + " FORCE");
        session.run(table.definition().create(table.name()));
    }

    private static String shape(SourceTable table) {
        return table.definition().shape() + table.key().orderBy(false);
    }

    private void reset(String name, String shape) throws SQLException {
        if (session.strings("SELECT name FROM " + checkpoints + " WHERE name = ?", name)
                .isEmpty()) {
            session.update("INSERT INTO " + checkpoints + " VALUES (?, ?, ?, '', 0, 0, 0)", name, run, shape);
        } else {
            change(name, "shape = ?, last_key = '', row_count = 0, row_sum = 0, publishing = 0", shape);
        }
    }

    /** After a failure the transaction is left for the end of the connection to roll back. */
    Checkpoint commit(SourceTable table, Chunk chunk) throws SQLException {
        try (Statement statement = session.statement()) {
            statement.execute("START TRANSACTION");
            Checkpoint after = chunk.load(statement, database.sql(table.name()));
            change(
                    table.name(),
                    "last_key = ?, row_count = ?, row_sum = ?",
                    after.position(),
                    after.rows(),
                    after.checksum());
            statement.execute("COMMIT");
            return after;
        } catch (SQLException failure) {
            if (failure.getErrorCode() == CONFLICT) {
                throw takenOver();
            }
            throw failure;
        }
    }

    long count(SourceTable table) throws SQLException {
        return Long.parseLong(session.strings("SELECT COUNT(*) FROM " + database.sql(table.name()))
                .get(0));
    }

    /** The last step before {@link #publish}. It fails if another run has taken over. */
    void finish(Plan plan) throws SQLException {
        for (SourceTable table : plan.tables()) {
            // It may have moved on since an earlier run made the table.
            Optional<BigInteger> nextId = table.definition().nextId();
            if (nextId.isPresent()) {
                session.run("ALTER TABLE " + database.sql(table.name()) + " AUTO_INCREMENT = " + nextId.get());
            }
        }
        for (SourceView view : plan.views()) {
            reset(view.name(), view.create());
        }
        for (String name : plan.names()) {
            change(name, "publishing = 1");
        }
    }

    /** Moves the tables to the target, and makes the views there. The same commit takes the {@code replaced} tables away. */
    void publish(Plan plan, Collection<String> replaced) throws SQLException {
        target.createIfMissing(plan.collation());
        List<String> moves = new ArrayList<>();
        replaced.forEach(name -> moves.add(
                target.sql(name) + " TO " + database.sql(UUID.randomUUID().toString())));
        plan.tables().forEach(table -> moves.add(database.sql(table.name()) + " TO " + target.sql(table.name())));
        if (!moves.isEmpty()) {
            session.run("RENAME TABLE " + String.join(", ", moves));
        }
        session.run("USE " + TableName.identifier(target.database()));
        for (SourceView view : plan.views()) {
            session.run(view.create());
        }
    }

    void drop() throws SQLException {
        database.drop();
    }

    /** False if tables that this run was not about are still there. */
    boolean dropIfDone() throws SQLException {
        if (database.tables().size() > 1) {
            session.update("DELETE FROM " + checkpoints + " WHERE publishing = 1 AND run = ?", run);
            return false;
        }
        database.drop();
        return true;
    }

    private void change(String name, String assignments, Object... values) throws SQLException {
        Object[] parameters =
                Stream.concat(Arrays.stream(values), Stream.of(name, run)).toArray();
        if (session.update("UPDATE " + checkpoints + " SET " + assignments + " WHERE name = ? AND run = ?", parameters)
                != 1) {
            throw takenOver();
        }
    }

    private Failure takenOver() {
        return new Failure("Another import into " + target.database() + " has taken over");
    }
}
