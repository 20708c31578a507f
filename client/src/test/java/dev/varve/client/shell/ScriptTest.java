package dev.varve.client.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.client.shell.Script.Ending;
import dev.varve.client.shell.Script.Entry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.BrokenInputStream;
import org.apache.commons.io.input.InfiniteCircularInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT ';', \";\", `;`",
                "SELECT 'it''s;', 'it\\'s;', 'ends in \\\\'",
                "SELECT `ends in \\`, '\\G'",
                "SELECT '\"`', \"'`\", `'\"`",
                "SELECT 1 -- it's; a comment\n",
                "SELECT 1 --\n",
                "SELECT 1 # it's; a comment\n",
                "SELECT /* it's; a * comment **/ 1 /*/;*/",
                "SELECT 1--1, 2---2",
                "SELECT '-- ', '#', '/*'",
                "SELECT /*+ MAX_EXECUTION_TIME(5) */ '日本語 😀 \uFEFF'",
                "/*!40101 SET @a = '*/;' */"
            })
    void aStatementEndsAtTheFirstMarkOutsideQuotesAndComments(String sql) throws IOException {
        assertThat(entries(sql + ";next")).extracting(Entry::sql).containsExactly(sql, "next");
    }

    @Test
    void blanksCommentsAndEmptyStatementsAreSkippedButTheirLinesCount() throws IOException {
        assertThat(entries("\uFEFF-- one\r\n;;/* two\nthree */ a\n\\G # four\n\nb\\gc -- ;"))
                .containsExactly(
                        new Entry("a\n", 3, Ending.VERTICAL),
                        new Entry("b", 6, Ending.PLAIN),
                        new Entry("c -- ;", 6, Ending.MISSING));
        assertThat(entries("; /* nothing */ --")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 'open;", "SELECT `open;", "SELECT 'open\\';", "/* open; DROP TABLE t;"})
    void whatIsLeftOpenIsPassedOnWhole(String sql) throws IOException {
        assertThat(entries(sql)).containsExactly(new Entry(sql, 1, Ending.MISSING));
    }

    @Test
    void aStatementIsGivenBeforeAnyMoreInputIsAskedFor() throws IOException {
        Script script = new Script(new SequenceInputStream(
                new ByteArrayInputStream("SELECT 1;".getBytes(ISO_8859_1)), new BrokenInputStream()));
        assertThat(script.next()).isEqualTo(new Entry("SELECT 1", 1, Ending.PLAIN));
    }

    @Test
    void otherEncodingsFailAtTheirOwnStatement() throws IOException {
        Script script = new Script(new ByteArrayInputStream("SELECT 1;\nSELECT 'café';".getBytes(ISO_8859_1)));
        assertThat(script.next().sql()).isEqualTo("SELECT 1");
        assertThatThrownBy(script::next).hasMessageContaining("line 2 is not UTF-8");
    }

    @Test
    void anEndlessStatementIsRefused() throws IOException {
        Script script = new Script(new InfiniteCircularInputStream(new byte[] {'x'}));
        assertThatThrownBy(script::next).hasMessageContaining("longer than 64 MiB");
    }

    private static List<Entry> entries(String text) throws IOException {
        Script script = Script.of(text);
        List<Entry> entries = new ArrayList<>();
        for (Entry entry = script.next(); entry != null; entry = script.next()) {
            entries.add(entry);
        }
        return entries;
    }

    @Test
    void anotherDelimiterLetsAStatementHoldSemicolons() throws IOException {
        assertThat(
                        entries(
                                "a;\nDELIMITER $$\r\nBEGIN b; '$$'; END$$c$$\ndelimiter ;;\nd; e ;;\nDELIMITER ;\nf; SELECT delimiter;"))
                .extracting(Entry::sql)
                .containsExactly("a", "BEGIN b; '$$'; END", "c", "d; e ", "f", "SELECT delimiter");
        assertThatThrownBy(() -> entries("DELIMITER\nSELECT 1"))
                .hasMessageContaining("line 1 must be followed by a mark");
    }
}
