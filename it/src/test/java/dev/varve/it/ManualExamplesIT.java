package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the SQL of the tutorial and of each guide's opening, unless it needs Kafka or MySQL. A block of text after a block of SQL is its output. */
class ManualExamplesIT {
    @TempDir
    static Path folder;

    private static VarveProcess server;

    @BeforeAll
    static void start() throws IOException {
        server = VarveProcess.serve(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static Stream<Page> pages() throws IOException {
        return Stream.concat(
                Page.under("docs/tutorial.md").stream(),
                Page.under("docs/guides").stream().map(Page::opening).filter(page -> page.blocks().stream()
                        .noneMatch(block -> block.text().contains("FROM KAFKA")
                                || block.text().contains("--follow"))));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void anExampleGivesTheOutputShown(Page page) throws SQLException {
        List<Page.Block> blocks = page.blocks();
        assertThat(blocks).extracting(Page.Block::language).containsSequence("sql", "text");
        try (Sql sql = server.connect();
                Statement statement = sql.connection().createStatement()) {
            for (int i = 0; i < blocks.size(); i++) {
                if (blocks.get(i).language().equals("sql")) {
                    boolean hasOutput = i + 1 < blocks.size()
                            && blocks.get(i + 1).language().equals("text");
                    assertThat(run(statement, blocks.get(i).text()))
                            .as("%s: %s", page, blocks.get(i).text())
                            .isEqualTo(hasOutput ? cells(blocks.get(i + 1).text()) : List.of());
                }
            }
        }
    }

    /** The header and the rows of each result, one after another. */
    private static List<List<String>> run(Statement statement, String script) throws SQLException {
        List<List<String>> lines = new ArrayList<>();
        for (String text : script.split(";\n", -1)) {
            if (!text.isBlank() && statement.execute(text)) {
                try (ResultSet result = statement.getResultSet()) {
                    List<String> header = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        header.add(result.getMetaData().getColumnLabel(column));
                    }
                    lines.add(header);
                    while (result.next()) {
                        List<String> row = new ArrayList<>();
                        for (int column = 1; column <= header.size(); column++) {
                            row.add(Objects.toString(result.getString(column), "NULL"));
                        }
                        lines.add(row);
                    }
                }
            }
        }
        return lines;
    }

    private static List<List<String>> cells(String ruledTables) {
        return ruledTables
                .lines()
                .filter(line -> line.startsWith("|"))
                .map(line -> Stream.of(line.substring(1, line.length() - 1).split("\\|", -1))
                        .map(String::strip)
                        .toList())
                .toList();
    }
}
