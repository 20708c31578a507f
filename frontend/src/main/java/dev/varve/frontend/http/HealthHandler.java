package dev.varve.frontend.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers {@code /health}, and 404 for anything else. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from how the closing of a channel ends.
final class HealthHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(HealthHandler.class);

    private final BooleanSupplier healthy;

    HealthHandler(BooleanSupplier healthy) {
        this.healthy = healthy;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        context.writeAndFlush(answer(request)).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    /** A client that sends requests and reads no answers is not read from either. */
    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        context.channel().config().setAutoRead(context.channel().isWritable());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        LOG.debug("Closing the connection from {}", context.channel().remoteAddress(), failure);
        context.close();
    }

    private FullHttpResponse answer(FullHttpRequest request) {
        if (request.decoderResult().isFailure()) {
            FullHttpResponse response = json(HttpResponseStatus.BAD_REQUEST, "{\"error\":\"malformed request\"}");
            HttpUtil.setKeepAlive(response, false);
            return response;
        }
        boolean reads =
                request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
        if (!reads || !new QueryStringDecoder(request.uri()).rawPath().equals("/health")) {
            return json(HttpResponseStatus.NOT_FOUND, "{\"error\":\"not found\"}");
        }
        return healthy.getAsBoolean()
                ? json(HttpResponseStatus.OK, "{\"status\":\"ok\"}")
                : json(HttpResponseStatus.SERVICE_UNAVAILABLE, "{\"status\":\"unavailable\"}");
    }

    private static FullHttpResponse json(HttpResponseStatus status, String body) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(body + "\n", UTF_8));
        response.headers().set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON);
        HttpUtil.setContentLength(response, response.content().readableBytes());
        return response;
    }
}
