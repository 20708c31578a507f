package dev.varve.frontend.job.routine;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.kafka.KafkaClient.Start;
import dev.varve.api.kafka.KafkaSource;
import dev.varve.frontend.base.config.Options;
import dev.varve.frontend.base.config.PropertyValues;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the properties after FROM KAFKA ask for. Those that begin with {@code property.} have librdkafka's names, as in Doris and StarRocks. */
public final class KafkaOptions {
    public static final String TOPIC = "kafka_topic";
    public static final String BROKERS = "kafka_broker_list";
    public static final String PARTITIONS = "kafka_partitions";
    public static final String OFFSETS = "kafka_offsets";
    public static final String DEFAULT_OFFSETS = "property.kafka_default_offsets";

    private static final String REGISTRY = "confluent.schema.registry.url";
    private static final Pattern READ = Pattern.compile(
            "kafka_(broker_list|topic|partitions|offsets|default_offsets)|confluent\\.schema\\.registry\\.url|property\\.(kafka_default_offsets|auto\\.offset\\.reset|(group|client)\\.id|security\\.protocol|isolation\\.level"
                    + "|sasl\\.(mechanisms?|username|password|jaas\\.config)|enable\\.ssl\\.certificate\\.verification|ssl\\.((ca|certificate|key)\\.pem|key\\.password|endpoint\\.identification\\.algorithm))");
    /** They tune a client, and change no row. */
    private static final Pattern TUNING = Pattern.compile(
            "property\\.((fetch|socket|queued|reconnect|metadata|topic\\.metadata|api\\.version|broker\\.version|statistics|max\\.poll|auto\\.commit)\\.[a-z.]+|(session|request)\\.timeout\\.ms"
                    + "|heartbeat\\.interval\\.ms|max\\.partition\\.fetch\\.bytes|(receive\\.)?message\\.max\\.bytes|enable\\.(auto\\.commit|auto\\.offset\\.store|partition\\.eof))");

    private static final Pattern SECRET = Pattern.compile(".*(password|jaas\\.config|key\\.pem)");
    private static final Pattern JAAS = Pattern.compile(
            "\\s*+[\\w.]*(?:Plain|Scram)LoginModule\\s++required((?:\\s++\\w++\\s*+=\\s*+(?:\"[^\"\\\\]*+\"|'[^'\\\\]*+'))++)\\s*+;?\\s*+");
    private static final Pattern JAAS_OPTION = Pattern.compile("(\\w++)\\s*+=\\s*+(\"[^\"]*+\"|'[^']*+')");
    private static final String HIDDEN = "******";

    private final Options given;

    /** Fails for a property that is not built. The names are in lower case. */
    public KafkaOptions(List<Property> properties) {
        for (Property property : properties) {
            String name = property.name();
            if (name.matches("property\\.ssl\\.(ca|certificate|key)\\.location")) {
                throw VarveException.notSupported(
                        name + "; give the file's text as " + name.replace("location", "pem"));
            } else if (!READ.matcher(name).matches() && !TUNING.matcher(name).matches()) {
                throw VarveException.notSupported("the Kafka property " + name);
            }
        }
        given = Options.of(properties);
        if (!word("read_committed", "property.isolation.level").equals("read_committed")) {
            throw VarveException.notSupported("an isolation.level other than read_committed");
        } else if (!word("true", "property.enable.ssl.certificate.verification").equals("true")) {
            throw VarveException.notSupported(
                    "TLS without verifying the certificate; give its authority as property.ssl.ca.pem");
        }
    }

    /** As it may be shown. */
    public static Property masked(Property property) {
        return new Property(
                property.name(),
                SECRET.matcher(property.name()).matches()
                        ? HIDDEN
                        : property.name().equals(REGISTRY)
                                ? property.value().replaceFirst("(?s)^(\\w+://)?.*@", "$1" + HIDDEN + "@")
                                : property.value());
    }

    public KafkaSource source(String jobName) {
        String brokers = given.required(BROKERS).replaceAll("\\s", "");
        String topic = given.required(TOPIC).strip();
        if (!Stream.of(brokers.split(",", -1))
                .allMatch(broker -> broker.matches("(?i)([a-z_]+://)?([\\w.-]+|\\[[\\da-f:.]+]):\\d{1,5}"))) {
            throw ErrorCode.INVALID.error(BROKERS + " must be a list of HOST:PORT");
        } else if (!topic.matches("[\\w.-]{1,249}")) {
            throw PropertyValues.invalid(new Property(TOPIC, topic), "expected the name of one topic");
        }
        String protocol = word("plaintext", "property.security.protocol");
        if (!protocol.matches("(sasl_)?(plaintext|ssl)")) {
            throw PropertyValues.invalid(
                    new Property("property.security.protocol", protocol),
                    "expected PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL");
        }
        return new KafkaSource(
                brokers,
                topic,
                given.text("property.client.id").orElse("varve-" + jobName.replaceAll("[^\\w.-]", "_")),
                given.text("property.group.id").orElse(null),
                protocol.endsWith("ssl") ? tls() : null,
                protocol.startsWith("sasl") ? login() : null);
    }

    private KafkaSource.Tls tls() {
        String certificate = given.text("property.ssl.certificate.pem").orElse(null);
        return new KafkaSource.Tls(
                given.text("property.ssl.ca.pem").orElse(null),
                certificate,
                certificate == null ? null : given.required("property.ssl.key.pem"),
                given.text("property.ssl.key.password").orElse(null),
                word("https", "property.ssl.endpoint.identification.algorithm").equals("https"));
    }

    private KafkaSource.Login login() {
        String mechanism = word("gssapi", "property.sasl.mechanism", "property.sasl.mechanisms")
                .toUpperCase(Locale.ROOT);
        if (!mechanism.matches("PLAIN|SCRAM-SHA-(256|512)")) {
            throw VarveException.notSupported("the SASL mechanism " + mechanism
                    + "; set property.sasl.mechanism to PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512");
        }
        Options login =
                given.text("property.sasl.jaas.config").map(KafkaOptions::jaas).orElse(given);
        return new KafkaSource.Login(
                mechanism, login.required("property.sasl.username"), login.required("property.sasl.password"));
    }

    /** Only the name and the password are taken, since a login module of the user's choice could do anything. */
    private static Options jaas(String config) {
        Matcher whole = JAAS.matcher(config);
        if (!whole.matches()) {
            throw VarveException.notSupported(
                    "this sasl.jaas.config; give property.sasl.username and property.sasl.password");
        }
        return Options.of(JAAS_OPTION
                .matcher(whole.group(1))
                .results()
                .map(option -> new Property(
                        "property.sasl." + option.group(1),
                        option.group(2).substring(1, option.group(2).length() - 1)))
                .toList());
    }

    SchemaRegistry registry() {
        return new SchemaRegistry(given.required(REGISTRY).strip());
    }

    /** Empty unless it names some. */
    public List<Integer> partitions() {
        return items(PARTITIONS)
                .map(number -> PropertyValues.asInt(new Property(PARTITIONS, number), 0, Integer.MAX_VALUE))
                .toList();
    }

    /** The places that {@code kafka_offsets} gives, by partition. Without {@code kafka_partitions}, they are those of the first partitions. */
    Map<Integer, Start> namedStarts(ZoneId zone) {
        List<Start> starts = items(OFFSETS)
                .map(text -> start(new Property(OFFSETS, text), zone))
                .toList();
        List<Integer> partitions = partitions().isEmpty()
                ? IntStream.range(0, starts.size()).boxed().toList()
                : partitions();
        if (Set.copyOf(partitions).size() != partitions.size()) {
            throw ErrorCode.INVALID.error(PARTITIONS + " names a partition twice");
        } else if (!starts.isEmpty() && starts.size() != partitions.size()) {
            throw ErrorCode.INVALID.error(
                    "There are " + starts.size() + " " + OFFSETS + " for " + partitions.size() + " " + PARTITIONS);
        }
        return IntStream.range(0, starts.size()).boxed().collect(Collectors.toMap(partitions::get, starts::get));
    }

    Optional<Start> defaultStart(ZoneId zone) {
        return given.text(DEFAULT_OFFSETS, "kafka_default_offsets")
                .map(text -> start(new Property(DEFAULT_OFFSETS, text), zone))
                .or(() -> word("", "property.auto.offset.reset").matches("earliest|smallest|beginning")
                        ? Optional.of(new Start.Beginning())
                        : Optional.empty());
    }

    private static Start start(Property property, ZoneId zone) {
        String text = property.value().strip();
        try {
            return text.equalsIgnoreCase("OFFSET_BEGINNING")
                    ? new Start.Beginning()
                    : text.equalsIgnoreCase("OFFSET_END")
                            ? new Start.End()
                            : text.matches("\\d{1,18}")
                                    ? new Start.Offset(Long.parseLong(text))
                                    : new Start.Time(Collections.max(List.of(
                                            Instant.EPOCH,
                                            LocalDateTime.parse(text.replace(' ', 'T'))
                                                    .atZone(zone)
                                                    .toInstant())));
        } catch (DateTimeException malformed) {
            throw PropertyValues.invalid(
                    property, "expected an offset, OFFSET_BEGINNING, OFFSET_END or a time such as 2030-01-31 00:00:00");
        }
    }

    private Stream<String> items(String name) {
        return given.text(name).filter(list -> !list.isBlank()).stream()
                .flatMap(list -> Stream.of(list.split(",", -1)));
    }

    private String word(String ifAbsent, String... names) {
        return given.text(names).orElse(ifAbsent).strip().toLowerCase(Locale.ROOT);
    }
}
