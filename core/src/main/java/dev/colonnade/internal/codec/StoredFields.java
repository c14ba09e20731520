package dev.colonnade.internal.codec;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How the fields of a family or view are stored. A field keeps the name and the place in the tuple
 * that it had at first, so renaming, adding or moving one rewrites no record, and on a cluster no
 * column changes its name.
 *
 * @param names the stored name of each field that now has another
 * @param slots the fields of a stored tuple, by their stored names; empty if they are the declared
 *     ones, in that order. A default here is what a tuple means that ends before its field. The
 *     slot of a dropped field stays, and is never used again.
 */
public record StoredFields(Map<Name, Name> names, List<Field> slots) {
  /** That of a new table. */
  public static final StoredFields PLAIN = new StoredFields(Map.of(), List.of());

  /** Copies the collections. */
  public StoredFields {
    names = ImmutableMap.copyOf(Maps.filterEntries(names, e -> !e.getKey().equals(e.getValue())));
    slots = List.copyOf(slots);
  }

  /** Returns the stored name of a field. */
  public Name nameOf(Name field) {
    return names.getOrDefault(field, field);
  }

  /** Returns a layout as its engine sees it. */
  public FamilySchema tableOf(FamilySchema declared) {
    TupleFormat format = declared.format();
    FamilySchema keys =
        slots.isEmpty() ? declared : declared.withFormat(new TupleFormat(List.of(), true, 0));
    FamilySchema renamed = names.isEmpty() ? keys : keys.withFieldNames(this::nameOf);
    return slots.isEmpty() ? renamed : renamed.withFormat(new TupleFormat(slots, format.open(), 0));
  }

  /** Returns how the same cells are stored after a change that rewrites none. */
  public StoredFields after(TableChange change) {
    FamilySchema old = tableOf(change.old());
    Map<Name, Field> next = new LinkedHashMap<>();
    for (Field slot : old.format().fields()) {
      next.put(slot.name(), Field.nullable(slot.name(), slot.type()));
    }
    Map<Name, Name> stored = new LinkedHashMap<>();
    change.sources().forEach((field, source) -> stored.put(field, nameOf(source)));
    for (Field field : change.wanted().format().fields()) {
      Name name = stored.get(field.name());
      Object fill = name == null || slots.isEmpty() ? null : old.field(name).defaultValue();
      if (name == null) {
        name = Name.firstFree(field.name().toString(), n -> !old.has(n) && !next.containsKey(n));
        fill = change.fills().get(field.name());
        stored.put(field.name(), name);
      }
      next.put(name, new Field(name, field.type(), field.nullable(), fill));
    }
    List<Field> all = List.copyOf(next.values());
    boolean isAsDeclared =
        all.equals(
            change.wanted().format().fields().stream()
                .map(each -> each.named(requireNonNull(stored.get(each.name()))).withoutDefault())
                .toList());
    return new StoredFields(stored, isAsDeclared ? List.of() : all);
  }
}
