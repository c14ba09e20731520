package dev.colonnade.samples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the code to docs/architecture.md. It is here because this module sees all the others. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.colonnade");

  @Test
  void theLayersOfCoreDependDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("API")
        .definedBy("dev.colonnade")
        .layer("records")
        .definedBy("dev.colonnade.records..")
        .layer("engine")
        .definedBy("dev.colonnade.engine..")
        .layer("schema")
        .definedBy("dev.colonnade.schema..")
        .layer("values")
        .definedBy("dev.colonnade.values..")
        .whereLayer("API")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("records")
        .mayOnlyBeAccessedByLayers("API")
        .whereLayer("engine")
        .mayOnlyBeAccessedByLayers("API", "records")
        .whereLayer("schema")
        .mayOnlyBeAccessedByLayers("API", "records", "engine")
        .check(CODE);
  }

  @Test
  void noTopLevelPackagesDependOnEachOther() {
    slices().matching("dev.colonnade.(*)..").should().beFreeOfCycles().check(CODE);
  }

  @ParameterizedTest
  @CsvSource({
    "org.rocksdb.., dev.colonnade.rocksdb..",
    "com.datastax.., dev.colonnade.cassandra..",
    "org.antlr.., dev.colonnade.ddl..",
    "picocli.., dev.colonnade.cli..",
    "org.jline.., dev.colonnade.cli..",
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

  @Test
  void theSamplesNeedOnlyWhatTheManualOffers() {
    noClasses()
        .that()
        .resideInAPackage("dev.colonnade.samples")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.colonnade.records..", "dev.colonnade.engine..", "dev.colonnade.query.plan..")
        .check(CODE);
  }
}
