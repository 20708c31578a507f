package dev.varve.frontend.wire.http;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Keeps other sites' pages away from the port. A browser names such a page in Origin. If the site has pointed its own name at
 * this server (DNS rebinding), the origin looks like ours, but Host has a name that this server was never given. No site
 * controls where an IP address or localhost leads.
 *
 * <p>Loaders and health checks on other machines use whatever name their network has for the server, so their routes take any
 * Host beyond loopback. A page gains nothing there: root has a password, and a browser cannot write without sending Origin,
 * which those routes refuse.
 */
record SiteGuard(Supplier<Set<String>> givenNames) {
    static final String OTHER_SITES = "requests from the pages of other sites are refused;"
            + " if this is the console behind a proxy, start the server with --http-host and the proxy's name";

    /** Why a request is refused, if it is. Only clients that are not browsers leave Host out. */
    Optional<String> refusal(Call call) {
        return call.header("Host")
                .map(SiteGuard::withoutPort)
                .filter(name -> !isFromRemoteProgram(call) && !isOurs(name))
                .map(name ->
                        "this server is not known as '" + name + "'; to allow that name, start it with --http-host")
                .or(() -> call.header("Origin")
                        .filter(origin -> !isForPublicFile(call) && !isOurPage(origin, call))
                        .map(origin -> OTHER_SITES));
    }

    private static String withoutPort(String authority) {
        return authority.replaceFirst(":\\d*$", "");
    }

    /** A browser names the page that loads a script, and a page cannot add a header to that request. */
    private static boolean isForPublicFile(Call call) {
        return call.onlyReads() && isForConsole(call);
    }

    private static boolean isForConsole(Call call) {
        return !call.path().isEmpty() && call.path().get(0).equals("console");
    }

    private static boolean isFromRemoteProgram(Call call) {
        return !call.at().getAddress().isLoopbackAddress()
                && call.header("Origin").isEmpty()
                && !call.path().isEmpty()
                && Set.of("api", "health", "iceberg").contains(call.path().get(0));
    }

    /** Either scheme will do, since the port speaks both. A proxy may have ended TLS, and put its own target in Host. */
    private boolean isOurPage(String origin, Call call) {
        String authority = origin.replaceFirst("^https?://", "");
        return !authority.equals(origin)
                && (call.header("Host").filter(authority::equalsIgnoreCase).isPresent()
                        || isGiven(withoutPort(authority))
                        || (isOfItsOwnPage(call) && (origin.startsWith("https:") || isOurs(withoutPort(authority)))));
    }

    /**
     * A browser lets a page add a header to a request for another origin only if the server agrees, which this one never does. So the
     * page came from where it sends this, and only DNS rebinding is left to rule out: by the name, or by the certificate that the
     * browser has checked against it.
     */
    private static boolean isOfItsOwnPage(Call call) {
        return call.header("Varve-Console").isPresent() && isForConsole(call);
    }

    private boolean isGiven(String name) {
        return givenNames.get().stream().anyMatch(name::equalsIgnoreCase);
    }

    private boolean isOurs(String name) {
        return NetUtil.isValidIpV4Address(name)
                || NetUtil.isValidIpV6Address(name)
                || name.equalsIgnoreCase("localhost")
                || isGiven(name)
                || isThisMachine(name);
    }

    private static boolean isThisMachine(String name) {
        try {
            return name.equalsIgnoreCase(InetAddress.getLocalHost().getHostName());
        } catch (UnknownHostException nameless) {
            return false;
        }
    }
}
