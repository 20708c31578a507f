package dev.varve.optimizer.render;

import dev.varve.api.query.Fragment;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.rex.StatementClock;
import java.util.List;

/** SQL that still lacks its clock values, and the inputs that it names. */
public record RenderedQuery(String sql, List<Source> sources, List<DataType> types) {
    public Fragment fragment(PlanContext context, List<Fragment.Input> inputs) {
        return new Fragment(StatementClock.fill(sql, context.now(), context.zone()), inputs, types);
    }
}
