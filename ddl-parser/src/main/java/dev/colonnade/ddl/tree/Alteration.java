package dev.colonnade.ddl.tree;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an ALTER does to a family. */
public sealed interface Alteration {
  /**
   * Returns the family afterwards, under its old name.
   *
   * @throws InvalidInputException if it makes no sense there
   */
  FamilySchema of(FamilySchema family);

  /** Returns the new name of each field of a family that gets one. */
  default Map<Name, Name> renamesIn(FamilySchema family) {
    return Map.of();
  }

  /** ADD, at the end of VALUE. */
  record Add(Field field) implements Alteration {
    @Override
    public FamilySchema of(FamilySchema family) {
      return withValues(family, Stream.concat(family.format().fields().stream(), Stream.of(field)));
    }
  }

  /** ALTER, which declares a field anew. */
  record Redeclare(Field field, Direction direction, Place place) implements Alteration {
    @Override
    public FamilySchema of(FamilySchema family) {
      boolean isKey = place.check(() -> family.indexOf(field.name())) < family.identity().size();
      if (isKey ? field.isOptional() : direction == Direction.DESC) {
        throw place.error(
            isKey
                ? "a field of a key or a column name is always required"
                : "a VALUE field is not sorted",
            "to move a field into the key or out of it, write AS and the whole definition");
      }
      UnaryOperator<KeyField> part =
          each ->
              each.name().equals(field.name())
                  ? new KeyField(each.name(), field.type(), direction)
                  : each;
      return withValues(
          family.withKeys(part),
          family.format().fields().stream()
              .map(each -> each.name().equals(field.name()) ? field : each));
    }
  }

  /** DROP. */
  record Drop(Identifier field) implements Alteration {
    @Override
    public FamilySchema of(FamilySchema family) {
      if (field.place().check(() -> family.indexOf(field.name())) < family.identity().size()) {
        throw field
            .place()
            .error(
                "'" + field + "' is part of the primary key",
                "first move it to VALUE: write AS and the whole definition");
      }
      return withValues(
          family,
          family.format().fields().stream().filter(each -> !each.name().equals(field.name())));
    }
  }

  /** RENAME of a field. */
  record Rename(Identifier field, Name name) implements Alteration {
    @Override
    public FamilySchema of(FamilySchema family) {
      Name old = field.place().check(() -> family.field(field.name())).name();
      return family.withFieldNames(each -> each.equals(old) ? name : each);
    }

    @Override
    public Map<Name, Name> renamesIn(FamilySchema family) {
      return Map.of(field.name(), name);
    }
  }

  /** RENAME TO. */
  record RenameFamily(Reference name) implements Alteration {
    @Override
    public FamilySchema of(FamilySchema family) {
      return family;
    }
  }

  /** WITH. A setting that it leaves out is null, and stays. */
  record Settings(
      @Nullable Integer ttl, @Nullable Integer fieldCount, @Nullable Boolean blindWrites)
      implements Alteration {
    @Override
    public FamilySchema of(FamilySchema family) {
      TupleFormat format = family.format();
      return family
          .withFormat(
              new TupleFormat(
                  format.fields(),
                  format.open(),
                  requireNonNullElse(fieldCount, format.fieldCount())))
          .withTtl(requireNonNullElse(ttl, family.ttl()))
          .withBlindWrites(requireNonNullElse(blindWrites, family.blindWrites()));
    }
  }

  /** AS, and a whole definition. {@code were} has what WAS says of its fields. */
  record Redefine(FamilySchema definition, Map<Name, List<Name>> were) implements Alteration {
    @Override
    public FamilySchema of(FamilySchema family) {
      Map<Name, Name> renames = renamesIn(family);
      for (Name field : family.fieldNames()) {
        if (!renames.containsKey(field)
            && !definition.has(field)
            && !field.equals(FamilySchema.EXTRAS.name())) {
          throw new InvalidInputException(
              "the new definition lacks the field '" + field + "'",
              "to rename it, write WAS "
                  + field
                  + " after its new type; to drop it, first ALTER the family with DROP "
                  + field);
        }
      }
      return definition.named(family.name());
    }

    @Override
    public Map<Name, Name> renamesIn(FamilySchema family) {
      Map<Name, Name> renames = new HashMap<>();
      were.forEach(
          (name, earlier) ->
              earlier.stream()
                  .filter(each -> family.has(each) && !family.has(name))
                  .findFirst()
                  .ifPresent(each -> renames.put(each, name)));
      return renames;
    }
  }

  private static FamilySchema withValues(FamilySchema family, Stream<Field> values) {
    return family.withFormat(family.format().withFields(values.toList()));
  }
}
