package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.PartitionSpec;
import dev.varve.optimizer.statement.Repair;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.TtlOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads CREATE, DROP, ALTER, RENAME and TRUNCATE. */
final class DdlParser {
    private static final Set<String> OTHER_OBJECTS = Keywords.words("""
            MATERIALIZED INDEX UNIQUE FULLTEXT SPATIAL USER ROLE FUNCTION PROCEDURE TRIGGER EVENT TEMPORARY EXTERNAL
            CATALOG RESOURCE REPOSITORY ROUTINE TABLESPACE SERVER SYSTEM DATABASE SCHEMA""");

    private final Tokens in;

    DdlParser(Tokens in) {
        this.in = in;
    }

    Statement create() {
        boolean replace = in.accept("OR", "REPLACE");
        if (new ViewParser(in).atView()) {
            return new ViewParser(in).view(replace ? Ddl.CreateView.IfExists.REPLACE : Ddl.CreateView.IfExists.FAIL);
        } else if (replace) {
            in.refuseAny("CREATE OR REPLACE", "TABLE");
            if (in.at("MATERIALIZED")) {
                throw VarveException.notSupported("CREATE OR REPLACE MATERIALIZED VIEW; drop the view first");
            }
            throw otherObject("CREATE OR REPLACE");
        } else if (in.accept("MATERIALIZED", "VIEW")) {
            return new MaterializedParser(in).create();
        } else if (in.accept("ROLE")) {
            return new RoleParser(in).create();
        } else if (in.accept("USER")) {
            return new AccountParser(in).createUser();
        } else if (in.accept("TEMPORARY", "TABLE")) {
            return new Statement.Temporary(new CreateTableParser(in).createTable());
        } else if (in.accept("TABLE")) {
            return new CreateTableParser(in).createTable();
        } else if (in.at("INDEX") || in.at("UNIQUE") || in.at("FULLTEXT")) {
            return new AlterationParser(in).createIndex();
        } else if (!in.acceptAny("DATABASE", "SCHEMA")) {
            throw otherObject("CREATE");
        }
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        String name = in.databaseName();
        TextOptionsParser text = new TextOptionsParser(in);
        while (!in.atStatementEnd()) {
            if (!text.accept() && !acceptNoEncryption()) {
                in.expect("PROPERTIES");
                PartitionParser.skipPlacement(in, "database");
            }
        }
        return new Ddl.CreateDatabase(name, ifNotExists, text.options());
    }

    private Statement alterDatabase() {
        TextOptionsParser text = new TextOptionsParser(in);
        String name = text.accept() ? null : in.name();
        while (!in.atStatementEnd()) {
            if (!text.accept() && !acceptNoEncryption()) {
                throw VarveException.notSupported("ALTER DATABASE, other than of its character set and collation");
            }
        }
        return new Ddl.AlterDatabase(name, text.options());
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

    Statement drop() {
        if (in.acceptAny("DATABASE", "SCHEMA")) {
            boolean ifExists = in.accept("IF", "EXISTS");
            String name = in.databaseName();
            return new Ddl.DropDatabase(name, ifExists, in.accept("FORCE"));
        } else if (in.accept("ROLE")) {
            return new RoleParser(in).drop();
        } else if (in.accept("USER")) {
            return new AccountParser(in).dropUser();
        } else if (in.accept("MATERIALIZED", "VIEW")) {
            return new MaterializedParser(in).drop();
        } else if (in.accept("INDEX")) {
            return new AlterationParser(in).dropIndex();
        } else if (in.accept("VIEW")) {
            boolean ifExists = in.accept("IF", "EXISTS");
            List<TableName> views = in.list(in::tableName);
            in.acceptAny("RESTRICT", "CASCADE");
            return new Ddl.DropView(views, ifExists);
        } else if (in.peek(1).keyword.startsWith("TABLE") && in.accept("TEMPORARY")) {
            return new Statement.Temporary((Ddl) drop());
        } else if (!in.acceptAny("TABLE", "TABLES")) {
            throw otherObject("DROP");
        }
        boolean ifExists = in.accept("IF", "EXISTS");
        List<TableName> tables = in.list(in::tableName);
        in.acceptAny("RESTRICT", "CASCADE");
        return new Ddl.DropTable(tables, ifExists, in.accept("FORCE"));
    }

    Statement alter() {
        if (new ViewParser(in).atView()) {
            return new ViewParser(in).view(Ddl.CreateView.IfExists.ALTER);
        } else if (in.accept("MATERIALIZED", "VIEW")) {
            return new MaterializedParser(in).alter();
        } else if (in.accept("ROLE")) {
            return new RoleParser(in).alter();
        } else if (in.accept("USER")) {
            return new AccountParser(in).alterUser();
        } else if (in.acceptAny("DATABASE", "SCHEMA")) {
            return alterDatabase();
        } else if (!in.accept("TABLE")) {
            throw otherObject("ALTER");
        }
        TableName table = in.tableName();
        Statement statement = action(table);
        if (in.at(",")) {
            throw severalActions();
        }
        return statement;
    }

    private Statement action(TableName table) {
        boolean temporary = in.peek(1).is("TEMPORARY");
        Optional<Ddl> repartition = new PartitionParser(in).repartition(table);
        List<Property> ttl = repartition.isPresent() ? List.of() : TtlParser.options(in);
        if (repartition.isPresent()) {
            return repartition.get();
        } else if (!ttl.isEmpty()) {
            return new Ddl.SetProperties(table, ttl);
        } else if (in.accept("REMOVE", "TTL")) {
            return new Ddl.SetProperties(table, List.of(new Property(TtlOptions.TTL, "")));
        } else if (atPartitionAction("ADD", temporary)) {
            return addPartitions(table, temporary);
        } else if (atPartitionAction("DROP", temporary)) {
            return dropPartitions(table, temporary);
        } else if (in.accept("REPLACE", "PARTITION") || in.accept("REPLACE", "PARTITIONS")) {
            return replacePartitions(table);
        } else if (in.accept("SWAP", "WITH")) {
            return new Repair.ReplaceTable(table, beside(table), List.of(), false);
        } else if (in.accept("REPLACE", "WITH", "TABLE")) {
            return new Repair.ReplaceTable(table, beside(table), optionalProperties(), in.accept("FORCE"));
        } else if (in.accept("TRUNCATE", "PARTITION")) {
            return new Ddl.Truncate(table, in.accept("ALL") ? List.of() : in.list(in::name));
        } else if (in.accept("SET")) {
            return new Ddl.SetProperties(table, properties(in));
        } else if (in.accept("DISABLE", "KEYS") || in.accept("ENABLE", "KEYS")) {
            // Dumps surround their rows with these. There is no index to switch.
            return new Statement.Nothing();
        }
        return new MaterializedParser(in).rollups(table).orElseGet(() -> new AlterationParser(in).alterations(table));
    }

    private TableName beside(TableName table) {
        TableName other = in.tableName();
        return other.database() == null ? new TableName(table.database(), other.name()) : other;
    }

    private Ddl replacePartitions(TableName table) {
        List<String> replaced = in.at("(") ? in.names() : List.of(in.name());
        in.expect("WITH");
        PartitionNames staged = GrammarActions.partitionNames(in);
        if (!staged.temporary()) {
            throw ErrorCode.SYNTAX.error(
                    "You have an error in your SQL syntax: REPLACE PARTITION needs WITH TEMPORARY PARTITION");
        }
        boolean force = in.accept("FORCE");
        return new Repair.ReplacePartitions(
                table, replaced, staged.names(), optionalProperties(), force || in.accept("FORCE"));
    }

    private List<Property> optionalProperties() {
        return in.accept("PROPERTIES") ? properties(in) : List.of();
    }

    private boolean atPartitionAction(String verb, boolean temporary) {
        Lexeme noun = in.peek(temporary ? 2 : 1);
        return in.at(verb) && (noun.is("PARTITION") || noun.is("PARTITIONS"));
    }

    private boolean acceptAction(String verb, boolean temporary, String noun) {
        return temporary ? in.accept(verb, "TEMPORARY", noun) : in.accept(verb, noun);
    }

    private Ddl addPartitions(TableName table, boolean temporary) {
        PartitionParser partitions = new PartitionParser(in);
        List<PartitionSpec> added = new ArrayList<>();
        do {
            if (acceptAction("ADD", temporary, "PARTITIONS")) {
                added.add(partitions.batch());
            } else if (acceptAction("ADD", temporary, "PARTITION")) {
                added.addAll(in.at("(") ? in.parenthesizedList(partitions::partition) : List.of(partitions.named()));
            } else {
                throw severalActions();
            }
            partitions.skipOptions();
        } while (in.accept(","));
        return temporary ? new Repair.AddTemporary(table, added) : new Ddl.AddPartitions(table, added);
    }

    private Ddl dropPartitions(TableName table, boolean temporary) {
        Ddl.DropPartition first = dropClause(table, temporary);
        List<String> names = new ArrayList<>(first.partitions());
        while (in.accept(",")) {
            Ddl.DropPartition next = dropClause(table, temporary);
            if (next.ifExists() != first.ifExists() || next.force() != first.force()) {
                throw VarveException.notSupported("DROP PARTITION clauses that differ in IF EXISTS or FORCE");
            }
            names.addAll(next.partitions());
        }
        return temporary
                ? new Repair.DropTemporary(table, names, first.ifExists())
                : new Ddl.DropPartition(table, names, first.ifExists(), first.force());
    }

    private Ddl.DropPartition dropClause(TableName table, boolean temporary) {
        if (!acceptAction("DROP", temporary, "PARTITION") && !acceptAction("DROP", temporary, "PARTITIONS")) {
            throw severalActions();
        }
        boolean ifExists = in.accept("IF", "EXISTS");
        if (in.at("WHERE") || in.at("FROM") || (in.at("START") && in.peek(1).is("("))) {
            throw VarveException.notSupported("DROP PARTITIONS " + in.word());
        }
        List<String> names = new ArrayList<>();
        if (in.at("(")) {
            names.addAll(in.names());
        } else {
            do {
                names.add(in.name());
            } while (in.peek(1).isName() && in.accept(","));
        }
        return new Ddl.DropPartition(table, names, ifExists, in.accept("FORCE"));
    }

    private static VarveException severalActions() {
        return VarveException.notSupported("different actions in one ALTER TABLE");
    }

    Ddl rename() {
        if (!in.acceptAny("TABLE", "TABLES")) {
            throw otherObject("RENAME");
        }
        return new Ddl.RenameTables(in.list(() -> {
            TableName from = in.tableName();
            in.expect("TO");
            return new Ddl.Rename(from, in.tableName());
        }));
    }

    Ddl truncate() {
        in.accept("TABLE");
        Ddl truncate = new Ddl.Truncate(in.tableName(), GrammarActions.partitionList(in));
        in.refuseAny("TRUNCATE ...", "TEMPORARY");
        // Doris skips its recycle bin with this. Here the rows stay in the table's history either way.
        in.accept("FORCE");
        return truncate;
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
