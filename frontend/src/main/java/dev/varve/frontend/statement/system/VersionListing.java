package dev.varve.frontend.statement.system;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Past;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.version.Version;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;

/** SHOW HISTORY. Who made a version is shown to those who could have watched them do it. */
final class VersionListing {
    private static final int MOST_LISTED = 10_000;

    private VersionListing() {}

    static MemoryTable of(TableName name, Request request, Catalog catalog) {
        CatalogView view = request.view();
        view.require(name, Privilege.SELECT);
        return new TableBuilder<Version>()
                .number("Version", Version::number)
                .exactTime("Time", request.planning().zone(), Version::at)
                .text("Kind", Version::change)
                .text(
                        "Account",
                        version -> view.account().equals(version.account())
                                        || view.access().has(Privilege.PROCESS)
                                ? version.account()
                                : null)
                .number("RowsAdded", Version::rowsAdded)
                .number("RowsRemoved", Version::rowsRemoved)
                .number("Bytes", Version::bytes)
                .build(new Past(catalog).of(view.table(name), MOST_LISTED).stream());
    }
}
