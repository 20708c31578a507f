package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.optimizer.statement.FileCall;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A call of FILES, S3 or LOCAL whose properties and paths have been checked.
 *
 * @param fromPath the folders' columns that it names
 */
record FileSource(Places places, List<String> paths, FileLayout layout, List<String> fromPath, boolean listsOnly) {
    /** A comma splits paths only before a scheme, since braces hold commas too. */
    private static final Pattern BETWEEN_PATHS = Pattern.compile("\\s*,\\s*(?=[A-Za-z0-9]+://)");

    static FileSource of(FileCall call, FileWork work) {
        CheckedOptions options = new CheckedOptions(call.properties());
        List<String> paths = List.of(BETWEEN_PATHS.split(pathOf(call, options), -1));
        Places places = work.places(options);
        paths.forEach(places::at);
        FileSource source = new FileSource(
                places,
                paths,
                new FileLayout(call.function(), options, work.planner()),
                options.names("columns_from_path", "path_partition_keys"),
                options.flag(false, "list_files_only"));
        options.skip("backend_id", "shared_storage", "list_recursively");
        options.refuseRest(call.function() + "()");
        return source;
    }

    static String pathOf(FileCall call, CheckedOptions options) {
        String name =
                switch (call.function()) {
                    case FILES -> "path";
                    case S3 -> "uri";
                    case LOCAL -> "file_path";
                };
        return options.text(name)
                .map(String::strip)
                .filter(path -> !path.isEmpty())
                .orElseThrow(() -> ErrorCode.INVALID.error(call.function() + "() needs the property '" + name + "'"));
    }
}
