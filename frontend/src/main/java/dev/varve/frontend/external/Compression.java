package dev.varve.frontend.external;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** How a whole file of text is compressed. */
public enum Compression {
    NONE("", "plain|uncompressed|none|no_compression"),
    GZIP(".gz", "gz|gzip"),
    ZSTD(".zst", "zst|zstd"),
    BZIP2(".bz2", "bz2|bzip2"),
    LZ4(".lz4", "lz4|lz4frame|lz4_frame"),
    DEFLATE(".deflate", "deflate");

    private static final int LONGEST_ZSTD_WINDOW_BITS = 27;

    private final String extension;
    private final String names;

    Compression(String extension, String names) {
        this.extension = extension;
        this.names = names;
    }

    /** Empty for a name that leaves it to the file's extension. */
    public static Optional<Compression> named(String name) {
        return name.equals("unknown") || name.equals("auto")
                ? Optional.empty()
                : Optional.of(Stream.of(values())
                        .filter(kind -> name.matches(kind.names))
                        .findFirst()
                        .orElseThrow(() -> VarveException.notSupported("the compression " + name)));
    }

    public static Compression ofFile(String path) {
        String extension = path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        if (List.of("lzo", "snappy", "xz", "zip").contains(extension)) {
            throw VarveException.notSupported("the compression " + extension + " of " + path);
        }
        return Stream.of(values())
                .filter(kind -> extension.matches(kind.names))
                .findFirst()
                .orElse(NONE);
    }

    String extension() {
        return extension;
    }

    /** Each read fails once the statement is cancelled. */
    public InputStream open(Path file, Cancellation cancellation) throws IOException {
        InputStream stored = new BufferedInputStream(Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS), 1 << 16);
        try {
            return new ProxyInputStream(decoded(stored)) {
                @Override
                protected void beforeRead(int count) {
                    cancellation.check();
                }
            };
        } catch (IOException notOfThisKind) {
            stored.close();
            throw notOfThisKind;
        }
    }

    private InputStream decoded(InputStream in) throws IOException {
        return switch (this) {
            case NONE -> in;
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(in)
                        .setDecompressConcatenated(true)
                        .get();
            case ZSTD -> new ZstdInputStreamNoFinalizer(in).setLongMax(LONGEST_ZSTD_WINDOW_BITS);
            case BZIP2 -> new BZip2CompressorInputStream(in, true);
            case LZ4 -> new FramedLZ4CompressorInputStream(in, true);
            case DEFLATE -> new InflaterInputStream(in);
        };
    }

    boolean canWrite() {
        return this == NONE || this == GZIP || this == ZSTD;
    }

    OutputStream create(Path file) throws IOException {
        OutputStream out = Files.newOutputStream(file);
        return new BufferedOutputStream(
                this == GZIP ? new GZIPOutputStream(out) : this == ZSTD ? new ZstdOutputStreamNoFinalizer(out) : out,
                1 << 16);
    }
}
