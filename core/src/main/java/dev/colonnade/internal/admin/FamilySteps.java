package dev.colonnade.internal.admin;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Says in words what a change does to a family. */
final class FamilySteps {
  private final TableChange change;
  private final List<String> steps = new ArrayList<>();

  private FamilySteps(TableChange change) {
    this.change = change;
  }

  static List<String> of(TableChange change) {
    FamilySteps steps = new FamilySteps(change);
    steps.describe(change.old(), change.wanted());
    return steps.steps;
  }

  private void describe(FamilySchema old, FamilySchema wanted) {
    if (!old.name().equals(wanted.name())) {
      steps.add("rename column family " + old.name() + " to " + wanted.name());
    }
    change.dropped().forEach(field -> add("drop field " + field.name()));
    TableChange.namedIn(wanted)
        .forEach(field -> change.sourceOf(field).ifPresent(source -> describe(source, field)));
    for (Field field : change.added()) {
      Object fill = change.fills().get(field.name());
      add(
          "add field "
              + field.name()
              + " "
              + field.type()
              + (field.defaultValue() == null
                  ? ""
                  : ", which stored records have as " + Values.toLiteral(fill)));
    }
    compare("primary key", keyOf(old, change.renaming()), keyOf(wanted, name -> name));
    Set<Name> values =
        wanted.format().fields().stream()
            .flatMap(each -> change.sourceOf(each).stream())
            .map(Field::name)
            .filter(name -> !old.identityNames().contains(name))
            .collect(toImmutableSet());
    if (!Comparators.isInOrder(values, Comparator.comparingInt(old::indexOf))) {
      add("change the order of its fields");
    }
    compare("unnamed fields", admission(old), admission(wanted));
    compare("field_count", old.format().fieldCount(), wanted.format().fieldCount());
    compare("ttl", old.ttl(), wanted.ttl());
    compare("blind_writes", old.blindWrites(), wanted.blindWrites());
  }

  private void describe(Field old, Field wanted) {
    if (!old.name().equals(wanted.name())) {
      add("rename field " + old.name() + " to " + wanted.name());
    }
    compare("type of " + wanted.name(), old.type(), wanted.type());
    if (old.nullable() != wanted.nullable()) {
      add(wanted.nullable() ? "let " + wanted.name() + " be null" : "require " + wanted.name());
    }
    compare(
        "default of " + wanted.name(),
        Values.toLiteral(old.defaultValue()),
        Values.toLiteral(wanted.defaultValue()));
  }

  private static String keyOf(FamilySchema family, UnaryOperator<Name> naming) {
    List<String> fields =
        family.identity().stream()
            .map(
                each ->
                    naming.apply(each.name()) + (each.direction() == Direction.DESC ? " DESC" : ""))
            .toList();
    int keySize = family.key().size();
    int outer = keySize + family.superDepth();
    List<String> key = new ArrayList<>(fields.subList(0, keySize));
    Bucket bucket = family.bucket();
    if (bucket != null) {
      key.add(new Bucket(bucket.unit(), naming.apply(bucket.field())).toString());
    }
    return "KEY ("
        + Wording.list(key)
        + ")"
        + (outer == keySize
            ? ""
            : " SUPERCOLUMN (" + Wording.list(fields.subList(keySize, outer)) + ")")
        + (outer == fields.size()
            ? ""
            : " COLUMN (" + Wording.list(fields.subList(outer, fields.size())) + ")");
  }

  private static String admission(FamilySchema family) {
    return family.format().open() ? "admitted" : "refused";
  }

  private void compare(String what, Object from, Object to) {
    if (!from.equals(to)) {
      add("change " + what + " from " + from + " to " + to);
    }
  }

  private void add(String step) {
    steps.add(change.wanted().name() + ": " + step);
  }
}
