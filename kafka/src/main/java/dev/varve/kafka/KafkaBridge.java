package dev.varve.kafka;

import dev.varve.api.kafka.KafkaClient;
import dev.varve.api.kafka.KafkaSource;

/** Reads topics with Apache Kafka's own client. */
public final class KafkaBridge implements KafkaClient {
    @Override
    public Topic open(KafkaSource source) {
        return new OpenTopic(source);
    }
}
