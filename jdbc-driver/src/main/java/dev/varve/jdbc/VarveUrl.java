package dev.varve.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates a Varve URL for Connector/J. */
final class VarveUrl {
    static final String PREFIX = "jdbc:varve:";

    private static final int DEFAULT_PORT = 9030;
    private static final Pattern URL = Pattern.compile(PREFIX + "//(?<hosts>[^/?]*)(?<rest>.*)");
    private static final Pattern HOST = Pattern.compile("(?<name>[\\w.-]+|\\[[\\w:.%]+])(?::(?<port>\\d{1,5}))?");

    private VarveUrl() {}

    /** One URL for each host. Errors do not quote the URL, since it may hold a password. */
    static List<String> toMySql(String url) throws SQLException {
        Matcher parts = match(URL, url);
        List<String> urls = new ArrayList<>();
        for (String each : parts.group("hosts").split(",", -1)) {
            Matcher host = match(HOST, each);
            int port = host.group("port") == null ? DEFAULT_PORT : Integer.parseInt(host.group("port"));
            if (port < 1 || port > 0xFFFF) {
                throw Errors.cannotConnect("The URL's port must be from 1 to 65535, not " + port);
            }
            urls.add("jdbc:mysql://" + host.group("name") + ":" + port + parts.group("rest"));
        }
        return List.copyOf(urls);
    }

    private static Matcher match(Pattern form, String text) throws SQLException {
        Matcher parts = form.matcher(text);
        if (!parts.matches()) {
            throw Errors.cannotConnect(
                    "The URL must have the form jdbc:varve://host[:port][,host[:port]...][/database][?option=value&...]");
        }
        return parts;
    }
}
