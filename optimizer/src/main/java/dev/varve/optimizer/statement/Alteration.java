package dev.varve.optimizer.statement;

import dev.varve.api.table.Column;
import org.jspecify.annotations.Nullable;

/** One action of an ALTER TABLE that changes the table's columns, comment or name. */
public sealed interface Alteration {
    /** FIRST, AFTER a column, or neither. */
    record Place(boolean first, @Nullable String after) {}

    record AddColumn(CreateTable.ColumnSpec column, Place place) implements Alteration {}

    record DropColumn(String name) implements Alteration {}

    record RenameColumn(String name, String newName) implements Alteration {}

    /** CHANGE and MODIFY. */
    record ChangeColumn(String name, CreateTable.ColumnSpec column, Place place) implements Alteration {}

    record SetDefault(String name, Column.Default value) implements Alteration {}

    record SetComment(String comment) implements Alteration {}

    record RenameTo(TableName name) implements Alteration {}
}
