package dev.varve.frontend.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import dev.varve.client.ColumnType;
import dev.varve.client.load.ColumnSurvey;
import dev.varve.client.load.TypedRows;
import dev.varve.client.read.InputFile;
import dev.varve.frontend.base.Cancellation;
import dev.varve.optimizer.ResultColumn;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The files of one call as rows. Its columns are the files' own, then the folders' that a star stands for, then the other folders'. */
final class FileSet implements FileRows {
    private record Fetched(ExternalFile file, InputFile input) {}

    private final FileLayout layout;
    private final Cancellation cancellation;
    private final List<Fetched> files = new ArrayList<>();
    private final List<TypedRows.Column> own;
    private final List<ResultColumn> columns = new ArrayList<>();
    private final int starred;

    /** Reads the files once, unless their columns are declared. */
    FileSet(FileSource source, List<ExternalFile> listed, FileWork work) {
        layout = source.layout();
        cancellation = work.cancellation();
        for (ExternalFile file : listed) {
            source.fromPath().forEach(name -> FolderColumns.required(file, name));
            if (file.size() > 0) {
                files.add(new Fetched(file, layout.open(file, work.fetch(file), work.scratch(), cancellation)));
            }
        }
        files.forEach(fetched -> work.atEnd(fetched.input()::close));
        own = !layout.declared().isEmpty() ? layout.declared() : work.inTurn(this::survey);
        if (own.isEmpty()) {
            throw ErrorCode.NO_DATA.error(
                    "The files at " + listed.get(0).place().url()
                            + " are empty, so they show no columns; give the property \"schema\"");
        }
        own.forEach(column ->
                columns.add(ResultColumn.of(column.name(), FileTypes.inServer(column.type(), work.planner()))));
        source.fromPath().forEach(name -> addFolder(name, listed));
        int named = columns.size();
        FolderColumns.names(listed).forEach(name -> addFolder(name, listed));
        starred = layout.namesFormat() || !source.fromPath().isEmpty() ? named : columns.size();
    }

    private List<TypedRows.Column> survey() {
        return ColumnSurvey.forQuery(files.stream().map(Fetched::input).toList(), cancellation::check).stream()
                .map(column -> layout.guessesTypes() ? column : new TypedRows.Column(column.name(), ColumnType.TEXT))
                .toList();
    }

    private void addFolder(String name, List<ExternalFile> listed) {
        if (columns.stream().noneMatch(column -> column.label().equalsIgnoreCase(name))) {
            columns.add(ResultColumn.of(name, FolderColumns.typeOf(name, listed)));
        }
    }

    @Override
    public List<ResultColumn> columns() {
        return columns;
    }

    @Override
    public int starred() {
        return starred;
    }

    @Override
    public void forEach(ZoneId zone, Consumer<List<Value>> action) {
        List<Assignment> assignments = columns.stream()
                .map(column -> new Assignment(column.label(), column.type(), true, zone))
                .toList();
        for (Fetched fetched : files) {
            try (InputFile input = fetched.input();
                    TypedRows rows = new TypedRows(input, own)) {
                read(fetched.file(), rows, assignments, action);
            }
            fetched.file().place().confirm(fetched.file());
        }
    }

    private void read(ExternalFile file, TypedRows rows, List<Assignment> assignments, Consumer<List<Value>> action) {
        Value[] given = new Value[columns.size()];
        List<String> missing = rows.missing();
        for (int i = 0; i < given.length; i++) {
            String name = columns.get(i).label();
            Optional<Value> ofFolder =
                    i >= own.size() || missing.contains(name) ? FolderColumns.find(file, name) : Optional.empty();
            if (missing.contains(name) && ofFolder.isEmpty() && !layout.fillsMissing()) {
                throw ErrorCode.UNKNOWN_COLUMN.error(file.url() + " lacks the column '" + name
                        + "'; \"fill_mismatch_column_with\" = \"null\" reads it as NULL");
            }
            given[i] = assignments.get(i).convert(ofFolder.orElse(Value.NULL), 1);
        }
        long number = 0;
        for (byte[][] values = rows.next(); values != null; values = rows.next()) {
            cancellation.check();
            number++;
            Value[] row = given.clone();
            for (int i = 0; i < values.length; i++) {
                if (values[i] != null) {
                    row[i] = converted(values[i], own.get(i).type(), assignments.get(i), rows, number);
                }
            }
            action.accept(Arrays.asList(row));
        }
    }

    static Value converted(byte[] spelled, ColumnType type, Assignment assignment, TypedRows rows, long number) {
        try {
            return assignment.convert(
                    type.kind() == ColumnType.Kind.BINARY
                            ? new Value.Bytes(ByteString.wrap(spelled))
                            : Value.of(new String(spelled, UTF_8)),
                    number);
        } catch (VarveException bad) {
            throw bad.code().error(rows.place() + ": " + bad.getMessage(), bad);
        }
    }
}
