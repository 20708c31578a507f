package dev.varve.frontend.job.retention;

import dev.varve.frontend.base.config.PropertyValues;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.optimizer.snapshot.CalendarUnit;
import dev.varve.optimizer.snapshot.PartitionTimes;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.statement.TtlOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads and checks the retention properties of a table. */
public final class Rules {
    public static final String CONDITION = "partition_retention_condition";
    public static final String TTL = "partition_ttl";
    static final String LIVE_NUMBER = "partition_live_number";
    static final String RETENTION_COUNT = "partition.retention_count";

    private Rules() {}

    /** Whether a name, in lower case, is a property that these rules read. */
    public static boolean reads(String name) {
        return Set.of(CONDITION, TTL, LIVE_NUMBER, RETENTION_COUNT, MergeRule.PROPERTY, HistoryTtl.PROPERTY)
                        .contains(name)
                || TtlOptions.isOne(name)
                || DynamicRule.reads(name);
    }

    /** The rules that apply. Every property is checked, also one that another overrides. */
    public static List<Rule> of(TableDefinition definition) {
        MergeRule.of(definition);
        HistoryTtl.of(definition);
        RowTtl.of(definition);
        Optional<Rule> condition = set(definition, CONDITION).map(property -> condition(property, definition));
        Optional<Rule> ttl = set(definition, TTL).map(property -> timeToLive(property, definition));
        Optional<Rule> live = count(definition, LIVE_NUMBER).map(property -> liveNumber(property, definition));
        List<Rule> rules = new ArrayList<>();
        condition.or(() -> ttl).or(() -> live).ifPresent(rules::add);
        DynamicRule.of(definition).ifPresent(rules::add);
        count(definition, RETENTION_COUNT).ifPresent(property -> {
            require(
                    definition.partitioning() instanceof Partitioning.AutoRange,
                    property,
                    "it needs automatic range partitions");
            require(
                    rules.isEmpty(),
                    property,
                    "it cannot be combined with another retention or dynamic partition rule");
            rules.add(new Rule.RetentionCount(PropertyValues.asInt(property, 1, Integer.MAX_VALUE)));
        });
        return rules;
    }

    /** Whether its partitions or rows expire. */
    public static boolean expires(TableDefinition definition) {
        return RowTtl.declared(definition).isPresent()
                || of(definition).stream()
                        .anyMatch(rule -> !(rule instanceof DynamicRule dynamic) || dynamic.dropBefore() != null);
    }

    /** Those of {@link #of} that no setting has paused. */
    static List<Rule> inForce(TableDefinition definition, Settings settings) {
        return of(definition).stream()
                .filter(rule -> !(rule instanceof DynamicRule) || settings.get(Setting.DYNAMIC_PARTITIONS_ENABLED) != 0)
                .toList();
    }

    /** The properties that are set to no effect, since one of higher rank is. */
    static List<String> overridden(TableDefinition definition) {
        return Stream.of(set(definition, CONDITION), set(definition, TTL), count(definition, LIVE_NUMBER))
                .flatMap(Optional::stream)
                .skip(1)
                .map(Property::name)
                .toList();
    }

    private static Rule condition(Property property, TableDefinition definition) {
        require(
                !(definition.partitioning() instanceof Partitioning.None
                        || definition.partitioning() instanceof Partitioning.Hashed),
                property,
                "it needs a partitioned table, of ranges or lists");
        return new Rule.Condition(property.value());
    }

    private static Rule timeToLive(Property property, TableDefinition definition) {
        require(
                PartitionTimes.of(definition).isPresent(),
                property,
                "it needs partitions by a DATE or DATETIME column, or by an expression that is a time");
        Age age = age(property);
        return new Rule.TimeToLive(age.count(), age.unit());
    }

    static Age age(Property property) {
        return Age.of(property.value())
                .filter(found -> found.count() > 0
                        && found.unit().compareTo(CalendarUnit.HOUR) >= 0
                        && found.unit() != CalendarUnit.QUARTER)
                .orElseThrow(() -> PropertyValues.invalid(
                        property, "expected a positive number and one of HOUR, DAY, WEEK, MONTH, YEAR"));
    }

    private static Rule liveNumber(Property property, TableDefinition definition) {
        require(
                definition.partitioning().isRange()
                        && definition.schema().partitionKey().size() == 1,
                property,
                "it needs range partitions on one column");
        return new Rule.LiveNumber(PropertyValues.asInt(property, 1, Integer.MAX_VALUE));
    }

    /** A property, unless it is missing or turned off with an empty value. */
    static Optional<Property> set(TableDefinition definition, String name) {
        return definition.property(name).filter(value -> !value.isBlank()).map(value -> new Property(name, value));
    }

    private static Optional<Property> count(TableDefinition definition, String name) {
        return set(definition, name)
                .filter(property -> !property.value().strip().equals("-1"));
    }

    static void require(boolean holds, Property property, String reason) {
        if (!holds) {
            throw PropertyValues.invalid(property, reason);
        }
    }
}
