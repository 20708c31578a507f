package dev.varve.frontend.cli;

import dev.varve.api.ErrorCode;
import dev.varve.api.query.SparkClient;
import dev.varve.frontend.base.Bridges;
import dev.varve.frontend.read.Spark;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that hands large joins to Spark. */
final class SparkOption {

    @Option(
            names = "--spark",
            paramLabel = "URL",
            description = "A Spark Connect server for large joins and aggregations: sc://HOST:PORT.")
    private @Nullable String url;

    Optional<Spark> open() {
        if (url == null) {
            return Optional.empty();
        } else if (!url.matches("sc://[^/:]+(:\\d{1,5})?(/(;\\w+=[^;]*)*)?")) {
            throw ErrorCode.INVALID.error("--spark must be a URL such as sc://HOST:15002");
        }
        return Optional.of(new Spark(Bridges.load(SparkClient.class, "spark"), url));
    }
}
