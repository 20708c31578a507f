package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.statement.Secrets;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpService;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3AsyncClient;

/**
 * How a statement's properties say to reach S3, in the spellings of StarRocks and of Doris.
 *
 * <p>A client gets the statement's own keys, or none. It is told its endpoint and region, and has no profile, so it never looks for the
 * server's credentials or asks the machine's metadata service. The SDK follows no redirect.
 */
final class S3Access {
    /** All statements share its threads and connections. It is made when S3 is first used. */
    private static final class Shared {
        static final SdkAsyncHttpClient HTTP = ServiceLoader.load(SdkAsyncHttpService.class)
                .findFirst()
                .orElseThrow()
                .createAsyncHttpClientFactory()
                .build();
    }

    private static final Pattern AMAZONS =
            Pattern.compile("s3[.-](?:dualstack\\.)?([a-z]{2}-[a-z-]+-\\d)\\.amazonaws\\.com.*");

    private final Optional<String> endpoint;
    private final Optional<String> region;
    private final Optional<String> accessKey;
    private final Optional<String> secretKey;
    private final Optional<String> token;
    private final boolean pathStyle;
    private final boolean needsTls;

    S3Access(CheckedOptions options) {
        endpoint = options.word("aws.s3.endpoint", "s3.endpoint", "aws_endpoint", "fs.s3a.endpoint");
        region = options.word("aws.s3.region", "s3.region", "aws_region");
        accessKey =
                key(options, "aws.s3.access_key", "s3.access_key", "aws_access_key", "access_key", "fs.s3a.access.key");
        secretKey =
                key(options, "aws.s3.secret_key", "s3.secret_key", "aws_secret_key", "secret_key", "fs.s3a.secret.key");
        token = key(options, "aws.s3.session_token", "s3.session_token", "aws_token");
        pathStyle =
                options.flag(false, "aws.s3.enable_path_style_access", "use_path_style", "fs.s3a.path.style.access");
        needsTls = options.flag(false, "aws.s3.enable_ssl");
        options.skip(
                "provider",
                "force_parsing_by_standard_uri",
                "s3.connection.maximum",
                "s3.connection.timeout",
                "s3.connection.request.timeout");
        if (options.flag(false, "aws.s3.use_instance_profile")
                || options.flag(false, "aws.s3.use_aws_sdk_default_behavior")
                || options.take("aws.s3.iam_role_arn", "s3.role_arn").isPresent()) {
            throw VarveException.notSupported(
                    "the server's own credentials or role in a statement; give an access key and a secret key");
        } else if (accessKey.isPresent() != secretKey.isPresent() || (token.isPresent() && accessKey.isEmpty())) {
            throw ErrorCode.INVALID.error("Give both an access key and a secret key, or neither for a public bucket");
        } else if (!region.orElse("any").matches("[a-z0-9-]{1,63}")) {
            throw ErrorCode.INVALID.error("A region is a name such as eu-west-1");
        }
    }

    private static Optional<String> key(CheckedOptions options, String... names) {
        return options.take(names).filter(given -> !given.value().isBlank()).map(given -> {
            if (!given.value().matches("[!-~]+") || given.value().equals(Secrets.HIDDEN)) {
                throw ErrorCode.INVALID.error("The value of '" + given.name()
                        + "' is no key: it is hidden, or has a space or a character outside ASCII");
            }
            return given.value();
        });
    }

    /** For a path that names none. It may lack a scheme. */
    String endpoint() {
        return endpoint.orElseGet(() -> "https://s3." + region.orElse("us-east-1") + ".amazonaws.com")
                .replaceFirst("/$", "");
    }

    /** Whether an address that the statement gives is one that the operator lists. */
    boolean names(String address, URI listed) {
        String scheme = listed.getScheme();
        String usualPort = scheme.equals("https") ? ":443$" : ":80$";
        String given = address.toLowerCase(Locale.ROOT)
                .replaceFirst("^" + scheme + "://", "")
                .replaceFirst(usualPort, "");
        return given.equalsIgnoreCase(listed.getRawAuthority().replaceFirst(usualPort, ""))
                && (!needsTls || scheme.equals("https"));
    }

    S3AsyncClient client(URI listed, boolean bucketInPath, boolean uploads) {
        String host = listed.getRawAuthority();
        Matcher amazons = AMAZONS.matcher(host);
        return S3AsyncClient.builder()
                .httpClient(Shared.HTTP)
                .defaultsMode(DefaultsMode.LEGACY)
                .overrideConfiguration(calls ->
                        calls.defaultProfileFile(ProfileFile.aggregator().build()))
                .credentialsProvider(credentials())
                .endpointOverride(URI.create(listed.getScheme() + "://" + host))
                .region(Region.of(region.orElse(amazons.matches() ? amazons.group(1) : "us-east-1")))
                .forcePathStyle(pathStyle || bucketInPath || !host.contains("."))
                .dualstackEnabled(false)
                .fipsEnabled(false)
                .disableS3ExpressSessionAuth(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .multipartEnabled(uploads)
                .build();
    }

    private AwsCredentialsProvider credentials() {
        if (accessKey.isEmpty()) {
            return AnonymousCredentialsProvider.create();
        }
        return StaticCredentialsProvider.create(
                token.isPresent()
                        ? AwsSessionCredentials.create(accessKey.get(), secretKey.orElseThrow(), token.get())
                        : AwsBasicCredentials.create(accessKey.get(), secretKey.orElseThrow()));
    }

    /** A message of the other side's, which may repeat what it was sent. */
    String scrubbed(String message) {
        return Stream.of(token, secretKey, accessKey)
                        .flatMap(Optional::stream)
                        .reduce(message, (text, key) -> text.replace(key, Secrets.HIDDEN))
                + (accessKey.isEmpty() ? " (the statement gives no keys)" : "");
    }
}
