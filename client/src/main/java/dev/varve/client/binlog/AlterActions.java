package dev.varve.client.binlog;

import dev.varve.sql.TokenKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The actions of an ALTER TABLE. It takes only those whose effect on stored rows is certain, by a list of what they may say. */
final class AlterActions {
    private static final String INDEXES = "INDEX KEY UNIQUE FULLTEXT SPATIAL CHECK";
    private static final String OPTIONS =
            "ALGORITHM LOCK FORCE COMMENT AUTO_INCREMENT ROW_FORMAT KEY_BLOCK_SIZE ENGINE ENABLE DISABLE"
                    + " STATS_PERSISTENT STATS_AUTO_RECALC STATS_SAMPLE_PAGES";

    /** Types whose zero, which a NOT NULL column without a default gets, is 0 or the empty string. */
    private static final String WITH_ZERO =
            "TINYINT SMALLINT MEDIUMINT INT INTEGER BIGINT BOOL BOOLEAN DECIMAL FLOAT DOUBLE CHAR VARCHAR"
                    + " TINYTEXT TEXT MEDIUMTEXT LONGTEXT VARBINARY TINYBLOB BLOB MEDIUMBLOB LONGBLOB";

    private static final String OTHER_TYPES = "DATE DATETIME TIMESTAMP TIME ENUM JSON";
    private static final Set<TokenKind> LITERALS = Set.of(TokenKind.STRING, TokenKind.INTEGER, TokenKind.DECIMAL);

    private final List<Ddl.ColumnChange> columns = new ArrayList<>();
    private final Set<String> droppedConstraints = new HashSet<>();

    Ddl of(String table) {
        return columns.isEmpty() && droppedConstraints.isEmpty()
                ? Ddl.Plain.NOTHING
                : new Ddl.Alter(table, columns, droppedConstraints);
    }

    /** False if its effect is not certain. */
    boolean add(Words in) {
        if (in.take("ADD PARTITION")) {
            return true;
        } else if (in.has("PARTITION PARTITIONING PRIMARY SYSTEM PERIOD IF")) {
            return false;
        } else if (in.take("ADD")) {
            if (in.isAtOneOf(INDEXES + " CONSTRAINT FOREIGN")) {
                return !(in.has("REFERENCES") && in.has("CASCADE SET"));
            }
            in.take("COLUMN");
            return !in.isAtOneOf("(") && column(in, null, in.next().value());
        } else if (in.take("DROP")) {
            return drop(in);
        } else if (in.isAtOneOf("MODIFY CHANGE")) {
            boolean renames = in.next().keyword().equals("CHANGE");
            in.take("COLUMN");
            String from = in.next().value();
            return column(in, from, renames ? in.next().value() : from);
        } else if (in.take("RENAME COLUMN")) {
            String from = in.next().value();
            in.take("TO");
            return change(in, from, in.next().value());
        }
        // ALTER sets a default or a visibility, and RENAME is now an index's.
        return in.isDone()
                || in.isAtOneOf("ALTER RENAME")
                || (in.isAtOneOf(OPTIONS)
                        && !in.has("CHARSET CHARACTER CHAR COLLATE")
                        && (!in.has("ENGINE") || in.has("INNODB")));
    }

    private boolean drop(Words in) {
        if (in.takeOneOf(INDEXES)) {
            return !in.next().value().equalsIgnoreCase("PRIMARY");
        } else if (in.take("FOREIGN KEY") || in.take("CONSTRAINT")) {
            String name = in.next().value();
            droppedConstraints.add(name.toLowerCase(Locale.ROOT));
            return !name.equalsIgnoreCase("PRIMARY");
        }
        in.take("COLUMN");
        return change(in, in.next().value(), null);
    }

    private boolean column(Words in, @Nullable String from, String to) {
        String type = in.next().keyword();
        if (!Words.isOneOf(type, WITH_ZERO + " " + OTHER_TYPES)) {
            return false;
        } else if (in.take("(")) {
            in.skipTo(")");
            in.next();
        }
        boolean notNull = false;
        boolean saysNull = false;
        boolean hasDefault = false;
        while (!in.isDone()) {
            if (in.take("NOT NULL")) {
                notNull = true;
            } else if (in.take("NULL")) {
                saysNull = true;
            } else if (in.takeOneOf("COMMENT AFTER COLLATE CHARSET") || in.take("CHARACTER SET")) {
                in.next();
            } else if (in.take("DEFAULT")) {
                hasDefault = !in.take("NULL");
                in.take("-");
                if (hasDefault
                        && !in.takeOneOf("TRUE FALSE")
                        && !LITERALS.contains(in.next().kind())) {
                    return false;
                }
            } else if (!in.takeOneOf("UNSIGNED FIRST")) {
                return false;
            }
        }
        // What a TIMESTAMP gets depends on the session's zone, and on a setting if it does not say NULL.
        if (type.equals("TIMESTAMP") && (!saysNull || hasDefault)) {
            return false;
        }
        return (from != null || !notNull || hasDefault || Words.isOneOf(type, WITH_ZERO)) && change(in, from, to);
    }

    private boolean change(Words in, @Nullable String from, @Nullable String to) {
        columns.add(new Ddl.ColumnChange(in.sql(), from, to));
        return in.isDone();
    }
}
