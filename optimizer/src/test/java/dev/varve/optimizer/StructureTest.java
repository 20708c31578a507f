package dev.varve.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.optimizer.rex.Rex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StructureTest {
    private static final Path SOURCES = Path.of("../optimizer/src/main/java/dev/varve/optimizer");

    private static List<Path> filesWith(String regex, String... allowedPackages) throws IOException {
        Pattern pattern = Pattern.compile(regex);
        List<Path> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(SOURCES)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Stream.of(allowedPackages).noneMatch(name -> file.startsWith(SOURCES.resolve(name)))
                        && pattern.matcher(Files.readString(file)).find()) {
                    found.add(file);
                }
            }
        }
        return found;
    }

    @Test
    void onlyDeclarationsAndTheRendererWriteTheEnginesSql() throws IOException {
        String writesSql =
                "Rex\\.(call|strict|rising|random|over)\\(|new (Aggregator|Template)\\(|Template\\.(of|same|standard)\\(|new Fragment\\(\\s*\"";
        assertThat(filesWith(writesSql)).isNotEmpty();
        assertThat(filesWith(writesSql, "function", "rex", "render")).isEmpty();
    }

    @Test
    void anAggregatesNameIsOnlyShown() throws IOException {
        assertThat(filesWith("getAggregation\\(\\)\\s*\\.getName"))
                .extracting(file -> file.getFileName().toString())
                .containsExactlyInAnyOrder("Explanation.java", "SparkDialect.java");
    }

    @Test
    void typesThatDifferAreNeverTakenForOne() {
        List<DataType> types = List.of(
                DataType.TEXT,
                DataType.TEXT.with(Collation.UTF8MB4_BIN),
                DataType.TEXT.with(new Flavor.Enumerated(List.of("a, b"))),
                DataType.TEXT.with(new Flavor.Enumerated(List.of("a", "b"))),
                DataType.BIGINT,
                DataType.BIGINT.asUnsigned(),
                DataType.BIGINT.asUnsigned().with(new Flavor.Bits(3)),
                DataType.BIGINT.asUnsigned().with(new Flavor.Bits(4)),
                DataType.TEXT.with(new Flavor.Subset(List.of("a", "b"))),
                DataType.TEXT.with(new Flavor.Subset(List.of("b", "a"))),
                DataType.BIGINT.with(new Flavor.ZeroFilled(3)),
                DataType.BIGINT.with(new Flavor.ZeroFilled(4)),
                DataType.decimal(11, 1).with(new Flavor.FixedReal(true)),
                DataType.decimal(11, 1).with(new Flavor.FixedReal(false)),
                DataType.decimal(11, 1),
                DataType.decimal(1, 1),
                DataType.decimal(11, 11),
                DataType.datetime(6),
                DataType.LOOSE_DATETIME);
        assertThat(types.stream().map(Rex::relType).toList())
                .extracting(type -> Rex.type(type))
                .isEqualTo(types);
        assertThat(DataType.class.getRecordComponents())
                .as("the components that MySqlType spells")
                .hasSize(8);
        assertThat(Flavor.class.getPermittedSubclasses())
                .as("the flavors that MySqlType spells")
                .hasSize(10);
    }
}
