package dev.varve.it.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.it.Sql;
import dev.varve.it.VarveProcess;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Gives each class of tests a server with a shop, and Chromium. They leave screenshots in target/screenshots. */
@Tag("programs")
@Timeout(120)
abstract class InBrowser {
    static final String ENDLESS =
            "SELECT SUM((a.n + b.n + c.n + d.n + e.n + f.n) % 7) FROM shop.numbers a, shop.numbers b, shop.numbers c,"
                    + " shop.numbers d, shop.numbers e, shop.numbers f";

    static VarveProcess server;
    static String inbox;
    static Path folder;
    static Sql sql;
    static Browser browser;

    @BeforeAll
    static void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        Path lake = Files.createDirectory(folder.resolve("lake"));
        inbox = lake.toUri().toString();
        Files.writeString(lake.resolve("good.csv"), "1\n");
        Files.writeString(lake.resolve("bad.csv"), "x\n");
        server = VarveProcess.serve(
                folder, "--external-folders", lake.toString(), "--dynamic-partition-check-interval-seconds", "1");
        sql = server.connect();
        sql.run(
                "CREATE DATABASE shop",
                "CREATE TABLE shop.numbers (n INT NOT NULL)",
                IntStream.range(0, 100)
                        .mapToObj(n -> "(" + n + ")")
                        .collect(Collectors.joining(",", "INSERT INTO shop.numbers VALUES ", "")),
                "CREATE TABLE shop.visits (ts DATETIME NOT NULL, visitor INT, page VARCHAR(200))"
                        + " PARTITION BY date_trunc('day', ts) PROPERTIES ('partition_ttl' = '30 DAY')",
                "INSERT INTO shop.visits SELECT NOW() - INTERVAL d.n DAY, v.n, CONCAT('/item/', v.n % 5)"
                        + " FROM shop.numbers d, shop.numbers v WHERE d.n < 28 AND v.n < 90 - d.n - d.n % 7 * 5",
                "CREATE USER reader IDENTIFIED BY 'secret'",
                "GRANT SELECT ON shop.numbers TO reader");
        browser = new Browser(folder);
    }

    @AfterAll
    static void stop() throws Exception {
        sql.close();
        server.close();
        browser.close();
    }

    @AfterEach
    void theBrowserHasNoComplaint() {
        assertThat(browser.complaints()).isEmpty();
    }

    static void run(String statements) {
        write(statements);
        browser.find(".ace_text-input").sendKeys(Keys.chord(Keys.CONTROL, Keys.ENTER));
    }

    static void signIn(String user, String password) {
        if (browser.texts(".account .muted").contains(user)) {
            browser.click("Tables");
        } else {
            fillIn(user, password);
            browser.shows(".account", user);
        }
    }

    static void fillIn(String user, String password) {
        fillIn(home(), user, password);
    }

    static void fillIn(String home, String user, String password) {
        // This page sends no request, which would be refused once the token is gone.
        browser.open(home + "#/none");
        browser.script("localStorage.clear(); sessionStorage.clear()");
        browser.open(home);
        browser.find("[name=user]").clear();
        browser.find("[name=user]").sendKeys(user);
        browser.find("[name=password]").sendKeys(password, Keys.ENTER);
    }

    static String home() {
        return "http://127.0.0.1:" + server.httpPort() + "/";
    }

    static void write(String text) {
        browser.script("location.hash = arguments[0]", "#/sql?sql=" + URLEncoder.encode(text, UTF_8));
        Browser.eventually(() -> assertThat(browser.address()).endsWith("#/sql"));
        editorHolds(text);
    }

    static void editorHolds(String text) {
        Browser.eventually(
                () -> assertThat(browser.script("return ace.edit(document.querySelector('.editor')).getValue()"))
                        .isEqualTo(text));
    }

    static void upload(Path file) {
        browser.click("Upload");
        browser.choose("[name=database]", "shop");
        browser.find("[name=file]").sendKeys(file.toString());
    }
}
