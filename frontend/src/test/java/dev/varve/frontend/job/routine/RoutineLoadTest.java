package dev.varve.frontend.job.routine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.sun.net.httpserver.HttpServer;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.Client;
import dev.varve.frontend.FakeKafka;
import dev.varve.frontend.TestServer;
import dev.varve.frontend.catalog.userjob.UserJobs;
import dev.varve.frontend.job.user.UserJobRunner;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Routine loads, from a topic in memory. A batch of one message is full, so that no test waits for more. */
class RoutineLoadTest {
    private static final String SOURCE = " FROM KAFKA ('kafka_broker_list' = 'broker:9092', 'kafka_topic' = 'events'";
    private static final String TOLERANT = "'max_error_number' = '100'";

    private final FakeKafka kafka = new FakeKafka(2);
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new TestServer(folder, 1);
        server.frontend().routineLoads().use(kafka);
        server.run("CREATE TABLE t (id INT NOT NULL, name VARCHAR(20))");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private void create(String table, String clauses, String properties) {
        server.run("CREATE ROUTINE LOAD db.j ON " + table + " " + clauses + " PROPERTIES ('max_batch_size' = '1'"
                + (properties.isEmpty() ? "" : ", " + properties) + ")" + SOURCE + ")");
    }

    private void until(String query, String... rows) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> {
                    server.frontend().jobs().runOnce(UserJobRunner.NAME);
                    assertThat(server.rows(query))
                            .as(() -> server.rows("SELECT state, reason FROM information_schema.routine_load_jobs")
                                    .toString())
                            .containsExactly(rows);
                });
    }

    private void untilJob(String columns, String row) {
        until("SELECT " + columns + " FROM information_schema.routine_load_jobs", row);
    }

    private List<String> badOffsets() {
        return server.rows("SELECT kafka_offset FROM information_schema.routine_load_errors ORDER BY 1");
    }

    private static String[] numbered(int count, IntFunction<String> message) {
        return IntStream.range(0, count).mapToObj(message).toArray(String[]::new);
    }

    @Test
    void mapsAndFiltersWhatComesAfterItsCreationAndGoesOnAfterARestart() {
        kafka.send(0, "0,before");
        create(
                "t",
                "COLUMNS TERMINATED BY ',', COLUMNS (id, raw, name = upper(raw)), PRECEDING FILTER raw <> 'x', WHERE id < 100",
                "");
        kafka.send(0, "1,a", "2,x", "100,c", null, "3,d\n4,e\n");
        until("SELECT * FROM t ORDER BY id", "1 A", "3 D", "4 E");
        server.restart();
        server.frontend().routineLoads().use(kafka);
        kafka.addPartition();
        kafka.send(2, "5,f");
        kafka.send(1, "6,g");
        until("SELECT COUNT(*), SUM(id) FROM t", "5 19");
        assertThat(server.rows("SHOW ROUTINE LOAD FOR j WHERE State = 'RUNNING'")
                        .get(0))
                .contains("{\"0\":\"5\",\"1\":\"0\",\"2\":\"0\"}", "\"unselectedRows\":2");
    }

    @Test
    void pausesRightAfterTheFirstBadMessageAndKeepsIt() {
        create("t", "COLUMNS TERMINATED BY ','", "");
        kafka.send(0, numbered(40, i -> (i == 20 || i == 30 ? "no" : "" + i) + ",n"));
        untilJob("state, messages, lag_messages", "PAUSED 21 19");
        assertThat(server.rows("SELECT COUNT(*), MAX(id) FROM t")).containsExactly("20 19");
        assertThat(
                        server.rows(
                                "SELECT kafka_offset, error_code, message, error_message FROM information_schema.routine_load_errors"))
                .containsExactly("20 1366 no,n Incorrect integer value: 'no' for column 'id' (value 'no')");
        server.run("ALTER ROUTINE LOAD FOR j PROPERTIES ('max_error_number' = '1')");
        server.run("RESUME ROUTINE LOAD FOR j");
        untilJob("state, messages, bad_messages", "RUNNING 40 2");
        assertThat(server.rows("SELECT COUNT(DISTINCT id), COUNT(*) FROM t")).containsExactly("38 38");
    }

    @Test
    void aMalformedLineTakesNoOtherMessageWithIt() {
        create("t", "COLUMNS TERMINATED BY ','", TOLERANT + ", 'enclose' = '\"'");
        Map<Integer, String> odd = Map.of(
                10,
                "10,\"open",
                21,
                "21,close\"",
                32,
                "32,\"a\"b",
                43,
                "43,\"a\nb\"",
                54,
                "54,ok\n55,\"open",
                65,
                "\uFEFF65,a\r\n");
        kafka.send(0, numbered(80, i -> odd.getOrDefault(i, i + ",\"a,\"\"b\"")));
        untilJob("messages", "80");
        assertThat(badOffsets()).containsExactly("10", "32", "54");
        assertThat(server.rows("SELECT name, COUNT(*) FROM t GROUP BY name ORDER BY name"))
                .containsExactly("a 1", "a\nb 1", "a,\"b 74", "close\" 1");
    }

    @Test
    void aMalformedObjectTakesNoOtherMessageWithIt() {
        create("t", "", TOLERANT + ", 'format' = 'json'");
        Map<Integer, String> odd = Map.of(
                10,
                "{\"id\":",
                11,
                "11}",
                22,
                "{\"id\":22,\"x\":[{}",
                33,
                "{\"id\" 3}{\"id\":3}",
                44,
                "{\n \"id\": 44\n}",
                55,
                "[{\"id\":55}]",
                66,
                "{\"other\":1}");
        kafka.send(0, numbered(80, i -> odd.getOrDefault(i, "{\"ID\":" + i + "}")));
        untilJob("messages, loaded_rows", "80 74");
        assertThat(badOffsets()).containsExactly("10", "11", "22", "33", "55", "66");
    }

    @Test
    void readsArraysUnderARootByPaths() {
        create(
                "t",
                "COLUMNS (name, id)",
                "'format' = 'json', 'json_root' = '$.rows', 'strip_outer_array' = 'true', 'jsonpaths' = '[\"$.a.b\", \"$.n\"]'");
        kafka.send(0, "{\"rows\": [{\"n\": 1, \"a\": {\"b\": \"x\"}}, {\"n\": 2}]}");
        until("SELECT * FROM t ORDER BY id", "1 x", "2 NULL");
    }

    @Test
    void findsTheMessageThatFailsAWholeLoad() {
        server.run("CREATE TABLE u (id INT PRIMARY KEY)");
        create("u", "", TOLERANT);
        kafka.send(0, numbered(30, i -> "" + (i == 17 ? 3 : i)));
        untilJob("messages, loaded_rows", "30 29");
        assertThat(server.rows("SELECT kafka_offset, error_code FROM information_schema.routine_load_errors"))
                .containsExactly("17 1062");
    }

    @Test
    void appliesDebeziumsChangesWithAndWithoutTheirSchema() {
        server.run(
                "CREATE TABLE k (id INT NOT NULL, price DECIMAL(9,2), day DATE, at DATETIME(6), raw VARBINARY(4)) PRIMARY KEY (id)");
        assertThat(server.assertFails(
                        1105, "CREATE ROUTINE LOAD j ON t PROPERTIES ('envelope' = 'debezium')" + SOURCE + ")"))
                .contains("PRIMARY KEY");
        create("k", "", TOLERANT + ", 'format' = 'json', 'envelope' = 'debezium'");
        kafka.send(
                0,
                Stream.of(
                                "{'schema': {'fields': [{'field': 'after', 'fields': [{'field': 'price', 'type': 'bytes', 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': {'scale': '2'}}, {'field': 'day', 'name': 'io.debezium.time.Date'},"
                                        + " {'field': 'at', 'name': 'io.debezium.time.Timestamp'}, {'field': 'raw', 'type': 'bytes'}]}]}, 'payload': {'op': 'r', 'after': {'id': 1, 'price': '+y4=', 'day': 365, 'at': 1500, 'raw': '/wA='}}}",
                                "{'op': 'c', 'after': {'id': 2}}",
                                "{'op': 'c', 'after': {'id': 3}}",
                                "{'op': 'd', 'before': {'id': 2}, 'after': null}",
                                "{'schema': null, 'payload': null}",
                                "{'op': 'u', 'after': {'id': 3, 'price': '1.5', 'day': 1, 'at': 2000001, 'raw': 'AQ=='}}",
                                "{'op': 'c', 'after': {'id': 4, 'price': 'BNI='}}",
                                "{'op': 't'}")
                        .map(json -> json.replace('\'', '"'))
                        .toArray(String[]::new));
        until(
                "SELECT id, price, day, at, HEX(raw) FROM k ORDER BY id",
                "1 -12.34 1971-01-01 1970-01-01 00:00:01.500000 FF00",
                "3 1.50 1970-01-02 1970-01-01 00:00:02.000001 01");
        assertThat(badOffsets()).containsExactly("6", "7");
    }

    @Test
    void deletesByAConditionAndKeepsTheLatestBySequence() {
        server.run(
                "CREATE TABLE k (id INT, v INT) UNIQUE KEY (id) PROPERTIES ('function_column.sequence_type' = 'INT')");
        create(
                "k",
                "WITH MERGE COLUMNS TERMINATED BY ',', COLUMNS (id, v, seq, gone), DELETE ON gone = 1, ORDER BY seq",
                "");
        kafka.send(0, "1,10,2,0", "1,11,1,0", "2,20,1,0", "2,0,2,1");
        until("SELECT * FROM k", "1 10");
    }

    @Test
    void decodesAvroThroughARegistry() throws Exception {
        String schema = """
            {"type": "record", "name": "e", "fields": [{"name": "id", "type": "int"}, {"name": "name", "type": ["null", "string"]},
              {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}}, {"name": "tags", "type": {"type": "array", "items": "long"}},
              {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}}]}""";
        Schema parsed = new Schema.Parser().parse(schema);
        GenericData.Record record = new GenericData.Record(parsed);
        List<Object> values = List.of(7, "é", 1000L, List.of(1L, 2L), ByteBuffer.wrap(new byte[] {4, -46}));
        IntStream.range(0, values.size()).forEach(i -> record.put(i, values.get(i)));
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        message.write(new byte[] {0, 0, 0, 0, 9});
        new GenericDatumWriter<>(parsed).write(record, EncoderFactory.get().directBinaryEncoder(message, null));
        HttpServer registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/", call -> {
            boolean known = call.getRequestURI().getPath().equals("/schemas/ids/9");
            byte[] body = (known
                            ? JsonNodeFactory.instance
                                    .objectNode()
                                    .put("schema", schema)
                                    .toString()
                            : "{\"error_code\": 40403}")
                    .getBytes(UTF_8);
            call.sendResponseHeaders(
                    !("Basic " + Base64.getEncoder().encodeToString("key:s+3/t".getBytes(UTF_8)))
                                    .equals(call.getRequestHeaders().getFirst("Authorization"))
                            ? 401
                            : known ? 200 : 404,
                    body.length);
            call.getResponseBody().write(body);
            call.close();
        });
        registry.start();
        try {
            server.run("CREATE TABLE a (id INT, name VARCHAR(9), at DATETIME, tags ARRAY<INT>, price DECIMAL(9,2))");
            server.run("CREATE ROUTINE LOAD j ON a PROPERTIES ('format' = 'avro', 'timezone' = '+02:00', " + TOLERANT
                    + ")" + SOURCE + ", 'confluent.schema.registry.url' = 'http://key:s+3/t@127.0.0.1:"
                    + registry.getAddress().getPort() + "')");
            kafka.send(0, message.toByteArray());
            kafka.send(0, Arrays.copyOf(message.toByteArray(), 9));
            kafka.send(0, new byte[] {0, 0, 0, 0, 8, 1});
            kafka.send(0, new byte[] {0, 0, 0, 0, 9, 2, 2, -2, -1, -1, -1, 15});
            kafka.send(0, "text");
            untilJob("messages", "5");
            assertThat(server.rows("SELECT id, name, at, array_sum(tags), price FROM a"))
                    .containsExactly("7 é 1970-01-01 02:00:01 3 12.34");
            assertThat(badOffsets()).containsExactly("1", "2", "3", "4");
            assertThat(server.rows("SHOW CREATE ROUTINE LOAD FOR j").get(0))
                    .contains("http://******@127")
                    .doesNotContain("s+3");
        } finally {
            registry.stop(0);
        }
    }

    @Test
    void waitsForABrokerAndPausesForLostOffsetsOrAnotherTopic() {
        create("t", "COLUMNS (id)", "");
        kafka.setDown(true);
        untilJob("state, reason", "RUNNING No broker answers");
        kafka.setDown(false);
        kafka.send(0, "1");
        untilJob("loaded_rows, reason = ''", "1 1");
        server.run("PAUSE ROUTINE LOAD FOR j");
        kafka.send(0, "2", "3");
        kafka.send(1, "4", "5", "6");
        kafka.loseBefore(2);
        server.run("RESUME ALL ROUTINE LOAD");
        untilJob("state, reason", "PAUSED Offset out of range");
        server.run(
                "ALTER ROUTINE LOAD FOR j FROM KAFKA ('kafka_partitions' = '0, 1', 'kafka_offsets' = '2, OFFSET_BEGINNING')");
        server.run("RESUME ROUTINE LOAD FOR j");
        until("SELECT id FROM t ORDER BY id", "1", "3", "6");
        kafka.loseBefore(0);
        kafka.makeAgain();
        kafka.send(0, "7", "8", "9", "10");
        untilJob("state, reason LIKE '%made again%'", "PAUSED 1");
        server.run("ALTER ROUTINE LOAD FOR j FROM KAFKA ('property.kafka_default_offsets' = 'OFFSET_BEGINNING')");
        server.run("RESUME ROUTINE LOAD FOR j");
        until("SELECT COUNT(*) FROM t", "7");
    }

    @Test
    void loadsEachMessageOnceThoughCommitsFailOrAreLeftInDoubt() {
        create("t", "COLUMNS (id)", "");
        for (int i = 0; i < 2; i++) {
            VarveException failure =
                    (i == 0 ? ErrorCode.STORAGE_FAILURE : ErrorCode.COMMIT_OUTCOME_UNKNOWN).error("cut");
            boolean stored = i == 1;
            server.storeHooks.once("write", call -> {
                if (stored) {
                    call.proceed();
                }
                throw failure;
            });
            kafka.send(0, "" + i);
            untilJob("messages, reason = ''", (i + 1) + " 1");
        }
        assertThat(server.rows("SELECT id FROM t ORDER BY id")).containsExactly("0", "1");
    }

    @Test
    void followsItsTableAndPausesWhenThatIsDropped() {
        create("t", "COLUMNS (id)", "");
        server.run("RENAME TABLE t TO r");
        server.run("ALTER TABLE r MODIFY name INT");
        kafka.send(0, "1");
        until("SELECT id FROM r", "1");
        server.run("DROP TABLE r FORCE");
        kafka.send(0, "2");
        untilJob("state, table_name", "PAUSED r");
        server.assertFails(1146, "RESUME ROUTINE LOAD FOR j");
        server.run("CREATE TABLE r (id INT)");
        server.run("RESUME ROUTINE LOAD FOR j");
        until("SELECT id FROM r", "2");
        server.run("DROP DATABASE db FORCE");
        assertThat(server.frontend().catalog().current().jobs()).isEqualTo(UserJobs.NONE);
    }

    @Test
    void showsAStatementThatMakesItAgainWithoutItsSecrets() {
        kafka.send(0, "1");
        server.run(
                "CREATE ROUTINE LOAD j ON t WITH APPEND COLUMNS TERMINATED BY '\\t', COLUMNS (id, name = concat('\"', id)), WHERE id > 0"
                        + SOURCE
                        + ", 'property.security.protocol' = 'SASL_SSL', 'property.sasl.mechanism' = 'PLAIN', 'property.sasl.username' = 'u', 'property.sasl.password' = 'hunter2') COMMENT 'c'");
        String shown = server.rows("SHOW CREATE ROUTINE LOAD FOR db.j").get(0).split(" ", 3)[2];
        assertThat(shown).contains("\"kafka_offsets\" = \"1, 0\"");
        server.assertFails(1537, shown);
        assertThat(server.rows("SHOW ROUTINE LOAD") + shown + server.rows("SELECT * FROM information_schema.queries"))
                .doesNotContain("hunter2");
        server.run("STOP ROUTINE LOAD FOR j");
        server.assertFails(1539, "RESUME ROUTINE LOAD FOR j");
        server.run(shown);
        assertThat(server.rows("SHOW CREATE ROUTINE LOAD FOR j").get(0)).endsWith(shown);
        assertThat(server.rows("SHOW ALL ROUTINE LOAD")).hasSize(2);
        server.clock.advance(Duration.ofDays(4));
        untilJob("state", "RUNNING");
    }

    @Test
    void hasThePrivilegesThatItsOwnerHasNow() {
        server.run("CREATE USER loader, other");
        server.run("GRANT INSERT ON db.t TO loader, other");
        Client loader = server.connect("loader", "localhost");
        Client other = server.connect("other", "localhost");
        String create = "CREATE ROUTINE LOAD j ON t COLUMNS (id)" + SOURCE + ")";
        assertThat(loader.assertFails(1227, create)).contains("CREATE ROUTINE LOAD");
        server.run("GRANT CREATE ROUTINE LOAD ON *.* TO loader");
        loader.run(create);
        other.assertFails(1227, "PAUSE ROUTINE LOAD FOR j");
        kafka.send(0, "private");
        untilJob("state", "PAUSED");
        other.assertFails(1227, "ALTER ROUTINE LOAD FOR j FROM KAFKA ('kafka_broker_list' = 'elsewhere:1')");
        assertThat(other.rows("SHOW ROUTINE LOAD").toString())
                .contains("PAUSED")
                .doesNotContain("private");
        assertThat(other.rows("SELECT * FROM information_schema.routine_load_errors"))
                .isEmpty();
        server.run("REVOKE INSERT ON db.t FROM loader");
        loader.run("RESUME ROUTINE LOAD FOR db.j");
        kafka.send(0, "1");
        untilJob("state, reason LIKE 'INSERT command denied%', loaded_rows", "PAUSED 1 0");
    }

    @Test
    void refusesByNameWhatItWouldNotDo() {
        String start = "CREATE ROUTINE LOAD j ON t ";
        for (String property : List.of(
                "'property.interceptor.classes' = 'a.B'",
                "'property.ssl.ca.location' = 'FILE:ca'",
                "'property.isolation.level' = 'read_uncommitted'",
                "'property.security.protocol' = 'sasl_ssl', 'property.sasl.mechanism' = 'PLAIN', 'property.sasl.jaas.config' = 'a.OtherLoginModule required a=\"b\";'")) {
            server.assertFails(1235, start + SOURCE + ", " + property + ")");
        }
        server.assertFails(1235, start + "PROPERTIES ('unheard_of' = '1')" + SOURCE + ")");
        server.assertFails(1054, start + "COLUMNS (id, name = missing)" + SOURCE + ")");
        assertThat(server.assertFails(1105, start + SOURCE + ", 'kafka_partitions' = '5')"))
                .contains("no partition 5");
        assertThat(server.assertFails(1105, start + "FROM KAFKA ('kafka_topic' = 'a')"))
                .contains("kafka_broker_list");
        assertThat(server.rows("SHOW ALL ROUTINE LOAD")).isEmpty();
    }
}
