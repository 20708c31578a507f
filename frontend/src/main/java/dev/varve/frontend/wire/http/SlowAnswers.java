package dev.varve.frontend.wire.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a proxy from giving up on a slow answer, as nginx does after a minute of silence. A request that names a number of milliseconds
 * in {@code Varve-Heartbeat} and takes longer gets the status 200, a space at each such interval, and then the JSON of its answer. The
 * end of the connection ends that.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A connection that fails is closed.
final class SlowAnswers extends ChannelDuplexHandler {
    // Confined to the event loop.
    private long millis;
    private @Nullable Future<?> beats;
    private boolean begun;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest request) {
            stop();
            String asked = request.headers().get("Varve-Heartbeat", "");
            millis = asked.matches("[1-9]\\d{2,5}") ? Long.parseLong(asked) : 0;
        } else if (message instanceof LastHttpContent && millis > 0) {
            beats = context.executor()
                    .scheduleWithFixedDelay(() -> beat(context), millis, millis, TimeUnit.MILLISECONDS);
        }
        context.fireChannelRead(message);
    }

    private void beat(ChannelHandlerContext context) {
        if (!begun) {
            begun = true;
            HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
            head.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                    .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                    .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
            context.write(head);
        }
        context.writeAndFlush(new DefaultHttpContent(Unpooled.wrappedBuffer(new byte[] {' '})));
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof FullHttpResponse answer && !answer.status().equals(HttpResponseStatus.CONTINUE)) {
            stop();
            if (begun) {
                context.write(new DefaultLastHttpContent(answer.content()), promise)
                        .addListener(ChannelFutureListener.CLOSE);
                return;
            }
        }
        context.write(message, promise);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        stop();
        context.fireChannelInactive();
    }

    private void stop() {
        millis = 0;
        if (beats != null) {
            beats.cancel(false);
            beats = null;
        }
    }
}
