package dev.varve.client.read;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Fails when too many bytes are read for one record, so that no file can fill a server's heap. */
public final class Rationed extends ProxyInputStream {
    private static final int MOST_MEBIBYTES = 16;

    private long taken;

    public Rationed(InputStream in) {
        super(in);
    }

    public void nextRecord() {
        taken = 0;
    }

    @Override
    protected void afterRead(int count) throws IOException {
        taken += Math.max(0, count);
        if (taken > MOST_MEBIBYTES << 20) {
            throw new IOException(
                    "a record, or the lines that show its layout, take more than " + MOST_MEBIBYTES + " MiB");
        }
    }
}
