package dev.varve.frontend.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.frontend.catalog.Names;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableDefinition.Index;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.statement.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Applies ALTER TABLE's actions to a definition, in order. None rewrites a file: files name columns by id, a rowset that
 * lacks a column reads as its fill value, and a type may only change to one that holds the stored values as they are.
 *
 * <p>Ids are never reused. CREATE TABLE gives ids up to {@link ColumnBuilder#MOST_COLUMNS}, and an added column's id is that
 * plus a schema version that it alone has raised the table to.
 */
final class DefinitionEditor {
    private final Table table;
    private final TableSchema schema;
    private final StatementContext context;
    private final ColumnBuilder builder;
    private final List<Column> columns;

    private String comment;
    private int version;

    DefinitionEditor(Table table, StatementContext context, Consumer<String> warnings) {
        this.table = table;
        this.schema = table.schema();
        this.context = context;
        this.builder =
                new ColumnBuilder(schema.keyModel(), table.definition().partitioning(), context.zone(), warnings);
        this.columns = new ArrayList<>(schema.columns());

        this.comment = table.definition().comment();
        this.version = schema.version();
    }

    TableDefinition apply(List<Alteration> alterations) {
        alterations.forEach(this::apply);
        if (columns.isEmpty()) {
            throw ErrorCode.CANNOT_DROP_ALL_COLUMNS.error(
                    "You can't delete all columns with ALTER TABLE; use DROP TABLE instead");
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Column column : columns) {
            if (!names.add(column.name())) {
                throw ErrorCode.DUPLICATE_COLUMN.error("Duplicate column name '" + column.name() + "'");
            }
        }
        TableSchema next = columns.equals(schema.columns()) ? schema : schema.withColumns(version + 1, columns);
        TableDefinition old = table.definition();
        Integer sequence = schema.sequenceColumn();
        List<Property> properties = old.properties().stream()
                .map(property -> sequence != null && property.name().equalsIgnoreCase(TableProperties.SEQUENCE_COLUMN)
                        ? new Property(property.name(), next.column(sequence).name())
                        : property)
                .toList();
        return new TableDefinition(
                next,
                old.partitioning(),
                old.keyClause(),
                old.distribution(),
                old.orderBy(),
                indexes(),
                properties,
                comment);
    }

    private void apply(Alteration alteration) {
        if (alteration instanceof Alteration.AddColumn add) {
            add(add);
        } else if (alteration instanceof Alteration.DropColumn drop) {
            drop(drop.name());
        } else if (alteration instanceof Alteration.ChangeColumn change) {
            change(change);
        } else if (alteration instanceof Alteration.RenameColumn rename) {
            Column old = column(rename.name());
            Names.check(rename.newName(), "column", ErrorCode.WRONG_COLUMN_NAME);
            replace(old, old.named(rename.newName()), new Alteration.Place(false, null));
        } else if (alteration instanceof Alteration.SetDefault set) {
            Column old = column(set.name());
            columns.set(
                    columns.indexOf(old),
                    old.withDefault(builder.defaultValue(set.value(), old.name(), old.type(), old.nullable())));
        } else if (alteration instanceof Alteration.SetComment set) {
            comment = set.comment();
        }
    }

    private void add(Alteration.AddColumn add) {
        ColumnBuilder.checkCount(columns.size() + 1);
        Column column = builder.build(ColumnBuilder.MOST_COLUMNS + ++version, add.column(), false);
        Value fill = column.nullable() || !(column.defaultValue() instanceof Column.Default.None)
                ? column.defaultAt(context.now(), context.zone())
                : zero(column);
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
                    + "' is NOT NULL and needs a DEFAULT, since there is no zero date");
        }
        return column.assignment(context.zone())
                .convert(
                        kind == TypeKind.JSON
                                ? Value.of("null")
                                : kind.isText() || kind.isBinary() ? Value.of("") : Value.of(0),
                        1);
    }

    private void drop(String name) {
        Column column = find(name)
                .orElseThrow(() ->
                        ErrorCode.CANNOT_DROP_COLUMN.error("Can't DROP '" + name + "'; check that column/key exists"));
        role(column).ifPresent(role -> {
            throw VarveException.notSupported("dropping the " + role + " column '" + column.name() + "'");
        });
        columns.remove(column);
    }

    private void change(Alteration.ChangeColumn change) {
        Column old = column(change.name());
        Column next = builder.build(
                        old.id(), change.column(), schema.keyColumns().contains(old.id()))
                .withFill(old.fill());
        String what = !widens(old.type(), next.type())
                ? "from " + old.type().sql() + " to " + next.type().sql()
                : old.nullable() && !next.nullable()
                        ? "to NOT NULL"
                        : old.merge() != next.merge() ? "to merge by " + next.merge() : null;
        if (what != null) {
            throw VarveException.notSupported("changing column '" + old.name() + "' " + what);
        }
        role(old)
                .filter(role -> !old.type().equals(next.type()) || old.nullable() != next.nullable())
                .ifPresent(role -> {
                    throw VarveException.notSupported(
                            "changing the type or nullability of the " + role + " column '" + old.name() + "'");
                });
        replace(old, next, change.place());
    }

    private static boolean widens(DataType from, DataType to) {
        if (from.equals(to)) {
            return true;
        } else if (from.kind().isInteger() && to.kind().isInteger()) {
            boolean heldAsLong = to.bits() < Long.SIZE || (to.bits() == Long.SIZE && !to.unsigned());
            return heldAsLong
                    && (from.unsigned() == to.unsigned()
                            ? to.bits() >= from.bits()
                            : from.unsigned() && to.bits() > from.bits());
        }
        return switch (to.kind()) {
            case TEXT -> from.kind().isText();
            case BLOB -> from.kind().isBinary();
            case VARCHAR ->
                (from.kind() == TypeKind.CHAR || from.kind() == TypeKind.VARCHAR) && to.length() >= from.length();
            case CHAR, VARBINARY, DECIMAL ->
                from.kind() == to.kind()
                        && to.length() >= from.length()
                        && to.scale() == from.scale()
                        && (from.unsigned() || !to.unsigned());
            case DATETIME, TIMESTAMP, TIME -> from.kind() == to.kind() && to.scale() >= from.scale();
            default -> false;
        };
    }

    /** What the table's layout uses a column for, if anything. */
    private Optional<String> role(Column column) {
        int id = column.id();
        return Optional.ofNullable(
                schema.partitionColumns().contains(id)
                        ? "partition"
                        : schema.keyColumns().contains(id)
                                ? "key"
                                : Objects.equals(schema.sequenceColumn(), id)
                                        ? "sequence"
                                        : schema.hashColumns().contains(id)
                                                ? "distribution"
                                                : schema.sortColumns().contains(id) ? "ORDER BY" : null);
    }

    private void replace(Column old, Column next, Alteration.Place place) {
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

    /** An index that loses its last column goes with it. */
    private List<Index> indexes() {
        return table.definition().indexes().stream()
                .map(index -> new Index(
                        index.name(),
                        index.columns().stream()
                                .flatMap(name -> formerly(name).stream())
                                .map(Column::name)
                                .toList(),
                        index.using(),
                        index.properties(),
                        index.comment()))
                .filter(index -> !index.columns().isEmpty())
                .toList();
    }

    /** An action names a column as the table did before the statement, so that two can exchange names. */
    private Optional<Column> find(String name) {
        return formerly(name).or(() -> named(name));
    }

    private Optional<Column> formerly(String name) {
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
}
