package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.CalendarUnit;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.Partitioning.Spelling;
import dev.varve.optimizer.statement.CreateTable.PartitionBy;
import dev.varve.optimizer.statement.PartitionSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads PARTITION BY and partition definitions, in the spellings of Doris, StarRocks and MySQL. */
final class PartitionParser {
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
            return in.parenthesized(this::byExpression);
        }
        return byExpression();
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
        return in.at("(")
                ? new PartitionBy(by.partitioning(), by.columns(), in.possiblyEmptyList(this::partition))
                : by;
    }

    private boolean atCall() {
        return in.peek(1).is("(") && !in.at("(");
    }

    private String column() {
        if (atCall()) {
            throw VarveException.notSupported("PARTITION BY " + in.peek().image + "()");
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
            column();
            throw in.errorAt(in.last());
        }
        String column = column();
        in.expect(",", "INTERVAL");
        int count = in.unsignedInt();
        CalendarUnit unit = unit(in.word());
        if (count == 0) {
            throw ErrorCode.INVALID.error("The interval of time_slice must be positive");
        } else if (in.accept(",", "CEIL")) {
            throw ErrorCode.INVALID.error("A table cannot be partitioned by time_slice with CEIL");
        }
        in.accept(",", "FLOOR");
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
        if (in.accept("ENGINE")) {
            in.accept("=");
            in.nameOrString();
        }
        return spec;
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
        return new PartitionSpec.Batch(
                spelling, from, to, step, in.peek().type == Lexeme.Type.WORD ? unit(in.word()) : null);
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
