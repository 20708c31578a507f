package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.optimizer.statement.Limit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the limits of an account: MySQL's WITH clause, or the properties of Doris and StarRocks. */
final class LimitParser {
    private static final List<String> HOURLY =
            List.of("MAX_QUERIES_PER_HOUR", "MAX_UPDATES_PER_HOUR", "MAX_CONNECTIONS_PER_HOUR");

    private final Tokens in;

    LimitParser(Tokens in) {
        this.in = in;
    }

    /** Empty if no WITH comes next. */
    Map<Limit, Long> clause() {
        Map<Limit, Long> limits = new EnumMap<>(Limit.class);
        if (in.accept("WITH")) {
            do {
                Lexeme name = in.next();
                Optional<Limit> limit = named(name.keyword);
                if (!in.peek().isNumber() || (limit.isEmpty() && !HOURLY.contains(name.keyword))) {
                    throw in.errorAt(name);
                }
                String number = in.next().image;
                if (limit.isPresent()) {
                    limits.put(limit.get(), limit.get().parse(number));
                } else if (!number.equals("0")) {
                    throw VarveException.notSupported(name.keyword);
                }
            } while (in.peek(1).isNumber() && in.peek().keyword.startsWith("MAX_"));
        }
        return limits;
    }

    /** Of a keyword or a property. */
    static Optional<Limit> named(String name) {
        return name.matches("(?i)(session\\.)?query_timeout")
                ? Optional.of(Limit.MAX_STATEMENT_TIME)
                : Stream.of(Limit.values())
                        .filter(limit -> limit.name().equalsIgnoreCase(name))
                        .findFirst();
    }
}
