package dev.varve.it;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The packaged server, started through its launcher on free loopback ports. */
public record VarveProcess(Launched process, int port, int httpPort) implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("-P (\\d+) .*:(\\d+)/health", Pattern.DOTALL);

    /** Keeps its data in a folder named data inside {@code folder}, and its output beside that. */
    public static VarveProcess serve(Path folder, String... options) throws IOException {
        return serve(folder, Map.of(), options);
    }

    static VarveProcess serve(Path folder, Map<String, String> environment, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of("serve", "--data", folder.resolve("data").toString(), "--port", "0", "--http-port", "0"));
        arguments.addAll(List.of(options));
        Launched process = new Launched(folder, environment, arguments, READY);
        MatchResult ports = process.find(READY);
        return new VarveProcess(process, Integer.parseInt(ports.group(1)), Integer.parseInt(ports.group(2)));
    }

    public String url() {
        return "jdbc:varve://127.0.0.1:" + port + "/";
    }

    /** It does not reconnect, so a test sees every connection that the server drops. */
    public Sql connect() throws SQLException {
        return new Sql(DriverManager.getConnection(url() + "?reconnectTimeout=0", "root", ""));
    }

    /** One of MySQL's or MariaDB's command-line programs, as root on this server. */
    ProcessBuilder client(String program, String... options) {
        return Program.client(program, port, options);
    }

    public String output() {
        return process.output();
    }

    @Override
    public void close() {
        process.close();
    }
}
