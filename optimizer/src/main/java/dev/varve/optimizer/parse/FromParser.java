package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.function.Functions;
import dev.varve.optimizer.parse.Syntax.Call;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.VersionClause;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Reads tables and their joins. A comma binds less tightly than JOIN, unless a table function follows it. Hints in brackets change nothing. */
final class FromParser {
    private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;
    private static final List<String> SERIES_PARAMETERS = List.of("START", "END", "STEP");

    private final Tokens in;
    private final GrammarActions actions;

    FromParser(Tokens in, GrammarActions actions) {
        this.in = in;
        this.actions = actions;
    }

    SqlNode tables() {
        SqlNode left = joins(factor());
        while (in.accept(",")) {
            SqlNode next = factor();
            left = next instanceof SyntaxNode && SyntaxNode.unwrap(next) instanceof Syntax.TableFunction
                    ? joins(join(left, false, JoinType.COMMA, next, null))
                    : join(left, false, JoinType.COMMA, joins(next), null);
        }
        return left;
    }

    private SqlNode joins(SqlNode first) {
        SqlNode left = first;
        while (true) {
            if (in.accept("LATERAL", "VIEW")) {
                left = join(left, false, JoinType.COMMA, lateralView(), null);
            } else if (atJoin()) {
                left = join(left);
            } else {
                return left;
            }
        }
    }

    private boolean atJoin() {
        return Stream.of("JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "NATURAL", "STRAIGHT_JOIN")
                        .anyMatch(in::at)
                || (in.at("FULL") && (in.peek(1).is("JOIN") || in.peek(1).is("OUTER")))
                || (in.at("ASOF") && Stream.of("JOIN", "LEFT", "INNER").anyMatch(in.peek(1)::is));
    }

    /** A RIGHT SEMI or ANTI join becomes the LEFT one with its sides changed. */
    private SqlNode join(SqlNode left) {
        boolean natural = in.accept("NATURAL");
        boolean asof = in.accept("ASOF");
        String side = in.acceptAny("LEFT", "RIGHT", "FULL", "INNER", "CROSS") ? in.last().keyword : "INNER";
        boolean sided = side.equals("LEFT") || side.equals("RIGHT");
        String filter = sided && in.acceptAny("SEMI", "ANTI") ? in.last().keyword : "";
        if (filter.isEmpty() && (sided || side.equals("FULL"))) {
            in.accept("OUTER");
        }
        if (!in.accept("STRAIGHT_JOIN")) {
            in.expect("JOIN");
        }
        in.skipHint();
        SqlNode right = factor();
        Syntax nearest =
                asof && in.accept("MATCH_CONDITION") ? in.parenthesized(actions.expressions()::expression) : null;
        Syntax on = in.accept("ON") ? actions.expressions().expression() : null;
        SqlNode condition = on != null
                ? new SyntaxNode(nearest == null ? on : Call.of("AND", on, nearest))
                : nearest != null
                        ? new SyntaxNode(nearest)
                        : in.accept("USING")
                                ? new SqlNodeList(
                                        in.names().stream()
                                                .map(name -> new SqlIdentifier(name, NOWHERE))
                                                .toList(),
                                        NOWHERE)
                                : null;
        in.refuseAny(asof ? "ASOF JOIN with" : "", asof ? "USING" : "PIVOT");
        if (!filter.isEmpty()) {
            JoinType type = filter.equals("SEMI") ? JoinType.LEFT_SEMI_JOIN : JoinType.LEFT_ANTI_JOIN;
            return side.equals("LEFT")
                    ? join(left, natural, type, right, condition)
                    : join(right, natural, type, left, condition);
        }
        return join(
                left,
                natural,
                !asof ? JoinType.valueOf(side) : side.equals("LEFT") ? JoinType.LEFT_ASOF : JoinType.ASOF,
                right,
                condition);
    }

    private static SqlNode join(
            SqlNode left, boolean natural, JoinType type, SqlNode right, @Nullable SqlNode condition) {
        JoinConditionType form = condition == null
                ? JoinConditionType.NONE
                : condition instanceof SqlNodeList ? JoinConditionType.USING : JoinConditionType.ON;
        return new SqlJoin(
                NOWHERE,
                left,
                SqlLiteral.createBoolean(natural, NOWHERE),
                type.symbol(NOWHERE),
                right,
                form.symbol(NOWHERE),
                condition);
    }

    private SqlNode factor() {
        actions.count();
        if (in.accept("DUAL")) {
            return new SyntaxNode(new Syntax.Dual());
        } else if (in.accept("JSON_TABLE")) {
            return new SyntaxNode(new JsonTableParser(in, actions.expressions()).table());
        } else if (new FileParser(in).atCall(0)) {
            FileCall files = new FileParser(in).call();
            return new SyntaxNode(new Syntax.Files(
                    files, atAlias() ? in.name() : files.function().name().toLowerCase(Locale.ROOT)));
        } else if ((in.at("JOBS") || in.at("TASKS")) && in.peek(1).is("(")) {
            return jobListing();
        } else if (in.accept("{", "OJ")) {
            return joinsUntil("}");
        }
        boolean lateral = in.accept("LATERAL");
        if (in.accept("(")) {
            return lateral || in.at("VALUES") || actions.expressions().atQuery()
                    ? derivedTable(lateral)
                    : joinsUntil(")");
        } else if (lateral
                || in.at("TABLE")
                || (in.peek().isName() && in.peek(1).is("("))) {
            Call call = in.accept("TABLE") ? in.parenthesized(this::tableCall) : tableCall();
            boolean aliased = atAlias();
            return function(
                    call,
                    aliased ? in.name() : call.name().toLowerCase(Locale.ROOT),
                    aliased && in.at("(") ? in.names() : List.of(),
                    false);
        }
        return table();
    }

    /** Doris' {@code jobs("type" = "insert")} and {@code tasks(...)} are tables of information_schema. */
    private SqlNode jobListing() {
        Lexeme function = in.next();
        List<TableDefinition.Property> properties = in.propertyList();
        if (properties.size() != 1 || !properties.get(0).name().equalsIgnoreCase("type")) {
            throw ErrorCode.WRONG_ARGUMENTS.error(function.keyword + "() takes the one property \"type\"");
        } else if (!properties.get(0).value().equalsIgnoreCase("insert")) {
            throw VarveException.notSupported(
                    function.keyword + "() of the type " + properties.get(0).value());
        }
        return new SyntaxNode(new Syntax.TableReference(
                new TableName("information_schema", "INSERT_" + function.keyword),
                new PartitionNames(List.of(), false),
                atAlias() ? in.name() : function.keyword.toLowerCase(Locale.ROOT),
                function.start,
                null));
    }

    private SqlNode table() {
        int start = in.peek().start;
        TableName table = in.tableName();
        VersionClause early = new UndoParser(in).asOf();
        PartitionNames partitions = GrammarActions.partitionNames(in);
        VersionClause version = early != null ? early : new UndoParser(in).asOf();
        refuseUnbuilt();
        in.skipHint();
        String alias = atAlias() ? in.name() : table.name();
        skipIndexHints();
        in.skipHint();
        refuseUnbuilt();
        return new SyntaxNode(new Syntax.TableReference(
                table, partitions, alias, start, version != null ? version : new UndoParser(in).asOf()));
    }

    private void refuseUnbuilt() {
        if (in.peek(1).is("(")) {
            in.refuseAny("", "TABLET", "REPLICA", "TABLESAMPLE", "SAMPLE", "PIVOT");
        }
    }

    private SqlNode lateralView() {
        actions.count();
        boolean outer = in.accept("OUTER");
        Call call = tableCall();
        String alias = in.name();
        in.expect("AS");
        List<String> columns = new ArrayList<>(List.of(in.name()));
        while (in.at(",")
                && in.peek(1).isName()
                && (in.peek(2).type == Lexeme.Type.END
                        || Stream.of(",", ")", ";", "WHERE", "GROUP", "ORDER", "LIMIT", "LATERAL", "HAVING", "UNION")
                                .anyMatch(in.peek(2)::is))) {
            in.next();
            columns.add(in.name());
        }
        return function(call, alias, columns, outer);
    }

    private static SqlNode function(Call call, String alias, List<String> columns, boolean outer) {
        String name = call.name().replaceFirst("_OUTER$", "");
        return new SyntaxNode(new Syntax.TableFunction(
                Call.of(name, call.arguments()), alias, columns, outer || !name.equals(call.name())));
    }

    private Call tableCall() {
        String name = in.word();
        if (Arrays.stream(FileCall.Function.values())
                .anyMatch(function -> function.name().equals(name))) {
            throw ErrorCode.WRONG_ARGUMENTS.error(
                    name + "() takes properties such as \"format\" = \"csv\", and stands by itself in FROM");
        } else if (!Functions.isTable(name.replaceFirst("_OUTER$", ""))) {
            throw VarveException.notSupported("the table function " + name);
        }
        SortedMap<Integer, Syntax> arguments = new TreeMap<>();
        in.parenthesizedList(() -> {
            int place = arguments.size();
            if (in.peek(1).is("=>")) {
                place = name.equals("GENERATE_SERIES") ? SERIES_PARAMETERS.indexOf(in.word()) : -1;
                in.next();
            } else if (name.equals("NUMBERS") && in.peek(1).is("=")) {
                if (!in.nameOrString().equalsIgnoreCase("number")) {
                    throw VarveException.notSupported("the property " + in.last().image + " of NUMBERS");
                }
                in.next();
            }
            return arguments.put(place, actions.expressions().expression());
        });
        if (arguments.firstKey() != 0 || arguments.lastKey() != arguments.size() - 1) {
            throw ErrorCode.WRONG_ARGUMENTS.error("Incorrect names of the arguments to " + name);
        }
        return Call.of(name, List.copyOf(arguments.values()));
    }

    private SqlNode joinsUntil(String closing) {
        in.enter();
        SqlNode join = tables();
        in.leave();
        in.expect(closing);
        return join;
    }

    private SqlNode derivedTable(boolean lateral) {
        boolean rows = in.at("VALUES") && in.peek(1).is("(");
        in.enter();
        SqlNode query = actions.query();
        in.leave();
        in.expect(")");
        boolean aliased = atAlias();
        if (!aliased && !rows) {
            throw ErrorCode.DERIVED_TABLE_WITHOUT_ALIAS.error("Every derived table must have its own alias");
        }
        return new SyntaxNode(new Syntax.DerivedTable(
                query, aliased ? in.name() : "values", in.at("(") ? in.names() : List.of(), lateral));
    }

    private boolean atAlias() {
        return in.accept("AS")
                || (in.peek().isName()
                        && !atJoin()
                        && !actions.atQualify()
                        && !(in.at("MATCH_CONDITION") && in.peek(1).is("(")));
    }

    /** A hint about indexes changes nothing. */
    private void skipIndexHints() {
        while ((in.peek(1).is("INDEX") || in.peek(1).is("KEY")) && in.acceptAny("USE", "IGNORE", "FORCE")) {
            in.next();
            if (in.accept("FOR") && !in.accept("JOIN") && !in.accept("ORDER", "BY")) {
                in.expect("GROUP", "BY");
            }
            in.possiblyEmptyList(() -> in.at("PRIMARY") ? in.word() : in.name());
        }
    }
}
