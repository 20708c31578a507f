package dev.varve.frontend.external;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.client.Failure;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.config.ExternalAccess;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Files of the frontend's own machine.
 *
 * <p>A path is judged as it is written before the disk is asked, so a refusal tells nothing of what exists. Every folder and file is then
 * judged again by its real path, so no link leads out of the listed folders or into the server's own.
 */
final class FolderPlace implements Place {
    private final String pattern;
    private final Glob glob;
    /** The longest path without a wildcard. */
    private final Path base;

    private final List<Path> allowed;
    private final List<Path> own;
    private final Cancellation cancellation;

    FolderPlace(String pattern, ExternalAccess access, Cancellation cancellation) {
        this.pattern = pattern;
        this.cancellation = cancellation;
        glob = Glob.of(pattern);
        String start = Glob.literalStart(pattern);
        try {
            base = Path.of(start.equals(pattern) ? start : start.substring(0, start.lastIndexOf('/') + 1));
        } catch (InvalidPathException unusable) {
            throw ErrorCode.INVALID.error("The path cannot be used: " + unusable.getReason(), unusable);
        }
        allowed = access.folders().stream().map(FolderPlace::real).toList();
        own = access.own().stream().map(FolderPlace::real).toList();
        if (Stream.concat(access.folders().stream(), allowed.stream()).noneMatch(base::startsWith)) {
            throw outside(pattern);
        }
        checked(base);
    }

    /** Of a path that may not exist yet. */
    private static Path real(Path path) {
        Path absolute = path.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (IOException missing) {
            Path parent = absolute.getParent();
            return parent == null ? absolute : real(parent).resolve(absolute.getFileName());
        }
    }

    private Path checked(Path path) {
        Path real = real(path);
        if (own.stream().anyMatch(real::startsWith)) {
            throw ErrorCode.OPTION_PREVENTS.error(url(path.toString())
                    + " is one of the server's own files or folders, which no statement may reach");
        } else if (allowed.stream().noneMatch(real::startsWith)) {
            throw outside(path.toString());
        }
        return real;
    }

    private VarveException outside(String path) {
        return ErrorCode.OPTION_PREVENTS.error(
                url(path) + " is not inside a folder that the server's --external-folders lists");
    }

    @Override
    public String url() {
        return url(pattern);
    }

    @Override
    public String url(String path) {
        return "file://" + path;
    }

    @Override
    public List<ExternalFile> list() {
        Listing listing = new Listing(this);
        Glob rest = glob;
        for (Path name : base) {
            rest = rest.below(name.toString());
        }
        visit(base, rest, listing, new HashSet<>());
        return listing.sorted();
    }

    /** {@code above} has the real paths of the folders that lead here. */
    private void visit(Path path, Glob rest, Listing listing, Set<Path> above) {
        cancellation.check();
        if (!rest.isMatch() && !rest.goesOn()) {
            return;
        }
        try {
            BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
            if (found.isDirectory() && rest.goesOn()) {
                Path real = checked(path);
                if (!above.add(real)) {
                    throw new IOException("it is a link to a folder that holds it");
                }
                try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                    for (Path entry : entries) {
                        String name = String.valueOf(entry.getFileName());
                        listing.checkName(name);
                        visit(entry, rest.below(name), listing, above);
                    }
                }
                above.remove(real);
            } else if (!found.isDirectory() && rest.isMatch()) {
                checked(path);
                if (!found.isRegularFile()) {
                    throw new IOException("it is a pipe, a socket or a device");
                }
                listing.add(
                        path.toString(), found.size(), found.lastModifiedTime().toInstant(), version(found));
            }
        } catch (NoSuchFileException gone) {
            // What is not there does not match.
        } catch (IOException | DirectoryIteratorException failure) {
            throw failed("read", path, failure);
        }
    }

    private static String version(BasicFileAttributes file) {
        return file.size() + "-" + file.lastModifiedTime().toMillis();
    }

    @Override
    public Path fetch(ExternalFile file, Path copy) {
        confirm(file);
        return checked(Path.of(file.path()));
    }

    @Override
    public void confirm(ExternalFile file) {
        Path path = Path.of(file.path());
        try {
            if (!version(Files.readAttributes(checked(path), BasicFileAttributes.class))
                    .equals(file.version())) {
                throw file.changed();
            }
        } catch (IOException failure) {
            throw failure instanceof NoSuchFileException ? file.changed() : failed("read", path, failure);
        }
    }

    @Override
    public void put(String ending, Path bytes) {
        Path named = Path.of(pattern + ending);
        Path folder = checked(requireNonNull(named.getParent()));
        Path draft = folder.resolve("." + UUID.randomUUID());
        try {
            Files.createDirectories(folder);
            try {
                Files.copy(bytes, draft);
                sync(draft);
                Files.move(draft, folder.resolve(named.getFileName()), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            sync(folder);
        } catch (IOException failure) {
            throw failed("write", named, failure);
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    @Override
    public void remove(String ending) {
        Path named = Path.of(pattern + ending);
        try {
            Path folder = checked(requireNonNull(named.getParent()));
            if (Files.isDirectory(folder)) {
                Files.deleteIfExists(folder.resolve(named.getFileName()));
            }
        } catch (IOException failure) {
            throw failed("delete", named, failure);
        }
    }

    private VarveException failed(String action, Path path, Exception cause) {
        return ErrorCode.STORAGE_FAILURE.error(
                "Cannot " + action + " " + url(path.toString()) + ": "
                        + (cause instanceof FileAlreadyExistsException
                                ? "a file is in the place of a folder"
                                : Failure.reason(cause)),
                cause);
    }

    @Override
    public boolean isFolder() {
        return Files.isDirectory(base);
    }
}
