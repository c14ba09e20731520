package dev.colonnade.maven;

import dev.colonnade.modeler.generate.Generator;
import dev.colonnade.modeler.model.Model;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Runs {@code colonnade generate}, and has what it writes compiled. */
@Mojo(name = "generate", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
public final class GenerateMojo extends ModelMojo {
  /** The package of the classes. */
  @Parameter(required = true)
  String packageName = "";

  @Parameter(defaultValue = "${project.build.directory}/generated-sources/colonnade")
  File outputDirectory = new File("");

  /** Maven makes it. */
  public GenerateMojo() {}

  @Override
  List<String> usualFolders() {
    return List.of("src/main/resources");
  }

  @Override
  void run(Model model) throws IOException {
    Generator.write(model, packageName, outputDirectory.toPath())
        .forEach(file -> getLog().info("generated " + file));
    project.addCompileSourceRoot(outputDirectory.getPath());
  }
}
