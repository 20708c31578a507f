package dev.varve.optimizer.plan;

import dev.varve.api.query.Fragment;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Value;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.prune.Residuals;
import dev.varve.optimizer.rel.Summary;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.render.RenderedQuery;
import dev.varve.optimizer.render.Source;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.split.Shares;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes fragments of rendered queries for one execution, with the rowsets and totals of its snapshot. */
final class Fragments {
    private final PlanContext context;
    private final Pruner pruner;
    private final boolean caching;
    private final IdentityHashMap<TableAccess, Residuals> residuals = new IdentityHashMap<>();
    private final IdentityHashMap<Source.Gathered, Portions> portions = new IdentityHashMap<>();

    /** {@code caching} says whether nodes may keep and reuse results. */
    Fragments(PlanContext context, Pruner pruner, boolean caching) {
        this.context = context;
        this.pruner = pruner;
        this.caching = caching;
    }

    /** A query that reads all its tables whole. It asks {@code nodes} for whatever it gathers; with none, it does that itself. */
    Fragment whole(RenderedQuery query, List<Integer> nodes) {
        Fragment fragment = uncached(query, nodes);
        if (query.copy() != null
                && fragment.inputs().get(0) instanceof Fragment.TableScan scan
                && scan.keys() != null
                && scan.keys().exact()) {
            // Finding the rows again costs no more than finding a cached result.
            return new Fragment(
                    fragment.sql(), fragment.inputs(), fragment.outputTypes(), false, false, query.copy(), false);
        }
        boolean cached = caching
                && query.isRepeatable()
                && query.withParts().flatMap(RenderedQuery::reads).findAny().isPresent();
        return new Fragment(fragment.sql(), fragment.inputs(), fragment.outputTypes(), cached);
    }

    /** A fragment for each share of the query's divided scan. */
    List<Fragment> shares(RenderedQuery part, int most) {
        Source.TableRead read = part.dividedRead().orElseThrow();
        return shares(read, most).stream()
                .map(share -> over(part, Slices.of(share, residuals(read))))
                .toList();
    }

    /** A part over some units of its divided scan, with a last column that numbers them. It leaves the hot tier alone. */
    Fragment bySlice(Source.Gathered gathered, List<List<List<Rowset>>> units) {
        Source.TableRead read = gathered.read();
        Map<String, Rowset> selected = pruner.select(read.access()).allRowsets().stream()
                .collect(Collectors.toMap(Rowset::id, rowset -> rowset));
        List<List<List<Rowset>>> pruned = units.stream()
                .map(unit -> unit.stream()
                        .map(rowsets -> rowsets.stream()
                                .flatMap(rowset -> Stream.ofNullable(selected.get(rowset.id())))
                                .toList())
                        .filter(rowsets -> !rowsets.isEmpty())
                        .toList())
                .toList();
        Fragment.Filter filter = Slices.one(
                        pruned.stream().flatMap(List::stream).toList(), residuals(read))
                .filter();
        Fragment part = over(gathered.part(), List.of())
                .with(
                        gathered.part().sources().indexOf(read),
                        new Fragment.TableScan(
                                read.name(),
                                read.access().schema(),
                                Stream.concat(read.columnIds().stream(), Stream.of(TableSchema.PIECE.id()))
                                        .toList(),
                                pruned.stream()
                                        .map(unit -> new Fragment.Slice(filter, unit))
                                        .toList(),
                                Fragment.Heat.COLD));
        return new Fragment(
                RenderedQuery.complete(gathered.sqlByPiece(), context, part.inputs()),
                part.inputs(),
                part.outputTypes());
    }

    /** How one node would get a gathered input by itself. */
    Portions portions(Source.Gathered gathered) {
        return portions.computeIfAbsent(gathered, source -> portions(source, partitions(source.read())));
    }

    List<Value> totals(Source.FromTotals totals) {
        Table table = totals.access().table(context.snapshot());
        if (totals.access().partitions().isEmpty() && Summary.onlyCountRows(totals.measures())) {
            return Collections.nCopies(
                    totals.measures().size(), Value.of(table.partitions().rows()));
        }
        Collection<Partition> partitions = totals.access().partitions().isEmpty()
                ? table.partitions().unordered()
                : table.named(totals.access().partitions());
        return totals.measures().stream()
                .map(measure -> measure.over(partitions))
                .toList();
    }

    private Fragment uncached(RenderedQuery query, List<Integer> nodes) {
        return query.fragment(
                context,
                query.sources().stream().map(source -> input(source, nodes)).toList());
    }

    /** A part over some slices of its divided scan. */
    private Fragment over(RenderedQuery part, List<Fragment.Slice> slices) {
        return part.fragment(
                context,
                part.sources().stream()
                        .map(source -> source instanceof Source.TableRead read && read.divided()
                                ? scan(read, slices)
                                : input(source, List.of()))
                        .toList());
    }

    Fragment.Input input(Source source) {
        return input(source, List.of());
    }

    private Fragment.Input input(Source source, List<Integer> nodes) {
        if (source instanceof Source.TableRead read) {
            return scan(
                    read,
                    !isLookup(read)
                            ? Slices.of(partitions(read), residuals(read))
                            : List.of(Slices.one(partitions(read), residuals(read))));
        } else if (source instanceof Source.FromTotals totals) {
            return new Fragment.ConstantRows(totals.name(), totals.types(), List.of(totals(totals)));
        } else if (source instanceof Source.Gathered gathered) {
            return nodes.isEmpty() ? pieces(gathered, portions(gathered)) : gather(gathered, nodes);
        }
        return ((Source.Given) source).rows();
    }

    private Fragment.Input scan(Source.TableRead read, List<Fragment.Slice> slices) {
        // Pieces keep their partial results whatever keys are sought.
        Fragment.Keys keys =
                read.divided() ? null : pruner.select(read.access()).keys();
        return new Fragment.TableScan(
                read.name(),
                read.access().schema(),
                read.columnIds(),
                slices,
                !context.usesHotTier()
                        ? Fragment.Heat.COLD
                        : read.inAnyOrder() ? Fragment.Heat.HOT_IN_ANY_ORDER : Fragment.Heat.HOT,
                keys);
    }

    private Fragment.Input pieces(Source.Gathered gathered, Portions how) {
        Fragment part = over(gathered.part(), how.pieces());
        return new Fragment.Pieces(
                gathered.name(),
                part,
                gathered.part().sources().indexOf(gathered.read()),
                how.known(),
                how.cached() ? RenderedQuery.complete(gathered.sqlByPiece(), context, part.inputs()) : null,
                gathered.combine(),
                how.leading());
    }

    private Fragment.Input gather(Source.Gathered gathered, List<Integer> nodes) {
        if (context.nodesFetchFiles() && !partitions(gathered.read()).isEmpty()) {
            return new Fragment.Gather(
                    gathered.name(),
                    gathered.part().types(),
                    Shares.byAffinity(gathered.read().access().schema(), partitions(gathered.read()), nodes)
                            .entrySet()
                            .stream()
                            .map(share -> new Fragment.Share(share.getKey(), share(gathered, share.getValue())))
                            .toList());
        }
        List<List<List<Rowset>>> shares = shares(gathered.read(), nodes.size());
        // In order of id, so that a node reads the same files, and finds their results in its cache, whichever node
        // merges.
        List<Integer> chosen = nodes.stream().limit(shares.size()).sorted().toList();
        return new Fragment.Gather(
                gathered.name(),
                gathered.part().types(),
                IntStream.range(0, shares.size())
                        .mapToObj(i -> new Fragment.Share(chosen.get(i), share(gathered, shares.get(i))))
                        .toList());
    }

    private Fragment share(Source.Gathered gathered, List<List<Rowset>> partitions) {
        Portions how = portions(gathered, partitions);
        if (!how.pay()) {
            return over(gathered.part(), Slices.of(partitions, residuals(gathered.read())));
        }
        return RenderedQuery.passing(pieces(gathered, how), gathered.part().types());
    }

    private List<List<List<Rowset>>> shares(Source.TableRead read, int most) {
        return Shares.of(read.access().schema(), partitions(read), most);
    }

    private Portions portions(Source.Gathered gathered, List<List<Rowset>> partitions) {
        return Portions.of(
                gathered,
                pruner.select(gathered.read().access()),
                partitions,
                residuals(gathered.read()),
                caching,
                mayRunByBlock(gathered));
    }

    /** The node runs a part once for each hot block that it reads, and the part's other scans with it. */
    private boolean mayRunByBlock(Source.Gathered gathered) {
        long others = gathered.part()
                .reads()
                .filter(other -> !other.divided())
                .mapToLong(other -> pruner.select(other.access()).rows())
                .sum();
        return context.usesHotTier()
                && gathered.combine() != null
                && Fragment.Pieces.isWorthRepeating(
                        others, pruner.select(gathered.read().access()).rows());
    }

    boolean isLookup(Source.TableRead read) {
        return pruner.select(read.access()).keys() != null;
    }

    List<List<Rowset>> partitions(Source.TableRead read) {
        return pruner.select(read.access()).rowsets().stream()
                .filter(partition -> !partition.isEmpty())
                .toList();
    }

    private Residuals residuals(Source.TableRead read) {
        return residuals.computeIfAbsent(
                read.access(), access -> new Residuals(access, pruner.select(access), context));
    }
}
