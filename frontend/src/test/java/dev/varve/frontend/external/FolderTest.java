package dev.varve.frontend.external;

import static java.util.Objects.requireNonNull;

import dev.varve.frontend.ServerTest;
import dev.varve.frontend.base.config.ExternalAccess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a server that may reach one folder. */
abstract class FolderTest extends ServerTest {
    @TempDir
    Path lake;

    @BeforeEach
    void allowTheFolder() {
        server.frontend()
                .settings()
                .allow(new ExternalAccess(List.of(lake), List.of(), List.of(lake.resolve("own")), scratch()));
    }

    Path scratch() {
        return folder.resolve("external");
    }

    Path write(String name, String text) {
        try {
            Path file = lake.resolve(name);
            Files.createDirectories(requireNonNull(file.getParent()));
            return Files.writeString(file, text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** A call for a path in the folder, with some more names and values. */
    String files(String path, String... properties) {
        return "FILES('path' = 'file://" + lake + "/" + path + "'"
                + IntStream.range(0, properties.length / 2)
                        .mapToObj(i -> ", '" + properties[2 * i] + "' = '" + properties[2 * i + 1] + "'")
                        .collect(Collectors.joining())
                + ")";
    }

    static List<String> filesIn(Path top) throws IOException {
        try (Stream<Path> all = Files.walk(top)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> top.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }
}
