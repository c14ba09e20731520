package dev.colonnade.ddl.dialect;

import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A CQL materialized view.
 *
 * @param from the name of {@code table}, with its keyspace
 * @param selected the columns after SELECT, or null for all
 */
record ForeignView(
    Reference name,
    boolean ifNotExists,
    Reference from,
    ForeignTable table,
    PrimaryKey key,
    @Nullable List<ForeignColumn> selected)
    implements ForeignDefinition {

  boolean names(ForeignColumn column) {
    return key.columns().contains(column) || (selected != null && selected.contains(column));
  }

  void detach() {
    table.views.remove(this);
  }

  @Override
  public SchemaStatement create(QualifiedName qualified, Approximations approximations) {
    Set<ForeignColumn> keyed = new HashSet<>(key.columns());
    List<Name> copied =
        selected == null
            ? null
            : selected.stream()
                .filter(column -> !keyed.contains(column))
                .map(column -> column.name.name())
                .toList();
    ViewSchema view =
        new ViewSchema(
            qualified,
            new QualifiedName(requireNonNull(from.keyspace()), from.name()),
            parts(key.partition()),
            null,
            parts(key.clustering()),
            0,
            copied);
    return new SchemaStatement.CreateView(
        Reference.to(qualified, name.place()), ifNotExists, from, view, List.of(), name.place());
  }

  private List<ViewSchema.Part> parts(List<ForeignColumn> columns) {
    return columns.stream()
        .map(column -> new ViewSchema.Part(column.name.name(), key.directionOf(column)))
        .toList();
  }
}
