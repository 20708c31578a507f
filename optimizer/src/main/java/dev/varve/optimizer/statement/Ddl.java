package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements that change the catalog. */
public sealed interface Ddl extends Statement
        permits CreateTable,
                Materializing,
                Repair,
                AccountStatement,
                Undoing,
                Repartition,
                Ddl.CreateDatabase,
                Ddl.AlterDatabase,
                Ddl.DropDatabase,
                Ddl.CreateTableLike,
                Ddl.DropTable,
                Ddl.Truncate,
                Ddl.AddPartitions,
                Ddl.DropPartition,
                Ddl.SetProperties,
                Ddl.AlterTable,
                Ddl.RenameTables,
                Ddl.CreateView,
                Ddl.DropView {
    record CreateDatabase(String name, boolean ifNotExists, TextOptions text) implements Ddl {}

    /** With no name, of the current database. */
    record AlterDatabase(@Nullable String name, TextOptions text) implements Ddl {}

    record DropDatabase(String name, boolean ifExists, boolean force) implements Ddl {}

    record CreateTableLike(TableName table, boolean ifNotExists, TableName source) implements Ddl {}

    record DropTable(List<TableName> tables, boolean ifExists, boolean force) implements Ddl {}

    record Truncate(TableName table, List<String> partitions) implements Ddl {}

    record AddPartitions(TableName table, List<PartitionSpec> partitions) implements Ddl {}

    record DropPartition(TableName table, List<String> partitions, boolean ifExists, boolean force) implements Ddl {}

    record SetProperties(TableName table, List<Property> properties) implements Ddl {}

    record AlterTable(TableName table, List<Alteration> alterations) implements Ddl {}

    record RenameTables(List<Rename> renames) implements Ddl {}

    record Rename(TableName from, TableName to) {}

    /**
     * CREATE VIEW and ALTER VIEW.
     *
     * @param definer null if none is named: the current account, or for ALTER the view's own
     * @param security null if none is named: DEFINER, or for ALTER the view's own
     */
    record CreateView(
            TableName view,
            IfExists ifExists,
            List<String> columns,
            String sql,
            @Nullable AccountName definer,
            @Nullable Security security)
            implements Ddl {
        public enum Security {
            DEFINER,
            INVOKER
        }

        /** With the security of the view that it alters, unless it names its own. */
        public CreateView orSecurity(Security kept) {
            return new CreateView(view, ifExists, columns, sql, definer, security == null ? kept : security);
        }

        public enum IfExists {
            FAIL,
            KEEP,
            REPLACE,
            /** As REPLACE, and it must exist. */
            ALTER
        }
    }

    record DropView(List<TableName> views, boolean ifExists) implements Ddl {}

    /** CHARACTER SET and COLLATE, where written. */
    record TextOptions(@Nullable String charset, @Nullable String collation) {
        /** In place of a collation, a column's BINARY: the one of its character set that weighs bytes. */
        public static final String BINARY = "_bin";
    }
}
