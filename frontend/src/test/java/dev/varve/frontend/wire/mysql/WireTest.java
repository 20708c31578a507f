package dev.varve.frontend.wire.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.base.client.Limits;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.catalog.account.Scramble;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Login, framing and the text protocol. */
class WireTest extends OnTheWire {
    @Test
    void greetsWithItsVersionIdAndPlugin() {
        assertThat(greeting).startsWith("\n8.4.0-Varve-test\0\4\3\2\1").endsWith("\0caching_sha2_password\0");
        assertThat(Capabilities.OFFERED.has(Capabilities.SSL)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\0"})
    void acceptsAnEmptyPasswordAtOnce(String proof) {
        assertThat(send(1, login(BASIC, "root", proof, "mysql_native_password")))
                .containsExactly(new Reply(2, OK));
    }

    @Test
    void switchesAnotherPluginToTheFastPath() {
        Reply request = send(1, login(BASIC, "ann", "x".repeat(20), "mysql_native_password"))
                .get(0);
        assertThat(request.payload()).startsWith("\376caching_sha2_password\0").hasSize(44);
        MessageDigest sha256 = Scramble.sha256();
        byte[] proof = sha256.digest("secret".getBytes(UTF_8));
        sha256.update(sha256.digest(proof));
        byte[] mask = sha256.digest(request.payload().substring(23, 43).getBytes(UTF_8));
        IntStream.range(0, proof.length).forEach(i -> proof[i] ^= mask[i]);

        assertThat(send(3, new String(proof, ISO_8859_1))).containsExactly(new Reply(4, "\1\3"), new Reply(5, OK));
    }

    @Test
    void runsNoCommandInTheMiddleOfALogin() {
        send(1, login(BASIC, "ann", "", "mysql_native_password"));
        assertFatal(1156, send(0, "\3insert"));
        assertThat(sessions.opened).isEmpty();
    }

    @Test
    void refusesATruncatedLogin() {
        assertFatal(1043, send(1, login(BASIC, "root", "", "").substring(0, 20)));
    }

    @Test
    void readsNoPlainTextAfterARequestForTls() {
        String login = login(BASIC | Capabilities.SSL, "root", "", Authenticator.PLUGIN);
        channel.writeInbound(Unpooled.wrappedBuffer(frame(1, login.substring(0, 32)), frame(2, login)));
        work();
        assertThat(channel.isOpen()).isFalse();
        assertThat(sessions.opened).isEmpty();
    }

    @Test
    void dropsAClientThatStaysIdleButNotOneThatWaits() {
        logIn(0);
        channel.writeInbound(frame(0, PING));
        channel.advanceTimeBy(9, TimeUnit.HOURS);
        channel.runPendingTasks();
        assertThat(replies()).containsExactly(new Reply(1, OK));
        channel.advanceTimeBy(9, TimeUnit.HOURS);
        channel.runPendingTasks();
        assertFatal(4031, replies());
    }

    @Test
    void refusesALongCommandOnlyWhileOthersFillTheBudget() {
        logIn(0);
        String query = "\3--" + "x".repeat(PacketBudget.LONGEST_UNCOUNTED);
        sessions.script.put(query.substring(1), () -> new Result.Done(0, ""));
        assertThat(send(0, query)).containsExactly(new Reply(1, OK));
        assertThat(budget.take(Limits.MAX_ALLOWED_PACKET)).isTrue();
        assertThat(send(0, PING)).containsExactly(new Reply(1, OK));
        assertFatal(1041, send(0, query));
        budget.giveBack(Limits.MAX_ALLOWED_PACKET);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, Capabilities.FOUND_ROWS})
    void reportsMatchedRowsOnlyToAClientThatAsks(int flag) {
        sessions.script.put("update", () -> new Result.Done(1, 7, ""));
        logIn(flag);
        assertThat((int) send(0, "\3update").get(0).payload().charAt(1)).isEqualTo(flag == 0 ? 1 : 7);
    }

    @Test
    void refusesALongPacketBeforeLoginByItsHeader() {
        channel.writeInbound(Unpooled.buffer()
                .writeMediumLE(PacketDecoder.LONGEST_BEFORE_LOGIN + 1)
                .writeByte(1));
        assertFatal(1153, replies());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void dropsOnlyAClientThatDoesNotLogIn(boolean logsIn) {
        if (logsIn) {
            logIn(0);
        }
        channel.advanceTimeBy(ConnectionHandler.LOGIN_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        channel.runPendingTasks();
        assertThat(channel.isOpen()).isEqualTo(logsIn);
        if (!logsIn) {
            assertFatal(1159, replies());
        }
    }

    @Test
    void endsColumnsAndRowsWithEofPackets() {
        logIn(0);
        assertThat(send(0, "\3select one"))
                .containsExactly(
                        new Reply(1, "\1"),
                        new Reply(2, "\3def\0\0\0\0011\0\14\77\0\13\0\0\0\3\0\0\0\0\0"),
                        new Reply(3, OLD_EOF),
                        new Reply(4, "\0011"),
                        new Reply(5, OLD_EOF));
    }

    @Test
    void endsOnlyRowsWhenEofIsDeprecated() {
        logIn(Capabilities.DEPRECATE_EOF);
        assertThat(send(0, "\3select one"))
                .hasSize(4)
                .endsWith(new Reply(3, "\0011"), new Reply(4, "\376\0\0\2\0\0\0"));
    }

    @Test
    void answersPipelinedCommandsInOrderHoweverTheyAreSplit() {
        logIn(0);
        ByteBuf bytes =
                Unpooled.wrappedBuffer(frame(0, "\3insert"), frame(0, "\31\1\0\0\0"), frame(0, "\11"), frame(0, PING));
        while (bytes.isReadable()) {
            channel.writeInbound(bytes.readBytes(Math.min(3, bytes.readableBytes())));
        }
        bytes.release();
        assertThat(replies())
                .containsExactly(
                        new Reply(1, "\0\374\54\1\0\2\0\0\0\14Records: 300"),
                        new Reply(1, "Uptime: 1"),
                        new Reply(1, OK));
    }

    @Test
    void pausesReadingWhileTooMuchWaits() {
        logIn(0);
        channel.writeInbound(frame(0, "\3--" + "x".repeat(2 << 20)));
        assertThat(channel.config().isAutoRead()).isFalse();
        assertThat(replies()).containsExactly(new Reply(1, OK));
        assertThat(channel.config().isAutoRead()).isTrue();
    }

    @Test
    void setOptionTurnsManyStatementsOnAndOff() {
        logIn(0);
        assertThat(send(0, "\33\0\0")).containsExactly(new Reply(1, OLD_EOF));
        List<Reply> chain = send(0, "\3SET a;fail;insert");
        assertThat(chain).containsExactly(new Reply(1, "\0\0\0\12\0\0\0"), new Reply(2, "\377\50\4#42000no good"));
        send(0, "\33\1\0");
        assertThat(errorNumber(send(0, "\3insert;insert"))).isEqualTo(1064);
    }

    @Test
    void skipsQueryAttributes() {
        logIn(Capabilities.QUERY_ATTRIBUTES);
        assertThat(send(0, "\3\0\1SET a")).containsExactly(new Reply(1, OK));
        assertThat(send(0, "\3\3\1\2\1" + "\10\0\1a" + "\3\0\1b" + "\375\0\1c" + "12345678" + "\2hi" + "SET a"))
                .containsExactly(new Reply(1, OK));
    }

    @Test
    void listsTheFieldsThatMatch() {
        logIn(0);
        assertThat(send(0, "\4t\0")).hasSize(4);
        assertThat(send(0, "\4t\0%R_id")).hasSize(3);
        List<Reply> fields = send(0, "\4t\0user\\_%");
        assertThat(fields).hasSize(2).endsWith(new Reply(2, OLD_EOF));
        assertThat(fields.get(0).payload()).contains("user_id").endsWith("\373");
    }

    @Test
    void reportsTheSessionsStatusAndResetsIt() {
        logIn(0);
        assertThat(send(0, "\3SET autocommit=0")).containsExactly(new Reply(1, "\0\0\0\1\0\0\0"));
        assertThat(send(0, "\37")).containsExactly(new Reply(1, OK));
        assertThat(send(0, "\2sales")).containsExactly(new Reply(1, OK));
        assertThat(sessions.opened.get(0).database).isEqualTo("sales");
        assertThat(send(0, "\1")).isEmpty();
        assertThat(channel.isOpen()).isFalse();
    }

    static Stream<Arguments> badCommands() {
        return Stream.of(
                Arguments.of("\2\377", 1300),
                Arguments.of("\27\7\0\0\0\0\1\0\0\0", 1243),
                Arguments.of("\15", 1047),
                Arguments.of("", 1835),
                Arguments.of("\3\5\1", 1835),
                Arguments.of("\2missing", 1049));
    }

    @ParameterizedTest(name = "error {1}")
    @MethodSource("badCommands")
    void survivesABadCommand(String payload, int error) {
        logIn(Capabilities.QUERY_ATTRIBUTES);
        assertThat(errorNumber(send(0, payload))).isEqualTo(error);
        assertThat(send(0, PING)).containsExactly(new Reply(1, OK));
    }

    @Test
    void anExactMultipleOfAPieceIsFollowedByAnEmptyOne() {
        logIn(Capabilities.DEPRECATE_EOF);
        assertThat(send(0, "\3--" + "x".repeat(Packet.FULL_PIECE - 3))).containsExactly(new Reply(2, OK));
        List<Reply> replies = send(0, "\3select echo " + "x".repeat(Packet.FULL_PIECE - 4));
        assertThat(replies).extracting(reply -> reply.payload().length()).endsWith(Packet.FULL_PIECE, 0, 7);
        assertThat(replies).extracting(Reply::sequence).containsExactly(2, 3, 4, 5, 6);
    }

    @Test
    void takesACommandUpToTheLimitAndNoMore() {
        logIn(0);
        String longest = "\3--" + "x".repeat(Limits.MAX_ALLOWED_PACKET - 3);
        assertThat(send(0, longest)).containsExactly(new Reply(5, OK));
        assertFatal(1153, send(0, longest + "x"));
    }

    @Test
    void theCommandToKillIsTheStatement() {
        sessions.script.put("KILL 258", () -> new Result.Done(0, ""));
        logIn(0);
        assertThat(send(0, "\14\2\1\0\0")).containsExactly(new Reply(1, OK));
    }
}
