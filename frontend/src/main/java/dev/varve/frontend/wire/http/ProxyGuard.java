package dev.varve.frontend.wire.http;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps a proxy's visitors out of the accounts that have no password. Only the client's address guards such an account, and a proxy
 * lends its own to everyone. The refusal comes before any account is looked up, so it tells nothing about them.
 *
 * <p>A visitor cannot take away what the proxy adds: a header, or the HTTP/1.0 that nginx long spoke by default. A proxy that adds
 * nothing shows only by the name that the client has used.
 */
final class ProxyGuard {
    private static final Pattern OF_PROXIES = Pattern.compile("(?i)forwarded|via|x-forwarded-.*|x-real-ip");

    private ProxyGuard() {}

    static Optional<Reply> refusal(Call call, String password) {
        return password.isEmpty() ? sign(call).map(ProxyGuard::refusing) : Optional.empty();
    }

    private static Reply refusing(String sign) {
        return Reply.error(
                HttpResponseStatus.FORBIDDEN,
                "An empty password is refused through a proxy, and this request " + sign
                        + ". Connect directly, and give the account a password with ALTER USER.");
    }

    private static Optional<String> sign(Call call) {
        return call.headers().names().stream()
                .filter(OF_PROXIES.asMatchPredicate())
                .findFirst()
                .map(name -> "has the header " + name)
                .or(() -> Optional.of("uses HTTP/1.0, as nginx does")
                        .filter(sign -> call.version().equals(HttpVersion.HTTP_1_0)))
                .or(() -> Stream.of("Host", "Origin", "Referer")
                        .filter(name -> call.at().getAddress().isLoopbackAddress()
                                && !call.header(name).map(ProxyGuard::isLocal).orElse(true))
                        .findFirst()
                        .map(name -> "came to loopback with another host in " + name));
    }

    /** Takes a URL or its authority, and looks no name up. */
    private static boolean isLocal(String place) {
        String host =
                place.toLowerCase(Locale.ROOT).replaceFirst("^https?://", "").replaceFirst("(:\\d*+)?(/.*+)?$", "");
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        return address == null ? host.equals("localhost") : address.isLoopbackAddress() || address.isAnyLocalAddress();
    }
}
