package dev.varve.optimizer.render;

import dev.varve.api.query.Fragment;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.rel.Summary;
import dev.varve.optimizer.rel.TableAccess;
import java.util.List;

/** An input of a rendered query, before a snapshot says which rowsets or values it stands for. */
public sealed interface Source {
    record TableRead(String name, TableAccess access, List<Integer> columnIds, boolean divided) implements Source {}

    /** The rows that a query gives for all the shares of its divided read. */
    record Gathered(String name, RenderedQuery part) implements Source {}

    record FromTotals(String name, TableAccess access, List<Summary.Measure> measures, List<DataType> types)
            implements Source {}

    record Given(Fragment.ConstantRows rows) implements Source {}
}
