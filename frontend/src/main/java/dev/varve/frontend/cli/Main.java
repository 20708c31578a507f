package dev.varve.frontend.cli;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.client.export.ExportCommand;
import dev.varve.client.importing.ImportCommand;
import dev.varve.client.load.LoadCommand;
import dev.varve.client.shell.SqlCommand;
import dev.varve.frontend.Version;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code varve} command. */
@Command(
        name = "varve",
        description = "A MySQL-compatible analytical database for data that arrives by time.",
        subcommands = {
            ServeCommand.class,
            NodeCommand.class,
            SqlCommand.class,
            LoadCommand.class,
            ExportCommand.class,
            ImportCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            CheckCommand.class
        },
        mixinStandardHelpOptions = true,
        versionProvider = Main.class,
        showDefaultValues = true,
        scope = CommandLine.ScopeType.INHERIT)
public final class Main implements CommandLine.IVersionProvider {
    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main()).setExecutionExceptionHandler((failure, line, parsed) -> {
            if (!(failure instanceof VarveException known) || known.code() == ErrorCode.INTERNAL) {
                throw failure;
            }
            line.getErr().println("varve: " + failure.getMessage());
            return 1;
        });
    }

    @Override
    public String[] getVersion() {
        return new String[] {"Varve " + Version.NUMBER};
    }
}
