package dev.varve.frontend.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rows on their way to files, sorted by folder on the scratch disk, so that only one file is being written at a time. */
final class RowSpool {
    static final int MOST_FOLDERS = 10_000;
    private static final int HELD_BYTES = 8 << 20;

    /** The rows of one folder. */
    static final class Pile {
        private final Path file;
        private ByteArrayOutputStream held = new ByteArrayOutputStream();
        private long rows;

        private Pile(Path file) {
            this.file = file;
        }

        long rows() {
            return rows;
        }

        /** The file goes when this is closed. */
        DataInputStream open() throws IOException {
            return new DataInputStream(
                    new BufferedInputStream(Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE), 1 << 16));
        }
    }

    private final FileWork work;
    private final Map<String, Pile> piles = new TreeMap<>();
    private long held;

    RowSpool(FileWork work) {
        this.work = work;
    }

    void add(String folder, List<@Nullable String> row) throws IOException {
        Pile pile = piles.computeIfAbsent(folder, first -> new Pile(work.temporary()));
        if (piles.size() > MOST_FOLDERS) {
            throw ErrorCode.OUT_OF_RESOURCES.error("partition_by gives more than " + MOST_FOLDERS + " folders");
        }
        DataOutputStream out = new DataOutputStream(pile.held);
        for (String value : row) {
            byte[] bytes = value == null ? new byte[0] : value.getBytes(UTF_8);
            out.writeInt(value == null ? -1 : bytes.length);
            out.write(bytes);
        }
        pile.rows++;
        held += out.size();
        if (held > HELD_BYTES) {
            flush();
        }
    }

    private void flush() throws IOException {
        for (Pile pile : piles.values()) {
            if (pile.held.size() > 0) {
                Files.write(pile.file, pile.held.toByteArray(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                pile.held = new ByteArrayOutputStream();
            }
        }
        held = 0;
    }

    /** By folder. */
    Map<String, Pile> finish() throws IOException {
        flush();
        return piles;
    }

    static List<@Nullable String> read(DataInputStream in, int width) throws IOException {
        List<@Nullable String> row = new ArrayList<>(width);
        for (int i = 0; i < width; i++) {
            int length = in.readInt();
            row.add(length < 0 ? null : new String(in.readNBytes(length), UTF_8));
        }
        return row;
    }
}
