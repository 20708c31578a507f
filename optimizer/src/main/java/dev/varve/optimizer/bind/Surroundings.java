package dev.varve.optimizer.bind;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * What a query can see beyond its own FROM clause.
 *
 * @param commonTables by name; each call binds one more use
 * @param outer the expression that the query is inside, if any
 */
record Surroundings(
        Binding binding,
        PMap<String, Function<Surroundings, BoundQuery>> commonTables,
        @Nullable Correlation outer) {
    static Surroundings none(Binding binding) {
        return new Surroundings(binding, HashTreePMap.empty(), null);
    }

    Surroundings with(String name, Function<Surroundings, BoundQuery> commonTable) {
        return new Surroundings(binding, commonTables.plus(name, commonTable), outer);
    }

    Surroundings inside(@Nullable Correlation correlation) {
        return new Surroundings(binding, commonTables, correlation);
    }
}
