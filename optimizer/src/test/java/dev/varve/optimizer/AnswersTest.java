package dev.varve.optimizer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.VarveException;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs {@code answers.txt}: queries with the rows, or the error number, that MySQL gives for them. */
class AnswersTest {
    private static final String ARROW = " => ";
    private static TestDatabase database;

    private static List<String> lines() throws IOException {
        try (InputStream file = AnswersTest.class.getResourceAsStream("answers.txt")) {
            return new String(file.readAllBytes(), UTF_8).lines().toList();
        }
    }

    @BeforeAll
    static void load() throws IOException {
        database = new TestDatabase();
        lines().stream().filter(line -> line.startsWith("CREATE")).forEach(database::create);
        lines().stream().filter(line -> line.startsWith("INSERT")).forEach(database::insert);
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    static Stream<String> cases() throws IOException {
        return lines().stream().filter(line -> line.contains(ARROW));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void answersAsRecorded(String line) {
        int arrow = line.indexOf(ARROW);

        assertThat(answer(line.substring(0, arrow))).isEqualTo(line.substring(arrow + ARROW.length()));
    }

    private static String answer(String sql) {
        try {
            return "[" + database.query(sql) + "]";
        } catch (VarveException failure) {
            return "error " + failure.code().number();
        }
    }
}
