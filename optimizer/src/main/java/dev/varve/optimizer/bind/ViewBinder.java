package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.parse.ParsedQuery;
import dev.varve.optimizer.parse.Parser;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.AccountName;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Statement;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/** Binds the stored text of a view, and makes that text from a CREATE VIEW statement. */
public final class ViewBinder {
    private static final int LONGEST_NAME = 64;

    /** Causes whose messages would name what the view hides from its reader. */
    private static final Set<ErrorCode> BROKEN = EnumSet.of(
            ErrorCode.UNKNOWN_DATABASE,
            ErrorCode.UNKNOWN_TABLE,
            ErrorCode.UNKNOWN_COLUMN,
            ErrorCode.AMBIGUOUS_COLUMN,
            ErrorCode.UNKNOWN_PARTITION,
            ErrorCode.TABLE_ACCESS_DENIED);

    private ViewBinder() {}

    public static View define(Binding binding, Ddl.CreateView statement, String database, AccountName definer) {
        String name = statement.view().name();
        BoundQuery query = QueryBinder.query(binding, parse(statement.sql()), OptionalLong.empty());
        if (binding.uses().stream()
                        .anyMatch(use ->
                                use.database().equals(database) && use.name().equals(name))
                && binding.view(database, name).isPresent()) {
            throw recursive(database, name);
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
                    .forEach(offset -> sql.insert(offset, quoted(current) + "."));
        }
        return new View(
                database,
                name,
                binding.now().truncatedTo(ChronoUnit.MILLIS),
                sql.toString(),
                columns,
                labels(query),
                definer,
                statement.asInvoker());
    }

    public static BoundQuery bind(Binding binding, View view) {
        BoundQuery query;
        try {
            query = binding.inside(view, tree -> QueryBinder.query(binding, tree, OptionalLong.empty()));
        } catch (VarveException failure) {
            throw BROKEN.contains(failure.code()) || failure.code() == ErrorCode.VIEW_INVALID ? invalid(view) : failure;
        }
        List<String> labels = labels(query);
        boolean unchanged = labels.equals(view.selected());
        List<RexNode> all = query.fields();
        List<RexNode> values = new ArrayList<>();
        List<ResultColumn> columns = new ArrayList<>();
        for (int i = 0; i < view.columns().size(); i++) {
            int at = unchanged ? i : labels.indexOf(view.selected().get(i));
            if (at < 0 || (!unchanged && labels.lastIndexOf(labels.get(at)) != at)) {
                throw invalid(view);
            }
            ResultColumn column = query.columns().get(at);
            String label = view.columns().get(i);
            values.add(all.get(at));
            columns.add(new ResultColumn(
                    label,
                    column.type(),
                    column.nullable(),
                    column.origin() == null
                            ? null
                            : new ResultColumn.Origin(view.database(), view.name(), view.name(), label, false)));
        }
        return new BoundQuery(
                unchanged ? query.rel() : BoundQuery.project(query.rel(), values, view.columns()), columns);
    }

    public static String queryOf(Binding binding, View view) {
        try {
            return labels(binding.inside(view, tree -> QueryBinder.query(binding, tree, OptionalLong.empty())))
                            .equals(view.selected())
                    ? view.sql()
                    : view.selected().stream()
                            .map(ViewBinder::quoted)
                            .collect(Collectors.joining(
                                    ", ", "SELECT ", " FROM (" + view.sql() + ") AS " + quoted(view.name())));
        } catch (VarveException broken) {
            return view.sql();
        }
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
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
