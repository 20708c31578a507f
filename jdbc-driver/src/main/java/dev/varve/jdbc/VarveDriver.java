package dev.varve.jdbc;

import com.mysql.cj.jdbc.NonRegisteringDriver;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The driver for {@code jdbc:varve://host[:port][/database][?option=value&...]}. Its connections are Connector/J's. */
public final class VarveDriver implements Driver {
    /** Options whose default must stay off whatever Connector/J's is: each lets a server read this machine's files. */
    private static final List<String> OFF_BY_DEFAULT = List.of("allowLoadLocalInfile", "allowUrlInLocalInfile");

    private final Driver mysql;

    static {
        try {
            DriverManager.registerDriver(new VarveDriver());
        } catch (SQLException failure) {
            throw new ExceptionInInitializerError(failure);
        }
    }

    public VarveDriver() throws SQLException {
        mysql = new NonRegisteringDriver();
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
        return acceptsURL(url) ? mysql.connect(VarveUrl.toMySql(url), withDefaults(info)) : null;
    }

    @Override
    public boolean acceptsURL(@Nullable String url) throws SQLException {
        if (url == null) {
            throw new SQLException("The URL is null", VarveUrl.CANNOT_CONNECT);
        }
        return url.startsWith(VarveUrl.PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info) throws SQLException {
        return mysql.getPropertyInfo(VarveUrl.toMySql(url), withDefaults(info));
    }

    @Override
    public int getMajorVersion() {
        return 0;
    }

    @Override
    public int getMinorVersion() {
        return 1;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("The Varve driver does not use java.util.logging");
    }

    /** Connector/J reads only string values, and lets them override the URL's. */
    private static Properties withDefaults(@Nullable Properties info) {
        Properties options = new Properties();
        if (info != null) {
            info.stringPropertyNames().forEach(name -> options.setProperty(name, info.getProperty(name)));
        }
        OFF_BY_DEFAULT.forEach(name -> options.putIfAbsent(name, "false"));
        return options;
    }
}
