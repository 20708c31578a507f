package dev.varve.it.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** ClickHouse with its default settings, as npm's chdb in one child process. Queries are timed inside that process. */
final class ClickHouseEngine implements Engine, AutoCloseable {
    /** Answers each line of SQL with its milliseconds, its number of rows and the rows. An error ends the process. */
    private static final String PROGRAM = """
        const session = new (require('chdb').Session)(process.argv[1]);
        require('readline').createInterface({input: process.stdin}).on('line', sql => {
            const start = performance.now();
            const text = session.query(sql, 'TSV');
            const millis = performance.now() - start;
            const rows = text.split('\\n').slice(0, -1);
            console.log([millis, rows.length, ...rows].join('\\n'));
        }).on('close', () => session.close());
        """;

    private final Workspace workspace;
    private final Path log;
    private final Process process;
    private final Writer statements;
    private final BufferedReader answers;

    ClickHouseEngine(Workspace workspace) throws IOException {
        this.workspace = workspace;
        log = workspace.root().resolve("clickhouse.log");
        ProcessBuilder builder = new ProcessBuilder(
                        "node", "-e", PROGRAM, workspace.folder("clickhouse").toString())
                .redirectError(log.toFile());
        builder.environment().put("TZ", "UTC");
        process = builder.start();
        statements = process.outputWriter(UTF_8);
        answers = process.inputReader(UTF_8);
    }

    @Override
    public String name() {
        return "ClickHouse";
    }

    @Override
    public void use(Dataset data) throws Exception {
        workspace.once("clickhouse-" + data.name(), () -> {
            run("DROP DATABASE IF EXISTS " + data.name() + " SYNC");
            run("CREATE DATABASE " + data.name());
            run("USE " + data.name());
            for (Dataset.Table table : data.tables()) {
                run(table.create() + "ENGINE = MergeTree " + table.layout().clickHouse());
                run("INSERT INTO " + table.name() + " SELECT * FROM file('" + workspace.csv(data, table) + "', CSV, '"
                        + table.columns().replace(" NOT NULL", "") + "')");
                run("OPTIMIZE TABLE " + table.name() + " FINAL");
            }
        });
        run("USE " + data.name());
        if (data instanceof EventData events) {
            for (List<String> added : query("SELECT DISTINCT _partition_id FROM events WHERE id >= " + events.rows())
                    .rows()) {
                run("ALTER TABLE events DROP PARTITION ID '" + added.get(0) + "'");
            }
        }
    }

    @Override
    public void run(String statement) throws IOException {
        query(statement);
    }

    @Override
    public Timed query(String query) throws IOException {
        statements.append(query).append('\n').flush();
        double millis = Double.parseDouble(line());
        List<List<String>> rows = new ArrayList<>();
        for (int left = Integer.parseInt(line()); left > 0; left--) {
            rows.add(List.of(line().replace("\\N", "NULL").split("\t", -1)));
        }
        return new Timed(millis, rows);
    }

    private String line() throws IOException {
        String line = answers.readLine();
        if (line == null) {
            throw new IOException("ClickHouse has stopped: " + Files.readString(log));
        }
        return line;
    }

    @Override
    public void close() throws IOException {
        statements.close();
        process.onExit().join();
    }
}
