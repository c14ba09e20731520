package dev.colonnade.modeler.infer;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.formats.DataFile;
import dev.colonnade.formats.Needs;
import dev.colonnade.values.Name;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Infers an entity from the file of each COPY whose target is not declared. */
public final class DataEntities {
  private final Needs needs;
  private final List<FileEntity> entities = new ArrayList<>();

  private DataEntities(Reading parsed) {
    this.needs =
        parsed.statements().stream()
            .flatMap(
                each ->
                    Stream.ofNullable(
                        each instanceof SchemaStatement.CreateQuery query
                            ? query.select()
                            : each instanceof Select select ? select : null))
            .map(select -> Needs.of(select, null))
            .reduce(Needs.ALL, Needs::and);
  }

  /**
   * Returns what takes the place of each such COPY: its entity, its EXPECT, and a COPY that loads
   * it.
   *
   * @throws ScriptException if a file cannot be read, or a query names a field whose type is
   *     ambiguous
   */
  public static Map<Place, String> in(Reading parsed) {
    Set<Name> declared = new HashSet<>();
    for (Statement statement : parsed.statements()) {
      if (statement instanceof SchemaStatement.CreateFamily family) {
        declared.add(family.name().name());
      } else if (statement instanceof SchemaStatement.CreateEntity entity) {
        declared.add(entity.name().name());
      }
    }
    List<Statement.Copy> copies =
        parsed.statements().stream()
            .flatMap(each -> each instanceof Statement.Copy copy ? Stream.of(copy) : Stream.empty())
            .filter(
                copy ->
                    copy.isImport() && copy.file() != null && declared.add(copy.family().name()))
            .toList();
    return new DataEntities(parsed).open(copies);
  }

  static Path scratch() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  /** Each file stays open while those after it are read, as references are found among them all. */
  private Map<Place, String> open(List<Statement.Copy> copies) {
    if (copies.isEmpty()) {
      return declare();
    }
    Statement.Copy copy = copies.get(0);
    if (!copy.fields().isEmpty() || copy.family().keyspace() != null) {
      throw copy.family()
          .place()
          .error(
              "nothing declares '" + copy.family().name() + "'",
              "for an entity that is found from its file, write COPY name FROM 'file', with no"
                  + " keyspace or list of fields");
    }
    return DataFile.open(
        new Reference.File(requireNonNull(copy.file()), copy.settings()),
        Literals.CONSTANT,
        needs,
        DataEntities::scratch,
        data -> {
          entities.add(new FileEntity(copy, data));
          return open(copies.subList(1, copies.size()));
        });
  }

  private Map<Place, String> declare() {
    for (FileEntity entity : entities) {
      entity.findKey(
          field ->
              entities.stream()
                  .filter(other -> !other.equals(entity))
                  .flatMap(other -> other.profile.columns.stream())
                  .anyMatch(column -> References.names(column.name(), field, entity.name())));
    }
    References.findAmong(entities);
    return entities.stream()
        .collect(
            toImmutableMap(
                each -> each.copy.place(), each -> new EntityPrinter(each).print(needs.named())));
  }
}
