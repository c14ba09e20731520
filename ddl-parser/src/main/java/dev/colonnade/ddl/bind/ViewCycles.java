package dev.colonnade.ddl.bind;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Explains a cycle of views. None can be made, since a view needs its sources first; but "nothing
 * is named b" would not say what is wrong.
 */
public final class ViewCycles {
  /** The views since names last changed their meaning, and what each reads. */
  private final Map<String, List<Reference>> sources = new HashMap<>();

  private ViewCycles() {}

  /** Throws {@link ScriptException} if views of these statements read each other. */
  public static void check(List<? extends Statement> statements) {
    ViewCycles views = new ViewCycles();
    for (Statement statement : statements) {
      if (statement instanceof SchemaStatement.CreateComputedView create) {
        views.add(create.name(), create.select().tables());
      } else if (statement instanceof SchemaStatement.CreateView create
          && !create.name().name().equals(create.family().name())) {
        views.add(create.name(), List.of(create.family()));
      } else if (statement instanceof SchemaStatement.Use
          || statement instanceof SchemaStatement.CreateKeyspace
          || statement instanceof SchemaStatement.AlterFamily
          || statement instanceof SchemaStatement.Drop
          || statement instanceof SchemaStatement.DropKeyspace) {
        views.sources.clear();
      }
    }
  }

  private void add(Reference view, List<Reference> read) {
    if (sources.putIfAbsent(keyOf(view), read) != null) {
      return;
    }
    Set<String> seen = new HashSet<>();
    for (Reference source : read) {
      List<Reference> path = pathTo(view, source, seen);
      if (path != null) {
        throw source
            .place()
            .error(
                "views cannot form a cycle: '"
                    + view.name()
                    + "' reads "
                    + path.stream()
                        .map(each -> "'" + each.name() + "'")
                        .collect(joining(", which reads ")),
                "a view reads families, and views that come before it");
      }
    }
  }

  private @Nullable List<Reference> pathTo(Reference view, Reference from, Set<String> seen) {
    if (keyOf(from).equals(keyOf(view))) {
      return List.of(from);
    } else if (seen.add(keyOf(from))) {
      for (Reference next : sources.getOrDefault(keyOf(from), List.of())) {
        List<Reference> rest = pathTo(view, next, seen);
        if (rest != null) {
          return ImmutableList.<Reference>builder().add(from).addAll(rest).build();
        }
      }
    }
    return null;
  }

  private static String keyOf(Reference name) {
    return (name.keyspace() == null ? "" : name.keyspace().folded()) + "\0" + name.name().folded();
  }
}
