package dev.varve.frontend.statement.query;

import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.function.Functions;
import dev.varve.optimizer.statement.Query;
import dev.varve.sql.LikePattern;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code SHOW BUILTIN FUNCTIONS}, as Doris and StarRocks have it. */
public record ShowFunctions(@Nullable String like, @Nullable Query tail) implements ListingHandler.Listing {
    public static final Syntax<ShowFunctions> SYNTAX =
            new Syntax<>(ShowFunctions.class, List.of("SHOW", "BUILTIN"), in -> {
                in.expect("FUNCTIONS");
                return new ShowFunctions(in.accept("LIKE") ? in.string() : null, in.showTail());
            });

    public MemoryTable rows() {
        return new TableBuilder<String>()
                .text("Function Name", name -> name)
                .build(Functions.documented()
                        .filter(name -> like == null || new LikePattern(like, true).matches(name)));
    }
}
