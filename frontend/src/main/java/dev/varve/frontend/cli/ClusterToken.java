package dev.varve.frontend.cli;

import dev.varve.api.ErrorCode;
import dev.varve.node.rpc.Token;

/** Reads the secret that a cluster's processes share. It is never a flag, which other users of the machine could see. */
final class ClusterToken {
    private ClusterToken() {}

    static Token fromEnvironment() {
        String secret = System.getenv("VARVE_CLUSTER_TOKEN");
        if (secret == null || secret.isBlank()) {
            throw ErrorCode.INVALID.error(
                    "Set VARVE_CLUSTER_TOKEN to a secret that the frontend and all its nodes share");
        }
        return new Token(secret);
    }
}
