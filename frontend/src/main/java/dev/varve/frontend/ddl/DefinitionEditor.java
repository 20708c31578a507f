package dev.varve.frontend.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Collation;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.Widening;
import dev.varve.frontend.catalog.Names;
import dev.varve.frontend.config.Charsets;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.statement.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Applies ALTER TABLE's actions to a definition: those that drop keys, those on columns in order, then those that add keys.
 * Most need no rewrite: files name columns by id, a rowset that lacks a column reads as its fill value, and readers widen narrower types.
 *
 * <p>Ids are never reused. CREATE TABLE gives ids up to {@link ColumnBuilder#MOST_COLUMNS}, and an added column's id is that
 * plus a schema version that it alone has raised the table to.
 */
final class DefinitionEditor {
    /** {@code rewrites} says that stored rows must be converted or checked before they fit the definition. */
    record Altered(TableDefinition definition, boolean rewrites) {}

    private final Table table;
    private final TableSchema schema;
    private final StatementContext context;
    private final Consumer<String> warnings;
    private final Constraints constraints;
    private final List<Column> columns;
    private Collation collation;
    private boolean keyDropped;
    private boolean rewrites;
    private String comment;
    private int version;

    DefinitionEditor(Table table, StatementContext context, Consumer<String> warnings) {
        TableDefinition old = table.definition();
        this.table = table;
        this.schema = table.schema();
        this.context = context;
        this.warnings = warnings;
        this.constraints = new Constraints(table.name(), old.indexes(), old.constraints(), warnings);
        this.columns = new ArrayList<>(schema.columns());
        this.collation = old.collation();
        this.comment = old.comment();
        this.version = schema.version();
    }

    Altered apply(List<Alteration> alterations) {
        alterations.forEach(this::applyFirst);
        alterations.forEach(this::apply);
        checkColumns();
        constraints.follow(name -> formerly(name).map(Column::name));
        TableSchema next = schema.withColumns(version + 1, columns);
        next = keyDropped ? withPrimaryKey(next, List.of()) : next;
        for (Alteration alteration : alterations) {
            if (alteration instanceof Alteration.AddPrimaryKey add) {
                next = addPrimaryKey(next, add.columns());
            }
        }
        for (Alteration alteration : alterations) {
            if (alteration instanceof Alteration.AddIndex add
                    && !(add.ifNotExists() && constraints.hasKey(add.index().name()))) {
                constraints.add(add.index(), next);
            } else if (alteration instanceof Alteration.AddConstraint add) {
                constraints.add(add.constraint(), next);
            }
        }
        TableDefinition definition = definition(next);
        rewrites |= !comparisons(table.definition()).containsAll(comparisons(definition));
        if (!rewrites && next.withColumns(schema.version(), next.columns()).equals(schema)) {
            definition = definition.with(schema);
        }
        for (Alteration alteration : alterations) {
            if (alteration instanceof Alteration.SetNextNumber set) {
                definition = definition.numberingFrom(
                        Math.max(set.number(), rewrites ? 1 : definition.numberAfter(rowsets())));
            }
        }
        return new Altered(definition, rewrites);
    }

    private List<Rowset> rowsets() {
        return table.partitions().stored().stream()
                .flatMap(partition -> partition.rowsets().stream())
                .toList();
    }

    /** For each unique key, how it compares each of its columns, by id. */
    private static List<Map<Integer, Collation>> comparisons(TableDefinition definition) {
        return definition.uniqueKeys().stream()
                .map(key -> Constraints.keyColumns(
                                definition.schema().columns(key.columns()).stream()
                                        .map(Column::name)
                                        .toList(),
                                definition.schema())
                        .stream()
                        .collect(Collectors.toMap(Column::id, DefinitionEditor::comparedBy)))
                .toList();
    }

    private static Collation comparedBy(Column column) {
        return column.isCollated() ? column.type().collation() : Collation.BYTES;
    }

    private void checkColumns() {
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
        ColumnBuilder.checkNumbered(columns);
    }

    private TableDefinition definition(TableSchema next) {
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
                !next.keyColumns().isEmpty(),
                old.distribution(),
                old.orderBy(),
                constraints.indexes(),
                properties,
                comment,
                constraints.constraints(),
                collation,
                old.nextNumber());
    }

    private void applyFirst(Alteration alteration) {
        if (alteration instanceof Alteration.DropKey drop) {
            constraints.drop(drop);
        } else if (alteration instanceof Alteration.RenameIndex rename) {
            constraints.rename(rename);
        } else if (alteration instanceof Alteration.Ignored ignored) {
            warnings.accept(ignored.warning());
        } else if (alteration instanceof Alteration.DropPrimaryKey) {
            if (schema.keyModel().merges()) {
                throw VarveException.notSupported("dropping the key of a " + schema.keyModel() + " KEY table");
            } else if (schema.keyModel() != KeyModel.CHECKED || keyDropped) {
                throw Constraints.cannotDrop(TableSchema.PRIMARY);
            }
            keyDropped = true;
        } else if (alteration instanceof Alteration.SetCollation set) {
            collation = Charsets.declared(set.text(), collation, warnings);
            for (Column old : set.convert() ? List.copyOf(columns) : List.<Column>of()) {
                columns.set(
                        columns.indexOf(old),
                        changed(old, old.withType(old.type().with(collation))));
            }
        } else if (alteration instanceof Alteration.SetEngine set) {
            DefinitionBuilder.checkEngine(set.engine(), warnings);
        }
    }

    private TableSchema addPrimaryKey(TableSchema keyless, List<String> names) {
        if (schema.keyModel() != KeyModel.CHECKED && !schema.keyColumns().isEmpty()) {
            // Doris and StarRocks write KEY after a column to say that it is one of the key's.
            if (names.size() == 1
                    && keyless.find(names.get(0)).filter(this::inKey).isPresent()) {
                return keyless;
            }
            throw VarveException.notSupported("changing the key of a " + schema.keyModel()
                    + " KEY table; copy the rows to a new table, and use REPLACE WITH TABLE");
        } else if (!keyless.keyColumns().isEmpty()) {
            throw ErrorCode.MULTIPLE_PRIMARY_KEYS.error(
                    "Multiple primary key defined for table '" + table.name() + "'");
        }
        List<Column> key = Constraints.keyColumns(names, keyless);
        DefinitionBuilder.requireInKey(keyless.columns(keyless.partitionColumns()), key, "partition");
        DefinitionBuilder.requireInKey(keyless.columns(keyless.hashColumns()), key, "distribution");
        // Readers may count on the writer of each rowset having checked this key.
        rewrites = true;
        return withPrimaryKey(
                keyless.withColumns(
                        keyless.version(),
                        keyless.columns().stream()
                                .map(column -> key.contains(column) ? column.notNull() : column)
                                .toList()),
                key.stream().map(Column::id).toList());
    }

    private TableSchema withPrimaryKey(TableSchema base, List<Integer> key) {
        return new TableSchema(
                base.version(),
                base.columns(),
                key.isEmpty() ? KeyModel.DUPLICATE : KeyModel.CHECKED,
                key,
                null,
                table.definition().orderBy() ? base.sortColumns() : key,
                base.partitionColumns(),
                base.hashColumns(),
                base.compression());
    }

    private ColumnBuilder builder() {
        return new ColumnBuilder(schema.keyModel(), table.definition().partitioning(), collation, context, warnings);
    }

    private boolean inKey(Column column) {
        return !keyDropped && schema.keyColumns().contains(column.id());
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
            if (old.isAutoIncrement()) {
                throw ErrorCode.INVALID_DEFAULT.error(
                        "Invalid default value for '" + old.name() + "': it is AUTO_INCREMENT");
            }
            columns.set(
                    columns.indexOf(old),
                    old.withDefault(builder().defaultValue(set.value(), old.name(), old.type(), old.nullable())));
        } else if (alteration instanceof Alteration.SetComment set) {
            comment = set.comment();
        } else if (alteration instanceof Alteration.SetColumnComment set) {
            Column old = column(set.name());
            columns.set(columns.indexOf(old), old.withComment(set.comment()));
        }
    }

    private void add(Alteration.AddColumn add) {
        ColumnBuilder.checkCount(columns.size() + 1);
        Column column = builder().build(ColumnBuilder.MOST_COLUMNS + ++version, add.column(), false);
        boolean undated = column.type().kind().hasDate() && column.lacksDefault();
        if (column.isAutoIncrement() || (undated && rowsets().isEmpty())) {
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
        replace(old, changed(old, builder().build(old.id(), change.column(), inKey(old))), change.place());
    }

    /** The new column, with what readers of the old one's rowsets need to know. */
    private Column changed(Column old, Column next) {
        ColumnBuilder.checkMerge(next);
        boolean widens = Widening.holds(old.type(), next.type());
        boolean sameForm = widens && Widening.keepsForm(old.type(), next.type());
        boolean mergedBy =
                schema.keyModel().merges() && (inKey(old) || Objects.equals(schema.sequenceColumn(), old.id()));
        boolean numbers = next.isAutoIncrement() && !old.isAutoIncrement();
        if (old.merge() != next.merge()) {
            throw VarveException.notSupported("changing column '" + old.name() + "' to merge by " + next.merge());
        } else if (((!sameForm || numbers) && schema.partitionColumns().contains(old.id()))
                || (mergedBy && (!widens || numbers || comparedBy(old) != comparedBy(next)))) {
            throw VarveException.notSupported("changing the " + role(old).orElseThrow() + " column '" + old.name()
                    + "' from " + old.type().sql() + " to " + next.type().sql()
                    + " in a way that could move or merge rows; copy them to a new table, and use REPLACE WITH TABLE");
        }
        if (!widens || numbers || (old.nullable() && !next.nullable())) {
            rewrites = true;
            return next;
        }
        return next.withFill(Widening.of(old.fill(), next.type()))
                .withWidenedAt(sameForm ? old.widenedAt() : ++version);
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
