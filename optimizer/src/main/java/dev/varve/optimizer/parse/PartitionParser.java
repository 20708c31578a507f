package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.CalendarUnit;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.Partitioning.Spelling;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.statement.CreateTable.PartitionBy;
import dev.varve.optimizer.statement.PartitionSpec;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads PARTITION BY and partition definitions, in the spellings of Doris, StarRocks and MySQL. */
final class PartitionParser {
    /** Properties that only say where Doris or StarRocks keeps a partition. Varve has one store. */
    private static final Set<String> PLACEMENT = Keywords.words("""
            replication_num replication_allocation in_memory storage_medium storage_cooldown_time storage_policy
            storage_cooldown_ttl storage_volume storage_vault_name datacache.enable""");

    private static final Set<String> OPERATORS = Keywords.words("+ - * / % DIV MOD");

    private final Tokens in;

    PartitionParser(Tokens in) {
        this.in = in;
    }

    PartitionBy partitionBy() {
        boolean automatic = in.accept("AUTO");
        in.expect("PARTITION", "BY");
        if (in.peek(1).is("(") || !in.peek().isName()) {
            in.refuseAny("PARTITION BY", "HASH", "KEY", "LINEAR");
        }
        if (in.accept("RANGE")) {
            in.accept("COLUMNS");
            if (automatic || in.peek(2).is("(")) {
                return declared(
                        atCall() ? byFunction(Spelling.DORIS) : in.parenthesized(() -> byFunction(Spelling.DORIS)));
            }
            return declared(byColumns(new Partitioning.ManualRange()));
        } else if (in.accept("LIST", "COLUMNS") || (in.peek(1).is("(") && in.accept("LIST"))) {
            return declared(
                    byColumns(automatic ? new Partitioning.AutoList(Spelling.DORIS) : new Partitioning.ManualList()));
        } else if (automatic) {
            throw in.unexpected();
        } else if (in.at("(")) {
            return declared(in.parenthesized(this::byExpression));
        }
        return declared(byExpression());
    }

    private PartitionBy byExpression() {
        PartitionBy by = atCall()
                ? byFunction(Spelling.STARROCKS)
                : new PartitionBy(new Partitioning.AutoList(Spelling.STARROCKS), in.list(this::column), List.of());
        if (in.at(",")) {
            throw VarveException.notSupported("PARTITION BY a function and more columns");
        }
        return by;
    }

    private PartitionBy byColumns(Partitioning partitioning) {
        return new PartitionBy(partitioning, in.parenthesizedList(this::column), List.of());
    }

    private PartitionBy declared(PartitionBy by) {
        in.refuseAny("", "SUBPARTITION");
        return atDeclarations(0)
                ? new PartitionBy(by.partitioning(), by.columns(), in.possiblyEmptyList(this::partition))
                : by;
    }

    private boolean atCall() {
        return in.peek(1).is("(")
                && !in.at("(")
                && !(atDeclarations(1) && !in.peek(2).is(")"));
    }

    private boolean atDeclarations(int ahead) {
        Lexeme first = in.peek(ahead + 1);
        return in.peek(ahead).is("(")
                && (first.is(")")
                        || first.is("PARTITION")
                        || first.is("FROM")
                        || (first.is("START") && in.peek(ahead + 2).is("(")));
    }

    private String column() {
        if (atCall()) {
            throw VarveException.notSupported("PARTITION BY " + in.peek().image + "()");
        } else if (OPERATORS.stream().anyMatch(in.peek(1)::is)) {
            throw VarveException.notSupported("PARTITION BY an expression with " + in.peek(1).image);
        }
        return in.name();
    }

    private PartitionBy byFunction(Spelling spelling) {
        if (in.accept("DATE_TRUNC", "(")) {
            boolean unitFirst = in.peek().type == Lexeme.Type.STRING;
            String first = unitFirst ? in.string() : column();
            in.expect(",");
            String second = unitFirst ? column() : in.string();
            in.expect(")");
            Partitioning range = new Partitioning.AutoRange(spelling, unit(unitFirst ? first : second), 1, false);
            return new PartitionBy(range, List.of(unitFirst ? second : first), List.of());
        } else if (!in.accept("TIME_SLICE", "(")) {
            throw ErrorCode.INVALID.error(
                    "AUTO PARTITION BY RANGE needs date_trunc(" + column() + ", 'unit') in place of the bare column");
        }
        String column = column();
        in.expect(",");
        // StarRocks also has the form time_slice(column, 7, 'day', 'floor').
        boolean interval = in.accept("INTERVAL");
        int count = in.unsignedInt();
        if (!interval) {
            in.expect(",");
        }
        CalendarUnit unit = unit(interval ? in.word() : in.string());
        String boundary = in.accept(",") ? in.nameOrString() : "FLOOR";
        if (count == 0) {
            throw ErrorCode.INVALID.error("The interval of time_slice must be positive");
        } else if (!boundary.equalsIgnoreCase("FLOOR")) {
            throw ErrorCode.INVALID.error(
                    "A table cannot be partitioned by time_slice with " + boundary.toUpperCase(Locale.ROOT));
        }
        in.expect(")");
        return new PartitionBy(
                new Partitioning.AutoRange(Spelling.STARROCKS, unit, count, true), List.of(column), List.of());
    }

    private static CalendarUnit unit(String name) {
        return CalendarUnit.named(name).orElseThrow(() -> ErrorCode.INVALID.error("Unknown time unit '" + name + "'"));
    }

    PartitionSpec partition() {
        return in.accept("PARTITION") ? named() : batch();
    }

    /** A definition, after the word PARTITION. */
    PartitionSpec named() {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        String name = in.name();
        if (in.at(",") || in.at(")") || in.atStatementEnd()) {
            throw VarveException.notSupported("the default partition " + name + ", which has no VALUES");
        }
        in.expect("VALUES");
        PartitionSpec spec;
        if (in.accept("LESS", "THAN")) {
            spec = new PartitionSpec.LessThan(name, ifNotExists, upperBound());
        } else if (in.accept("IN")) {
            spec = new PartitionSpec.In(
                    name, ifNotExists, in.parenthesizedList(() -> in.at("(") ? tuple() : List.of(value())));
        } else {
            in.expect("[");
            List<Value> lower = tuple();
            in.expect(",");
            spec = new PartitionSpec.Between(name, ifNotExists, lower, upperBound());
            in.expect(")");
        }
        skipOptions();
        return spec;
    }

    /** Reads what may follow a definition and has no effect on rows or answers. */
    void skipOptions() {
        while (true) {
            if (in.accept("STORAGE", "ENGINE") || in.acceptAny("ENGINE", "COMMENT")) {
                in.accept("=");
                in.nameOrString();
            } else if (in.accept("DISTRIBUTED", "BY")) {
                CreateTableParser.distribution(in);
            } else if (in.accept("PROPERTIES") || in.at("(")) {
                skipPlacement(in, "partition");
            } else {
                in.refuseAny("the partition option", "DATA", "INDEX", "MAX_ROWS", "MIN_ROWS", "TABLESPACE");
                return;
            }
        }
    }

    /** Reads the properties of a partition or a database, which may only say where it is kept. */
    static void skipPlacement(Tokens in, String owner) {
        for (Property property : DdlParser.properties(in)) {
            if (!PLACEMENT.contains(property.name().toLowerCase(Locale.ROOT))) {
                throw VarveException.notSupported("the " + owner + " property " + property.name());
            }
        }
    }

    PartitionSpec batch() {
        boolean doris = in.at("FROM");
        in.expect(doris ? "FROM" : "START");
        Value from = in.parenthesized(this::value);
        in.expect(doris ? "TO" : "END");
        Value to = in.parenthesized(this::value);
        if (doris) {
            in.expect("INTERVAL");
            return step(Spelling.DORIS, from, to);
        }
        in.expect("EVERY", "(");
        in.accept("INTERVAL");
        PartitionSpec batch = step(Spelling.STARROCKS, from, to);
        in.expect(")");
        return batch;
    }

    private PartitionSpec step(Spelling spelling, Value from, Value to) {
        long step = in.accept("-") ? -in.unsignedLong() : in.unsignedLong();
        boolean hasUnit = in.peek().type == Lexeme.Type.WORD && !in.at("DISTRIBUTED") && !in.at("PROPERTIES");
        return new PartitionSpec.Batch(spelling, from, to, step, hasUnit ? unit(in.word()) : null);
    }

    private @Nullable List<Value> upperBound() {
        if (in.accept("MAXVALUE")) {
            return null;
        } else if (!in.accept("(", "MAXVALUE")) {
            return tuple();
        }
        while (in.accept(",")) {
            in.expect("MAXVALUE");
        }
        in.expect(")");
        return null;
    }

    private List<Value> tuple() {
        return in.parenthesizedList(this::value);
    }

    private Value value() {
        if (in.at("MAXVALUE") || atCall()) {
            throw VarveException.notSupported(in.peek().image + " in this place of a partition's values");
        }
        return in.accept("MINVALUE") ? Value.NULL : Literals.signed(in);
    }
}
