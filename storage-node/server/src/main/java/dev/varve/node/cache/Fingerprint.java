package dev.varve.node.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.query.Fragment;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Names a result by all that decides it: SQL, the definitions of tables, and the ids of rowsets, which never change and are never
 * used twice. So no commit has to invalidate anything. Each text and list goes in behind its length, and the digest is SHA-256, so
 * no query can be made to collide with another.
 */
public record Fingerprint(ByteString digest) {
    public static Fingerprint of(Fragment fragment) {
        return new Digest().fragment(fragment).finish();
    }

    /** All of a partial result but the piece that it is computed from. */
    public static Fingerprint of(Fragment.Pieces pieces) {
        Fragment part = pieces.part().with(pieces.divided(), pieces.scan().over(List.of()));
        return new Digest().text("part " + pieces.divided()).fragment(part).finish();
    }

    private static final class Digest {
        private final MessageDigest sha;

        Digest() {
            try {
                sha = MessageDigest.getInstance("SHA-256");
            } catch (NoSuchAlgorithmException impossible) {
                throw new IllegalStateException(impossible);
            }
        }

        Digest fragment(Fragment fragment) {
            return text(fragment.sql()).text(fragment.outputTypes().toString()).each(fragment.inputs(), this::input);
        }

        private void input(Fragment.Input input) {
            text(input.getClass().getName()).text(input.name());
            if (input instanceof Fragment.TableScan scan) {
                text(scan.schema().toString()).text(scan.columnIds().toString()).each(scan.slices(), this::slice);
            } else if (input instanceof Fragment.ConstantRows given) {
                text(given.types().toString()).rows(given.rows());
            } else if (input instanceof Fragment.Gather gather) {
                each(gather.shares(), share -> fragment(share.fragment()));
            } else {
                Fragment.Pieces pieces = (Fragment.Pieces) input;
                fragment(pieces.part()).rows(pieces.known());
            }
        }

        private void slice(Fragment.Slice slice) {
            text(slice.filter().sql()).each(slice.partitions(), rowsets -> each(rowsets, rowset -> text(rowset.id())));
        }

        private void rows(List<List<Value>> rows) {
            each(rows, row -> each(row, value -> text(value.toString())));
        }

        private <T> Digest each(List<T> items, Consumer<T> add) {
            length(items.size());
            items.forEach(add);
            return this;
        }

        Digest text(String text) {
            byte[] bytes = text.getBytes(UTF_8);
            length(bytes.length);
            sha.update(bytes);
            return this;
        }

        private void length(int length) {
            sha.update(ByteBuffer.allocate(Integer.BYTES).putInt(length).array());
        }

        Fingerprint finish() {
            return new Fingerprint(ByteString.wrap(sha.digest()));
        }
    }
}
