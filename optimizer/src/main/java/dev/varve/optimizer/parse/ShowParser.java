package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Show;
import dev.varve.optimizer.statement.Show.Subject;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads SHOW and DESCRIBE. */
final class ShowParser {
    private static final Map<String, Subject> SUBJECTS = new LinkedHashMap<>();

    static {
        spell(Subject.DATABASES, "DATABASES", "SCHEMAS");
        spell(Subject.TABLES, "TABLES");
        spell(Subject.TABLE_STATUS, "TABLE STATUS");
        spell(Subject.COLUMNS, "COLUMNS", "FIELDS");
        spell(Subject.KEYS, "KEYS", "INDEX", "INDEXES");
        spell(Subject.PARTITIONS, "PARTITIONS");
        spell(Subject.TEMPORARY_PARTITIONS, "TEMPORARY PARTITIONS");
        spell(Subject.CREATE_TABLE, "CREATE TABLE");
        spell(Subject.CREATE_VIEW, "CREATE VIEW");
        spell(Subject.CREATE_DATABASE, "CREATE DATABASE", "CREATE SCHEMA");
        spell(Subject.VARIABLES, "VARIABLES");
        spell(Subject.STATUS, "STATUS");
        spell(Subject.WARNINGS, "WARNINGS");
        spell(Subject.ERRORS, "ERRORS");
        spell(Subject.WARNING_COUNT, "COUNT ( * ) WARNINGS");
        spell(Subject.ERROR_COUNT, "COUNT ( * ) ERRORS");
        spell(Subject.PROCESSLIST, "PROCESSLIST");
        spell(Subject.FRONTEND_CONFIG, "FRONTEND CONFIG");
        spell(Subject.BACKENDS, "BACKENDS");
        spell(Subject.FRONTENDS, "FRONTENDS");
        spell(Subject.RETENTION, "RETENTION");
        spell(Subject.RECYCLE_BIN, "RECYCLE BIN", "CATALOG RECYCLE BIN");
        spell(Subject.SCHEMA_CHANGES, "ALTER TABLE COLUMN");
        spell(Subject.ENGINES, "ENGINES", "STORAGE ENGINES");
        spell(Subject.CHARSET, "CHARSET", "CHARACTER SET");
        spell(Subject.COLLATION, "COLLATION");
        spell(Subject.PLUGINS, "PLUGINS");
        spell(Subject.TRIGGERS, "TRIGGERS");

        spell(Subject.ROUTINE_STATUS, "FUNCTION STATUS", "PROCEDURE STATUS");
        spell(Subject.GRANTS, "GRANTS");
        spell(Subject.HISTORY, "HISTORY");
        spell(Subject.PROPERTY, "PROPERTY");
        spell(Subject.LOADS, "LOAD");
        spell(Subject.TRANSACTIONS, "TRANSACTION");
        spell(Subject.DATA, "DATA");
        spell(Subject.CATALOGS, "CATALOGS");
    }

    private final Tokens in;

    ShowParser(Tokens in) {
        this.in = in;
    }

    private static void spell(Subject subject, String... spellings) {
        Arrays.stream(spellings).forEach(spelling -> SUBJECTS.put(spelling, subject));
    }

    Show describe() {
        TableName table = in.tableName();
        in.refuseAny("DESCRIBE ...", "ALL");
        return new Show(
                Subject.COLUMNS, null, table, false, in.atStatementEnd() ? null : in.nameOrString(), null, null);
    }

    /** What follows a table says how to gather statistics, and of which columns. Every load has gathered them already. */
    Show analyze() {
        in.acceptAny("NO_WRITE_TO_BINLOG", "LOCAL", "FULL", "SAMPLE");
        in.refuseAny("ANALYZE", "PROFILE");
        String database = in.accept("DATABASE") ? in.name() : null;
        TableName table = null;
        if (database == null) {
            in.expect(in.at("TABLES") ? "TABLES" : "TABLE");
            table = in.tableName();
        }
        if (in.at(",")) {
            throw VarveException.notSupported("ANALYZE of several tables; name one, or a DATABASE");
        }
        if (in.peek(1).is("HISTOGRAM")) {
            throw VarveException.notSupported("histograms for the planner");
        }
        GrammarActions.partitionNames(in);
        if (in.at("(")) {
            in.names();
        }
        while (in.accept("WITH")) {
            if (in.accept("SAMPLE")) {
                in.expect(in.at("ROWS") ? "ROWS" : "PERCENT");
                in.take(Lexeme.Type.INTEGER);
            } else {
                in.expect(in.at("ASYNC") ? "ASYNC" : "SYNC");
                in.accept("MODE");
            }
        }
        if (in.accept("PROPERTIES")) {
            DdlParser.properties(in);
        }
        return new Show(Subject.ANALYSIS, database, table, false, null, null, null);
    }

    Show show() {
        in.acceptAny("EXTENDED", "SESSION", "LOCAL");
        boolean full = in.acceptAny("FULL", "GLOBAL");
        Subject subject = subject();
        String database = null;
        TableName table = null;
        AccountName account = null;
        List<AccountName> using = List.of();
        switch (subject) {
            case CREATE_TABLE, CREATE_VIEW -> table = in.tableName();
            case CREATE_DATABASE -> {
                full = in.accept("IF", "NOT", "EXISTS");
                database = in.name();
            }
            case HISTORY, COLUMNS, KEYS, PARTITIONS, TEMPORARY_PARTITIONS -> {
                in.expect(in.at("IN") ? "IN" : "FROM");
                table = in.tableName();
                table = in.acceptAny("FROM", "IN") ? new TableName(in.name(), table.name()) : table;
            }
            case RETENTION, DATA -> table = in.acceptAny("FROM", "IN") ? in.tableName() : null;
            case RECYCLE_BIN -> {}
            case GRANTS, PROPERTY -> {
                boolean named = in.accept("FOR");
                if (named && (in.peek(1).isName() || in.peek(1).type == Lexeme.Type.STRING)) {
                    in.acceptAny("ROLE", "USER");
                }
                account = named ? new AccountParser(in).accountOrCurrent() : null;
                using = named && subject == Subject.GRANTS && in.accept("USING")
                        ? new RoleParser(in).names()
                        : List.of();
            }
            default -> database = in.acceptAny("FROM", "IN") ? in.name() : null;
        }
        String like = in.accept("LIKE") ? in.string() : null;
        return new Show(subject, database, table, full, like, in.actions().showTail(), account, using);
    }

    private Subject subject() {
        for (Map.Entry<String, Subject> spelling : SUBJECTS.entrySet()) {
            if (in.accept(spelling.getKey().split(" ", -1))) {
                return spelling.getValue();
            }
        }
        throw VarveException.notSupported("SHOW " + (in.accept("CREATE") ? "CREATE " : "") + in.word());
    }
}
