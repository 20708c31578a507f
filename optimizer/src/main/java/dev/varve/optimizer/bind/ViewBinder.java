package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.parse.ParsedQuery;
import dev.varve.optimizer.parse.Parser;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Statement;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;

/** Binds the stored text of a view, and makes that text from a CREATE VIEW statement. */
public final class ViewBinder {
    private static final int LONGEST_NAME = 64;
    private static final String NAME = "(?:(?:`[^`]*`)+|[\\w$\\P{ASCII}]+)";
    private static final Pattern TABLE = Pattern.compile(
            "(?i)" + NAME + "(?:\\s*\\.\\s*" + NAME + ")?(?:\\s*PARTITION\\s*\\((?:`[^`]*`|[^)`]+)*+\\))?");
    private static final Pattern ALL_COLUMNS = Pattern.compile("(?i)\\*\\s*(,|FROM\\b)|\\bNATURAL\\b");

    /** Causes whose messages would name what the view hides from its reader. */
    private static final Set<ErrorCode> BROKEN = EnumSet.of(
            ErrorCode.UNKNOWN_DATABASE,
            ErrorCode.UNKNOWN_TABLE,
            ErrorCode.UNKNOWN_COLUMN,
            ErrorCode.AMBIGUOUS_COLUMN,
            ErrorCode.UNKNOWN_PARTITION,
            ErrorCode.TABLE_ACCESS_DENIED,
            ErrorCode.COLUMN_ACCESS_DENIED);

    private ViewBinder() {}

    public static View define(Binding binding, Ddl.CreateView statement, String database, AccountName definer) {
        String name = statement.view().name();
        BoundQuery query = QueryBinder.inner(binding, parse(statement.sql()), OptionalLong.empty());
        if (binding.uses().stream()
                        .anyMatch(use ->
                                use.database().equals(database) && use.name().equals(name))
                && binding.view(database, name).isPresent()) {
            throw recursive(database, name);
        }
        if (binding.tables().stream().anyMatch(Table::isStore)) {
            throw ErrorCode.VIEW_READS_TEMPORARY.error("View's SELECT refers to a temporary table");
        }
        List<String> written = labels(query.relabelled(statement.columns()));
        List<String> columns = IntStream.range(0, written.size())
                .mapToObj(i -> isName(written.get(i)) ? written.get(i) : "Name_exp_" + (i + 1))
                .toList();
        FromBinder.checkDistinct(columns);
        StringBuilder sql = new StringBuilder(statement.sql());
        String current = binding.defaultDatabase();
        if (current != null && !current.equals(database)) {
            binding.unqualified().stream()
                    .sorted(Comparator.reverseOrder())
                    .forEach(offset -> sql.insert(offset, Parser.quoted(current) + "."));
        }
        return new View(
                database,
                name,
                binding.now().truncatedTo(ChronoUnit.MILLIS),
                sql.toString(),
                columns,
                labels(query),
                binding.sourcesOf(null)
                        .collect(Collectors.toUnmodifiableMap(
                                Binding.Source::name, Binding.Source::seen, (first, same) -> first)),
                definer,
                statement.security() == Ddl.CreateView.Security.INVOKER,
                binding.collation(),
                binding.dialect(),
                null);
    }

    /** As a query that names the view reads it. Inside another materialized view, one that equals its query is just that query. */
    static BoundQuery read(Binding binding, View view) {
        BoundQuery query = bind(binding, view);
        boolean stored = view.isMaterialized()
                && (view.materialized().lags()
                        || view.materialized().keepsExpired()
                        || !binding.isInsideMaterializedView());
        return stored ? new BoundQuery(binding.reading(view, query.rel()), query.columns()) : query;
    }

    /** The view's own query. */
    public static BoundQuery bind(Binding binding, View view) {
        BoundQuery query;
        try {
            query = binding.inside(view, tree -> QueryBinder.inner(binding, tree, OptionalLong.empty()));
        } catch (VarveException failure) {
            throw BROKEN.contains(failure.code()) || failure.code() == ErrorCode.VIEW_INVALID ? invalid(view) : failure;
        }
        if (query.columns().size() != view.columns().size()) {
            throw invalid(view);
        }
        List<ResultColumn> columns = new ArrayList<>();
        for (int i = 0; i < view.columns().size(); i++) {
            ResultColumn column = query.columns().get(i);
            String label = view.columns().get(i);

            columns.add(new ResultColumn(
                    label,
                    column.type(),
                    column.nullable(),
                    column.origin() == null
                            ? null
                            : new ResultColumn.Origin(view.database(), view.name(), view.name(), label, false)));
        }
        return new BoundQuery(query.rel(), columns);
    }

    /** A query that, defined today, means what the view does. A table whose change could alter that becomes a derived table. */
    public static String queryOf(Binding binding, View view) {
        try {
            bind(binding, view);
        } catch (VarveException broken) {
            return view.sql();
        }
        StringBuilder sql = new StringBuilder(view.sql());
        binding.sourcesOf(view)
                .filter(source -> couldMislead(source, view.sql()))
                .sorted(Comparator.comparing(source -> -source.reference().offset()))
                .forEach(source -> narrow(sql, source));
        return sql.toString();
    }

    private static boolean couldMislead(Binding.Source source, String sql) {
        // Files are in no database, and cannot be narrowed.
        return !"".equals(source.name().database())
                && !source.seen().equals(source.present())
                && (ALL_COLUMNS.matcher(sql).find()
                        || source.present().stream()
                                .filter(column -> !source.seen().contains(column))
                                .anyMatch(added -> word(added).matcher(sql).find()));
    }

    private static void narrow(StringBuilder sql, Binding.Source source) {
        Matcher table = TABLE.matcher(sql).region(source.reference().offset(), sql.length());
        Set<String> present = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        present.addAll(source.present());
        if (table.lookingAt()) {
            String alias = source.reference().alias();
            boolean aliased = !alias.equals(source.name().name())
                    || Pattern.compile("\\s*((?i:AS)\\b|`?" + Pattern.quote(alias) + "(?![\\w$]))")
                            .matcher(sql)
                            .region(table.end(), sql.length())
                            .lookingAt();
            sql.replace(
                    table.start(),
                    table.end(),
                    source.seen().stream()
                                    .filter(present::contains)
                                    .map(Parser::quoted)
                                    .collect(Collectors.joining(", ", "(SELECT ", " FROM " + table.group() + ")"))
                            + (aliased ? "" : " AS " + Parser.quoted(alias)));
        }
    }

    private static Pattern word(String name) {
        return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(name.replace("`", "``")) + "(?!\\w)");
    }

    static SqlNode parse(String sql) {
        if (new Parser(sql, false).next() instanceof Statement.Select select) {
            return ((ParsedQuery) select.query()).tree();
        }
        throw ErrorCode.VIEW_READS_VARIABLE.error("View's SELECT assigns a variable or has a time limit");
    }

    static VarveException recursive(String database, String name) {
        return ErrorCode.VIEW_RECURSIVE.error("`" + database + "`.`" + name + "` contains view recursion");
    }

    private static VarveException invalid(View view) {
        return ErrorCode.VIEW_INVALID.error(
                "View '" + view.database() + "." + view.name()
                        + "' references invalid table(s) or column(s) or function(s) or definer/invoker of view lack rights to use them");
    }

    private static boolean isName(String label) {
        return !label.isEmpty() && !label.endsWith(" ") && label.length() <= LONGEST_NAME;
    }

    private static List<String> labels(BoundQuery query) {
        return query.columns().stream().map(ResultColumn::label).toList();
    }
}
