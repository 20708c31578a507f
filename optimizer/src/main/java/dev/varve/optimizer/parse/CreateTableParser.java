package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.optimizer.snapshot.TableDefinition.Index;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.statement.CreateTable;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Query;
import dev.varve.optimizer.statement.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one CREATE TABLE. The clauses after the columns may come in any order. */
final class CreateTableParser {
    private static final Set<String> NOW = Keywords.words("CURRENT_TIMESTAMP NOW LOCALTIME LOCALTIMESTAMP");
    private static final Set<String> MERGES = Keywords.words("SUM MIN MAX REPLACE REPLACE_IF_NOT_NULL");

    /** MySQL's options that only tune its own engines. */
    private static final Set<String> TUNING = Keywords.words("""
            ROW_FORMAT KEY_BLOCK_SIZE STATS_PERSISTENT STATS_AUTO_RECALC STATS_SAMPLE_PAGES PACK_KEYS AVG_ROW_LENGTH
            MAX_ROWS MIN_ROWS CHECKSUM DELAY_KEY_WRITE""");

    private final Tokens in;
    private final List<CreateTable.ColumnSpec> columns = new ArrayList<>();
    private final List<CreateTable.Key> keys = new ArrayList<>();
    private final List<Index> indexes = new ArrayList<>();
    private final List<Property> properties = new ArrayList<>();
    private final TextOptionsParser text;
    private @Nullable String engine;
    private String comment = "";
    private CreateTable.@Nullable PartitionBy partitionBy;
    private CreateTable.@Nullable DistributedBy distributedBy;
    private List<String> orderBy = List.of();

    CreateTableParser(Tokens in) {
        this.in = in;
        text = new TextOptionsParser(in);
    }

    Ddl createTable() {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        TableName table = in.tableName();
        if (in.accept("LIKE")) {
            return new Ddl.CreateTableLike(table, ifNotExists, in.tableName());
        } else if (in.accept("(", "LIKE")) {
            TableName source = in.tableName();
            in.expect(")");
            return new Ddl.CreateTableLike(table, ifNotExists, source);
        }
        if (!atQuery() && in.accept("(")) {
            do {
                element();
            } while (in.accept(","));
            in.expect(")");
        }
        while (!in.atStatementEnd() && !in.accept("AS") && !atQuery()) {
            clause();
            in.accept(",");
        }
        Query query = in.atStatementEnd() && !columns.isEmpty() && !in.last().is("AS")
                ? null
                : in.actions().wholeQuery(true);
        return new CreateTable(
                table,
                ifNotExists,
                columns,
                keys,
                indexes,
                engine,
                text.options(),
                comment,
                partitionBy,
                distributedBy,
                orderBy,
                properties,
                query);
    }

    private boolean atQuery() {
        return in.actions().expressions().atQuery()
                || (in.at("(") && (in.peek(1).is("SELECT") || in.peek(1).is("WITH")));
    }

    private void element() {
        if (in.accept("CONSTRAINT") && in.peek().isName()) {
            in.next();
        }
        in.refuseAny("", "UNIQUE", "FOREIGN", "CHECK", "FULLTEXT", "SPATIAL");
        if (in.accept("PRIMARY", "KEY")) {
            keys.add(new CreateTable.Key(KeyModel.CHECKED, index().columns()));
        } else if (in.acceptAny("INDEX", "KEY")) {
            indexes.add(index());
        } else {
            column();
        }
    }

    private Index index() {
        String name = in.peek().isName() ? in.name() : null;
        String using = in.accept("USING") ? in.word() : null;
        List<String> indexed = in.parenthesizedList(() -> {
            String column = in.name();
            if (in.at("(")) {
                in.parenthesized(in::unsignedInt);
            }
            in.acceptAny("ASC", "DESC");
            return column;
        });
        using = in.accept("USING") ? in.word() : using;
        List<Property> options = in.accept("PROPERTIES") || in.at("(") ? DdlParser.properties(in) : List.of();
        return new Index(
                name == null ? indexed.get(0) : name, indexed, using, options, in.accept("COMMENT") ? in.string() : "");
    }

    private void column() {
        String name = in.name();
        CreateTable.TypeSpec type = type();
        TextOptionsParser columnText = new TextOptionsParser(in);
        Column.Merge merge = null;
        Boolean nullable = null;
        Column.Default defaultValue = new Column.Default.None();
        String columnComment = "";
        while (!in.at(",") && !in.at(")")) {
            in.refuseAny(
                    "",
                    "AUTO_INCREMENT",
                    "UNIQUE",
                    "GENERATED",
                    "CHECK",
                    "REFERENCES",
                    "ZEROFILL",
                    "INVISIBLE",
                    "HLL_UNION",
                    "BITMAP_UNION");
            if (in.accept("ON", "UPDATE") || in.accept("AS")) {
                throw VarveException.notSupported(in.last().is("AS") ? "generated columns" : "ON UPDATE");
            } else if (MERGES.contains(in.peek().keyword)) {
                merge = Column.Merge.valueOf(in.word());
            } else if (in.accept("NOT", "NULL")) {
                nullable = false;
            } else if (in.accept("NULL")) {
                nullable = true;
            } else if (in.accept("DEFAULT")) {
                defaultValue = defaultValue(type);
            } else if (in.accept("COMMENT")) {
                columnComment = in.string();
            } else if (in.accept("PRIMARY", "KEY") || in.accept("KEY")) {
                keys.add(new CreateTable.Key(KeyModel.CHECKED, List.of(name)));
            } else if (!columnText.accept()) {
                throw in.unexpected();
            }
        }
        columns.add(new CreateTable.ColumnSpec(
                name, type, merge, nullable, defaultValue, columnText.options(), columnComment));
    }

    private CreateTable.TypeSpec type() {
        in.refuseAny("type", "ENUM", "SET", "ARRAY", "MAP", "STRUCT", "VARIANT", "HLL", "BITMAP");
        String name = in.word();
        if (name.equals("DOUBLE")) {
            in.accept("PRECISION");
        } else if (name.equals("CHARACTER") || name.equals("CHAR")) {
            name = in.accept("VARYING") ? "VARCHAR" : "CHAR";
        }
        boolean longest = name.equals("VARCHAR") && in.accept("(", "*", ")");
        List<Integer> sizes = !longest && in.at("(") ? in.parenthesizedList(in::unsignedInt) : List.of();
        return new CreateTable.TypeSpec(name, sizes, !in.accept("SIGNED") && in.accept("UNSIGNED"));
    }

    private Column.Default defaultValue(CreateTable.TypeSpec type) {
        boolean today = in.at("CURRENT_DATE");
        if (today && !type.name().equals("DATE") && !type.name().equals("DATEV2")) {
            throw VarveException.notSupported("DEFAULT CURRENT_DATE for the type " + type.name());
        } else if (today || NOW.contains(in.peek().keyword)) {
            in.next();
            if (in.at("(")) {
                in.possiblyEmptyList(in::unsignedInt);
            }
            return new Column.Default.CurrentTimestamp();
        } else if (!in.at("(")) {
            return new Column.Default.Constant(Literals.signed(in));
        } else if (in.parenthesized(in.actions().expressions()::expression) instanceof Syntax.Literal literal) {
            return new Column.Default.Constant(literal.value().value());
        }
        throw VarveException.notSupported("DEFAULT (expression)");
    }

    private void clause() {
        in.refuseAny("", "AUTO_INCREMENT", "ROLLUP", "CLUSTER", "TABLESPACE");
        if (in.peek(1).is("KEY") && in.acceptAny("DUPLICATE", "UNIQUE", "PRIMARY", "AGGREGATE")) {
            KeyModel model = KeyModel.valueOf(in.last().keyword);
            in.next();
            keys.add(new CreateTable.Key(model, in.names()));
        } else if (in.at("ENGINE") || in.at("COMMENT") || TUNING.contains(in.peek().keyword)) {
            option(in.word());
        } else if (partitionBy == null && (in.at("PARTITION") || in.at("AUTO"))) {
            partitionBy = new PartitionParser(in).partitionBy();
        } else if (distributedBy == null && in.accept("DISTRIBUTED", "BY")) {
            distributedBy = distribution(in);
        } else if (orderBy.isEmpty() && in.accept("ORDER", "BY")) {
            orderBy = in.names();
        } else if (in.accept("PROPERTIES")) {
            properties.addAll(DdlParser.properties(in));
        } else if (!text.accept()) {
            throw in.unexpected();
        }
    }

    private void option(String name) {
        in.accept("=");
        switch (name) {
            case "ENGINE" -> engine = in.nameOrString();
            case "COMMENT" -> comment = in.string();
            default -> {
                if (in.peek().isNumber()) {
                    in.next();
                } else {
                    in.word();
                }
            }
        }
    }

    static CreateTable.DistributedBy distribution(Tokens in) {
        List<String> hashed = List.of();
        if (!in.accept("RANDOM")) {
            in.expect("HASH");
            hashed = in.names();
        }
        return new CreateTable.DistributedBy(
                hashed, in.accept("BUCKETS") && !in.accept("AUTO") ? in.unsignedInt() : null);
    }
}
