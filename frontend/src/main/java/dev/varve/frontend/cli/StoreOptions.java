package dev.varve.frontend.cli;

import dev.varve.api.ErrorCode;
import dev.varve.node.store.FolderStore;
import dev.varve.node.store.S3Address;
import dev.varve.node.store.S3Store;
import dev.varve.node.store.Store;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the files are. */
final class StoreOptions {
    @Option(
            names = "--store",
            paramLabel = "DIR|URL",
            description =
                    "Where the files are kept: a folder that all nodes share, or s3://BUCKET/PREFIX. A server's default is in its data folder.")
    private @Nullable String store;

    @Option(names = "--s3-endpoint", paramLabel = "URL", description = "The address of an S3 other than Amazon's.")
    private @Nullable URI endpoint;

    @Option(
            names = "--s3-region",
            paramLabel = "NAME",
            description = "The bucket's region, if not the one that the AWS SDK finds; with an endpoint, us-east-1.")
    private @Nullable String region;

    /** Empty if none was given. */
    Optional<Store> open() {
        if (store != null && store.contains("://")) {
            return Optional.of(new S3Store(S3Address.of(store, endpoint, region)));
        } else if (endpoint != null || region != null) {
            throw ErrorCode.INVALID.error("--s3-endpoint and --s3-region need --store s3://BUCKET/PREFIX");
        }
        return Optional.ofNullable(store)
                .map(folder -> new FolderStore(Path.of(folder).toAbsolutePath().normalize()));
    }

    boolean isGiven() {
        return store != null;
    }
}
