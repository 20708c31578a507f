package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.rex.Claim;
import dev.varve.optimizer.rex.Collations;
import dev.varve.optimizer.rex.Fields;
import dev.varve.optimizer.rex.Rex;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * What a FROM clause offers: operators, and the columns that names can reach.
 *
 * @param dependencies fields that determine other fields, for deciding what a grouped query may select
 */
record Relation(RelNode rel, List<Field> fields, List<Dependency> dependencies) {
    /** Which names reach a field. USING and NATURAL hide the two columns that they join behind a third. */
    enum Reach {
        ANY_NAME,
        QUALIFIED_NAME,
        BARE_NAME,
        /** A hidden column: as ANY_NAME, but no star stands for it. */
        NO_STAR,
        /** A row's address, which only UPDATE and DELETE use. */
        NO_NAME,
        /** A column that a view's table has lost. Its name must fail, rather than find some other column. */
        DROPPED
    }

    record Field(
            @Nullable String database,
            String table,
            ResultColumn column,
            RexNode value,
            Reach reach,
            ColumnGuard guard) {
        Field(@Nullable String database, String table, ResultColumn column, RexNode value, Reach reach) {
            this(database, table, column, value, reach, ColumnGuard.NONE);
        }

        /** For a star, MySQL has the number of a refusal of the table. */
        void checkReadByStar() {
            try {
                checkRead();
            } catch (VarveException denied) {
                throw ErrorCode.TABLE_ACCESS_DENIED.error(denied.getMessage(), denied);
            }
        }

        /** Comes before any use of its value. */
        void checkRead() {
            guard.check(column.label());
        }

        boolean isIn(List<String> qualifier) {
            if (reach == Reach.NO_NAME) {
                return false;
            } else if (qualifier.isEmpty()) {
                return reach != Reach.QUALIFIED_NAME;
            }
            boolean anyCase = FromBinder.isSystem(database);
            String alias = qualifier.get(qualifier.size() - 1);
            return reach != Reach.BARE_NAME
                    && (anyCase ? table.equalsIgnoreCase(alias) : table.equals(alias))
                    && (qualifier.size() == 1
                            || (anyCase
                                    ? FromBinder.isSystem(qualifier.get(0))
                                    : qualifier.get(0).equals(database)));
        }

        Field with(RexNode newValue, Reach newReach, boolean padded) {
            ResultColumn result =
                    new ResultColumn(column.label(), Rex.type(newValue), column.nullable() || padded, column.origin());
            return new Field(database, table, result, newValue, newReach, guard);
        }
    }

    record Dependency(ImmutableBitSet from, ImmutableBitSet to) {
        /** What the equalities among a condition's conjuncts imply. */
        static List<Dependency> of(RexNode condition) {
            List<Dependency> found = new ArrayList<>();
            for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
                for (int side = 0; side < 2 && conjunct.isA(SqlKind.EQUALS); side++) {
                    RexNode other = Rex.operand(conjunct, 1 - side);
                    RexNode one = Rex.operand(conjunct, side);
                    RexNode text = Collations.textOf(one);
                    if ((Collations.identity(text).equals(one) ? text : one) instanceof RexInputRef field
                            && Rex.isMovable(other)) {
                        found.add(new Dependency(
                                RelOptUtil.InputFinder.bits(other), ImmutableBitSet.of(field.getIndex())));
                    }
                }
            }
            return found;
        }
    }

    static Relation of(RelNode rel, @Nullable String database, String table, List<ResultColumn> columns) {
        List<Field> fields = IntStream.range(0, columns.size())
                .mapToObj(i -> new Field(database, table, columns.get(i), Claim.field(rel, i), Reach.ANY_NAME))
                .toList();
        return new Relation(rel, fields, List.of());
    }

    static Relation of(BoundQuery query, @Nullable String database, String table, ZoneId zone) {
        List<RexNode> values = query.values(zone);
        List<Field> fields = IntStream.range(0, values.size())
                .mapToObj(i -> new Field(database, table, query.columns().get(i), values.get(i), Reach.ANY_NAME))
                .toList();
        return new Relation(query.rel(), fields, List.of());
    }

    Relation where(RexNode condition) {
        return new Relation(
                BoundQuery.filter(rel, condition),
                fields,
                Stream.concat(dependencies.stream(), Dependency.of(condition).stream())
                        .toList());
    }

    Relation guardedBy(ColumnGuard guard) {
        return new Relation(
                rel,
                fields.stream()
                        .map(field -> new Field(
                                field.database(), field.table(), field.column(), field.value(), field.reach(), guard))
                        .toList(),
                dependencies);
    }

    /** A column that is to be read. */
    Optional<Field> find(Syntax.Name name, String clause) {
        Optional<Field> found = findUnread(name, clause);
        found.ifPresent(Field::checkRead);
        return found;
    }

    Optional<Field> findUnread(Syntax.Name name, String clause) {
        List<Field> found = fields.stream()
                .filter(field -> field.column().label().equalsIgnoreCase(name.column()) && field.isIn(name.qualifier()))
                .toList();
        if (found.size() > 1) {
            throw ErrorCode.AMBIGUOUS_COLUMN.error("Column '" + name + "' in " + clause + " is ambiguous");
        }
        found.forEach(Relation::checkPresent);
        return found.stream().findFirst();
    }

    /** The columns of {@code *} or {@code t.*}. The caller checks those that it reads. */
    List<Field> star(List<String> qualifier) {
        List<Field> found = new ArrayList<>(fields.stream()
                .filter(field -> field.isIn(qualifier) && field.reach() != Reach.NO_STAR)
                .toList());
        if (found.isEmpty()) {
            throw qualifier.isEmpty()
                    ? ErrorCode.NO_TABLES_USED.error("No tables used")
                    : ErrorCode.CANNOT_DROP_TABLE.error("Unknown table '" + String.join(".", qualifier) + "'");
        } else if (!qualifier.isEmpty()) {
            found.sort(Comparator.comparing(field -> RelOptUtil.InputFinder.bits(field.value())));
        }
        found.forEach(Relation::checkPresent);
        return found;
    }

    /** A single table with just these columns, in this order. */
    Relation withColumns(List<String> names, String database, String alias) {
        List<Integer> places = names.stream()
                .map(name -> IntStream.range(0, fields.size())
                        .filter(i -> fields.get(i).column().label().equalsIgnoreCase(name))
                        .findFirst()
                        .orElse(-1))
                .toList();
        RelNode projected = BoundQuery.project(
                rel,
                places.stream()
                        .map(at ->
                                at < 0 ? Rex.NULL : Fields.behind(fields.get(at).value()))
                        .toList(),
                null);
        List<Field> kept = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            int at = places.get(i);
            RexNode moved = RexInputRef.of(i, projected.getRowType());
            kept.add(new Field(
                    database,
                    alias,
                    at < 0
                            ? ResultColumn.of(names.get(i), DataType.NULL)
                            : BoundQuery.labelled(fields.get(at).column(), names.get(i)),
                    at < 0 ? moved : Fields.through(fields.get(at).value(), field -> moved),
                    at < 0 ? Reach.DROPPED : Reach.ANY_NAME));
        }
        return new Relation(
                projected,
                kept,
                dependencies.stream()
                        .filter(key -> places.containsAll(key.from().asList()))
                        .map(key -> new Dependency(
                                ImmutableBitSet.of(key.from().asList().stream()
                                        .map(places::indexOf)
                                        .toList()),
                                ImmutableBitSet.range(kept.size())))
                        .toList());
    }

    private static void checkPresent(Field field) {
        if (field.reach() == Reach.DROPPED) {
            throw ErrorCode.UNKNOWN_COLUMN.error(
                    "Unknown column '" + field.column().label() + "'");
        }
    }
}
