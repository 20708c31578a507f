package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.job.retention.Rules;
import dev.varve.frontend.write.constraint.ConstraintCheck;
import dev.varve.frontend.write.constraint.ConstraintText;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Relationship;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the definitions at both ends of each foreign key fit for it, inside one commit. A fault that a key already had, as one
 * that was stored unchecked may, stops no other change.
 *
 * @param checked whether {@code foreign_key_checks} is on. If not, a parent may be missing, or lack a unique key
 */
record ForeignKeys(CatalogEditor editor, boolean checked) {
    /** Fails if a table, as it now is, has given a foreign key from it or to it a new fault. */
    void keepSound(CatalogSnapshot before, Table handle) {
        for (Relationship relationship : around(editor.snapshot(), editor.current(handle))) {
            Table child = relationship.child();
            Optional<Relationship> earlier = before
                    .follow(child.id(), child.database(), child.name())
                    .or(() -> before.findTable(child.database(), child.name()))
                    .stream()
                    .flatMap(table -> Relationship.from(before, table).stream())
                    .filter(old -> old.key().name().equals(relationship.key().name())
                            && old.parent().isPresent() == relationship.parent().isPresent())
                    .findFirst();
            if (earlier.flatMap(old -> fault(old, true)).isEmpty()) {
                fault(relationship, earlier.isPresent()).ifPresent(fault -> {
                    throw fault;
                });
            }
        }
    }

    static List<Relationship> around(CatalogSnapshot snapshot, Table table) {
        return Stream.concat(
                        Relationship.from(snapshot, table).stream(),
                        Relationship.to(snapshot, table).stream()
                                .filter(relationship -> !relationship.isWithinOneTable()))
                .toList();
    }

    /** What the rows of both ends must be shown to meet, after a table has come in place of another or back from the bin. */
    List<ConstraintCheck.Proof> proofs(Table handle) {
        return !checked
                ? List.of()
                : around(editor.snapshot(), editor.current(handle)).stream()
                        .map(relationship -> new ConstraintCheck.Proof(relationship.child(), relationship.key()))
                        .toList();
    }

    /** Gives a table a new name, which the foreign keys that refer to it follow. */
    void rename(Table handle, String database, String name) {
        List<Relationship> resolved = around(editor.snapshot(), editor.current(handle)).stream()
                .filter(relationship -> relationship.parent().isPresent())
                .toList();
        TableRollups.follow(editor.current(handle), database, name, editor);
        editor.rename(handle, database, name);
        for (Relationship relationship : resolved) {
            Table parent = editor.current(relationship.parent().orElseThrow());
            boolean beside = parent.database()
                    .equals(editor.current(relationship.child()).database());
            replace(
                    relationship,
                    relationship
                            .key()
                            .to(
                                    new TableName(beside ? null : parent.database(), parent.name()),
                                    relationship.key().parentColumns()));
        }
    }

    /** Makes a table's foreign keys to itself follow, where it has come back under another name than it had. */
    static void followOwnName(CatalogEditor editor, Table table, String former) {
        TableDefinition definition = table.definition();
        editor.redefine(
                table,
                definition.withConstraints(definition.constraints().stream()
                        .map(rule -> rule instanceof Constraint.ForeignKey key
                                        && key.parent().name().equals(former)
                                        && Objects.requireNonNullElse(
                                                        key.parent().database(), table.database())
                                                .equals(table.database())
                                ? key.to(new TableName(key.parent().database(), table.name()), key.parentColumns())
                                : rule)
                        .toList()));
    }

    /** Makes the foreign keys of other tables follow the new names of a table's columns. */
    void followColumns(CatalogSnapshot before, Table old, TableSchema now) {
        for (Relationship relationship : Relationship.to(before, old)) {
            if (relationship.isResolved() && !relationship.isWithinOneTable()) {
                replace(relationship, relationship.key().to(relationship.key().parent(), renamed(relationship, now)));
            }
        }
    }

    /** The parent's columns in a later schema, where they must still be. */
    static List<String> renamed(Relationship relationship, TableSchema now) {
        return relationship.parentColumns().stream()
                .map(was -> now.columns().stream()
                        .filter(column -> column.id() == was.id())
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.COLUMN_IS_REFERENCED.error(
                                "Cannot drop column '" + was.name() + "': needed in a foreign key constraint '"
                                        + relationship.key().name() + "' of table '"
                                        + relationship.child().name() + "'"))
                        .name())
                .toList();
    }

    /** Fails if a table that stays refers to one of some that have just been dropped. */
    void checkDropped(Collection<Table> dropped) {
        for (Table table : checked ? dropped : List.<Table>of()) {
            for (Relationship relationship : Relationship.to(editor.snapshot(), table)) {
                throw ErrorCode.DROP_REFERENCED.error(
                        "Cannot drop table '" + table.name() + "' referenced by a foreign key constraint '"
                                + relationship.key().name() + "' on table '"
                                + relationship.child().name() + "'.");
            }
        }
    }

    void checkTruncated(Table table) {
        for (Relationship relationship : Relationship.to(editor.snapshot(), table)) {
            if (checked && !relationship.isWithinOneTable()) {
                throw ErrorCode.TRUNCATE_REFERENCED.error(
                        "Cannot truncate a table referenced in a foreign key constraint "
                                + ConstraintText.describe(relationship));
            }
        }
    }

    private void replace(Relationship relationship, Constraint.ForeignKey key) {
        TableDefinition definition = editor.current(relationship.child()).definition();
        if (!key.equals(relationship.key())) {
            editor.redefine(
                    relationship.child(),
                    definition.withConstraints(definition.constraints().stream()
                            .map(rule -> rule.equals(relationship.key()) ? key : rule)
                            .toList()));
        }
    }

    /** {@code stood} says that the key was there before the statement. */
    private Optional<VarveException> fault(Relationship relationship, boolean stood) {
        Constraint.ForeignKey key = relationship.key();
        Table parent = relationship.parent().orElse(null);
        Optional<VarveException> own = relationship.childColumns().stream()
                .flatMap(column -> faultOfAction(relationship, column).stream())
                .findFirst();
        if (own.isPresent() || parent == null) {
            return own.or(() -> Optional.of(ErrorCode.UNKNOWN_PARENT_TABLE.error("Failed to open the referenced table '"
                            + key.parent().name() + "'"))
                    .filter(missing -> checked));
        }
        String where = " for constraint '" + key.name() + "' in the referenced table '" + parent.name() + "'";
        for (int i = 0; i < key.columns().size(); i++) {
            Column theirs = parent.schema().find(key.parentColumns().get(i)).orElse(null);
            if (theirs == null) {
                return Optional.of(ErrorCode.UNKNOWN_PARENT_COLUMN.error(
                        "Failed to add the foreign key constraint. Missing column '"
                                + key.parentColumns().get(i) + "'" + where));
            } else if (!areAlike(relationship.childColumns().get(i).type(), theirs.type())) {
                return Optional.of(ErrorCode.FOREIGN_KEY_TYPES.error(
                        "Referencing column '" + key.columns().get(i) + "' and referenced column '" + theirs.name()
                                + "' in foreign key constraint '" + key.name() + "' are incompatible."));
            }
        }
        Set<Integer> referenced =
                relationship.parentColumns().stream().map(Column::id).collect(Collectors.toSet());
        if (checked
                && parent.definition().uniqueKeys().stream()
                        .noneMatch(unique -> referenced.containsAll(unique.columns()))) {
            return Optional.of(
                    stood
                            ? ErrorCode.KEY_IN_FOREIGN_KEY.error("Cannot drop the key: needed" + where)
                            : ErrorCode.PARENT_NOT_UNIQUE.error(
                                    "Failed to add the foreign key constraint. Missing unique key" + where));
        }
        return Rules.expires(parent.definition())
                ? Optional.of(VarveException.notSupported(
                        "a foreign key to a table whose partitions or rows expire: '" + key.name() + "' of table '"
                                + relationship.child().name() + "' refers to '" + parent.name() + "'"))
                : Optional.empty();
    }

    private static Optional<VarveException> faultOfAction(Relationship relationship, Column column) {
        Constraint.ForeignKey key = relationship.key();
        TableSchema schema = relationship.child().schema();
        boolean setsNull = key.onDelete() == Constraint.Action.SET_NULL || key.onUpdate() == Constraint.Action.SET_NULL;
        if (setsNull && !column.nullable()) {
            return Optional.of(ErrorCode.SET_NULL_OF_NOT_NULL.error("Column '" + column.name()
                    + "' cannot be NOT NULL: needed in a foreign key constraint '" + key.name() + "' SET NULL"));
        }
        return (setsNull || key.onUpdate() == Constraint.Action.CASCADE)
                        && schema.keyModel().merges()
                        && schema.keyColumns().contains(column.id())
                ? Optional.of(VarveException.notSupported("a foreign key whose action would update the key column '"
                        + column.name() + "' of a " + schema.keyModel() + " KEY table"))
                : Optional.empty();
    }

    /** Strings may differ in length. Without checks their collations may too, so that tables can be converted one by one. */
    private boolean areAlike(DataType own, DataType theirs) {
        if (own.kind().isText() || own.kind().isBinary()) {
            return own.kind().isText()
                    ? theirs.kind().isText() && (!checked || own.collation() == theirs.collation())
                    : theirs.kind().isBinary();
        }
        return !own.kind().isComposite()
                && (own.kind() == theirs.kind()
                        || (own.kind().isInteger() && theirs.kind().isInteger() && own.bits() == theirs.bits()))
                && own.unsigned() == theirs.unsigned()
                && own.scale() == theirs.scale();
    }
}
