package dev.varve.it.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium from the PATH, which can reach loopback alone. Looking and clicking wait for the page. */
final class Browser implements AutoCloseable {
    /** A name that leads to loopback, as one does after DNS rebinding. */
    static final String OTHER_SITE = "other.test";

    private final ChromeDriverService service;
    private final RemoteWebDriver driver;

    Browser(Path downloads) throws IOException {
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .build();
        service.start();
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless=new",
                        "--no-sandbox", // Chromium refuses its sandbox to root.
                        "--disable-dev-shm-usage",
                        "--disable-gpu",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP " + OTHER_SITE + " 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,1000");
        // The server's own certificate is self-signed.
        options.setAcceptInsecureCerts(true);
        options.setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "WARNING"));
        try {
            driver = new RemoteWebDriver(service.getUrl(), options, false);
        } catch (RuntimeException failure) {
            service.stop();
            throw failure;
        }
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
    }

    void open(String url) {
        driver.get(url);
    }

    Object script(String source, Object... arguments) {
        return driver.executeScript(source, arguments);
    }

    String address() {
        return String.valueOf(driver.getCurrentUrl());
    }

    /** Types wherever the focus is. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void pressWith(Keys modifier, CharSequence key) {
        new Actions(driver).keyDown(modifier).sendKeys(key).keyUp(modifier).perform();
    }

    /** Clicks wherever the pointer is. */
    void clickInPlace() {
        new Actions(driver).click().perform();
    }

    void drag(String from, String to) {
        new Actions(driver)
                .clickAndHold(find(from))
                .moveToElement(find(to))
                .release()
                .perform();
    }

    /** Replaces the text of a field. */
    void enter(String selector, String text) {
        eventually(() -> assertThat(find(selector).isEnabled()).isTrue());
        find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), text, Keys.TAB);
    }

    void choose(String selector, String option) {
        eventually(() -> {
            assertThat(find(selector).isEnabled()).isTrue();
            find(selector).findElement(By.xpath("option[. = '" + option + "']")).click();
        });
    }

    /** What a paste gives. */
    String clipboard() {
        script("document.body.appendChild(Object.assign(document.createElement('textarea'), {id: 'pasted'})).focus()");
        pressWith(Keys.CONTROL, "v");
        return (String) script("const area = document.getElementById('pasted'); area.remove(); return area.value");
    }

    /** Waits until the elements of a selector show just these texts, in this order. */
    void lists(String selector, String... texts) {
        eventually(() -> assertThat(texts(selector)).containsExactly(texts));
    }

    WebElement find(String selector) {
        eventually(() -> driver.findElement(By.cssSelector(selector)));
        return driver.findElement(By.cssSelector(selector));
    }

    /** Clicks the first enabled link or button with this text, which may not hold an apostrophe. */
    void click(String label) {
        eventually(() -> driver.findElement(By.xpath("(//a|//button[not(@disabled)])[. = '" + label + "']"))
                .click());
    }

    void hover(String selector) {
        new Actions(driver).moveToElement(find(selector)).perform();
    }

    /** Waits until the elements of a selector, taken together, show all these texts. */
    void shows(String selector, String... texts) {
        eventually(() -> assertThat(String.join("\n", texts(selector))).contains(texts));
    }

    List<String> texts(String selector) {
        return driver.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    /** Script errors, failed requests and breaches of the content security policy, since the last call. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    static void eventually(ThrowingRunnable check) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(30))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(check);
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            service.stop();
        }
    }
}
