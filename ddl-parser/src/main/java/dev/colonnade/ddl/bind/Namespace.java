package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the names of fields can mean in one SELECT, or in one write. */
final class Namespace {
  /**
   * A field.
   *
   * @param table null for a subquery with no alias
   * @param name as it was declared
   */
  record Attribute(@Nullable Name table, Name name, Expr value, @Nullable FromItem item) {
    /** Returns its value as an object of its own, by which this mention's place is found. */
    Expr mention() {
      return value instanceof Expr.Column column
          ? new Expr.Column(column.position(), column.type())
          : value;
    }
  }

  private final @Nullable Namespace outer;
  private final BiConsumer<Identifier, Attribute> mentions;
  private final List<FromItem> items = new ArrayList<>();
  private final Map<Name, List<Attribute>> byTable = new LinkedHashMap<>();

  /** The fields that need no qualifier, which are those that {@code *} stands for. */
  private final List<Attribute> shown = new ArrayList<>();

  /** A name that means nothing here is looked for in {@code outer}. */
  Namespace(@Nullable Namespace outer, BiConsumer<Identifier, Attribute> mentions) {
    this.mentions = mentions;
    this.outer = outer;
  }

  /** Adds a table after the others. The fields of {@code excluded} are not {@code isShown}. */
  void add(Identifier name, FromItem item, boolean isShown) {
    items.add(item);
    add(
        name,
        item.named().fields().stream()
            .map(Field::name)
            .filter(
                field ->
                    !field.equals(FromItem.RECORD_NUMBER)
                        && !(HiddenNames.contains(field.toString())
                            && item.family().identityNames().contains(field)))
            .map(field -> new Attribute(name.name(), field, item.column(field), item))
            .toList(),
        isShown);
  }

  /** Adds the results of a subquery, or of an UNNEST. */
  void add(@Nullable Identifier name, List<BoundSelect.Output> results) {
    add(
        name,
        results.stream()
            .map(
                each ->
                    new Attribute(
                        name == null ? null : name.name(), each.heading(), each.value(), null))
            .toList(),
        /* isShown= */ true);
  }

  private void add(@Nullable Identifier name, List<Attribute> fields, boolean isShown) {
    if (name != null && byTable.put(name.name(), fields) != null) {
      throw name.place()
          .error("'" + name + "' is named twice", "give one of them another name, with AS");
    }
    shown.addAll(isShown ? fields : List.of());
  }

  /** Returns the families and views that have been added. */
  List<FromItem> items() {
    return items;
  }

  /** Returns how many fields need no qualifier. Those of the next table will start there. */
  int size() {
    return shown.size();
  }

  /**
   * Returns a field that USING names, on the side of a join whose fields are from {@code start} to
   * {@code end}.
   */
  Attribute onSide(Identifier field, int start, int end) {
    List<Attribute> side = shown.subList(start, end);
    Attribute found = only(field, side).orElseThrow(() -> missing(field, side));
    mentions.accept(field, found);
    return found;
  }

  /** Has one value stand for the two fields that USING merges, in the place of the left one. */
  void merge(Attribute left, Attribute right, Expr value) {
    Attribute kept = value.equals(right.value()) ? right : left;
    shown.remove(right);
    shown.set(shown.indexOf(left), new Attribute(kept.table(), left.name(), value, kept.item()));
  }

  /** Returns whether a name with no qualifier means that field here, and no other. */
  boolean meansOnly(Name name, @Nullable Attribute field) {
    List<Attribute> found = shown.stream().filter(each -> each.name().equals(name)).toList();
    return found.size() == 1 && found.get(0).equals(field);
  }

  /** Returns the field that a name means, here or further out. */
  Attribute resolve(Identifier field) {
    Name qualifier = field.qualifier();
    for (Namespace level = this; level != null; level = level.outer) {
      List<Attribute> among = qualifier == null ? level.shown : level.byTable.get(qualifier);
      Optional<Attribute> found = among == null ? Optional.empty() : only(field, among);
      if (found.isPresent()) {
        mentions.accept(field, found.get());
        return found.get();
      } else if (qualifier != null && among != null) {
        throw missing(field, among);
      }
    }
    throw qualifier == null ? missing(field, shown) : noTable(qualifier, field.place());
  }

  private static Optional<Attribute> only(Identifier field, List<Attribute> among) {
    List<Attribute> found =
        among.stream().filter(each -> each.name().equals(field.name())).toList();
    if (found.size() <= 1) {
      return found.stream().findFirst();
    }
    List<Name> tables =
        found.stream().flatMap(each -> Stream.ofNullable(each.table())).distinct().toList();
    if (tables.size() < found.size()) {
      throw field
          .place()
          .error(
              "'" + field + "' could be several fields of a subquery",
              "give them names of their own, with AS");
    }
    throw field
        .place()
        .error(
            "'"
                + field
                + "' could be a field of "
                + tables.stream().map(each -> "'" + each + "'").collect(joining(" or ")),
            "write "
                + tables.stream()
                    .map(each -> Printer.print(each) + "." + Printer.print(field.name()))
                    .collect(joining(" or ")));
  }

  private static ScriptException missing(Identifier field, List<Attribute> among) {
    List<Name> tables =
        among.stream()
            .map(each -> each.item() != null ? each.item().named().name().name() : each.table())
            .distinct()
            .toList();
    return field
        .place()
        .error(
            tables.size() == 1 && tables.get(0) != null
                ? "'" + tables.get(0) + "' has no field '" + field.name() + "'"
                : "nothing here has a field '" + field + "'",
            field.name().folded().startsWith("current_")
                ? "now() is the present time, and date(now()) the present day"
                : among.isEmpty()
                    ? "the SELECT has no FROM; text goes in single quotes"
                    : Wording.suggest(
                        field.name().toString(),
                        among.stream().map(Attribute::name).distinct().toList()));
  }

  private ScriptException noTable(Name qualifier, Place place) {
    return place.error(
        "nothing here is named '" + qualifier + "'",
        qualifier.equals(BoundWrite.EXCLUDED)
            ? "only after ON CONFLICT is there a record that was to be inserted"
            : byTable.isEmpty()
                ? "a subquery in FROM cannot use the tables beside it, nor a SELECT those inside a"
                    + " subquery or a UNION"
                : Wording.suggest(qualifier.toString(), byTable.keySet()));
  }

  /** Returns the value of a field. */
  Expr valueOf(Identifier field) {
    return resolve(field).mention();
  }

  /** Returns the family or view that has a field; with null, the first. */
  FromItem tableOf(@Nullable Identifier field, Place place) {
    FromItem item =
        field != null ? resolve(field).item() : shown.isEmpty() ? null : shown.get(0).item();
    if (item == null) {
      throw place.error(
          "this asks about a stored record, and has none here",
          "ask in the SELECT that reads the family");
    }
    return item;
  }

  /** Returns whether a name with no qualifier is that of a field of this SELECT's own FROM. */
  boolean hasOwn(Name field) {
    return shown.stream().anyMatch(each -> each.name().equals(field));
  }

  /** Returns whether it is that of a field, here or further out. */
  boolean knows(Name field) {
    return hasOwn(field) || (outer != null && outer.knows(field));
  }

  List<Name> fieldNames() {
    return shown.stream().map(Attribute::name).distinct().toList();
  }

  /** Returns the fields that a {@code *} stands for. */
  List<Attribute> expand(Expression.Star star) {
    List<Attribute> fields = star.qualifier() == null ? shown : byTable.get(star.qualifier());
    if (fields == null) {
      throw noTable(requireNonNull(star.qualifier()), star.place());
    } else if (fields.isEmpty()) {
      throw star.place().error("* stands for the fields after FROM, and there is no FROM", null);
    }
    return List.copyOf(fields);
  }
}
