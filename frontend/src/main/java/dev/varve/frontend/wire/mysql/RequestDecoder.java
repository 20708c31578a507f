package dev.varve.frontend.wire.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.base.client.WriteId;
import dev.varve.sql.TypeTree;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.MessageToMessageDecoder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns {@link Packet}s into {@link Request}s. The first is the login; after it, a packet numbered 0 is a command. */
final class RequestDecoder extends MessageToMessageDecoder<Packet> {
    private static final int COM_QUIT = 0x01;
    private static final int COM_INIT_DB = 0x02;
    private static final int COM_QUERY = 0x03;
    private static final int COM_FIELD_LIST = 0x04;
    private static final int COM_STATISTICS = 0x09;
    private static final int COM_PROCESS_KILL = 0x0C;
    private static final int COM_PING = 0x0E;
    private static final int COM_CHANGE_USER = 0x11;
    private static final int COM_STMT_PREPARE = 0x16;
    private static final int COM_STMT_EXECUTE = 0x17;
    private static final int COM_STMT_SEND_LONG_DATA = 0x18;
    private static final int COM_STMT_CLOSE = 0x19;
    private static final int COM_STMT_RESET = 0x1A;
    private static final int COM_SET_OPTION = 0x1B;
    private static final int COM_STMT_FETCH = 0x1C;
    private static final int COM_RESET_CONNECTION = 0x1F;

    private static final int OPEN_CURSOR = 0x01;

    private static final int LONGEST_PACKET_BYTES = 4;
    private static final int PADDING_BYTES = 23;

    private @Nullable Capabilities capabilities;
    private ClientKind client = ClientKind.FETCHES_KEY;

    @Override
    protected void decode(ChannelHandlerContext context, Packet packet, List<Object> out) {
        out.add(new Request.Numbered(
                request(packet), packet.replySequence(), packet.payload().size()));
    }

    private Request request(Packet packet) {
        if (packet.refusal() != null) {
            return new Request.Refused(packet.refusal(), true);
        }
        PayloadReader in = new PayloadReader(packet.payload());
        try {
            if (capabilities == null) {
                Request.Login login = login(in);
                capabilities = login.capabilities();
                client = login.client();
                return login;
            }
            return packet.opening() ? command(in, capabilities) : new Request.Continuation(packet.payload());
        } catch (VarveException error) {
            boolean badLogin = capabilities == null && error.code() == ErrorCode.MALFORMED_PACKET;
            return new Request.Refused(
                    badLogin ? ErrorCode.BAD_HANDSHAKE.error("Bad handshake") : error, capabilities == null);
        }
    }

    private static Request.Login login(PayloadReader in) {
        Capabilities claimed = new Capabilities((int) in.fixed(4));
        if (!claimed.has(Capabilities.PROTOCOL_41) || !claimed.has(Capabilities.SECURE_CONNECTION)) {
            throw ErrorCode.BAD_HANDSHAKE.error("Bad handshake: the client must speak protocol 4.1");
        }
        in.skip(LONGEST_PACKET_BYTES);
        int collation = (int) in.fixed(1);
        in.skip(PADDING_BYTES);

        Capabilities agreed = claimed.agreed();
        String user = in.terminatedText();
        ByteString proof = in.bytes(agreed.has(Capabilities.LONG_AUTH_DATA) ? in.lengthEncoded() : in.fixed(1));
        String database = agreed.has(Capabilities.CONNECT_WITH_DB) ? in.terminatedText() : "";
        String plugin = plugin(in, agreed);
        Map<String, String> attributes = connectAttributes(in, agreed);
        return new Request.Login(
                new Capabilities(agreed.flags(), attributes.containsKey(TypeTree.ATTRIBUTE)),
                user,
                proof,
                database,
                plugin,
                collation,
                ClientKind.named(attributes.getOrDefault("_client_name", "")));
    }

    private static Map<String, String> connectAttributes(PayloadReader login, Capabilities capabilities) {
        Map<String, String> attributes = new HashMap<>();
        if (capabilities.has(Capabilities.CONNECT_ATTRIBUTES) && login.hasMore()) {
            for (PayloadReader in = new PayloadReader(login.bytes(login.lengthEncoded())); in.hasMore(); ) {
                attributes.put(
                        new String(in.bytes(in.lengthEncoded()).toArray(), UTF_8),
                        new String(in.bytes(in.lengthEncoded()).toArray(), UTF_8));
            }
        }
        return attributes;
    }

    private Request command(PayloadReader in, Capabilities capabilities) {
        return switch ((int) in.fixed(1)) {
            case COM_QUIT -> Request.Plain.QUIT;
            case COM_INIT_DB -> new Request.UseDatabase(in.remainingText());
            case COM_QUERY -> query(in, capabilities);
            case COM_FIELD_LIST -> new Request.ListFields(in.terminatedText(), in.terminatedText());
            case COM_STATISTICS -> Request.Plain.STATISTICS;
            case COM_PROCESS_KILL -> new Request.Query("KILL " + in.fixed(4), null);
            case COM_PING -> Request.Plain.PING;
            case COM_CHANGE_USER -> changeUser(in, capabilities);
            case COM_SET_OPTION -> setOption(in.fixed(2));
            case COM_RESET_CONNECTION -> Request.Plain.RESET;
            case COM_STMT_PREPARE -> new Request.Prepare(in.remainingSql());
            case COM_STMT_EXECUTE -> execute(in);
            case COM_STMT_FETCH -> new Request.Fetch(in.fixed(4), in.fixed(4));
            case COM_STMT_RESET -> new Request.ResetStatement(in.fixed(4));
            case COM_STMT_SEND_LONG_DATA ->
                in.remaining() < 4 + 2
                        ? Request.Plain.UNANSWERED
                        : new Request.LongData(in.fixed(4), (int) in.fixed(2), in.bytes(in.remaining()));
            case COM_STMT_CLOSE ->
                in.remaining() < 4 ? Request.Plain.UNANSWERED : new Request.CloseStatement(in.fixed(4));
            default -> throw unknownCommand();
        };
    }

    private static Request query(PayloadReader in, Capabilities capabilities) {
        WriteId id = capabilities.has(Capabilities.QUERY_ATTRIBUTES) ? attributes(in) : null;
        return new Request.Query(in.remainingSql(), id);
    }

    /** Other attributes are notes for a server's plugins. They never change what a query means. */
    private static @Nullable WriteId attributes(PayloadReader in) {
        int count = in.count();
        in.lengthEncoded();
        if (count == 0) {
            return null;
        }
        BitSet nulls = in.bitmap(count);
        in.skip(1);
        List<ParameterType> types = ParameterType.readAll(in, count, true);
        WriteId id = null;
        for (int i = 0; i < count; i++) {
            if (!nulls.get(i)) {
                id = types.get(i).attribute(in).orElse(id);
            }
        }
        return id;
    }

    private static Request execute(PayloadReader in) {
        long id = in.fixed(4);
        boolean cursor = (in.fixed(1) & OPEN_CURSOR) != 0;
        int iterationCountBytes = 4;
        in.skip(iterationCountBytes);
        return new Request.Execute(id, cursor, in.bytes(in.remaining()));
    }

    private Request changeUser(PayloadReader in, Capabilities capabilities) {
        String user = in.terminatedText();
        ByteString proof = in.bytes(in.fixed(1));
        String database = in.terminatedText();
        int collation = in.hasMore() ? (int) in.fixed(2) : ColumnDefinition.UTF8MB4;
        return new Request.Login(capabilities, user, proof, database, plugin(in, capabilities), collation, client);
    }

    private static String plugin(PayloadReader in, Capabilities capabilities) {
        return capabilities.has(Capabilities.PLUGIN_AUTH) ? in.terminatedText() : "";
    }

    private static Request setOption(long option) {
        if (option > 1) {
            throw unknownCommand();
        }
        return new Request.AllowManyStatements(option == 0);
    }

    private static VarveException unknownCommand() {
        return ErrorCode.UNKNOWN_COMMAND.error("Unknown command");
    }
}
