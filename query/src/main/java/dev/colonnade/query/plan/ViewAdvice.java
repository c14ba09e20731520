package dev.colonnade.query.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.SortOrder;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Designs the view that would serve a request: tests for equality, then the range, then the order,
 * then the groups.
 */
final class ViewAdvice {
  private final Request request;
  private final SortOrder order;
  private final boolean ranksOne;
  private final Where where;
  private final FromItem from;
  private final FamilySchema family;
  private final Set<Name> key = new LinkedHashSet<>();
  private final Map<Name, Direction> directions = new LinkedHashMap<>();

  private ViewAdvice(Request request, boolean ranksOne) {
    this.request = request;
    this.order = request.need().order();
    this.ranksOne = ranksOne;
    this.where = request.where();
    this.from = request.item();
    this.family = from.family();
  }

  /** Returns the views that are worth a try, the best first. */
  static Stream<ViewSchema> viewsFor(Request request, boolean ranksOne, Schema schema) {
    return new ViewAdvice(request, ranksOne).views(schema);
  }

  /** Returns whether a view keeps all the records in one row, which has no bound. */
  static boolean isOneRow(ViewSchema view) {
    return view.key().isEmpty() && view.bucket() == null;
  }

  private Stream<ViewSchema> views(Schema schema) {
    order
        .directed()
        .forEach(
            each ->
                fieldUnder(each.expr())
                    .ifPresent(field -> directions.putIfAbsent(field, each.direction())));
    Set<Name> name = new LinkedHashSet<>();
    if (ranksOne) {
      // One record's rank: by default, among those that share its row.
      family.keyNames().stream()
          .filter(field -> !directions.containsKey(field) && !family.columnName().isEmpty())
          .forEach(key::add);
    } else {
      keyFor(order.partition());
      where.fields().stream().filter(where::demandsNull).forEach(name::add);
      for (Name field : where.fields().stream().filter(where::bounds).toList()) {
        where.on(field).forEach(test -> name.addAll(test.fields()));
      }
    }
    name.addAll(directions.keySet());
    Stream.ofNullable(request.groupKeys())
        .flatMap(List::stream)
        .sorted(Comparator.comparing(each -> !(each instanceof Expr.Column)))
        .flatMap(each -> fieldUnder(each).stream())
        .forEach(name::add);
    family.identityNames().stream().map(FamilySchema::originalOf).forEach(name::add);
    where.fields().stream().filter(field -> !ranksOne).forEach(name::add);
    name.removeAll(key);
    if (!Stream.concat(key.stream(), name.stream())
        .allMatch(field -> family.field(field).type().isOrdered())) {
      return Stream.empty();
    }
    Name telling =
        Iterables.getFirst(
            Iterables.concat(
                Sets.filter(key, field -> !family.keyNames().contains(field)),
                key.containsAll(family.keyNames()) ? name : Sets.union(key, name)),
            Name.of("key"));
    ViewSchema view =
        new ViewSchema(
            QualifiedName.firstFree(
                family.name().keyspace(),
                family.name().name() + "_by_" + telling,
                each -> schema.find(each).isEmpty()),
            family.name(),
            partsOf(key),
            null,
            partsOf(name),
            0,
            null);
    return Stream.concat(bucketsFor(view).map(view::withBucket), Stream.of(view));
  }

  private void keyFor(List<SortKey> row) {
    List<Name> listed =
        where.fields().stream()
            .filter(field -> where.lists(field) && !where.demandsNull(field))
            .toList();
    listed.stream().filter(where::fixes).forEach(key::add);
    key.addAll(listed);
    Stream.concat(order.ofPartitions().stream(), row.stream())
        .flatMap(each -> from.fieldOf(each.expr()).stream())
        .forEach(key::add);
  }

  /** A row that is sorted by time grows for ever without one. */
  private Stream<Bucket> bucketsFor(ViewSchema view) {
    List<Name> name = Lists.transform(view.columnName(), ViewSchema.Part::field);
    Stream<Bucket> own =
        Stream.ofNullable(from.named().bucket())
            .filter(
                bucket ->
                    name.indexOf(bucket.field()) == 0
                        || (name.contains(bucket.field()) && !order.partition().isEmpty()));
    boolean mayPart = !ranksOne && order.partition().isEmpty();
    return Stream.concat(
        own,
        name.stream()
            .limit(mayPart ? 1 : 0)
            .filter(
                field -> Bucket.appliesTo(family.field(field).type()) && !where.demandsNull(field))
            .map(field -> new Bucket(Bucket.Unit.MONTH, field)));
  }

  /** Returns the field that an expression is, or is a period of. */
  private Optional<Name> fieldUnder(Expr expr) {
    return from.fieldOf(
        expr instanceof Expr.Call call && call.operator().isPeriod()
            ? call.operands().get(0)
            : expr);
  }

  private List<ViewSchema.Part> partsOf(Set<Name> fields) {
    return fields.stream()
        .map(
            field ->
                new ViewSchema.Part(
                    family.field(field).name(), directions.getOrDefault(field, Direction.ASC)))
        .toList();
  }
}
