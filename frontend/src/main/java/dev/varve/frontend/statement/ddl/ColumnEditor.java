package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.ColumnFormula;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.Widening;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.client.Warnings;
import dev.varve.frontend.catalog.Planning;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Applies ALTER TABLE's actions on columns, in order. Most need no rewrite: files name columns by id, a rowset that lacks a column
 * reads as its fill value, and readers widen narrower types.
 *
 * <p>Ids are never reused. CREATE TABLE gives ids up to {@link ColumnBuilder#MOST_COLUMNS}, and an added column's id is that plus a
 * schema version that it alone has raised the table to.
 */
final class ColumnEditor {
    private final Table table;
    private final TableSchema schema;
    private final Planning context;
    private final ColumnBuilder builder;
    private final boolean keyDropped;
    private final Warnings warnings;
    private final List<Column> columns;
    private boolean rewrites;
    private int version;

    ColumnEditor(Table table, ColumnBuilder builder, boolean keyDropped, Warnings warnings) {
        this.table = table;
        this.schema = table.schema();
        this.context = builder.context();
        this.builder = builder;
        this.keyDropped = keyDropped;
        this.warnings = warnings;
        this.columns = new ArrayList<>(schema.columns());
        this.version = schema.version();
    }

    /** With a new version. */
    TableSchema result() {
        checkColumns();
        return schema.withColumns(version + 1, columns);
    }

    /** Whether stored rows must be converted or checked. */
    boolean rewrites() {
        return rewrites;
    }

    private void checkColumns() {
        if (columns.isEmpty()) {
            throw ErrorCode.CANNOT_DROP_ALL_COLUMNS.error(
                    "You can't delete all columns with ALTER TABLE; use DROP TABLE instead");
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Column column : columns) {
            if (!names.add(column.name())) {
                throw duplicate(column.name());
            }
        }
        ColumnBuilder.checkNumbered(columns);
        for (Column column : columns) {
            if (column.defaultValue() instanceof Column.Default.Generated generated) {
                checkInputs(column, generated.formula());
            } else if (column.defaultValue() instanceof Column.Default.Computed computed
                    && schema.byId(column.id())
                            .filter(old -> old.defaultValue().equals(computed))
                            .isPresent()) {
                schema.columns().stream()
                        .filter(old -> computed.formula().names(old.name())
                                && named(old.name())
                                        .filter(now -> now.id() == old.id())
                                        .isEmpty())
                        .findFirst()
                        .ifPresent(old -> {
                            throw ErrorCode.COLUMN_IN_DEFAULT.error("Column '" + old.name()
                                    + "' has a default value expression dependency and cannot be dropped or renamed.");
                        });
            }
        }
    }

    /** Its stored values hold only while its expression, and the columns that this names, stay as they were. */
    private void checkInputs(Column column, ColumnFormula formula) {
        boolean same = schema.byId(column.id())
                .filter(old -> old.defaultValue() instanceof Column.Default.Generated earlier
                        && earlier.formula().equals(formula)
                        && old.type().equals(column.type()))
                .isPresent();
        boolean recomputes = !same;
        for (Column old : schema.columns().stream()
                .filter(each -> same && formula.names(each.name()))
                .toList()) {
            Column now = named(old.name())
                    .filter(each -> each.id() == old.id())
                    .orElseThrow(() -> ErrorCode.COLUMN_IN_GENERATED.error(
                            "Column '" + old.name() + "' has a generated column dependency."));
            recomputes |= !now.type().equals(old.type());
        }
        if (recomputes
                && (schema.partitionColumns().contains(column.id())
                        || (schema.keyModel().merges() && schema.identifies(column)))) {
            throw VarveException.notSupported(
                    "changing how the " + role(column).orElseThrow() + " column '" + column.name() + "' is generated");
        }
        rewrites |= recomputes;
    }

    boolean inKey(Column column) {
        return !keyDropped && schema.keyColumns().contains(column.id());
    }

    void apply(Alteration alteration) {
        if (alteration instanceof Alteration.AddColumn add) {
            add(add);
        } else if (alteration instanceof Alteration.DropColumn drop) {
            drop(drop.name(), drop.ifExists());
        } else if (alteration instanceof Alteration.ChangeColumn change) {
            change(change);
        } else if (alteration instanceof Alteration.RenameColumn rename) {
            Column old = column(rename.name());
            Names.check(rename.newName(), "column", ErrorCode.WRONG_COLUMN_NAME);
            replace(old, old.named(rename.newName()), new Alteration.Place(false, null));
        } else if (alteration instanceof Alteration.SetDefault set) {
            Column old = column(set.name());
            if (old.isAutoIncrement() || old.isGenerated()) {
                throw ErrorCode.INVALID_DEFAULT.error("Invalid default value for '" + old.name() + "': it is "
                        + (old.isGenerated() ? "generated" : "AUTO_INCREMENT"));
            }
            columns.set(
                    columns.indexOf(old),
                    old.withDefault(builder.defaultValue(set.value(), old.name(), old.type(), old.nullable())));
        } else if (alteration instanceof Alteration.SetCollation set && set.convert()) {
            List.copyOf(columns)
                    .forEach(old -> columns.set(
                            columns.indexOf(old),
                            changed(old, old.withType(old.type().with(builder.tableCollation())))));
        } else if (alteration instanceof Alteration.SetColumnComment set) {
            Column old = column(set.name());
            columns.set(columns.indexOf(old), old.withComment(set.comment()));
        }
    }

    private void add(Alteration.AddColumn add) {
        if (add.ifNotExists() && named(add.column().name()).isPresent()) {
            warnings.failUnless(true, duplicate(add.column().name()));
            return;
        }
        ColumnBuilder.checkCount(columns.size() + 1);
        Column column = builder.build(ColumnBuilder.MOST_COLUMNS + ++version, add.column(), false);
        boolean undated = column.type().kind().hasDate() && column.lacksDefault();
        if (column.isAutoIncrement()
                || column.isGenerated()
                || column.defaultValue() instanceof Column.Default.Computed
                || (undated && table.partitions().rows() == 0)) {
            rewrites = true;
            insert(column, add.place(), columns.size());
            return;
        }
        Value fill = column.lacksDefault() ? zero(column) : column.defaultAt(context.now(), context.zone());
        if (column.merge() == Column.Merge.SUM
                && !fill.isNull()
                && fill.asDecimal().signum() != 0) {
            throw ErrorCode.INVALID_DEFAULT.error(
                    "Invalid default value for '" + column.name() + "': an added SUM column must start at 0 or NULL");
        }
        insert(column.withFill(fill), add.place(), columns.size());
    }

    /** What MySQL gives the stored rows of a NOT NULL column that has no default. */
    private Value zero(Column column) {
        TypeKind kind = column.type().kind();
        if (kind.hasDate()) {
            throw ErrorCode.BAD_TEMPORAL_VALUE.error("The added column '" + column.name()
                    + "' needs a date as its DEFAULT, since there is no zero date");
        }
        return column.assignment(context.zone())
                .convert(
                        kind.isComposite()
                                ? column.type().declaration().empty(column.type())
                                : kind.isText() || kind.isBinary() ? Value.of("") : Value.of(0),
                        1);
    }

    private void drop(String name, boolean ifExists) {
        Column column = find(name).orElse(null);
        if (column == null) {
            warnings.failUnless(
                    ifExists,
                    ErrorCode.CANNOT_DROP_COLUMN.error("Can't DROP '" + name + "'; check that column/key exists"));
            return;
        }
        role(column).ifPresent(role -> {
            throw VarveException.notSupported("dropping the " + role + " column '" + column.name() + "'");
        });
        columns.remove(column);
    }

    private void change(Alteration.ChangeColumn change) {
        Column old = column(change.name());
        // As in MySQL, a column that this statement adds is not there to be changed.
        if (schema.columns().stream().noneMatch(stored -> stored.id() == old.id())) {
            throw unknown(change.name());
        }
        replace(old, changed(old, builder.build(old.id(), change.column(), inKey(old))), change.place());
    }

    /** The new column, with what readers of the old one's rowsets need to know. */
    private Column changed(Column old, Column next) {
        ColumnBuilder.checkMerge(next);
        ColumnBuilder.checkMembers(next);
        if (!next.type().equals(old.type()) || (next.isAutoIncrement() && !old.isAutoIncrement())) {
            checkNotComputedFrom(old);
        }
        boolean widens = Widening.holds(old.type(), next.type());
        boolean sameForm = widens && Widening.keepsForm(old.type(), next.type());
        boolean mergedBy =
                schema.keyModel().merges() && (inKey(old) || Objects.equals(schema.sequenceColumn(), old.id()));
        boolean numbers = next.isAutoIncrement() && !old.isAutoIncrement();
        if (old.merge() != next.merge()) {
            throw VarveException.notSupported("changing column '" + old.name() + "' to merge by " + next.merge());
        } else if (((!sameForm || numbers) && schema.partitionColumns().contains(old.id()))
                || (mergedBy && (!widens || numbers || old.comparedBy() != next.comparedBy()))) {
            throw VarveException.notSupported("changing the " + role(old).orElseThrow() + " column '" + old.name()
                    + "' from " + old.type().sql() + " to " + next.type().sql()
                    + " in a way that could move or merge rows; copy them to a new table, and use REPLACE WITH TABLE");
        }
        if (!widens || numbers || (old.nullable() && !next.nullable())) {
            rewrites = true;
            return next.withFill(convertedFill(old, next));
        }
        return next.withFill(Widening.of(old.fill(), next.type()))
                .withWidenedAt(sameForm ? old.widenedAt() : ++version);
    }

    /** After a rewrite, only a load that began before the column was added lacks it. NULL if the value does not fit. */
    private Value convertedFill(Column old, Column next) {
        try {
            return next.assignment(context.zone()).convert(old.fill(), old.type(), 1);
        } catch (VarveException unfit) {
            return Value.NULL;
        }
    }

    /** What the table's layout uses a column for, if anything. */
    private Optional<String> role(Column column) {
        int id = column.id();
        return Optional.ofNullable(
                schema.partitionColumns().contains(id)
                        ? "partition"
                        : inKey(column)
                                ? "key"
                                : Objects.equals(schema.sequenceColumn(), id)
                                        ? "sequence"
                                        : schema.hashColumns().contains(id)
                                                ? "distribution"
                                                : table.definition().orderBy()
                                                                && schema.sortColumns()
                                                                        .contains(id)
                                                        ? "ORDER BY"
                                                        : null);
    }

    private void replace(Column old, Column next, Alteration.Place place) {
        if (!next.name().equals(old.name())) {
            checkNotComputedFrom(old);
        }
        if (schema.hides(old)) {
            throw VarveException.notSupported("changing the hidden column " + old.name());
        }
        int position = columns.indexOf(old);
        columns.remove(position);
        insert(next, place, position);
    }

    private void insert(Column column, Alteration.Place place, int otherwise) {

        String after = place.after();
        columns.add(
                place.first()
                        ? 0
                        : after != null
                                ? columns.indexOf(named(after).orElseThrow(() -> unknown(after))) + 1
                                : otherwise,
                column);
    }

    /** An action names a column as the table did before the statement, so that two can exchange names. */
    private Optional<Column> find(String name) {
        return formerly(name).or(() -> named(name));
    }

    Optional<Column> formerly(String name) {
        return schema.find(name).flatMap(old -> columns.stream()
                .filter(column -> column.id() == old.id())
                .findFirst());
    }

    private Optional<Column> named(String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    private Column column(String name) {
        return find(name).orElseThrow(() -> unknown(name));
    }

    private VarveException unknown(String name) {
        return ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in '" + table.name() + "'");
    }

    private static VarveException duplicate(String name) {
        return ErrorCode.DUPLICATE_COLUMN.error("Duplicate column name '" + name + "'");
    }

    private void checkNotComputedFrom(Column column) {
        if (!schema.partitionExpressions().isEmpty()
                && schema.partitionColumns().contains(column.id())) {
            throw VarveException.notSupported("changing the name or type of '" + column.name()
                    + "', which the table's partition expressions read");
        }
    }
}
