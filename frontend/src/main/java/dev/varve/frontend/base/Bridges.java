package dev.varve.frontend.base;

import dev.varve.api.ErrorCode;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** Loads a heavy, optional part from a folder of its own, so that its libraries stay off the server's class path. */
public final class Bridges {
    private Bridges() {}

    /** The launcher names the folder, in the property {@code varve.NAME.folder}. */
    public static <T> T load(Class<T> service, String name) {
        Path folder = Path.of(System.getProperty("varve." + name + ".folder", name));
        String missing = "The client for " + name + " is not in " + folder;
        List<URL> jars = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, "*.jar")) {
            for (Path jar : entries) {
                jars.add(jar.toUri().toURL());
            }
        } catch (IOException unreadable) {
            throw ErrorCode.INVALID.error(missing, unreadable);
        }
        jars.sort(Comparator.comparing(URL::toString));
        return ServiceLoader.load(service, new URLClassLoader(jars.toArray(URL[]::new), Bridges.class.getClassLoader()))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.error(missing));
    }
}
