package dev.colonnade.maven;

import com.google.common.collect.Iterables;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.model.Model;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Fails the build if {@code colonnade check} finds an error. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.PROCESS_SOURCES, threadSafe = true)
public final class CheckMojo extends ModelMojo {
  /** Whether a warning, or a statement that is not judged, fails it too. */
  @Parameter(property = "colonnade.strict", defaultValue = "false")
  boolean strict;

  /** Maven makes it. */
  public CheckMojo() {}

  @Override
  List<String> usualFolders() {
    return List.of("src/main/resources", "src/main/java");
  }

  @Override
  void run(Model model) throws MojoFailureException {
    Review review = Review.of(model);
    int faults = 0;
    for (Finding finding : Iterables.concat(review.findings(), review.unjudged())) {
      if (strict || finding.isError()) {
        getLog().error(finding.describeIn(model));
        faults++;
      } else {
        getLog().warn(finding.describeIn(model));
      }
    }
    if (faults > 0) {
      throw new MojoFailureException(
          "the check has "
              + faults
              + (faults == 1 ? " finding that fails" : " findings that fail")
              + " the build");
    }
  }
}
