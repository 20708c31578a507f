package dev.varve.it.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Files into new tables. */
class UploadIT extends InBrowser {
    @AfterEach
    void noFileStays() {
        await().untilAsserted(() ->
                assertThat(folder.resolve("data/scratch/external")).isEmptyDirectory());
    }

    @Test
    void aSpreadsheetsFileBecomesTheTableThatTheUserChooses() throws Exception {
        sql.run("CREATE USER maker", "GRANT CREATE, INSERT ON shop.* TO maker");
        signIn("maker", "");
        upload(Files.writeString(
                folder.resolve("Sales 2024.csv"),
                "Sales\r\n\r\nDay;City;Total;Zip;Units;<b id=made>\r\n01/02/2024;Köln;1.234,50;01234;3;x\r\n03/04/2024;Bonn;7,25;53111;n/a;x\r\n05/04/2024;Bonn;1,00;53111;4;x\r\n",
                Charset.forName("windows-1252")));
        browser.shows(".problem", "it is not UTF-8 text. Set “Encoding”.");
        browser.choose("[name=encoding]", "windows-1252");
        browser.shows(
                ".notice",
                "Line 3 is the header",
                "may have the day or the month first. Set “Date order”.",
                "holds mostly numbers, but here 'n/a'");
        browser.enter("[aria-label='Name of Day']", "sold `on`");
        browser.choose("[name=dateOrder]", "Day first");
        browser.shows(".preview", "2024-02-01");
        browser.enter("[name=nulls]", "n/a");
        browser.lists(".preview tr:nth-child(2) td", "2024-04-03", "Bonn", "7.25", "53111", "NULL", "x");
        browser.find("[aria-label='Load <b id=made>']").click();
        browser.choose("[name=partition]", "sold `on`");
        browser.enter("[aria-label='Type of Total']", "INT");
        browser.screenshot("upload");
        browser.click("Create table");
        browser.shows(
                ".problem", "Sales 2024.csv line 4: column 'Total': '1.234,50' has more decimal places than INT keeps");
        assertThat(sql.lines("SHOW TABLES FROM shop LIKE 'sales%'")).isEmpty();
        noFileStays();

        browser.enter("[aria-label='Type of Total']", "DECIMAL(8,2)");
        browser.click("Create table");
        browser.shows(".done", "Loaded 3 rows into shop.sales_2024");
        assertThat(sql.lines("SELECT * FROM shop.sales_2024 PARTITION (p202402)"))
                .containsExactly("2024-02-01 Köln 1234.50 01234 3");
        assertThat(
                        sql.lines(
                                "SELECT column_name, column_type FROM information_schema.columns WHERE table_name = 'sales_2024' ORDER BY ordinal_position"))
                .containsExactly("sold `on` date", "City text", "Total decimal(8,2)", "Zip text", "Units bigint");
    }

    @Test
    void takesParquetAndGzippedJsonLines() throws Exception {
        sql.run("INSERT INTO FILES('path' = '" + inbox
                + "out/', 'format' = 'parquet') SELECT n, [n, 1] AS pair FROM shop.numbers");
        signIn("root", "");
        try (Stream<Path> written = Files.list(folder.resolve("lake/out"))) {
            upload(written.findFirst().orElseThrow());
        }
        browser.shows("h2", "of 100 rows");
        browser.enter("[name=table]", "pairs");
        browser.click("Create table");
        browser.shows(".done", "Loaded 100 rows");
        assertThat(sql.number("SELECT SUM(pair[1]) FROM shop.pairs")).isEqualTo(4950);

        Path lines = folder.resolve("events.jsonl.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(lines))) {
            out.write("{\"id\":1}\n{\"id\":2,\"tags\":{\"a\":7}}\n".getBytes(UTF_8));
        }
        upload(lines);
        browser.click("Create table");
        browser.shows(".done", "Loaded 2 rows into shop.events");
        assertThat(sql.lines("SELECT id FROM shop.events WHERE tags->>'$.a' = '7'"))
                .containsExactly("2");
    }

    @Test
    void namesWhatIsInTheWay() throws Exception {
        signIn("reader", "secret");
        Path ragged = Files.writeString(folder.resolve("ragged.csv"), "a,b\n1,2\n3,4\n5\n");
        upload(ragged);
        browser.shows(".problem", "needs CREATE on shop.ragged");

        signIn("root", "");
        upload(ragged);
        browser.shows(".problem", "ragged.csv line 4: it has 1 field where the header names 2");
        upload(Files.writeString(folder.resolve("book.xlsx"), "PK"));
        browser.shows(".problem", "Save its sheet as CSV");
        upload(Files.writeString(folder.resolve("numbers.csv"), "a\n1\n"));
        browser.click("Create table");
        browser.shows(".problem", "'numbers' already exists");
        assertThat(sql.number("SELECT COUNT(*) FROM shop.numbers")).isEqualTo(100);

        upload(Files.writeString(folder.resolve("left.csv"), "a\n1\n"));
        browser.shows("h2", "of 1 row");
        assertThat(folder.resolve("data/scratch/external")).isNotEmptyDirectory();
        browser.script("location.reload()");
    }
}
