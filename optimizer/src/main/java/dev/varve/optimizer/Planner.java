package dev.varve.optimizer;

import dev.varve.api.load.ColumnQuery;
import dev.varve.api.load.LoadSpec;
import dev.varve.api.query.Fragment;
import dev.varve.api.query.Step;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Change;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.Mapping;
import dev.varve.optimizer.statement.Query;
import dev.varve.optimizer.statement.Script;
import dev.varve.optimizer.statement.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Turns SQL into statements, and queries into plans. Safe for many threads; it takes no lock and does no I/O, but hands what it needs computed {@link Planned to its caller}. */
public interface Planner {
    /**
     * The statements of a text, each parsed when it is asked for, so that an error in one lets those before it run.
     *
     * @param allowMany if false, a second statement is a syntax error in the first
     */
    Script parse(String sql, boolean allowMany, List<Command.Syntax<?>> commands);

    /** As {@link #parse(String, boolean, List)}, for a text that holds no command. */
    default Script parse(String sql, boolean allowMany) {
        return parse(sql, allowMany, List.of());
    }

    /** How many question marks a statement has. */
    int countParameters(String sql);

    /** One statement, in which each question mark stands for a value as a literal would. */
    Statement parse(String sql, List<Value> parameters, List<Command.Syntax<?>> commands);

    /** {@code defaultLimit} caps the rows of a query that has no LIMIT of its own. */
    Planned<QueryPlan> plan(Query query, PlanContext context, OptionalLong defaultLimit);

    /** A query whose values are converted as the session's dialect does on the way into columns of some types. */
    Query into(Query query, List<DataType> columns);

    /** The same for one value. */
    Expression into(Expression value, DataType column);

    /** Empty if the query reads too little for Spark to be considered. */
    Planned<Optional<SparkPlan>> planForSpark(
            Query query, PlanContext context, OptionalLong defaultLimit, SparkPlan.Policy policy);

    /** The table that an UPDATE or DELETE changes, which its writer must wait for before the statement is planned. */
    Table target(Change change, PlanContext context);

    Planned<ChangePlan> plan(Change change, PlanContext context);

    /** Reads the stored rows that have any of some values of some keys, as an UPDATE that assigns nothing would. It needs no privilege. */
    Planned<ChangePlan> planLookup(
            Table table, Map<TableDefinition.UniqueKey, List<List<Value>>> sought, PlanContext context);

    /** The stored tables that a query reads, also through views. It checks the query and its privileges. */
    List<Table> tablesOf(Query query, PlanContext context);

    /** Fails unless a CHECK's condition depends on a row's columns alone. */
    void checkCondition(Constraint.Check check, TableSchema schema, PlanContext context);

    /** For an INSERT with ON DUPLICATE KEY UPDATE, which has values for the {@code given} columns. */
    UpdatePlan planUpdate(Insert insert, Table table, List<Column> given, PlanContext context);

    /** Checks a view's query, with the connection's privileges, and fixes its labels and the databases of its tables. */
    View defineView(Ddl.CreateView statement, String database, AccountName definer, PlanContext context);

    /** A query for the view's columns, even if a {@code *} in its own has come to mean more. Its secrets are hidden. */
    String queryOf(View view, PlanContext context);

    /** For one row, with the number of a query's rows. */
    Planned<QueryPlan> planCount(Query query, PlanContext context);

    /** One for each of a materialized view's stores. Fails if the view no longer works. */
    Planned<List<StorePlan>> planStores(View view, PlanContext context);

    /** The names of the columns that a view's query reads, for each table. Fails if the view no longer works. */
    Map<TableName, Set<String>> columnsReadBy(View view, PlanContext context);

    /** For each materialized view of a query's tables, whether the query uses it, or why not. */
    Planned<List<String>> explainViews(Query query, PlanContext context);

    /** Fails if the view no longer works. */
    List<ResultColumn> columnsOf(View view, PlanContext context);

    /**
     * The plan as lines of text. Each scan shows {@code partitions=read/all}, and each step its estimated rows.
     *
     * @param runs those of the query, if it has run; they give each step its actual rows and time
     */
    Planned<List<String>> explain(Query query, PlanContext context, List<Step> runs);

    /** One row, with a column for each expression. */
    Planned<QueryPlan> planRow(List<Expression> expressions, PlanContext context);

    /** Reads a list of names and types, such as {@code a INT, b ARRAY<TEXT>}. */
    List<ResultColumn> parseColumns(String text);

    /** Reads the {@code columns} and {@code where} headers of a Stream Load; either may be blank. */
    Mapping parseMapping(String columns, String where);

    /** For each of some rows, in no order: its first column, each derived value, and 1 if the mapping keeps it. */
    Planned<Fragment> planMapping(MemoryTable rows, Mapping mapping, PlanContext context);

    /** Applies the tail of a SHOW statement to its rows. */
    Planned<QueryPlan> planOver(MemoryTable rows, Query tail, PlanContext context);

    /** Those of some partitions in which a condition on the table's partition key is false for every value. {@code clause} names it in errors. */
    Planned<List<Partition>> partitionsFailing(
            String condition, String clause, Table table, List<Partition> among, PlanContext context);

    /** Checks some expressions of a schema's columns, and makes them its partition key. */
    TableSchema partitionedBy(TableSchema schema, List<String> expressions, ZoneId zone);

    /** The {@link LoadSpec#partitionKey} of a schema that has partition expressions. */
    Fragment partitionKeyQuery(TableSchema schema);

    /** For a generated column, or one whose default is computed at some time and in some zone. Fails if its expression is not allowed. */
    ColumnQuery columnQuery(TableSchema schema, Column column, Instant now, ZoneId zone);

    /** For each generated column, in order. */
    default List<ColumnQuery> generatedColumns(TableSchema schema) {
        return schema.columns().stream()
                .filter(Column::isGenerated)
                .map(column -> columnQuery(schema, column, Instant.EPOCH, ZoneOffset.UTC))
                .toList();
    }
}
