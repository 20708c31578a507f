package dev.varve.client.importing;

import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import dev.varve.client.Failure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Where MySQL is. The URL may hold a password, so no message repeats it or any part of it that could. */
final class SourceUrl {
    private static final String FORM = "--from must be like jdbc:mysql://host:3306/database?user=name, with one host,"
            + " and with signs in a password percent-encoded";

    /** These override the URL's. A silent reconnection would lose the snapshot. */
    private static final Map<PropertyKey, String> FIXED = Map.of(
            PropertyKey.autoReconnect, "false",
            PropertyKey.autoReconnectForPools, "false",
            PropertyKey.allowLoadLocalInfile, "false",
            PropertyKey.useCursorFetch, "false",
            PropertyKey.useServerPrepStmts, "false",
            PropertyKey.processEscapeCodesForPrepStmts, "false",
            PropertyKey.characterEncoding, "UTF-8",
            PropertyKey.characterSetResults, "UTF-8",
            PropertyKey.netTimeoutForStreamingResults, "0");

    private final String url;
    private final HostInfo host;
    private final String database;

    SourceUrl(String url, @Nullable String defaultDatabase) {
        this.url = url;
        host = parse(url);
        String named = Objects.toString(host.getDatabase(), "");
        if (named.isEmpty() && defaultDatabase == null) {
            throw new Failure("Name a database, in the URL or with --database");
        }
        database = named.isEmpty() ? Objects.requireNonNull(defaultDatabase) : named;
    }

    private static HostInfo parse(String url) {
        ConnectionUrl parsed;
        try {
            parsed = ConnectionUrl.getConnectionUrlInstance(url, new Properties());
        } catch (CJException | IllegalArgumentException quotesTheUrl) {
            throw new Failure(FORM);
        }
        HostInfo host = parsed.getMainHost();
        // A mistyped separator moves the password into a part that messages show.
        if (parsed.getType() != ConnectionUrl.Type.SINGLE_CONNECTION
                || !host.getHost().matches("[\\w.:\\[\\]-]+")
                || (host.getDatabase() + host.getUser()).contains("=")
                || Objects.toString(host.getDatabase(), "").contains("@")) {
            throw new Failure(FORM);
        }
        return host;
    }

    String database() {
        return database;
    }

    Connection connect() {
        Properties properties = new Properties();
        FIXED.forEach((key, value) -> properties.setProperty(key.getKeyName(), value));
        if (host.getProperty(PropertyKey.connectTimeout.getKeyName()) == null) {
            properties.setProperty(PropertyKey.connectTimeout.getKeyName(), "10000");
        }
        String password = System.getenv("VARVE_SOURCE_PASSWORD");
        if (password != null && Objects.toString(host.getPassword(), "").isEmpty()) {
            properties.setProperty(PropertyKey.PASSWORD.getKeyName(), password);
        }
        try {
            return new NonRegisteringDriver().connect(url, properties);
        } catch (SQLException failure) {
            String reason = Failure.isLostConnection(failure) ? Failure.rootCause(failure) : Failure.reason(failure);
            throw new Failure(
                    "Cannot connect to MySQL at " + host.getHostPortPair() + ": "
                            + reason.replaceAll("(?is)(password\\d?=).*", "$1...")
                            + ("28000".equals(failure.getSQLState())
                                    ? "; give user= in the URL, and the password in VARVE_SOURCE_PASSWORD"
                                    : ""),
                    new SQLException("", failure.getSQLState(), failure.getErrorCode()));
        }
    }
}
