package dev.varve.frontend.statement.system;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.catalog.userjob.JobNote.PipeFile;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.statement.Secrets;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The listings of pipes and of their files, with StarRocks' columns. */
public record PipeTables(Request request) {
    private record Met(NamedPipe by, PipeFile file) {}

    public MemoryTable pipes() {
        return columns()
                .longText("PROPERTIES", each -> {
                    ObjectNode json = JsonNodeFactory.instance.objectNode();
                    each.pipe().properties().forEach(property -> json.put(property.name(), property.value()));
                    return json.toString();
                })
                .longText(
                        "DEFINITION",
                        each -> Secrets.hiddenInFileCalls(each.pipe().sql()))
                .build(all());
    }

    /** NAME is what StarRocks' manual has a WHERE ask for. */
    public MemoryTable shown(Predicate<NamedPipe> wanted) {
        return columns().text("NAME", each -> each.job().name()).build(all().filter(wanted));
    }

    private TableBuilder<NamedPipe> columns() {
        return new TableBuilder<NamedPipe>()
                .text("DATABASE_NAME", NamedPipe::database)
                .number("PIPE_ID", each -> each.job().id())
                .text("PIPE_NAME", each -> each.job().name())
                .text("STATE", PipeTables::state)
                .text("TABLE_NAME", each -> each.database() + "." + each.pipe().table())
                .longText("LOAD_STATUS", this::status)
                .longText(
                        "LAST_ERROR",
                        each -> !each.job().status().reason().isEmpty()
                                ? each.job().status().reason()
                                : failed(each)
                                        .max(Comparator.comparing(PipeFile::at))
                                        .map(file -> file.error().startsWith(file.url())
                                                ? file.error()
                                                : file.url() + ": " + file.error())
                                        .orElse(null))
                .time("CREATED_TIME", request.planning().zone(), each -> each.job()
                        .created());
    }

    public MemoryTable files() {
        ZoneId zone = request.planning().zone();
        return new TableBuilder<Met>()
                .text("DATABASE_NAME", each -> each.by().database())
                .number("PIPE_ID", each -> each.by().job().id())
                .text("PIPE_NAME", each -> each.by().job().name())
                .text("FILE_NAME", each -> each.file().url())
                .text("FILE_VERSION", each -> each.file().version())
                .number("FILE_SIZE", each -> each.file().size())
                .time("LAST_MODIFIED", zone, each -> each.file().modified())
                .text("LOAD_STATE", each -> each.file().error().isEmpty() ? "FINISHED" : "ERROR")
                .time("STAGED_TIME", zone, each -> each.file().began())
                .time("START_LOAD_TIME", zone, each -> each.file().began())
                .time("FINISH_LOAD_TIME", zone, each -> each.file().at())
                .longText("ERROR_MSG", each -> each.file().error())
                .build(all().flatMap(pipe -> pipe.files().map(file -> new Met(pipe, file))));
    }

    private Stream<NamedPipe> all() {
        return NamedPipe.all(request.view().state(), request.view().access());
    }

    private static Stream<PipeFile> failed(NamedPipe pipe) {
        return pipe.files().filter(file -> !file.error().isEmpty());
    }

    private static String state(NamedPipe pipe) {
        return switch (pipe.pipe().rest()) {
            case NONE -> pipe.job().state() == UserJob.State.RUNNING ? "RUNNING" : "ERROR";
            case SUSPENDED -> "SUSPENDED";
            case FINISHED -> failed(pipe).findAny().isPresent() ? "ERROR" : "FINISHED";
        };
    }

    private String status(NamedPipe pipe) {
        List<PipeFile> loaded =
                pipe.files().filter(file -> file.error().isEmpty()).toList();
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("loadedFiles", loaded.size())
                .put("loadedBytes", loaded.stream().mapToLong(PipeFile::size).sum())
                .put("failedFiles", failed(pipe).count());
        loaded.stream()
                .map(PipeFile::at)
                .max(Comparator.naturalOrder())
                .ifPresent(last -> json.put(
                        "lastLoadedTime",
                        ValueText.of(Value.of(LocalDateTime.ofInstant(
                                last.truncatedTo(ChronoUnit.SECONDS),
                                request.planning().zone())))));
        return json.toString();
    }
}
