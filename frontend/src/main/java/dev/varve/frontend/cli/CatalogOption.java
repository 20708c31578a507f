package dev.varve.frontend.cli;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that puts the catalog in MySQL. */
final class CatalogOption {
    @Option(
            names = "--catalog",
            paramLabel = "URL",
            description =
                    "Keep the catalog in MySQL, which frontends share: jdbc:mysql://HOST/DATABASE?user=NAME. Its password goes in VARVE_CATALOG_PASSWORD.")
    private @Nullable String url;

    /** Empty if the catalog is in the data folder. */
    Optional<CatalogDatabase> shared(StoreOptions store) {
        if (url != null && !store.isGiven()) {
            throw ErrorCode.INVALID.error("--catalog needs a --store that all frontends and nodes share");
        }
        return Optional.ofNullable(url)
                .map(given -> new CatalogDatabase.MySql(
                        given, Objects.requireNonNullElse(System.getenv("VARVE_CATALOG_PASSWORD"), "")));
    }
}
