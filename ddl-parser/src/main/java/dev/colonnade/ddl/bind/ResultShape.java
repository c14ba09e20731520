package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.LookupChain;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a view's results, and which of them identify one. */
final class ResultShape {
  private final QualifiedName view;
  private final BoundSelect query;
  private final LookupChain chain;
  private final Set<Name> sorted;
  private final Map<Name, Expr> outputs = new LinkedHashMap<>();
  private final List<Name> identity = new ArrayList<>();

  /**
   * {@code shape} has the view's KEY and COLUMN, unless they are left out.
   *
   * @throws InvalidInputException if that does not identify an entry
   */
  ResultShape(
      QualifiedName view, BoundSelect query, LookupChain chain, @Nullable ViewSchema shape) {
    this.view = view;
    this.chain = chain;
    this.query = query;
    nameOutputs();
    this.sorted = shape == null ? outputs.keySet() : new LinkedHashSet<>(shape.identityNames());
    sorted.forEach(this::checkIsSelected);
    List<Expr> missing = new ArrayList<>();
    for (Expr each : identifying()) {
      nameOf(each)
          .filter(name -> sorted.contains(name) || requireNonNull(shape).unique())
          .ifPresentOrElse(identity::add, () -> missing.add(each));
    }
    if (!missing.isEmpty()) {
      throw refusal(missing, shape != null && !shape.unique());
    }
  }

  private void nameOutputs() {
    for (Select.Selector each : query.select().selectors()) {
      if (each.alias() == null
          && !(each.value() instanceof Expression.FieldValue
              || each.value() instanceof Expression.Star)) {
        throw each.value()
            .place()
            .error("this becomes a field of the view, so it needs a name", "add AS and a name");
      }
    }
    for (BoundSelect.Output output : query.outputs()) {
      Name name =
          query.spelling().find(output.value()).orElse(null) instanceof Expression.FieldValue field
                  && output.heading().folded().endsWith("." + field.field().name().folded())
                  && !query.select().aliases().contains(output.heading())
              ? field.field().name()
              : output.heading();
      if (name.equals(FamilySchema.EXTRAS.name())) {
        throw new InvalidInputException(
            "a view with a SELECT has no unnamed fields",
            "list the fields; \"...\" AS rest keeps the unnamed ones");
      } else if (outputs.put(name, output.value()) != null) {
        throw new InvalidInputException(
            "view '" + view.name() + "' would have two fields named '" + name + "'",
            "list the fields, and rename one with AS");
      }
    }
  }

  private void checkIsSelected(Name field) {
    if (!outputs.containsKey(field)) {
      throw new InvalidInputException(
          "the SELECT of '" + view.name() + "' gives no '" + field + "'",
          Wording.suggest(field.toString(), outputs.keySet(), "add it after SELECT"),
          field.toString());
    }
  }

  /**
   * Returns the first source's identity, or those keys of GROUP BY that settle the others, in the
   * view's order.
   */
  private List<Expr> identifying() {
    Rel.Group groups = chain.group();
    if (groups == null) {
      return query.from().columns(query.from().family().identityNames());
    }
    List<Expr> keys = new ArrayList<>(groups.keys());
    List<Expr> dispensable = new ArrayList<>(Lists.reverse(keys));
    dispensable.sort(Comparator.comparing(key -> nameOf(key).filter(sorted::contains).isPresent()));
    for (Expr key : dispensable) {
      if (chain.sources().determines(Sets.difference(Set.copyOf(keys), Set.of(key)), key)) {
        keys.remove(key);
      }
    }
    List<Name> order = List.copyOf(sorted);
    keys.sort(Comparator.comparingInt(key -> nameOf(key).map(order::indexOf).orElse(0)));
    return keys;
  }

  /** Returns a name under which an expression is selected; if it can be, one that is sorted by. */
  private Optional<Name> nameOf(Expr expr) {
    return Stream.concat(sorted.stream(), outputs.keySet().stream())
        .filter(name -> expr.equals(outputs.get(name)))
        .findFirst();
  }

  private InvalidInputException refusal(List<Expr> missing, boolean mustBeSorted) {
    List<String> all =
        missing.stream()
            .map(
                each ->
                    nameOf(each)
                        .map(Printer::print)
                        .orElseGet(() -> Printer.print(query.spelling().of(each))))
            .toList();
    List<String> unselected =
        IntStream.range(0, all.size())
            .filter(i -> nameOf(missing.get(i)).isEmpty())
            .mapToObj(all::get)
            .toList();
    String select = "add " + Wording.list(unselected) + " after SELECT";
    String sort = "add " + Wording.list(all) + " to the end of its COLUMN";
    return new InvalidInputException(
        "view '"
            + view.name()
            + "' would lose "
            + (chain.group() == null
                ? "records of '" + query.from().named().name().name() + "'"
                : "groups")
            + " that differ only in "
            + Wording.list(all),
        !mustBeSorted ? select : unselected.isEmpty() ? sort : select + ", and " + sort);
  }

  /** Returns what gives a field of the results. */
  Expr valueOf(Name field) {
    return requireNonNull(outputs.get(field));
  }

  /** Returns how the results are kept, for a view of this shape or of none. */
  FamilySchema layout(@Nullable ViewSchema shape) {
    Set<Name> required = shape == null ? Set.copyOf(identity) : sorted;
    List<Field> values =
        outputs.keySet().stream()
            .filter(name -> !identity.contains(name))
            .map(
                name ->
                    new Field(
                        name,
                        valueOf(name).type(),
                        !required.contains(name) && new Nullability(chain).mayBeNull(valueOf(name)),
                        null))
            .toList();
    FamilySchema layout = byIdentity(shape).withFormat(TupleFormat.of(values));
    // Then nothing is gained by a second copy.
    return shape != null && sorted.equals(Set.copyOf(identity))
        ? shape.of(view, view).schemaOver(layout)
        : layout;
  }

  /**
   * Records keep the order of their source. Groups share the view's rows, if those are by groups.
   */
  private FamilySchema byIdentity(@Nullable ViewSchema shape) {
    FamilySchema source = query.from().family();
    List<KeyField> key = new ArrayList<>();
    List<KeyField> name = new ArrayList<>();
    List<Name> rows =
        shape == null ? List.of() : Lists.transform(shape.key(), ViewSchema.Part::field);
    boolean sharesRows = !rows.isEmpty() && identity.containsAll(rows);
    boolean isGrouped = chain.group() != null;
    for (int i = 0; i < identity.size(); i++) {
      Name field = identity.get(i);
      boolean inKey = isGrouped ? !sharesRows || rows.contains(field) : i < source.key().size();
      Direction direction = isGrouped ? Direction.ASC : source.identity().get(i).direction();
      (inKey ? key : name).add(new KeyField(field, valueOf(field).type(), direction));
    }
    Bucket bucket = isGrouped ? null : source.bucket();
    return new FamilySchema(
        view,
        key,
        bucket == null
            ? null
            : new Bucket(bucket.unit(), identity.get(source.indexOf(bucket.field()))),
        name,
        0,
        TupleFormat.ANY,
        0);
  }
}
