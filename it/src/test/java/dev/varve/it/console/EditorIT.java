package dev.varve.it.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The SQL page as a place to work. */
class EditorIT extends InBrowser {

    @Test
    void theSchemaBrowserInsertsNamesAndFollowsChanges() throws Exception {
        signIn("root", "");
        write("SELECT");
        browser.choose("[name=database]", "shop");
        browser.find(".tree [title=visits]").click();
        browser.find(".tree [title='page varchar(200)']").click();
        editorHolds("SELECT page");

        run("CREATE TABLE `odd one` (`order` INT)");
        browser.shows(".tree", "odd one");
        write("");
        browser.enter("[aria-label='Filter tables']", "odd");
        browser.lists(".tree .name", "shop", "odd one");
        browser.press(Keys.HOME, Keys.DOWN, Keys.RIGHT);
        browser.lists(".tree .name", "shop", "odd one", "order");
        browser.press(Keys.DOWN, Keys.ENTER);
        editorHolds("`order`");
        browser.enter("[aria-label='Filter tables']", "" + Keys.BACK_SPACE);
    }

    @Test
    void completesNamesThroughAliasesAndLeavesEnterAlone() throws Exception {
        signIn("root", "");
        write("");
        browser.choose("[name=database]", "(none)");
        browser.shows(".tree", "shop");
        complete("sel", "SELECT");
        complete(" date_tru", "DATE_TRUNC");
        complete("'day', NOW()) FROM sho", "shop");
        complete(".visi", "visits");
        complete(" AS v JOIN numb", "numbers");
        complete(" x ON x.", "n");
        browser.press(" = v.");
        suggests("page", "ts", "visitor");
        browser.screenshot("completion");
        complete("vi", "visitor");
        browser.press(" WHERE pa");
        browser.shows(".ace_autocomplete", "varchar(200)");
        browser.press(Keys.ENTER);
        editorHolds(
                "SELECT DATE_TRUNC('day', NOW()) FROM shop.visits AS v JOIN shop.numbers x ON x.n = v.visitor WHERE pa\n");
    }

    @Test
    void anAccountIsOfferedOnlyWhatItMaySee() {
        signIn("reader", "secret");
        write("SELECT * FROM shop");
        browser.choose("[name=database]", "shop");
        browser.lists(".tree .name", "information_schema", "shop", "numbers");
        type(".");
        suggests("numbers");
    }

    @Test
    void aGrantOnColumnsOffersThoseAlone() throws Exception {
        sql.run("CREATE USER partly WITH MAX_USER_CONNECTIONS 1", "GRANT SELECT (page) ON shop.visits TO partly");
        signIn("partly", "");
        write("SELECT 1 FROM shop.visits v WHERE v");
        browser.shows(".tree", "shop");
        type(".");
        suggests("page");
    }

    private static void complete(String typed, String offered) {
        type(typed);
        Browser.eventually(() -> assertThat(suggestions()).first().isEqualTo(offered));
        browser.press(Keys.TAB);
    }

    private static void suggests(String... names) {
        Browser.eventually(() -> assertThat(suggestions()).isEqualTo(List.of(names)));
    }

    private static List<Object> suggestions() {
        return List.copyOf(
                (List<?>)
                        browser.script(
                                "return [...document.querySelectorAll('.ace_autocomplete .ace_line')].filter((line) => line.checkVisibility()).map((line) => line.textContent.split(' ')[0])"));
    }

    private static void type(String text) {
        browser.script("document.querySelector('.editor textarea').focus()");
        browser.press(text);
    }

    @Test
    void runsTheSelectionAloneAndLeavesTheFocusInTheEditor() {
        signIn("root", "");
        write("SELECT absent;\nSELECT 'chosen'");
        browser.pressWith(Keys.SHIFT, Keys.HOME);
        browser.click("Run selection");
        browser.lists(".tabulator-cell", "chosen");
        assertThat(browser.texts(".problem")).isEmpty();

        write("SELECT 2");
        browser.pressWith(Keys.CONTROL, Keys.ENTER);
        browser.lists(".tabulator-cell", "2");
        browser.press("3");
        editorHolds("SELECT 23");
    }

    @Test
    void historyIsTheAccountsOwnAndHoldsNoSecret() throws Exception {
        signIn("root", "");
        run("SELECT 'remembered'; CREATE USER made IDENTIFIED BY 'hunter2'");
        browser.shows(".outcome", "Statement 2");
        browser.click("History");
        browser.shows(".recall", "SELECT 'remembered'; CREATE USER made ***");
        signOut();
        assertThat((String) browser.script("return JSON.stringify([localStorage, sessionStorage])"))
                .doesNotContain("remembered", "hunter2");

        signIn("made", "hunter2");
        browser.click("SQL");
        browser.click("History");
        browser.shows(".note", "What you run shows here.");
        editorHolds("");

        signIn("root", "");
        write("SELECT 1");
        browser.click("History");
        browser.find(".recall button").click();
        editorHolds("SELECT 1;\nSELECT 'remembered'; CREATE USER made ***;");
        browser.screenshot("history");
        browser.click("Clear history");
        browser.shows(".note", "What you run shows here.");
        browser.click("Schema");
    }

    private static void signOut() {
        browser.click("Sign out");
        browser.shows("form", "Sign in with a database account");
    }

    @Test
    void copiesCellsWithTabsBetweenThem() {
        signIn("root", "");
        run(
                "SELECT n, CONCAT('=', n) AS formula, IF(n = 1, 'a\\tb', NULL) AS other FROM shop.numbers WHERE n < 3 ORDER BY n");
        browser.shows(".outcome", "3 rows");
        browser.drag(
                ".tabulator-row:nth-child(1) .tabulator-cell",
                ".tabulator-row:nth-child(2) .tabulator-cell:nth-child(2 of .tabulator-cell)");
        browser.pressWith(Keys.CONTROL, "c");
        assertThat(browser.clipboard()).isEqualTo("0\t'=0\n1\t'=1");
        browser.click("Copy");
        assertThat(browser.clipboard()).isEqualTo("n\tformula\tother\n0\t'=0\t\n1\t'=1\t\"a\tb\"\n2\t'=2\t");

        browser.find("button.sort").sendKeys(Keys.ENTER, Keys.ENTER);
        browser.lists(".tabulator-cell:first-child", "2", "1", "0");
        browser.press(Keys.TAB, Keys.TAB, Keys.TAB);
        browser.pressWith(Keys.CONTROL, "a");
        browser.pressWith(Keys.CONTROL, "c");
        assertThat(browser.clipboard()).isEqualTo("2\t'=2\t\n1\t'=1\t\"a\tb\"\n0\t'=0\t");
        browser.find(".tabulator-cell").click();
        browser.press(Keys.DOWN, Keys.RIGHT, Keys.ENTER);
        browser.lists("dialog pre", "=1");
        browser.press(Keys.ESCAPE);
    }

    @Test
    void aDownloadKeepsTextAsTextAndCanBeUploadedAgain() throws Exception {
        signIn("root", "");
        run(
                "SELECT '=1+1' AS `@name`, 'a,\"é' AS quoted, '007' AS code, -5 AS n, NULL AS nothing, DATE '2031-01-02' AS day");
        browser.shows(".tabulator-row", "007");
        browser.click("Download CSV");
        Path file = folder.resolve("result.csv");
        await().until(() -> Files.exists(file));
        assertThat(Files.readString(file))
                .isEqualTo(
                        "\uFEFF\"'@name\",\"quoted\",\"code\",\"n\",\"nothing\",\"day\"\r\n\"'=1+1\",\"a,\"\"é\",\"'007\",-5,,2031-01-02\r\n");
        upload(file);
        browser.click("Create table");
        browser.shows(".done", "Loaded 1 row");
        assertThat(sql.lines("SELECT `@name`, quoted, code, n, nothing IS NULL, day FROM shop.result"))
                .containsExactly("=1+1 a,\"é 007 -5 1 2031-01-02");
    }

    @Test
    void splitsAChartByASeriesColumn() throws Exception {
        signIn("root", "");
        run(
                "SELECT DATE '2031-01-01' + INTERVAL n DIV 2 DAY AS day, ELT(1 + n % 2, 'north', 'south') AS side, n FROM shop.numbers WHERE n < 7 ORDER BY n");
        browser.shows(".outcome", "7 rows");
        browser.click("Chart");
        browser.lists(".legend .swatch", "north", "south");
        browser.find(".plot").sendKeys(Keys.HOME, Keys.RIGHT);
        browser.lists(".tooltip > *", "2031-01-02", "north: 2", "south: 3");
        browser.press(Keys.END);
        browser.lists(".tooltip > *", "2031-01-04", "north: 6");
        browser.screenshot("series");
        browser.choose("[name=x]", "side");
        browser.shows(".notice", "added up");
        browser.choose("[name=split]", "(nothing)");
        browser.lists(".legend .swatch", "n");

        run("SELECT 'x' AS place, CONCAT('s', n) AS series, n FROM shop.numbers ORDER BY n");
        browser.shows(".notice", "the 10 largest of 100 series");
        browser.shows(".legend", "s90", "s99");
        browser.click("Result");
    }

    @Test
    void aLateCancelSparesTheNextRun() throws Exception {
        signIn("root", "");
        sql.run("DO GET_LOCK('first', 0), GET_LOCK('second', 0)");
        browser.script("""
                const usual = fetch;
                fetch = (url, request) => url.endsWith('cancel')
                  ? new Promise((send) => window.sendCancel = send).then(() => (fetch = usual)(url, request)).finally(() => window.cancelled = true)
                  : usual(url, request);
                """);
        run("SELECT GET_LOCK('first', 60)");
        browser.click("Cancel");
        sql.run("DO RELEASE_LOCK('first')");
        browser.shows(".outcome", "1 row");
        run("SELECT GET_LOCK('second', 60), 'spared'");
        await().until(() -> sql.number("SELECT COUNT(*) FROM information_schema.queries WHERE state = 'RUNNING'") == 2);
        browser.script("sendCancel()");
        Browser.eventually(
                () -> assertThat(browser.script("return window.cancelled")).isEqualTo(true));
        sql.run("DO RELEASE_LOCK('second')");
        browser.lists(".tabulator-cell", "1", "spared");
    }

    @Test
    void afterASignInEndsTheUserGoesOnWhereTheyWere() throws Exception {
        sql.run("CREATE USER analyst", "GRANT SELECT ON shop.* TO analyst");
        signIn("analyst", "");
        write("SELECT COUNT(*) FROM numbers");
        browser.choose("[name=database]", "shop");
        browser.click("Tables");
        browser.click("shop.visits");
        browser.shows(".figures", "Partitions");
        endSignIn();
        browser.press(Keys.ENTER);
        browser.shows("h1", "shop.visits");
        browser.click("SQL");
        browser.click("Run");
        browser.lists(".tabulator-cell", "100");

        endSignIn();
        browser.enter("[name=user]", "root");
        browser.press(Keys.ENTER);
        browser.shows(".account", "root");
        editorHolds("");
        assertThat(browser.complaints()).isNotEmpty().allMatch(complaint -> complaint.contains("401"));
    }

    /** On the server alone, as its expiry does. The page finds out with its next request. */
    private static void endSignIn() {
        browser.script("""
                const { token } = JSON.parse(localStorage.getItem('varve.sign-in:/'));
                fetch('console/sign-out', { method: 'POST', headers: { Authorization: `Bearer ${token}` } }).then(() => dispatchEvent(new Event('hashchange')));
                """);
        browser.shows("form", "Your sign-in has ended");
    }
}
