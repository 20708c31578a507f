package dev.varve.frontend.statement.scheduled;

import static java.util.Objects.requireNonNull;

import dev.varve.api.VarveException;
import dev.varve.api.type.ValueText;
import dev.varve.api.type.Words;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.ddl.DdlPrinter;
import dev.varve.frontend.statement.query.Results;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * StarRocks' {@code SUBMIT TASK [name] [SCHEDULE [START (time)] EVERY (INTERVAL n unit)] [PROPERTIES (...)] AS statement}.
 *
 * @param settings a SET statement for each of its hints and properties
 */
record SubmitTask(@Nullable TableName task, WrittenSchedule schedule, List<String> settings, List<String> body)
        implements Command {
    static final Syntax<SubmitTask> SYNTAX = new Syntax<>(SubmitTask.class, List.of("SUBMIT"), SubmitTask::read);

    private static final String SESSION = "session.";

    private static SubmitTask read(Words in) {
        List<String> settings = new ArrayList<>();
        in.hints()
                .forEach(hint -> settings.add(setting(
                        hint.name(), ValueText.of(((Expression.Literal) requireNonNull(hint.value())).value()))));
        in.expect("TASK");
        TableName task = in.at("AS") || in.at("SCHEDULE") || in.at("PROPERTIES") ? null : in.tableName();
        WrittenSchedule schedule = new WrittenSchedule(null, null, null);
        while (!in.accept("AS")) {
            if (in.accept("PROPERTIES")) {
                for (TableDefinition.Property property : in.propertyList()) {
                    if (!property.name().startsWith(SESSION)) {
                        throw VarveException.notSupported(
                                "the task property " + property.name() + "; a task takes " + SESSION + "<variable>");
                    }
                    settings.add(setting(property.name().substring(SESSION.length()), property.value()));
                }
            } else {
                schedule = schedule(in);
            }
        }
        return new SubmitTask(task, schedule, settings, Bodies.read(in));
    }

    private static WrittenSchedule schedule(Words in) {
        in.expect("SCHEDULE");
        String starts = in.accept("START") ? in.expressionText() : null;
        in.expect("EVERY", "(", "INTERVAL");
        WrittenSchedule.Every every = WrittenSchedule.Every.read(in);
        in.expect(")");
        return new WrittenSchedule(every, starts, null);
    }

    private static String setting(String variable, String value) {
        return "SET SESSION " + Names.quoted(variable) + " = "
                + (value.matches("0|[1-9]\\d{0,17}") ? value : DdlPrinter.string(value));
    }

    static Handler<SubmitTask> handler(Definitions definitions, Results results) {
        return (statement, scope) -> {
            String name = statement.submit(scope, definitions);
            return results.open(
                    scope,
                    request -> new QueryPlan.Constant(new TableBuilder<String>()
                            .text("TaskName", each -> each)
                            .always("SUBMITTED", "Status")
                            .build(Stream.of(name))));
        };
    }

    /** Returns the task's name. */
    private String submit(Scope scope, Definitions definitions) {
        Request request = scope.beforeDefinition();
        TableName name = task != null ? task : new TableName(null, "task-" + UUID.randomUUID());
        String database = Definitions.authorize(name, request);
        // A wrong variable or value fails now, and not in the background.
        for (String setting : settings) {
            scope.run(new Statement.Hinted(new Statement.Nothing(), (SessionStatement.SetVariables)
                    definitions.bodies().parse(setting)));
        }
        ScheduledSql sql = definitions.task(
                Stream.concat(settings.stream(), body.stream()).toList(),
                definitions.times().of(schedule, false, request),
                false,
                "",
                request);
        if (!definitions.create(database, name.name(), request.asOwner(), sql, true)) {
            throw Definitions.taken(name.name());
        }
        return name.name();
    }
}
