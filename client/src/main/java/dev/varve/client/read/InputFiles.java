package dev.varve.client.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The files that a path stands for, with the columns of folders named {@code column=value}, as Hive and Spark lay them out. */
public final class InputFiles {
    private static final Pattern COLUMN = Pattern.compile("([^=]+)=(.*)");
    public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private InputFiles() {}

    /** {@code known} has the keys of the table's columns, if there is a table. */
    public static List<InputFile> at(Path given, ReadOptions options, Set<String> known) {
        List<Path> files =
                !InputFile.isStandardInput(given) && Files.isDirectory(given) ? inside(given) : List.of(given);
        return files.stream()
                .map(file -> new InputFile(
                        file,
                        InputFile.isStandardInput(file) ? Map.of() : columns(file, given, options, known),
                        options,
                        known))
                .toList();
    }

    /** Names that start with a dot or an underscore are those of markers, checksums and unfinished work. */
    private static List<Path> inside(Path folder) {
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = all.filter(Files::isRegularFile)
                    .filter(file -> StreamSupport.stream(folder.relativize(file).spliterator(), false)
                            .noneMatch(part -> part.toString().matches("\\..*|_[^=]*")))
                    .sorted()
                    .toList();
            for (String log : List.of("_delta_log", ".hoodie")) {
                if (Files.isDirectory(folder.resolve(log))) {
                    throw new Failure("Cannot read " + folder + ": only its " + log
                            + " says which of its files hold the table's rows; export those as plain files");
                }
            }
            if (files.isEmpty()) {
                throw new Failure("Cannot read " + folder + ": the folder has no files to load");
            }
            return files;
        } catch (IOException | UncheckedIOException failure) {
            throw new Failure("Cannot read " + folder + ": " + Failure.reason(failure), failure);
        }
    }

    /** A folder above the given path may be so named by chance, so it counts only next to the files, and if the table has the column. */
    private static Map<String, Cell> columns(Path file, Path given, ReadOptions options, Set<String> known) {
        Path folder = Objects.requireNonNull(file.toAbsolutePath().normalize().getParent());
        int firstInside = given.toAbsolutePath().normalize().getNameCount();
        Map<String, Cell> columns = new LinkedHashMap<>();
        for (int i = 0; i < folder.getNameCount(); i++) {
            Matcher named = COLUMN.matcher(folder.getName(i).toString());
            if (!named.matches()) {
                if (i < firstInside) {
                    columns.clear();
                }
            } else if (i >= firstInside || known.isEmpty() || known.contains(Row.key(decoded(named.group(1))))) {
                columns.put(
                        decoded(named.group(1)),
                        named.group(2).equals(NULL)
                                ? Cell.NULL
                                : options.cell(Cell.Kind.UNTYPED, decoded(named.group(2))));
            }
        }
        return columns;
    }

    /** The columns of some folders' names, outermost first. */
    public static Map<String, Cell> columnsOf(List<String> folders) {
        Map<String, Cell> columns = new LinkedHashMap<>();
        folders.stream()
                .map(COLUMN::matcher)
                .filter(Matcher::matches)
                .forEach(named -> columns.put(
                        decoded(named.group(1)),
                        named.group(2).equals(NULL)
                                ? Cell.NULL
                                : new Cell(Cell.Kind.UNTYPED, decoded(named.group(2)))));
        return columns;
    }

    /** Only a percent sign before two hex digits is an escape. */
    private static String decoded(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }
}
