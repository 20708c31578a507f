package dev.varve.client.importing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.Failure;
import dev.varve.client.Session;
import dev.varve.client.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** A database in Varve that only imports use. It is known by a table of theirs, so one that merely has its name is left alone. */
record WorkDatabase(Session session, String name) {
    static final String MARK = "_varve_import";

    private static final int LONGEST_NAME = 64;

    static WorkDatabase of(Target target, String prefix) {
        String name = prefix + target.database();
        if (name.codePointCount(0, name.length()) > LONGEST_NAME) {
            name = prefix + UUID.nameUUIDFromBytes(target.database().getBytes(UTF_8));
        }
        return new WorkDatabase(target.session(), name);
    }

    /** A follower's scratch tables. */
    static WorkDatabase following(Target target) {
        return of(target, "_follow_");
    }

    String sql(String table) {
        return new TableName(name, table).sql();
    }

    /** With the mark; none if there is no such database. */
    List<String> tables() throws SQLException {
        List<String> tables = session.tables(name);
        if (!tables.isEmpty() && !tables.contains(MARK)) {
            throw new Failure(
                    "The import needs the name " + name + " for a database of its own, but that one has other tables");
        }
        return tables;
    }

    /** Makes it if it is missing, with these columns in the mark, and makes it the current database. */
    void enter(String markColumns) throws SQLException {
        if (tables().isEmpty()) {
            session.createDatabaseIfMissing(name);
            session.run("CREATE TABLE IF NOT EXISTS " + sql(MARK) + " (" + markColumns + ")");
        }
        session.run("USE " + TableName.identifier(name));
    }

    void drop() throws SQLException {
        if (!tables().isEmpty()) {
            session.run("DROP DATABASE IF EXISTS " + TableName.identifier(name) + " FORCE");
        }
    }
}
