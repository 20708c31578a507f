package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.snapshot.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Reads UPDATE and DELETE, with MySQL's joins and with the FROM and USING of Doris and StarRocks. */
final class ChangeParser {
    private final Tokens in;

    ChangeParser(Tokens in) {
        this.in = in;
    }

    ParsedChange change() {
        String verb = in.last().keyword;
        in.accept("LOW_PRIORITY");
        if (verb.equals("DELETE") && (in.peek(1).is("FROM") || in.peek(1).is("IGNORE"))) {
            in.accept("QUICK");
        }
        in.refuseAny(verb, "IGNORE");
        return verb.equals("UPDATE") ? update() : delete();
    }

    private ParsedChange update() {
        SqlNode tables = tables();
        in.expect("SET");
        List<ParsedChange.Item> assignments = in.list(this::assignment);
        if (!in.accept("FROM")) {
            return rest("UPDATE", tables, null, assignments);
        }
        return rest(
                "UPDATE",
                cross(tables, tables()),
                null,
                assignments.stream().map(item -> ofTarget(item, tables)).toList());
    }

    /** With FROM, a bare column that is set is the target's, even if another table has one of its name. */
    private static ParsedChange.Item ofTarget(ParsedChange.Item item, SqlNode target) {
        return item.column().parts().size() == 1
                        && !(target instanceof SqlJoin)
                        && SyntaxNode.unwrap(target) instanceof Syntax.TableReference table
                ? new ParsedChange.Item(
                        new Syntax.Name(List.of(table.alias(), item.column().column())), item.value())
                : item;
    }

    ParsedChange.Item assignment() {
        List<String> parts = new ArrayList<>();
        do {
            parts.add(in.name());
        } while (parts.size() < 3 && in.accept("."));
        in.expect(in.at(":=") ? ":=" : "=");
        boolean toDefault = !in.peek(1).is("(") && in.accept("DEFAULT");
        return new ParsedChange.Item(
                new Syntax.Name(parts),
                toDefault ? null : in.actions().expressions().expression());
    }

    private ParsedChange delete() {
        if (!in.accept("FROM")) {
            String first = in.name();
            TableName target = !in.peek(1).is("*") && in.accept(".")
                    ? new TableName(first, in.name())
                    : new TableName(null, first);
            in.accept(".", "*");
            if (in.at(",")) {
                throw severalTargets();
            }
            in.expect("FROM");
            return rest("DELETE", tables(), target, List.of());
        }
        Lexeme start = in.peek();
        SqlNode written = tables();
        if (written instanceof SqlJoin || !(SyntaxNode.unwrap(written) instanceof Syntax.TableReference target)) {
            throw in.at("USING") ? severalTargets() : in.errorAt(start);
        }
        SqlNode tables = written;
        if (in.accept("USING")) {
            // MySQL repeats the target among these tables, and Doris does not.
            SqlNode others = tables();
            tables = anyTable(others, table -> table.alias().equals(target.alias())) ? others : cross(written, others);
        }
        return rest("DELETE", tables, new TableName(target.table().database(), target.alias()), List.of());
    }

    private ParsedChange rest(
            String verb, SqlNode tables, @Nullable TableName deleted, List<ParsedChange.Item> assignments) {
        if (anyTable(tables, table -> table.partitions().temporary())) {
            throw VarveException.notSupported(verb + " with TEMPORARY PARTITION; use INSERT OVERWRITE");
        }
        SqlNode where = in.at("WHERE") ? in.read(QueryGrammar::Where) : null;
        Lexeme tail = in.peek();
        SqlNode anyQuery = SqlStdOperatorTable.VALUES.createCall(SqlParserPos.ZERO);
        SqlOrderBy ordering =
                in.read(grammar -> grammar.OrderByLimitOpt(anyQuery)) instanceof SqlOrderBy clause ? clause : null;
        if (ordering != null && ordering.offset != null) {
            throw in.errorAt(tail);
        } else if (ordering != null && tables instanceof SqlJoin) {
            throw ErrorCode.WRONG_USAGE.error("Incorrect usage of " + verb + " and "
                    + (ordering.orderList.isEmpty() ? "LIMIT" : "ORDER BY") + ": it joins tables");
        }
        return new ParsedChange(tables, deleted, assignments, where, ordering, SqlNodeList.EMPTY);
    }

    private SqlNode tables() {
        return in.read(QueryGrammar::TableReferences);
    }

    private static boolean anyTable(SqlNode tables, Predicate<Syntax.TableReference> test) {
        return tables instanceof SqlJoin join
                ? anyTable(join.getLeft(), test) || anyTable(join.getRight(), test)
                : SyntaxNode.unwrap(tables) instanceof Syntax.TableReference table && test.test(table);
    }

    private static SqlNode cross(SqlNode left, SqlNode right) {
        SqlParserPos nowhere = SqlParserPos.ZERO;
        return new SqlJoin(
                nowhere,
                left,
                SqlLiteral.createBoolean(false, nowhere),
                JoinType.COMMA.symbol(nowhere),
                right,
                JoinConditionType.NONE.symbol(nowhere),
                null);
    }

    private static VarveException severalTargets() {
        return VarveException.notSupported("deleting from several tables in one statement");
    }
}
