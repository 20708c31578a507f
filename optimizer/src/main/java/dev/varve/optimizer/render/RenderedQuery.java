package dev.varve.optimizer.render;

import dev.varve.api.query.Fragment;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.rex.StatementClock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** SQL that still lacks its clock values, and the inputs that it names. */
public record RenderedQuery(String sql, List<Source> sources, List<DataType> types) {
    /** The read that each node does only a share of, if this query is run once for each share. */
    public Optional<Source.TableRead> dividedRead() {
        return sources.stream()
                .flatMap(source ->
                        source instanceof Source.TableRead read && read.divided() ? Stream.of(read) : Stream.empty())
                .findFirst();
    }

    /** This query and those that it gathers. */
    public Stream<RenderedQuery> withParts() {
        return Stream.concat(
                Stream.of(this),
                sources.stream()
                        .flatMap(source -> source instanceof Source.Gathered gathered
                                ? Stream.of(gathered.part())
                                : Stream.empty()));
    }

    public Fragment fragment(PlanContext context, List<Fragment.Input> inputs) {
        return new Fragment(StatementClock.fill(sql, context.now(), context.zone()), inputs, types);
    }
}
