package dev.varve.frontend.base.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.input.ReversedLinesFileReader;
import org.jspecify.annotations.Nullable;

/** The audit log's entries of one kind: a file of JSON lines for each day in UTC. */
final class AuditFiles {
    private static final String EXTENSION = ".jsonl";

    private final Path folder;
    private final String prefix;
    /** The file that is known to end with a whole line. Guarded by this. */
    private @Nullable Path whole;

    AuditFiles(Path folder, String name) {
        this.folder = folder;
        this.prefix = name + "-";
    }

    private Path fileOf(Instant time) {
        return folder.resolve(prefix + LocalDate.ofInstant(time, ZoneOffset.UTC) + EXTENSION);
    }

    /** The file is opened each time, so an operator may move or delete it. */
    synchronized void append(AuditEntry entry, boolean synced) throws IOException {
        Path file = fileOf(entry.time());
        boolean torn = !file.equals(whole) && endsInsideLine(file);
        whole = null;
        Files.createDirectories(folder);
        // Unlike a channel, a stream is not closed by an interrupt.
        try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write(((torn ? "\n" : "") + entry.line() + "\n").getBytes(UTF_8));
            if (synced) {
                out.getFD().sync();
            }
        }
        whole = file;
    }

    private static boolean endsInsideLine(Path file) throws IOException {
        if (!Files.exists(file) || Files.size(file) == 0) {
            return false;
        }
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "r")) {
            bytes.seek(bytes.length() - 1);
            return bytes.read() != '\n';
        }
    }

    /** Gives the lines to a reader, newest first, until it answers false. Returns whether it has had all. */
    boolean readBackwards(Predicate<String> reader) throws IOException {
        for (Path file : newestFirst()) {
            try (ReversedLinesFileReader lines = ReversedLinesFileReader.builder()
                    .setPath(file)
                    .setCharset(UTF_8)
                    .get()) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    if (!reader.test(line)) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** Deletes the files of the days before that of a time. */
    void deleteBefore(Instant time) throws IOException {
        for (Path file : newestFirst()) {
            if (file.compareTo(fileOf(time)) < 0) {
                Files.deleteIfExists(file);
            }
        }
    }

    private List<Path> newestFirst() throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(file -> file.getFileName()
                            .toString()
                            .matches(prefix + "\\d{4}-\\d\\d-\\d\\d" + Pattern.quote(EXTENSION)))
                    .sorted(Comparator.reverseOrder())
                    .toList();
        }
    }
}
