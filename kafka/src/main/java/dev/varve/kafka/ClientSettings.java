package dev.varve.kafka;

import dev.varve.api.kafka.KafkaSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** The settings of Kafka's clients for a source. No name comes from a user, since some settings load classes or read files. */
final class ClientSettings {
    private static final int PATIENCE_MILLIS = 10_000;

    private ClientSettings() {}

    static Map<String, Object> ofAdmin(KafkaSource source) {
        Map<String, Object> settings = new HashMap<>();
        settings.put("bootstrap.servers", source.brokers());
        settings.put("client.id", source.clientId());
        settings.put("request.timeout.ms", PATIENCE_MILLIS);
        settings.put("default.api.timeout.ms", PATIENCE_MILLIS);
        settings.put("enable.metrics.push", false);
        settings.put("metric.reporters", "");
        KafkaSource.Tls tls = source.tls();
        KafkaSource.Login login = source.login();
        settings.put("security.protocol", (login == null ? "" : "SASL_") + (tls == null ? "PLAINTEXT" : "SSL"));
        if (tls != null) {
            add(tls, settings);
        }
        if (login != null) {
            settings.put("sasl.mechanism", login.mechanism());
            settings.put(
                    "sasl.jaas.config",
                    (login.mechanism().equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class).getName()
                            + " required username=" + quoted(login.user()) + " password=" + quoted(login.password())
                            + ";");
        }
        return settings;
    }

    static Map<String, Object> ofConsumer(KafkaSource source) {
        Map<String, Object> settings = ofAdmin(source);
        settings.put("isolation.level", "read_committed");
        settings.put("auto.offset.reset", "none");
        settings.put("enable.auto.commit", false);
        settings.put("allow.auto.create.topics", false);
        settings.put("max.poll.records", 10_000);
        settings.put("max.partition.fetch.bytes", 2 << 20);
        settings.put("fetch.max.bytes", 4 << 20);
        // The system then sizes it for the connection.
        settings.put("receive.buffer.bytes", -1);
        Optional.ofNullable(source.group()).ifPresent(group -> settings.put("group.id", group));
        return settings;
    }

    private static void add(KafkaSource.Tls tls, Map<String, Object> settings) {
        settings.put("ssl.endpoint.identification.algorithm", tls.checksHostName() ? "https" : "");
        if (tls.authorities() != null) {
            settings.put("ssl.truststore.type", "PEM");
            settings.put("ssl.truststore.certificates", tls.authorities());
        }
        if (tls.certificate() != null && tls.key() != null) {
            settings.put("ssl.keystore.type", "PEM");
            settings.put("ssl.keystore.certificate.chain", tls.certificate());
            settings.put("ssl.keystore.key", tls.key());
            Optional.ofNullable(tls.keyPassword()).ifPresent(password -> settings.put("ssl.key.password", password));
        }
    }

    private static String quoted(String text) {
        return "\""
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r") + "\"";
    }
}
