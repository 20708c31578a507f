package dev.varve.client.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.jdbc.JdbcConnection;
import dev.varve.client.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Makes a binlog client that connects as a JDBC connection did: to its host, as its account, and with its demands on TLS. */
public final class Replica {
    private Replica() {}

    public static BinaryLogClient like(Connection connection) throws SQLException {
        JdbcConnection jdbc = connection.unwrap(JdbcConnection.class);
        HostInfo host = jdbc.getSession().getHostInfo();
        PropertySet properties = jdbc.getPropertySet();
        SSLMode mode = SSLMode.valueOf(
                properties.getEnumProperty(PropertyKey.sslMode).getValue().name());
        BinaryLogClient client = new BinaryLogClient(
                host.getHost(), host.getPort(), jdbc.getUser(), Objects.toString(host.getPassword(), ""));
        client.setSSLMode(mode);
        if (mode != SSLMode.DISABLED) {
            SSLSocketFactory sockets = context(properties, mode).getSocketFactory();
            client.setSslSocketFactory(socket -> {
                try {
                    return (SSLSocket) sockets.createSocket(socket, host.getHost(), host.getPort(), true);
                } catch (IOException failure) {
                    throw new SocketException(Failure.reason(failure));
                }
            });
        }
        return client;
    }

    private static SSLContext context(PropertySet properties, SSLMode mode) {
        try {
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            Store own = Store.of(
                    properties,
                    PropertyKey.clientCertificateKeyStoreUrl,
                    PropertyKey.clientCertificateKeyStoreType,
                    PropertyKey.clientCertificateKeyStorePassword);
            keys.init(own.keys(), own.password().toCharArray());
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(Store.of(
                            properties,
                            PropertyKey.trustCertificateKeyStoreUrl,
                            PropertyKey.trustCertificateKeyStoreType,
                            PropertyKey.trustCertificateKeyStorePassword)
                    .keys());
            boolean verifies = mode == SSLMode.VERIFY_CA || mode == SSLMode.VERIFY_IDENTITY;
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    keys.getKeyManagers(),
                    verifies ? trust.getTrustManagers() : new TrustManager[] {new Unverified()},
                    null);
            return context;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException failure) {
            throw new Failure("Cannot set up TLS for the binlog: " + Failure.reason(failure), failure);
        }
    }

    /** @param keys null if the URL names none */
    private record Store(@Nullable KeyStore keys, String password) {
        static Store of(PropertySet properties, PropertyKey url, PropertyKey type, PropertyKey secret)
                throws GeneralSecurityException, IOException {
            String place = properties.getStringProperty(url).getValue();
            String password =
                    Objects.toString(properties.getStringProperty(secret).getValue(), "");
            if (place == null) {
                return new Store(null, password);
            }
            KeyStore keys =
                    KeyStore.getInstance(properties.getStringProperty(type).getValue());
            try (InputStream in = URI.create(place).toURL().openStream()) {
                keys.load(in, password.isEmpty() ? null : password.toCharArray());
            }
            return new Store(keys, password);
        }
    }

    /** The modes PREFERRED and REQUIRED encrypt, and do not ask who the server is. */
    private static final class Unverified implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("This side is the client");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
