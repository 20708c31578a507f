package dev.varve.optimizer.plan;

import dev.varve.api.query.Fragment;
import dev.varve.api.table.Rowset;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.render.RenderedQuery;
import dev.varve.optimizer.render.Source;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.split.Shares;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes fragments of rendered queries for one execution, with the rowsets and totals of its snapshot. */
final class Fragments {
    private final PlanContext context;
    private final Pruner pruner;

    Fragments(PlanContext context, Pruner pruner) {
        this.context = context;
        this.pruner = pruner;
    }

    /** A query that reads all its tables whole, and asks {@code nodes} for whatever it gathers. */
    Fragment whole(RenderedQuery query, List<Integer> nodes) {
        return query.fragment(
                context,
                query.sources().stream().map(source -> input(source, nodes)).toList());
    }

    /** A fragment for each share of the query's divided scan. */
    List<Fragment> shares(RenderedQuery part, int most) {
        Fragment whole = whole(part, List.of());
        int position = part.sources().indexOf(part.dividedRead().orElseThrow());
        Fragment.TableScan scan = (Fragment.TableScan) whole.inputs().get(position);
        return Shares.of(scan.schema(), scan.partitions(), most).stream()
                .map(share -> {
                    List<Fragment.Input> inputs = new ArrayList<>(whole.inputs());
                    inputs.set(position, new Fragment.TableScan(scan.name(), scan.schema(), scan.columnIds(), share));
                    return new Fragment(whole.sql(), inputs, whole.outputTypes());
                })
                .toList();
    }

    private Fragment.Input input(Source source, List<Integer> nodes) {
        if (source instanceof Source.TableRead read) {
            List<List<Rowset>> rowsets = pruner.select(read.access()).rowsets().stream()
                    .filter(partition -> !partition.isEmpty())
                    .toList();
            return new Fragment.TableScan(read.name(), read.access().schema(), read.columnIds(), rowsets);
        } else if (source instanceof Source.FromTotals totals) {
            List<Partition> partitions = pruner.select(totals.access()).partitions();
            return new Fragment.ConstantRows(
                    totals.name(),
                    totals.types(),
                    List.of(totals.measures().stream()
                            .map(measure -> measure.over(partitions))
                            .toList()));
        } else if (source instanceof Source.Gathered gathered) {
            List<Fragment> shares = shares(gathered.part(), nodes.size());
            // In order of id, so that a node reads the same files whichever node merges.
            List<Integer> chosen = nodes.stream().limit(shares.size()).sorted().toList();
            return new Fragment.Gather(
                    gathered.name(),
                    gathered.part().types(),
                    IntStream.range(0, shares.size())
                            .mapToObj(i -> new Fragment.Share(chosen.get(i), shares.get(i)))
                            .toList());
        }
        return ((Source.Given) source).rows();
    }
}
