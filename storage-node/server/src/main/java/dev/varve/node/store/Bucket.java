package dev.varve.node.store;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.FileTransformerConfiguration;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3AsyncClientBuilder;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * The objects under a prefix, by their paths below it. The SDK finds the credentials, retries what may pass, and sends a file of more than
 * 8 MiB in parts, sized to stay within S3's 10,000. Every call blocks.
 */
final class Bucket implements AutoCloseable {
    /** With the SDK's growing pauses, this rides out about ten seconds of failures. */
    private static final int ATTEMPTS = 9;

    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);
    private static final int KEYS_PER_DELETE = 1000;
    private static final int PRECONDITION_FAILED = 412;
    private static final int RANGE_NOT_SATISFIABLE = 416;

    private final S3Address address;
    private final S3AsyncClient client;

    /** Apart, since a multipart client would also download by part number, which not every S3 can. */
    private final S3AsyncClient uploads;

    Bucket(S3Address address) {
        this(address, LONGEST_SILENCE);
    }

    Bucket(S3Address address, Duration silence) {
        this.address = address;
        try {
            client = builder(address, silence).build();
            uploads = builder(address, silence).multipartEnabled(true).build();
        } catch (SdkException failure) {
            throw ErrorCode.INVALID.error(
                    "Cannot use " + address + "; is --s3-region missing? " + failure.getMessage(), failure);
        }
    }

    private static S3AsyncClientBuilder builder(S3Address address, Duration silence) {
        return S3AsyncClient.builder()
                .httpClientBuilder(
                        NettyNioAsyncHttpClient.builder().readTimeout(silence).writeTimeout(silence))
                // Some stores refuse DeleteObjects without Content-MD5.
                .addPlugin(LegacyMd5Plugin.create())
                .endpointOverride(address.endpoint())
                .forcePathStyle(address.endpoint() != null)
                .region(address.region() == null ? null : Region.of(address.region()))
                // A circuit breaker would turn the end of a short outage into failures.
                .overrideConfiguration(calls -> calls.addExecutionInterceptor(new Silence(silence))
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(ATTEMPTS)
                                .circuitBreakerEnabled(false)
                                .build()));
    }

    void put(String path, Path file) {
        await(
                "write",
                path,
                uploads.putObject(put -> put.bucket(address.bucket()).key(key(path)), file));
    }

    /** Does nothing if there is such an object. */
    void putIfAbsent(String path, byte[] bytes) {
        await(
                "write",
                path,
                unless(
                        failure -> failure.statusCode() == PRECONDITION_FAILED,
                        client.putObject(
                                put -> put.bucket(address.bucket())
                                        .key(key(path))
                                        .ifNoneMatch("*"),
                                AsyncRequestBody.fromBytes(bytes))));
    }

    /** False if there is no such object. */
    boolean get(String path, Path file) {
        return await(
                        "read",
                        path,
                        unless(
                                NoSuchKeyException.class::isInstance,
                                client.getObject(
                                        get -> get.bucket(address.bucket()).key(key(path)),
                                        AsyncResponseTransformer.toFile(
                                                file, FileTransformerConfiguration.defaultCreateOrReplaceExisting()))))
                .isPresent();
    }

    /** Empty if there is no such object; fewer bytes than asked for at its end. */
    Optional<byte[]> read(String path, long offset, int length) {
        CompletableFuture<byte[]> bytes = unless(
                        failure -> failure.statusCode() == RANGE_NOT_SATISFIABLE,
                        client.getObject(
                                get -> get.bucket(address.bucket())
                                        .key(key(path))
                                        .range("bytes=" + offset + "-" + (offset + length - 1)),
                                AsyncResponseTransformer.toBytes()))
                .thenApply(reply -> reply.map(ResponseBytes::asByteArrayUnsafe).orElse(new byte[0]));
        return await("read", path, unless(NoSuchKeyException.class::isInstance, bytes));
    }

    /** Every object's size, through all pages. */
    Map<String, Long> sizes() {
        Map<String, Long> sizes = new ConcurrentHashMap<>();
        await(
                "list",
                "",
                client.listObjectsV2Paginator(
                                list -> list.bucket(address.bucket()).prefix(address.prefix()))
                        .contents()
                        .subscribe(object -> sizes.put(
                                object.key().substring(address.prefix().length()), object.size())));
        return sizes;
    }

    void delete(List<String> paths) {
        for (int from = 0; from < paths.size(); from += KEYS_PER_DELETE) {
            List<ObjectIdentifier> keys = paths.subList(from, Math.min(paths.size(), from + KEYS_PER_DELETE)).stream()
                    .map(path -> ObjectIdentifier.builder().key(key(path)).build())
                    .toList();
            // The request succeeds even if it deletes nothing.
            List<S3Error> errors = await(
                            "delete", paths.get(from), client.deleteObjects(request -> request.bucket(address.bucket())
                                    .delete(delete -> delete.objects(keys).quiet(true))))
                    .errors();
            if (!errors.isEmpty()) {
                throw ErrorCode.STORAGE_FAILURE.error(
                        "Cannot delete " + errors.get(0).key() + " from " + address + ": "
                                + errors.get(0).code() + ", " + errors.get(0).message());
            }
        }
    }

    private String key(String path) {
        return address.prefix() + path;
    }

    private static <T> CompletableFuture<Optional<T>> unless(
            Predicate<S3Exception> expected, CompletableFuture<T> call) {
        return call.thenApply(Optional::of)
                .exceptionallyCompose(
                        failure -> failure.getCause() instanceof S3Exception refusal && expected.test(refusal)
                                ? CompletableFuture.completedFuture(Optional.empty())
                                : CompletableFuture.failedFuture(failure));
    }

    private <T> T await(String action, String path, CompletableFuture<T> call) {
        try {
            return call.get();
        } catch (ExecutionException failure) {
            throw ErrorCode.STORAGE_FAILURE.error(
                    "Cannot " + action + " " + address + "/" + path + ": "
                            + requireNonNull(failure.getCause()).getMessage(),
                    failure);
        } catch (InterruptedException stopped) {
            call.cancel(true);
            Thread.currentThread().interrupt();
            throw ErrorCode.SHUTTING_DOWN.error("The storage node is shutting down", stopped);
        }
    }

    @Override
    public void close() {
        client.close();
        uploads.close();
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
