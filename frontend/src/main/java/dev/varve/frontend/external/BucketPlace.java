package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.client.Failure;
import dev.varve.frontend.base.Cancellation;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.core.FileTransformerConfiguration;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Objects in S3. Requests go to the address as the operator wrote it, never to the statement's own text. */
final class BucketPlace implements Place {
    private static final Pattern URL = Pattern.compile("(?is)([a-z0-9]+)://([^/]*)/?(.*)");
    private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]");
    private static final int PRECONDITION_FAILED = 412;

    private final S3Access access;
    private final URI endpoint;
    private final String bucket;
    private final String pattern;
    private final boolean bucketInPath;
    private final Glob glob;
    private final String store;
    private final Cancellation cancellation;
    private final Map<Boolean, S3AsyncClient> clients = new HashMap<>();

    /** {@code store} is the start of the URLs of the server's own files. */
    BucketPlace(String url, S3Access access, List<URI> listed, String store, Cancellation cancellation) {
        this.access = access;
        this.store = store;
        this.cancellation = cancellation;
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new IllegalArgumentException("not a URL");
        }
        boolean overHttp = parts.group(1).toLowerCase(Locale.ROOT).startsWith("http");
        String written = parts.group(1) + "://" + parts.group(2);
        bucketInPath = overHttp && listed.stream().anyMatch(each -> access.names(written, each));
        String[] inHost = parts.group(2).split("\\.", 2);
        String[] inPath = parts.group(3).split("/", 2);
        String address = !overHttp
                ? access.endpoint()
                : bucketInPath ? written : parts.group(1) + "://" + inHost[inHost.length - 1];
        bucket = !overHttp ? parts.group(2) : bucketInPath ? inPath[0] : inHost[0];
        pattern = !bucketInPath ? parts.group(3) : inPath.length > 1 ? inPath[1] : "";
        glob = Glob.of(pattern);
        String reached = "/" + bucket + "/" + Glob.literalStart(pattern);
        endpoint = listed.stream()
                .filter(each -> access.names(address, each))
                .filter(each -> reached.startsWith(each.getPath().replaceFirst("/?$", "/")))
                .findFirst()
                .orElseThrow(() -> ErrorCode.OPTION_PREVENTS.error((overHttp ? url : url + " at " + address)
                        + " is not at an address that the server's --external-endpoints lists"));
        if (!BUCKET.matcher(bucket).matches()) {
            throw ErrorCode.INVALID.error("'" + bucket + "' is not the name of a bucket");
        }
        checked(Glob.literalStart(pattern));
    }

    /** Some servers read a key as a path, in which dots and doubled slashes lead elsewhere. */
    private String checked(String key) {
        if (key.startsWith("/")
                || key.contains("//")
                || Stream.of(key.split("[/\\\\]", -1)).anyMatch(".."::equals)) {
            throw ErrorCode.INVALID.error(url(key) + " has an empty name or '..' in its path");
        } else if (!store.isEmpty() && url(key + "/").startsWith(store)) {
            throw ErrorCode.OPTION_PREVENTS.error(
                    url(key) + " is in the server's own store, which no statement may reach");
        }
        return key;
    }

    private S3AsyncClient client(boolean uploads) {
        return clients.computeIfAbsent(uploads, first -> {
            S3AsyncClient client = access.client(endpoint, bucketInPath, uploads);
            cancellation.atEnd(client::close);
            return client;
        });
    }

    @Override
    public String url() {
        return url(pattern);
    }

    @Override
    public String url(String path) {
        return "s3://" + bucket + "/" + path;
    }

    @Override
    public List<ExternalFile> list() {
        Listing listing = new Listing(this);
        String start = Glob.literalStart(pattern);
        boolean mayBeOne = start.equals(pattern) && !start.isEmpty() && !start.endsWith("/");
        // One object can be read without the right to list its bucket.
        Optional<HeadObjectResponse> one = !mayBeOne
                ? Optional.empty()
                : await(
                        "read",
                        start,
                        client(false)
                                .headObject(head -> head.bucket(bucket).key(start))
                                .handle((found, absent) -> Optional.ofNullable(found)));
        if (one.filter(found -> found.contentLength() != null && found.contentLength() > 0)
                .isPresent()) {
            listing.add(
                    start,
                    one.get().contentLength(),
                    one.get().lastModified(),
                    one.get().eTag());
            return listing.sorted();
        }
        String token = null;
        do {
            ListObjectsV2Request request = ListObjectsV2Request.builder()
                    .bucket(bucket)
                    .prefix(start)
                    .continuationToken(token)
                    .build();
            ListObjectsV2Response page = await("list", pattern, client(false).listObjectsV2(request));
            page.contents().stream()
                    .filter(object -> object.key().startsWith(start))
                    .forEach(object -> consider(object, listing));
            token = page.nextContinuationToken();
        } while (token != null && !token.isEmpty());
        return listing.sorted();
    }

    private void consider(S3Object object, Listing listing) {
        Glob rest = glob;
        for (String name : object.key().split("/", -1)) {
            if (!rest.goesOn()) {
                return;
            }
            listing.checkName(name);
            rest = rest.below(name);
        }
        if (rest.isMatch() && !object.key().endsWith("/")) {
            listing.add(checked(object.key()), object.size(), object.lastModified(), object.eTag());
        }
    }

    @Override
    public Path fetch(ExternalFile file, Path copy) {
        await(
                "read",
                file.path(),
                client(false)
                        .getObject(
                                get -> get.bucket(bucket).key(file.path()).ifMatch(file.version()),
                                AsyncResponseTransformer.toFile(
                                        copy, FileTransformerConfiguration.defaultCreateOrReplaceExisting())));

        return copy;
    }

    /** The copy was made on the condition that the object had not changed. */
    @Override
    public void confirm(ExternalFile file) {}

    @Override
    public void put(String ending, Path bytes) {
        String key = checked(pattern + ending);
        await("write", key, client(true).putObject(put -> put.bucket(bucket).key(key), bytes));
    }

    @Override
    public void remove(String ending) {
        String key = checked(pattern + ending);
        await(
                "delete",
                key,
                client(false).deleteObject(delete -> delete.bucket(bucket).key(key)),
                new Cancellation());
    }

    private <T> T await(String action, String key, CompletableFuture<T> call) {
        return await(action, key, call, cancellation);
    }

    /** The SDK's exception is left out, since it may quote a key. */
    @SuppressWarnings("UnusedException")
    private <T> T await(String action, String key, CompletableFuture<T> call, Cancellation stop) {
        try {
            CompletableFuture.anyOf(call, stop.signal().toCompletableFuture()).join();
            return call.join();
        } catch (CompletionException failure) {
            call.cancel(true);
            stop.check();
            String reason =
                    failure.getCause() instanceof S3Exception refusal ? refusal(refusal) : Failure.rootCause(failure);
            throw ErrorCode.STORAGE_FAILURE.error("Cannot " + action + " " + url(key) + ": " + access.scrubbed(reason));
        }
    }

    private static String refusal(S3Exception refusal) {
        if (refusal.statusCode() == PRECONDITION_FAILED) {
            return "it changed while it was read; run the statement again";
        } else if (refusal.statusCode() / 100 == 3) {
            return "S3 redirects the request, and Varve follows no redirect; check the region and the endpoint";
        }
        return "S3 answers " + refusal.statusCode()
                + Stream.ofNullable(refusal.awsErrorDetails())
                        .flatMap(details -> Stream.of(details.errorCode(), details.errorMessage()))
                        .filter(Objects::nonNull)
                        .map(part -> ", " + part)
                        .collect(Collectors.joining());
    }

    @Override
    public boolean isFolder() {
        return pattern.isEmpty();
    }
}
