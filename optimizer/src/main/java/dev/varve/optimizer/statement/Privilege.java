package dev.varve.optimizer.statement;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * MySQL's privileges, in the order in which it lists them. Those for things that Varve lacks, such as triggers, allow
 * nothing, and are here because common GRANT statements name them. The catalog stores these names.
 */
public enum Privilege {
    SELECT(Depth.COLUMN),
    INSERT(Depth.COLUMN),
    UPDATE(Depth.COLUMN),
    DELETE(Depth.TABLE),
    CREATE(Depth.TABLE),
    DROP(Depth.TABLE),
    RELOAD(Depth.SERVER),
    PROCESS(Depth.SERVER),
    /** To read and write the folders and buckets that the operator lists. */
    FILE(Depth.SERVER),
    REFERENCES(Depth.COLUMN),
    INDEX(Depth.TABLE),
    ALTER(Depth.TABLE),
    SHOW_DATABASES(Depth.SERVER),
    SUPER(Depth.SERVER),
    CREATE_TEMPORARY_TABLES(Depth.DATABASE),
    LOCK_TABLES(Depth.DATABASE),
    EXECUTE(Depth.DATABASE),
    REPLICATION_CLIENT(Depth.SERVER),
    CREATE_VIEW(Depth.TABLE),
    SHOW_VIEW(Depth.TABLE),
    CREATE_USER(Depth.SERVER),
    EVENT(Depth.DATABASE),
    TRIGGER(Depth.TABLE),
    /** To have the server connect to Kafka. */
    CREATE_ROUTINE_LOAD(Depth.SERVER),
    GRANT_OPTION(Depth.TABLE);

    /** What a grant covers, from the widest to the narrowest. */
    public enum Depth {
        SERVER,
        DATABASE,
        TABLE,
        COLUMN
    }

    private final Depth narrowest;

    Privilege(Depth narrowest) {
        this.narrowest = narrowest;
    }

    public boolean appliesAt(Depth depth) {
        return depth.compareTo(narrowest) <= 0;
    }

    /** What ALL PRIVILEGES means. */
    public static Set<Privilege> allAt(Depth depth) {
        return Arrays.stream(values())
                .filter(privilege -> privilege != GRANT_OPTION && privilege.appliesAt(depth))
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(Privilege.class)));
    }

    public String sql() {
        return name().replace('_', ' ');
    }

    /** {@code user} is written as {@code name@host}. */
    public VarveException deniedOn(String table, String user) {
        return ErrorCode.TABLE_ACCESS_DENIED.error(
                sql() + " command denied to user " + user + " for table '" + table + "'");
    }

    public VarveException deniedOnColumn(String column, String table, String user) {
        return ErrorCode.COLUMN_ACCESS_DENIED.error(
                sql() + " command denied to user " + user + " for column '" + column + "' in table '" + table + "'");
    }
}
