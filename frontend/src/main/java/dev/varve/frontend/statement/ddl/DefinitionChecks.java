package dev.varve.frontend.statement.ddl;

import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.frontend.base.config.PropertyValues;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.job.retention.DynamicRule;
import dev.varve.frontend.job.retention.Rule;
import dev.varve.frontend.job.retention.Rules;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.Objects;

/** The checks of a table's definition that need the planner or the server's limits. */
public record DefinitionChecks(Settings settings, Planner planner) {
    /** Of the CHECKs among some constraints. */
    void checkConditions(List<? extends Constraint> constraints, TableSchema schema, Planning context) {
        for (Constraint constraint : constraints) {
            if (constraint instanceof Constraint.Check check) {
                planner.checkCondition(check, schema, context);
            }
        }
    }

    /** Of its columns' expressions and its retention rules. */
    void checkRules(Table table, Planning context) {
        for (Column column : table.schema().columns()) {
            if (column.isGenerated() || column.defaultValue() instanceof Column.Default.Computed) {
                planner.columnQuery(table.schema(), column, context.now(), context.zone());
            }
            if (column.isGenerated()
                    && table.definition().foreignKeys().stream()
                            .anyMatch(key -> key.columns().contains(column.name()))) {
                throw VarveException.notSupported("a foreign key on the generated column '" + column.name() + "'");
            }
        }
        for (Rule rule : Rules.of(table.definition())) {
            if (rule instanceof DynamicRule dynamic) {
                dynamic.checkLimit(table, settings);
            } else if (rule instanceof Rule.Condition condition) {
                try {
                    condition.expired(table, planner, context);
                } catch (VarveException unfit) {
                    throw PropertyValues.invalid(
                            new TableDefinition.Property(Rules.CONDITION, condition.text()), unfit.getMessage());
                }
            }
        }
    }

    /** A foreign key tells which keys its parent has, and holds up deletes there. */
    static void authorize(TableName child, Constraint constraint, CatalogView view) {
        if (constraint instanceof Constraint.ForeignKey key) {
            view.refusingTemporary()
                    .require(
                            new TableName(
                                    Objects.requireNonNullElse(key.parent().database(), view.databaseOf(child)),
                                    key.parent().name()),
                            Privilege.REFERENCES);
        }
    }
}
