package dev.varve.it;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The module rules of docs/architecture.md. */
class ArchitectureIT {
    private static final String API = "dev.varve.api..";
    private static final String NODE = "dev.varve.node..";
    private static final String OPTIMIZER = "dev.varve.optimizer..";
    private static final String FRONTEND = "dev.varve.frontend..";
    private static final String DRIVER = "dev.varve.jdbc..";
    private static final String CLIENT = "dev.varve.client..";
    private static final String CALCITE = "org.apache.calcite..";
    private static final String DUCKDB = "org.duckdb..";

    /** From the top. */
    private static final List<String> LAYERS = Stream.of(
                    "cli",
                    "server",
                    "wire",
                    "session",
                    "statement",
                    "job",
                    "external",
                    "write",
                    "read",
                    "catalog",
                    "base")
            .map(layer -> "dev.varve.frontend." + layer + "..")
            .toList();

    private static final JavaClasses CLASSES = new ClassFileImporter().importPackages("dev.varve");

    @Test
    void noPackageImportsItselfThroughOthers() {
        slices().matching("dev.varve.(**)")
                .should()
                .beFreeOfCycles()
                .check(CLASSES.that(not(resideInAPackage("dev.varve.it.."))));
    }

    @Test
    void eachLayerOfTheFrontendImportsOnlyThoseBelowIt() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            forbid(LAYERS.get(layer), LAYERS.subList(0, layer).toArray(String[]::new));
        }
        classes()
                .that()
                .resideInAPackage(FRONTEND)
                .should()
                .resideInAnyPackage(LAYERS.toArray(String[]::new))
                .check(CLASSES);
    }

    @Test
    void theMySqlProtocolKnowsNothingOfStatementsOrSnapshots() {
        forbid(
                "dev.varve.frontend.wire.mysql..",
                "dev.varve.frontend.statement..",
                "dev.varve.frontend.write..",
                "dev.varve.frontend.catalog",
                "dev.varve.optimizer.snapshot..");
    }

    @Test
    void theApiKnowsNoOtherModuleOrEngine() {
        forbid(API, NODE, OPTIMIZER, FRONTEND, DRIVER, CALCITE, DUCKDB);
    }

    @Test
    void theOptimizerKnowsOnlyTheApi() {
        forbid(OPTIMIZER, NODE, FRONTEND, DRIVER, DUCKDB);
    }

    @ParameterizedTest
    @ValueSource(strings = {API, OPTIMIZER})
    void valuesAndPlanningTouchNoFileSocketOrClock(String module) {
        noClasses()
                .that()
                .resideInAPackage(module)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(nio\\.(file|channels)\\..*|io\\.(RandomAccess)?File.*|net\\.(.*Socket.*|URL|http\\..*)|sql\\.(Connection|DriverManager)|time\\.Clock)")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage(module)
                .should()
                .callMethodWhere(DescribedPredicate.describe(
                        "it reads the clock",
                        call -> call.getTargetOwner().getPackageName().startsWith("java.")
                                && Set.of("now", "currentTimeMillis", "nanoTime")
                                        .contains(call.getName())))
                .check(CLASSES);
    }

    @Test
    void theNodeKnowsNeitherPlansNorTheCatalog() {
        forbid(NODE, OPTIMIZER, FRONTEND, DRIVER, CALCITE, "org.sqlite..", "com.zaxxer..");
    }

    @Test
    void theFrontendLeavesPlansAndFilesToTheirModules() {
        forbid(FRONTEND, CALCITE, DUCKDB, DRIVER);
    }

    @Test
    void onlyTheCommandLineKnowsHowNodesAreBuilt() {
        noClasses()
                .that()
                .resideInAPackage(FRONTEND)
                .and()
                .resideOutsideOfPackage("dev.varve.frontend.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(NODE)
                .check(CLASSES);
    }

    @Test
    void theDriverHoldsNoServerCode() {
        forbid(DRIVER, API, NODE, OPTIMIZER, FRONTEND, "io.netty..");
    }

    @Test
    void onlyTheDriversAdapterKnowsConnectorJsOwnClasses() {
        noClasses()
                .that()
                .resideInAPackage(DRIVER)
                .and()
                .resideOutsideOfPackage("dev.varve.jdbc.connector")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.mysql..")
                .check(CLASSES);
    }

    @Test
    void theTokenizerNeedsOnlyTheJdk() {
        noClasses()
                .that()
                .resideInAPackage("dev.varve.sql")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("dev.varve.sql", "java..")
                .check(CLASSES);
    }

    @Test
    void theFileCommandsHoldNoServerCode() {
        forbid(CLIENT, API, NODE, OPTIMIZER, FRONTEND, DRIVER);
    }

    @Test
    void theseTestsSeeTheProductFromOutside() {
        forbid("dev.varve.it..", API, NODE, OPTIMIZER, FRONTEND);
    }

    private static void forbid(String module, String... others) {
        noClasses()
                .that()
                .resideInAPackage(module)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(others)
                .check(CLASSES);
    }
}
