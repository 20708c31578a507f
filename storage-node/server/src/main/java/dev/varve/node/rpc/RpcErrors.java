package dev.varve.node.rpc;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries errors across a call with their codes. Any failure that the other side did not send means that it is lost. */
final class RpcErrors {
    private static final Logger LOG = LoggerFactory.getLogger(RpcErrors.class);
    private static final Pattern SENT = Pattern.compile("varve:([A-Z_]+):(.*)", Pattern.DOTALL);

    /** The message travels in a header, escaped, and gRPC's headers hold 8 KiB. */
    private static final int LONGEST_MESSAGE = 700;

    private RpcErrors() {}

    static FlightRuntimeException toSend(Throwable failure) {
        VarveException error = VarveException.from(failure);
        if (error.code().kind() == ErrorCode.Kind.INTERNAL) {
            LOG.error("A call failed", error);
        }
        ErrorCode code = error.code() == ErrorCode.SHUTTING_DOWN ? ErrorCode.NODE_LOST : error.code();
        String message = error.getMessage();
        return CallStatus.UNKNOWN
                .withDescription(
                        "varve:" + code + ":" + message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)))
                .toRuntimeException();
    }

    static boolean wasSent(RuntimeException failure) {
        return SENT.matcher(String.valueOf(failure.getMessage())).matches();
    }

    static VarveException received(RuntimeException failure, Endpoint from) {
        Matcher sent = SENT.matcher(String.valueOf(failure.getMessage()));
        if (sent.matches()) {
            return ErrorCode.valueOf(sent.group(1)).error(sent.group(2));
        } else if (failure instanceof FlightRuntimeException flight
                && flight.status().code() == FlightStatusCode.UNAUTHENTICATED) {
            return ErrorCode.ACCESS_DENIED.error(
                    "The process at " + from + " refused the token; VARVE_CLUSTER_TOKEN must be the same everywhere");
        }
        return ErrorCode.NODE_LOST.error(
                "Lost the connection to the Varve process at " + from + ": " + failure.getMessage()
                        + (failure.getCause() == null
                                ? ""
                                : " (" + failure.getCause().getMessage() + ")"),
                failure);
    }
}
