package dev.varve.frontend.cli;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.config.ExternalAccess;
import dev.varve.node.store.Disk;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that list what statements may reach outside the store. */
final class ExternalOptions {
    @Option(
            names = "--external-folders",
            paramLabel = "DIR",
            split = ",",
            description = "The folders that FILES(), LOAD LABEL and pipes may read and write. By default none.")
    private @Nullable List<Path> folders;

    @Option(
            names = "--external-endpoints",
            paramLabel = "URL",
            split = ",",
            description = "The addresses of S3 that they may reach, each perhaps with /BUCKET/PREFIX. By default none.")
    private @Nullable List<String> endpoints;

    /** {@code own} are the server's own files besides its data folder. */
    ExternalAccess access(DataFolder data, Stream<Path> own) {
        return new ExternalAccess(
                Stream.ofNullable(folders)
                        .flatMap(List::stream)
                        .map(ExternalOptions::folder)
                        .toList(),
                Stream.ofNullable(endpoints)
                        .flatMap(List::stream)
                        .map(ExternalOptions::endpoint)
                        .toList(),
                Stream.concat(Stream.of(data.root()), own).toList(),
                Disk.emptyFolder(data.scratch().resolve("external")));
    }

    private static Path folder(Path given) {
        Path folder = Path.of(given.toString().strip());
        if (!folder.isAbsolute() || !Files.isDirectory(folder)) {
            throw ErrorCode.INVALID.error(
                    "--external-folders takes the absolute paths of folders that exist, not '" + given + "'");
        }
        return folder.normalize();
    }

    private static URI endpoint(String given) {
        if (!given.strip()
                .matches("https?://(\\p{Alnum}[\\p{Alnum}.-]*|\\[[\\p{XDigit}:]+])(:\\d{1,5})?(/[\\w.=/-]*)?")) {
            throw ErrorCode.INVALID.error(
                    "--external-endpoints takes URLs such as https://s3.eu-west-1.amazonaws.com or http://HOST:PORT/BUCKET");
        }
        return URI.create(given.strip());
    }
}
