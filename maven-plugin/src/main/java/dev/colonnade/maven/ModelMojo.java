package dev.colonnade.maven;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.modeler.model.ModelFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** A goal that reads schema files. */
abstract class ModelMojo extends AbstractMojo {
  /**
   * Schema files, folders of migrations and Java sources, in order. By default it is
   * src/main/resources, and for check src/main/java too.
   */
  @Parameter List<File> files = new ArrayList<>();

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  MavenProject project = new MavenProject();

  /** Returns the folders that are read if no files are given. */
  abstract List<String> usualFolders();

  abstract void run(Model model) throws IOException, MojoFailureException;

  @Override
  public final void execute() throws MojoFailureException {
    List<File> read =
        files.isEmpty()
            ? usualFolders().stream()
                .map(each -> new File(project.getBasedir(), each))
                .filter(each -> ModelFiles.hasAny(each.toPath()))
                .toList()
            : files;
    if (read.isEmpty()) {
      throw new MojoFailureException(
          "there is nothing to read in "
              + String.join(" or ", usualFolders())
              + ": name the schema in <files>");
    }
    try {
      run(Model.read(read.stream().map(File::toPath).toArray(Path[]::new)));
    } catch (InvalidInputException e) {
      throw new MojoFailureException(e.getMessage(), e);
    } catch (IOException e) {
      throw new MojoFailureException(e.toString(), e);
    }
  }
}
