package dev.varve.optimizer.snapshot;

import dev.varve.optimizer.statement.TableName;
import java.util.List;

/** A rule of a MySQL table besides its primary key. As written, its name is empty if it was left out. */
public sealed interface Constraint {
    String name();

    List<String> columns();

    /** Enforced, unless the table merges keys. */
    record Unique(String name, List<String> columns) implements Constraint {}

    /** Kept and shown, and never enforced. */
    record ForeignKey(
            String name,
            List<String> columns,
            TableName parent,
            List<String> parentColumns,
            Action onDelete,
            Action onUpdate)
            implements Constraint {}

    /**
     * Kept and shown, and never enforced.
     *
     * @param columns those that the condition names. As written, every word in it that might be one
     * @param condition SQL, in its parentheses
     * @param switchedOff NOT ENFORCED
     */
    record Check(String name, List<String> columns, String condition, boolean switchedOff) implements Constraint {}

    enum Action {
        NO_ACTION,
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT;

        public String sql() {
            return name().replace('_', ' ');
        }
    }

    default Constraint with(String name, List<String> columns) {
        if (this instanceof ForeignKey key) {
            return new ForeignKey(name, columns, key.parent(), key.parentColumns(), key.onDelete(), key.onUpdate());
        }
        return this instanceof Check check
                ? new Check(name, columns, check.condition(), check.switchedOff())
                : new Unique(name, columns);
    }
}
