package dev.colonnade.ddl.bind;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the names of fields can mean in one statement. */
final class Namespace {
  /** {@code shown} says which of its fields need no qualifier. */
  private record Entry(FromItem item, Predicate<Name> shown) {}

  private final List<Entry> entries = new ArrayList<>();

  /**
   * Adds an item after the others. The fields that USING merges, and those of {@code excluded}, are
   * not {@code shown}.
   */
  @CanIgnoreReturnValue
  FromItem add(Identifier name, FamilySchema named, FamilySchema family, Predicate<Name> shown) {
    if (items().stream().anyMatch(each -> each.name().equals(name.name()))) {
      throw name.place()
          .error("'" + name + "' is named twice", "give one of them another name, with AS");
    }
    FromItem item = new FromItem(name.name(), named, family, width());
    entries.add(new Entry(item, shown));
    return item;
  }

  List<FromItem> items() {
    return Lists.transform(entries, Entry::item);
  }

  /** Returns the first position that no item has. */
  int width() {
    return entries.isEmpty() ? 0 : Iterables.getLast(entries).item().end();
  }

  /** Returns the item that has a field. */
  FromItem ownerOf(Identifier field) {
    Name name = field.name();
    List<FromItem> owners =
        field.qualifier() != null
            ? List.of(item(field.qualifier(), field.place()))
            : entries.stream()
                .filter(each -> each.item().named().has(name) && each.shown().test(name))
                .map(Entry::item)
                .toList();
    if (owners.size() > 1) {
      throw field
          .place()
          .error(
              "'"
                  + field
                  + "' could be a field of "
                  + owners.stream().map(each -> "'" + each.name() + "'").collect(joining(" or ")),
              "write "
                  + owners.stream()
                      .map(each -> Printer.print(each.name()) + "." + Printer.print(name))
                      .collect(joining(" or ")));
    } else if (owners.isEmpty() && entries.size() > 1) {
      throw field
          .place()
          .error(
              "nothing here has a field '" + field + "'",
              Wording.suggest(name.toString(), fieldNames()));
    }
    FromItem owner = owners.isEmpty() ? items().get(0) : owners.get(0);
    if (!owner.named().has(name)) {
      throw field
          .place()
          .error(
              "'" + owner.named().name().name() + "' has no field '" + name + "'",
              Wording.suggest(name.toString(), shownOf(owner).toList()));
    }
    return owner;
  }

  /** Returns whether a name with no qualifier is that of a field. */
  boolean knows(Name field) {
    return items().stream().anyMatch(each -> each.named().has(field));
  }

  /** Returns whether that field is of this SELECT's own FROM. */
  boolean hasOwn(Name field) {
    return knows(field);
  }

  /** Returns the value of a field. */
  Expr valueOf(Identifier field) {
    return ownerOf(field).column(field.name());
  }

  /** Returns the table that has a field; with null, the first. */
  FromItem tableOf(@Nullable Identifier field, Place place) {
    return field == null ? items().get(0) : ownerOf(field);
  }

  List<Name> fieldNames() {
    return items().stream().flatMap(Namespace::shownOf).distinct().toList();
  }

  private static Stream<Name> shownOf(FromItem item) {
    return item.named().fieldNames().stream()
        .filter(field -> !field.equals(FromItem.RECORD_NUMBER));
  }

  /** Returns the fields that a {@code *} stands for. */
  Stream<Identifier> expand(Expression.Star star) {
    return entries.stream()
        .filter(
            each ->
                star.qualifier() == null
                    || each.item().equals(item(star.qualifier(), star.place())))
        .flatMap(
            each ->
                shownOf(each.item())
                    .filter(field -> star.qualifier() != null || each.shown().test(field))
                    .map(field -> new Identifier(each.item().name(), field, star.place())));
  }

  private FromItem item(Name qualifier, Place place) {
    return items().stream()
        .filter(each -> each.name().equals(qualifier))
        .findFirst()
        .orElseThrow(
            () ->
                place.error(
                    "nothing here is named '" + qualifier + "'",
                    qualifier.equals(BoundWrite.EXCLUDED)
                        ? "only after ON CONFLICT is there a record that was to be inserted"
                        : Wording.suggest(
                            qualifier.toString(), Lists.transform(items(), FromItem::name))));
  }
}
