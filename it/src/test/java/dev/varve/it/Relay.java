package dev.varve.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A loopback proxy that understands just enough of MySQL's protocol, without TLS, to record statements and to cut a connection at
 * a chosen stage of one.
 */
final class Relay implements AutoCloseable {
    private static final int QUERY = 0x03;
    private static final int EXECUTE = 0x17;
    private static final int FILE_REQUEST = 0xFB;

    enum Stage {
        BEFORE_STATEMENT,
        INSIDE_STATEMENT,
        AFTER_STATEMENT,
        AT_FILE_REQUEST,
        INSIDE_FILE,
        BEFORE_END_OF_FILE,
        AFTER_END_OF_FILE,
        BEFORE_ANSWER,
        INSIDE_ANSWER
    }

    private record Cut(String statement, Stage stage) {}

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Queue<Cut> cuts = new ConcurrentLinkedQueue<>();
    private final Queue<String> statements = new ConcurrentLinkedQueue<>();
    private final AtomicLong fileBytes = new AtomicLong();
    private volatile int serverPort;
    private volatile UnaryOperator<String> rewrite = UnaryOperator.identity();
    private volatile String askedFile;
    private volatile boolean posesAsMySql;
    private volatile boolean tellsServer = true;

    Relay(int serverPort) throws IOException {
        this.serverPort = serverPort;
        threads.execute(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    String host() {
        return "127.0.0.1:" + port();
    }

    /** For the given hosts, with the options that keep the traffic readable. */
    static String url(String database, Relay... relays) {
        return "jdbc:varve://" + Arrays.stream(relays).map(Relay::host).collect(Collectors.joining(",")) + "/"
                + database + "?user=root&sslMode=DISABLED&allowPublicKeyRetrieval=true";
    }

    void leadTo(int port) {
        serverPort = port;
    }

    /** Once, after the cuts asked for earlier. The execution of a statement that the server prepared has the text EXECUTE. */
    void cut(String statementContaining, Stage stage) {
        cuts.add(new Cut(statementContaining, stage));
    }

    /** From now on, the server's side of a connection that is cut stays open, as behind a failed router. */
    void stopTellingServer() {
        tellsServer = false;
    }

    /** Takes Varve's name out of the version that the server announces. */
    void poseAsMySql() {
        posesAsMySql = true;
    }

    boolean hasMadeAllCuts() {
        return cuts.isEmpty();
    }

    /** Plays a server that runs another statement than it was sent, and asks for this file whenever it wants one. */
    void pretend(UnaryOperator<String> statement, Path file) {
        rewrite = statement;
        askedFile = file.toString();
    }

    long count(String statementContaining) {
        return statements.stream()
                .filter(text -> text.contains(statementContaining))
                .count();
    }

    long fileBytes() {
        return fileBytes.get();
    }

    void dropConnections() {
        sockets.forEach(this::drop);
    }

    private void drop(Socket socket) {
        try {
            sockets.remove(socket);
            socket.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void accept() {
        while (!listener.isClosed()) {
            Conversation conversation = new Conversation();
            try {
                conversation.client = listener.accept();
                conversation.server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort));
                for (Socket socket : List.of(conversation.client, conversation.server)) {
                    socket.setTcpNoDelay(true);
                    sockets.add(socket);
                }
                threads.execute(() -> conversation.pump(true));
                threads.execute(() -> conversation.pump(false));
            } catch (IOException noServer) {
                conversation.end();
            }
        }
    }

    private final class Conversation {
        private final Socket server = new Socket();
        private Socket client = new Socket();
        private Cut armed;
        private boolean awaitsAnswer;
        private boolean inFile;

        void pump(boolean fromClient) {
            try {
                DataInputStream in =
                        new DataInputStream(new BufferedInputStream((fromClient ? client : server).getInputStream()));
                while (true) {
                    int header = Integer.reverseBytes(in.readInt());
                    byte[] payload = new byte[header & 0xFFFFFF];
                    in.readFully(payload);
                    if (fromClient) {
                        request(header >>> 24, payload);
                    } else {
                        reply(header >>> 24, payload);
                    }
                }
            } catch (IOException over) {
                end();
            }
        }

        private void request(int sequence, byte[] payload) throws IOException {
            if (isInFile()) {
                fileBytes.addAndGet(payload.length);
                if (payload.length > 0) {
                    pass(server, sequence, payload, null, Stage.INSIDE_FILE, null);
                } else {
                    expectAnswer(armedCut());
                    pass(server, sequence, payload, Stage.BEFORE_END_OF_FILE, null, Stage.AFTER_END_OF_FILE);
                }
            } else if (sequence == 0 && (payload[0] == QUERY || payload[0] == EXECUTE)) {
                String sent = new String(payload, ISO_8859_1);
                String text = payload[0] == QUERY ? sent : "EXECUTE";
                statements.add(text);
                Cut next = cuts.peek();
                expectAnswer(next != null && text.contains(next.statement()) ? next : null);
                pass(
                        server,
                        sequence,
                        rewrite.apply(sent).getBytes(ISO_8859_1),
                        Stage.BEFORE_STATEMENT,
                        Stage.INSIDE_STATEMENT,
                        Stage.AFTER_STATEMENT);
            } else {
                pass(server, sequence, payload, null, null, null);
            }
        }

        private synchronized void expectAnswer(Cut cut) {
            armed = cut;
            awaitsAnswer = true;
            inFile = false;
        }

        private synchronized boolean isInFile() {
            return inFile;
        }

        private synchronized Cut armedCut() {
            return armed;
        }

        /** Whether this is the first packet since the client's last. */
        private synchronized boolean takeAnswer(byte[] payload) {
            boolean first = awaitsAnswer;
            awaitsAnswer = false;
            inFile |= first && (payload[0] & 0xFF) == FILE_REQUEST;
            return first;
        }

        private void reply(int sequence, byte[] payload) throws IOException {
            if (sequence == 0 && posesAsMySql) {
                pass(
                        client,
                        sequence,
                        new String(payload, ISO_8859_1)
                                .replace("Varve", "MySQL")
                                .getBytes(ISO_8859_1),
                        null,
                        null,
                        null);
            } else if (!takeAnswer(payload)) {
                pass(client, sequence, payload, null, null, null);
            } else if (isInFile()) {
                byte[] request = askedFile == null ? payload : ((char) FILE_REQUEST + askedFile).getBytes(ISO_8859_1);
                pass(client, sequence, request, Stage.AT_FILE_REQUEST, null, null);
            } else {
                pass(client, sequence, payload, Stage.BEFORE_ANSWER, Stage.INSIDE_ANSWER, null);
            }
        }

        private void pass(Socket to, int sequence, byte[] payload, Stage before, Stage inside, Stage after)
                throws IOException {
            Cut cut = armedCut();
            boolean cutsHere =
                    cut != null && Arrays.asList(before, inside, after).contains(cut.stage()) && cuts.remove(cut);
            byte[] packet = ByteBuffer.allocate(4 + payload.length)
                    .putInt(Integer.reverseBytes(payload.length | (sequence << 24)))
                    .put(payload)
                    .array();
            if (!cutsHere) {
                to.getOutputStream().write(packet);
                return;
            }
            if (cut.stage() == after) {
                // The resend then races with the original.
                drop(client);
            }
            to.getOutputStream()
                    .write(
                            packet,
                            0,
                            cut.stage() == before ? 0 : cut.stage() == inside ? packet.length / 2 : packet.length);
            throw new EOFException("cut");
        }

        void end() {
            drop(client);
            if (tellsServer) {
                drop(server);
            }
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        dropConnections();
        threads.shutdown();
    }
}
