package dev.varve.frontend.wire.http;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.wire.net.Inflow;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleStateEvent;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands each request of a connection to a worker as soon as its headers are in, and its body as it arrives. The answer waits
 * for the body's end, since clients read none before they have sent it all. A client that waits for 100 Continue gets that
 * only when its body is wanted.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from how the closing of a channel ends.
final class CallHandler extends SimpleChannelInboundHandler<HttpObject> {
    private static final Logger LOG = LoggerFactory.getLogger(CallHandler.class);

    /** A page may use this server alone, run no inline script or style, and not be framed. */
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
                    + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private final Function<Call, Reply> routes;
    private final Function<HttpRequest, Executor> workers;

    // Confined to the event loop.
    private @Nullable Inflow body;
    private @Nullable Cancellation running;

    CallHandler(Function<Call, Reply> routes, Function<HttpRequest, Executor> workers) {
        this.routes = routes;
        this.workers = workers;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        Channel channel = context.channel();
        if (message.decoderResult().isFailure() || (message instanceof HttpRequest && running != null)) {
            Reply bad = Reply.error(HttpResponseStatus.BAD_REQUEST, "malformed or pipelined request");
            refuse(channel, message instanceof HttpRequest request ? StreamLoad.asLoadersRead(request, bad) : bad);
        } else if (message instanceof HttpRequest request) {
            Inflow inflow = new Inflow(channel);
            Cancellation cancellation = new Cancellation();
            inflow.checkWith(cancellation::check);
            try {
                workers.apply(request).execute(() -> serve(channel, request, inflow, cancellation));
                body = inflow;
                running = cancellation;
            } catch (RejectedExecutionException busy) {
                refuse(
                        channel,
                        StreamLoad.asLoadersRead(
                                request,
                                Reply.error(HttpResponseStatus.SERVICE_UNAVAILABLE, "too many requests are running")));
            }
        } else if (message instanceof HttpContent content && body != null) {
            body.add(ByteString.wrap(ByteBufUtil.getBytes(content.content())));
            if (content instanceof LastHttpContent) {
                body.end();
                body = null;
            }
        }
    }

    private void refuse(Channel channel, Reply reply) {
        body = null;
        send(channel, reply, false);
    }

    private void serve(Channel channel, HttpRequest request, Inflow inflow, Cancellation cancellation) {
        AtomicBoolean waits = new AtomicBoolean(HttpUtil.is100ContinueExpected(request));
        InputStream stream = new ProxyInputStream(inflow) {
            @Override
            protected void beforeRead(int bytes) {
                if (waits.getAndSet(false)) {
                    channel.writeAndFlush(
                            new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
                }
            }
        };
        Reply reply;
        try {
            QueryStringDecoder uri = new QueryStringDecoder(request.uri());
            List<String> path = Stream.of(uri.rawPath().split("/"))
                    .skip(1)
                    .map(segment -> new QueryStringDecoder("/" + segment).path().substring(1))
                    .toList();
            reply = routes.apply(new Call(
                    request.method(),
                    request.protocolVersion(),
                    path,
                    uri,
                    request.headers(),
                    stream,
                    ((InetSocketAddress) channel.remoteAddress()).getAddress().getHostAddress(),
                    (InetSocketAddress) channel.localAddress(),
                    channel.pipeline().get(SslHandler.class) != null,
                    cancellation,
                    inflow::allowSilence));
        } catch (IllegalArgumentException malformed) {
            reply = Reply.error(HttpResponseStatus.BAD_REQUEST, "malformed request");
        } catch (RuntimeException | Error failure) {
            LOG.error("A request failed", failure);
            reply = Reply.error(
                    HttpResponseStatus.INTERNAL_SERVER_ERROR,
                    VarveException.from(failure).getMessage());
        }
        if (!waits.get()) {
            inflow.drain();
        }
        Reply answer = StreamLoad.asLoadersRead(request, reply);
        try {
            channel.eventLoop().execute(() -> {
                running = null;
                send(channel, answer, !waits.get() && HttpUtil.isKeepAlive(request));
            });
        } catch (RejectedExecutionException stopped) {
            LOG.debug("The server stopped before it could answer", stopped);
        }
    }

    /** A client that has not taken its earlier answers is dropped. */
    private static void send(Channel channel, Reply reply, boolean keepAlive) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, reply.status(), Unpooled.wrappedBuffer(reply.body()));
        response.headers()
                .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, POLICY)
                .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .set("X-Content-Type-Options", "nosniff")
                .set("Cross-Origin-Resource-Policy", "same-origin")
                .setAll(reply.headers());
        HttpUtil.setContentLength(response, response.content().readableBytes());
        HttpUtil.setKeepAlive(response, keepAlive);
        if (!channel.isWritable()) {
            channel.close();
        }
        channel.writeAndFlush(response)
                .addListener(written -> reply.sent().run())
                .addListener(keepAlive ? ChannelFutureListener.CLOSE_ON_FAILURE : ChannelFutureListener.CLOSE);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (running != null) {
            running.cancel(ErrorCode.INTERRUPTED.error("The client has gone"));
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent && running == null) {
            context.close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        LOG.debug("Closing the connection from {}", context.channel().remoteAddress(), failure);
        context.close();
    }
}
