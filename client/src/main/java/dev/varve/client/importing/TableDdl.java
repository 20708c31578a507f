package dev.varve.client.importing;

import dev.varve.client.TableName;
import java.math.BigInteger;
import java.util.Optional;

/**
 * A table's definition for Varve.
 *
 * @param body the columns, keys and options
 * @param partitioning the clause, or nothing
 * @param nextId the AUTO_INCREMENT counter, unless it is still at its start
 */
record TableDdl(String body, String partitioning, Optional<BigInteger> nextId) {
    /** For the current database. */
    String create(String name) {
        return "CREATE TABLE " + TableName.identifier(name) + " " + body
                + nextId.map(id -> " AUTO_INCREMENT=" + id).orElse("") + partitioning;
    }

    /** What must be the same for rows that were copied earlier to be kept. */
    String shape() {
        return body + partitioning;
    }
}
