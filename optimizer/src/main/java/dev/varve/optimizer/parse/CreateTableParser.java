package dev.varve.optimizer.parse;

import dev.varve.api.table.KeyModel;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.CreateTable;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Materializing;
import dev.varve.optimizer.statement.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one CREATE TABLE. The clauses after the columns may come in any order. */
final class CreateTableParser {
    private final Tokens in;
    private final List<CreateTable.ColumnSpec> columns = new ArrayList<>();
    private final KeyParser keys;
    private final List<Property> properties = new ArrayList<>();
    private final TextOptionsParser text;
    private @Nullable String engine;
    private String comment = "";
    private CreateTable.@Nullable PartitionBy partitionBy;
    private CreateTable.@Nullable DistributedBy distributedBy;
    private List<String> orderBy = List.of();
    private List<Materializing.Rollup> rollups = List.of();

    CreateTableParser(Tokens in) {
        this.in = in;
        text = new TextOptionsParser(in);
        keys = new KeyParser(in);
    }

    Ddl createTable() {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        TableName table = in.tableName();
        if (in.accept("LIKE")) {
            return new Ddl.CreateTableLike(table, ifNotExists, in.tableName());
        } else if (in.accept("CLONE")) {
            return new UndoParser(in).clone(table, ifNotExists);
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
                keys.keys,
                keys.indexes,
                keys.constraints,
                keys.firstNumber,
                engine,
                text.options(),
                comment,
                partitionBy,
                distributedBy,
                orderBy,
                properties,
                rollups,
                query);
    }

    private boolean atQuery() {
        return in.actions().expressions().atQuery()
                || (in.at("(")
                        && (in.peek(1).is("SELECT")
                                || in.peek(1).is("WITH")
                                || in.peek(1).is("TABLE")));
    }

    private void element() {
        if (!keys.acceptItem()) {
            columns.add(new ColumnParser(in).column(keys));
        }
    }

    private void clause() {
        in.refuseAny("", "CLUSTER");
        if (in.peek(1).is("KEY") && in.acceptAny("DUPLICATE", "UNIQUE", "PRIMARY", "AGGREGATE")) {
            KeyModel model = KeyModel.valueOf(in.last().keyword);
            in.next();
            keys.keys.add(new CreateTable.Key(model, in.names()));
        } else if (in.at("ENGINE") || in.at("AUTO_INCREMENT") || in.at("COMMENT")) {
            option(in.word());
        } else if (partitionBy == null && (in.at("PARTITION") || in.at("AUTO"))) {
            partitionBy = new PartitionParser(in)
                    .partitionBy(
                            keys.keys.isEmpty() ? List.of() : keys.keys.get(0).columns());
        } else if (distributedBy == null && in.accept("DISTRIBUTED", "BY")) {
            distributedBy = distribution(in);
        } else if (orderBy.isEmpty() && in.accept("ORDER", "BY")) {
            orderBy = in.names();
        } else if (in.peek().keyword.matches("TTL(_ENABLE|_JOB_INTERVAL)?")) {
            properties.addAll(TtlParser.options(in));
        } else if (rollups.isEmpty() && in.accept("ROLLUP")) {
            rollups = in.parenthesizedList(new MaterializedParser(in)::rollup);
        } else if (in.accept("PROPERTIES")) {
            properties.addAll(DdlParser.properties(in));
        } else if (!text.accept() && !EngineOptions.skip(in)) {
            throw in.unexpected();
        }
    }

    private void option(String name) {
        in.accept("=");
        switch (name) {
            case "ENGINE" -> engine = in.nameOrString();
            case "AUTO_INCREMENT" -> keys.firstNumber = in.unsignedLong();
            default -> comment = in.string();
        }
    }

    static CreateTable.DistributedBy distribution(Tokens in) {
        List<String> hashed = List.of();
        if (!in.accept("RANDOM")) {
            in.expect("HASH");
            hashed = in.names();
        }
        boolean auto = in.accept("BUCKETS", "AUTO");
        return new CreateTable.DistributedBy(hashed, !auto && in.accept("BUCKETS") ? in.unsignedInt() : null, auto);
    }
}
