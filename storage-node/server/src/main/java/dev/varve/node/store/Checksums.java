package dev.varve.node.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.varve.api.ErrorCode;
import dev.varve.api.table.Rowset;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * The CRC-32C of files. A file is read once in the life of the process, and again only if its size or time changes, so a
 * query pays one {@code stat} for each file. Decay that changes neither is found after the next restart.
 */
final class Checksums {
    private static final int MOST_FILES = 500_000;
    private static final int READ_BYTES = 1 << 16;

    private record Version(Path file, long size, FileTime modified) {}

    private final Cache<Version, Long> known =
            Caffeine.newBuilder().maximumSize(MOST_FILES).build();

    long of(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        Version version = new Version(file, attributes.size(), attributes.lastModifiedTime());
        Long checksum = known.getIfPresent(version);
        if (checksum == null) {
            checksum = read(file);
            known.put(version, checksum);
        }
        return checksum;
    }

    static long read(Path file) throws IOException {
        try (CheckedInputStream bytes =
                new CheckedInputStream(new BufferedInputStream(Files.newInputStream(file), READ_BYTES), new CRC32C())) {
            bytes.transferTo(OutputStream.nullOutputStream());
            return bytes.getChecksum().getValue();
        }
    }

    /** The same content, which fails at its end unless it has the file's checksum. {@code source} names it in that error. */
    static Disk.Content checked(Disk.Content content, Rowset.Parquet file, String source) {
        return out -> {
            CheckedOutputStream checked = new CheckedOutputStream(out, new CRC32C());
            content.writeTo(checked);
            if (checked.getChecksum().getValue() != file.checksum()) {
                throw ErrorCode.DAMAGED_FILE.error(source + " has a wrong checksum");
            }
        };
    }
}
