package dev.colonnade.modeler.measure;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Setting;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Measures what only a store can compute, by loading files into one. */
public final class TrialLoad {
  private TrialLoad() {}

  /**
   * Measures the views with a SELECT whose families all have a file, in a temporary store on disk.
   *
   * @throws InvalidInputException if a file cannot be read, or a view cannot take its records
   */
  public static Map<QualifiedName, Measurement> measure(
      Model model, Map<QualifiedName, Path> files) {
    Schema fed = fedBy(files.keySet(), model.schema());
    if (fed.all(ViewSchema.class).isEmpty()) {
      return Map.of();
    }
    try {
      Path directory = Files.createTempDirectory("colonnade-measure");
      Closeable removal =
          () -> MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
      try (removal;
          Store store =
              Store.open(
                  directory.toString(), fed, StoreOptions.defaults().withRelaxedDurability())) {
        files.forEach(
            (family, file) ->
                Session.on(store)
                    .allowingFiles()
                    .execute(importOf(family, file, model), List.of()));
        try (RecordReader reader = Handles.records(store).read()) {
          return Measurements.ofComputedViews(model, Handles.records(store).catalog(), reader);
        }
      }
    } catch (IOException e) {
      throw new StoreUnavailableException(
          "cannot make a temporary store: " + Wording.reason(e),
          "make room in the directory for temporary files",
          e);
    }
  }

  /** Returns the families, the views with a SELECT that need no others, and what lies between. */
  private static Schema fedBy(Set<QualifiedName> families, Schema whole) {
    Set<QualifiedName> needed = new HashSet<>(families);
    for (ViewSchema view : Lists.reverse(whole.all(ViewSchema.class))) {
      if (needed.contains(view.name())
          || (view.computation() != null
              && families.containsAll(whole.familiesUnder(view.name())))) {
        needed.add(view.name());
        needed.addAll(view.sources());
      }
    }
    Schema fed = Schema.empty();
    for (Definition each : whole.definitions()) {
      fed = needed.contains(each.name()) ? fed.with(each) : fed;
    }
    return fed;
  }

  /** Records that collide are reported with their family; here the last one counts. */
  private static Statement importOf(QualifiedName family, Path file, Model model) {
    Place place = model.bound().placeOf(family).orElseThrow();
    Identifier duplicates = new Identifier(Name.of("duplicates"), place);
    Stream<Setting> own =
        model.bound().importInto(family).stream()
            .flatMap(copy -> copy.settings().stream())
            .filter(each -> !each.name().name().equals(duplicates.name()));
    return new Statement.Copy(
        Reference.to(family, place),
        model.bound().importInto(family).map(Statement.Copy::fields).orElse(List.of()),
        /* isImport= */ true,
        new Literal.Text(file.toAbsolutePath().toString(), place),
        Stream.concat(own, Stream.of(new Setting(duplicates, new Literal.Text("last", place))))
            .toList(),
        place);
  }
}
