package dev.varve.it.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.LONG;
import static org.awaitility.Awaitility.await;

import dev.varve.it.Program;
import dev.varve.it.Sql;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console's pages. */
class ConsoleIT extends InBrowser {
    private static final String HTML = "<img src=x id=made><b>&amp;";

    /** How many different tops the columns of amber and teal pixels in a plot have. */
    private static final String HEIGHTS_DRAWN = """
            const canvas = document.querySelector('.plot canvas');
            const { data, width, height } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
            const isBar = (x, y) => [0xa3, 0x9d].includes(data[4 * (y * width + x) + 1]);
            const rows = [...Array(height).keys()];
            return new Set([...Array(width).keys()].map((x) => rows.find((y) => isBar(x, y)))).size;
            """;

    @Test
    void showsTablesPartitionsAndNodes() throws Exception {
        signIn("root", "");
        browser.shows("tbody tr", "shop.visits", "30 DAY", "shop.numbers");
        browser.screenshot("tables");
        browser.click("shop.visits");
        browser.shows(".figures", "Partitions\n28", "30 DAY");
        browser.shows(".legend", "Expires within 7 days", "Expires later");
        browser.shows(
                ".tabulator-row",
                sql.rows("SHOW RETENTION FROM shop.visits").get(0).get(0));
        browser.hover(".u-over");
        browser.shows(".tooltip", "rows", "Dropped in");
        assertThat(browser.script(HEIGHTS_DRAWN))
                .as("bars of different sizes have different heights")
                .asInstanceOf(LONG)
                .isGreaterThan(10);
        browser.screenshot("table");
        browser.click("Nodes");
        browser.shows("tbody tr", "alive", "embedded");
        browser.screenshot("nodes");
    }

    @Test
    void restoresAVersionAfterAsking() throws Exception {
        sql.run(
                "CREATE TABLE shop.seen (at DATETIME NOT NULL, n INT) TTL = at + INTERVAL 30 DAY",
                "INSERT INTO shop.seen VALUES (NOW(), 1), (NOW(), 2)",
                "DELETE FROM shop.seen WHERE n = 1");
        signIn("root", "");
        browser.click("shop.seen");
        browser.shows(".outlook", "A row expires 30 days after the time in its column at.");
        browser.shows(".figures", "History", "Not partitioned");
        browser.shows("#history", "DELETE", "current");
        browser.click("Restore…");
        browser.shows("dialog", "RESTORE TABLE `shop`.`seen`");
        browser.screenshot("restore");
        browser.click("Cancel");
        assertThat(sql.number("SELECT COUNT(*) FROM shop.seen")).isOne();
        browser.click("Restore…");
        browser.click("Restore table");
        browser.shows("[role=status]", "Restored version");
        browser.shows(".figures", "Rows\n2");

        browser.shows("#history", "RESTORE");
        sql.run("DROP TABLE shop.seen FORCE");
        browser.click("Restore…");
        browser.click("Restore table");
        browser.shows("dialog .problem", "doesn't exist");
        browser.click("Cancel");
    }

    @Test
    void recoversManyPartitionsThoughLateRowsHaveMadeOne() throws Exception {
        String name = "it's `\\ late";
        String table = "shop.`" + name.replace("`", "``") + "`";
        sql.run(
                "CREATE TABLE " + table + " (d DATE NOT NULL) PARTITION BY date_trunc('day', d)",
                "INSERT INTO " + table + " SELECT DATE '2020-01-01' + INTERVAL n DAY FROM shop.numbers WHERE n < 25");
        for (int day = 1; day <= 23; day++) {
            sql.run("ALTER TABLE " + table + " DROP PARTITION p" + (20200100 + day));
        }
        sql.run("INSERT INTO " + table + " VALUES ('2020-01-02')");
        signIn("root", "");
        browser.open(home() + "#/table?database=shop&name=" + URLEncoder.encode(name, UTF_8));
        browser.shows("#bin", "p20200123", "1 to 20");
        browser.find("#bin tbody input").click();
        browser.find("#bin .pager button:last-child").click();
        browser.shows("#bin", "21 to 23");
        browser.find("#bin .toolbar input").click();
        browser.shows("#bin", "4 selected");
        browser.screenshot("partitions-in-bin");
        browser.click("Recover…");
        browser.click("Recover");
        browser.shows("[role=status]", "Recovered 4 partitions of shop." + name);
        assertThat(sql.lines("SELECT DAY(d) FROM " + table + " ORDER BY d"))
                .containsExactly("1", "2", "2", "3", "23", "24", "25");
        sql.run("DROP TABLE " + table + " FORCE");
    }

    @Test
    void recoversTablesAndDatabasesAndSaysWhichFailed() throws Exception {
        sql.run(
                "CREATE DATABASE gone",
                "CREATE TABLE gone.t AS SELECT 7 AS n",
                "DROP DATABASE gone",
                "CREATE TABLE shop.lost AS SELECT 8 AS n",
                "DROP TABLE shop.lost",
                "CREATE TABLE shop.taken (n INT)",
                "DROP TABLE shop.taken",
                "CREATE TABLE shop.taken (n INT)");
        signIn("root", "");
        browser.click("Recycle bin");
        for (String entry : List.of("gone", "shop.lost", "shop.taken")) {
            browser.find("[aria-label='Select " + entry + "']").click();
        }
        browser.click("Recover…");
        browser.screenshot("bin");
        browser.click("Recover");
        browser.shows("[role=status]", "the database gone", "the table shop.lost");
        browser.shows(".problem", "Could not recover the table shop.taken");
        assertThat(sql.lines("SELECT * FROM gone.t, shop.lost")).containsExactly("7 8");

        await().until(() -> browser.texts("[aria-label='Select shop.lost']").isEmpty());
        browser.find("[aria-label='Select shop.taken']").click();
        browser.click("Recover…");
        browser.find("[name=as]").sendKeys("earlier");
        browser.click("Recover");
        browser.shows("[role=status]", "the table shop.earlier");
        assertThat(sql.number("SELECT COUNT(*) FROM shop.earlier")).isZero();
    }

    @Test
    void showsMergedPartitionsAndThoseOfExpressions() throws Exception {
        sql.run(
                "CREATE TABLE shop.merged (d DATE NOT NULL) PARTITION BY date_trunc('day', d) PROPERTIES ('partition_merge' = 'MONTH AFTER 30 DAY', 'partition_ttl' = '365 DAY')",
                "INSERT INTO shop.merged SELECT CURDATE() - INTERVAL n DAY FROM shop.numbers",
                "CREATE TABLE shop.regions (ts DATETIME NOT NULL, n INT NOT NULL) PARTITION BY (n % 3, date_trunc('day', ts))",
                "INSERT INTO shop.regions SELECT NOW() - INTERVAL n DIV 10 DAY, n FROM shop.numbers");
        await().atMost(Duration.ofSeconds(30))
                .until(() -> !sql.rows("SHOW RETENTION FROM shop.merged WHERE Merged = 'yes'")
                        .isEmpty());
        signIn("root", "");
        browser.click("shop.merged");
        browser.shows(".legend", "Merged");
        browser.shows(".tabulator-row", "merged");
        browser.shows(".outlook", "expires next, in", "Partitions are merged by month after 30 days.");
        browser.screenshot("merged");
        browser.click("Tables");
        browser.click("shop.regions");
        browser.shows(".legend", "30 partitions");
        browser.screenshot("expressions");
    }

    @Test
    void showsAndSteersScheduledSqlAndPipes() throws Exception {
        sql.run(
                "CREATE DATABASE timed",
                "CREATE TABLE timed.t (n INT)",
                "CREATE USER planner",
                "GRANT ALL ON timed.* TO planner",
                "CREATE DEFINER = planner EVENT timed.`" + HTML + "` ON SCHEDULE EVERY 1 DAY DO INSERT INTO t VALUES ('"
                        + HTML + "')",
                "SUBMIT TASK timed.once AS INSERT INTO t VALUES (7), (8)",
                "CREATE PIPE timed.feed PROPERTIES ('poll_interval' = '1') AS INSERT INTO t SELECT * FROM FILES('path' = '"
                        + inbox + "', 'format' = 'csv', 'schema' = 'n INT')");
        signIn("root", "");
        browser.click("Jobs");
        browser.shows("#scheduled", "failing", "EVERY 1 DAY", "Incorrect integer value", "finished", "timed.once");
        browser.shows("#runs tr:has(.good)", "success", "timed.once");
        browser.shows("#pipes", "running", "feed", "timed.t", "bad.csv line 1");
        browser.shows("#pipes td:is(:nth-child(4), :nth-child(5))", "1\n1");
        browser.shows("#routine-loads", "No routine load");
        isText("#scheduled code", "#scheduled .error-line", "#runs .error-line");
        browser.screenshot("jobs");

        browser.click("Pause");
        browser.shows("#scheduled", "paused");
        browser.click("Pause");
        browser.shows("#pipes", "suspended");
        browser.click("Resume");
        browser.shows("#scheduled", "failing");
        assertThat(sql.lines("SELECT definer, status FROM information_schema.events"))
                .containsExactly("planner@% ENABLED");
        sql.run("DROP DATABASE timed FORCE");
    }

    @Test
    void theEditorGivesAGridAChartAndAPlan() throws Exception {
        signIn("root", "");
        run("SELECT page, COUNT(*) AS visits, 9007199254740993 AS exact FROM shop.visits GROUP BY page ORDER BY page");
        browser.shows(".outcome", "5 rows");
        browser.shows(".tabulator-row", "/item/4", "9007199254740993");
        browser.screenshot("grid");
        browser.click("Chart");
        browser.hover(".u-over");
        browser.shows(
                ".tooltip",
                "/item/2",
                "visits: " + sql.number("SELECT COUNT(*) FROM shop.visits WHERE page = '/item/2'"));
        browser.screenshot("chart");
        browser.click("Plan");
        browser.shows(".plan", "visits");
        browser.screenshot("plan");

        run("USE shop; SELECT * FROM missing");
        browser.shows(".problem", "Statement 2: Error 1146");
        assertThat(browser.find("select[name=database]").getDomProperty("value"))
                .isEqualTo("shop");

        run(ENDLESS);
        browser.shows(".running", "Running");
        await().until(() -> sql.number("SELECT COUNT(*) FROM information_schema.queries WHERE state = 'RUNNING'") == 2);
        browser.click("Cancel");
        browser.shows(".problem", "Error 1317");
    }

    @Test
    void cancelsAClientsQueryAndLoad() throws Exception {
        signIn("root", "");
        cancel("Queries", ENDLESS, "SELECT SUM(");
        sql.run("SELECT 'first'", "SELECT 'second'", "SELECT 'third'");
        browser.shows(".statement:is(tr:nth-child(-n + 3) *)", "SELECT 'third'\nSELECT 'second'\nSELECT 'first'");
        cancel("Loads", "INSERT INTO shop.numbers " + ENDLESS, "shop.numbers");
        assertThat(sql.number("SELECT COUNT(*) FROM shop.numbers")).isEqualTo(100);
    }

    @Test
    void aLateCancelDoesNotHitTheClientsNextStatement() throws Exception {
        signIn("root", "");
        sql.run("DO GET_LOCK('first', 0), GET_LOCK('second', 0)");
        try (Sql client = server.connect()) {
            FutureTask<Long> work = new FutureTask<>(() -> client.number("SELECT GET_LOCK('first', 60) AS one")
                    + client.number("SELECT GET_LOCK('second', 60) AS two"));
            new Thread(work).start();
            browser.click("Queries");
            browser.shows("#running", "AS one");
            browser.hover("#running button.danger");
            sql.run("DO RELEASE_LOCK('first')");
            browser.shows("#running", "AS two");
            browser.clickInPlace();
            browser.lists("#running .badge", "finished", "running");
            sql.run("DO RELEASE_LOCK('second')");
            assertThat(work.get()).isEqualTo(2);
        }
        browser.hover("h1");
        browser.shows("#running", "Nothing is running");
    }

    @Test
    void rangesSortByValueAndEveryListRefreshes() throws Exception {
        sql.run(
                "CREATE TABLE shop.sizes (n INT) PARTITION BY RANGE (n) (PARTITION z VALUES LESS THAN (-20), PARTITION p10 VALUES LESS THAN (9), PARTITION p9 VALUES LESS THAN (10), PARTITION a VALUES LESS THAN (100))");
        signIn("root", "");
        browser.click("shop.sizes");
        browser.click("Name");
        browser.lists(".tabulator-cell:first-child", "a", "p9", "p10", "z");
        browser.click("Holds");
        browser.click("Holds");
        String ranges = ".tabulator-cell:nth-child(2 of .tabulator-cell)";
        browser.lists(ranges, "[10, 100)", "[9, 10)", "[-20, 9)", "[MINVALUE, -20)");

        sql.run("INSERT INTO shop.sizes VALUES (1), (-30)", "ALTER TABLE shop.sizes DROP PARTITION z");
        browser.lists(ranges, "[10, 100)", "[9, 10)", "[-20, 9)");
        browser.shows(".figures", "Rows\n1");
        browser.shows("#history", "INSERT");
        browser.shows("#bin", "shop.sizes z");
        browser.click("Recycle bin");
        browser.shows("#bin", "shop.sizes z");
        sql.run("DROP TABLE shop.sizes");
        browser.find("[aria-label='Select shop.sizes']").click();
        browser.shows("#bin", "1 selected");
        sql.run("RECOVER TABLE shop.sizes", "DROP TABLE shop.sizes FORCE");
    }

    @Test
    void tabReachesEveryControlOfEveryPage() throws Exception {
        signIn("root", "");
        run("SELECT page, COUNT(*) FROM shop.visits GROUP BY page");
        browser.click("Result");
        browser.shows(".tabulator-row", "/item/");
        browser.shows(".tree", "shop");
        walk();
        browser.click("Chart");
        browser.click("History");
        walk();
        browser.click("Result");
        browser.click("Schema");
        upload(Files.writeString(folder.resolve("walk.csv"), "a,b\n1,2\n"));
        browser.shows("h2", "Preview");
        browser.find("summary").sendKeys(Keys.ENTER);
        walk();
        browser.click("Tables");
        browser.click("shop.visits");
        browser.shows("#history", "current");
        walk();
        for (String page : List.of("Tables", "Queries", "Loads", "Jobs", "Recycle bin", "Nodes")) {
            browser.click(page);
            browser.shows("h1", page);
            browser.find(".listing > *");
            walk();
        }
    }

    /** A row of a long list is like the others, so the first few stand for all. A list that the arrow keys move in is one stop. */
    private static void walk() {
        long stops = (Long) browser.script("""
            const wanted = [...document.querySelectorAll('a, button, input, select, textarea, summary, pre, .plot, .tree, .recall, .tabulator-tableholder')]
              .filter((each) => each.checkVisibility() && !each.disabled && !each.matches('.recall *, tr:nth-child(n + 4) *'));
            window.missed = new Set(wanted);
            document.addEventListener('focusin', window.noteFocus ??= ({ target }) => missed.forEach((each) => each.contains(target) && missed.delete(each)));
            document.activeElement.blur();
            document.querySelector('.skip').focus();
            return [...document.querySelectorAll('a, button, input, select, textarea, summary, [tabindex]')].findLastIndex((each) => missed.has(each)) + 5;
            """);
        browser.press(Keys.TAB.toString().repeat((int) stops));
        assertThat((List<?>) browser.script(
                        "return [...missed].filter((each) => each.isConnected).map((each) => each.outerHTML)"))
                .isEmpty();
    }

    @Test
    void queriesShowsEachStatementAndACutResultAsFinished() throws Exception {
        signIn("root", "");
        run("SELECT a.n AS tall FROM shop.numbers a, shop.numbers b, shop.numbers c; SELECT 'after the cut'");
        browser.shows(".notice", "cut after 10,000 rows");
        browser.click("Queries");
        browser.shows(".statement", "after the cut");
        assertThat(browser.texts("tbody tr"))
                .filteredOn(row -> row.contains("tall"))
                .singleElement()
                .asString()
                .contains("finished")
                .doesNotContain("after the cut", "1317");
        assertThat(
                        sql.lines(
                                "SELECT DISTINCT outcome FROM information_schema.audit_log WHERE via = 'CONSOLE' AND user = 'root'"))
                .hasSize(1);
    }

    @Test
    void loadsShowsEarlyFailuresFilteredRowsAndWholeLabels() throws Exception {
        sql.run("CREATE TABLE shop.streamed (n INT NOT NULL)");
        String label = "nightly_export_" + "0123456789".repeat(10) + "_end";
        streamLoad("streamed", "label: " + label, "max_filter_ratio: 0.9");
        streamLoad("absent", "label: too_early");
        signIn("root", "");
        browser.click("Loads");
        browser.shows("tr:has(.bad)", "shop.absent", "too_early", "doesn't exist");
        browser.shows("td.label", label);
        browser.lists("tr:has(.badge.warn) td:nth-last-child(-n + 2)", "1", "2");
        assertThat(
                        browser.script(
                                "return [...document.querySelectorAll('td.label')].some((each) => each.scrollWidth > each.clientWidth)"))
                .isEqualTo(false);
        browser.screenshot("stream-loads");
    }

    private static void streamLoad(String table, String... headers) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                "curl",
                "-sS",
                "--noproxy",
                "*",
                "-u",
                "root:",
                "-XPUT",
                "--data-binary",
                "1\nx\ny\n",
                home() + "api/shop/" + table + "/_stream_load"));
        Stream.of(headers).forEach(header -> command.addAll(List.of("-H", header)));
        Program.run(command.toArray(String[]::new)).succeeded();
    }

    @Test
    void aStrayDateOrNullDoesNotSquashTheTimeline() {
        signIn("root", "");
        run("CREATE DATABASE odd; CREATE TABLE odd.days (d DATE) PARTITION BY date_trunc('day', d);"
                + " INSERT INTO odd.days VALUES (NULL), ('2024-05-01'), ('2024-05-02')");
        browser.shows(".outcome", "3 rows affected");
        browser.open(home() + "#/table?database=odd&name=days");
        browser.shows(".legend", "3 partitions");
        assertThat(browser.find(".legend").getText()).doesNotContain("Gaps");

        run("INSERT INTO odd.days VALUES ('1970-01-01')");
        browser.shows(".outcome", "1 row affected");
        browser.open(home() + "#/table?database=odd&name=days");
        browser.shows(".legend", "4 partitions", "Gaps in time are left out");
    }

    @Test
    void anAccountSeesWhatItIsGranted() throws Exception {
        fillIn("reader", "wrong");
        browser.shows(".problem", "Access denied for user 'reader'");
        browser.screenshot("sign-in");
        assertThat(browser.complaints()).singleElement().asString().contains("401");

        signIn("reader", "secret");
        browser.shows("tbody tr", "shop.numbers");
        assertThat(browser.texts("tbody tr")).hasSize(1);
        browser.open(home() + "#/table?database=shop&name=visits");
        browser.shows(".problem", "denied");
        browser.click("Sign out");
        browser.shows("form", "Sign in");
    }

    @Test
    void htmlInNamesAndValuesStaysText() throws Exception {
        String name = "`" + HTML + "`";
        String table = name + "." + name;
        sql.run(
                "CREATE DATABASE " + name,
                "CREATE TABLE " + table + " (" + name + " VARCHAR(50) NOT NULL) PARTITION BY (" + name + ")",
                "INSERT INTO " + table + " VALUES ('" + HTML + "')",
                "CREATE USER " + name,
                "GRANT ALL ON " + name + ".* TO " + name);
        signIn(HTML, "");
        isText(".account", "tbody tr");
        browser.click(HTML + "." + HTML);
        browser.hover(".u-over");
        isText("h1", ".tooltip", ".tabulator-row", "pre");

        browser.click("Query");
        browser.click("Run");
        isText(".ace_content", ".tabulator-col", ".tabulator-cell", "select");
        run("SELECT " + name + ", 1 AS `" + HTML + "1` FROM " + table);
        browser.click("Chart");
        browser.hover(".u-over");
        isText(".tooltip", ".output .toolbar");
        browser.click("Plan");
        isText(".plan");
        run("INSERT INTO " + table + " VALUES ('a'); SELECT `" + HTML + "2`");
        isText(".problem");

        browser.click("Loads");
        isText("td.wide");
        browser.click("Queries");
        isText(".statement", ".error-line");
        browser.find(".statement").click();
        isText("dialog");
        sql.run("DROP DATABASE " + name);
    }

    @Test
    void refusesAnotherSitesName() {
        browser.open("http://" + Browser.OTHER_SITE + ":" + server.httpPort() + "/");
        browser.shows("body", "not known as '" + Browser.OTHER_SITE + "'", "--http-host");
        browser.open("about:blank");
        assertThat(browser.complaints()).isNotEmpty().allMatch(complaint -> complaint.contains("403"));
    }

    private static void isText(String... selectors) {
        for (String selector : selectors) {
            browser.shows(selector, HTML);
        }
        assertThat(browser.texts("#made")).isEmpty();
    }

    private static void cancel(String page, String statement, String shown) throws Exception {
        try (Sql client = server.connect()) {
            FutureTask<Void> work = new FutureTask<>(() -> {
                client.run(statement);
                return null;
            });
            new Thread(work).start();
            browser.click(page);
            browser.shows("tr:has(.busy)", shown);
            browser.screenshot(page.toLowerCase(Locale.ROOT));
            browser.click("Cancel");
            assertThatThrownBy(work::get).hasMessageContaining("interrupted");
            browser.shows("tr:has(.badge.plain)", "cancelled", shown);
        }
    }

    @Test
    void aDoubleClickRunsOnceAndTheTextOutlastsAReload() throws Exception {
        sql.run("CREATE TABLE shop.clicked (n INT)");
        signIn("root", "");
        run("INSERT INTO shop.clicked VALUES (1)");
        browser.shows(".outcome", "1 row affected");
        browser.script("location.reload()");
        browser.shows(".empty", "Nothing has run yet");
        browser.script("document.querySelector('button.primary').dispatchEvent(new MouseEvent('click', {detail: 1}))");
        browser.shows(".outcome", "1 row affected");
        assertThat(
                        browser.script(
                                "document.querySelector('button.primary').dispatchEvent(new MouseEvent('click', {detail: 2})); return document.querySelectorAll('.running').length"))
                .isEqualTo(0L);
        assertThat(sql.number("SELECT COUNT(*) FROM shop.clicked")).isEqualTo(2);
    }

    @Test
    void anErrorComesFirstAndAPlanTakesCommentsAndExplain() {
        signIn("root", "");
        run("SELECT 1;\n".repeat(40) + "SELECT absent");
        browser.shows(".summary > :first-child", "Statement 41", "1054");
        run("/* first */ EXPLAIN SELECT MAX(n % 7) FROM shop.numbers");
        browser.shows(".outcome", "row");
        browser.click("Plan");
        browser.shows(".plan", "shop.numbers");
        run("SELECT absent;\nSELECT 'the second line'");
        browser.shows(".problem", "1054");
        browser.click("Run from this line");
        browser.shows(".tabulator-row", "the second line");
    }

    @Test
    void pagesSayThatTheServerIsGoneAndRecover() throws Exception {
        signIn("root", "");
        run("SELECT 'connected'");
        browser.shows(".tabulator-row", "connected");
        browser.script("window.working = fetch; fetch = () => Promise.reject(new TypeError('no network'))");
        browser.click("Run");
        browser.shows(".problem", "the outcome is unknown");
        browser.click("Recycle bin");
        browser.shows(".problem", "The server does not answer");
        browser.open(home() + "#/table?database=shop&name=visits");
        browser.shows(".problem", "The server does not answer");
        browser.script("fetch = window.working");
        browser.shows(".figures", "Partitions");
        browser.click("Tables");
        browser.shows("tbody tr", "shop.visits");
        sql.run("CREATE TABLE shop.later (n INT)");
        browser.shows("tbody tr", "shop.later");
    }
}
