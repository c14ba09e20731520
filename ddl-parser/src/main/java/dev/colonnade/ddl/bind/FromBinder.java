package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Elements;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Binds the FROM of one SELECT, and adds its fields to the binder's names. */
final class FromBinder {
  private final Binder binder;
  private final Namespace names;
  private final Surroundings around;
  private final Binding binding;
  private final Place place;

  FromBinder(Binder binder, Surroundings around, Binding binding, Place place) {
    this.binder = binder;
    this.names = binder.names();
    this.around = around;
    this.binding = binding;
    this.place = place;
  }

  Rel bind(From source) {
    if (source instanceof From.Table table) {
      return scan(table);
    } else if (source instanceof From.Common common) {
      Map.Entry<Select.Named, Surroundings> found =
          requireNonNull(around.named().get(common.name().name()));
      Select.Named named = found.getKey();
      return add(
          binding.bind(named.select(), found.getValue()),
          requireNonNullElse(common.alias(), common.name()),
          named.fields());
    } else if (source instanceof From.Derived derived) {
      return add(binding.bind(derived.select(), around), derived.alias(), derived.fields());
    } else if (source instanceof From.Unnest unnest) {
      return unnest(unnest);
    } else if (source instanceof From.Compound compound) {
      return add(new Compounds(binder, around, binding).bind(compound), null, List.of());
    }
    return join((From.Join) source);
  }

  /** A view that only sorts lacks the records with a null in its key or name, if it is named. */
  private Rel scan(From.Table table) {
    FromItem item = binding.newItem(table);
    names.add(table.label(), item, /* isShown= */ true);
    return new Rel.Scan(item)
        .where(
            item.named().identityNames().stream()
                .filter(
                    field ->
                        !item.named().name().equals(item.family().name())
                            && item.family().field(field).nullable())
                .map(field -> item.column(field).isNotNull())
                .toList());
  }

  private Rel add(Subtree inner, @Nullable Identifier alias, List<Identifier> fields) {
    Subtree columns = inner.projected(binding);
    List<BoundSelect.Output> outputs = new ArrayList<>(columns.outputs());
    if (fields.size() > outputs.size()) {
      throw fields
          .get(outputs.size())
          .place()
          .error(
              "there are "
                  + fields.size()
                  + " names here for "
                  + Wording.count(outputs.size(), "field"),
              "give at most one for each");
    }
    for (int i = 0; i < fields.size(); i++) {
      outputs.set(i, new BoundSelect.Output(fields.get(i).name(), outputs.get(i).value()));
    }
    names.add(alias, outputs);
    return columns.rows();
  }

  /** An element goes by the alias, and those of a map by "key" and "value". */
  private Rel unnest(From.Unnest unnest) {
    Expr collection =
        binder.within(
            () -> "UNNEST",
            () -> binder.require(unnest.collection(), Types.ANY, Parameter.COLLECTION, "UNNEST"));
    Optional<Elements> elements = collection.type().elements();
    boolean isMap = collection.type().kind() == Kind.MAP;
    List<BoundSelect.Output> outputs = new ArrayList<>();
    if (isMap) {
      outputs.add(
          new BoundSelect.Output(
              Name.of("key"), binding.newColumn(elements.map(Elements::keys).orElse(Types.ANY))));
    }
    outputs.add(
        new BoundSelect.Output(
            isMap || unnest.alias() == null ? Name.of("value") : unnest.alias().name(),
            binding.newColumn(elements.map(Elements::values).orElse(Types.ANY))));
    Rel rows =
        new Rel.Unnest(
            collection, outputs.stream().map(each -> (Expr.Column) each.value()).toList());
    return add(new Subtree(rows, outputs), unnest.alias(), unnest.fields());
  }

  private Rel join(From.Join join) {
    binding.countOperator(place);
    int start = names.size();
    Rel left = bind(join.left());
    int middle = names.size();
    Rel right = bind(join.right());
    boolean keepsRight = join.kind() == From.Join.Kind.RIGHT || join.kind() == From.Join.Kind.FULL;
    if (keepsRight && readsAnyOf(right, left)) {
      throw place.error(
          "the right side of a " + join.kind() + " JOIN cannot use fields of its left side",
          "write JOIN or LEFT JOIN");
    }
    Subqueries subqueries = new Subqueries(binder, around, binding);
    List<Expr> on = new ArrayList<>(binder.conditions(new On(subqueries), join.on()));
    for (Identifier field : join.using()) {
      on.add(using(field, join.kind(), start, middle));
    }
    return switch (join.kind()) {
      case COMMA, CROSS, INNER -> {
        Rel both = new Rel.Join(JoinKind.INNER, left, right, List.of());
        Rel joined = subqueries.joinedTo(both);
        yield joined.equals(both)
            ? new Rel.Join(JoinKind.INNER, left, right, on)
            : joined.where(on);
      }
      case LEFT -> new Rel.Join(JoinKind.LEFT, left, subqueries.joinedTo(right), on);
      case RIGHT -> new Rel.Join(JoinKind.LEFT, right, subqueries.joinedTo(left), on);
      case FULL -> {
        UnaryOperator<Rel> joining = subqueries.take();
        if (!readsAnyOf(joining.apply(right), left)) {
          yield new Rel.Join(JoinKind.FULL, left, joining.apply(right), on);
        } else if (!readsAnyOf(joining.apply(left), right)) {
          yield new Rel.Join(JoinKind.FULL, joining.apply(left), right, on);
        }
        throw join.on()
            .get(0)
            .place()
            .error(
                "the subqueries in the ON of a FULL JOIN, with what IN tests, can use the fields of"
                    + " only one side",
                "write a LEFT JOIN, and add the records of the other side that match none with"
                    + " UNION ALL");
      }
    };
  }

  private record On(Subqueries subqueries) implements Clause {
    @Override
    public String name() {
      return "ON";
    }

    @Override
    public Expr subquery(Expression expression) {
      return subqueries.bind(expression);
    }
  }

  private static boolean readsAnyOf(Rel reader, Rel other) {
    BitSet defined = other.defined();
    return reader.free().stream().anyMatch(each -> defined.get(each.position()));
  }

  /** Returns the condition on one field of USING, and merges the two. */
  private Expr using(Identifier field, From.Join.Kind kind, int start, int middle) {
    Namespace.Attribute left = names.onSide(field, start, middle);
    Namespace.Attribute right = names.onSide(field, middle, names.size());
    Expression a = standIn(left, field.place());
    Expression b = standIn(right, field.place());
    Expr merged =
        switch (kind) {
          case RIGHT -> right.value();
          case FULL ->
              binder.bind(
                  new Expression.Invocation(
                      Name.of("coalesce"), false, List.of(a, b), field.place()));
          default -> left.value();
        };
    names.merge(left, right, merged);
    return binder.bind(Syntax.EQUAL.of(field.place(), a, b));
  }

  private Expression standIn(Namespace.Attribute field, Place at) {
    return binder.standIn(
        field.mention(),
        new Expression.FieldValue(new Identifier(field.table(), field.name(), at)));
  }
}
