package dev.varve.frontend.read;

import dev.varve.api.ErrorCode;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Rowset;
import dev.varve.frontend.catalog.account.Allowance;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.SparkPlan;
import dev.varve.optimizer.statement.Limit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses a query, before it reads anything, if the files that pruning has left are larger than its account may scan. */
public record ScanLimit(Allowance allowance) {
    public QueryPlan checked(QueryPlan plan, List<Integer> nodes) {
        if (!allowance.has(Limit.MAX_SCAN_BYTES)) {
            return plan;
        } else if (plan instanceof QueryPlan.OnNode onNode) {
            check(onNode.fragment());
        } else if (plan instanceof QueryPlan.Gathering gathering) {
            check(gathering.fragment().apply(nodes));
        } else if (plan instanceof QueryPlan.Divided divided) {
            check(divided.shares().apply(1).stream().flatMap(ScanLimit::rowsets));
        }
        return plan;
    }

    public void check(Fragment fragment) {
        check(rowsets(fragment));
    }

    void check(SparkPlan plan) {
        check(plan.parts().stream()
                .flatMap(part -> part.reads().stream())
                .flatMap(read -> read.partitions().stream())
                .flatMap(List::stream));
    }

    /** A file counts once, however many scans or nodes read it. */
    private void check(Stream<Rowset> read) {
        if (allowance.has(Limit.MAX_SCAN_BYTES)) {
            Set<String> seen = new HashSet<>();
            long bytes = read.filter(rowset -> seen.add(rowset.id()))
                    .mapToLong(Rowset::bytes)
                    .sum();
            if (!allowance.allows(Limit.MAX_SCAN_BYTES, bytes)) {
                throw ErrorCode.ACCOUNT_LIMIT_REACHED.error(allowance.describeExcess(Limit.MAX_SCAN_BYTES)
                        + ": the query would scan " + bytes + " bytes; filter it by the partition column");
            }
        }
    }

    private static Stream<Rowset> rowsets(Fragment fragment) {
        return fragment.inputs().stream().flatMap(input -> {
            if (input instanceof Fragment.TableScan scan) {
                // Rows that are found by a unique key are not scanned.
                return scan.keys() != null && scan.keys().unique()
                        ? Stream.empty()
                        : scan.slices().stream().flatMap(Fragment.Slice::rowsets);
            } else if (input instanceof Fragment.Gather gather) {
                return gather.shares().stream().flatMap(share -> rowsets(share.fragment()));
            }
            return input instanceof Fragment.Pieces pieces ? rowsets(pieces.part()) : Stream.empty();
        });
    }
}
