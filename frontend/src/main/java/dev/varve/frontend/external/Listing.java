package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Collects the files that match a pattern, and refuses what cannot be read as plain files. */
final class Listing {
    private final Place place;
    private final List<ExternalFile> files = new ArrayList<>();

    Listing(Place place) {
        this.place = place;
    }

    /** For each name in a folder that is read. */
    void checkName(String name) {
        if (name.equals("_delta_log") || name.equals(".hoodie")) {
            throw ErrorCode.INVALID.error("Cannot read " + place.url() + ": only its " + name
                    + " says which of its files hold the table's rows");
        }
    }

    void add(String path, long size, Instant modified, String version) {
        if (files.size() == Place.MOST_FILES) {
            throw ErrorCode.OUT_OF_RESOURCES.error(
                    place.url() + " matches more than " + Place.MOST_FILES + " files; narrow the path");
        }
        files.add(new ExternalFile(place, path, size, modified, version));
    }

    List<ExternalFile> sorted() {
        return files.stream().sorted(Comparator.comparing(ExternalFile::path)).toList();
    }
}
