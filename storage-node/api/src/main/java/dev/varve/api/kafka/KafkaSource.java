package dev.varve.api.kafka;

import org.jspecify.annotations.Nullable;

/**
 * A topic, and how to reach it.
 *
 * @param group the consumer group that is told how far the job has come, for monitoring
 * @param tls null for plain connections
 */
public record KafkaSource(
        String brokers,
        String topic,
        String clientId,
        @Nullable String group,
        @Nullable Tls tls,
        @Nullable Login login) {
    /** Each text is PEM. Without authorities, Java's own are trusted. */
    public record Tls(
            @Nullable String authorities,
            @Nullable String certificate,
            @Nullable String key,
            @Nullable String keyPassword,
            boolean checksHostName) {
        @Override
        public String toString() {
            return "TLS";
        }
    }

    /** A SASL account.
     *
     * @param mechanism PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512 */
    public record Login(String mechanism, String user, String password) {
        @Override
        public String toString() {
            return mechanism;
        }
    }
}
