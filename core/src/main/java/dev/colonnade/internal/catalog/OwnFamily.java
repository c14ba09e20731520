package dev.colonnade.internal.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.Streams;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A stored family as a program sees it: with the program's names, order and defaults, and after its
 * fields those that it does not declare.
 */
final class OwnFamily {
  private OwnFamily() {}

  /** Returns why the stored family cannot give the program's answers, or nothing if it can. */
  static Optional<String> misfitOf(FamilyMatch match, SchemaHistory history) {
    TableChange change = match.change();
    return Streams.concat(
            Stream.ofNullable(match.reused())
                .filter(unused -> history.hasRetired(change.wanted()))
                .map(name -> "the name '" + name + "' has passed to something else"),
            change.added().stream().map(field -> "it has no field '" + field.name() + "'"),
            Stream.of("it has another primary key")
                .filter(
                    unused ->
                        !change.keepsKeys()
                            || change.old().superDepth() != change.wanted().superDepth()),
            change.changed((stored, own) -> !holds(stored.type(), own.type())).stream()
                .map(
                    own ->
                        "its field '"
                            + own.name()
                            + "' is "
                            + change.sourceOf(own).orElseThrow().type()))
        .findFirst();
  }

  private static boolean holds(FieldType stored, FieldType own) {
    return stored.includes(own) && stored.collation().equals(own.collation());
  }

  /**
   * Returns the change from a stored family to what the program sees, given one to what it
   * declares.
   */
  static TableChange of(TableChange declared) {
    FamilySchema stored = declared.old();
    FamilySchema own = declared.wanted();
    BiMap<Name, Name> sources = HashBiMap.create(declared.sources());
    List<Field> values = new ArrayList<>();
    for (Field field : own.format().fields()) {
      Field source = declared.sourceOf(field).orElseThrow();
      values.add(new Field(field.name(), source.type(), source.nullable(), field.defaultValue()));
    }
    for (Field field : declared.dropped()) {
      Name name = Name.firstFree(field.name().toString(), each -> !sources.containsKey(each));
      sources.put(name, field.name());
      values.add(field.named(name));
    }
    FamilySchema seen =
        stored
            .withFieldNames(each -> requireNonNull(sources.inverse().get(each)))
            .named(own.name());
    return new TableChange(stored, seen.withFormat(stored.format().withFields(values)), sources);
  }
}
