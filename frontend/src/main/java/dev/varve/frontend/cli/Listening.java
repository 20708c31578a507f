package dev.varve.frontend.cli;

import dev.varve.api.ErrorCode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** Opens ports, and says in one line what is wrong when that fails. */
final class Listening {
    interface Server<T> {
        T start(InetSocketAddress address) throws IOException;
    }

    private Listening() {}

    static InetAddress address(String name) {
        try {
            return InetAddress.getAllByName(name)[0];
        } catch (UnknownHostException unknown) {
            throw ErrorCode.INVALID.error("'" + name + "' is not a known host or address", unknown);
        }
    }

    static <T> T on(InetAddress address, int port, String option, Server<T> server) {
        if (port < 0 || port > 65_535) {
            throw ErrorCode.INVALID.error(option + " must be from 0 to 65535");
        }
        try {
            return server.start(new InetSocketAddress(address, port));
        } catch (IOException failure) {
            throw ErrorCode.INVALID.error(
                    "Cannot listen on " + address.getHostAddress() + " port " + port + " (" + failure.getMessage()
                            + "); choose another with " + option,
                    failure);
        }
    }
}
