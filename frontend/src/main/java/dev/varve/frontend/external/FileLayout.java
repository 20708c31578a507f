package dev.varve.frontend.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.client.Failure;
import dev.varve.client.FileFormat;
import dev.varve.client.load.TypedRows;
import dev.varve.client.read.Contents;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.ReadOptions;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.config.PropertyValues;
import dev.varve.frontend.write.bulk.Format;
import dev.varve.frontend.write.bulk.LoadOptions;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.statement.FileCall;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a call's properties say of how its files are written. A format that is named is read as Doris and StarRocks read it. Without one,
 * each file is read by its extension, as {@code varve load} reads it.
 */
final class FileLayout {
    private static final List<String> CSV = List.of("csv", "csv_with_names", "csv_with_names_and_types");

    private final FileCall.Function function;
    private final @Nullable String format;
    private final Optional<Compression> compression;
    private final Format.@Nullable Delimited delimited;
    /** Null unless only parts of JSON documents are wanted. */
    private final Format.@Nullable Json picked;

    private final Charset encoding;
    private final List<TypedRows.Column> declared;
    private final boolean namesSeparator;
    private final boolean guessesTypes;
    private final boolean fillsMissing;

    FileLayout(FileCall.Function function, CheckedOptions options, Planner planner) {
        this.function = function;
        format = options.word("format").orElse(null);
        if (format != null && !CSV.contains(format) && !format.equals("json") && !format.equals("parquet")) {
            throw VarveException.notSupported("the format " + format + "; Varve reads csv, json and parquet");
        }
        compression = options.word("compress_type", "compression")
                .filter(name -> !"parquet".equals(format))
                .flatMap(Compression::named);
        namesSeparator =
                options.take("csv.column_separator", "column_separator").isPresent();
        if (format == null && namesSeparator) {
            throw ErrorCode.INVALID.error("A column_separator needs \"format\" = \"csv\"");
        }
        Format.Delimited given = format == null ? null : Delimiters.of(options, planner);
        delimited = format != null && CSV.contains(format) ? given : null;
        picked = "json".equals(format)
                        && Stream.of("json_root", "jsonpaths").anyMatch(name -> options.text(name)
                                .filter(path -> !path.isBlank())
                                .isPresent())
                ? (Format.Json) new LoadOptions(names -> options.text(names).filter(value -> !value.isBlank()), planner)
                        .format()
                : null;
        if (picked != null) {
            PickedJson.namesOf(picked);
        }
        encoding = delimited != null || picked != null
                ? UTF_8
                : options.take("encoding").map(FileLayout::charset).orElse(UTF_8);
        declared = options
                .text("schema")
                .or(() -> options.text("csv_schema").map(list -> list.replace(':', ' ')
                        .replaceFirst(";\\s*$", "")
                        .replace(';', ',')))
                .map(planner::parseColumns)
                .orElse(List.of())
                .stream()
                .map(column -> new TypedRows.Column(column.label(), FileTypes.inFiles(column.type())))
                .toList();
        guessesTypes = options.flag(function == FileCall.Function.FILES || delimited == null, "auto_detect_types");
        fillsMissing = options.take("fill_mismatch_column_with")
                .map(fill -> switch (fill.value().toLowerCase(Locale.ROOT)) {
                    case "null" -> true;
                    case "none" -> false;
                    default -> throw PropertyValues.invalid(fill, "expected null or none");
                })
                .orElse(false);
        // Every row is sampled, JSON's arrays and lines are told apart by looking, and numbers keep their digits.
        options.skip(
                "auto_detect_sample_files",
                "auto_detect_sample_rows",
                "read_json_by_line",
                "strip_outer_array",
                "fuzzy_parse",
                "num_as_string");
    }

    private static Charset charset(TableDefinition.Property given) {
        try {
            return Charset.forName(given.value());
        } catch (IllegalArgumentException unknown) {
            throw PropertyValues.invalid(given, "expected an encoding such as windows-1252");
        }
    }

    boolean namesFormat() {
        return format != null;
    }

    /** None if the files are to tell. */
    List<TypedRows.Column> declared() {
        return declared;
    }

    boolean guessesTypes() {
        return guessesTypes;
    }

    boolean fillsMissing() {
        return fillsMissing;
    }

    InputFile open(ExternalFile file, Path local, Path scratch, Cancellation cancellation) {
        FileFormat kind = format == null
                ? byExtension(file)
                : delimited != null ? FileFormat.CSV : format.equals("json") ? FileFormat.JSON : FileFormat.PARQUET;
        Compression packing = kind == FileFormat.PARQUET
                ? Compression.NONE
                : compression.orElseGet(() -> Compression.ofFile(file.path()));
        Contents.Opener<InputStream> bytes = () -> picked == null
                ? packing.open(local, cancellation)
                : new PickedJson(packing.open(local, cancellation), picked);
        try {
            return new InputFile(
                    new Contents(
                            file.url(),
                            local,
                            kind,
                            bytes,
                            delimited == null
                                    ? null
                                    : DelimitedRows.opener(
                                            bytes,
                                            delimited,
                                            !namesSeparator && file.path().matches("(?is).*\\.csv(\\.\\w+)?"),
                                            CSV.indexOf(format),
                                            this::nameAt),
                            scratch),
                    ReadOptions.inEncoding(encoding));
        } catch (IOException failure) {
            throw new Failure(
                    "Cannot read " + file.url() + ": "
                            + (failure instanceof CharacterCodingException
                                    ? "it is not UTF-8 text"
                                    : Failure.reason(failure)),
                    failure);
        }
    }

    private String nameAt(int place) {
        return place < declared.size()
                ? declared.get(place).name()
                : (function == FileCall.Function.FILES ? "$" : "c") + (place + 1);
    }

    /** Empty if the extension is of no format that Varve has. */
    static Optional<FileFormat> formatOf(String path) {
        String plain = Compression.ofFile(path) == Compression.NONE ? path : path.substring(0, path.lastIndexOf('.'));
        return FileFormat.named(plain.substring(plain.lastIndexOf('.') + 1));
    }

    private static FileFormat byExtension(ExternalFile file) {
        return formatOf(file.path())
                .orElseThrow(() -> ErrorCode.INVALID.error("The extension of " + file.url()
                        + " does not tell its format; give \"format\" = \"csv\", \"json\" or \"parquet\""));
    }
}
