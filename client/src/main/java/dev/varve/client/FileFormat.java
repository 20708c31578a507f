package dev.varve.client;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kinds of file that are read and written. */
public enum FileFormat {
    CSV("csv", "txt"),
    TSV("tsv", "tab"),
    JSONL("jsonl", "ndjson"),
    /** Objects over any number of lines, in an array or one after another. */
    JSON("json"),
    PARQUET("parquet", "pq");

    private final String extension;
    private final String alias;

    FileFormat(String extension) {
        this(extension, extension);
    }

    FileFormat(String extension, String alias) {
        this.extension = extension;
        this.alias = alias;
    }

    /** The format that {@code --format} names, or else the file's extension. */
    public static FileFormat of(Path file, @Nullable String chosen) {
        String name = chosen != null
                ? chosen
                : String.valueOf(file.getFileName())
                        .replaceFirst("(?i)\\.gz$", "")
                        .replaceFirst("(?s).*\\.", "");
        return named(name)
                .orElseThrow(() -> new Failure((chosen == null ? file + ": its extension" : Failure.quote(chosen))
                        + " is not a format that Varve has; --format takes csv, tsv, jsonl, json or parquet"));
    }

    public static Optional<FileFormat> named(String name) {
        return Arrays.stream(values())
                .filter(format -> format.extension.equalsIgnoreCase(name) || format.alias.equalsIgnoreCase(name))
                .findFirst();
    }

    public static boolean isGzipped(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    }
}
