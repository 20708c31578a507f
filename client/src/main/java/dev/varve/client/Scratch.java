package dev.varve.client;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** A temporary folder, which goes when it is closed or the process is told to stop. */
public final class Scratch implements Closeable {
    private final Path folder;
    private final Thread onExit = new Thread(this::delete);

    public Scratch(Path parent) throws IOException {
        folder = Files.createTempDirectory(parent, ".varve-").toAbsolutePath();
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    public Path resolve(String name) {
        return folder.resolve(name);
    }

    private void delete() {
        try {
            PathUtils.deleteDirectory(folder);
        } catch (IOException failure) {
            System.err.println("varve: cannot remove " + folder + ": " + Failure.reason(failure));
        }
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(onExit);
        delete();
    }
}
