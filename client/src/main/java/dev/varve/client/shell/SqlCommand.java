package dev.varve.client.shell;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import dev.varve.client.Failure;
import dev.varve.client.ServerOptions;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code varve sql}: a shell for people who have no {@code mysql}. */
@Command(
        name = "sql",
        description = "Run SQL from a prompt, from -e or from standard input.",
        sortOptions = false,
        footer = ServerOptions.PASSWORD_HELP)
public final class SqlCommand implements Callable<Integer> {
    /** JLine's way to reach the terminal that works from Java 17 on. */
    static final String TERMINALS = "jni";

    @Parameters(arity = "0..1", paramLabel = "DATABASE", description = "The database to start in.")
    private @Nullable String database;

    @Option(
            names = {"-e", "--execute"},
            paramLabel = "SQL",
            description = "Run these statements and exit.")
    private @Nullable String statements;

    @Option(
            names = {"-t", "--table"},
            description = "Print ruled tables even if the output is not a terminal.")
    private boolean grid;

    @Option(
            names = {"-N", "--skip-column-names"},
            description = "Print no header.")
    private boolean noHeader;

    @Option(names = "--local-infile", description = "Let LOAD DATA LOCAL read this machine's files.")
    private boolean localFiles;

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Spec
    private @Nullable CommandSpec spec;

    private boolean succeeded;

    @Override
    public Integer call() {
        PrintWriter errors = Objects.requireNonNull(spec).commandLine().getErr();
        return Failure.exitCode(errors, () -> succeeded = run(errors)) == 0 && succeeded ? 0 : 1;
    }

    private boolean run(PrintWriter errors) throws IOException, SQLException {
        if (statements != null && statements.contains("\uFFFD")) {
            throw new Failure("-e has characters that the locale cannot read; set LC_ALL=C.UTF-8, or pipe the SQL in");
        }
        TerminalProvider terminals = TerminalProvider.load(TERMINALS);
        boolean interactive = statements == null && terminals.isSystemStream(SystemStream.Input);
        JdbcConnection connection = connect();
        try {
            if (database != null) {
                connection.setCatalog(database);
            }
            Shell shell = new Shell(
                    server,
                    connection,
                    new Shell.Style(grid || terminals.isSystemStream(SystemStream.Output), !noHeader, interactive),
                    // System.out would hide a closed pipe or a full disk.
                    new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16),
                    errors);
            return interactive
                    ? Prompt.converse(shell, errors)
                    : shell.run(statements != null ? Script.of(statements) : new Script(System.in));
        } finally {
            // A close would first read the rest of a result. The server rolls back what was not committed.
            connection.abort(Runnable::run);
        }
    }

    private JdbcConnection connect() throws SQLException {
        return server.connect(properties -> {
                    properties.put(PropertyKey.useAffectedRows, "true");
                    // Or the driver would send a SET around each statement, which clears its warnings.
                    properties.put(PropertyKey.netTimeoutForStreamingResults, "0");
                    properties.put(PropertyKey.allowLoadLocalInfile, Boolean.toString(localFiles));
                    properties.remove(PropertyKey.allowLoadLocalInfileInPath);
                })
                .unwrap(JdbcConnection.class);
    }
}
