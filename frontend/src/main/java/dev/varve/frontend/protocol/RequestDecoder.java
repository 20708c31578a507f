package dev.varve.frontend.protocol;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.MessageToMessageDecoder;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Turns {@link Packet}s into {@link Request}s. The first is the login; after it, a packet numbered 0 is a command. */
final class RequestDecoder extends MessageToMessageDecoder<Packet> {
    private static final int COM_QUIT = 0x01;
    private static final int COM_INIT_DB = 0x02;
    private static final int COM_QUERY = 0x03;
    private static final int COM_FIELD_LIST = 0x04;
    private static final int COM_STATISTICS = 0x09;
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

    /** A login's longest packet, collation and padding. Every collation is read as UTF-8. */
    private static final int UNUSED_LOGIN_BYTES = 4 + 1 + 23;

    private @Nullable Capabilities capabilities;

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
        in.skip(UNUSED_LOGIN_BYTES);
        if (claimed.has(Capabilities.SSL) && !in.hasMore()) {
            throw VarveException.notSupported("TLS");
        }
        Capabilities agreed = claimed.agreed();
        String user = in.terminatedText();
        ByteString proof = in.bytes(agreed.has(Capabilities.LONG_AUTH_DATA) ? in.lengthEncoded() : in.fixed(1));
        String database = agreed.has(Capabilities.CONNECT_WITH_DB) ? in.terminatedText() : "";
        return new Request.Login(agreed, user, proof, database, plugin(in, agreed));
    }

    private static Request command(PayloadReader in, Capabilities capabilities) {
        return switch ((int) in.fixed(1)) {
            case COM_QUIT -> Request.Plain.QUIT;
            case COM_INIT_DB -> new Request.UseDatabase(in.remainingText());
            case COM_QUERY -> query(in, capabilities);
            case COM_FIELD_LIST -> new Request.ListFields(in.terminatedText(), in.terminatedText());
            case COM_STATISTICS -> Request.Plain.STATISTICS;
            case COM_PING -> Request.Plain.PING;
            case COM_CHANGE_USER -> changeUser(in, capabilities);
            case COM_SET_OPTION -> setOption(in.fixed(2));
            case COM_RESET_CONNECTION -> Request.Plain.RESET;
            case COM_STMT_SEND_LONG_DATA, COM_STMT_CLOSE -> Request.Plain.UNANSWERED;
            case COM_STMT_PREPARE, COM_STMT_EXECUTE, COM_STMT_RESET, COM_STMT_FETCH ->
                throw VarveException.notSupported("server-side prepared statements");
            default -> throw unknownCommand();
        };
    }

    private static Request query(PayloadReader in, Capabilities capabilities) {
        if (capabilities.has(Capabilities.QUERY_ATTRIBUTES)) {
            skipAttributes(in);
        }
        return new Request.Query(in.remainingText());
    }

    /** Attributes are notes for the server's plugins. They never change what a query means. */
    private static void skipAttributes(PayloadReader in) {
        long count = in.lengthEncoded();
        in.lengthEncoded();
        if (count == 0) {
            return;
        } else if (count < 0 || count > 0xFFFF) {
            throw PayloadReader.malformed();
        }
        BitSet nulls = BitSet.valueOf(in.bytes((count + 7) / 8).toArray());
        in.skip(1);
        int[] types = new int[(int) count];
        for (int i = 0; i < types.length; i++) {
            types[i] = (int) in.fixed(2) & 0xFF;
            in.skip(in.lengthEncoded());
        }
        for (int i = 0; i < types.length; i++) {
            if (!nulls.get(i)) {
                OptionalInt width = WireType.binaryWidth(types[i]);
                in.skip(width.isPresent() ? width.getAsInt() : in.lengthEncoded());
            }
        }
    }

    private static Request changeUser(PayloadReader in, Capabilities capabilities) {
        String user = in.terminatedText();
        ByteString proof = in.bytes(in.fixed(1));
        String database = in.terminatedText();
        in.skip(in.hasMore() ? 2 : 0);
        return new Request.Login(capabilities, user, proof, database, plugin(in, capabilities));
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
