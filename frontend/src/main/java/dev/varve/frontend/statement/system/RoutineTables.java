package dev.varve.frontend.statement.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.frontend.base.config.Options;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.routine.KafkaOptions;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listings of routine loads: that of SHOW, with the columns of Doris and StarRocks, and two tables of information_schema. */
public record RoutineTables(Request request) {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private record Bad(ListedLoad of, JobNote.BadMessage message) {}

    public MemoryTable shown(Stream<ListedLoad> jobs) {
        ZoneId zone = request.planning().zone();
        return new TableBuilder<ListedLoad>()
                .number("Id", each -> each.job().id())
                .text("Name", each -> each.job().name())
                .time("CreateTime", zone, each -> each.job().created())
                .time("PauseTime", zone, each -> since(each, UserJob.State.PAUSED))
                .time("EndTime", zone, each -> since(each, UserJob.State.STOPPED))
                .text("DbName", ListedLoad::database)
                .text("TableName", ListedLoad::table)
                .text("State", each -> each.job().state().name())
                .always("KAFKA", "DataSourceType")
                .number("CurrentTaskNum", each -> isRunning(each) ? 1 : 0)
                .longText("JobProperties", RoutineTables::jobProperties)
                .longText("DataSourceProperties", each -> JSON.objectNode()
                        .put("topic", source(each, KafkaOptions.TOPIC))
                        .put(
                                "currentKafkaPartitions",
                                each.load().progress().partitions().keySet().stream()
                                        .map(String::valueOf)
                                        .collect(Collectors.joining(",")))
                        .put("brokerList", source(each, KafkaOptions.BROKERS))
                        .toString())
                .longText("CustomProperties", RoutineTables::customProperties)
                .longText("Statistic", each -> statistic(each.load().progress().total()))
                .longText(
                        "Progress",
                        each -> byPartition(
                                each,
                                place -> JSON.textNode(place.next() == 0 ? "OFFSET_ZERO" : "" + (place.next() - 1))))
                .longText(
                        "TimestampProgress", each -> byPartition(each, place -> JSON.textNode("" + place.sentMillis())))
                .longText("Lag", each -> byPartition(each, place -> JSON.numberNode(place.lag())))
                .longText("ReasonOfStateChanged", each -> isRunning(each) ? "" : reason(each))
                .always("", "ErrorLogUrls")
                .longText(
                        "TrackingSQL",
                        each -> each.load().progress().total().badMessages() == 0
                                ? ""
                                : "SELECT * FROM information_schema.routine_load_errors WHERE job_id = "
                                        + each.job().id())
                .longText("OtherMsg", each -> isRunning(each) ? reason(each) : "")
                .longText("LatestSourcePosition", each -> byPartition(each, place -> JSON.textNode("" + place.end())))
                .text("User", each -> each.job().owner().account().user())
                .longText("Comment", each -> each.load().comment())
                .build(jobs);
    }

    MemoryTable jobs() {
        ZoneId zone = request.planning().zone();
        return new TableBuilder<ListedLoad>()
                .number("JOB_ID", each -> each.job().id())
                .text("JOB_NAME", each -> each.job().name())
                .text("TABLE_SCHEMA", ListedLoad::database)
                .text("TABLE_NAME", ListedLoad::table)
                .text("STATE", each -> each.job().state().name())
                .time("STATE_TIME", zone, each -> each.job().status().since())
                .longText("REASON", this::reason)
                .text("TOPIC", each -> source(each, KafkaOptions.TOPIC))
                .number("LAG_MESSAGES", each -> each.load().progress().lag())
                .number("LAG_SECONDS", each -> each.load()
                        .progress()
                        .lagAt(request.planning().now())
                        .toSeconds())
                .number("MESSAGES", each -> each.load().progress().total().messages())
                .number("LOADED_ROWS", each -> each.load().progress().total().loadedRows())
                .number("BAD_MESSAGES", each -> each.load().progress().total().badMessages())
                .text(
                        "OWNER",
                        each -> each.job().owner().account().user() + "@"
                                + each.job().owner().account().host())
                .time("CREATE_TIME", zone, each -> each.job().created())
                .build(all());
    }

    MemoryTable errors() {
        return new TableBuilder<Bad>()
                .number("JOB_ID", each -> each.of().job().id())
                .text("JOB_NAME", each -> each.of().job().name())
                .text("TABLE_SCHEMA", each -> each.of().database())
                .text("TABLE_NAME", each -> each.of().table())
                .time("ERROR_TIME", request.planning().zone(), each -> each.message()
                        .at())
                .number("KAFKA_PARTITION", each -> each.message().partition())
                .number("KAFKA_OFFSET", each -> each.message().offset())
                .number("ERROR_CODE", each -> each.message().errorNumber())
                .longText("ERROR_MESSAGE", each -> each.message().cause())
                .longText("MESSAGE", each -> new String(each.message().start().toArray(), UTF_8))
                .longText("MESSAGE_HEX", each -> HexFormat.of()
                        .formatHex(each.message().start().toArray()))
                .build(all().filter(each -> each.showsRowsTo(request.view().access()))
                        .flatMap(each -> request
                                .view()
                                .state()
                                .jobs()
                                .notesOf(each.job().id())
                                .values()
                                .stream()
                                .map(note -> new Bad(each, (JobNote.BadMessage) note))));
    }

    private Stream<ListedLoad> all() {
        return ListedLoad.all(request.view().state(), request.view().access());
    }

    private String reason(ListedLoad job) {
        String reason = job.job().status().reason();
        return job.showsRowsTo(request.view().access())
                ? reason
                : reason.replaceFirst("(?s)(of partition \\d+): .*", "$1");
    }

    private static boolean isRunning(ListedLoad job) {
        return job.job().state() == UserJob.State.RUNNING;
    }

    private static @Nullable Instant since(ListedLoad job, UserJob.State state) {
        return job.job().state() == state ? job.job().status().since() : null;
    }

    private static String source(ListedLoad job, String name) {
        return Options.of(job.load().source()).required(name);
    }

    private static String jobProperties(ListedLoad job) {
        ObjectNode json = JSON.objectNode().put("timezone", job.job().owner().timeZone());
        job.load().clauses().forEach((clause, text) -> json.put(clause.name().toLowerCase(Locale.ROOT), text));
        job.load().properties().forEach(property -> json.put(property.name(), property.value()));
        return json.toString();
    }

    private static String customProperties(ListedLoad job) {
        ObjectNode json = JSON.objectNode();
        job.load().source().stream()
                .filter(property -> !property.name().startsWith("kafka_"))
                .map(KafkaOptions::masked)
                .forEach(property -> json.put(property.name().replaceFirst("^property\\.", ""), property.value()));
        return json.toString();
    }

    private static String statistic(RoutineLoad.Counts counts) {
        return JSON.objectNode()
                .put("receivedBytes", counts.bytes())
                .put("errorRows", counts.badMessages())
                .put("committedTaskNum", counts.commits())
                .put("loadedRows", counts.loadedRows())
                .put("totalRows", counts.loadedRows() + counts.unselectedRows() + counts.badMessages())
                .put("unselectedRows", counts.unselectedRows())
                .toString();
    }

    private static String byPartition(ListedLoad job, Function<RoutineLoad.Place, JsonNode> part) {
        ObjectNode json = JSON.objectNode();
        job.load()
                .progress()
                .partitions()
                .forEach((partition, place) -> json.set(partition.toString(), part.apply(place)));
        return json.toString();
    }
}
