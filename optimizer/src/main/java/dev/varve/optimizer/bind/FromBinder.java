package dev.varve.optimizer.bind;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Value;
import dev.varve.optimizer.FileTable;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.bind.Relation.Dependency;
import dev.varve.optimizer.bind.Relation.Field;
import dev.varve.optimizer.bind.Relation.Reach;
import dev.varve.optimizer.function.ControlFunctions;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.parse.SyntaxNode;
import dev.varve.optimizer.rel.GivenRows;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.rex.Claim;
import dev.varve.optimizer.rex.Comparisons;
import dev.varve.optimizer.rex.Moments;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.VersionClause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Binds one FROM clause. */
final class FromBinder {
    private static final int MAX_TABLES = 64;

    private final Surroundings surroundings;
    private final Binding binding;
    private final Privilege needed;
    private final boolean addressed;
    private final Set<TableName> aliases;
    /** What a LATERAL table sees besides the tables that it is joined to: those further left too. */
    private final Surroundings lateralSurroundings;

    FromBinder(Surroundings surroundings) {
        this(surroundings, Privilege.SELECT, false);
    }

    /** For the tables of this clause itself: the privilege that each needs, and whether each offers its rows' addresses. */
    FromBinder(Surroundings surroundings, Privilege needed, boolean addressed) {
        this.surroundings = surroundings;
        this.needed = needed;
        this.addressed = addressed;
        binding = surroundings.binding();
        aliases = new HashSet<>();
        lateralSurroundings = surroundings;
    }

    /** For a group of joined tables that is computed anew for each row to its left, which only its LATERAL tables see. */
    private FromBinder(FromBinder clause, Correlation left) {
        surroundings = clause.surroundings.inside(left.seeing(clause.surroundings.outer()));
        needed = clause.needed;
        addressed = clause.addressed;
        binding = clause.binding;
        aliases = clause.aliases;
        lateralSurroundings = clause.surroundings.inside(left);
    }

    static boolean isSystem(@Nullable String database) {
        return "information_schema".equalsIgnoreCase(database);
    }

    Relation bind(@Nullable SqlNode from) {
        if (from instanceof SqlJoin join) {
            return binding.deeper(1, () -> join(join, bind(join.getLeft())));
        }
        binding.countRelation();
        Syntax table = from == null ? new Syntax.Dual() : SyntaxNode.unwrap(from);
        if (table instanceof Syntax.TableReference reference) {
            return named(reference);
        } else if (table instanceof Syntax.TableFunction function) {
            claim(null, function.alias());
            return new TableFunctionBinder(lateralSurroundings, function).bind(null, false);
        } else if (table instanceof Syntax.Files files) {
            return files(files);
        } else if (table instanceof Syntax.DerivedTable derived) {
            return derived(derived, derived.lateral() ? lateralSurroundings : surroundings);
        }
        return given(table instanceof Syntax.Dual ? GivenRows.ONE_EMPTY_ROW : binding.shownRows(), null, "");
    }

    private Relation named(Syntax.TableReference reference) {
        TableName name = reference.table();
        Function<Surroundings, BoundQuery> common =
                name.database() == null ? surroundings.commonTables().get(name.name()) : null;
        if (common != null && reference.partitions().isEmpty() && reference.version() == null) {
            return derived(common.apply(surroundings), reference.alias());
        }
        String database = binding.database(reference);
        claim(database, reference.alias());
        if (!isSystem(database)) {
            if (reference.version() != null || !reference.partitions().isEmpty()) {
                // A name may have meant another column then, and a partition tells of the column that divides the
                // table.
                binding.require(needed, database, name.name());
            }
            ColumnGuard checked = binding.requireForColumns(needed, database, name.name());
            ColumnGuard guard = needed == Privilege.SELECT ? checked : ColumnGuard.NONE;
            View view = binding.view(database, name.name()).orElse(null);
            VersionClause version = reference.version();
            if (view == null || version != null) {
                Table table = binding.table(database, name.name());
                return asSeen(
                                stored(version == null ? table : binding.past(table, version), reference),
                                database,
                                reference)
                        .guardedBy(guard);
            } else if (!reference.partitions().isEmpty()) {
                throw ErrorCode.PARTITION_CLAUSE_ON_UNPARTITIONED.error(
                        "PARTITION () clause on the view '" + view.name() + "'");
            }
            BoundQuery query = ViewBinder.read(binding, view);
            return asSeen(relation(query, database, reference.alias()), database, reference)
                    .guardedBy(guard);
        }
        if (reference.version() != null) {
            throw ErrorCode.WRONG_OBJECT.error("'" + database + "." + name.name() + "' is not BASE TABLE");
        }
        MemoryTable rows = binding.session()
                .systemTable(name.name())
                .orElseThrow(() -> ErrorCode.UNKNOWN_SYSTEM_TABLE.error(
                        "Unknown table '" + name.name().toUpperCase(Locale.ROOT) + "' in information_schema"));
        return given(rows, database, reference.alias());
    }

    /** Inside a view, a table has the columns that it had when the view was made. So no name, star or NATURAL join changes its meaning. */
    private Relation asSeen(Relation table, String database, Syntax.TableReference reference) {
        Binding.Source source = binding.source(
                reference,
                database,
                table.fields().stream().map(field -> field.column().label()).toList());
        return source.seen().equals(source.present())
                ? table
                : table.withColumns(source.seen(), database, reference.alias());
    }

    private Relation files(Syntax.Files files) {
        claim(null, files.alias());
        FileTable read = binding.files(files.call());
        Table table = read.table();
        Scan scan = new Scan(
                binding.cluster(),
                new TableAccess(
                                table.database(),
                                table.name(),
                                table.schema(),
                                new PartitionNames(List.of(), false),
                                Rex.and(List.of()))
                        .of(List.of(), table));
        List<Field> fields = new ArrayList<>();
        for (Column column : table.schema().columns()) {
            fields.add(new Field(
                    null,
                    files.alias(),
                    ResultColumn.of(column.name(), column.type()),
                    Moments.shown(RexInputRef.of(fields.size(), scan.getRowType()), binding.zone()),
                    Reach.ANY_NAME));
        }
        // Inside a view, a star stands for the columns that the files had when the view was made.
        List<String> names =
                fields.stream().map(field -> field.column().label()).toList();
        List<String> starred = binding.source(
                        new Syntax.TableReference(
                                new TableName(null, files.call().identity()),
                                new PartitionNames(List.of(), false),
                                files.alias(),
                                0,
                                null),
                        table.database(),
                        names.subList(0, read.starred()))
                .seen();
        List<String> ordered = Stream.concat(starred.stream(), names.stream().filter(name -> starred.stream()
                        .noneMatch(name::equalsIgnoreCase)))
                .toList();
        Relation all = new Relation(scan, fields, List.of());
        Relation seen = ordered.equals(names) ? all : all.withColumns(ordered, table.database(), files.alias());
        return new Relation(
                seen.rel(),
                IntStream.range(0, ordered.size())
                        .mapToObj(i -> {
                            Field field = seen.fields().get(i);
                            return i < starred.size() ? field : field.with(field.value(), Reach.NO_STAR, false);
                        })
                        .toList(),
                List.of());
    }

    private Relation given(MemoryTable rows, @Nullable String database, String alias) {
        return Relation.of(new GivenRows(binding.cluster(), rows), database, alias, rows.columns());
    }

    private Relation stored(Table table, Syntax.TableReference reference) {
        boolean past = reference.version() != null;
        TableSchema schema = addressed && !past ? table.schema().addressed() : table.schema();
        if (!reference.partitions().isEmpty()) {
            table.named(reference.partitions());
        }
        Scan scan = new Scan(
                binding.cluster(),
                new TableAccess(table.database(), table.name(), schema, reference.partitions(), Rex.and(List.of()))
                        .of(
                                schema.partitionExpressions().isEmpty()
                                        ? List.of()
                                        : PartitionBinder.keyOf(schema, DefinitionContext.of(schema)),
                                past ? table : null));
        boolean keyed = schema.keyModel() != KeyModel.DUPLICATE;
        List<Field> fields = new ArrayList<>();
        for (Column column : schema.columns()) {
            RexNode stored = RexInputRef.of(fields.size(), scan.getRowType());
            ResultColumn.Origin origin = new ResultColumn.Origin(
                    table.database(),
                    table.name(),
                    reference.alias(),
                    column.name(),
                    keyed && schema.keyColumns().contains(column.id()),
                    column.isAutoIncrement());
            fields.add(new Field(
                    table.database(),
                    reference.alias(),
                    new ResultColumn(column.name(), column.type(), column.nullable(), origin),
                    Moments.shown(stored, binding.zone()),
                    column.equals(TableSchema.ADDRESS)
                            ? Reach.NO_NAME
                            : schema.hides(column) ? Reach.NO_STAR : Reach.ANY_NAME));
        }
        ImmutableBitSet key = ImmutableBitSet.of(
                schema.keyColumns().stream().map(schema::position).toList());
        return new Relation(
                scan, fields, keyed ? List.of(new Dependency(key, ImmutableBitSet.range(fields.size()))) : List.of());
    }

    private Relation derived(Syntax.DerivedTable table, Surroundings visible) {
        return derived(new QueryBinder(visible).bind(table.query()).relabelled(table.columns()), table.alias());
    }

    private Relation derived(BoundQuery query, String alias) {
        claim(null, alias);
        checkDistinct(query.columns().stream().map(ResultColumn::label).toList());
        return relation(query, null, alias);
    }

    private Relation relation(BoundQuery query, @Nullable String database, String alias) {
        return Relation.of(
                surroundings.outer() == null ? query : RandomRows.fixed(query), database, alias, binding.zone());
    }

    static void checkDistinct(List<String> labels) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String label : labels) {
            if (!seen.add(label)) {
                throw ErrorCode.DUPLICATE_COLUMN.error("Duplicate column name '" + label + "'");
            }
        }
    }

    private void claim(@Nullable String database, String alias) {
        if (!aliases.add(new TableName(database, alias))) {
            throw ErrorCode.ALIAS_REPEATED.error("Not unique table/alias: '" + alias + "'");
        } else if (aliases.size() > MAX_TABLES) {
            throw ErrorCode.TOO_MANY_TABLES.error(
                    "Too many tables; Varve can only use " + MAX_TABLES + " tables in a join");
        }
    }

    private Relation join(SqlJoin join, Relation left) {
        if (!(join.getRight() instanceof SqlJoin)
                && SyntaxNode.unwrap(join.getRight()) instanceof Syntax.TableFunction function
                && addsToEachRow(join)) {
            binding.countRelation();
            claim(null, function.alias());
            Relation rows = new TableFunctionBinder(lateralSurroundings, function)
                    .bind(left, join.getJoinType() == JoinType.LEFT);
            return join.getCondition() == null
                    ? rows
                    : rows.where(new ExpressionBinder(Scope.ofRows(surroundings, "on clause", rows))
                            .condition(join.getCondition()));
        }
        Correlation lateral = null;
        Relation right;
        boolean keepsRight = join.getJoinType() == JoinType.RIGHT || join.getJoinType() == JoinType.FULL;
        boolean joinsRows = !Joins.SPECIAL.contains(join.getJoinType());
        if (joinsRows && hasLateral(join.getRight()) && !(keepsRight && join.getRight() instanceof SqlJoin)) {
            lateral = new Correlation(Scope.ofRows(lateralSurroundings, "from clause", left));
            right = new FromBinder(this, lateral).bind(join.getRight());
        } else {
            right = bind(join.getRight());
        }
        JoinRelType type =
                switch (join.getJoinType()) {
                    case LEFT, LEFT_ASOF -> JoinRelType.LEFT;
                    case RIGHT -> JoinRelType.RIGHT;
                    case FULL -> JoinRelType.FULL;
                    default -> JoinRelType.INNER;
                };
        int width = left.rel().getRowType().getFieldCount();
        Relation first = placed(left, 0, type.generatesNullsOnLeft());
        Relation second = placed(right, width, type.generatesNullsOnRight());
        List<Field> fields = new ArrayList<>(first.fields());
        fields.addAll(second.fields());
        RexNode condition;
        if (join.getConditionType() == JoinConditionType.ON && !join.isNatural()) {
            Scope scope = Scope.ofRows(surroundings, "on clause", new Relation(left.rel(), fields, List.of()));
            condition = new ExpressionBinder(scope).condition(requireNonNull(join.getCondition()));
        } else if (join.isNatural() == (join.getCondition() != null)
                && (join.isNatural() || type != JoinRelType.INNER)) {
            throw ErrorCode.SYNTAX.error(
                    "You have an error in your SQL syntax: an outer join needs ON or USING, and a NATURAL join takes neither");
        } else {
            condition = type == JoinRelType.RIGHT
                    ? mergeShared(join, second, first, fields)
                    : mergeShared(join, first, second, fields);
        }
        if (join.getJoinType() == JoinType.LEFT_SEMI_JOIN || join.getJoinType() == JoinType.LEFT_ANTI_JOIN) {
            RexNode matched = new Joins(surroundings).hasMatch(left.rel(), right.rel(), condition);
            return left.where(join.getJoinType() == JoinType.LEFT_SEMI_JOIN ? matched : Rex.not(matched));
        } else if (!joinsRows) {
            return new Relation(Joins.asof(left.rel(), right.rel(), type, condition), fields, List.of());
        }
        List<Dependency> dependencies = new ArrayList<>(first.dependencies());
        dependencies.addAll(second.dependencies());
        // A group whose LATERAL tables read only each other is joined as any table is.
        if (lateral != null
                && !(lateral.values().isEmpty()
                        && (join.getRight() instanceof SqlJoin
                                || SyntaxNode.unwrap(join.getRight()) instanceof Syntax.TableFunction))) {
            return new Relation(
                    new Joins(surroundings).lateral(left.rel(), right.rel(), type, condition, lateral),
                    fields,
                    dependencies);
        } else if (type == JoinRelType.INNER) {
            return new Relation(
                            LogicalJoin.create(left.rel(), right.rel(), List.of(), Rex.and(List.of()), Set.of(), type),
                            fields,
                            dependencies)
                    .where(condition);
        }
        ImmutableBitSet leftUsed = RelOptUtil.InputFinder.bits(condition).intersect(ImmutableBitSet.range(width));
        Dependency.of(condition).stream()
                .filter(dependency -> type == JoinRelType.LEFT
                        && dependency.to().nth(0) >= width
                        && leftUsed.contains(dependency.from()))
                .forEach(dependency -> dependencies.add(new Dependency(leftUsed, dependency.to())));
        return new Relation(
                new Joins(surroundings).outer(left.rel(), right.rel(), type, condition), fields, dependencies);
    }

    /** Whether a join with a table function needs no more than a filter after it. */
    private static boolean addsToEachRow(SqlJoin join) {
        if (join.isNatural() || join.getConditionType() == JoinConditionType.USING) {
            return false;
        }
        return join.getJoinType() == JoinType.LEFT
                ? join.getCondition() == null
                        || (SyntaxNode.unwrap(join.getCondition()) instanceof Syntax.Literal literal
                                && literal.value().value().equals(Value.of(1)))
                : List.of(JoinType.COMMA, JoinType.CROSS, JoinType.INNER).contains(join.getJoinType());
    }

    private static boolean hasLateral(SqlNode tables) {
        return tables instanceof SqlJoin join
                ? hasLateral(join.getRight()) || hasLateral(join.getLeft())
                : SyntaxNode.unwrap(tables) instanceof Syntax.TableFunction
                        || (SyntaxNode.unwrap(tables) instanceof Syntax.DerivedTable table && table.lateral());
    }

    /** A side of a join, as the join's output has it. What held for all its rows need not hold for the padding. */
    private static Relation placed(Relation side, int offset, boolean padded) {
        return new Relation(
                side.rel(),
                side.fields().stream()
                        .map(field -> field.with(Claim.shifted(field.value(), offset), field.reach(), padded))
                        .toList(),
                side.dependencies().stream()
                        .filter(dependency -> !padded || !dependency.from().isEmpty())
                        .map(dependency -> new Dependency(
                                dependency.from().shift(offset), dependency.to().shift(offset)))
                        .toList());
    }

    /** For USING and NATURAL: rewrites {@code fields} to start with one column for each shared name, and returns the condition. */
    private static RexNode mergeShared(SqlJoin join, Relation kept, Relation other, List<Field> fields) {
        List<String> shared = join.getCondition() instanceof SqlNodeList using
                ? SqlIdentifier.simpleNames(using)
                : !join.isNatural()
                        ? List.of()
                        : kept.star(List.of()).stream()
                                .map(field -> field.column().label())
                                .filter(label -> other.findUnread(new Syntax.Name(List.of(label)), "from clause")
                                        .isPresent())
                                .toList();
        if (shared.isEmpty()) {
            return Rex.and(List.of());
        }
        Map<Field, Field> pairs = new HashMap<>();
        shared.forEach(name -> pairs.put(sharedColumn(kept, name), sharedColumn(other, name)));
        List<RexNode> equalities = new ArrayList<>();
        fields.clear();
        for (Field field : kept.fields()) {
            Field twin = pairs.get(field);
            if (twin != null) {
                equalities.add(Comparisons.compare("=", field.value(), twin.value()));
                RexNode value = join.getJoinType() == JoinType.FULL
                        ? ControlFunctions.coalesce(List.of(field.value(), twin.value()))
                        : field.value();
                fields.add(field.with(value, Reach.BARE_NAME, false));
            }
        }
        Stream.concat(kept.fields().stream(), other.fields().stream()).forEach(field -> {
            if (!pairs.containsKey(field) && !pairs.containsValue(field)) {
                fields.add(field);
            } else if (field.reach() == Reach.ANY_NAME) {
                fields.add(field.with(field.value(), Reach.QUALIFIED_NAME, false));
            }
        });
        return Rex.and(equalities);
    }

    private static Field sharedColumn(Relation side, String name) {
        return side.find(new Syntax.Name(List.of(name)), "from clause")
                .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in 'from clause'"));
    }
}
