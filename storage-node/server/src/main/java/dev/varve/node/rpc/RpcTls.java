package dev.varve.node.rpc;

import dev.varve.api.ErrorCode;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.nio.file.Path;
import javax.net.ssl.SSLException;
import org.apache.arrow.flight.FlightServer;

/**
 * What encrypts the calls between processes. Nodes come and go at any address, so every certificate is for the one name {@link #NAME}.
 *
 * @param trusted the certificates that must have signed the others'
 */
public record RpcTls(Path certificate, Path key, Path trusted) {
    public static final String NAME = "varve";

    void serve(FlightServer.Builder server) throws IOException {
        server.useTls(certificate.toFile(), key.toFile());
    }

    NettyChannelBuilder connect(NettyChannelBuilder channel) {
        try {
            return channel.sslContext(GrpcSslContexts.forClient()
                            .trustManager(trusted.toFile())
                            .build())
                    .overrideAuthority(NAME);
        } catch (SSLException | IllegalArgumentException failure) {
            throw ErrorCode.INVALID.error(
                    "Cannot trust the certificates in " + trusted + ": " + failure.getMessage(), failure);
        }
    }
}
