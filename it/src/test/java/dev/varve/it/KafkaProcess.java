package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;

/** Apache Kafka's broker on loopback, from the tests' class path. One port is plain. The other asks for TLS, a client's certificate and SASL. */
final class KafkaProcess implements AutoCloseable {
    /** With the signs that JAAS would misread. */
    static final String PASSWORD = "pass\"word;";

    private final int port = Ports.free();
    private final int securePort = Ports.free();
    private final Path home;
    private final Certificate certificate;
    private final Admin admin;
    private Process process;

    KafkaProcess(Path folder) throws Exception {
        home = Files.createDirectories(folder.resolve("kafka"));
        certificate = Certificate.in(home);
        certificate.issue("IP", "127.0.0.1");
        Files.writeString(
                home.resolve("both.pem"),
                Files.readString(Path.of(certificate.key())) + Files.readString(Path.of(certificate.file())));
        int controller = Ports.free();
        Files.writeString(home.resolve("server.properties"), """
            process.roles=broker,controller
            node.id=1
            controller.quorum.voters=1@127.0.0.1:%3$d
            controller.listener.names=CONTROLLER
            listeners=PLAINTEXT://127.0.0.1:%1$d,SASL_SSL://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
            log.dirs=%4$s/data
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            sasl.enabled.mechanisms=SCRAM-SHA-512,PLAIN
            listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
            listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_plain="plain-secret";
            listener.name.sasl_ssl.ssl.client.auth=required
            ssl.keystore.type=PEM
            ssl.keystore.location=%4$s/both.pem
            ssl.truststore.type=PEM
            ssl.truststore.location=%4$s/cert.pem
            """.formatted(port, securePort, controller, home));
        assertThat(java(
                                "kafka.tools.StorageTool",
                                "format",
                                "-t",
                                Uuid.randomUuid().toString(),
                                "-c",
                                "server.properties")
                        .waitFor())
                .as(() -> contentOf(home.resolve("output").toFile()))
                .isZero();
        admin = Admin.create(Map.of("bootstrap.servers", brokers()));
        start();
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                        "scram", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), PASSWORD)))
                .all()
                .get();
    }

    private Process java(String... arguments) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1G",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1")
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("output").toFile());
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        command.command().addAll(List.of(arguments));
        return command.start();
    }

    void start() throws IOException {
        process = java("kafka.Kafka", "server.properties");
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> !process.isAlive()
                        || !admin.describeCluster().nodes().get().isEmpty());
        assertThat(process.isAlive())
                .as(() -> contentOf(home.resolve("output").toFile()))
                .isTrue();
    }

    /** SIGTERM, as for an upgrade. */
    void stop() {
        process.destroy();
        process.onExit().join();
    }

    String brokers() {
        return "127.0.0.1:" + port;
    }

    String secureBrokers() {
        return "127.0.0.1:" + securePort;
    }

    /** The broker's own, which it also takes from a client. */
    Certificate certificate() {
        return certificate;
    }

    Admin admin() {
        return admin;
    }

    void createTopic(String name, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .get();
        await().ignoreExceptions().until(() -> admin.describeTopics(List.of(name))
                .allTopicNames()
                .get()
                .containsKey(name));
    }

    Producer<String, String> producer(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("bootstrap.servers", brokers());
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }

    /** What follows FROM KAFKA, up to its closing parenthesis. */
    String source(String topic) {
        return " FROM KAFKA ('kafka_broker_list' = '" + brokers() + "', 'kafka_topic' = '" + topic + "'";
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        process.destroyForcibly().onExit().join();
    }
}
