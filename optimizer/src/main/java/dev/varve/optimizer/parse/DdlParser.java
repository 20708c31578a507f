package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.TableName;
import java.util.List;
import java.util.Set;

/** Reads CREATE, DROP, ALTER, TRUNCATE and RECOVER. */
final class DdlParser {
    private static final Set<String> OTHER_OBJECTS = Keywords.words("""
            VIEW MATERIALIZED INDEX UNIQUE FULLTEXT SPATIAL USER ROLE FUNCTION PROCEDURE TRIGGER EVENT TEMPORARY EXTERNAL
            CATALOG RESOURCE REPOSITORY ROUTINE TABLESPACE SERVER SYSTEM DATABASE SCHEMA ALGORITHM DEFINER SQL""");

    private final Tokens in;

    DdlParser(Tokens in) {
        this.in = in;
    }

    Ddl create() {
        if (in.accept("TABLE")) {
            return new CreateTableParser(in).createTable();
        } else if (!in.acceptAny("DATABASE", "SCHEMA")) {
            throw otherObject(in.accept("OR", "REPLACE") ? "CREATE OR REPLACE" : "CREATE");
        }
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        String name = in.name();
        TextOptionsParser text = new TextOptionsParser(in);
        while (!in.atStatementEnd()) {
            if (!text.accept() && !acceptNoEncryption()) {
                in.refuseAny("CREATE DATABASE ...", "PROPERTIES");
                throw in.unexpected();
            }
        }
        return new Ddl.CreateDatabase(name, ifNotExists, text.options());
    }

    private boolean acceptNoEncryption() {
        if (!in.accept("DEFAULT", "ENCRYPTION") && !in.accept("ENCRYPTION")) {
            return false;
        }
        in.accept("=");
        if (!in.string().equalsIgnoreCase("N")) {
            throw VarveException.notSupported("ENCRYPTION");
        }
        return true;
    }

    Ddl drop() {
        if (in.acceptAny("DATABASE", "SCHEMA")) {
            boolean ifExists = in.accept("IF", "EXISTS");
            String name = in.name();
            in.accept("FORCE");
            return new Ddl.DropDatabase(name, ifExists);
        } else if (!in.acceptAny("TABLE", "TABLES")) {
            throw otherObject("DROP");
        }
        boolean ifExists = in.accept("IF", "EXISTS");
        List<TableName> tables = in.list(in::tableName);
        in.acceptAny("RESTRICT", "CASCADE");
        return new Ddl.DropTable(tables, ifExists, in.accept("FORCE"));
    }

    Statement alter() {
        if (!in.accept("TABLE")) {
            throw otherObject("ALTER");
        }
        TableName table = in.tableName();
        if (in.accept("ADD", "PARTITIONS")) {
            return new Ddl.AddPartitions(table, List.of(new PartitionParser(in).batch()));
        } else if (in.accept("ADD", "PARTITION")) {
            PartitionParser partitions = new PartitionParser(in);
            return new Ddl.AddPartitions(
                    table, in.at("(") ? in.parenthesizedList(partitions::partition) : List.of(partitions.named()));
        } else if (in.accept("DROP", "PARTITION") || in.accept("DROP", "PARTITIONS")) {
            boolean ifExists = in.accept("IF", "EXISTS");
            return new Ddl.DropPartition(
                    table, in.at("(") ? in.names() : in.list(in::name), ifExists, in.accept("FORCE"));
        } else if (in.accept("TRUNCATE", "PARTITION")) {
            return new Ddl.Truncate(table, in.accept("ALL") ? List.of() : in.list(in::name));
        } else if (in.accept("SET")) {
            return new Ddl.SetProperties(table, properties(in));
        } else if (in.accept("DISABLE", "KEYS") || in.accept("ENABLE", "KEYS")) {
            // Dumps surround their rows with these. There is no index to switch.
            return new Statement.Nothing();
        }
        String action = in.word();
        throw VarveException.notSupported(
                "ALTER TABLE ... " + action + (in.peek().type == Lexeme.Type.RESERVED_WORD ? " " + in.word() : ""));
    }

    Ddl truncate() {
        in.accept("TABLE");
        return new Ddl.Truncate(in.tableName(), GrammarActions.partitionList(in));
    }

    Ddl recover() {
        if (in.accept("TABLE")) {
            return new Ddl.RecoverTable(in.tableName());
        } else if (!in.accept("PARTITION")) {
            throw otherObject("RECOVER");
        }
        String partition = in.name();
        in.expect("FROM");
        return new Ddl.RecoverPartition(in.tableName(), partition);
    }

    static List<Property> properties(Tokens in) {
        return in.parenthesizedList(() -> {
            String name = in.nameOrString();
            in.expect("=");
            return new Property(name, in.peek().isNumber() ? in.next().image : in.string());
        });
    }

    private VarveException otherObject(String verb) {
        String object = in.peek().keyword;
        return OTHER_OBJECTS.contains(object) ? VarveException.notSupported(verb + " " + object) : in.unexpected();
    }
}
