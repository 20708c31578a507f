package dev.varve.optimizer.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Secrets;
import dev.varve.optimizer.statement.Statement;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The clauses of a query that are MySQL's own. The public methods are called by the productions in {@code mysql.ftl}. */
public final class GrammarActions {
    /** How the generated grammar finds its actions: through its token source. */
    public interface Source {
        GrammarActions actions();
    }

    private static final int MAX_SELECTS_AND_TABLES = 2000;
    private static final Set<String> AFTER_AN_ALIAS =
            Keywords.words(", ) ; FROM WHERE JOIN INNER CROSS LEFT RIGHT ON USING GROUP ORDER LIMIT UNION SET");
    private static final int LONGEST_LABEL = 255;
    private static final Pattern SUPPLEMENTARY = Pattern.compile("[\\x{10000}-\\x{10FFFF}]");
    private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

    private final Tokens in;
    private final ExpressionParser expressions;
    private int selectsAndTables;
    private Effects effects = new Effects();
    private boolean countsRows;
    private Assignments assignments = new Assignments();

    /** The variables after INTO; null where the statement takes none, or in a subquery. */
    private @Nullable List<String> into;

    GrammarActions(Tokens in) {
        this.in = in;
        expressions = new ExpressionParser(in);
    }

    ExpressionParser expressions() {
        return expressions;
    }

    Effects effects() {
        return effects;
    }

    Assignments assignments() {
        return assignments;
    }

    void startStatement() {
        selectsAndTables = 0;
        effects = new Effects();
        countsRows = false;
        assignments = new Assignments();
        into = null;
    }

    SqlNode query() {
        List<String> outer = into;
        into = null;
        SqlNode query = in.read(QueryGrammar::MySqlQuery);
        lockingClause();
        into = outer;
        return query;
    }

    Statement selectStatement() {
        List<String> targets = new ArrayList<>();
        into = targets;
        Lexeme first = in.peek();
        SqlNode tree = in.read(QueryGrammar::MySqlQuery);
        intoClause();
        boolean shared = in.accept("FOR", "SHARE") || in.accept("LOCK", "IN", "SHARE", "MODE");
        boolean locks = shared || in.accept("FOR", "UPDATE");
        if (locks && in.accept("OF")) {
            in.list(in::tableName);
        }
        boolean waits = !(locks && in.accept("NOWAIT"));
        if (locks && in.accept("SKIP", "LOCKED")) {
            throw VarveException.notSupported("SKIP LOCKED");
        }
        intoClause();
        List<String> variables = targets.isEmpty() ? assignments.rewrite(tree) : targets;
        ParsedQuery query = new ParsedQuery(tree, in.meaningFrom(first), false);
        Statement select = variables.isEmpty()
                ? new Statement.Select(query)
                : new Statement.Assigning(query, List.copyOf(variables), !targets.isEmpty());
        Statement counted = countsRows
                ? new Statement.Counting(
                        select,
                        new ParsedQuery(tree instanceof SqlOrderBy ordered ? ordered.query : tree, query.text(), false))
                : select;
        return locks ? new Statement.Locking(counted, query, shared, waits) : counted;
    }

    private void intoClause() {
        if (in.accept("INTO")) {
            if (into == null || !into.isEmpty()) {
                throw ErrorCode.MISPLACED_INTO.error(
                        "Misplaced INTO clause: only a whole SELECT statement takes one, once");
            }
            in.refuseAny("SELECT ... INTO", "OUTFILE", "DUMPFILE");
            into.addAll(in.list(() -> in.take(Lexeme.Type.USER_VARIABLE).image));
        }
    }

    ParsedQuery wholeQuery(boolean stored) {
        Lexeme first = in.peek();
        SqlNode tree = query();
        return new ParsedQuery(tree, in.meaningFrom(first), stored);
    }

    /** {@code TABLE t}, after its first word. */
    public SqlNode wholeTable() {
        count();
        int start = in.peek().start;
        TableName table = in.tableName();
        return select(
                List.of(new Syntax.Star(List.of())),
                new Syntax.TableReference(table, new PartitionNames(List.of(), false), table.name(), start, null),
                null);
    }

    /** WHERE, ORDER BY and LIMIT after SHOW, as a query over its rows. */
    @Nullable
    ParsedQuery showTail() {
        if (in.atStatementEnd()) {
            return null;
        }
        Lexeme first = in.peek();
        SqlNode where = in.at("WHERE") ? in.read(QueryGrammar::Where) : null;
        SqlNode select = select(List.of(new Syntax.Star(List.of())), new Syntax.ShownRows(), where);
        SqlNode tree = in.read(grammar -> grammar.OrderByLimitOpt(select));
        if (in.peek() == first) {
            throw in.unexpected();
        }
        return new ParsedQuery(tree, in.textFrom(first), false);
    }

    public void enter() {
        in.enter();
    }

    public void leave() {
        in.leave();
    }

    public void lockingClause() {
        intoClause();
        if (in.accept("FOR") || in.accept("LOCK", "IN")) {
            throw VarveException.notSupported(
                    "SELECT ... FOR " + in.word() + " inside another statement or in parentheses");
        }
    }

    /** The expression whose first token the grammar has just taken. */
    public SqlNode expression() {
        return new SyntaxNode(expressions.startingWith(in.last()));
    }

    public SqlNodeList selectOptions() {
        in.readHintsAfter(in.last());
        count();
        SqlNodeList options = new SqlNodeList(NOWHERE);
        while (in.acceptAny(
                "ALL",
                "DISTINCT",
                "DISTINCTROW",
                "HIGH_PRIORITY",
                "STRAIGHT_JOIN",
                "SQL_SMALL_RESULT",
                "SQL_BIG_RESULT",
                "SQL_BUFFER_RESULT",
                "SQL_NO_CACHE",
                "SQL_CALC_FOUND_ROWS")) {
            if (in.last().is("SQL_CALC_FOUND_ROWS")) {
                if (into == null) {
                    throw ErrorCode.MISPLACED_OPTION.error("Incorrect usage/placement of 'SQL_CALC_FOUND_ROWS'");
                }
                countsRows = true;
            }
            if (in.last().keyword.startsWith("DISTINCT")) {
                options.add(SqlSelectKeyword.DISTINCT.symbol(NOWHERE));
            }
        }

        return options;
    }

    public SqlNodeList selectItems() {
        SqlNodeList items = nodes(in.list(this::selectItem));
        intoClause();
        return items;
    }

    private Syntax selectItem() {
        int qualifiers = 0;
        while (qualifiers < 2
                && in.peek(2 * qualifiers).isName()
                && in.peek(2 * qualifiers + 1).is(".")) {
            qualifiers++;
        }
        if (in.peek(2 * qualifiers).is("*")) {
            List<String> qualifier = new ArrayList<>();
            while (!in.accept("*")) {
                qualifier.add(in.name());
                in.expect(".");
            }
            boolean except = in.peek(1).is("(") && in.peek(2).isName() && in.acceptAny("EXCEPT", "EXCLUDE");
            if (in.peek(1).is("(")) {
                in.refuseAny("*", "REPLACE");
            }
            return new Syntax.Star(qualifier, except ? in.names() : List.of());
        }
        Lexeme first = in.peek();
        Syntax expression = expressions.expression();
        if (in.accept("AS", "SQL")) {
            // MySQL reserves the word, but StarRocks does not, and its dbt adapter names a column so.
            return new Syntax.SelectItem(expression, in.last().image, true);
        } else if (in.accept("AS") || (in.peek().isName() && !atQualify()) || in.peek().type == Lexeme.Type.STRING) {
            return new Syntax.SelectItem(expression, in.nameOrString(), true);
        } else if (expression instanceof Syntax.Name name) {
            return new Syntax.SelectItem(expression, name.column(), false);
        }
        Lexeme string = first.keyword.startsWith("_") ? in.after(first) : first;
        boolean bare = expression instanceof Syntax.Literal && string.type == Lexeme.Type.STRING;
        String label = bare
                ? string.image.stripLeading()
                : first.is("NULL") && first == in.last() ? "NULL" : Secrets.hiddenInFileCalls(in.textFrom(first));
        return new Syntax.SelectItem(expression, shortened(label), false);
    }

    /** MySQL keeps a label in 255 bytes of a UTF-8 that ends at U+FFFF. */
    private static String shortened(String label) {
        CharBuffer text = CharBuffer.wrap(SUPPLEMENTARY.matcher(label).replaceAll("?"));
        UTF_8.newEncoder().encode(text, ByteBuffer.allocate(LONGEST_LABEL), true);
        return text.flip().toString();
    }

    /** The keys of GROUP BY, or else one {@link Syntax.GroupingSets}. */
    public SqlNodeList groupItems() {
        return nodes(new GroupByParser(in, expressions).keys());
    }

    /** {@code [ROW](...), ...} after VALUES, as a union of one-row selects. */
    public SqlNode rows() {
        List<SqlNode> selects = in.list(() -> {
            count();
            in.accept("ROW");
            List<Syntax> cells = in.parenthesizedList(expressions::expression);
            List<Syntax> items = IntStream.range(0, cells.size())
                    .<Syntax>mapToObj(i -> new Syntax.SelectItem(cells.get(i), "column_" + i, true))
                    .toList();
            return select(items, new Syntax.Dual(), null);
        });
        return selects.stream()
                .reduce((left, right) -> SqlStdOperatorTable.UNION_ALL.createCall(NOWHERE, left, right))
                .orElseThrow();
    }

    /** What follows FROM. */
    public SqlNode tables() {
        return new FromParser(in, this).tables();
    }

    /** The condition of QUALIFY, if that is next. */
    public @Nullable SqlNode qualify() {
        return atQualify() && in.accept("QUALIFY") ? new SyntaxNode(expressions.expression()) : null;
    }

    /** Where the word could be an alias, it is one only if no expression can follow. */
    boolean atQualify() {
        Lexeme next = in.peek(1);
        return in.at("QUALIFY") && next.type != Lexeme.Type.END && !AFTER_AN_ALIAS.contains(next.keyword);
    }

    /** {@code PARTITION[S] (p, ...)}, or no names if the clause is not there. */
    static List<String> partitionList(Tokens in) {
        if (in.accept("PARTITION")) {
            return in.at("(") ? in.names() : List.of(in.name());
        }
        return in.peek(1).is("(") && in.accept("PARTITIONS") ? in.names() : List.of();
    }

    /** The same, perhaps after TEMPORARY. */
    static PartitionNames partitionNames(Tokens in) {
        boolean temporary = (in.peek(1).is("PARTITION")
                        || (in.peek(1).is("PARTITIONS") && in.peek(2).is("(")))
                && in.accept("TEMPORARY");
        return new PartitionNames(partitionList(in), temporary);
    }

    void count() {
        if (++selectsAndTables > MAX_SELECTS_AND_TABLES) {
            throw ErrorCode.TOO_MANY_TABLES.error(
                    "Too many tables and selects in one statement: the limit is " + MAX_SELECTS_AND_TABLES);
        }
    }

    static SqlNode select(List<Syntax> items, Syntax from, @Nullable SqlNode where) {
        return new SqlSelect(
                NOWHERE,
                null,
                nodes(items),
                new SyntaxNode(from),
                where,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    private static SqlNodeList nodes(List<Syntax> items) {
        return new SqlNodeList(items.stream().map(SyntaxNode::new).toList(), NOWHERE);
    }
}
