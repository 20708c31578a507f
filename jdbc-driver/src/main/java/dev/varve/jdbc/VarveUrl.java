package dev.varve.jdbc;

import java.net.URL;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates a Varve URL for Connector/J. */
final class VarveUrl {
    static final String PREFIX = "jdbc:varve:";
    static final String CANNOT_CONNECT = "08001";

    private static final int DEFAULT_PORT = 9030;
    private static final Pattern URL =
            Pattern.compile(PREFIX + "//(?<host>[\\w.-]+|\\[[\\w:.%]+])(?::(?<port>\\d{1,5}))?(?<rest>[/?].*)?");
    private static final Pattern SEVERAL_HOSTS = Pattern.compile(PREFIX + "//[^/?]*,.*");

    private VarveUrl() {}

    /** Errors do not quote the URL, since it may hold a password. */
    static String toMySql(String url) throws SQLException {
        if (SEVERAL_HOSTS.matcher(url).matches()) {
            throw new SQLFeatureNotSupportedException(
                    "This version of Varve doesn't yet support 'several hosts in a URL'", "42000", 1235);
        }
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new SQLNonTransientConnectionException(
                    "The URL must have the form jdbc:varve://host[:port][/database][?option=value&...]",
                    CANNOT_CONNECT);
        }
        int port = parts.group("port") == null ? DEFAULT_PORT : Integer.parseInt(parts.group("port"));
        if (port < 1 || port > 0xFFFF) {
            throw new SQLNonTransientConnectionException(
                    "The URL's port must be from 1 to 65535, not " + port, CANNOT_CONNECT);
        }
        return "jdbc:mysql://" + parts.group("host") + ":" + port + Objects.requireNonNullElse(parts.group("rest"), "");
    }
}
