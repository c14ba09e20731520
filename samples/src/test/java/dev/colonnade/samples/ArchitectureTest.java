package dev.colonnade.samples;

import static com.google.common.collect.ImmutableMultiset.toImmutableMultiset;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the code to docs/architecture.md. It is here because this module sees all the others. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("dev.colonnade");

  @Test
  void theLayersOfCoreDependDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("API")
        .definedBy("dev.colonnade")
        .layer("internal")
        .definedBy(
            resideInAPackage("dev.colonnade.internal..")
                .and(resideOutsideOfPackage("..internal.text")))
        .layer("health")
        .definedBy("dev.colonnade.health..")
        .layer("engine")
        .definedBy("dev.colonnade.engine..")
        .layer("schema")
        .definedBy("dev.colonnade.schema..")
        .layer("values")
        .definedBy("dev.colonnade.values..")
        .whereLayer("API")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("internal")
        .mayOnlyBeAccessedByLayers("API")
        .whereLayer("health")
        .mayOnlyBeAccessedByLayers("API", "internal")
        .whereLayer("engine")
        .mayOnlyBeAccessedByLayers("API", "internal", "health")
        .whereLayer("schema")
        .mayOnlyBeAccessedByLayers("API", "internal", "health", "engine")
        .check(CODE);
  }

  @Test
  void noPackagesDependOnEachOther() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void noTwoClassesOfTheProductShareAName() {
    Multiset<String> names =
        CODE.stream()
            .filter(each -> each.isTopLevelClass() && !each.getName().endsWith("-info"))
            .filter(each -> !each.getPackageName().equals("dev.colonnade.samples"))
            .map(JavaClass::getSimpleName)
            .collect(toImmutableMultiset());
    assertThat(names.entrySet()).filteredOn(each -> each.getCount() > 1).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "org.rocksdb.., dev.colonnade.rocksdb..",
    "colonnade.shaded.., dev.colonnade.cassandra..",
    "org.eclipse.elk.., dev.colonnade.modeler.report..",
    "picocli.., dev.colonnade.cli..",
    "org.jline.., dev.colonnade.cli.shell..",
    "org.junit.., dev.colonnade.testkit.."
  })
  void aLibraryStaysInItsModule(String library, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage(home)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CODE);
  }
}
